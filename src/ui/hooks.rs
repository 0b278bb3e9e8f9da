//! The places where a feature plugs into the window, so that the layout need not know of it.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use super::{context::PanelContext, parts::Part, platform::Opened};
use crate::experiment::{Metric, TabId};

/// Everything that features have plugged in.
#[derive(Resource, Default)]
pub struct Hooks {
    /// Other things to show in the main area than the stage.
    pub tabs: Vec<Tab>,
    /// The folding sections of the side panel.
    pub sections: Vec<Section>,
    /// Drawn from right to left in the title row of each agent's pane.
    pub badges: Vec<fn(&mut Ui, &PanelContext, usize)>,
    /// Drawn in the row above the stage, each while its part is on show.
    pub stage_tools: Vec<(Part, Tool)>,
    /// The first that applies takes the place of the results beside the curves.
    pub cards: Vec<Card>,
    /// Reference lines for the charts.
    pub levels: Vec<fn(&PanelContext, Metric) -> Vec<Level>>,
    /// Each is offered a file that was opened, before scenes and saved agents are tried, and says whether it took it.
    pub openers: Vec<fn(&PanelContext, &Opened) -> bool>,
    /// For a tab, what saves the agents while that tab is on show, if they are not the scene's.
    pub savers: Vec<(TabId, Saver)>,
    /// Each gives a sentence for what it holds that is not kept between visits, so that closing asks first.
    pub losses: Vec<fn(&PanelContext) -> Vec<String>>,
}

/// Draws a control in the row above the stage.
pub type Tool = fn(&mut Ui, &PanelContext);

/// Saves agents to a file of the person's choice.
pub type Saver = fn(&PanelContext);

/// A tab of the main area.
#[derive(Clone, Copy)]
pub struct Tab {
    /// Which tab it is. That also gives its place in the row.
    pub id: TabId,
    /// Its label.
    pub name: &'static str,
    /// Whether it is about something other than the scene, whose question and controls then make way for it.
    pub takes_over: bool,
    /// Whether it is on offer now.
    pub applies: fn(&PanelContext) -> bool,
    /// Draws it. The size is what can be seen without scrolling; anything taller scrolls.
    pub show: fn(&mut Ui, &PanelContext, egui::Vec2),
}

/// The sections of the side panel, from top to bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SectionId {
    Lesson,
    Queue,
    Equation,
    Game,
    Settings,
    Agents,
    Algorithm,
}

/// A folding section of the side panel.
#[derive(Clone, Copy)]
pub struct Section {
    /// Which one it is.
    pub id: SectionId,
    /// Its heading.
    pub title: &'static str,
    /// Whether it is unfolded at first.
    pub open: bool,
    /// Whether it is on offer now.
    pub applies: fn(&PanelContext) -> bool,
    /// Draws it.
    pub show: fn(&mut Ui, &PanelContext),
}

/// The contents of the card beside the curves.
#[derive(Clone, Copy)]
pub struct Card {
    /// Whether it wants the card now.
    pub applies: fn(&PanelContext) -> bool,
    /// Draws it.
    pub show: fn(&mut Ui, &PanelContext),
}

/// A dashed line across a chart.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// What it is, in a few words.
    pub label: String,
    /// Its height.
    pub value: f64,
    /// The agent whose colour it takes.
    pub agent: Option<usize>,
}

impl Level {
    /// The line for the best that any policy can do.
    pub fn best(value: f64) -> Self {
        Self { label: "best possible".to_owned(), value, agent: None }
    }
}

impl Hooks {
    /// The hooks of `app`, to add to.
    pub fn of(app: &mut App) -> Mut<'_, Self> {
        app.world_mut().resource_mut()
    }
}

/// The tabs on offer, in order.
pub fn tabs(cx: &PanelContext) -> Vec<Tab> {
    let mut tabs: Vec<Tab> = cx.resource::<Hooks>().tabs.iter().copied().filter(|tab| (tab.applies)(cx)).collect();
    tabs.sort_by_key(|tab| tab.id);
    tabs
}

/// The tab on show, unless that is the stage.
pub fn open_tab(cx: &PanelContext) -> Option<Tab> {
    let id = cx.interface().tab?;
    cx.resource::<Hooks>().tabs.iter().copied().find(|tab| tab.id == id && (tab.applies)(cx))
}

/// Whether the tab on show is about something other than the scene.
pub fn is_taken_over(cx: &PanelContext) -> bool {
    open_tab(cx).is_some_and(|tab| tab.takes_over)
}

/// How the tab on show saves its own agents, if it has any.
pub fn saver(cx: &PanelContext) -> Option<Saver> {
    let tab = open_tab(cx)?;
    cx.resource::<Hooks>().savers.iter().find(|saver| saver.0 == tab.id).map(|saver| saver.1)
}

/// The reference lines for `metric`.
pub fn levels(cx: &PanelContext, metric: Metric) -> Vec<Level> {
    cx.resource::<Hooks>().levels.iter().flat_map(|levels| levels(cx, metric)).collect()
}
