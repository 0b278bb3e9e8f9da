//! One agent's runs in a study, and a name that sets them apart from those of the same agent under other settings.

use std::sync::{Arc, OnceLock};

use crate::{
    experiment::{Agent, Band, Experiment, Metric, RunResult, Summary, TableData},
    files::store::free_slot,
};

/// One agent's runs.
#[derive(Clone)]
pub struct AgentRuns {
    /// The experiment as it was then.
    pub experiment: Arc<Experiment>,
    /// The agent's place in it.
    pub index: usize,
    pub summary: Summary,
    /// The [best](Summary::best) run, and its table.
    pub best: Option<Arc<(RunResult, TableData)>>,
    /// The band of each metric, once asked for. With thousands of seeds, it is too slow to work out every frame.
    bands: [OnceLock<Band>; Metric::ALL.len()],
}

impl AgentRuns {
    /// For each agent of `experiment`, the `earlier` entry with the same conditions and the most runs, or else an empty
    /// one.
    pub fn most_runs<'a>(experiment: Experiment, earlier: impl Iterator<Item = &'a Self> + Clone) -> Vec<Self> {
        let experiment = Arc::new(experiment);
        let agents = experiment.agents.iter().enumerate().map(|(index, agent)| {
            let summary = Summary { agent: agent.name.clone(), runs: Vec::new(), optimum: None };
            let empty = Self { experiment: experiment.clone(), index, summary, best: None, bands: Default::default() };
            let known = earlier.clone().filter(|it| it.is_same(&empty)).max_by_key(|it| it.summary.runs.len());
            known.map_or(empty, Self::clone)
        });
        agents.collect()
    }

    /// These runs, for only the first so many `seeds`.
    pub fn within(&self, seeds: u32) -> Self {
        let is_wanted = |run: &RunResult| run.seed.wrapping_sub(self.experiment.scene.seed) < seeds.into();
        let mut entry = Self { bands: Default::default(), ..self.clone() };
        entry.summary.runs.retain(is_wanted);
        if entry.best.take_if(|best| !is_wanted(&best.0)).is_some() {
            // Only the best run keeps its table. That run is now left out, so the next best has to be trained again.
            let best = entry.summary.best().map(|run| run.seed);
            entry.summary.runs.retain(|run| Some(run.seed) != best);
        }
        entry
    }

    pub fn agent(&self) -> &Agent {
        &self.experiment.agents[self.index]
    }

    pub fn band(&self, metric: Metric) -> Band {
        self.bands[metric as usize].get_or_init(|| self.summary.band(metric)).clone()
    }

    pub fn has(&self, seed: u64) -> bool {
        self.summary.runs.binary_search_by_key(&seed, |run| run.seed).is_ok()
    }

    /// Adds a `run`, with its `table` if it may be the best. The result does not depend on the order of adding.
    pub fn add(&mut self, run: RunResult, table: Option<TableData>) {
        if let Some(table) = table.filter(|_| self.best.as_ref().is_none_or(|best| run.beats(&best.0))) {
            self.best = Some(Arc::new((run.clone(), table)));
        }
        self.bands = Default::default();
        self.summary.runs.insert(self.summary.runs.partition_point(|other| other.seed < run.seed), run);
    }

    /// Whether the same seed gives both the same run, under the same name.
    pub fn is_same(&self, other: &Self) -> bool {
        let (own, theirs) = (self.agent(), other.agent());
        own.name == theirs.name
            && self.conditions() == other.conditions()
            && self.shares_world(other)
            && own.process.observer().memory == theirs.process.observer().memory
            && (own.followed(), &own.first_policy) == (theirs.followed(), &theirs.first_policy)
    }

    fn shares_world(&self, other: &Self) -> bool {
        let (own, other) = (&self.experiment.scene, &other.experiment.scene);
        (&own.world, &own.counted_action) == (&other.world, &other.counted_action)
    }

    /// What decides the runs and is short enough for a name. The world, a policy and the rules of a memory are not.
    fn conditions(&self) -> Vec<(&'static str, String)> {
        let (scene, agent) = (&self.experiment.scene, self.agent());
        let resolution = agent.process.resolution().map(|cells| cells.to_string()).unwrap_or_default();
        let mut conditions = agent.settings.written();
        conditions.push(("sees", agent.process.observer().summary(&self.experiment.world.description)));
        let tiled = agent.process.tiled();
        conditions.extend([
            ("tilings", tiled.map(|it| it.tiling().tilings().to_string()).unwrap_or_default()),
            ("tiles", tiled.map(|it| it.tiles().to_string()).unwrap_or_default()),
            ("resolution", resolution),
            ("seed", scene.seed.to_string()),
        ]);
        conditions
    }

    /// The agent's name, and each condition that differs among the entries of `all` with that name.
    fn name_among(&self, all: &[&mut Self]) -> String {
        let namesakes = all.iter().filter(|other| other.agent().name == self.agent().name);
        let others: Vec<_> = namesakes.clone().map(|other| other.conditions()).collect();
        let own = self.conditions().into_iter().filter(|own| others.iter().any(|other| !other.contains(own)));
        let name = std::iter::once(self.agent().name.to_string());
        let name = Vec::from_iter(name.chain(own.map(|(key, value)| format!("{key}={value}")))).join(" ");
        match all.iter().position(|other| self.shares_world(other)) {
            _ if namesakes.clone().all(|other| self.shares_world(other)) => name,
            Some(first @ 1..) => format!("{name} in earlier world {first}"),
            _ => format!("{name} in this world"),
        }
    }
}

/// Names the summary of each of `all`, which are shown together. A name that would be repeated gets a prime.
pub fn name(all: &mut [&mut AgentRuns]) {
    for index in 0..all.len() {
        let is_taken = |name: &str| all[..index].iter().any(|earlier| *earlier.summary.agent == *name);
        let name = free_slot(&all[index].name_among(all), is_taken);
        all[index].summary.agent = name.into();
    }
}
