//! `markov-lab eval Q.npy|Q.csv --scene SCENE`

use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    cli::{failure::Failure, host, interrupt, output, report, settings::flag},
    experiment::{Experiment, Marks, Mistake, Scene, Summary},
    files::{disk, export::Layout, policy::ForeignTable, saved::Saved},
    words::{count, decimal, figure, percent},
};

/// The most mistakes that are printed.
const SHOWN: usize = 12;

/// What a table does not say about itself.
#[derive(clap::Args)]
#[command(next_help_heading = "For a Q-table")]
pub struct Flags {
    /// The agent whose observations its rows are [default: the first whose table has its shape]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// The features that its rows are made of
    #[arg(long, value_name = "A,B")]
    observe: Option<String>,
    /// How many of the latest frames they hold
    #[arg(long, value_name = "K")]
    frames: Option<String>,
    /// In a continuous world: its cells per unit of each feature, such as 10x100
    #[arg(long, value_name = "PxV")]
    resolution: Option<String>,
    /// The discount that it was learned with, which Q* depends on [default: the scene's]
    #[arg(long, value_name = "G", allow_hyphen_values = true)]
    gamma: Option<String>,
    /// The steps after which an episode is cut short [default: the scene's]
    #[arg(long, value_name = "N")]
    max_steps: Option<String>,
}

impl Flags {
    fn settings(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let Self { observe, frames, resolution, gamma, max_steps, .. } = self;
        let all = [
            ("observe", observe),
            ("frames", frames),
            ("resolution", resolution),
            ("gamma", gamma),
            ("max_steps", max_steps),
        ];
        all.into_iter().filter_map(|(key, value)| Some((key, value.as_ref()?)))
    }

    /// Refuses them, for a saved agent.
    pub fn check_unused(&self) -> Result<(), Failure> {
        match self.settings().map(|it| it.0).chain(self.agent.as_ref().map(|_| "agent")).next() {
            Some(key) => Err(Failure::Call(format!("{} is for a Q-table, and this is a saved agent", flag(key)))),
            None => Ok(()),
        }
    }

    fn apply(&self, experiment: &Experiment) -> Result<Experiment, Failure> {
        let mut scene = Scene { lesson: Default::default(), ..experiment.scene.clone() };
        if let Some(name) = &self.agent {
            scene.agents = vec![scene.agents[scene.agent(name)?].clone()];
        }
        self.settings().try_for_each(|(key, value)| scene.set(None, key, value))?;
        Ok(experiment.edited(scene)?)
    }
}

/// Marks the table in the `bytes` of the file called `name`.
pub fn run(name: &str, bytes: &[u8], scene: &str, flags: &Flags, as_json: bool) -> Result<(), Failure> {
    let experiment = flags.apply(&disk::open_scene(scene)?)?;
    let or_whole =
        flags.agent.is_none() && flags.observe.is_none() && flags.frames.is_none() && flags.resolution.is_none();
    let Saved { experiment, mut runs } =
        ForeignTable::read(name, bytes, &experiment.world.description)?.place_in(&experiment, or_whole)?;
    let (run, table) = runs.remove(0);
    let marks = interrupt::finish(Marks::of(&run.agent, run.seed, table), "marking")?;
    host::keep(|| host::Finding::Scene(Box::new(experiment.scene.clone())));
    output::each_form(as_json, |as_json| {
        if as_json { output::json(&object(&experiment, &marks)) } else { print(&experiment, &marks) }
    })
}

/// A mistake, by the names of its state and actions.
#[derive(Serialize)]
struct NamedMistake<'a> {
    state: String,
    /// The index of its row in the array.
    index: Vec<u64>,
    action: &'a str,
    best: Vec<&'a str>,
    cost: f64,
    reached: bool,
}

fn named<'a>(experiment: &'a Experiment, mistakes: &'a [Mistake]) -> impl Iterator<Item = NamedMistake<'a>> {
    let (actions, layout) = (&experiment.world.description.actions, Layout::of(&experiment.agents[0].process));
    mistakes.iter().map(move |it| NamedMistake {
        state: experiment.world.model().map(|model| model.label(it.state)).unwrap_or_default(),
        index: layout.indices(layout.places[it.row as usize]),
        action: &actions[it.action],
        best: it.best.iter().map(|action| &*actions[action]).collect(),
        cost: it.cost,
        reached: it.is_reached,
    })
}

fn object(experiment: &Experiment, marks: &Marks) -> Value {
    let summaries = Summary::of(&experiment.agents, [marks.result.clone()]);
    let mut object = report::object(experiment, &summaries);
    let wrong = marks.mistakes.as_ref().map(|mistakes| Vec::from_iter(named(experiment, mistakes)));
    let run = &mut object["runs"][0];
    (run["distance"], run["gamma"]) = (json!(marks.distance), json!(experiment.agents[0].settings.gamma));
    run["wrong"] = json!(wrong);
    object
}

fn print(experiment: &Experiment, marks: &Marks) -> Result<(), Failure> {
    let (agent, score) = (&experiment.agents[0], marks.result.score);
    let row = vec![
        experiment.scene.name.clone(),
        agent.process.observer().summary(&experiment.world.description),
        score.success_rate.map_or("-".to_owned(), percent),
        figure(score.mean_steps),
        figure(score.mean_return),
        marks.distance.map_or("-".to_owned(), figure),
    ];
    output::table(&["scene", "observes", "success", "steps", "return", "distance"], 2, [row])?;
    let (Some(mistakes), gamma) = (&marks.mistakes, agent.settings.gamma) else {
        return output::print(
            "\nThe score of the greedy policy. There are no exact values here to compare the table with.",
        );
    };
    output::print(&format!(
        "\nThe exact score of the greedy policy. The distance is the root mean square of Q − Q*, with γ {gamma}.\n\
         If the table was learned with another discount, give --gamma G"
    ))?;
    if mistakes.is_empty() {
        return output::print("\nIts action is a best one in every state.");
    }
    let (wrong, reached) =
        (count(mistakes.len() as u64), count(mistakes.iter().filter(|it| it.is_reached).count() as u64));
    output::print(&format!("\nWrong choices: {wrong}, of which the greedy policy meets {reached}. The costliest:"))?;
    let rows = named(experiment, mistakes).take(SHOWN).map(|it| {
        let (index, met) = (format!("{:?}", it.index), if it.reached { "yes" } else { "no" });
        vec![it.state, index, it.action.to_owned(), it.best.join(", "), met.to_owned(), decimal(it.cost, 4)]
    });
    output::table(&["state", "index", "takes", "best", "met", "cost"], 5, rows)
}
