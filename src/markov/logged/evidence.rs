//! Where in a log the evidence lies.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::{permutation::Tables, stacked::Stacked};
use crate::{
    learn::replay::{Log, Row},
    markov::{Possibility, sliced::Meter},
};

/// The most states that are listed.
const LISTED: usize = 20;
/// Of the pasts of a state and action, so many of the most frequent are compared for a witness.
const COMPARED: usize = 12;

/// A state in which the previous step predicts more than chance explains.
#[derive(Clone, Debug, PartialEq)]
pub struct LoggedOffender {
    /// The state.
    pub state: String,
    /// Its rows in which both the past and the outcome vary.
    pub rows: usize,
    /// The information that the previous step gives over all those rows, beyond what it does in shuffles.
    pub bits: f64,
}

/// Two previous steps after which one state and action turn out most differently. They were picked for that, so the
/// gap between them overstates the true one.
#[derive(Clone, Debug, PartialEq)]
pub struct LoggedWitness {
    /// The state.
    pub state: String,
    /// The action.
    pub action: String,
    /// The two previous steps.
    pub pasts: [Past; 2],
    /// What followed, with its frequency after each.
    pub possibilities: Vec<Possibility>,
}

/// A previous step.
#[derive(Clone, Debug, PartialEq)]
pub struct Past {
    /// Its state.
    pub state: String,
    /// Its action.
    pub action: String,
    /// Its reward.
    pub reward: f64,
    /// Whether that is the mean of a range of rewards.
    pub is_mean: bool,
    /// How many rows it comes before.
    pub rows: usize,
}

/// The states that offend most, worst first.
pub(super) fn offenders(log: &Log, tables: &Tables) -> Vec<LoggedOffender> {
    let mut states = IndexMap::<u32, (usize, f64, f64), FixedState>::default();
    for stratum in &tables.strata {
        let (rows, nats, variance) =
            states.entry(log.rows[tables.items[stratum.items.start] as usize].state).or_default();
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
        state: log.states.get(state).to_owned(),
        rows,
        bits: nats / std::f64::consts::LN_2,
    };
    clear.take(LISTED).map(offender).collect()
}

/// The witness in the state and action with the most evidence. `pasts` and `outcomes` number those of each row.
pub(super) async fn witness(
    stacked: &Stacked<'_>,
    tables: &Tables,
    [pasts, outcomes]: [&[u32]; 2],
    meter: &Meter,
) -> Option<LoggedWitness> {
    let Stacked { log, chain, .. } = stacked;
    let stratum = tables.strata.iter().max_by(|a, b| a.excess().mean().total_cmp(&b.excess().mean()))?;
    let rows = &tables.items[stratum.items.clone()];
    let mut runs: Vec<&[u32]> = rows.chunk_by(|&a, &b| pasts[a as usize] == pasts[b as usize]).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    runs.truncate(COMPARED);

    // For each outcome: a row that has it, its mean reward, and its count after each past.
    let mut table = IndexMap::<u32, (Row, Mean, [f64; COMPARED]), FixedState>::default();
    for (past, run) in runs.iter().enumerate() {
        for &index in *run {
            let row = log.rows[index as usize];
            let entry = table.entry(outcomes[index as usize]).or_insert((row, Mean::default(), [0.0; COMPARED]));
            entry.1.add(row.reward);
            entry.2[past] += 1.0;
            meter.spend(4).await;
        }
    }
    let shares = |counts: &[f64; COMPARED], pair: [usize; 2]| pair.map(|past| counts[past] / runs[past].len() as f64);
    // A gap counts for less between few rows, where chance makes large ones.
    let clarity = |pair: &[usize; 2]| {
        let gap: f64 = table.values().map(|entry| shares(&entry.2, *pair)).map(|[a, b]| (a - b).abs()).sum();
        gap * gap / pair.iter().map(|&past| 0.02 + 1.0 / runs[past].len() as f64).sum::<f64>()
    };
    let pairs = (0..runs.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
    let (_, pair) = pairs.map(|pair| (clarity(&pair), pair)).max_by(|a, b| a.0.total_cmp(&b.0))?;

    let possibilities = table.values().map(|(row, reward, counts)| Possibility {
        observation: log.states.get(row.next).to_owned(),
        reward: reward.value,
        is_mean: reward.varies,
        ended: row.ended,
        probabilities: shares(counts, pair),
    });
    let mut possibilities: Vec<_> = possibilities.filter(|it| it.probabilities != [0.0; 2]).collect();
    Possibility::sort(&mut possibilities);
    let names = |row: u32| (stacked.label(row), log.actions.get(log.rows[row as usize].action).to_owned());
    let [first, second] = pair.map(|past| {
        let before = runs[past].iter().filter_map(|&row| chain.previous[row as usize]);
        let mut reward = Mean::default();
        let (state, action) = names(before.inspect(|&row| reward.add(log.rows[row as usize].reward)).last()?);
        Some(Past { state, action, reward: reward.value, is_mean: reward.varies, rows: runs[past].len() })
    });
    let (state, action) = names(rows[0]);
    Some(LoggedWitness { state, action, pasts: [first?, second?], possibilities })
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
