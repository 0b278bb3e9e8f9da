//! The two tests of a log, taken as one.
//!
//! The search looks at the whole episode, and needs a dependence that is clear in some states. The permutation test
//! looks only at the previous step, and also sees one that is spread thinly over all states. They share the level.

use super::{
    LEAST_P_VALUE, LEVEL,
    past::{Part, Past},
    permutation::{Effort, Finding, Tables},
    power::Power,
    search::{Clue, SEARCH_SHARE, Search},
    stacked::Stacked,
};
use crate::{
    markov::{Affects, Aspect},
    task::Meter,
};

/// Both tests, on a log seen through some number of frames.
pub struct Test<'a> {
    pub stacked: Stacked<'a>,
    search: Search,
    /// The permutation test, unless the search left no doubt.
    pub permutation: Option<Finding>,
    pub power: Power,
    pub p_value: f64,
    previous_steps: [Vec<u32>; 2],
}

impl<'a> Test<'a> {
    /// The search stops at the first clue with more nats than are `enough`.
    pub async fn new(stacked: Stacked<'a>, enough: f64, meter: &Meter) -> Self {
        let (chain, search) = (stacked.chain, Search::new(&stacked, enough, meter).await);
        let (mut p_value, mut permutation) = (search.p_value(None) / SEARCH_SHARE, None);
        let [states, steps] = stacked.previous_steps(meter).await;
        if !search.leaves_no_doubt() {
            let outcomes = [&*chain.nexts, &chain.outcomes];
            let mut tables =
                Tables::new(chain.rows_after(1), &stacked.strata, [&states, &steps], outcomes, meter).await;
            let finding = permutation.insert(tables.test(Effort::PValue, meter).await);
            p_value = p_value.min(finding.p_value / (1.0 - SEARCH_SHARE));
        }
        let (power, p_value) = (Power::new(&stacked, &states, meter).await, p_value.clamp(LEAST_P_VALUE, 1.0));
        Self { stacked, search, permutation, power, p_value, previous_steps: [states, steps] }
    }

    /// The strongest clue, if the search alone refutes the property.
    pub fn clue(&self) -> Option<Clue> {
        self.search.best().filter(|_| self.search.p_value(None) <= SEARCH_SHARE * LEVEL)
    }

    /// The facts that may be behind the evidence, simplest first, each with the aspect that it predicts if that is known.
    pub fn suspects(&self) -> Vec<(Past, Option<Aspect>)> {
        if let Some(clue) = self.clue().and(self.search.plainest()) {
            return vec![(clue.past, Some(clue.aspect))];
        }
        let [action, reward] = [Part::Action, Part::Reward].map(|part| Past::Back(part, 1));
        let whole = Past::Latest(&Part::ALL, self.stacked.frames as u32);
        [self.stacked.older_state(), action, reward, whole].map(|past| (past, None)).to_vec()
    }

    /// The aspects for which either test has evidence on their own.
    pub async fn affects(&self, meter: &Meter) -> Affects {
        let (Stacked { chain, strata, .. }, mut found) = (&self.stacked, Vec::new());
        for aspect in Aspect::ALL {
            if self.search.p_value(Some(aspect)) > LEVEL {
                let (rows, outcomes) = (chain.rows_with(aspect, 1), chain.aspect(aspect));
                let pasts = self.previous_steps.each_ref().map(Vec::as_slice);
                let mut tables = Tables::new(rows, strata, pasts, [&outcomes, &outcomes], meter).await;
                if tables.test(Effort::Verdict, meter).await.p_value > LEVEL {
                    continue;
                }
            }
            found.push(aspect);
        }
        found.into_iter().collect()
    }
}
