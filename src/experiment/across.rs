//! A curve across one setting: for each of its values, a metric averaged over the whole of training and over seeds.

use super::{AgentSpec, Axis, Band, Estimate, MAX_AGENTS, Metric, Scene, Summary};
use crate::mdp::Invalid;

/// A line for each agent, across the values of one setting.
#[derive(Clone, Debug, PartialEq)]
pub struct Across {
    /// The setting and its values.
    pub axis: Axis,
    /// Each line's name, and its mean at the index of each value.
    pub lines: Vec<(String, Band)>,
}

impl Axis {
    /// The setting called `key`, with a comma `list` of values as on the command line.
    pub fn listed(key: &str, list: &str) -> Self {
        let values = list.split([',', ' ']).filter(|value| !value.is_empty());
        Self { key: key.to_owned(), values: values.map(str::to_owned).collect() }
    }

    /// Refuses a list that cannot make a curve for each of so many `agents`.
    pub(super) fn check(&self, agents: usize) -> Result<(), Invalid> {
        let (Self { key, values }, most) = (self, MAX_AGENTS / agents);
        if !(2..=most).contains(&values.len()) {
            return Err(Invalid::new(format!(
                "a curve across {key} needs from 2 to {most} values, with commas between"
            )));
        }
        match values.iter().enumerate().find(|(index, value)| values[..*index].contains(value)) {
            Some((_, value)) => Err(Invalid::new(format!("the values of {key} list `{value}` twice"))),
            None => Ok(()),
        }
    }
}

impl Scene {
    /// This scene with each agent replaced by one for each value of `axis`. Unlike [`Self::swept`], it merges none.
    pub fn across(&self, axis @ Axis { key, values }: &Axis) -> Result<Self, Invalid> {
        axis.check(self.agents.len())?;
        let pairs = self.agents.iter().flat_map(|agent| values.iter().map(move |value| (agent, value)));
        let agents = pairs.map(|(agent, value)| {
            let mut varied = AgentSpec { name: format!("{} {key}={value}", agent.name), ..agent.clone() };
            varied.set(&self.training, key, value).map(|()| varied)
        });
        Ok(Self { agents: agents.collect::<Result<_, _>>()?, ..self.clone() })
    }
}

impl Across {
    /// The lines of `metric` among `summaries` whose names have the word `KEY=VALUE`, as a sweep over `key` names its
    /// agents. Those that have the rest of their names in common make one line.
    pub fn of<'a>(key: &str, metric: Metric, summaries: impl IntoIterator<Item = &'a Summary>) -> Self {
        let mut across = Self { axis: Axis { key: key.to_owned(), values: Vec::new() }, lines: Vec::new() };
        for summary in summaries {
            let Some((name, value)) = without_setting(&summary.agent, key) else { continue };
            let values = &mut across.axis.values;
            let place = values.iter().position(|known| known == value).unwrap_or_else(|| {
                values.push(value.to_owned());
                values.len() - 1
            });
            let line = across.lines.iter().position(|line| line.0 == name).unwrap_or_else(|| {
                across.lines.push((name, Band::new()));
                across.lines.len() - 1
            });
            let mean = Estimate::of(summary.runs.iter().filter_map(|run| metric.over(&run.curve, &(1..=u64::MAX))));
            across.lines[line].1.extend(mean.map(|mean| (place as u64, mean)));
        }
        across.lines.iter_mut().for_each(|line| line.1.sort_by_key(|point| point.0));
        across
    }

    /// The value of the setting at which the line at `index` does best by `metric`, and how well.
    pub fn best(&self, index: usize, metric: Metric) -> Option<(&str, f64)> {
        let (place, mean) = metric.best_of(&self.lines.get(index)?.1)?;
        Some((&self.axis.values[place as usize], mean))
    }
}

/// `name` without its last word of the form `KEY=VALUE`, and that value.
fn without_setting<'a>(name: &'a str, key: &str) -> Option<(String, &'a str)> {
    let mut words = Vec::from_iter(name.split(' '));
    let value_of = |word: &'a str| word.strip_prefix(key)?.strip_prefix('=');
    let place = words.iter().rposition(|word| value_of(word).is_some())?;
    let value = value_of(words.remove(place))?;
    Some((words.join(" "), value))
}
