//! The agent's table, drawn over the world once for each state of its memory.

use bevy_egui::egui::{Align2, Color32, Rect, Stroke, StrokeKind, Ui, pos2, vec2};

use crate::{
    learn::{ActionValues, Tabular, ValueFunction},
    mdp::{Memory, Observed, State},
    render::{Overlay, Pane, Tween, Views, automaton, mix, shapes, text},
    sim::Lab,
    ui::widgets::GAP,
};

const HEADING: f32 = 28.0;
const PADDING: f32 = 7.0;
/// The height that a table takes beside that of its map.
pub const TRIM: f32 = HEADING + PADDING;

/// Fills `ui` with so many `columns` and `rows` of tables of the agent of `live`: of more states than that, those among
/// which the present one is. With the `memory`, the agent sees the world as `remembering` does.
pub fn show(
    ui: &mut Ui,
    live: &Pane,
    (memory, remembering): (&Memory, &Observed),
    (columns, rows): (usize, usize),
    lit: Option<Tween<u32>>,
    colour: Color32,
) {
    let room = ui.available_rect_before_wrap();
    let shown = (columns * rows) as u32;
    let first = (lit.map_or(0, |lit| lit.to) / shown * shown).min(memory.states - shown);
    let (meanings, palette) = (memory.meanings().unwrap_or_default(), live.palette);
    for (tile, state) in shapes::tiles(room.with_min_y(room.top() - 4.0), columns, rows, GAP).zip(first..) {
        let glow = lit.map_or(0.0, |lit| lit.eased().map(|it| it == state).share());
        let outline = Stroke::new(1.0 + glow, mix(palette.line, colour, glow));
        ui.painter().rect(tile, 10, mix(palette.card, palette.wash(colour), 0.5 * glow), outline, StrokeKind::Inside);

        let (heading, map) = tile.shrink2(vec2(PADDING, 0.0)).split_top_bottom_at_y(tile.top() + HEADING);
        let (painter, at) =
            (ui.painter().with_clip_rect(tile.shrink(2.0)), pos2(heading.left() + 11.0, heading.center().y + 2.0));
        automaton::disc(&painter, at, 10.5, state, glow, colour, palette);
        if let Some(meaning) = meanings.get(state as usize) {
            let (beside, ink) = (at + vec2(17.0, 0.0), mix(palette.faint, palette.ink, glow));
            let width = heading.width() - 28.0;
            text::within(&painter, beside, Align2::LEFT_CENTER, meaning, text::regular(13.0), width, ink);
        }
        table(ui, map.with_max_y(map.bottom() - PADDING), live, remembering, state);
    }
}

/// The world as it first is with the memory in `state`, under the arrows that the agent has then.
fn table(ui: &mut Ui, room: Rect, live: &Pane, remembering: &Observed, state: u32) {
    let is_in_state = |&node: &u32| {
        let row = remembering.observation(node);
        (row as usize) < remembering.rows() && remembering.memory(row) == state
    };
    let Some(node) = (0..remembering.nodes.states() as u32).find(is_in_state) else {
        text::centred(ui.painter(), room.center(), "never reached", text::regular(13.0), live.palette.faint);
        return;
    };
    let mut pane = Pane::still(live.world, live.agent, State::Finite(remembering.state(node)), live.palette);
    let all = Tabular { process: pane.process, table: Lab::current(live.world).agent(live.agent).table };
    if let Some(observed) = pane.process.finite().filter(|observed| observed.observer.memory.is_some()) {
        pane.values = Box::new(InMemoryState { all, observed, state });
    }
    pane.overlay = if live.overlay == Overlay::Nothing { Overlay::Values } else { live.overlay };
    (pane.scale, pane.has_small_maps, pane.has_agent) = (live.scale, false, false);
    live.world.resource::<Views>().draw(ui, room, &pane);
}

/// The rows of a table in which the memory is in one `state`.
struct InMemoryState<'a> {
    all: Tabular<'a>,
    observed: &'a Observed,
    state: u32,
}

impl ValueFunction for InMemoryState<'_> {
    fn at(&self, state: State) -> Option<ActionValues<'_>> {
        let rows = self.observed.rows_of(state.index()?).iter().filter(|&&row| self.observed.memory(row) == self.state);
        self.all.observed(*rows.max_by_key(|&&row| self.all.table.row_visits(row))?)
    }

    fn observed(&self, observation: u32) -> Option<ActionValues<'_>> {
        self.all.observed(observation)
    }

    fn visited(&self) -> Box<dyn Iterator<Item = ActionValues<'_>> + '_> {
        self.all.visited()
    }
}
