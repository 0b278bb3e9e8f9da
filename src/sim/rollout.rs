//! Rollouts: episodes of an agent's policy, or of a person. They have their own entities and draws, and only read the tables.

use std::time::Duration;

use bevy::prelude::*;

use super::{Activity, CurrentScene, Pace, Playback, QTables, StageOf, StepTime, TICK_RATE, Trail};
use crate::{
    experiment::Run,
    learn::{Choice, Decision, Episode, Process, Step, update::Rates},
    mdp::{Draw, Stream, Streams},
    worlds::{Order, Transition},
};

/// How long the end of an episode stays on stage, at the normal pace.
const LINGER_SECONDS: f64 = 0.7;
/// A real-time world, such as Pong, slows to this share of its pace while a person plays.
const PLAYING_SHARE: f64 = 0.45;
/// In a turn-based world, a person's move is shown at so many steps a second.
const TURN_RATE: f64 = 6.0;

/// A rollout stage's episode and tally.
#[derive(Component, Debug)]
pub struct Rollout {
    /// The episode on stage.
    pub episode: Episode,
    /// How it finished, if it has.
    pub ending: Option<Ending>,
    /// Its steps.
    pub trail: Trail,
    /// All episodes so far.
    pub tally: Tally,
    /// Gives each episode its start and the seed of its draws, so that all agents meet the same starts and outcomes.
    episodes: Stream,
    draws: Stream,
    draw: Draw,
}

/// How an episode finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With a success.
    Success,
    /// With a true end that was no success.
    Failure,
    /// At the limit on steps.
    TimeOut,
}

/// Counts over rollouts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// Goals, hits or wins.
    pub successes: u64,
    /// Other true ends.
    pub failures: u64,
    /// Episodes that met the limit on steps.
    pub time_outs: u64,
}

impl Rollout {
    pub(super) fn new(process: &Process, seed: u64) -> Self {
        Self::next(process, Streams::Display.of(seed), Tally::default())
    }

    fn next(process: &Process, mut episodes: Stream, tally: Tally) -> Self {
        let draw = episodes.draw();
        let episode = Episode::at(process.start(draw));
        let draws = Streams::Display.of(draw.unit().to_bits());
        Self { episode, ending: None, trail: Trail::default(), tally, episodes, draws, draw }
    }
}

/// Orders each rollout's next step when it is due. All wait for the slowest, and then start a new episode together.
pub(super) fn decide(
    scene: CurrentScene,
    runs: Query<&Run>,
    tables: Res<QTables>,
    clock: Res<Time>,
    mut playback: ResMut<Playback>,
    mut stages: Query<(&StageOf, &mut StepTime, &mut Order, &mut Rollout)>,
) {
    if playback.activity == Activity::Train || playback.is_catching_up() {
        return;
    }
    let (description, playing) = (&scene.experiment.world.description, playback.activity == Activity::Play);
    let is_preview = playback.activity == Activity::Preview;
    let rate = match (description.pace, playback.pace) {
        (natural, _) if playing && description.is_real_time() => natural * PLAYING_SHARE,
        _ if playing => TURN_RATE,
        (natural, _) if is_preview => natural,
        (natural, Pace::Slow) => natural / 3.0,
        (natural, Pace::Normal) => natural,
        (_, Pace::Fast) => TICK_RATE,
    };
    playback.running |= playing && description.is_real_time() && playback.asked.is_some();

    if stages.iter().all(|(.., rollout)| rollout.ending.is_some()) {
        let linger = if rate < TICK_RATE || playback.pace != Pace::Fast { LINGER_SECONDS + 1.0 / rate } else { 0.1 };
        let rested = stages
            .iter()
            .filter_map(|(_, time, ..)| time.taken_at)
            .all(|at| (clock.elapsed() - at).as_secs_f64() >= linger);
        let goes_on = if playback.running { rested } else { playback.asked.take().is_some() };
        if goes_on {
            for (&StageOf(agent), mut time, mut order, mut rollout) in &mut stages {
                let Ok(process) = runs.get(agent).map(|run| &run.agent.process) else { continue };
                *rollout = Rollout::next(process, rollout.episodes.clone(), rollout.tally);
                (time.taken_at, order.place, playback.credit) =
                    (None, Some(process.state(rollout.episode.situation)), 0.0);
            }
        }
        return;
    }

    let is_due = if playback.running { playback.is_step_due(rate) } else { playback.asked.is_some() };
    if !is_due {
        return;
    }
    let pressed = playback.asked.take().or(playback.held);
    for (&StageOf(agent), mut time, mut order, mut rollout) in
        stages.iter_mut().filter(|(.., rollout)| rollout.ending.is_none())
    {
        let turn = (rollout.episode.steps as usize).checked_rem(description.resting.len());
        let steered = pressed.or(turn.map(|turn| description.resting[turn])).filter(|_| playing);
        let (table, row) = (&tables[&agent], rollout.episode.situation.observation);
        let Ok(run) = runs.get(agent) else { continue };
        let unit = rollout.draws.peek().exploration();
        let steered = steered.or(is_preview.then(|| run.agent.process.legal(row).pick(rollout.draws.peek().pick())));
        let action = steered.unwrap_or_else(|| run.trainer.policy(&run.agent.process, table)(row).sample(unit));
        if run.agent.process.legal(row).contains(action) {
            rollout.draw = rollout.draws.draw();
            (order.act, time.interval) = (Some((action, rollout.draw.chance())), Duration::from_secs_f64(1.0 / rate));
        }
    }
}

/// Follows the transitions of the rollout stages, and keeps the tally.
pub(super) fn follow(
    mut transitions: MessageReader<Transition>,
    runs: Query<&Run>,
    clock: Res<Time>,
    mut stages: Query<(&StageOf, &mut StepTime, &mut Rollout)>,
) {
    for transition in transitions.read() {
        let Ok((&StageOf(agent), mut time, mut rollout)) = stages.get_mut(transition.stage) else { continue };
        let Ok(Run { agent, .. }) = runs.get(agent) else { continue };
        let Rollout { episode, ending, trail, tally, draw, .. } = &mut *rollout;
        let (from, outcome) = agent.process.perceive(episode.situation, transition);
        let over = episode.follow(&outcome, agent.settings.limit());
        let decision = Decision { choice: Choice { action: transition.action, explored: false }, draw: *draw };
        let rates = Rates { alpha: 0.0, gamma: agent.settings.gamma };
        trail.push(Step { from, decision, outcome, update: None, rates, over });

        *ending = over.then_some(match (outcome.scored, outcome.ended) {
            (true, _) => Ending::Success,
            (false, true) => Ending::Failure,
            (false, false) => Ending::TimeOut,
        });
        tally.successes += u64::from(outcome.scored);
        tally.failures += u64::from(*ending == Some(Ending::Failure));
        tally.time_outs += u64::from(*ending == Some(Ending::TimeOut));
        time.taken_at = Some(clock.elapsed());
    }
}
