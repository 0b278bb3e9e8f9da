//! The training system. Watched steps go through the environment systems; faster ones run on the compiled model,
//! and the state they reach is written back to the entities.

use std::time::Duration;

use bevy::{ecs::entity::EntityHashMap, platform::time::Instant, prelude::*};

use super::{
    Activity, CurrentScene, History, Playback, QTables, Speed, StageOf, Stages, StepTime, TICK_RATE, Trail,
    budget::Budget,
};
use crate::{
    experiment::Run,
    learn::{Decision, QTable},
    worlds::{Order, Transition},
};

const READING_STEPS_A_SECOND: f64 = 0.7;
const EPISODES_A_SECOND: f64 = 5.0;
/// How long the whole budget takes at [`Speed::Batches`].
const BATCHES_SECONDS: f64 = 4.0;

/// The decision that a training stage is carrying out.
#[derive(Component, Default)]
pub(super) struct Pending(Option<Decision>);

/// Takes as many steps as the speed asks for and the frame's time allows, and computes any score that is due.
pub(super) fn train_fast(
    mut agents: Query<(Entity, &mut Run, &mut History, &Stages)>,
    mut stages: Query<(&mut StepTime, &mut Order)>,
    mut tables: ResMut<QTables>,
    mut playback: ResMut<Playback>,
    mut budget: ResMut<Budget>,
) {
    let longest = agents.iter().map(|(_, run, ..)| run.agent.settings.episodes).max().unwrap_or(0);
    let due = episodes_due(&mut playback, longest);
    let target = |agent: Entity, run: &Run| playback.targets.get(&agent).copied().unwrap_or(run.episodes() + due);
    if agents.iter().all(|(agent, run, ..)| run.has_reached(target(agent, run))) {
        playback.targets.clear();
    } else {
        let mut tables = EntityHashMap::from_iter(tables.iter_mut().map(|(&agent, table)| (agent, table)));
        let mut fast = Vec::from_iter(agents.iter_mut().filter_map(|(agent, run, history, stages)| {
            let (run, history, table) = (run.into_inner(), history.into_inner(), tables.remove(&agent)?);
            Some(FastAgent { target: target(agent, run), run, table, history, stage: stages.training, moved: false })
        }));
        budget.spend(|deadline| train_until(&mut fast, deadline));
        for FastAgent { run, history, stage, .. } in fast.iter().filter(|agent| agent.moved) {
            if let Ok((mut time, mut order)) = stages.get_mut(*stage) {
                (time.taken_at, order.place) = (None, Some(run.agent.process.state(history.shown(run))));
            }
        }
    }
    if playback.activity == Activity::Train && agents.iter().all(|(_, run, ..)| run.is_finished()) {
        (playback.running, playback.steps) = (false, 0);
    }
}

/// How many episodes the speed asks for on this tick, where the `longest` budget has so many.
fn episodes_due(playback: &mut Playback, longest: u64) -> u64 {
    if !playback.running || playback.activity != Activity::Train || playback.is_catching_up() {
        return 0;
    }
    playback.credit += match playback.speed {
        Speed::Reading | Speed::Steps => return 0,
        Speed::Episodes => EPISODES_A_SECOND / TICK_RATE,
        Speed::Batches => longest as f64 / BATCHES_SECONDS / TICK_RATE,
        Speed::Full => longest as f64,
    };
    let episodes = playback.credit as u64;
    playback.credit = playback.credit.fract();
    episodes
}

/// One agent during a tick of fast training.
struct FastAgent<'a> {
    run: &'a mut Run,
    table: &'a mut QTable,
    history: &'a mut History,
    stage: Entity,
    target: u64,
    moved: bool,
}

#[cfg(not(target_arch = "wasm32"))]
fn train_until(agents: &mut [FastAgent], deadline: Instant) {
    use rayon::prelude::*;
    let mut busy: Vec<&mut FastAgent> = agents.iter_mut().collect();
    let each = busy.len().div_ceil(rayon::current_num_threads());
    busy.par_chunks_mut(each).for_each(|group| take_turns(group, deadline));
}

#[cfg(target_arch = "wasm32")]
fn train_until(agents: &mut [FastAgent], deadline: Instant) {
    take_turns(&mut agents.iter_mut().collect::<Vec<_>>(), deadline);
}

fn take_turns(agents: &mut [&mut FastAgent], deadline: Instant) {
    while Instant::now() < deadline && agents.iter().any(|agent| !agent.run.has_reached(agent.target)) {
        agents.iter_mut().for_each(|agent| agent.slice());
    }
    // When time runs out, an agent is somewhere in an unrecorded episode. Recording the next gives it a trail to draw.
    for agent in agents.iter_mut().filter(|agent| agent.moved && agent.history.trail.is_empty()) {
        for _ in 0..2 {
            agent.record();
        }
    }
}

impl FastAgent<'_> {
    /// All but the last episode run unrecorded.
    fn slice(&mut self) {
        let last = self.target.min(self.run.agent.settings.episodes).saturating_sub(1);
        if self.run.episodes() < last {
            self.run.advance(self.table, last, Run::SLICE);
            (*self.history, self.moved) = (History::default(), true);
        } else {
            self.record();
        }
    }

    /// Steps to the end of the episode, or for a slice of work, and keeps the trail.
    fn record(&mut self) {
        let Self { run, table, history, target, moved, .. } = self;
        if !run.settle(table, Run::SLICE) || run.has_reached(*target) {
            return;
        }
        (history.watched, *moved) = (false, true);
        for _ in 0..run.steps_in(Run::SLICE).min(Trail::LENGTH as u64) {
            let step = run.trainer.step(&run.agent.process, table);
            history.trail.push(step);
            if step.over {
                break;
            }
        }
    }
}

/// When a watched step is due, lets each agent choose, and orders its stage to carry the choice out.
pub(super) fn decide(
    scene: CurrentScene,
    mut agents: Query<(&mut Run, &History), With<Stages>>,
    mut stages: Query<(&StageOf, &mut StepTime, &mut Order, &mut Pending)>,
    tables: Res<QTables>,
    mut playback: ResMut<Playback>,
) {
    let is_scoring = agents.iter().any(|(run, _)| !run.has_reached(run.episodes()));
    if playback.activity != Activity::Train || playback.is_catching_up() || is_scoring {
        return;
    }
    let reading = playback.steps > 0 || playback.speed == Speed::Reading;
    let rate = if reading { READING_STEPS_A_SECOND } else { 2.0 * scene.experiment.world.description.pace };
    if playback.steps > 0 {
        playback.steps -= 1;
    } else if !(playback.running && playback.speed.is_watched() && playback.is_step_due(rate)) {
        return;
    }

    for (&StageOf(agent), mut time, mut order, mut pending) in &mut stages {
        let Ok((mut run, history)) = agents.get_mut(agent) else { continue };
        if !run.is_finished() {
            let decision = run.trainer.decide(&tables[&agent]);
            if history.trail.back().is_some_and(|step| step.over) {
                order.place = Some(run.agent.process.state(run.trainer.progress().episode.situation));
            }
            order.act = Some((decision.choice.action, decision.draw.chance()));
            (pending.0, time.interval) = (Some(decision), Duration::from_secs_f64(1.0 / rate));
        }
    }
}

/// Updates the Q-tables from the transitions that the environment systems emitted.
pub(super) fn learn(
    mut transitions: MessageReader<Transition>,
    mut agents: Query<(&mut Run, &mut History)>,
    mut stages: Query<(&StageOf, &mut StepTime, &mut Pending)>,
    mut tables: ResMut<QTables>,
    clock: Res<Time>,
) {
    for transition in transitions.read() {
        let Ok((&StageOf(entity), mut time, mut pending)) = stages.get_mut(transition.stage) else { continue };
        let Some((decision, table)) = pending.0.take().zip(tables.get_mut(&entity)) else { continue };
        let Ok((run, mut history)) = agents.get_mut(entity) else { continue };
        let Run { agent, trainer, .. } = run.into_inner();
        let (from, outcome) = agent.process.perceive(trainer.progress().episode.situation, transition);
        history.trail.push(trainer.learn(&agent.process, table, from, decision, outcome));
        (history.watched, time.taken_at) = (true, Some(clock.elapsed()));
    }
}
