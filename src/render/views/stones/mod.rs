//! Stones: the pile, and the Q-table as a table.

mod pile;
mod sheet;

use bevy_egui::egui::{Rect, Ui};

pub use pile::{Take, pile};
pub use sheet::{Cell, sheet};

use crate::{
    render::{Overlay, Pane, View},
    sim::{Activity, Request},
    words::counted,
    worlds::{
        Body,
        stones::{Pile, Stones},
    },
};

/// How long after the agent's move the opponent's shows.
const REPLY_SECONDS: f32 = 0.35;

impl View for Stones {
    fn height(&self, _: f32) -> f32 {
        470.0
    }

    fn draw(body: &Body<Self>, ui: &mut Ui, room: Rect, pane: &Pane) {
        let Some(Pile(left)) = body.typed(pane.state) else { return };
        let (heap, table) =
            if pane.overlay == Overlay::Nothing { (room, None) } else { split(room, sheet::is_doubled(pane)) };
        if let Some(table) = table {
            self::table(body, ui, table, pane);
        }

        let playing = pane.activity == Activity::Play;
        let mut takes = Vec::new();
        if let Some((last, Pile(before))) = pane.trail.last().and_then(|last| Some((last, body.typed(last.from)?))) {
            let count = last.action as u32 + 1;
            let who = if playing { "you" } else { "agent" };
            takes.push(Take { who, count, colour: pane.colour, since: pane.since });
            let (count, since) = (before.saturating_sub(count + left), pane.since - REPLY_SECONDS);
            takes.extend((count > 0).then_some(Take { who: "opponent", count, colour: pane.palette.accent, since }));
        }
        let title = match takes.last() {
            Some(Take { who: "you", .. }) if left == 0 => "You win".to_owned(),
            Some(last) if left == 0 => format!("The {} wins", last.who),
            _ => counted(left.into(), "stone"),
        };
        if let Some(count) =
            heap.is_positive().then(|| pile(ui, heap, &body.rule, left, &takes, &title, playing)).flatten()
        {
            pane.request(Request::Act(count as usize - 1));
        }
    }
}

/// Room for the pile and for the table, which may be `doubled`. A small room is all the table's.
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
pub fn table(body: &Body<Stones>, ui: &mut Ui, room: Rect, pane: &Pane) {
    let row = |index: usize| ((index + 1).to_string(), body.untyped(Pile(index as u32 + 1), false));
    sheet(ui, room, pane, ("left", 32.0), body.rule.pile as usize, row);
}
