//! Stones: the game's settings, and the Versus tab, where a person plays against the agent.

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, Ui, vec2};

use crate::{
    experiment::{ControlId, TabId},
    mdp::State,
    render::{
        Overlay, Palette, Pane, agent_colour,
        stones::{self, Player, Take},
    },
    sim::Activity,
    ui::{
        context::{PanelContext, StateApp},
        cue,
        field::Slider,
        hooks::{Hooks, Section, SectionId, Tab},
        versus::Versus,
        widgets::{self, GAP},
    },
    words::plural,
    worlds::{
        CompiledRule, Game, GameOrder, WorldSpec,
        stones::{MAX_PILE, MAX_TAKE, Opponent, Pile, Stones},
    },
};

/// How long the agent seems to think, so that its move can be told from the person's.
const THINKING_SECONDS: f64 = 0.7;

pub(super) fn plugin(app: &mut App) {
    let stage = Game::spawn(app.world_mut(), Stones::default());
    app.init_panel_state::<Match>().insert_resource(GameStage(stage));
    let section = Section { id: SectionId::Game, title: "The game", open: true, applies: is_stones, show: settings };
    let mut hooks = Hooks::of(app);
    hooks.sections.push(section);
    hooks.tabs.push(Tab { id: TabId::Versus, name: "Versus", takes_over: false, applies: is_stones, show });
}

pub fn is_stones(cx: &PanelContext) -> bool {
    cx.lab().experiment.world.downcast::<Stones>().is_some()
}

fn settings(ui: &mut Ui, cx: &PanelContext) {
    let WorldSpec::Stones(before) = cx.lab().scene().world else { return };
    let mut game = before;
    ui.add(Slider::new("pile", &mut game.pile, 1..=MAX_PILE).logarithmic());
    ui.add(Slider::new("largest take", &mut game.largest_take, 1..=MAX_TAKE).logarithmic());
    let opponents = [
        (Opponent::Random, "random", ControlId::RandomOpponent),
        (Opponent::Perfect, "perfect", ControlId::PerfectOpponent),
    ];
    widgets::labelled(ui, "opponent", |ui| widgets::segmented(ui, &mut game.opponent, &opponents, None));
    if game != before {
        cx.edit(|scene| scene.world = WorldSpec::Stones(game));
    }
}

/// The stage of the game.
#[derive(Resource)]
struct GameStage(Entity);

/// Games between a person and the first agent's greedy policy.
#[derive(Default)]
struct Match {
    /// The settings that `wins` were counted under.
    rule: Option<Stones>,
    agent_starts: bool,
    began: f64,
    /// Games won by the person and by the agent.
    wins: [u32; 2],
    /// How the agent chose its last move, if that was from a pile that it never trained on.
    remark: Option<String>,
}

impl Match {
    /// Whether the move at `index` is the agent's.
    fn is_agents(&self, index: usize) -> bool {
        index.is_multiple_of(2) == self.agent_starts
    }

    fn take(&mut self, versus: &mut Versus<Stones>, count: u32, now: f64) {
        let mover = usize::from(self.is_agents(versus.game.moves.len()));
        versus.order(GameOrder::Play { action: count as usize - 1, at: now });
        self.wins[mover] += u32::from(versus.state == Pile(0));
    }

    fn restart(&mut self, versus: &mut Versus<Stones>, rule: Stones, now: f64) {
        versus.order(GameOrder::Start(rule));
        (self.began, self.remark) = (now, None);
    }

    /// Makes the agent's move, once it is due.
    fn answer(&mut self, cx: &PanelContext, versus: &mut Versus<Stones>, compiled: &CompiledRule<Stones>, now: f64) {
        let (moves, Pile(left)) = (&versus.game.moves, versus.state);
        let since = now - moves.last().map_or(self.began, |last| last.at);
        if left > 0 && self.is_agents(moves.len()) && since >= THINKING_SECONDS {
            let (count, remark) = agents_move(cx, compiled, left);
            self.remark = remark;
            self.take(versus, count, now);
        }
    }
}

/// How many stones the first agent takes when so many are `left`, with a remark unless its table has a row for that.
///
/// In training the agent moves first, so a person who starts can hand it a pile that it never faced. Both players have
/// the same moves, so the pile that would be worst for the agent is also the worst to be left with.
fn agents_move(cx: &PanelContext, compiled: &CompiledRule<Stones>, left: u32) -> (u32, Option<String>) {
    let (table, process) = (cx.lab().agent(0).table, &cx.lab().run(0).agent.process);
    let learned = |pile: u32| {
        let rows = process.finite()?.rows_of(compiled.untyped(Pile(pile), false).and_then(State::index)?);
        table.most_visited(rows).filter(|&row| table.row_visits(row) > 0)
    };
    if let Some(row) = learned(left) {
        return (table.greedy(row, &cx.lab().experiment.world.description.tie_order) as u32 + 1, None);
    }
    let left_with = |count: u32| if count == left { Some(f64::MIN) } else { Some(table.max(learned(left - count)?)) };
    let options = (1..=left.min(compiled.rule.largest_take)).filter_map(|count| Some((count, left_with(count)?)));
    let reasoned = plural!(
        left,
        "It never faced 1 stone in training, so it left you the pile that its table values least.",
        "It never faced {n} stones in training, so it left you the pile that its table values least."
    );
    let guessed = plural!(
        left,
        "It never faced 1 stone in training, so it could only guess.",
        "It never faced {n} stones in training, so it could only guess."
    );
    match options.min_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| !cx.lab().is_untouched()) {
        Some((count, _)) if count == left => (count, None),
        Some((count, _)) => (count, Some(reasoned)),
        None => (1, Some(guessed)),
    }
}

fn show(ui: &mut Ui, cx: &PanelContext, room: egui::Vec2) {
    let contest = &mut *cx.state_mut::<Match>();
    let Some(compiled) = cx.lab().experiment.world.downcast::<Stones>() else { return };
    let (now, top, palette) = (ui.input(|input| input.time), ui.cursor().top(), Palette::of(ui));
    let Some(versus) = &mut Versus::of(cx, cx.resource::<GameStage>().0) else { return };
    if contest.rule.replace(compiled.rule) != contest.rule {
        contest.wins = [0; 2];
        contest.restart(versus, compiled.rule, now);
    }
    contest.answer(cx, versus, compiled, now);
    ui.spacing_mut().item_spacing.y = GAP;
    ui.horizontal_wrapped(|ui| controls(ui, contest, versus, now));

    let (Pile(left), turn) = (versus.state, versus.game.moves.len());
    let is_yours = left > 0 && !contest.is_agents(turn);
    let title = match (left, contest.is_agents(turn)) {
        (0, true) => "You win".to_owned(),
        (0, false) => "The agent wins".to_owned(),
        (_, true) => plural!(left, "1 stone: its move", "{n} stones: its move"),
        (_, false) => plural!(left, "1 stone: your move", "{n} stones: your move"),
    };
    let takes = versus.game.moves.iter().enumerate().skip(turn.saturating_sub(2)).map(|(index, made)| {
        let (who, colour) = if contest.is_agents(index) {
            (Player::Agent, agent_colour(0, palette))
        } else {
            (Player::Person, palette.accent)
        };
        let since = if cx.reduces_motion() { f32::INFINITY } else { (now - made.at) as f32 };
        Take { who, count: made.action as u32 + 1, colour, since }
    });
    let takes: Vec<Take> = takes.collect();
    let note = match &contest.remark {
        _ if cx.lab().is_untouched() => "The agent is untrained. Beat it, then train it and try again.",
        Some(remark) => remark,
        None => "It plays the starred move of its table.",
    };

    let rect = widgets::strip(ui, (room.y - (ui.cursor().top() - top)).max(if room.x < 640.0 { 540.0 } else { 240.0 }));
    cue::reveal(ui, cue::Subject::Main, rect);
    let clicked = widgets::card(ui, rect, |ui| {
        ui.label(widgets::quiet(note));
        let (heap, table) = stones::split(ui.available_rect_before_wrap(), false);
        let faced = if is_yours || left == 0 { left + takes.last().map_or(0, |last| last.count) } else { left };
        let state = compiled.untyped(Pile(faced), false).filter(|_| turn > 0 || contest.agent_starts);
        let mut pane = Pane::still(cx, 0, state.or(compiled.untyped(Pile(0), true))?, palette);
        (pane.overlay, pane.activity) = (Overlay::Values, Activity::Run);
        stones::table(compiled, ui, table?, &pane);
        stones::pile(ui, heap, &compiled.rule, left, &takes, &title, is_yours)
    });
    if let Some(count) = clicked {
        contest.take(versus, count, now);
    }
    if clicked.is_some() || left > 0 && !is_yours || takes.last().is_some_and(|last| last.since < 1.0) {
        ui.ctx().request_repaint();
    }
}

fn controls(ui: &mut Ui, contest: &mut Match, versus: &mut Versus<Stones>, now: f64) {
    let game = versus.game.rule;
    let options = [(false, "You start", ControlId::YouStart), (true, "The agent starts", ControlId::AgentStarts)];
    let changed = widgets::segmented(ui, &mut contest.agent_starts, &options, None);
    if widgets::lead_button(ui, "New game", versus.state == Pile(0), vec2(96.0, 26.0)).clicked() || changed {
        contest.restart(versus, game, now);
    }
    if ui.available_size_before_wrap().x < 200.0 {
        ui.end_row();
    }
    for count in 1..=game.largest_take {
        let may_take = count <= versus.state.0 && !contest.is_agents(versus.game.moves.len());
        if ui.add_enabled(may_take, Button::new(format!("take {count}"))).clicked() {
            contest.take(versus, count, now);
        }
    }
    ui.label(widgets::strong(format!("you {} : {} agent", contest.wins[0], contest.wins[1]), 14.0));
}
