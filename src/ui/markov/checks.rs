//! The check of each agent on stage, kept for as long as its world and observation stay the same.

use std::sync::Arc;

use crate::{
    experiment::{
        Agent, Metric, TabId,
        questions::{BestPolicy, CheckModel, CheckRecording, SceneAgent},
    },
    learn::Process,
    markov::{Best, LogReport, Objective, Report, Verdict},
    mdp::Limit,
    render::Display,
    sim::{Background, Lab},
    ui::{chart, context::PanelContext, interface::UiRequest, parts::Part},
};

#[derive(Default)]
pub struct Checks {
    /// In the scene's order.
    pub agents: Vec<Check>,
    /// The agent that the tab is about.
    pub chosen: usize,
    /// Whether to hatch the offending observations, if the person has said.
    pub shading: Option<bool>,
}

pub struct Check {
    process: Arc<Process>,
    limit: Limit,
    /// Whether the agent learns a stochastic policy, and so is held against the best of those.
    is_stochastic: bool,
    seed: u64,
    pub finding: Finding,
    /// For each row of the agent's table, whether history matters there. Empty until that is known.
    offending: Vec<bool>,
    bests: Vec<(Objective, Background<Option<Best>>)>,
}

pub enum Finding {
    Exact(Background<Arc<Report>>),
    /// A continuous world is checked on a log.
    Recorded(Background<LogReport>),
}

impl Check {
    fn new(lab: &Lab, index: usize) -> Self {
        let (agent, subject) = (&lab.experiment.agents[index], SceneAgent::new(lab.experiment, index));
        let (process, seed) = (agent.process.clone(), lab.scene().seed);
        let finding = match process.finite() {
            Some(_) => Finding::Exact(Background::ask(CheckModel(subject))),
            None => Finding::Recorded(Background::ask(CheckRecording(subject))),
        };
        Self {
            process,
            limit: agent.settings.limit(),
            is_stochastic: agent.settings.algorithm.is_gradient(),
            seed,
            finding,
            offending: Vec::new(),
            bests: Vec::new(),
        }
    }

    fn is_for(&self, agent: &Agent, seed: u64) -> bool {
        Arc::ptr_eq(&self.process, &agent.process)
            && (self.process.finite().is_some() || (self.limit, self.seed) == (agent.settings.limit(), seed))
    }

    pub fn report(&self) -> Option<&Arc<Report>> {
        if let Finding::Exact(job) = &self.finding { job.answer() } else { None }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        match &self.finding {
            Finding::Exact(job) => job.answer().map(|report| report.verdict),
            Finding::Recorded(job) => job.answer().map(|report| report.verdict),
        }
    }

    pub fn explanation(&self) -> Option<String> {
        match &self.finding {
            Finding::Exact(job) => job.answer().map(|report| report.explanation()),
            Finding::Recorded(job) => job.answer().map(|report| report.explanation()),
        }
    }

    /// The search for the best policy under `objective`, if one was begun.
    pub fn best(&self, objective: Objective) -> Option<&Background<Option<Best>>> {
        self.bests.iter().find(|best| best.0 == objective).map(|best| &best.1)
    }

    /// Says whether the verdict is in.
    fn poll(&mut self) -> bool {
        let done = match &mut self.finding {
            Finding::Exact(job) => job.poll(),
            Finding::Recorded(job) => job.poll(),
        };
        if self.offending.is_empty()
            && let Some((report, observed)) = self.report().cloned().zip(self.process.finite())
        {
            // The stage shows one row for each state, so of stacked frames all those of an offending state are marked.
            let mut states = vec![false; observed.world.states()];
            report.offenders.iter().flat_map(|it| &it.states).for_each(|&state| states[state as usize] = true);
            self.offending = vec![false; observed.observations()];
            for node in 0..observed.nodes.states() as u32 {
                self.offending[observed.observation(node) as usize] |= states[observed.state(node) as usize];
            }
        }
        done
    }

    /// Says whether the search for the best policy under `objective` is over.
    fn seek(&mut self, lab: &Lab, index: usize, objective: Objective) -> bool {
        if self.best(objective).is_none() {
            self.bests
                .push((objective, Background::ask(BestPolicy(SceneAgent::new(lab.experiment, index), objective))));
        }
        self.bests.iter_mut().filter(|best| best.0 == objective).all(|best| best.1.poll())
    }
}

impl Checks {
    /// Unless the person says otherwise, hatching is on only if it covers at most half of the observations.
    pub fn is_shading(&self) -> bool {
        let is_local = |report: &Arc<Report>| 2 * report.offenders.len() <= report.observations;
        self.shading.unwrap_or_else(|| self.agents.iter().filter_map(Check::report).all(is_local))
    }
}

/// What a policy must be best at to bound a chart of `metric`.
pub fn objective(metric: Metric) -> Option<Objective> {
    match metric {
        Metric::Success => Some(Objective::Success),
        Metric::Return => Some(Objective::Return),
        _ => None,
    }
}

/// Another scene starts with no checks, and none of the person's choices.
pub fn forget(cx: PanelContext) {
    *cx.state_mut() = Checks::default();
}

/// Keeps a check for each agent, and looks for their answers.
pub fn follow(cx: PanelContext) {
    let (lab, interface, charted, checks) =
        (cx.lab(), cx.interface(), chart::metric(&cx), &mut *cx.state_mut::<Checks>());
    let mut earlier = std::mem::take(&mut checks.agents);
    for (index, agent) in lab.experiment.agents.iter().enumerate() {
        let kept = earlier.iter().position(|check| check.is_for(agent, lab.scene().seed));
        let mut check = kept.map_or_else(|| Check::new(&lab, index), |kept| earlier.remove(kept));
        let (limit, is_stochastic) = (agent.settings.limit(), agent.settings.algorithm.is_gradient());
        if (check.limit, check.is_stochastic) != (limit, is_stochastic) {
            (check.limit, check.is_stochastic, check.bests) = (limit, is_stochastic, Vec::new());
        }
        checks.agents.push(check);
    }
    checks.chosen = checks.chosen.min(checks.agents.len() - 1);

    let in_tab = (interface.tab == Some(TabId::Markov)).then_some(checks.chosen);
    let was_idle =
        checks.agents.iter().all(|it| it.verdict().is_some() && it.bests.iter().all(|it| it.1.answer().is_some()));
    let is_idle = checks.agents.iter_mut().all(Check::poll)
        && checks.agents.iter_mut().enumerate().all(|(index, check)| {
            let Some(natural) = check.process.finite().map(Objective::natural) else { return true };
            // A line is of no use before there is a curve, and the search would keep a fresh window busy.
            let has_line = check.verdict() != Some(Verdict::Markov) && !lab.is_untouched();
            let line = objective(charted).filter(|_| has_line);
            let wanted = [line, (in_tab == Some(index)).then(|| objective(charted).unwrap_or(natural))];
            // A search that is no longer wanted would otherwise never be collected.
            check.bests.retain(|best| best.1.answer().is_some() || wanted.contains(&Some(best.0)));
            wanted.into_iter().flatten().all(|objective| check.seek(&lab, index, objective))
        });
    if !(was_idle && is_idle) {
        interface.context.request_repaint();
    }

    let shown = if checks.is_shading() && cx.interface().shows(Part::Verdicts) { &checks.agents[..] } else { &[] };
    if !cx.resource::<Display>().shaded.iter().eq(shown.iter().map(|check| &check.offending)) {
        cx.send(UiRequest::Shade(shown.iter().map(|check| check.offending.clone()).collect()));
    }
}
