//! What a curve measures. Charts, lessons and exports know a metric only through this file.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Estimate, Point};
use crate::words;

/// A mean over seeds at each place along a chart.
pub type Band = Vec<(u64, Estimate)>;

/// Something to plot against episodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum Metric {
    /// The greedy policy's success rate.
    Success,
    /// The greedy policy's mean return.
    Return,
    /// The greedy policy's mean steps.
    Steps,
    /// The mean return earned in training since the point before, exploring included.
    TrainingReturn,
    /// The root mean square of Q − Q* over every state and action.
    Distance,
    /// The mean steps of the training episodes since the point before.
    TrainingSteps,
    /// The share of the training steps since the point before that took an optimal action.
    BestAction,
    /// The share of the chances to take the scene's counted action, since the point before, that took it.
    CountedAction,
    /// The root mean square error of the state values, against the true values of the policy that is evaluated.
    ValueError,
}

/// The values that a metric can take, and which are better.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// From 0 to 1, and more is better.
    Share,
    /// Any number, and more is better.
    Return,
    /// From 0 up, and less is better.
    Cost,
}

impl Metric {
    /// Every metric.
    pub const ALL: [Self; 9] = [
        Self::Success,
        Self::Return,
        Self::Steps,
        Self::TrainingReturn,
        Self::Distance,
        Self::TrainingSteps,
        Self::BestAction,
        Self::CountedAction,
        Self::ValueError,
    ];

    /// Its kind, key, name and title.
    fn row(self) -> (Kind, &'static str, &'static str, &'static str) {
        use Kind::*;
        match self {
            Self::Success => (Share, "success_rate", "success", "Success of the greedy policy"),
            Self::Return => (Return, "mean_return", "return", "Return of the greedy policy"),
            Self::Steps => (Cost, "mean_steps", "steps", "Steps of the greedy policy"),
            Self::TrainingReturn => (Return, "training_return", "return while exploring", "Return while exploring"),
            Self::Distance => (Cost, "distance", "gap to Q*", "Distance from Q* (RMS)"),
            Self::TrainingSteps => (Cost, "training_steps", "steps an episode", "Steps per training episode"),
            Self::BestAction => (Share, "best_action", "best action", "How often a best action is taken"),
            Self::CountedAction => (Share, "counted_action", "taken", "How often the counted action is taken"),
            Self::ValueError => (Cost, "value_error", "error", "Error against the true values (RMS)"),
        }
    }

    /// Its name as a column or key.
    pub fn key(self) -> &'static str {
        self.row().1
    }

    /// Its name beside a figure.
    pub fn name(self) -> &'static str {
        self.row().2
    }

    /// Its name on an axis. [`super::Scene::metric_title`] also says which action is counted.
    pub fn title(self) -> &'static str {
        self.row().3
    }

    /// Whether it is a share of 1, and so reads as a percentage.
    pub fn is_share(self) -> bool {
        self.row().0 == Kind::Share
    }

    /// Whether it scores the learned policy, as opposed to the table or what happened in training.
    pub fn is_score(self) -> bool {
        matches!(self, Self::Success | Self::Return | Self::Steps)
    }

    /// How a `value` of it reads.
    pub fn reading(self, value: f64) -> String {
        if self.is_share() { words::percent(value) } else { words::figure(value) }
    }

    /// The ends of the confidence band around `estimate`, kept to what this metric can be.
    pub fn band_ends(self, estimate: Estimate) -> (f64, f64) {
        let (low, high) = (estimate.mean - estimate.margin, estimate.mean + estimate.margin);
        match self.row().0 {
            Kind::Share => (low.max(0.0), high.min(1.0)),
            Kind::Cost => (low.max(0.0), high),
            Kind::Return => (low, high),
        }
    }

    /// The place in `band` with the best mean, and that mean. Of equals, the first.
    pub fn best_of(self, band: &[(u64, Estimate)]) -> Option<(u64, f64)> {
        let sign = if self.row().0 == Kind::Cost { -1.0 } else { 1.0 };
        let means = band.iter().map(|(place, estimate)| (*place, estimate.mean));
        means.reduce(|best, other| if sign * other.1 > sign * best.1 { other } else { best })
    }

    /// Whether the run that `point` is from measures it.
    pub fn is_measured_at(self, point: &Point) -> bool {
        match self {
            Self::Success => point.score.success_rate.is_some(),
            Self::Return | Self::Steps | Self::TrainingReturn | Self::TrainingSteps => true,
            Self::Distance => point.distance.is_some(),
            Self::BestAction => point.best_steps.is_some(),
            Self::CountedAction => point.counted.is_some(),
            Self::ValueError => point.value_error.is_some(),
        }
    }

    /// Its value at point `index` of `curve`, if it has one there.
    pub fn at(self, curve: &[Point], index: usize) -> Option<f64> {
        let point = curve.get(index)?;
        // A point holds running totals, so what happened since the one before is a ratio of two differences.
        let rate = |totals: fn(&Point) -> Option<(f64, u64)>| {
            let (before, now) = (totals(curve.get(index.checked_sub(1)?)?)?, totals(point)?);
            (now.1 > before.1).then(|| (now.0 - before.0) / (now.1 - before.1) as f64)
        };
        match self {
            Self::Success => point.score.success_rate,
            Self::Return => Some(point.score.mean_return),
            Self::Steps => Some(point.score.mean_steps),
            Self::Distance => point.distance,
            Self::ValueError => point.value_error,
            Self::TrainingReturn => rate(|point| Some((point.earned, point.episode))),
            Self::TrainingSteps => rate(|point| Some((point.steps? as f64, point.episode))),
            Self::BestAction => rate(|point| Some((point.best_steps? as f64, point.steps?))),
            Self::CountedAction => rate(|point| point.counted.map(|(taken, chances)| (taken as f64, chances))),
        }
    }

    /// Its value at the last point of `curve`.
    pub fn last(self, curve: &[Point]) -> Option<f64> {
        self.at(curve, curve.len().checked_sub(1)?)
    }

    /// Its mean over some `episodes` of `curve`. Each point stands for the episodes since the one before.
    pub fn over(self, curve: &[Point], episodes: &RangeInclusive<u64>) -> Option<f64> {
        let (mut sum, mut count, mut first) = (0.0, 0.0, 0);
        for (index, point) in curve.iter().enumerate() {
            let (from, to) = (first.max(*episodes.start()), point.episode.min(*episodes.end()));
            if from <= to
                && let Some(value) = self.at(curve, index)
            {
                let weight = (to - from + 1) as f64;
                (sum, count) = (sum + weight * value, count + weight);
            }
            first = point.episode + 1;
        }
        (count > 0.0).then(|| sum / count)
    }

    /// Its mean over some `curves` at each episode that they score.
    pub fn band<'a>(self, curves: impl Iterator<Item = &'a [Point]> + Clone) -> Band {
        let first = curves.clone().next().unwrap_or_default();
        // Curve by curve, because with thousands of seeds the other order misses the cache at every point.
        let mut values = vec![Vec::new(); first.len()];
        for curve in curves {
            for (index, values) in values.iter_mut().enumerate() {
                values.extend(self.at(curve, index));
            }
        }
        first.iter().zip(values).filter_map(|(point, values)| Some((point.episode, Estimate::of(values)?))).collect()
    }
}
