//! A log's memory with all that is said about it, the same in the window and in the terminal.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Data, HeldOut, THOROUGH, steps::MOST_ROWS};
use crate::{
    learn::replay::Log,
    markov::{
        LogReport, Verdict,
        logged::{Seek, run},
    },
    mdp::{Invalid, Memory},
    task::{Meter, Task},
    words::{count, decimal, percent, plural},
};

/// The memory to report on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum WhichMemory {
    /// The best that is found with at most so many states.
    Best(u32),
    /// This one.
    Given(Memory),
}

/// A memory, and what it does for a log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MemoryReport {
    /// It has one state if none was found.
    pub memory: Memory,
    /// How well it predicts, if it has more than one state.
    pub held_out: Option<HeldOut>,
    /// The Markov check of the log's state together with the memory. It lists no repairs.
    pub check: LogReport,
}

/// Begins to find or to judge a memory for `log`. The answer is a report, or why the rows cannot be put in order.
pub fn report_memory(log: Arc<Log>, which: WhichMemory) -> Task<Result<MemoryReport, String>> {
    Task::new(move |meter| async move { report(&log, which, &meter).await.map_err(|fault| fault.cause) })
}

async fn report(log: &Log, which: WhichMemory, meter: &Meter) -> Result<MemoryReport, Invalid> {
    let data = Data::new(log, MOST_ROWS, meter).await?;
    let (memory, held_out) = match which {
        WhichMemory::Best(states) => data.find(log, states, THOROUGH, meter).await,
        WhichMemory::Given(memory) if memory.states == 1 => (memory, None),
        WhichMemory::Given(memory) => {
            let held_out = data.held_out(&memory, log, meter).await;
            (memory, Some(held_out))
        }
    };
    drop(data);
    let mut remembered = log.clone();
    remembered.remember(&memory)?;
    remembered.keep_testable_rows();
    meter.spend(20 * log.rows.len()).await;
    let check = run(&remembered, 1, Seek::Evidence, meter).await;
    Ok(MemoryReport { memory, held_out: held_out.filter(|it| it.rows > 0), check })
}

impl MemoryReport {
    /// What to remember, in one sentence.
    pub fn summary(&self) -> String {
        match self.check.verdict {
            _ if self.memory.states > 1 => self.memory.summary(),
            Verdict::NoEvidence => "The log shows nothing to remember.".to_owned(),
            _ => "No memory was found.".to_owned(),
        }
    }

    /// How much better it predicts the held-out rows, if there is a memory.
    pub fn gain(&self) -> Option<String> {
        let HeldOut { rows, bits, telling_rows, probability } = self.held_out?;
        let [without, with] = bits.map(|bits| decimal(bits, 4));
        let all = plural!(
            rows,
            "The surprise in the 1 row that was held out is {with} bits with it, and {without} without.",
            "The mean surprise in the {n} rows that were held out is {with} bits with it, and {without} without."
        );
        if telling_rows == 0 {
            return Some(format!("{all} It changes no prediction by much."));
        }
        let (telling, [without, with]) = (count(telling_rows as u64), probability.map(percent));
        Some(format!(
            "{all} It changes the prediction in {telling} of them. There, what happened had a probability of {with} \
             with it, and {without} without."
        ))
    }

    /// Whether evidence against the Markov property remains: the answer in a few words, and its grounds.
    pub fn remaining(&self) -> (&'static str, String) {
        let title = match (self.memory.states > 1, self.check.verdict) {
            (true, Verdict::NotMarkov) => "With it, the state is still not Markov",
            (true, Verdict::NoEvidence) => "With it, no evidence against the Markov property remains",
            (true, _) => "Whether it is enough is unknown",
            (false, Verdict::NotMarkov) => "Yet the state is not Markov",
            (false, Verdict::NoEvidence) => "There is no evidence against the Markov property",
            (false, _) => "Whether the state is Markov is unknown",
        };
        (title, self.check.explanation())
    }
}
