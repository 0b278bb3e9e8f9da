//! Stones: the pile, and the Q-table as a table.

mod pile;

use bevy_egui::egui::{Align, Rect, Ui, text::LayoutJob, vec2};

pub use pile::{Player, Take, pile};

use crate::{
    render::{Overlay, Pane, View, sheet, text},
    sim::{Activity, Request},
    words::plural,
    worlds::{
        CompiledRule,
        stones::{Pile, Stones},
    },
};

/// How long after the agent's move the opponent's shows.
const REPLY_SECONDS: f32 = 0.35;

impl View for Stones {
    fn height(&self, _: f32) -> f32 {
        470.0
    }

    fn draw(compiled: &CompiledRule<Self>, ui: &mut Ui, room: Rect, pane: &Pane) {
        let Some(Pile(left)) = compiled.typed(pane.state) else { return };
        let (heap, table) =
            if pane.overlay == Overlay::Nothing { (room, None) } else { split(room, sheet::is_doubled(pane)) };
        if let Some(table) = table {
            self::table(compiled, ui, table, pane);
        }

        let playing = pane.activity == Activity::Play;
        let mut takes = Vec::new();
        if let Some((last, Pile(before))) = pane.trail.last().and_then(|last| Some((last, compiled.typed(last.from)?)))
        {
            let count = last.action as u32 + 1;
            let who = if playing { Player::Person } else { Player::Agent };
            takes.push(Take { who, count, colour: pane.colour, since: pane.since });
            let (count, since) = (before.saturating_sub(count + left), pane.since - REPLY_SECONDS);
            takes.extend((count > 0).then_some(Take {
                who: Player::Opponent,
                count,
                colour: pane.palette.accent,
                since,
            }));
        }
        let title = match takes.last().filter(|_| left == 0).map(|last| last.who) {
            Some(Player::Person) => "You win".to_owned(),
            Some(Player::Agent) => "The agent wins".to_owned(),
            Some(Player::Opponent) => "The opponent wins".to_owned(),
            None => plural!(left, "1 stone", "{n} stones"),
        };
        if let Some(count) =
            heap.is_positive().then(|| pile(ui, heap, &compiled.rule, left, &takes, &title, playing)).flatten()
        {
            pane.request(Request::Act(count as usize - 1));
        }
    }
}

/// Room for the pile and for the table, which may be `doubled`. A small room has only the table.
pub fn split(room: Rect, doubled: bool) -> (Rect, Option<Rect>) {
    let (heap, table) = if room.width() >= 600.0 {
        room.split_left_right_at_fraction(if doubled { 0.27 } else { 0.4 })
    } else if room.height() >= 340.0 {
        room.split_top_bottom_at_y(room.top() + (room.height() * 0.3).min(170.0))
    } else {
        (Rect::NOTHING, room)
    };
    (heap, Some(table))
}

/// Draws the pane's table, with a row for each size of the pile.
pub fn table(compiled: &CompiledRule<Stones>, ui: &mut Ui, mut room: Rect, pane: &Pane) {
    if let Some(remark) = gambles(compiled, pane) {
        let mut job = LayoutJob::simple(remark, text::regular(12.0), pane.palette.accent, room.width() - 8.0);
        job.halign = Align::Center;
        let remark = ui.painter().layout_job(job);
        room.max.y -= remark.size().y + 4.0;
        ui.painter().galley(room.center_bottom() + vec2(0.0, 4.0), remark, pane.palette.accent);
    }
    let row = |index: usize| ((index + 1).to_string(), compiled.untyped(Pile(index as u32 + 1), false));
    sheet::draw(ui, room, pane, ("left", 32.0), compiled.rule.pile as usize, row);
}

/// Explains the piles, if any, in which the move of the highest exact value is not the one that is sure to win.
fn gambles(compiled: &CompiledRule<Stones>, pane: &Pane) -> Option<String> {
    let (agent, model) = (&pane.experiment.agents[pane.agent], compiled.model.as_ref()?);
    let values = agent.exact.as_ref()?.values()?;
    let is_gamble = |&left: &u32| {
        let found =
            compiled.untyped(Pile(left), false).and_then(|state| state.index()).zip(compiled.rule.winning_take(left));
        found.is_some_and(|(state, take)| !values.best(model, state).contains(take as usize - 1))
    };
    let finding = match Vec::from_iter((1..=compiled.rule.pile).filter(is_gamble))[..] {
        [] => return None,
        [pile] => format!("From a pile of {pile} the best move is not the sure win."),
        [first, second] => format!("From piles of {first} and {second} the best move is not the sure win."),
        [first, ref others @ ..] => {
            format!("From a pile of {first}, and {} larger ones, the best move is not the sure win.", others.len())
        }
    };
    Some(format!(
        "{finding} With γ {} a quicker win is worth more, and a random opponent seldom punishes the risk. Try γ 1, or \
         the perfect opponent.",
        text::setting(agent.settings.gamma)
    ))
}
