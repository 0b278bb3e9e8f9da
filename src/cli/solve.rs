//! `markov-lab solve`

mod beliefs;
mod json;

use super::{
    export::RunFlags,
    failure::Failure,
    host::{self, Finding},
    interrupt, output,
    policy::{self, Chosen},
};
use crate::{
    experiment::NamedStates,
    files::disk,
    learn::Settings,
    mdp::{Limit, Model},
    plan::{Method, Optimum, Policy, Solver, Sweeps, Unsolved, Values},
    words::{decimal, percent, plural},
};

/// The most work spent on the best score within the limit. That figure is optional, so it must not delay the values.
const HORIZON_WORK: u64 = 30_000_000;

/// Compute a finite scene's exact values from its model
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  markov-lab solve robot
  markov-lab solve robot --policy uniform
  markov-lab solve frozen-lake --policy mine.csv
  markov-lab solve gridworld --sweeps 3
  markov-lab solve stones --gamma 1 --json
  markov-lab solve hallway.pomdp")]
pub struct Args {
    /// A built-in scene, or the path of a .ron or .pomdp file
    scene: String,
    /// The discount [default: that of the scene's first agent]
    #[arg(long, value_name = "G", allow_hyphen_values = true)]
    gamma: Option<String>,
    /// Whose values: optimal, uniform, scene (the scene's `policy`), or a file. That may be a table of states and
    /// actions, with or without probabilities, a map of arrows, JSON, an exported Q-table or a saved agent
    #[arg(long, value_name = "NAME|FILE", default_value = "optimal")]
    policy: String,
    /// Stop after so many sweeps from V = 0: of value iteration, or of policy evaluation with --policy
    #[arg(long, value_name = "K")]
    sweeps: Option<u64>,
    /// Solve for an agent that observes only these features, and remembers all that it has seen and done
    #[arg(long, value_name = "A,B", conflicts_with_all = ["policy", "sweeps"])]
    observe: Option<String>,
    #[command(flatten)]
    run_flags: RunFlags,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// A solved world, with the states to list.
struct Answer {
    listed: NamedStates,
    values: Values,
    /// What the policy is called: a keyword, or the name of its file.
    name: String,
    /// The policy, unless it is the optimal one.
    policy: Option<Policy>,
    /// With `--sweeps`, how many, and the largest change in the last.
    sweeps: Option<(u64, f64)>,
    optimum: Option<(Limit, Optimum)>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let experiment = disk::open_scene(&args.scene)?;
    let mut settings: Settings = experiment.scene.settings(0);
    if let Some(gamma) = &args.gamma {
        settings.set("gamma", gamma)?;
        settings.check()?;
    }
    host::keep(|| Finding::Scene(Box::new(experiment.scene.clone())));
    let Chosen { name, listed, policy, .. } = policy::choose(&args.policy, &experiment, &args.run_flags)?;
    if policy.is_none() && (args.observe.is_some() || experiment.world.description.hides_state()) {
        if args.sweeps.is_some() {
            let cause = "this world hides its state, so value iteration over states does not solve it: give a --policy to sweep";
            return Err(Failure::Call(cause.to_owned()));
        }
        return beliefs::run(&experiment, args.observe.as_deref(), settings.gamma, args.json);
    }
    let (model, gamma) = (&listed.model, settings.gamma);

    let solve = |solver: Solver| interrupt::finish(solver.into_task(model.clone()), "solving");
    let solved = match (args.sweeps, policy.clone()) {
        (Some(count), policy) => swept(model, gamma, policy, count)?.map(|it| (it.values, Some((count, it.change)))),
        (None, Some(policy)) => solve(Solver::evaluating(model, gamma, policy))?.map(|values| (values, None)),
        (None, None) => solve(Solver::optimal(model, gamma))?.map(|values| (values, None)),
    };
    let (values, sweeps) = solved.map_err(|cause| Failure::Job(cause.to_string()))?;
    let (limit, is_optimal) = (settings.limit(), policy.is_none() && sweeps.is_none());
    let optimum = is_optimal.then(|| Optimum::find_within(model, limit, HORIZON_WORK)).flatten();

    host::keep(|| Finding::Values(listed.clone(), values.clone()));
    let answer = Answer { listed, values, name, policy, sweeps, optimum: optimum.map(|optimum| (limit, optimum)) };
    output::each_form_later(args.json, move |as_json| {
        if as_json { output::json(&answer.object(&experiment.scene.name)) } else { answer.print() }
    })
}

/// So many sweeps that evaluate `policy` or, with none, of value iteration.
fn swept(model: &Model, gamma: f64, policy: Option<Policy>, count: u64) -> Result<Result<Sweeps, Unsolved>, Failure> {
    let method = if policy.is_some() { Method::PolicyEvaluation } else { Method::ValueIteration };
    let mut sweeps = Sweeps::new(model, gamma, method, policy.unwrap_or_else(|| Policy::uniform(model)));
    while !sweeps.advance(model, count, HORIZON_WORK) {
        interrupt::check()?;
    }
    Ok(match &sweeps.end {
        Some(Err(cause)) if sweeps.count < count => Err(cause.clone()),
        _ => Ok(sweeps),
    })
}

impl Answer {
    fn best(&self, state: u32) -> Vec<&str> {
        let model = &self.listed.model;
        self.values.best(model, state).iter().map(|action| model.description.actions[action].as_str()).collect()
    }

    /// The policy, where it is worth listing: it is neither the optimal nor the uniform one.
    fn given(&self) -> Option<&Policy> {
        self.policy.as_ref().filter(|_| self.name != policy::UNIFORM)
    }

    fn print(&self) -> Result<(), Failure> {
        let Self { listed: NamedStates { model, states }, values, name, .. } = self;
        let columns: Vec<String> = model.description.actions.iter().map(|action| format!("Q({action})")).collect();
        let greedy = if self.policy.is_none() && self.sweeps.is_none() { "best" } else { "greedy" };
        let words = Vec::from_iter([Some("state"), self.given().map(|_| "policy"), Some(greedy)].into_iter().flatten());
        let header = Vec::from_iter(words.iter().copied().chain(["V"]).chain(columns.iter().map(String::as_str)));
        let rows = states.iter().map(|&(state, ref name)| {
            let q = |action| model.legal(state).contains(action).then(|| aligned(values.q(model, state, action)));
            let q = (0..model.actions()).map(|action| q(action).unwrap_or_else(|| "-".to_owned()));
            let taken = self.given().map(|policy| taken(model, policy, state));
            let rest = [self.best(state).join(", "), aligned(values.v(state))];
            [name.clone()].into_iter().chain(taken).chain(rest).chain(q).collect()
        });
        output::table(&header, words.len(), rows)?;

        let start = values.start(model);
        let start = if is_tiny(start) { aligned(start) } else { decimal(start, 10) };
        let gamma = values.gamma;
        if let Some((count, change)) = self.sweeps {
            output::print(&plural!(
                count,
                "\nAfter 1 sweep towards the values of the policy `{name}`, with γ {gamma}, the start is worth {start}.",
                "\nAfter {n} sweeps towards the values of the policy `{name}`, with γ {gamma}, the start is worth {start}.",
            ))?;
            let change = aligned(change);
            return output::print(&format!(
                "The largest change in the last sweep was {change}. Each Q looks one step ahead to these values."
            ));
        }
        output::print(&match &**name {
            policy::OPTIMAL => format!("\nThe start is worth {start} under the optimal policy, with γ {gamma}."),
            policy::UNIFORM => format!("\nThe start is worth {start} under the uniform policy, with γ {gamma}."),
            policy::SCENE => format!("\nThe start is worth {start} under the scene's policy, with γ {gamma}."),
            _ => format!("\nThe start is worth {start} under the policy in {name}, with γ {gamma}."),
        })?;
        let Some((limit, best)) = self.optimum else { return Ok(()) };
        let (steps, mean) = (plural!(limit.steps, "1 step", "{n} steps"), decimal(best.mean_return, 4));
        let limit = match limit.hits {
            Some(hits) => plural!(hits, "{steps} and 1 hit", "{steps} and {n} hits"),
            None => steps,
        };
        output::print(&match best.success_rate.map(percent) {
            Some(rate) => format!("Best possible within {limit}, not discounted: {rate} success, mean return {mean}."),
            None => format!("Best possible within {limit}, not discounted: mean return {mean}."),
        })
    }
}

/// What `policy` does in `state`: `left`, or `left 0.25, right 0.75`.
fn taken(model: &Model, policy: &Policy, state: u32) -> String {
    let words = policy.taken(state).map(|(action, share)| match &model.description.actions[action] {
        name if share == 1.0 => name.clone(),
        name => format!("{name} {}", decimal(share, 3)),
    });
    Vec::from_iter(words).join(", ")
}

/// Whether six decimals would show too little of `value`.
fn is_tiny(value: f64) -> bool {
    value != 0.0 && value.abs() < 1e-4
}

/// `value` with a fixed number of decimals, so that a column's points line up.
fn aligned(value: f64) -> String {
    if is_tiny(value) { format!("{value:.2e}") } else { format!("{:.6}", value + 0.0) }
}
