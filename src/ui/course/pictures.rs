//! A small picture of each scene after some training, drawn by its own view and kept as shapes.

use std::collections::HashMap;

use bevy::{prelude::*, time::TimePlugin};
use bevy_egui::egui::{
    self, Context, Id, LayerId, Order, Pos2, Rect, Shape, Ui, UiBuilder, emath::TSTransform, epaint::ClippedShape,
};

use crate::{
    experiment::{Experiment, Run},
    files::builtin,
    render::{self, Palette, Pane, Views},
    sim::{Background, Document, Lab, SimPlugin},
    task::Task,
    ui::context::PanelContext,
};

/// The size at which a view draws, before its shapes are made smaller.
pub const SIZE: egui::Vec2 = egui::vec2(500.0, 260.0);
/// The training that a picture gets at most, in steps of Q-learning. It is enough to put colour on most worlds.
const WORK: u64 = 3_000_000;

#[derive(Default)]
pub struct Pictures {
    /// By the scene's name in the scene bar: in the light theme, and in the dark one.
    drawn: HashMap<String, [Vec<ClippedShape>; 2]>,
    training: Option<Background<Document>>,
}

impl Pictures {
    /// Draws the picture of the scene called `slot`, and says whether there was one yet. They are made one at a time.
    pub fn draw(&mut self, ui: &Ui, cx: &PanelContext, rect: Rect, slot: &str) -> bool {
        let Some(themes) = self.drawn.get(slot) else {
            self.make(ui.ctx(), cx, slot);
            return false;
        };
        let smaller = TSTransform::new(rect.min.to_vec2(), rect.width() / SIZE.x);
        for mut shape in themes[usize::from(ui.visuals().dark_mode)].iter().cloned() {
            shape.transform(smaller);
            ui.painter().with_clip_rect(shape.clip_rect).add(shape.shape);
        }
        true
    }

    fn make(&mut self, context: &Context, cx: &PanelContext, slot: &str) {
        context.request_repaint();
        // Only the first card that lacks a picture works on one in each pass.
        let pass = context.cumulative_pass_nr();
        if context.data_mut(|data| data.get_temp_mut_or_default::<Option<u64>>(Id::new("pictures")).replace(pass))
            == Some(pass)
        {
            return;
        }
        if let Some(document) = Background::collect(&mut self.training) {
            self.drawn.insert(document.slot.clone(), shapes(context, document));
        } else if self.training.is_none() {
            let open = cx.labs().find(|lab| lab.slot == slot).map(|lab| lab.experiment.clone());
            self.training = Some(Background::spawn(train(slot.to_owned(), open)));
        }
    }
}

/// The `open` scene or else the built-in one called `slot`, with some training for its last agent.
fn train(slot: String, open: Option<Experiment>) -> Task<Document> {
    Task::new(|meter| async move {
        let experiment = open.unwrap_or_else(|| builtin::find(&slot).unwrap_or(&builtin::ALL[0]).experiment());
        let mut trained = Vec::from_iter(experiment.agents.iter().map(|agent| Run::new(agent, experiment.scene.seed)));
        if let Some((run, table)) = trained.last_mut() {
            let (budget, steps) = (run.agent.settings.episodes, run.steps_in(Run::SLICE));
            for _ in 0..WORK / Run::SLICE {
                run.trainer.train(&run.agent.process, table, budget, steps);
                meter.spend(10 * Run::SLICE as usize).await;
            }
            // An episode that is under way shows more than an empty board does.
            (0..2).for_each(|_| _ = run.trainer.step(&run.agent.process, table));
        }
        Document::trained(&slot, experiment, trained)
    })
}

/// What the view of `document` draws for its last agent in each theme, from a small app with no panels.
fn shapes(context: &Context, document: Document) -> [Vec<ClippedShape>; 2] {
    let mut app = App::new();
    app.add_plugins((TimePlugin, SimPlugin(document), render::plugin));
    app.world_mut().run_schedule(PostUpdate);
    app.world_mut().run_schedule(PostUpdate);
    let (world, room) = (app.world(), Rect::from_min_size(Pos2::ZERO, SIZE));
    [&Palette::LIGHT, &Palette::DARK].map(|palette| {
        let layer = LayerId::new(Order::Background, Id::new(("picture", palette.dark)));
        let mut ui = Ui::new(context.clone(), layer.id, UiBuilder::new().layer_id(layer).max_rect(room));
        ui.visuals_mut().dark_mode = palette.dark;
        if let Some(pane) = Pane::live(world, Lab::current(world).agents().len() - 1, palette) {
            world.resource::<Views>().draw(&mut ui, room, &pane);
        }
        let painted = context.graphics_mut(|layers| std::mem::take(layers.entry(layer)));
        // Words would be too small to read.
        painted.all_entries().filter(|it| !matches!(it.shape, Shape::Text(_))).cloned().collect()
    })
}
