//! `markov-lab check`

mod exact;
mod logged;

use std::sync::Arc;

use serde_json::{Value, json};

use super::{
    failure::Failure,
    host::{self, Finding},
    interrupt,
    learn::{self, LogFlags},
    memory, output, settings,
    subject::Subject,
};
use crate::{
    experiment::{Experiment, Scene},
    files::{
        disk,
        log::{Account, Dialect},
    },
    markov::{self, Affects, Aspect, Frames, LogReport, Objective, Possibility},
    mdp::MAX_FRAMES,
    words::{count, percent},
};

/// The most lines of a table that are printed.
const SHOWN: usize = 8;

/// Find out whether a state is Markov: exactly for a scene, by a statistical test for a log
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  markov-lab check key-door --best
  markov-lab check pong --observe x,y,vx,vy
  markov-lab check pong --frames 2
  markov-lab check games.csv")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// How many of the latest frames are observed
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u8).range(1..=MAX_FRAMES as i64))]
    frames: Option<u8>,
    /// The agent also sees its memory: the smallest that makes its state Markov, a saved one, or none
    #[arg(long, value_name = "auto|FILE|none")]
    memory: Option<String>,
    /// Also search for the best deterministic policy on this observation, and the best stochastic one
    #[arg(long)]
    best: bool,
    /// The steps after which an episode is cut short, for --best and for a continuous world's log
    #[arg(long, value_name = "N")]
    max_steps: Option<String>,
    /// In a continuous world: cells per unit of each feature, such as 10x100
    #[arg(long, value_name = "PxV")]
    resolution: Option<String>,
    /// In a continuous world: the seed of the log that is recorded [default: the scene's]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    columns: LogFlags,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    if args.subject.is_scene() { check_scene(args) } else { check_log(args) }
}

fn check_scene(args: &Args) -> Result<(), Failure> {
    let experiment = with_one_agent(args)?;
    host::keep(|| Finding::Scene(Box::new(experiment.scene.clone())));
    let (agent, description) = (&experiment.agents[0], &experiment.world.description);
    let subject = format!("{}, observing {}", experiment.scene.name, agent.process.observer().summary(description));
    let Some(observed) = agent.process.finite() else {
        if args.best {
            return Err(Failure::Call("--best needs a finite world, and this one is continuous".to_owned()));
        }
        let seed = args.seed.unwrap_or(experiment.scene.seed);
        let checking = markov::check_recorded(agent.process.clone(), &description.actions, agent.settings, seed);
        let report = interrupt::finish(checking, "checking")?;
        let subject = format!("{subject} (agent `{}`), on {} random steps", agent.name, count(report.rows as u64));
        return output::each_form(args.json, |json| logged::print(&subject, &report, &Account::default(), json));
    };
    let report = interrupt::finish(markov::check(observed), "checking")?;
    let search = || markov::best_policy(agent.process.clone(), agent.settings.limit(), Objective::natural(observed));
    let best = args.best.then(|| interrupt::finish(search(), "searching policies")).transpose()?;
    let memory = report.repairs.is_some().then(|| memory::smallest(observed)).transpose()?;
    let with_chance = |best| markov::best_stochastic(agent.process.clone(), agent.settings.limit(), best);
    let stochastic = best.clone().flatten().map(|best| interrupt::finish(with_chance(best), "searching policies"));
    let stochastic = stochastic.transpose()?;
    let findings = exact::Findings { subject: &subject, observed, report: &report, memory, stochastic, best };
    output::each_form(args.json, |json| if json { findings.print_json() } else { findings.print() })?;
    match report.verdict {
        markov::Verdict::TooLarge => Err(Failure::Job("the search is too large to finish".to_owned())),
        _ => Ok(()),
    }
}

/// The scene with only the agent to check, as the flags change it.
fn with_one_agent(args: &Args) -> Result<Experiment, Failure> {
    let experiment = disk::open_scene(&args.subject.name)?;
    let scene = &experiment.scene;
    let mut agent = args.subject.agent(scene)?;
    let frames = args.frames.map(|frames| frames.to_string());
    let flags = [("frames", &frames), ("resolution", &args.resolution), ("max_steps", &args.max_steps)];
    for (key, value) in flags {
        value.iter().try_for_each(|value| agent.set(&scene.training, key, value))?;
    }
    if let Some(value) = &args.memory {
        agent.memory = settings::memory_spec(value)?;
    }
    Ok(experiment.edited(Scene { agents: vec![agent], ..scene.clone() })?)
}

fn check_log(args: &Args) -> Result<(), Failure> {
    let path = args.subject.log_path(&[
        ("best", args.best),
        ("max-steps", args.max_steps.is_some()),
        ("resolution", args.resolution.is_some()),
        ("seed", args.seed.is_some()),
    ])?;
    let frames = args.frames.map_or(1, usize::from);
    let spec = args.memory.as_deref().map(settings::memory_spec).transpose()?.flatten();
    memory::check_frames(spec.as_ref(), frames)?;
    let (log, account, dialect) = args.columns.read(path)?;
    let (mut log, mut subject) = args.subject.observed(log)?;
    if let Some(spec) = spec {
        subject += &match memory::remember(&mut log, spec, path)? {
            memory if memory.states == 1 => ", in which no memory was found".to_owned(),
            memory => format!(", with a {}-state memory\n{}", memory.states, memory.summary()),
        };
    }
    if frames > 1 {
        subject += &format!(" (last {frames} frames)");
    }
    let report = interrupt::finish(markov::check_log(Arc::new(log), frames), "checking")?;
    output::each_form(args.json, |json| {
        logged::print(&subject, &report, &account, json)?;
        next_step(args, &report, &dialect).filter(|_| !json).map_or(Ok(()), |step| output::print(&step))
    })
}

/// The flag or the command that acts on the `report` of a log.
fn next_step(args: &Args, report: &LogReport, dialect: &Dialect) -> Option<String> {
    match (report.repairs.first(), report.frames) {
        (Some(columns), _) => {
            Some(format!("To add to the state, give `learn` and `check` {}", learn::adding(dialect, columns)))
        }
        _ if args.subject.observe.is_some() => None,
        (_, Some(Frames::Enough(frames))) => {
            Some(format!("To learn a policy on them, give `learn` the flag --frames {frames}"))
        }
        _ if report.memory.is_some() => Some("To learn a policy with it, give `learn` the flag --memory auto".into()),
        _ => (report.verdict == markov::Verdict::NotMarkov && args.memory.is_none())
            .then(|| "`markov-lab memory` searches the log at length for something to remember".to_owned()),
    }
}

fn affects_json(affects: Affects) -> Value {
    affects.iter().map(Aspect::key).collect()
}

fn frames_json(frames: Option<Frames>) -> Value {
    if let Some(Frames::Enough(frames)) = frames { json!(frames) } else { Value::Null }
}

/// What one of a witness's two histories predicts.
fn prediction_json(possibilities: &[Possibility], side: usize) -> Value {
    let object = |it: &Possibility| json!({ "observation": it.observation, "reward": it.reward, "end": it.ended, "probability": it.probabilities[side] });
    possibilities.iter().filter(|it| it.probabilities[side] > 0.0).map(object).collect()
}

fn print_predictions(action: &str, possibilities: &[Possibility]) -> Result<(), Failure> {
    let (shown, rest) = Possibility::leading(possibilities, SHOWN);
    let rows =
        shown.iter().map(|it| (it.label(), it.probabilities)).chain(rest.map(|rest| ("others".to_owned(), rest)));
    let rows = rows.map(|(label, [a, b])| vec![format!("  {label}"), percent(a), percent(b)]);
    output::table(&[&format!("  `{action}` leads to"), "after A", "after B"], 1, rows)
}
