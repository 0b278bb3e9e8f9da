//! The results that a lesson quotes, as `{AGENT.FIGURE}`.

use std::ops::RangeInclusive;

use crate::experiment::{Metric, Point};

/// One result of one agent.
#[derive(Clone, Debug, PartialEq)]
pub enum Figure<'a> {
    /// `best_action`, `best_action@10` or `best_action@901-1000`: from the run on the stage.
    Run(Reading),
    /// The same with ` over seeds`: the mean over the scene's seeds.
    Seeds(Reading),
    /// `value_error at best alpha`: the best point of the agent's line across that setting.
    AtBest(Metric, &'a str),
    /// `best alpha for value_error`: the value of the setting there.
    BestSetting(Metric, &'a str),
}

/// What to read from a curve.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    metric: Metric,
    /// `None` for the last point.
    episodes: Option<RangeInclusive<u64>>,
}

impl Reading {
    fn parse(text: &str) -> Option<Self> {
        let Some((name, episodes)) = text.split_once('@') else {
            return Some(Self { metric: metric_named(text)?, episodes: None });
        };
        let (from, to) = episodes.split_once('-').unwrap_or((episodes, episodes));
        Some(Self { metric: metric_named(name)?, episodes: Some(from.parse().ok()?..=to.parse().ok()?) })
    }

    /// Its value on `curve`, if it has one.
    pub fn of(&self, curve: &[Point]) -> Option<f64> {
        match &self.episodes {
            Some(episodes) => self.metric.over(curve, episodes),
            None => self.metric.last(curve),
        }
    }

    /// What it measures.
    pub fn metric(&self) -> Metric {
        self.metric
    }
}

impl<'a> Figure<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        Some(match Vec::from_iter(text.split(' '))[..] {
            [reading] => Self::Run(Reading::parse(reading)?),
            [reading, "over", "seeds"] => Self::Seeds(Reading::parse(reading)?),
            [metric, "at", "best", key] => Self::AtBest(metric_named(metric)?, key),
            ["best", key, "for", metric] => Self::BestSetting(metric_named(metric)?, key),
            _ => return None,
        })
    }

    /// Each figure that `text` quotes: what stands between its braces, the agent's name, and the figure.
    pub fn all_in(text: &'a str) -> impl Iterator<Item = (&'a str, &'a str, Self)> {
        text.split('{').skip(1).filter_map(|rest| {
            let field = rest.split_once('}')?.0;
            let (agent, figure) = field.rsplit_once('.')?;
            Some((field, agent, Self::parse(figure)?))
        })
    }
}

/// A metric by its key. The three scores also go by their short names.
fn metric_named(name: &str) -> Option<Metric> {
    Metric::ALL.into_iter().find(|metric| metric.key() == name || metric.is_score() && metric.name() == name)
}
