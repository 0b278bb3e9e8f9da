//! Where a log is not Markov, and an example.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{
    combined::Test,
    counting::{number, runs, varies},
    past::Past,
    permutation::{Effort, Stratum, Tables},
    stacked::Stacked,
};
use crate::{
    markov::{Affects, Aspect, Possibility},
    task::Meter,
};

/// The most states that are listed.
const LISTED: usize = 20;
/// Of the pasts of a state and action, so many of the most frequent are compared for a witness.
const COMPARED: usize = 12;
/// The fewest rows that each past of a witness has.
const WITNESS_ROWS: usize = 20;
/// The most steps of an example history.
const SPELLED: u32 = 100;

/// A state in which the past predicts more than chance explains.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoggedOffender {
    /// The state.
    pub state: String,
    /// Its rows in which both the past and the outcome vary.
    pub rows: usize,
    /// The information that the past gives over all those rows, beyond what it does in shuffles.
    pub bits: f64,
}

/// Two pasts after which one state and action turn out most differently. They were picked for that, so the gap between
/// them overstates the true one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoggedWitness {
    /// The state.
    pub state: String,
    /// The action.
    pub action: String,
    /// The two pasts.
    pub histories: [LoggedHistory; 2],
    /// What followed, with its frequency after each.
    pub possibilities: Vec<Possibility>,
    /// The same, but without the next state or the ranges of reward if the past does not predict those.
    pub summary: Vec<Possibility>,
}

/// The rows of a witness that have one past.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoggedHistory {
    /// What is true of them all, such as "the action 2 steps back was left".
    pub fact: String,
    /// How many they are.
    pub rows: usize,
    /// The state from which one of them was reached.
    pub start: String,
    /// The steps from there.
    pub steps: Vec<LoggedStep>,
}

/// A step of an example history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoggedStep {
    /// What was done.
    pub action: String,
    /// What it paid.
    pub reward: f64,
    /// Where it led.
    pub state: String,
}

/// What one fact about the past predicts in each state and action.
pub(super) struct Evidence<'a> {
    stacked: &'a Stacked<'a>,
    pub past: Past,
    /// The number of each row's past.
    pasts: Vec<u32>,

    tables: Tables,
    /// How far the log lies from its shuffles, in standard deviations.
    strength: f64,
}

impl<'a> Evidence<'a> {
    /// That of the fact which best explains what `test` found.
    pub async fn strongest(test: &'a Test<'a>, meter: &Meter) -> Option<Self> {
        let (stacked, chain, mut strongest) = (&test.stacked, test.stacked.chain, None::<Self>);
        for (past, aspect) in test.suspects() {
            let pasts = past.numbers(chain, meter).await;
            let outcomes = chain.aspect(aspect.unwrap_or(Aspect::Observation));
            let grains = [&*outcomes, if aspect.is_some() { &outcomes } else { &chain.outcomes }];
            let mut tables = Tables::new(chain.rows_after(0), &stacked.strata, [&pasts, &pasts], grains, meter).await;
            let excess = tables.test(Effort::Size, meter).await.excess;
            let strength = excess.mean() / excess.deviation().max(0.1);
            // So few shuffles leave `strength` uncertain by about a fifth, which is no reason to leave a simpler fact.
            if strongest.as_ref().is_none_or(|it| strength > 1.4 * it.strength.max(0.0)) {
                strongest = Some(Self { stacked, past, pasts, tables, strength });
            }
        }
        strongest
    }

    /// The states that offend most, worst first.
    pub fn offenders(&self) -> Vec<LoggedOffender> {
        let (chain, mut states) = (self.stacked.chain, IndexMap::<u32, (usize, f64, f64), FixedState>::default());
        for stratum in &self.tables.strata {
            let (rows, nats, variance) =
                states.entry(chain.row(self.tables.items[stratum.items.start]).state).or_default();
            *rows += stratum.items.len();
            *nats += stratum.excess().mean();
            *variance += stratum.excess().deviation() * stratum.excess().deviation();
        }
        let mut states: Vec<_> = states.into_iter().collect();
        states.sort_by(|a, b| b.1.1.total_cmp(&a.1.1));
        // Thinly spread evidence may stand out nowhere, and then the worst state is still worth a look.
        let worst = states.first().map(|first| first.0);
        let clear = states
            .into_iter()
            .filter(|&(state, (_, nats, variance))| Some(state) == worst || nats > 3.0 * variance.sqrt().max(0.1));
        let offender = |(state, (rows, nats, _))| LoggedOffender {
            state: chain.log.states.get(state).to_owned(),
            rows,
            bits: nats / std::f64::consts::LN_2,
        };
        clear.take(LISTED).map(offender).collect()
    }

    /// The witness in the state and action with the most evidence, among those in which two pasts have enough rows.
    pub async fn witness(&self, affects: Affects, meter: &Meter) -> Option<LoggedWitness> {
        let (chain, strata) = (self.stacked.chain, &self.tables.strata);
        let is_large = |rows: &&[u32]| rows.len() >= WITNESS_ROWS;
        let groups = |stratum: &Stratum| {
            Vec::from_iter(runs(&self.tables.items[stratum.items.clone()], &self.pasts).filter(is_large))
        };
        let stratum = strata
            .iter()
            .filter(|it| it.excess().mean() > 0.0 && groups(it).len() >= 2)
            .max_by(|a, b| a.excess().mean().total_cmp(&b.excess().mean()))?;
        let rows = &self.tables.items[stratum.items.clone()];
        let outcomes = if affects.contains(Aspect::Reward) { &chain.outcomes } else { &chain.nexts };
        let is_next_noise =
            affects != Affects::default() && !affects.contains(Aspect::Observation) && varies(rows, &chain.nexts);
        let payoffs =
            number((0..).zip(&chain.rewards).map(|(row, reward)| (reward, chain.row(row).ended)), meter).await;
        let sides = clearest_pair(groups(stratum), if is_next_noise { &payoffs } else { outcomes })?;
        meter.spend(16 * rows.len()).await;

        let possibilities = self.possibilities(sides, &chain.outcomes);
        let summary = if is_next_noise {
            let unnamed = |it| Possibility { observation: String::new(), ..it };
            self.possibilities(sides, &payoffs).into_iter().map(unnamed).collect()
        } else {
            self.possibilities(sides, outcomes)
        };
        Some(LoggedWitness {
            state: self.stacked.label(rows[0]),
            action: chain.log.actions.get(chain.row(rows[0]).action).to_owned(),
            histories: [self.history(sides[0])?, self.history(sides[1])?],
            possibilities,
            summary,
        })
    }

    /// The frequency of each of `outcomes` among the rows of both `sides`.
    fn possibilities(&self, sides: [&[u32]; 2], outcomes: &[u32]) -> Vec<Possibility> {
        let (chain, mut table) = (self.stacked.chain, IndexMap::<u32, (u32, Mean, [f64; 2]), FixedState>::default());
        for (side, rows) in sides.into_iter().enumerate() {
            for &row in rows {
                let entry = table.entry(outcomes[row as usize]).or_insert((row, Mean::default(), [0.0; 2]));
                entry.1.add(chain.row(row).reward);
                entry.2[side] += 1.0;
            }
        }
        let possibilities = table.into_values().map(|(row, reward, counts)| Possibility {
            observation: chain.log.states.get(chain.row(row).next).to_owned(),
            reward: reward.value,
            is_mean: reward.varies,
            ended: chain.row(row).ended,
            probabilities: [0, 1].map(|side| counts[side] / sides[side].len() as f64),
        });
        let mut possibilities: Vec<_> = possibilities.collect();
        Possibility::sort(&mut possibilities);
        possibilities
    }

    /// What `rows` have in common, with the shortest of their histories as an example.
    fn history(&self, rows: &[u32]) -> Option<LoggedHistory> {
        let chain = self.stacked.chain;
        let (reach, last) = rows.iter().map(|&row| (self.past.reach(row, chain), row)).min()?;
        let first = last - reach.min(SPELLED);
        let step = |row: u32| LoggedStep {
            action: chain.log.actions.get(chain.row(row).action).to_owned(),
            reward: chain.row(row).reward,
            state: self.stacked.label(row + 1),
        };
        Some(LoggedHistory {
            fact: self.past.fact(last, chain),
            rows: rows.len(),
            start: self.stacked.label(first),
            steps: (first..last).map(step).collect(),
        })
    }
}

/// The two `groups` of rows that differ most clearly in their `outcomes`.
fn clearest_pair<'a>(mut groups: Vec<&'a [u32]>, outcomes: &[u32]) -> Option<[&'a [u32]; 2]> {
    groups.sort_by_key(|rows| std::cmp::Reverse(rows.len()));
    groups.truncate(COMPARED);
    let mut shares = IndexMap::<u32, [f64; COMPARED], FixedState>::default();
    for (group, rows) in groups.iter().enumerate() {
        rows.iter()
            .for_each(|&row| shares.entry(outcomes[row as usize]).or_default()[group] += 1.0 / rows.len() as f64);
    }
    // A gap counts for less between few rows, where chance makes large ones.
    let clarity = |[a, b]: [usize; 2]| {
        let gap: f64 = shares.values().map(|shares| (shares[a] - shares[b]).abs()).sum();
        gap * gap / (0.04 + 1.0 / groups[a].len() as f64 + 1.0 / groups[b].len() as f64)
    };
    let pairs = (0..groups.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
    let (_, pair) = pairs.map(|pair| (clarity(pair), pair)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(pair.map(|group| groups[group]))
}

/// A running mean, which is exact when all values are the same.
#[derive(Default)]
struct Mean {
    value: f64,
    count: f64,
    varies: bool,
}

impl Mean {
    fn add(&mut self, value: f64) {
        self.varies |= self.count > 0.0 && value != self.value;
        self.count += 1.0;
        self.value += (value - self.value) / self.count;
    }
}
