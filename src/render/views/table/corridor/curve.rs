//! The exact return against the probability of going right.

use std::sync::Arc;

use bevy_egui::egui::{Color32, Id, Painter, Pos2, Rect, Shape, Stroke, Ui, pos2, vec2};

use super::probability;
use crate::{
    mdp::{Limit, Model},
    plan::{ActionDistribution, Scoring},
    render::{Pane, agent_colour, plot::Plot, text},
    words::percent,
};

/// The curve is computed at probabilities 0, 1 / `SAMPLES`, … 1.
const SAMPLES: u8 = 100;

/// The exact return of going right with probability `share` in every cell.
fn exact_return(model: &Model, limit: Limit, share: f64) -> f64 {
    Scoring::exact(model, limit, |_| ActionDistribution::Mixed(vec![(0, 1.0 - share), (1, share)])).mean_return
}

/// [`exact_return`] at each of the [`SAMPLES`], with what it was worked out for.
#[derive(Clone)]
struct Returns {
    model: Arc<Model>,
    limit: Limit,
    values: Arc<[f64]>,
}

impl Returns {
    fn cached(ui: &Ui, model: &Arc<Model>, limit: Limit, agent: usize) -> Arc<[f64]> {
        let id = Id::new(("corridor", agent));
        let known = ui.data(|data| data.get_temp::<Self>(id));
        known.filter(|it| Arc::ptr_eq(&it.model, model) && it.limit == limit).map(|it| it.values).unwrap_or_else(|| {
            let values: Arc<[f64]> =
                (0..=SAMPLES).map(|at| exact_return(model, limit, f64::from(at) / f64::from(SAMPLES))).collect();
            ui.data_mut(|data| data.insert_temp(id, Self { model: model.clone(), limit, values: values.clone() }));
            values
        })
    }
}

/// The return against the probability of the second action, with its peak and the place of each agent that cannot tell
/// the cells apart.
pub fn draw(model: &Arc<Model>, ui: &Ui, room: Rect, pane: &Pane) {
    let (painter, palette, agents) = (ui.painter(), pane.palette, &pane.experiment.agents);
    let values = Returns::cached(ui, model, agents[pane.agent].settings.limit(), pane.agent);
    let samples = || (0..=SAMPLES).map(|at| f64::from(at) / f64::from(SAMPLES)).zip(values.iter().copied());
    let (best_share, best) = samples().fold((0.0, f64::MIN), |best, other| if other.1 > best.1 { other } else { best });
    // Both ends may fall away to the limit on steps, which would flatten the rest.
    let low = values[4..values.len() - 4].iter().copied().fold(best - 1e-6, f64::min);
    let plot = Plot::new(room, 0.0..=1.0, low..=best + (best - low) * 0.2);
    let action = &pane.experiment.world.description.actions[1];
    plot.axes(painter, "Return", &format!("probability of {action}"), palette);
    let line = samples().map(|(share, value)| plot.at(share, value.max(2.0 * low - best))).collect();
    painter.with_clip_rect(plot.rect.expand2(vec2(2.0, 0.0))).add(Shape::line(line, Stroke::new(2.2, palette.ink)));

    let peak = plot.at(best_share, best);
    let foot = pos2(peak.x, plot.rect.bottom());
    painter.extend(Shape::dashed_line(&[peak, foot], Stroke::new(1.0, palette.faint), 3.0, 3.0));
    let words = format!("best {} at {}", text::figure(best), percent(best_share));
    label(painter, peak - vec2(0.0, 16.0), words, palette.faint, &plot, palette.card);

    let others = (0..agents.len()).filter(|&agent| agent != pane.agent);
    for agent in others.chain([pane.agent]).filter(|&agent| agents[agent].process.rows() == 1) {
        let share = probability(pane, agent, 0, 1);
        let place = share * f64::from(SAMPLES);
        let below = (place as usize).min(values.len() - 2);
        let value = values[below] + (place - below as f64) * (values[below + 1] - values[below]);
        let (at, colour) = (plot.at(share, value.max(low)), agent_colour(agent, palette));
        if agent != pane.agent {
            painter.circle_filled(at, 3.5, colour.gamma_multiply(0.7));
            continue;
        }
        painter.circle(at, 6.5, colour, Stroke::new(2.0, palette.card));
        let words = format!("{action} {}", percent((share * 100.0).round() / 100.0));
        let is_low = at.y > plot.rect.bottom() - 30.0;
        let inward = vec2(if share < 0.5 { 44.0 } else { -44.0 }, -9.0);
        label(painter, at + if is_low { inward } else { vec2(0.0, 19.0) }, words, colour, &plot, palette.card);
    }
}

/// Writes `words` around `centre`, or as near as keeps them within the `plot`.
fn label(painter: &Painter, centre: Pos2, words: String, colour: Color32, plot: &Plot, patch: Color32) {
    let words = painter.layout_no_wrap(words, text::bold(11.5), colour);
    let half = words.size().x / 2.0 + 2.0;
    let x = centre.x.min(plot.rect.right() - half).max(plot.rect.left() + half);
    text::tag(painter, pos2(x, centre.y), words, patch.gamma_multiply(0.85));
}
