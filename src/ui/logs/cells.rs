//! What the cells of the Q-table and of the policy's grid show alike.

use bevy_egui::egui::{Align2, Color32, FontId, Rect, Ui, text::LayoutJob};

use crate::{
    learn::replay::{Entry, LogAgent},
    render::text,
    ui::widgets,
    words::{count, plural},
};

/// A user's `label` on as many lines as fit, cut short if those are too few.
pub fn label(ui: &Ui, at: Rect, align: Align2, label: &str, font: FontId, colour: Color32) {
    let shown: String = label.chars().take(200).map(|symbol| if symbol.is_control() { ' ' } else { symbol }).collect();
    let lines = ((at.height() / (font.size * 1.18)) as usize).max(1);
    let mut job = LayoutJob::simple(shown, font, colour, at.width());
    (job.wrap.max_rows, job.wrap.break_anywhere) = (lines, lines == 1);
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(align.align_size_within_rect(galley.size(), at).min, galley, colour);
}

/// The `most` best of `entries`, in order.
pub fn best_of(mut entries: Vec<Entry>, most: usize) -> Vec<Entry> {
    let order = |a: &Entry, b: &Entry| b.value.total_cmp(&a.value).then(a.action.cmp(&b.action));
    if entries.len() > most {
        entries.select_nth_unstable_by(most, order);
        entries.truncate(most);
    }
    entries.sort_unstable_by(order);
    entries
}

/// The tooltip of a `state`.
pub fn details(ui: &mut Ui, agent: &LogAgent, state: u32) {
    const LISTED: usize = 12;
    let short = |label: &str| label.chars().take(300).collect::<String>();
    ui.label(widgets::strong(short(agent.states.get(state)), 13.0));
    ui.label(match (agent.margin(state).map(text::figure), agent.is_clear(state)) {
        (Some(margin), true) => format!("The best action is clear. It leads by {margin}."),
        (Some(margin), false) => format!("The best action is not clear. It leads by {margin}."),
        (None, _) => "Only one action was logged.".to_owned(),
    });
    let offered = agent.offered(state);
    let more = offered.len().saturating_sub(LISTED);
    ui.spacing_mut().item_spacing.y = 2.0;
    for Entry { action, value, count } in best_of(offered, LISTED) {
        let (action, value) = (short(agent.actions.get(action)), text::number(value, 6));
        ui.label(plural!(count, "{action}: {value} from 1 row", "{action}: {value} from {n} rows"));
    }
    if more > 0 {
        ui.label(widgets::quiet(format!("and {} more", count(more as u64))));
    }
}
