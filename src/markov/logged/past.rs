//! The facts about a row's past that the check tries as predictors, and the words for them.

use super::{
    chain::Chain,
    counting::{number, span},
};
use crate::{
    task::Meter,
    words::{decimal, plural},
};

/// An odd number with well-mixed bits: 2⁶⁴ over the golden ratio.
const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;
const JUST_BEGUN: &str = "the episode had just begun";

/// A part of a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    State,
    Action,
    Reward,
}

/// A fact about what came before a row in its episode.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Past {
    /// A part of the step so many steps back.
    Back(Part, u32),
    /// These parts of so many of the latest steps, taken together.
    Latest(&'static [Part], u32),
    /// A part of the episode's first step.
    First(Part),
    /// Whether a part had this number in any earlier step.
    Ever(Part, u32),
    /// Whether there were at least so many steps.
    Lasted(u32),
}

impl Part {
    pub const ALL: [Self; 3] = [Self::State, Self::Action, Self::Reward];

    /// Its number in each row.
    pub fn numbers<'a>(self, chain: &'a Chain) -> &'a [u32] {
        match self {
            Self::State => &chain.states,
            Self::Action => &chain.actions,
            Self::Reward => &chain.paid.numbers,
        }
    }

    /// The numbers that it has had before some rows and not before others, those that split the rows most evenly first.
    pub fn events(self, chain: &Chain) -> Vec<u32> {
        let numbers = self.numbers(chain);
        let (mut rows_after, mut counted_until) = (vec![0; span(numbers)], vec![0; span(numbers)]);
        let mut end = 0;
        for episode in chain.ages.chunk_by(|_, &age| age > 0) {
            end += episode.len();
            for row in end - episode.len()..end {
                if std::mem::replace(&mut counted_until[numbers[row] as usize], end) != end {
                    rows_after[numbers[row] as usize] += end - row - 1;
                }
            }
        }
        let mut events: Vec<u32> = (0..).zip(&rows_after).filter(|it| *it.1 > 0).map(|it| it.0).collect();
        events.sort_by_key(|&event| (2 * rows_after[event as usize]).abs_diff(numbers.len()));
        events
    }

    /// Whether it differs among the rows that another follows.
    pub fn varies(self, chain: &Chain) -> bool {
        let mut numbers =
            self.numbers(chain).iter().zip(chain.ages.iter().skip(1)).filter(|it| *it.1 > 0).map(|it| it.0);
        numbers.next().is_some_and(|first| numbers.any(|number| number != first))
    }

    fn label(self, number: u32, chain: &Chain) -> String {
        match self {
            Self::State => chain.log.states.get(number).to_owned(),
            Self::Action => chain.log.actions.get(number).to_owned(),
            Self::Reward => {
                let [least, greatest] = chain.paid.extents[number as usize].map(|reward| decimal(reward, 4));
                if least == greatest { least } else { format!("{least} to {greatest}") }
            }
        }
    }
}

impl Past {
    /// For each row, a number that it shares with the rows of which the same is true.
    pub async fn numbers(self, chain: &Chain<'_>, meter: &Meter) -> Vec<u32> {
        meter.spend(chain.ages.len()).await;
        let rows = chain.ages.iter().copied().enumerate();
        // 0 stands for a step before the episode began.
        let back = |numbers: &[u32], (row, age): (usize, u32), steps: u32| {
            if steps <= age { numbers[row - steps as usize] + 1 } else { 0 }
        };
        match self {
            Self::Back(part, steps) => rows.map(|row| back(part.numbers(chain), row, steps)).collect(),
            Self::First(part) => rows.map(|row| back(part.numbers(chain), row, row.1.max(1))).collect(),
            Self::Latest(parts, steps) => {
                // A 64-bit hash stands in for each sequence, which saves storing them.
                let mix = |hash: u64, number| (hash.rotate_left(29) ^ u64::from(number)).wrapping_mul(MIXER);
                let hashes = rows.map(|row| {
                    let add = |hash, part: &Part| {
                        (1..=steps).map(|steps| back(part.numbers(chain), row, steps)).fold(hash, mix)
                    };
                    parts.iter().fold(1, add)
                });
                number(hashes, meter).await
            }
            Self::Ever(part, event) => {
                let mut has_happened = false;
                let flags = chain.ages.iter().zip(part.numbers(chain)).map(|(&age, &number)| {
                    let before = has_happened && age > 0;
                    has_happened = before || number == event;
                    u32::from(before)
                });
                flags.collect()
            }
            Self::Lasted(steps) => chain.ages.iter().map(|&age| u32::from(age >= steps)).collect(),
        }
    }

    /// Whether a stack of so many `frames` shows it, whatever the log.
    pub fn is_within(self, frames: usize) -> bool {
        matches!(self, Self::Back(Part::State, steps) | Self::Latest([Part::State], steps) if (steps as usize) < frames)
    }

    /// How many steps before `row` it takes to show it.
    pub fn reach(self, row: u32, chain: &Chain) -> u32 {
        let age = chain.ages[row as usize];
        match self {
            Self::Back(_, steps) | Self::Latest(_, steps) | Self::Lasted(steps) => steps.min(age),
            Self::First(_) | Self::Ever(..) => age,
        }
    }

    /// What it is, as a label such as "the action 2 steps back".
    pub fn name(self, chain: &Chain) -> String {
        use Part::*;
        match self {
            Self::Back(State, 1) | Self::Latest([State], 1) => "the previous state".to_owned(),
            Self::Back(Action, 1) | Self::Latest([Action], 1) => "the previous action".to_owned(),
            Self::Back(Reward, 1) => "the previous reward".to_owned(),
            Self::Back(State, steps) => format!("the state {steps} steps back"),
            Self::Back(Action, steps) => format!("the action {steps} steps back"),
            Self::Back(Reward, steps) => format!("the reward {steps} steps back"),
            Self::Latest([State, Action], 1) => "the previous state and action".to_owned(),
            Self::Latest(_, 1) => "the previous state, action and reward".to_owned(),
            Self::Latest([State], steps) => format!("the previous {steps} states"),
            Self::Latest([Action], steps) => format!("the previous {steps} actions"),
            Self::Latest([State, Action], steps) => format!("the previous {steps} states and actions"),
            Self::Latest(_, steps) => format!("the previous {steps} states, actions and rewards"),
            Self::First(State) => "the first state of the episode".to_owned(),
            Self::First(Action) => "the first action of the episode".to_owned(),
            Self::First(Reward) => "the first reward of the episode".to_owned(),
            Self::Ever(part, event) => match (part, part.label(event, chain)) {
                (State, label) => format!("whether the state {label} was visited earlier in the episode"),
                (Action, label) => format!("whether the action {label} was taken earlier in the episode"),
                (Reward, label) => format!("whether a reward of {label} was paid earlier in the episode"),
            },
            Self::Lasted(_) => "how long the episode has lasted".to_owned(),
        }
    }

    /// What is true of `row`, such as "the action 2 steps back was left".
    pub fn fact(self, row: u32, chain: &Chain) -> String {
        use Part::*;
        let age = chain.ages[row as usize];
        let back = |part: Part, steps: u32| part.label(part.numbers(chain)[(row - steps) as usize], chain);
        match self {
            Self::Ever(part, event) => {
                let has_happened = part.numbers(chain)[(row - age) as usize..row as usize].contains(&event);
                happened(part, &part.label(event, chain), has_happened)
            }
            Self::Lasted(steps) if steps <= age => {
                plural!(steps, "the episode had lasted 1 step or more", "the episode had lasted {n} steps or more")
            }
            Self::Lasted(steps) | Self::Back(_, steps) if steps > age.max(1) => {
                format!("the episode had lasted under {steps} steps")
            }
            Self::Lasted(_) => JUST_BEGUN.to_owned(),
            _ if age == 0 => JUST_BEGUN.to_owned(),

            Self::Back(State, 1) | Self::Latest([State], 1) => format!("the previous state was {}", back(State, 1)),
            Self::Back(Action, 1) | Self::Latest([Action], 1) => format!("the previous action was {}", back(Action, 1)),
            Self::Back(Reward, 1) => format!("the previous reward was {}", back(Reward, 1)),
            Self::Back(State, steps) => format!("the state {steps} steps back was {}", back(State, steps)),
            Self::Back(Action, steps) => format!("the action {steps} steps back was {}", back(Action, steps)),
            Self::Back(Reward, steps) => format!("the reward {steps} steps back was {}", back(Reward, steps)),
            Self::First(State) => format!("the first state of the episode was {}", back(State, age)),
            Self::First(Action) => format!("the first action of the episode was {}", back(Action, age)),
            Self::First(Reward) => format!("the first reward of the episode was {}", back(Reward, age)),
            Self::Latest(parts, steps) => {
                let step = |steps: u32| Vec::from_iter(parts.iter().map(|&part| back(part, steps))).join(", ");
                let steps = (1..=steps).rev().map(|steps| if steps > age { "_".to_owned() } else { step(steps) });
                let steps = Vec::from_iter(steps);
                let repeats = steps.chunk_by(|a, b| a == b).map(|run| match run.len() {
                    1 => run[0].clone(),
                    times => format!("{} ×{times}", run[0]),
                });
                format!("{}: {}", self.name(chain), Vec::from_iter(repeats).join(" > "))
            }
        }
    }
}

fn happened(part: Part, label: &str, has_happened: bool) -> String {
    match (part, has_happened) {
        (Part::State, true) => format!("the state {label} was visited earlier"),
        (Part::State, false) => format!("the state {label} was not visited earlier"),
        (Part::Action, true) => format!("the action {label} was taken earlier"),
        (Part::Action, false) => format!("the action {label} was not taken earlier"),
        (Part::Reward, true) => format!("a reward of {label} was paid earlier"),
        (Part::Reward, false) => format!("a reward of {label} was not paid earlier"),
    }
}
