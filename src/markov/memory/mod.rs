//! The smallest memory that makes an observation Markov, from a world's model.
//!
//! Two histories that end in the same observation need different memory states exactly if some future is likelier after
//! one than after the other. So histories fall into [`classes`] that predict alike for ever, and the most classes at
//! one observation is the fewest states. [`numbering`] gives each class its state, and [`rules`] describes the steps
//! that change it. The exact check then confirms the result.

mod classes;
mod numbering;
mod residue;
mod rules;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::classes::{Classes, Predictor, Stop};
use crate::{
    markov::exact,
    mdp::{MAX_MEMORY_RULES, MAX_MEMORY_STATES, Memory, Model, Observed, Observer},
    task::{Meter, Task},
    words::count,
};

/// The work after which the search gives up: a second or two.
const BUDGET: u64 = 400_000_000;
/// How many steps further than seems necessary the futures are compared. A longer try follows if the check fails.
const MARGINS: [usize; 3] = [4, 64, 1024];

/// The answer to "what is the least that this agent must remember?".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Smallest {
    /// The exact check confirms that the state is Markov with this memory, and none with fewer states would do.
    Found(Memory),
    /// No finite memory is enough, because each repeat of these steps leaves a new prediction.
    Infinite {
        /// The steps, each as what follows "on".
        cycle: Vec<String>,
    },
    /// More than [`MAX_MEMORY_STATES`] are needed. Whether finitely many would do is not known.
    TooManyStates,
    /// So many states are enough, but no list of up to [`MAX_MEMORY_RULES`] rules was found for them.
    TooManyRules {
        /// The fewest states.
        states: u32,
    },
    /// Rewards with a deviation tell about the hidden state, which the search cannot follow.
    NoisyRewards,
    /// The search reached its limit.
    TooLarge {
        /// How many states are known to be needed.
        at_least: u32,
    },
}

/// Begins the search for the smallest memory for the features of `observer`. Its frames, noise and memory play no part.
pub fn smallest(world: Arc<Model>, observer: &Observer) -> Task<Smallest> {
    let observer = observer.plain();
    Task::new(|meter| async move { search(world, observer, &meter).await })
}

async fn search(world: Arc<Model>, observer: Observer, meter: &Meter) -> Smallest {
    let Ok(frame) = Observed::new(world.clone(), observer.clone()) else { return Smallest::TooLarge { at_least: 1 } };
    meter.spend(40 * world.states()).await;
    let mut at_least = match exact::is_markov(&frame, meter).await {
        Some(true) => return Smallest::Found(Memory::NONE),
        Some(false) => 2,
        None => 1,
    };
    let mut predictor = Predictor::new(&frame, meter).await;
    for margin in MARGINS {
        predictor.look_ahead(margin, meter).await;
        let (classes, stop) = Classes::by_prediction(&predictor, meter).await;
        if world.has_noisy_rewards() && classes.depend_on_rewards(&predictor) {
            return Smallest::NoisyRewards;
        }
        at_least = at_least.max(classes.most());
        if let Some(stop) = stop {
            return match (classes.endless_cycle(&predictor, meter).await, stop) {
                (Some(cycle), _) => Smallest::Infinite { cycle },
                (None, Stop::States) => Smallest::TooManyStates,
                (None, Stop::Work) => Smallest::TooLarge { at_least },
            };
        }
        let mut lists = Vec::new();
        // Forgetting what no longer matters takes rules too. So beliefs are kept apart, if that takes no more states.
        let beliefs = Classes::by_belief(&predictor, classes.most(), meter).await;
        for classes in beliefs.iter().filter(|beliefs| beliefs.all.len() > classes.all.len()).chain([&classes]) {
            for numbers in numbering::candidates(&frame, classes, meter).await {
                let most = lists.iter().map(Vec::len).min().unwrap_or(MAX_MEMORY_RULES);
                lists.extend(rules::describe(&predictor, classes, &numbers, most, meter).await);
            }
        }
        let Some(rules) = lists.into_iter().min_by_key(Vec::len) else {
            let is_spent = meter.spent() > BUDGET;
            return if is_spent {
                Smallest::TooLarge { at_least }
            } else {
                Smallest::TooManyRules { states: at_least }
            };
        };
        let memory = Memory { states: classes.most(), rules };
        let Ok(remembering) = Observed::new(world.clone(), observer.with_memory(memory.clone())) else { break };
        meter.spend(100 * remembering.nodes.states()).await;
        match exact::is_markov(&remembering, meter).await {
            Some(true) => return Smallest::Found(memory),
            Some(false) => {}
            None => break,
        }
    }
    Smallest::TooLarge { at_least }
}

impl Smallest {
    /// The memory, if one was found.
    pub fn memory(&self) -> Option<&Memory> {
        if let Self::Found(memory) = self { Some(memory) } else { None }
    }

    /// Its name in JSON.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Found(_) => "found",
            Self::Infinite { .. } => "infinite",
            Self::TooManyStates => "too-many-states",
            Self::TooManyRules { .. } => "too-many-rules",
            Self::NoisyRewards => "noisy-rewards",
            Self::TooLarge { .. } => "too-large",
        }
    }

    /// How many states a memory is known to need, unless no number is enough.
    pub fn at_least(&self) -> Option<u32> {
        match *self {
            Self::Found(Memory { states, .. }) | Self::TooManyRules { states } => Some(states),
            Self::Infinite { .. } => None,
            Self::TooManyStates => Some(MAX_MEMORY_STATES + 1),
            Self::NoisyRewards => Some(2),
            Self::TooLarge { at_least } => Some(at_least),
        }
    }

    /// The answer, in one sentence.
    pub fn headline(&self) -> String {
        match self {
            Self::Found(memory) => memory.summary(),
            Self::Infinite { .. } => "No finite memory is enough.".to_owned(),
            Self::TooManyStates => format!("No memory of up to {MAX_MEMORY_STATES} states is enough."),
            Self::TooManyRules { .. } => "The smallest memory is too long to write down.".to_owned(),
            Self::NoisyRewards => "No exact memory can be found here.".to_owned(),
            Self::TooLarge { .. } => "The search for a memory is too large to finish.".to_owned(),
        }
    }

    /// What is known beyond the [`Self::headline`].
    pub fn reason(&self) -> String {
        match self {
            Self::Found(memory) if memory.states == 1 => "The observation is Markov as it is.".to_owned(),
            Self::Found(memory) => format!(
                "The exact check confirms that the state is Markov with these {} memory states. No fewer would do.",
                memory.states
            ),
            Self::Infinite { cycle } => {
                format!("Each repeat of this gives a new prediction, without end: {}.", cycle.join(", then "))
            }
            Self::TooManyStates => {
                "That is the limit. More histories than that end in one observation and predict differently.".to_owned()
            }
            Self::TooManyRules { states } => {
                format!(
                    "It has {states} states, and no list of up to {} rules was found for them.",
                    count(MAX_MEMORY_RULES as u64)
                )
            }
            Self::NoisyRewards => {
                "Rewards with a deviation tell about the hidden state, each by a different amount.".to_owned()
            }
            Self::TooLarge { at_least: 1 } => "It is not known whether one is needed.".to_owned(),
            Self::TooLarge { at_least } => format!("One would need at least {at_least} states."),
        }
    }

    /// Both sentences.
    pub fn explanation(&self) -> String {
        [self.headline(), self.reason()].join(" ")
    }
}
