//! Which metric and which runs the charts show, and the controls that choose them.

use bevy_egui::egui::Ui;

use crate::{
    experiment::{Metric, Plot},
    ui::{context::PanelContext, interface::UiRequest, widgets},
};

fn is_on_offer(cx: &PanelContext, metric: Metric) -> bool {
    let experiment = &cx.lab().experiment;
    match metric {
        _ if metric.is_score() && experiment.only_predicts() => false,
        Metric::ValueError if experiment.agents.iter().all(|agent| agent.prediction.is_none()) => false,
        Metric::Success => experiment.world.description.words.is_some(),
        Metric::Distance => {
            experiment.agents.iter().any(|agent| agent.exact.is_some() && agent.settings.algorithm.explores())
        }
        Metric::CountedAction => experiment.agents.iter().any(|agent| agent.counter.is_some()),
        // Until the first point is scored, it is not known.
        _ => cx.lab().runs().any(|run| run.curve.last().is_none_or(|point| metric.is_measured_at(point))),
    }
}

/// Which runs the charts show: the person's choice, or else the lesson's.
pub fn plot(cx: &PanelContext) -> Plot {
    let lesson = &cx.lab().scene().lesson;
    let chosen = cx.interface().plot.as_ref().filter(|plot| plot.axis().is_none() || lesson.plots().contains(plot));
    chosen.or(lesson.plot.as_ref()).cloned().unwrap_or(Plot::Run)
}

/// Some `plain` plots and those of the lesson that run across a setting, each with its label.
fn plots(cx: &PanelContext, plain: &[(Plot, &str)]) -> Vec<(Plot, String)> {
    let swept = cx.lab().scene().lesson.plots().into_iter();
    let swept = swept.filter_map(|plot| Some((plot.clone(), format!("Across {}", plot.axis()?.key))));
    plain.iter().map(|(plot, label)| (plot.clone(), (*label).to_owned())).chain(swept).collect()
}

fn as_options(plots: &[(Plot, String)]) -> Vec<(Plot, &str)> {
    plots.iter().map(|(plot, label)| (plot.clone(), label.as_str())).collect()
}

/// The width that [`choose_plot`] takes.
pub fn plot_choice_width(ui: &Ui, cx: &PanelContext, plain: &[(Plot, &str)]) -> f32 {
    widgets::row_width(ui, &as_options(&plots(cx, plain)))
}

/// Lets the person choose among some `plain` plots, and those of the lesson that run across a setting.
pub fn choose_plot(ui: &mut Ui, cx: &PanelContext, plain: &[(Plot, &str)]) {
    let plots = plots(cx, plain);
    let options = as_options(&plots);
    let Some((first, _)) = options.first().filter(|_| options.len() > 1) else { return };
    let mut chosen = Some(plot(cx)).filter(|plot| options.iter().any(|it| it.0 == *plot)).unwrap_or(first.clone());
    if widgets::segmented(ui, &mut chosen, &options, None) {
        cx.send(UiRequest::Plot(Some(chosen)));
    }
}

/// What the charts show: the person's choice, or else the lesson's.
pub fn metric(cx: &PanelContext) -> Metric {
    let preferred = [cx.interface().metric, cx.lab().scene().lesson.chart];
    let usual = [Metric::Success, Metric::Return, Metric::ValueError];
    let mut candidates = preferred.into_iter().flatten().chain(usual);
    candidates.find(|&metric| is_on_offer(cx, metric)).unwrap_or(Metric::TrainingReturn)
}

/// Lets the person choose among the metrics that this scene has, and gives the one chosen.
pub fn choose_metric(ui: &mut Ui, cx: &PanelContext) -> Metric {
    const USUAL: [Metric; 5] =
        [Metric::Success, Metric::Return, Metric::Steps, Metric::TrainingReturn, Metric::Distance];
    const MENU_WIDTH: f32 = 60.0;
    let (scene, short, mut chosen) = (cx.lab().scene(), ui.available_width() < 420.0, metric(cx));
    let counted = scene.counted_action.as_ref().map_or(String::new(), |counted| format!("Takes {}", counted.action));
    let label = |metric: Metric| match metric {
        Metric::Success => "Success",
        Metric::Return => "Return",
        Metric::Steps => "Steps",
        Metric::TrainingReturn if short => "Exploring",
        Metric::TrainingReturn => "While exploring",
        Metric::Distance if short => "Q*",
        Metric::Distance => "Gap to Q*",
        Metric::TrainingSteps => "Episode length",
        Metric::BestAction => "Best action",
        Metric::CountedAction => &counted,
        Metric::ValueError => "Error",
    };
    // A lesson that charts an unusual metric has its own in the row. All others are in a menu.
    let taught = Vec::from_iter(scene.lesson.metrics());
    let in_row = if taught.iter().all(|metric| USUAL.contains(metric)) { &USUAL[..] } else { &taught };
    let offered = Metric::ALL.into_iter().filter(|&metric| is_on_offer(cx, metric));
    let (row, menu): (Vec<Metric>, Vec<Metric>) =
        offered.partition(|it| *it == chosen || *it == Metric::ValueError || in_row.contains(it));
    let mut changed = widgets::segmented(ui, &mut chosen, &Vec::from_iter(row.iter().map(|&it| (it, label(it)))), None);
    if !menu.is_empty() && (ui.layout().main_wrap || ui.available_width() >= MENU_WIDTH) {
        ui.menu_button("More…", |ui| {
            for metric in menu {
                changed |= ui.selectable_value(&mut chosen, metric, scene.metric_title(metric)).changed();
            }
        });
    }
    if changed {
        cx.send(UiRequest::Metric(Some(chosen)));
    }
    chosen
}
