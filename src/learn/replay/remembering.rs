//! Running a memory over a log, and making it a part of the log's states.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::{Log, MAX_LABELS};
use crate::{
    mdp::{CompiledMemory, Invalid, Memory},
    words::count,
};

/// What stands between a state's label and its memory state, as in `r0c0 memory=1`.
pub const BEFORE_MEMORY: &str = " memory=";

impl Log {
    /// `memory`, ready to step on the log's states and actions.
    pub fn compile(&self, memory: &Memory) -> CompiledMemory {
        // A log that goes on from an agent also holds that agent's labels, which no rule is meant to fit.
        let mut is_used = vec![false; self.states.len()];
        self.rows.iter().flat_map(|row| [row.state, row.next]).for_each(|state| is_used[state as usize] = true);
        let labels = self.states.iter().zip(is_used).map(|(label, is_used)| if is_used { label } else { "" });
        memory.compile(labels, self.actions.iter())
    }

    /// For each row, the state of `memory` before its action and after it. A log in no order is refused.
    pub fn memory_states(&self, memory: &Memory) -> Result<Vec<[u32; 2]>, Invalid> {
        let (compiled, previous) = (self.compile(memory), self.previous()?);
        let newest_first = previous.iter().zip(0..).any(|(previous, place)| previous.is_some_and(|it| it > place));
        let mut states = vec![[0; 2]; self.rows.len()];
        for index in 0..states.len() {
            let place = if newest_first { states.len() - 1 - index } else { index };
            let (row, before) = (self.rows[place], previous[place].map_or(0, |it| states[it as usize][1]));
            states[place] = [before, compiled.step(before, row.state, row.action, row.next, row.reward)];
        }
        Ok(states)
    }

    /// Adds the state of `memory` to each state, and notes the memory in the log's coding. One with a single state
    /// changes nothing.
    pub fn remember(&mut self, memory: &Memory) -> Result<(), Invalid> {
        if memory.states == 1 {
            return Ok(());
        }
        let (states, missing) = (self.memory_states(memory)?, self.states.missing());
        let mut numbers = HashMap::<(u32, u32), u32, FixedState>::default();
        for (row, [before, after]) in self.rows.iter_mut().zip(states) {
            [row.state, row.next] = [(row.state, before), (row.next, after)].map(|(state, remembered)| {
                *numbers.entry((state, remembered)).or_insert_with(|| {
                    if Some(state) == missing {
                        return state;
                    }
                    let number = self.states.number(&format!("{}{BEFORE_MEMORY}{remembered}", self.states.get(state)));
                    if self.end_states.contains(&state) {
                        self.end_states.insert(number);
                    }
                    number
                })
            });
            Invalid::unless(numbers.len() <= MAX_LABELS, "memory", || {
                format!("with this memory, the log passes the limit of {} different states", count(MAX_LABELS as u64))
            })?;
        }
        self.coding.memory = Some(memory.clone());
        Ok(())
    }
}
