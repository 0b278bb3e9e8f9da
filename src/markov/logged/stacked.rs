//! A log seen through a stack of its latest states.

use super::{
    chain::{Chain, number},
    permutation::{FEWEST_ROWS, Tables},
};
use crate::{
    learn::replay::Log,
    markov::sliced::Meter,
    words::{count, counted},
};

/// On fewer rows than this, even a strong dependence mostly goes unseen.
const FEWEST_TESTED: usize = 100;

/// The rows of a log, each with the states before it stacked onto its own.
pub struct Stacked<'a> {
    pub log: &'a Log,
    pub chain: &'a Chain,
    pub frames: usize,
    /// For each row, the number of its stack and action.
    pub strata: Vec<u32>,
    /// For each row, the row as many steps before it as there are frames. Only rows that have one are tested.
    oldest: Vec<Option<u32>>,
}

impl<'a> Stacked<'a> {
    pub fn new(log: &'a Log, chain: &'a Chain) -> Self {
        Self { log, chain, frames: 1, strata: chain.pairs.clone(), oldest: chain.previous.clone() }
    }

    /// Stacks one more frame.
    pub async fn deepen(&mut self, meter: &Meter) {
        let states = self.oldest.iter().map(|row| row.map(|row| self.log.rows[row as usize].state));
        self.strata = number(self.strata.iter().zip(states), meter).await;
        self.oldest.iter_mut().for_each(|row| *row = row.and_then(|row| self.chain.previous[row as usize]));
        self.frames += 1;
    }

    /// For each row, the number of what its previous step adds to its stack: first a state alone, and then a state,
    /// an action and a reward.
    pub async fn pasts(&self, meter: &Meter) -> [Vec<u32>; 2] {
        let states = self.oldest.iter().map(|row| row.map_or(0, |row| self.log.rows[row as usize].state));
        let pasts = self.oldest.iter().zip(&self.chain.previous).map(|(&oldest, &previous)| {
            let (oldest, previous) = (oldest? as usize, previous? as usize);
            Some((self.log.rows[oldest].state, self.log.rows[previous].action, self.chain.rewards[previous]))
        });
        [states.collect(), number(pasts, meter).await]
    }

    /// How the stack of `row` reads, the oldest state first.
    pub fn label(&self, row: u32) -> String {
        let rows = std::iter::successors(Some(row), |&row| self.chain.previous[row as usize]).take(self.frames);
        let mut states: Vec<&str> = rows.map(|row| self.log.states.get(self.log.rows[row as usize].state)).collect();
        states.reverse();
        states.join(" > ")
    }

    pub fn chained(&self) -> Vec<u32> {
        (0..).zip(&self.oldest).filter_map(|(row, oldest)| oldest.map(|_| row)).collect()
    }

    /// Why `tables` are too thin for a lack of evidence to mean anything, if they are.
    pub fn shortage(&self, tables: &Tables) -> Option<String> {
        let (rows, chained) = (self.log.rows.len(), self.oldest.iter().flatten().count());
        let (unchained, thin) = ((rows - chained) as u64, (chained - tables.tested) as u64);
        if rows == 0 {
            return Some("the log has no rows".to_owned());
        }
        let advice = if unchained > thin {
            format!(
                "Rows must be in the order in which they happened, and episodes at least {} long",
                counted(2 * self.frames as u64, "step")
            )
        } else {
            "Log more, or use coarser states".to_owned()
        };
        let causes = [
            (unchained, "cannot be chained to what came before".to_owned()),
            (thin, format!("lie in state-action pairs with fewer than {FEWEST_ROWS} chained rows")),
        ];
        let causes: Vec<String> =
            causes.iter().filter(|it| it.0 > 0).map(|it| format!("{} {}", count(it.0), it.1)).collect();
        if 2 * tables.tested < rows {
            return Some(format!("of {}, {}. {advice}", counted(rows as u64, "row"), causes.join(", and ")));
        }
        (tables.tested < FEWEST_TESTED).then(|| {
            format!("only {} can be tested, and it takes {FEWEST_TESTED}", counted(tables.tested as u64, "row"))
        })
    }
}
