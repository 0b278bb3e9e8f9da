//! What the interface remembers of itself.

use bevy::prelude::*;
use bevy_egui::egui;

use crate::experiment::{Metric, TabId};

/// The choices that belong to no scene.
#[derive(Resource)]
pub struct Interface {
    /// The tab in the main area. `None`, or one that does not apply to the scene, shows the stage.
    pub tab: Option<TabId>,
    /// What the person has chosen for the charts to show, in this scene.
    pub metric: Option<Metric>,
    /// Whether the sheet of keys is open.
    pub help: bool,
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
    /// Whether a picture is being taken, which shows the main area alone and without its controls.
    pub posing: bool,
    /// The context that the interface was last drawn in.
    pub context: egui::Context,
}

impl Default for Interface {
    fn default() -> Self {
        Self {
            tab: None,
            metric: None,
            help: false,
            embed: false,
            dark: false,
            zoom: 1.0,
            narrow: false,
            side_hidden: false,
            posing: false,
            context: default(),
        }
    }
}

impl Interface {
    /// Scales the interface up or down by so many `notches`.
    pub fn zoom_by(&mut self, notches: i32) {
        self.zoom = (self.zoom * 1.12f32.powi(notches)).clamp(0.6, 2.5);
    }
}
