//! `markov-lab solve`

mod beliefs;

use std::sync::Arc;

use serde_json::{Value, json};

use super::{failure::Failure, output};
use crate::{
    files::disk,
    learn::Settings,
    mdp::{Limit, Model},
    plan::{Optimum, Policy, Solver, Values},
    words::{counted, decimal, percent},
    worlds::{CompiledWorld, table::Table},
};

/// The most work spent on the best score within the limit. That figure is optional, so it must not delay the values.
const HORIZON_WORK: u64 = 30_000_000;

/// Compute a finite scene's exact values from its model
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  markov-lab solve robot
  markov-lab solve robot --policy uniform
  markov-lab solve stones --gamma 1 --json
  markov-lab solve hallway.pomdp")]
pub struct Args {
    /// A built-in scene, or the path of a .ron or .pomdp file
    scene: String,
    /// The discount [default: that of the scene's first agent]
    #[arg(long, value_name = "G", allow_hyphen_values = true)]
    gamma: Option<String>,
    /// Whose values
    #[arg(long, value_enum, ignore_case = true, default_value_t = Whose::Optimal)]
    policy: Whose,
    /// Solve for an agent that observes only these features, and remembers all that it has seen and done
    #[arg(long, value_name = "A,B", conflicts_with = "policy")]
    observe: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Whose {
    /// The best policy
    Optimal,
    /// Every legal action equally likely
    Uniform,
}

/// A solved world, with the states to list.
struct Answer {
    model: Arc<Model>,
    states: Vec<(u32, String)>,
    values: Values,
    optimal: bool,
    optimum: Option<(Limit, Optimum)>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let experiment = disk::open_scene(&args.scene)?;
    let mut settings: Settings = experiment.scene.settings(0);
    if let Some(gamma) = &args.gamma {
        settings.set("gamma", gamma)?;
        settings.check()?;
    }
    if args.policy == Whose::Optimal && (args.observe.is_some() || experiment.world.description.hides_state()) {
        return beliefs::run(&experiment, args.observe.as_deref(), settings.gamma, args.json);
    }
    let (model, states) = listed(&experiment.world)?.ok_or_else(|| {
        let name = &experiment.scene.name;
        Failure::Job(format!(
            "`{name}` has continuous states, so there is no finite model to solve. Use `markov-lab train`"
        ))
    })?;

    let optimal = args.policy == Whose::Optimal;
    let solver = match args.policy {
        Whose::Optimal => Solver::optimal(&model, settings.gamma),
        Whose::Uniform => Solver::evaluating(&model, settings.gamma, Policy::uniform(&model)),
    };
    let spinner = output::progress(0, "Solving").with_style(indicatif::ProgressStyle::default_spinner());
    let values = solver.finish(&model).map_err(|cause| Failure::Job(cause.to_string()))?;
    let limit = settings.limit();
    let optimum = optimal.then(|| Optimum::find(model.clone(), limit).advance(HORIZON_WORK)).flatten();
    spinner.finish_and_clear();

    let answer = Answer { model, states, values, optimal, optimum: optimum.map(|optimum| (limit, optimum)) };
    if args.json { output::json(&answer.object(&experiment.scene.name)) } else { answer.print() }
}

/// A model, and its states that offer an action, each with its name.
type Listed = (Arc<Model>, Vec<(u32, String)>);

fn listed(world: &CompiledWorld) -> Result<Option<Listed>, Failure> {
    let acting = |model: &Model| (0..model.states() as u32).filter(|&state| !model.legal(state).is_empty()).collect();
    if let Some(compiled) = world.downcast::<Table>() {
        let (model, places) = compiled.rule.whole_model().map_err(|fault| Failure::Job(fault.cause))?;
        let states: Vec<u32> = acting(&model);
        let named = states.into_iter().map(|state| (state, compiled.rule.name(places.get(state)).to_owned())).collect();
        return Ok(Some((Arc::new(model), named)));
    }
    Ok(world.model().map(|model| {
        let mut states: Vec<u32> = acting(model);
        states.sort_by_key(|&state| model.features(state));
        (model.clone(), states.into_iter().map(|state| (state, model.label(state))).collect())
    }))
}

impl Answer {
    fn policy(&self) -> &'static str {
        if self.optimal { "optimal" } else { "uniform" }
    }

    fn best(&self, state: u32) -> Vec<&str> {
        self.values
            .best(&self.model, state)
            .iter()
            .map(|action| self.model.description.actions[action].as_str())
            .collect()
    }

    fn object(&self, scene: &str) -> Value {
        let Self { model, values, .. } = self;
        let states = self.states.iter().map(|&(state, ref name)| {
            let q = |action: usize| (model.description.actions[action].clone(), json!(values.q(model, state, action)));
            let q: Value = model.legal(state).iter().map(q).collect();
            json!({ "state": name, "value": values.v(state), "q": q, "greedy": self.best(state) })
        });
        let within_limit = self.optimum.map(|(limit, best)| {
            json!({ "max_steps": limit.steps, "max_hits": limit.hits, "success_rate": best.success_rate, "mean_return": best.mean_return })
        });
        json!({
            "scene": scene,
            "policy": self.policy(),
            "gamma": values.gamma,
            "start_value": values.start(model),
            "best_within_limit": within_limit,
            "states": states.collect::<Value>(),
        })
    }

    fn print(&self) -> Result<(), Failure> {
        let Self { model, values, .. } = self;
        let columns: Vec<String> = model.description.actions.iter().map(|action| format!("Q({action})")).collect();
        let header = ["state", if self.optimal { "best" } else { "greedy" }, "V"];
        let header: Vec<&str> = header.into_iter().chain(columns.iter().map(String::as_str)).collect();
        let rows = self.states.iter().map(|&(state, ref name)| {
            let q = |action| model.legal(state).contains(action).then(|| aligned(values.q(model, state, action)));
            let q = (0..model.actions()).map(|action| q(action).unwrap_or_else(|| "-".to_owned()));
            [name.clone(), self.best(state).join(", "), aligned(values.v(state))].into_iter().chain(q).collect()
        });
        output::table(&header, 2, rows)?;

        let start = values.start(model);
        let start = if is_tiny(start) { aligned(start) } else { decimal(start, 10) };
        output::print(&format!(
            "\nThe start is worth {start} under the {} policy, with γ {}.",
            self.policy(),
            values.gamma
        ))?;
        let Some((limit, best)) = self.optimum else { return Ok(()) };
        let hits = limit.hits.map(|hits| format!(" and {}", counted(hits.into(), "hit"))).unwrap_or_default();
        let success = best.success_rate.map(|rate| format!("{} success, ", percent(rate))).unwrap_or_default();
        output::print(&format!(
            "Best possible within {}{hits}, not discounted: {success}mean return {}.",
            counted(limit.steps.into(), "step"),
            decimal(best.mean_return, 4)
        ))
    }
}

/// Whether six decimals would show too little of `value`.
fn is_tiny(value: f64) -> bool {
    value != 0.0 && value.abs() < 1e-4
}

/// `value` with a fixed number of decimals, so that a column's points line up.
fn aligned(value: f64) -> String {
    if is_tiny(value) { format!("{value:.2e}") } else { format!("{:.6}", value + 0.0) }
}
