//! The choices that all panels share, and the requests that change them.

use std::mem;

use bevy::prelude::*;
use bevy_egui::egui;

use super::parts::Part;
use crate::{
    experiment::{Metric, Plot, TabId},
    render::{Display, Overlay, Substitute},
    sim::Notices,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Interface>().add_observer(apply);
}

/// The choices that belong to no scene.
#[derive(Resource)]
pub struct Interface {
    /// The tab in the main area. `None`, or one that does not apply to the scene, shows the stage.
    pub tab: Option<TabId>,
    /// What the person has chosen for the charts to show, in this scene.
    pub metric: Option<Metric>,
    /// Which runs the person has chosen for them to show.
    pub plot: Option<Plot>,
    /// Whether the sheet of keys is open.
    pub help: bool,
    /// Whether the map of the course is open.
    pub course: bool,
    /// Whether one experiment is shown alone, without the scene bar.
    pub embed: bool,
    /// Whether the theme is dark.
    pub dark: bool,
    /// The person's own scaling, on top of that for the window's size.
    pub zoom: f32,
    /// Whether the panels are stacked, as on a phone.
    pub narrow: bool,
    /// Whether the side panel is out of the way.
    pub side_hidden: bool,
    /// Whether a picture is being taken. That shows the main area alone and without its controls.
    pub takes_picture: bool,
    /// In the simple view, the parts that are on show. The full lab has no such list.
    pub parts: Option<Vec<Part>>,
    /// The context that the interface was last drawn in.
    pub context: egui::Context,
}

impl Default for Interface {
    fn default() -> Self {
        Self {
            tab: None,
            metric: None,
            plot: None,
            help: false,
            course: false,
            embed: false,
            dark: false,
            zoom: 1.0,
            narrow: false,
            side_hidden: false,
            takes_picture: false,
            parts: None,
            context: default(),
        }
    }
}

impl Interface {
    /// Whether this is the simple view.
    pub fn is_simple(&self) -> bool {
        self.parts.is_some()
    }

    /// Whether the sheet of keys or the map of the course lies over the panels.
    pub fn is_covered(&self) -> bool {
        self.help || self.course
    }

    /// Whether `part` is on show.
    pub fn shows(&self, part: Part) -> bool {
        self.parts.as_ref().is_none_or(|parts| parts.contains(&part))
    }
}

/// A change to what all panels share. Panels send these, as they send a `Request` to change the simulation.
#[derive(Event)]
pub enum UiRequest {
    /// Go to a tab or, with none, to the stage.
    Tab(Option<TabId>),
    /// Chart a metric or, with none, the lesson's.
    Metric(Option<Metric>),
    /// Chart these runs or, with none, the lesson's.
    Plot(Option<Plot>),
    /// Open or close the sheet of keys.
    Help(bool),
    /// Open or close the map of the course.
    Course(bool),
    /// Use the dark theme, or the light one.
    Dark(bool),
    /// Hide or show the side panel.
    HideSide(bool),
    /// Show the simple view with these parts or, with no list, the full lab.
    Parts(Option<Vec<Part>>),
    /// Scale the interface up or down by so many notches.
    Zoom(i32),
    /// Hide the controls for a picture, or bring them back.
    Picture(bool),
    /// Choose how tables show on the stage.
    Overlay(Overlay),
    /// Draw these tables in place of the agents' own.
    Substitutes(Vec<Option<Substitute>>),
    /// Hatch these rows of each agent's table.
    Shade(Vec<Vec<bool>>),
    /// Say that something was done.
    Tell(String),
    /// Say why something was not done.
    Fail(String),
    /// Say why an edit was not made.
    Refuse(String),
    /// Take down the notice on show.
    Dismiss,
}

fn apply(
    mut request: On<UiRequest>,
    mut interface: ResMut<Interface>,
    mut display: ResMut<Display>,
    mut notices: ResMut<Notices>,
) {
    match request.event_mut() {
        UiRequest::Tab(tab) => interface.tab = *tab,
        UiRequest::Metric(metric) => interface.metric = *metric,
        UiRequest::Plot(plot) => interface.plot = plot.take(),
        UiRequest::Help(is_open) => interface.help = *is_open,
        UiRequest::Course(is_open) => (interface.course, interface.help) = (*is_open, interface.help && !*is_open),
        UiRequest::Dark(is_dark) => interface.dark = *is_dark,
        UiRequest::HideSide(is_hidden) => interface.side_hidden = *is_hidden,
        UiRequest::Parts(parts) => interface.parts = parts.take(),
        UiRequest::Zoom(notches) => interface.zoom = (interface.zoom * 1.12f32.powi(*notches)).clamp(0.6, 2.5),
        UiRequest::Picture(is_taken) => interface.takes_picture = *is_taken,
        UiRequest::Overlay(overlay) => display.overlay = *overlay,
        UiRequest::Substitutes(tables) => display.substitutes = mem::take(tables),
        UiRequest::Shade(rows) => display.shaded = mem::take(rows),
        UiRequest::Tell(text) => notices.tell(text),
        UiRequest::Fail(cause) => notices.fail(cause),
        UiRequest::Refuse(cause) => notices.refuse(cause),
        UiRequest::Dismiss => notices.0 = None,
    }
    interface.context.request_repaint();
}
