//! Filling in the results that a lesson quotes.

use crate::{
    experiment::{Figure, Reading},
    ui::{chart, context::PanelContext, study},
};

/// What stands for a result whose runs have not finished.
const PENDING: &str = "…";

/// `text` with each `{AGENT.FIGURE}` replaced by its value, in backticks.
pub fn filled_in(text: &str, cx: &PanelContext) -> String {
    Figure::all_in(text).fold(text.to_owned(), |text, (field, name, figure)| {
        let Some(agent) = cx.lab().scene().agents.iter().position(|agent| agent.name == name) else { return text };
        text.replace(&format!("{{{field}}}"), &format!("`{}`", value(cx, agent, &figure).as_deref().unwrap_or("–")))
    })
}

/// Whether a text that was filled in still waits for a result.
pub fn is_pending(filled: &str) -> bool {
    filled.contains(&format!("`{PENDING}`"))
}

fn value(cx: &PanelContext, agent: usize, figure: &Figure) -> Option<String> {
    let read = |reading: &Reading, value: Option<f64>| Some(chart::reading(reading.metric(), value?));
    match figure {
        Figure::Run(reading) => read(reading, reading.of(&cx.lab().run(agent).curve)),
        Figure::Seeds(reading) => match study::mean(cx, agent, reading) {
            mean if mean.is_complete() => read(reading, mean.result),
            _ => Some(PENDING.to_owned()),
        },
        &(Figure::AtBest(metric, key) | Figure::BestSetting(metric, key)) => {
            let across = study::across(cx, &cx.lab().scene().lesson.axis(key)?, metric).ok()?;
            if !across.is_complete() {
                return Some(PENDING.to_owned());
            }
            let (setting, mean) = across.result.best(agent, metric)?;
            Some(if matches!(figure, Figure::AtBest(..)) { chart::reading(metric, mean) } else { setting.to_owned() })
        }
    }
}
