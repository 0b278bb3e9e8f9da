//! Whether a log could show a dependence on the past, so that a lack of evidence means something.
//!
//! A dependence shows when rows with the same state, action and past also agree in what follows more often than other
//! rows do. That takes rows whose pasts repeat and whose outcomes repeat.

use super::{
    counting::{grouped, number, runs, sizes, varies},
    permutation::FEWEST_ROWS,
    stacked::Stacked,
};
use crate::{task::Meter, words::plural};

/// On fewer rows than this, even a strong dependence mostly goes unseen.
const FEWEST_TESTED: usize = 100;
/// The pairs of rows that must agree by chance. A quarter more of them is then four standard deviations.
const FEWEST_AGREEMENTS: f64 = 256.0;

/// How many rows can be tested, and why the others cannot.
#[derive(Default)]
pub struct Power {
    pub tested: usize,
    /// Rows that follow no other.
    unchained: usize,
    /// Rows of a rare state and action.
    rare: usize,
    /// Rows whose previous or next state is too rare in their state and action.
    scattered: usize,
}

impl Power {
    /// `pasts` numbers the latest state that the stack of each row does not show.
    pub async fn new(stacked: &Stacked<'_>, pasts: &[u32], meter: &Meter) -> Self {
        let (chain, strata) = (stacked.chain, &stacked.strata);
        let chained = grouped(chain.rows_after(1), strata, meter).await;
        let pasts = number(strata.iter().zip(pasts), meter).await;
        let nexts = number(strata.iter().zip(&chain.nexts), meter).await;
        let [pasts, nexts] = [pasts, nexts].map(|numbers| (sizes(&chained, &numbers), numbers));

        let mut power = Self { unchained: strata.len() - chained.len(), ..Self::default() };
        let (mut comparable, mut agreements) = (0, 0.0);
        for rows in runs(&chained, strata) {
            meter.spend(6 * rows.len()).await;
            if rows.len() < FEWEST_ROWS {
                power.rare += rows.len();
            } else if varies(rows, &chain.outcomes) {
                // The rows that have an equal, and the pairs of equals.
                let [past, next] = [&pasts, &nexts].map(|(sizes, numbers)| {
                    let equals = rows.iter().map(|&row| sizes[numbers[row as usize] as usize] - 1);
                    (equals.clone().filter(|&equals| equals > 0).count(), equals.map(f64::from).sum::<f64>() / 2.0)
                });
                comparable += past.0.min(next.0);
                agreements += past.1 * next.1 / (rows.len() as f64 * (rows.len() - 1) as f64 / 2.0);
            } else {
                // The same always followed, which leaves the past nothing to predict.
                power.tested += rows.len();
            }
        }
        power.tested += if agreements < FEWEST_AGREEMENTS { 0 } else { comparable };
        Self { scattered: chained.len() - power.rare - power.tested, ..power }
    }

    /// The rows that follow another, in a state and action with enough such rows to be shuffled.
    pub fn shuffled(&self) -> usize {
        self.tested + self.scattered
    }

    /// Why there is too little data, if there is.
    pub fn shortage(&self) -> Option<String> {
        let &Self { tested, unchained, rare, scattered } = self;
        let rows = tested + unchained + rare + scattered;
        if rows == 0 {
            return Some("the log has no rows".to_owned());
        }
        if 2 * tested >= rows {
            return (tested < FEWEST_TESTED).then(|| {
                plural!(
                    tested,
                    "only 1 row can be tested, and it takes {FEWEST_TESTED}",
                    "only {n} rows can be tested, and it takes {FEWEST_TESTED}"
                )
            });
        }
        let advice = if unchained > rare + scattered {
            "Rows must be in the order in which they happened, and episodes at least 2 steps long"
        } else {
            "Log more, or use coarser states: round readings, or group them into a few ranges"
        };
        let causes = [
            plural!(
                unchained,
                "1 row cannot be chained to what came before",
                "{n} rows cannot be chained to what came before"
            ),
            plural!(
                rare,
                "1 row lies in a state-action pair with fewer than {FEWEST_ROWS} chained rows",
                "{n} rows lie in state-action pairs with fewer than {FEWEST_ROWS} chained rows"
            ),
            plural!(
                scattered,
                "1 row lies where the same previous and next states recur too seldom to be compared",
                "{n} rows lie where the same previous and next states recur too seldom to be compared"
            ),
        ];
        let causes = causes.into_iter().zip([unchained, rare, scattered]).filter(|it| it.1 > 0).map(|it| it.0);
        let finding = plural!(rows, "the only row cannot be tested", "too few of the {n} rows can be tested");
        Some(Vec::from_iter([finding].into_iter().chain(causes).chain([advice.to_owned()])).join(". "))
    }
}
