//! The belief that an episode's actions and observations lead to, and a bar for each hidden state.

use bevy_egui::egui::{Align2, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use crate::{
    render::{Pane, shapes, text},
    sim::Activity,
    words::{count, percent, plural},
    worlds::{
        CompiledRule,
        pomdp::{HiddenState, Observation, Pomdp},
    },
};

/// The least size of one state's bar, in which its name can still be read.
const LEAST: (f32, f32) = (24.0, 17.0);

/// The belief on screen, which is on its way from the one before the last step. `None` in an episode so long that its
/// first steps are no longer kept.
pub(super) fn shown(compiled: &CompiledRule<Pomdp>, pane: &Pane) -> Option<Vec<f64>> {
    let rule = &compiled.rule;
    let first = compiled.typed(pane.trail.first().map_or(pane.state, |step| step.from))?;
    let mut beliefs = first.observation.is_none().then(|| (rule.start.clone(), rule.start.clone()))?;
    for step in &pane.trail {
        let after = match compiled.typed(step.outcome.next)?.observation {
            Some(observation) => rule.update(&beliefs.1, step.action, observation)?,
            None => beliefs.1.clone(),
        };
        beliefs = (beliefs.1, after);
    }
    let blend = f64::from(shapes::ease(pane.blend));
    Some(beliefs.0.iter().zip(beliefs.1).map(|(before, after)| before + (after - before) * blend).collect())
}

/// The hidden state, unless a person is playing and so must not see it.
pub(super) fn revealed(pane: &Pane) -> Option<usize> {
    pane.part::<HiddenState>().filter(|_| pane.activity != Activity::Play).map(|state| state.to.0 as usize)
}

/// Draws the last step in words, and under it the `belief`. Where not all states fit, the likeliest are shown.
pub(super) fn draw(compiled: &CompiledRule<Pomdp>, ui: &mut Ui, room: Rect, pane: &Pane, belief: Option<&[f64]>) {
    let (rule, painter, palette) = (&compiled.rule, ui.painter_at(room.expand(2.0)), pane.palette);
    let title = last_step(rule, pane);
    text::within(&painter, room.center_top(), Align2::CENTER_TOP, &title, text::bold(13.0), room.width(), palette.ink);
    let area = Rect::from_min_max(room.min + vec2(0.0, 22.0), room.max - vec2(0.0, 18.0));
    if !area.is_positive() {
        return;
    }
    let Some(belief) = belief else {
        let note = "The episode is too long to follow the belief.";
        text::centred_within(&painter, area.center(), note, text::regular(12.0), room.width(), palette.faint);
        return;
    };

    let truth = revealed(pane);
    let longest = rule.states.iter().map(|name| name.chars().count()).max().unwrap_or(0).min(14) as f32;
    let least = vec2(LEAST.0.max(8.0 + 6.2 * longest), LEAST.1);
    let (most_columns, most_rows) =
        (((area.width() / least.x) as usize).max(1), ((area.height() / least.y) as usize).max(1));
    let mut states = Vec::from_iter(0..belief.len());
    if states.len() > most_columns * most_rows {
        states.sort_by(|&one, &other| belief[other].total_cmp(&belief[one]));
        states.truncate(most_columns * most_rows);
        states.sort_unstable();
    }
    // The columns that make the bars roomiest, for their least size.
    let cell = |columns: usize| area.size() / vec2(columns as f32, states.len().div_ceil(columns) as f32);
    let roominess = |columns: &usize| (cell(*columns) / (least + vec2(0.0, 12.0))).min_elem();
    let fitting = (1..=most_columns.min(states.len())).filter(|&columns| states.len().div_ceil(columns) <= most_rows);
    let columns = fitting.max_by(|one, other| roominess(one).total_cmp(&roominess(other))).unwrap_or(1);
    let (rows, size) = (states.len().div_ceil(columns), cell(columns).min(vec2(150.0, 110.0)));
    let grid = Rect::from_center_size(area.center(), size * vec2(columns as f32, rows as f32));

    // Bars are drawn against the likeliest state, since a spread belief would leave them all too short to see.
    let highest = belief.iter().copied().fold(0.0, f64::max);
    let full = (4.0 / belief.len() as f64).clamp(highest.min(1.0), 1.0);
    for (&state, rect) in states.iter().zip(shapes::tiles(grid, columns, rows, 3.0)) {
        let level = rect.with_min_y(rect.bottom() - rect.height() * (belief[state] / full) as f32);
        painter.rect(rect, 4, palette.blank, Stroke::new(1.0, palette.line), StrokeKind::Inside);
        painter.with_clip_rect(level).rect_filled(rect, 4, palette.accent.gamma_multiply(0.45));
        if truth == Some(state) {
            painter.rect_stroke(rect, 4, Stroke::new(2.5, pane.colour), StrokeKind::Middle);
        }
        let (name, inside) = (&rule.states[state], painter.with_clip_rect(rect));
        let has_figure = rect.height() >= 34.0 && rect.width() >= 36.0 && belief[state] >= 0.0005;
        let at = rect.center() - vec2(0.0, if has_figure { 7.0 } else { 0.0 });
        let ink = if belief[state] >= 0.0005 { palette.ink } else { palette.faint };
        text::centred_within(&inside, at, name, text::regular(11.5), rect.width() - 4.0, ink);
        if has_figure {
            let (figure, below) = (percent(belief[state]), at + vec2(0.0, 14.0));
            text::centred_within(&inside, below, &figure, text::bold(11.5), rect.width() - 4.0, palette.ink);
        }
        ui.interact(rect, ui.id().with((pane.agent, room.left() as i32, room.top() as i32, state)), Sense::hover())
            .on_hover_ui_at_pointer(|ui| drop(ui.label(format!("State {name}: {}", percent(belief[state])))));
    }

    let all = count(belief.len() as u64);
    let key = match (states.len() < belief.len(), truth) {
        (true, _) => plural!(
            states.len(),
            "The belief in the likeliest of {all} hidden states",
            "The belief in the {n} likeliest of {all} hidden states"
        ),
        (false, Some(_)) if room.width() >= 250.0 => {
            "The belief in each hidden state. The true one is outlined".to_owned()
        }
        (false, _) => "The belief in each hidden state".to_owned(),
    };
    let below = pos2(room.center().x, grid.bottom() + 4.0);
    text::within(&painter, below, Align2::CENTER_TOP, &key, text::regular(11.0), room.width(), palette.faint);
}

fn last_step(rule: &Pomdp, pane: &Pane) -> String {
    let seen = pane.part::<Observation>().and_then(|seen| rule.observations.get(seen.to.0? as usize));
    match (pane.trail.last().map(|last| (&rule.actions[last.action], text::signed(last.outcome.reward))), seen) {
        (Some((action, paid)), Some(seen)) => format!("Took {action}, saw {seen}, got {paid}"),
        (Some((action, paid)), None) => format!("Took {action}, got {paid}, and the episode ended"),
        (None, Some(seen)) => format!("Saw {seen}"),
        (None, None) => "Nothing seen yet".to_owned(),
    }
}
