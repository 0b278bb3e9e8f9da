//! Finding a memory in a log: a few rules that make its next states, rewards and ends easier to predict.
//!
//! A candidate's [evidence] is how much likelier it makes the log's [outcomes]. From that comes off the length of its
//! description, which is why chance patterns in a Markov log earn no memory. The [search] reads four episodes in five,
//! and the fifth is [held out](held_out) to measure the result.

mod automaton;
mod events;
mod evidence;
mod held_out;
mod lanes;
mod moves;
mod outcomes;
mod ranges;
mod report;
mod search;
mod steps;

use std::sync::Arc;

pub use held_out::HeldOut;
pub use report::{MemoryReport, WhichMemory, report_memory};

use crate::{
    learn::replay::Log,
    mdp::{Invalid, Memory, MemoryRule},
    task::{Meter, Task},
};
use automaton::{Automaton, MOST_STATES};
use events::Events;
use evidence::Data;
use outcomes::Outcomes;
use search::{Effort, Scored, search};

/// The most states of a memory that is found in a log, unless more are asked for.
pub const USUAL_LOG_STATES: u32 = 8;
/// The most that can be asked for.
pub const MAX_LOG_STATES: u32 = MOST_STATES as u32;

/// Most of the search is done on so many rows. On all of a longer log it only goes on from the best memory.
const SAMPLE_ROWS: usize = 20_000;
const THOROUGH: Effort = Effort { work: 600_000_000, climbs: 40, rounds: 3 };
/// The work for each row of a longer log.
const WORK_PER_ROW: u64 = 2500;
/// For the Markov check, which must stay quick.
const QUICK: Effort = Effort { work: 100_000_000, climbs: 10, rounds: 2 };

/// Begins the search of `log` for a memory of at most so many `states`. A log whose rows are in no order is refused.
pub fn find_memory(log: Arc<Log>, states: u32) -> Task<Result<Memory, Invalid>> {
    Task::new(move |meter| async move {
        let data = Data::new(&log, steps::MOST_ROWS, &meter).await?;
        Ok(data.find(&log, states, THOROUGH, &meter).await.0)
    })
}

/// The memory that a short search of a sample of `log` finds, if any.
pub(super) async fn find_quickly(log: &Log, meter: &Meter) -> Option<Memory> {
    let data = Data::new(log, SAMPLE_ROWS, meter).await.ok()?;
    Some(data.find(log, USUAL_LOG_STATES, QUICK, meter).await.0).filter(|memory| memory.states > 1)
}

impl Data {
    /// At most so many `rows` of `log`.
    async fn new(log: &Log, rows: usize, meter: &Meter) -> Result<Self, Invalid> {
        let steps = steps::of_log(log, rows, meter).await?;
        let (events, outcomes) = (Events::new(&steps, &log.states, meter).await, Outcomes::new(&steps, meter).await);
        Ok(Self { fitted: steps::fitted(&steps), steps, events, outcomes })
    }

    /// The best memory for the `log` that this came from, and how well it predicts if it holds anything.
    async fn find(&self, log: &Log, states: u32, effort: Effort, meter: &Meter) -> (Memory, Option<HeldOut>) {
        let states = states.min(MAX_LOG_STATES) as u8;
        let sample = steps::sample(&self.fitted, |row| self.steps[row as usize].is_first, SAMPLE_ROWS);
        let mut best = search(self, &sample, Automaton::none(), states, effort, meter).await;
        if sample.len() < self.fitted.len() {
            let effort = Effort { work: WORK_PER_ROW * self.fitted.len() as u64, climbs: 12, rounds: 1 };
            best = search(self, &self.fitted, best.automaton, states, effort, meter).await;
        }
        let Scored { automaton, score } = best;
        if automaton.states > 1 {
            let memory = self.named(&automaton, log);
            let held_out = self.held_out(&memory, log, meter).await;
            // The held-out rows can overturn a narrow win.
            if score > 0.0 && score + held_out.evidence() > 0.0 {
                return (memory, Some(held_out));
            }
        }
        (Memory::NONE, None)
    }

    /// `automaton`, with rules that name the states and actions of `log`.
    fn named(&self, automaton: &Automaton, log: &Log) -> Memory {
        let mut rules = Vec::new();
        for column in &automaton.columns {
            let rule = |from: Option<u8>, to: u8| MemoryRule {
                from: from.map(u32::from),
                to: to.into(),
                ..self.events.rule(column.event, log)
            };
            match column.common_target(automaton.states) {
                Some(to) => rules.push(rule(None, to)),
                None => {
                    rules.extend(automaton.rules().filter(|it| it.1 == column.event).map(|it| rule(Some(it.0), it.2)))
                }
            }
        }
        // Rules for different states never compete, so they can be read state by state.
        rules
            .chunk_by_mut(|a, b| a.from.is_some() && b.from.is_some())
            .for_each(|run| run.sort_by_key(|rule| rule.from));
        Memory { states: automaton.states.into(), rules }
    }

    async fn held_out(&self, memory: &Memory, log: &Log, meter: &Meter) -> HeldOut {
        let (compiled, mut state) = (log.compile(memory), 0);
        let states = Vec::from_iter(self.steps.iter().map(|step| {
            let before = if step.is_first { 0 } else { state };
            state = compiled.step(before, step.state, step.action, step.next, step.reward);
            before
        }));
        meter.spend(10 * states.len()).await;
        HeldOut::new(&self.outcomes, &states, &self.fitted, meter).await
    }
}
