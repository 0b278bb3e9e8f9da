//! `markov-lab eval`

use std::path::PathBuf;

use serde_json::json;

use super::{export::AgentFile, failure::Failure, output, report};
use crate::{
    experiment::{RunResult, Summary},
    files::{
        disk,
        log::{names, world},
        saved::Saved,
    },
    learn::{
        Evaluation,
        replay::{Appraisal, LogAgent},
    },
    words::{count, figure, percent},
    worlds::{WorldSpec, tic_tac_toe::Odds},
};

/// Score a saved agent's greedy policy
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  markov-lab eval car.ron\n  markov-lab eval from-a-log.ron --scene taxi")]
pub struct Args {
    /// An agent saved by `train`, by `learn` or from the window
    file: PathBuf,
    /// For an agent from a log: the scene to score it in. Tic-tac-toe is recognised without this
    #[arg(long, value_name = "SCENE")]
    scene: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    match AgentFile::read(&args.file)? {
        AgentFile::Trained(_) if args.scene.is_some() => {
            Err(Failure::Call("this agent's file holds its own scene: leave out --scene".to_owned()))
        }
        AgentFile::Trained(saved) => trained(args, &saved),
        AgentFile::Learned(agent) => learned(args, &agent),
    }
}

fn trained(args: &Args, saved: &Saved) -> Result<(), Failure> {
    // The score comes from the table and not from the saved curve, since people may edit the table.
    let results =
        saved.runs.iter().map(|(run, table)| RunResult { score: run.evaluate(table), ..RunResult::of(run, table) });
    report::print(&saved.experiment, &Summary::of(&saved.experiment.agents, results), args.json)
}

fn learned(args: &Args, learned: &LogAgent) -> Result<(), Failure> {
    let scene = args.scene.as_deref().or(learned.plays_tic_tac_toe().then_some("tic-tac-toe")).ok_or_else(|| {
        Failure::Call("a log does not hold its world, so name the scene to score this agent in with --scene".to_owned())
    })?;
    let experiment = world::with_its_observer(disk::open_scene(scene)?, learned)?;
    let (agent, description) = (&experiment.agents[0], &experiment.world.description);
    let (table, known @ 1..) = names::table(learned, description, &agent.process) else {
        return Err(Failure::Job(format!(
            "this agent knows nothing of `{scene}`, whose states read like `{}` and whose actions are {}",
            agent.process.label(0),
            description.actions.join(", ")
        )));
    };
    let score = Evaluation::score(&agent.process, &table, agent.settings.limit());
    let is_game = matches!(experiment.scene.world, WorldSpec::TicTacToe(_)) && learned.plays_tic_tac_toe();
    let odds = is_game.then(|| Appraisal::odds(|board| learned.appraise(board)));

    if args.json {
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
