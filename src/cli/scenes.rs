//! `markov-lab scenes`

use serde_json::json;

use super::{failure::Failure, output};
use crate::{
    experiment::Scene,
    files::{builtin, disk, scene},
};

/// List the built-in scenes, or print one's file to start from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  markov-lab scenes gridworld > mine.ron")]
pub struct Args {
    /// A built-in scene, or a scene file to check and print in full
    scene: Option<String>,
    /// List them as one JSON object
    #[arg(long, conflicts_with = "scene")]
    json: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    if let Some(name) = &args.scene {
        return match builtin::find(name) {
            Some(builtin) => output::print(builtin.text),
            None => output::print(&scene::write(&disk::open_scene(name)?.scene)),
        };
    }
    let all = builtin::ALL.iter().map(|builtin| (builtin.key.map(|key| key.to_string()), builtin.scene()));
    let agents = |scene: &Scene| scene.agents.iter().map(|agent| agent.name.clone()).collect::<Vec<_>>();
    if args.json {
        let object = |(key, scene): (Option<String>, Scene)| json!({ "key": key, "name": scene.name, "title": scene.title, "agents": agents(&scene), "question": scene.lesson.question });
        return output::json(&json!({ "scenes": all.map(object).collect::<Vec<_>>() }));
    }
    let rows = all.map(|(key, scene)| {
        vec![key.unwrap_or_default(), scene.name.clone(), agents(&scene).join(", "), scene.lesson.question]
    });
    output::table(&["key", "scene", "agents", "question"], 4, rows)
}
