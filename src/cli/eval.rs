//! `markov-lab eval`

mod table;

use std::path::PathBuf;

use serde_json::json;

use super::{export::AgentFile, failure::Failure, output, report};
use crate::{
    experiment::{RunResult, Summary},
    files::{
        disk,
        log::{names, world},
        saved::{self, Saved},
    },
    learn::{
        Evaluation,
        replay::{Appraisal, LogAgent},
    },
    words::{count, figure, percent},
    worlds::{WorldSpec, tic_tac_toe::Odds},
};

/// Score a saved agent's greedy policy, or mark anyone's Q-table
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  markov-lab eval car.ron\n  markov-lab eval from-a-log.ron --scene taxi\n  markov-lab eval q.npy --scene taxi --gamma 0.9"
)]
pub struct Args {
    /// An agent saved by `train`, by `learn` or from the window, or a Q-table as .npy or .csv
    file: PathBuf,
    /// For a Q-table or an agent from a log: the scene to score it in. Tic-tac-toe is recognised without this
    #[arg(long, value_name = "SCENE")]
    scene: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    table: table::Flags,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (name, bytes) = (disk::input_name(&args.file), disk::read_bytes(&args.file, saved::MAX_BYTES)?);
    let file = match (AgentFile::of(&name, &bytes)?, &args.scene) {
        (Some(file), _) => file,
        (None, Some(scene)) => return table::run(&name, &bytes, scene, &args.table, args.json),
        (None, None) => {
            return Err(Failure::Job(format!(
                "{}. For a Q-table, name its world with --scene",
                AgentFile::refusal(&name)
            )));
        }
    };
    args.table.check_unused()?;
    file.check_scene(args.scene.as_deref())?;
    output::each_form(args.json, |as_json| match &file {
        AgentFile::Trained(saved) => trained(saved, as_json),
        AgentFile::Learned(agent) => learned(args, agent, as_json),
    })
}

fn trained(saved: &Saved, as_json: bool) -> Result<(), Failure> {
    // The score comes from the table and not from the saved curve, since people may edit the table.
    let results =
        saved.runs.iter().map(|(run, table)| RunResult { score: run.evaluate(table), ..RunResult::of(run, table) });
    report::print(&saved.experiment, &Summary::of(&saved.experiment.agents, results), as_json)
}

fn learned(args: &Args, learned: &LogAgent, as_json: bool) -> Result<(), Failure> {
    let scene = args.scene.as_deref().or(learned.plays_tic_tac_toe().then_some("tic-tac-toe")).ok_or_else(|| {
        Failure::Call("a log does not hold its world, so name the scene to score this agent in with --scene".to_owned())
    })?;
    let experiment = world::with_logged_agent(disk::open_scene(scene)?, learned)?;
    let (agent, description) = (&experiment.agents[0], &experiment.world.description);
    let (table, known @ 1..) = names::table(learned, &agent.process) else {
        return Err(Failure::Job(format!(
            "this agent knows nothing of `{scene}`, whose states read like `{}` and whose actions are {}",
            agent.process.label(0),
            description.actions.join(", ")
        )));
    };
    let score = Evaluation::score(&agent.process, &table, agent.settings.limit());
    let is_game = matches!(experiment.scene.world, WorldSpec::TicTacToe(_)) && learned.plays_tic_tac_toe();
    let odds = is_game.then(|| Appraisal::odds(|board| learned.appraise(board)));

    if as_json {
        let mut run = json!({ "agent": &*agent.name, "known_states": known, "states": table.rows() });
        (run["success_rate"], run["mean_steps"]) = (json!(score.success_rate), json!(score.mean_steps));
        run["mean_return"] = json!(score.mean_return);
        if let Some(Odds { win, draw, loss }) = odds {
            run["odds"] = json!({ "win": win, "draw": draw, "loss": loss });
        }
        return output::json(&json!({ "scene": experiment.scene.name, "runs": [run] }));
    }
    let row = vec![
        experiment.scene.name.clone(),
        agent.process.observer().summary(description),
        format!("{} of {}", count(known as u64), count(table.rows() as u64)),
        score.success_rate.map_or("-".to_owned(), percent),
        figure(score.mean_steps),
        figure(score.mean_return),
    ];
    output::table(&["scene", "observes", "states known", "success", "steps", "return"], 2, [row])?;
    if let Some(odds) = odds {
        let row = |(name, Odds { win, draw, loss }): (&str, Odds)| {
            vec![name.to_owned(), percent(win), percent(draw), percent(loss)]
        };
        output::print("")?;
        let rows = [("this policy", odds), ("best possible", Odds::best())].map(row);
        output::table(&["against a random B", "wins", "draws", "losses"], 1, rows)?;
    }
    output::print("\nIn a state that it does not know, the policy takes the first action on offer.")
}
