//! What a view is, and how the right one is found.

use bevy::prelude::*;
use bevy_egui::egui::{Rect, Ui};

use super::{Boards, Pane, Tween, ValueArrows, arrows, tween};
use crate::worlds::{AgentState, CompiledRule, CompiledWorld, HasParts};

const USUAL_BARE_WIDTH: f32 = 146.0;

/// How a world is drawn.
pub trait View: HasParts {
    /// Whether the view colours things by value, and so needs the legend.
    const LEGEND: bool = true;

    /// The least width of a pane beside others.
    const NARROWEST: f32 = 250.0;

    /// The least height at which it still shows all that it has to say of the values.
    const LOWEST: f32 = 0.0;

    /// The height that suits a pane of this `width`, where there is room to choose.
    fn height(&self, width: f32) -> f32 {
        width * 0.75
    }

    /// Whether this world needs the legend, where that depends on its settings.
    fn has_legend(&self) -> bool {
        Self::LEGEND
    }

    /// The [`Self::height`] of a pane [without small maps](Pane::has_small_maps).
    fn bare_height(&self, width: f32) -> f32 {
        self.height(width)
    }

    /// The least width at which its values can be read, in a pane [without an agent](Pane::has_agent).
    fn least_bare_width(&self) -> f32 {
        USUAL_BARE_WIDTH
    }

    /// Whether the view is about as tall as it is wide. Alone on stage, it then has the curves beside it, not beneath.
    fn is_compact(&self) -> bool {
        false
    }

    /// Calls [`tween`] for each component that the view draws through [`Pane::parts`].
    fn tweens(app: &mut App) {
        tween::<AgentState<Self::State>>(app);
    }

    /// The states whose values the view draws as arrows, given the last `step` and whether it `ended` the episode.
    /// [`Pane::arrows`] then has an arrow for each.
    fn boards(_compiled: &CompiledRule<Self>, _step: Tween<Self::State>, _ended: bool) -> Boards {
        Boards::new()
    }

    /// Draws `pane` within `room`, which may be of any size and shape.
    fn draw(compiled: &CompiledRule<Self>, ui: &mut Ui, room: Rect, pane: &Pane);
}

/// Adds the view of world `W`, with its systems.
pub fn view<W: View>(app: &mut App) {
    W::tweens(app);
    arrows::derive(app, W::boards);
    app.world_mut().resource_mut::<Views>().entries.push(Entry {
        legend: |world| world.downcast::<W>().is_some_and(|compiled| compiled.rule.has_legend()),
        narrowest: W::NARROWEST,
        lowest: W::LOWEST,
        compact: |world| world.downcast::<W>().is_some_and(|compiled| compiled.rule.is_compact()),
        height: |world, width| world.downcast::<W>().map(|compiled| compiled.rule.height(width)),
        bare_height: |world, width| world.downcast::<W>().map(|compiled| compiled.rule.bare_height(width)),
        least_bare_width: |world| world.downcast::<W>().map(|compiled| compiled.rule.least_bare_width()),
        draw: draw::<W>,
    });
}

fn draw<W: View>(ui: &mut Ui, room: Rect, pane: &Pane) {
    let Some(compiled) = pane.experiment.world.downcast::<W>() else { return };
    pane.derive_still_arrows(|| {
        let boards = pane.step(compiled).map(|step| W::boards(compiled, step, pane.ended_from().is_some()));
        ValueArrows::new(boards.unwrap_or_default(), &*pane.values)
    });
    W::draw(compiled, ui, room, pane);
}

/// Every world's view.
#[derive(Resource)]
pub struct Views {
    entries: Vec<Entry>,
    fallback: Draw,
}

type Draw = fn(&mut Ui, Rect, &Pane);

struct Entry {
    legend: fn(&CompiledWorld) -> bool,
    narrowest: f32,
    lowest: f32,
    compact: fn(&CompiledWorld) -> bool,
    /// `None` for any other world.
    height: fn(&CompiledWorld, f32) -> Option<f32>,
    bare_height: fn(&CompiledWorld, f32) -> Option<f32>,
    least_bare_width: fn(&CompiledWorld) -> Option<f32>,
    draw: Draw,
}

impl Views {
    /// No views yet, so that every world is drawn by the `fallback`.
    pub(super) fn new(fallback: Draw) -> Self {
        Self { entries: Vec::new(), fallback }
    }

    /// Draws `pane` within `room`.
    pub fn draw(&self, ui: &mut Ui, room: Rect, pane: &Pane) {
        if room.size().min_elem() >= 24.0 && ui.is_rect_visible(room) {
            self.of(&pane.experiment.world).map_or(self.fallback, |view| view.draw)(ui, room, pane);
        }
    }

    /// See [`View::height`].
    pub fn height(&self, world: &CompiledWorld, width: f32) -> f32 {
        self.entries.iter().find_map(|view| (view.height)(world, width)).unwrap_or(width / 2.0)
    }

    /// See [`View::NARROWEST`].
    pub fn narrowest(&self, world: &CompiledWorld) -> f32 {
        self.of(world).map_or(250.0, |view| view.narrowest)
    }

    /// See [`View::LOWEST`].
    pub fn lowest(&self, world: &CompiledWorld) -> f32 {
        self.of(world).map_or(0.0, |view| view.lowest)
    }

    /// See [`View::bare_height`].
    pub fn bare_height(&self, world: &CompiledWorld, width: f32) -> f32 {
        self.entries.iter().find_map(|view| (view.bare_height)(world, width)).unwrap_or(width / 2.0)
    }

    /// See [`View::least_bare_width`].
    pub fn least_bare_width(&self, world: &CompiledWorld) -> f32 {
        self.entries.iter().find_map(|view| (view.least_bare_width)(world)).unwrap_or(USUAL_BARE_WIDTH)
    }

    /// See [`View::is_compact`].
    pub fn is_compact(&self, world: &CompiledWorld) -> bool {
        self.entries.iter().any(|view| (view.compact)(world))
    }

    /// See [`View::has_legend`].
    pub fn has_legend(&self, world: &CompiledWorld) -> bool {
        self.of(world).is_none_or(|view| (view.legend)(world))
    }

    fn of(&self, world: &CompiledWorld) -> Option<&Entry> {
        self.entries.iter().find(|view| (view.height)(world, 1.0).is_some())
    }
}
