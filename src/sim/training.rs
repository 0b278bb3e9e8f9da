//! The training system. Watched steps go through the environment systems; faster ones run on the compiled model,
//! and the state they reach is written back to the entities.

use std::time::Duration;

use bevy::{platform::time::Instant, prelude::*};

use super::{Activity, Lab, Playback, QTables, Seat, Speed, TICK_RATE, Trail, budget::Budget};
use crate::{
    experiment::Run,
    learn::{Decision, QTable},
    mdp::Situation,
    worlds::{Order, Transition},
};

const READING_STEPS_A_SECOND: f64 = 0.7;
const EPISODES_A_SECOND: f64 = 5.0;
/// How long the whole budget takes at [`Speed::Batches`].
const BATCHES_SECONDS: f64 = 4.0;

/// An agent's latest steps of training.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// The episode under way, or the one that has just finished.
    pub trail: Trail,
    /// Whether the last of them was taken slowly enough to be read.
    pub watched: bool,
}

/// The decision that a training stage is carrying out.
#[derive(Component, Default)]
pub(super) struct Pending(Option<Decision>);

impl History {
    /// Where the agent is seen. It lingers at the end of an episode until the next one's first step.
    pub fn shown(&self, run: &Run) -> Situation {
        self.trail.back().map_or(run.trainer.progress().episode.situation, |step| step.outcome.next)
    }
}

/// Takes as many steps as the speed asks for and the frame's time allows, and computes any score that is due.
pub(super) fn rush(
    mut lab: ResMut<Lab>,
    mut tables: ResMut<QTables>,
    mut playback: ResMut<Playback>,
    mut budget: ResMut<Budget>,
    mut stages: Query<(&mut Seat, &mut Order), With<Pending>>,
) {
    let targets = targets(&lab, &mut playback);
    if lab.runs.iter().zip(&targets).all(|(run, &target)| run.has_reached(target)) {
        playback.targets.clear();
    } else {
        let Lab { runs, histories, .. } = &mut *lab;
        let agents = runs.iter_mut().zip(tables.iter_mut()).zip(histories.iter_mut()).zip(targets);
        let mut agents: Vec<Runner> = agents
            .map(|(((run, table), history), target)| Runner { run, table, history, target, moved: false })
            .collect();
        budget.spend(|deadline| share(&mut agents, deadline));
        for (mut seat, mut order) in &mut stages {
            let Runner { run, history, moved, .. } = &agents[seat.agent];
            if *moved {
                (seat.moved_at, order.place) = (None, Some(run.agent.process.state(history.shown(run))));
            }
        }
    }
    if playback.activity == Activity::Train && lab.is_trained() {
        (playback.running, playback.steps) = (false, 0);
    }
}

/// The episode that each agent should reach on this tick.
fn targets(lab: &Lab, playback: &mut Playback) -> Vec<u64> {
    if playback.is_rushing() {
        return playback.targets.clone();
    }
    let longest = lab.runs.iter().map(|run| run.agent.settings.episodes).max().unwrap_or(0);
    playback.credit += match playback.speed {
        _ if !playback.running || playback.activity != Activity::Train || playback.speed.is_watched() => {
            return lab.runs.iter().map(Run::episodes).collect();
        }
        Speed::Episodes => EPISODES_A_SECOND / TICK_RATE,
        Speed::Batches => longest as f64 / BATCHES_SECONDS / TICK_RATE,
        _ => longest as f64,
    };
    let episodes = playback.credit as u64;
    playback.credit = playback.credit.fract();
    lab.runs.iter().map(|run| run.episodes() + episodes).collect()
}

struct Runner<'a> {
    run: &'a mut Run,
    table: &'a mut QTable,
    history: &'a mut History,
    target: u64,
    moved: bool,
}

#[cfg(not(target_arch = "wasm32"))]
fn share(agents: &mut [Runner], deadline: Instant) {
    use rayon::prelude::*;
    let mut busy: Vec<&mut Runner> = agents.iter_mut().collect();
    let each = busy.len().div_ceil(rayon::current_num_threads());
    busy.par_chunks_mut(each).for_each(|group| take_turns(group, deadline));
}

#[cfg(target_arch = "wasm32")]
fn share(agents: &mut [Runner], deadline: Instant) {
    take_turns(&mut agents.iter_mut().collect::<Vec<_>>(), deadline);
}

fn take_turns(agents: &mut [&mut Runner], deadline: Instant) {
    while Instant::now() < deadline && agents.iter().any(|agent| !agent.run.has_reached(agent.target)) {
        agents.iter_mut().for_each(|agent| agent.slice());
    }
    // Out of time, an agent is anywhere in an episode that nobody recorded. One recorded episode gives it a trail again.
    for agent in agents.iter_mut().filter(|agent| agent.moved && agent.history.trail.is_empty()) {
        for _ in 0..2 {
            agent.record();
        }
    }
}

impl Runner<'_> {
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
        let Self { run, table, history, target, moved } = self;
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
    mut lab: ResMut<Lab>,
    tables: Res<QTables>,
    mut playback: ResMut<Playback>,
    mut stages: Query<(&mut Seat, &mut Order, &mut Pending)>,
) {
    if playback.activity != Activity::Train || playback.is_rushing() || lab.is_scoring() {
        return;
    }
    let reading = playback.steps > 0 || playback.speed == Speed::Reading;
    let rate = if reading { READING_STEPS_A_SECOND } else { 2.0 * lab.experiment.world.description.pace };
    if playback.steps > 0 {
        playback.steps -= 1;
    } else if !(playback.running && playback.speed.is_watched() && playback.beat(rate)) {
        return;
    }

    let Lab { runs, histories, .. } = &mut *lab;
    for (mut seat, mut order, mut pending) in &mut stages {
        let (run, history) = (&mut runs[seat.agent], &histories[seat.agent]);
        if !run.is_finished() {
            let decision = run.trainer.decide(&tables[seat.agent]);
            if history.trail.back().is_some_and(|step| step.over) {
                order.place = Some(run.agent.process.state(run.trainer.progress().episode.situation));
            }
            order.act = Some((decision.choice.action, decision.draw.chance()));
            (pending.0, seat.stride) = (Some(decision), Duration::from_secs_f64(1.0 / rate));
        }
    }
}

/// Updates the Q-tables from the transitions that the environment systems emitted.
pub(super) fn learn(
    mut transitions: MessageReader<Transition>,
    mut lab: ResMut<Lab>,
    mut tables: ResMut<QTables>,
    time: Res<Time>,
    mut stages: Query<(&mut Seat, &mut Pending)>,
) {
    for transition in transitions.read() {
        let Ok((mut seat, mut pending)) = stages.get_mut(transition.stage) else { continue };
        let Some(decision) = pending.0.take() else { continue };
        let Lab { runs, histories, .. } = &mut *lab;
        let Run { agent, trainer, .. } = &mut runs[seat.agent];
        let (from, outcome) = agent.process.witness(trainer.progress().episode.situation, transition);
        let history = &mut histories[seat.agent];
        history.trail.push(trainer.learn(&agent.process, &mut tables[seat.agent], from, decision, outcome));
        (history.watched, seat.moved_at) = (true, Some(time.elapsed()));
    }
}
