//! A copy of the current scene in an app of its own, with no window and a clock that moves only when it is told to.

use std::time::Duration;

use bevy::{
    app::SubApp,
    prelude::*,
    time::{TimePlugin, TimeUpdateStrategy},
};
use bevy_egui::egui::{self, ColorImage, Pos2, RawInput, Ui, ViewportId, vec2};

use super::slide;
use crate::{
    experiment::Plot,
    markov::Verdict,
    render::{self, Display, raster},
    sim::{Document, Request, Requests, SimPlugin},
    ui::{
        Interface, Preferences, chart,
        context::PanelContext,
        hooks::{self, Hooks, Level},
        markov, theme,
    },
};

/// The size of a picture, in pixels.
pub const SIZE: [u16; 2] = [1280, 720];

pub struct SceneCopy {
    /// Unlike an `App`, this can go to another thread.
    app: SubApp,
    context: egui::Context,
    pixels_per_point: f32,
}

/// What the lab had found out about the scene, so that the copy need not search again.
#[derive(Resource)]
struct Findings {
    verdicts: Vec<Option<Verdict>>,
    levels: Vec<Level>,
}

impl SceneCopy {
    /// Puts `document` on a stage with this `display`, and the lab's theme and chart. A step of its clock is `step` long.
    pub fn new(cx: &PanelContext, document: Document, display: Display, step: Duration) -> Self {
        let (context, metric) = (egui::Context::default(), chart::metric(cx));
        let interface = Interface {
            metric: Some(metric),
            plot: Some(Plot::Run),
            dark: cx.interface().dark,
            takes_picture: true,
            context: context.clone(),
            ..default()
        };
        theme::install(&context);
        theme::reduce_motion(&context, true);
        context.set_theme(egui::Theme::from_dark_mode(interface.dark));
        let hooks =
            Hooks { badges: vec![badge], levels: vec![|cx, _| cx.resource::<Findings>().levels.clone()], ..default() };

        let mut app = App::new();
        app.add_plugins((TimePlugin, SimPlugin(document), render::plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(step))
            .insert_resource(Findings { verdicts: markov::verdicts(cx), levels: hooks::levels(cx, metric) })
            .insert_resource(interface)
            .insert_resource(display)
            .insert_resource(hooks)
            .init_resource::<Preferences>();
        let pixels_per_point = slide::pixels_per_point(cx.lab().runs().len());
        Self { app: std::mem::take(app.main_mut()), context, pixels_per_point }
    }

    pub fn world(&self) -> &World {
        self.app.world()
    }

    pub fn request(&self, request: Request) {
        self.world().resource::<Requests>().send(request);
    }

    /// Runs the systems of one frame.
    pub fn step(&mut self) {
        self.app.update();
    }

    /// The stage as it is now, with the curves if it `has_curves`.
    pub fn picture(&mut self, has_curves: bool) -> ColorImage {
        let size = vec2(SIZE[0].into(), SIZE[1].into()) / self.pixels_per_point;
        let mut input = RawInput { screen_rect: Some(egui::Rect::from_min_size(Pos2::ZERO, size)), ..default() };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(self.pixels_per_point);
        let draw =
            |(InMut(ui), In(has_curves)): (InMut<Ui>, In<bool>), cx: PanelContext| slide::show(ui, &cx, has_curves);
        let output = self.context.run_ui(input, |ui| {
            let drawn = self.app.world_mut().run_system_cached_with(draw, (ui, has_curves));
            drawn.expect("a panel's context can always be made");
        });
        raster::paint(&self.context, output)
    }
}

fn badge(ui: &mut Ui, cx: &PanelContext, agent: usize) {
    if let Some(&verdict @ Some(_)) = cx.resource::<Findings>().verdicts.get(agent) {
        markov::verdict_pill(ui, verdict);
    }
}
