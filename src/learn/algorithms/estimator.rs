//! What the rules that look further than one step are built on, so that each is written once for both Q and V.

use crate::learn::{Context, Experience, Learner, QTable, Update, update::temporal_difference};

/// A one-step rule that learns the values of the policy that it follows.
///
/// Its [`Learner`] methods say how it acts. These say what it estimates, which unless overridden is Q.
pub trait Estimator: Learner {
    /// Whether it keeps one value for each observation, whatever the action.
    const OF_STATES: bool = false;

    /// Tells the estimates apart: two steps have the same key if they update the same one.
    #[inline(always)]
    fn key(row: u32, action: usize) -> (u32, usize) {
        (row, if Self::OF_STATES { 0 } else { action })
    }

    /// The estimate of all that follows the observation `next`.
    fn next_value(&mut self, q: &QTable, next: u32, context: &Context) -> f64;

    /// The estimate for `action` in `row`, drafted or not.
    #[inline(always)]
    fn value(q: &QTable, row: u32, action: usize) -> f64 {
        if Self::OF_STATES { q.max(row) } else { q.get(row, action) }
    }

    /// Stores the estimate for `action` in `row`.
    #[inline(always)]
    fn store(&mut self, q: &mut QTable, row: u32, action: usize, value: f64) {
        q.set(row, action, value);
    }

    /// The same, but quicker. Until the row is [committed](Self::commit), only [`Self::value`] may read it.
    #[inline(always)]
    fn draft(&mut self, q: &mut QTable, row: u32, action: usize, value: f64) {
        q.set_unranked(row, action, value);
    }

    /// Drafts by adding to estimates, which are given by their place among the table's entries or, for V, its rows.
    /// Override it together with [`Self::draft`].
    #[inline(always)]
    fn drafting(&mut self, q: &mut QTable) -> impl FnMut(usize, f64) {
        q.adding_unranked()
    }

    /// Brings all of `row` up to date with what was drafted in it.
    #[inline(always)]
    fn commit(q: &mut QTable, row: u32) {
        q.rank_again(row);
    }

    /// The estimate of all that follows `step`: 0 at a true end.
    #[inline(always)]
    fn value_after(&mut self, q: &QTable, step: Experience, context: &Context) -> f64 {
        match step.next {
            Some(next) => self.next_value(q, next, context),
            None => 0.0,
        }
    }

    /// The one-step update of `step`, not yet stored.
    #[inline(always)]
    fn update(&mut self, q: &QTable, step: Experience, context: &Context) -> Update {
        let next_value = self.value_after(q, step, context);
        temporal_difference(Self::value(q, step.row, step.action), step.reward, next_value, context.rates)
    }
}
