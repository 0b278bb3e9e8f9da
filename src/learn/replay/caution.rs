//! How far a value can be trusted, given how many rows it rests on and how much they vary.
//!
//! As in safe policy improvement with baseline bootstrapping (Laroche, Trichelair and Tachet des Combes, 2019), an
//! action that was seldom logged does not displace the usual ones on its estimate alone. Unlike there, it does once its
//! lead is more than noise explains, so that a log without noise gives its exact best policy.

use super::{Actions, FEW_ROWS, iteration::Iteration, model::Model};

/// An action is thin if it has fewer rows than this, and under a quarter of those of one that has at least `USUAL`.
const THIN: f64 = 30.0;
const USUAL: f64 = 20.0;
/// The standard errors by which a clear action beats each rival, given many rows: a one-sided level of 0.5%.
const CLEAR: f64 = 2.58;

/// The choice of `state` that has the most rows.
fn most_logged(model: &Model, state: usize) -> usize {
    model.choices_of(state).max_by(|&a, &b| model.choices[a].rows.total_cmp(&model.choices[b].rows)).unwrap_or_default()
}

/// For each choice, whether it is thin. Under [`Actions::All`] none is, as in R's ReinforcementLearning.
pub(super) fn thin_choices(model: &Model) -> Vec<bool> {
    let of_state = |state: usize| {
        let most = model.choices[most_logged(model, state)].rows;
        let is_thin = move |rows: f64| rows < THIN && most >= USUAL.max(4.0 * rows) && model.actions == Actions::Seen;
        model.choices[model.choices_of(state)].iter().map(move |choice| is_thin(choice.rows))
    };
    (0..model.unknown()).flat_map(of_state).collect()
}

impl Iteration {
    /// At least the standard deviation of one row's target, r + γ max Q(s′, ·), for this `choice`.
    fn noise(&self, choice: usize) -> f64 {
        let (transitions, own) = (self.model.transitions_of(choice), self.model.choices[choice]);
        let later = || transitions.iter().map(|it| (it.1, self.values[it.0 as usize])).chain([(own.ending, 0.0)]);
        let mean: f64 = later().map(|it| it.0 * it.1).sum();
        let variance: f64 = later().map(|it| it.0 * (it.1 - mean) * (it.1 - mean)).sum();
        own.deviation + self.gamma * (variance * own.rows / (own.rows - 1.0).max(1.0)).sqrt()
    }

    /// The lead that luck could give a thin `choice` of `state`: 8 standard errors for one row, and near 2 for many.
    pub(super) fn allowance(&self, state: usize, choice: usize) -> f64 {
        let rows = self.model.choices[choice].rows;
        (2.0 + 6.0 / rows) * self.noise(choice).max(self.noise(most_logged(&self.model, state))) / rows.sqrt()
    }

    /// The log's numbers of the states whose best action beats every other by more than chance explains.
    pub(super) fn clear_states(&self) -> Vec<u32> {
        let (model, few) = (&self.model, FEW_ROWS as f64);
        let noises = Vec::from_iter((0..model.choices.len()).map(|choice| self.noise(choice)));
        // A few rows may agree by chance, so they are taken to vary at least as much as rows do over the whole log.
        let freedom = || model.choices.iter().map(|choice| (choice.rows - 1.0).max(0.0));
        let pooled = freedom().zip(&noises).map(|(rows, noise)| rows * noise * noise).sum::<f64>()
            / freedom().sum::<f64>().max(1.0);
        let own_variance = |choice: usize| {
            let (rows, variance) = (model.choices[choice].rows, noises[choice] * noises[choice]);
            if rows < few { variance.max(pooled) / rows.max(1.0) } else { variance / rows }
        };
        let of_states = Vec::from_iter((0..model.unknown()).map(|state| own_variance(self.greedy(state))).chain([0.0]));
        let is_clear = |&state: &usize| {
            let best = self.greedy(state);
            let beats = |rival: usize| {
                // The next states' values are uncertain too, as far as the two actions lead to different ones.
                let mut shares = Vec::from_iter(model.transitions_of(best).iter().map(|it| (it.0, it.1)));
                shares.extend(model.transitions_of(rival).iter().map(|it| (it.0, -it.1)));
                shares.sort_unstable_by_key(|it| it.0);
                let later = shares.chunk_by(|a, b| a.0 == b.0).map(|same| {
                    let share = self.gamma * same.iter().map(|it| it.1).sum::<f64>();
                    share * share * of_states[same[0].0 as usize]
                });
                let variance = own_variance(best) + own_variance(rival) + later.sum::<f64>();
                let rows = model.choices[best].rows.min(model.choices[rival].rows.max(few));
                let margin = self.q[best] - self.q[rival];
                margin > CLEAR * (1.0 + 3.0 / rows) * variance.sqrt() && !self.is_tied(best, rival)
            };
            let mut rivals = model.choices_of(state).filter(|&choice| choice != best);
            model.choices[best].rows >= few && model.choices_of(state).len() > 1 && rivals.all(beats)
        };
        (0..model.unknown()).filter(is_clear).map(|state| model.labels[state]).collect()
    }
}
