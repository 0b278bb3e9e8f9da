//! A scene's runs over many seeds, computed in the background, and what they found.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicUsize, Ordering},
};

use crate::{
    experiment::{Experiment, Run, RunResult, Summary},
    learn::QTable,
    sim::{Background, Lab},
    worlds::mountain_car::DEFAULT_RESOLUTION,
};

/// Every agent of a scene under every seed.
pub struct Batch {
    /// The [`Lab::generation`] that it was started for.
    pub generation: u64,
    experiment: Arc<Experiment>,
    planned: usize,
    finished: Arc<Mutex<Vec<RunResult>>>,
    workers: Vec<Background<()>>,
}

/// One agent's runs.
#[derive(Clone)]
pub struct Finding {
    /// The experiment as it was then.
    pub experiment: Arc<Experiment>,
    /// The agent's place in it.
    pub agent: usize,
    runs: Vec<RunResult>,
}

impl Batch {
    pub fn start(lab: &Lab, seeds: u32) -> Self {
        let (experiment, finished, next) =
            (Arc::new(lab.experiment.clone()), Arc::new(Mutex::new(Vec::new())), Arc::new(AtomicUsize::new(0)));
        let (agents, planned) = (experiment.agents.len(), experiment.agents.len() * seeds as usize);
        let worker = |_| {
            let (experiment, finished, next) = (experiment.clone(), finished.clone(), next.clone());
            let mut current: Option<(Run, QTable)> = None;
            Background::spawn(move || {
                if current.is_none() {
                    // Seed by seed, so that every agent's band grows together.
                    let job = next.fetch_add(1, Ordering::Relaxed);
                    let seed = experiment.scene.seed.wrapping_add((job / agents) as u64);
                    current = (job < planned).then(|| Run::new(&experiment.agents[job % agents], seed));
                }
                let Some((run, table)) = &mut current else { return Some(()) };
                if run.advance(table, u64::MAX, 2 * Run::SLICE) {
                    finished.lock().ok()?.push(RunResult::of(run, table));
                    current = None;
                }
                None
            })
        };
        let workers = (0..Background::<()>::workers().min(planned)).map(worker).collect();
        Self { generation: lab.generation, experiment, planned, finished, workers }
    }

    /// What each agent's finished runs have found, and the share of all runs that they are.
    pub fn poll(&mut self) -> (Vec<Finding>, f32) {
        self.workers.retain_mut(|worker| worker.poll().is_none());
        let Ok(finished) = self.finished.lock() else { return (Vec::new(), 1.0) };
        let findings = self.experiment.agents.iter().enumerate().map(|(agent, own)| {
            let mut runs: Vec<RunResult> = finished.iter().filter(|run| run.agent == own.name).cloned().collect();
            runs.sort_by_key(|run| run.seed);
            Finding { experiment: self.experiment.clone(), agent, runs }
        });
        (findings.collect(), finished.len() as f32 / self.planned as f32)
    }
}

impl Finding {
    pub fn is_same(&self, other: &Self) -> bool {
        self.name() == other.name()
            && self.traits() == other.traits()
            && self.experiment.scene.world == other.experiment.scene.world
    }

    fn name(&self) -> &str {
        &self.experiment.agents[self.agent].name
    }

    /// All that decides the runs, apart from the world.
    fn traits(&self) -> Vec<(&'static str, String)> {
        let (scene, agent) = (&self.experiment.scene, &self.experiment.agents[self.agent]);
        let (across, up) = scene.agents[self.agent].resolution.unwrap_or(DEFAULT_RESOLUTION);
        let mut traits = agent.settings.written();
        traits.push(("sees", agent.process.observer().summary(&self.experiment.world.description)));
        traits.extend([("resolution", format!("{across}x{up}")), ("seed", scene.seed.to_string())]);
        traits
    }
}

/// A summary of each finding, named after its agent and whatever sets it apart from that agent's other findings.
pub fn labelled(findings: &[&Finding]) -> Vec<Summary> {
    let summaries = findings.iter().enumerate().map(|(place, finding)| {
        let namesakes = findings.iter().filter(|other| other.name() == finding.name());
        let others: Vec<_> = namesakes.clone().map(|other| other.traits()).collect();
        let own = finding
            .traits()
            .into_iter()
            .enumerate()
            .filter(|(index, own)| others.iter().any(|other| other[*index] != *own));
        let mut parts: Vec<String> = [finding.name().to_owned()]
            .into_iter()
            .chain(own.map(|(_, (key, value))| format!("{key}={value}")))
            .collect();
        if namesakes.clone().any(|other| other.experiment.scene.world != finding.experiment.scene.world) {
            let first = findings
                .iter()
                .position(|other| other.experiment.scene.world == finding.experiment.scene.world)
                .unwrap_or(place);
            parts.push(if first == 0 { "in this world".to_owned() } else { format!("in earlier world {first}") });
        }
        Summary { agent: parts.join(" ").into(), runs: finding.runs.clone() }
    });
    summaries.collect()
}
