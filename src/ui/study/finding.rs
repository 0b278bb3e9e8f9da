//! What one agent's runs have found, and a name that sets it apart from the same agent under other settings.

use std::sync::Arc;

use crate::{
    experiment::{Agent, Experiment, RunResult, Summary, TableData},
    sim::Lab,
};

/// One agent's runs.
#[derive(Clone)]
pub struct Finding {
    /// The experiment as it was then.
    pub experiment: Arc<Experiment>,
    /// The agent's place in it.
    pub index: usize,
    pub summary: Summary,
    /// The [best](Summary::best) run, and its table.
    pub best: Option<Arc<(RunResult, TableData)>>,
}

impl Finding {
    /// For each agent of the scene, the one of some `earlier` findings that has most of its runs, or else an empty one.
    pub fn fullest<'a>(lab: &Lab, earlier: impl Iterator<Item = &'a Self> + Clone) -> Vec<Self> {
        let experiment = Arc::new(lab.experiment.clone());
        let findings = experiment.agents.iter().enumerate().map(|(index, agent)| {
            let summary = Summary { agent: agent.name.clone(), runs: Vec::new(), optimum: None };
            let empty = Self { experiment: experiment.clone(), index, summary, best: None };
            let known = earlier.clone().filter(|it| it.is_same(&empty)).max_by_key(|it| it.summary.runs.len());
            known.map_or(empty, Self::clone)
        });
        findings.collect()
    }

    /// This finding with only its first so many `seeds`.
    pub fn within(&self, seeds: u32) -> Self {
        let is_wanted = |run: &RunResult| run.seed.wrapping_sub(self.experiment.scene.seed) < seeds.into();
        let mut finding = self.clone();
        finding.summary.runs.retain(is_wanted);
        if finding.best.take_if(|best| !is_wanted(&best.0)).is_some() {
            // The best of the rest has no table, so it has to run again.
            let best = finding.summary.best().map(|run| run.seed);
            finding.summary.runs.retain(|run| Some(run.seed) != best);
        }
        finding
    }

    pub fn agent(&self) -> &Agent {
        &self.experiment.agents[self.index]
    }

    pub fn has(&self, seed: u64) -> bool {
        self.summary.runs.binary_search_by_key(&seed, |run| run.seed).is_ok()
    }

    /// Takes in a `run`, with its `table` if it may be the best. The order in which runs finish leaves no trace.
    pub fn add(&mut self, run: RunResult, table: Option<TableData>) {
        if let Some(table) = table.filter(|_| self.best.as_ref().is_none_or(|best| run.beats(&best.0))) {
            self.best = Some(Arc::new((run.clone(), table)));
        }
        self.summary.runs.insert(self.summary.runs.partition_point(|other| other.seed < run.seed), run);
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.agent().name == other.agent().name && self.traits() == other.traits() && self.shares_world(other)
    }

    fn shares_world(&self, other: &Self) -> bool {
        self.experiment.scene.world == other.experiment.scene.world
    }

    /// All that decides the runs, apart from the world.
    fn traits(&self) -> Vec<(&'static str, String)> {
        let (scene, agent) = (&self.experiment.scene, self.agent());
        let resolution = agent.process.resolution().map(|cells| cells.to_string()).unwrap_or_default();
        let mut traits = agent.settings.written();
        traits.push(("sees", agent.process.observer().summary(&self.experiment.world.description)));
        traits.extend([("resolution", resolution), ("seed", scene.seed.to_string())]);
        traits
    }

    /// Its agent's name, and whatever sets it apart from that agent's other findings among `all`.
    fn name_among(&self, all: &[&mut Self]) -> String {
        let namesakes = all.iter().filter(|other| other.agent().name == self.agent().name);
        let others: Vec<_> = namesakes.clone().map(|other| other.traits()).collect();
        let own = self.traits().into_iter().filter(|own| others.iter().any(|other| !other.contains(own)));
        let mut parts = vec![self.agent().name.to_string()];
        parts.extend(own.map(|(key, value)| format!("{key}={value}")));
        if namesakes.clone().any(|other| !self.shares_world(other)) {
            parts.push(match all.iter().position(|other| self.shares_world(other)) {
                Some(first @ 1..) => format!("in earlier world {first}"),
                _ => "in this world".to_owned(),
            });
        }
        parts.join(" ")
    }
}

/// Names the summary of each of `all`, which are shown together.
pub fn name(all: &mut [&mut Finding]) {
    for index in 0..all.len() {
        all[index].summary.agent = all[index].name_among(all).into();
    }
}
