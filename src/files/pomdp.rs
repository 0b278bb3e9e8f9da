//! Cassandra's `.pomdp` files, which open as scenes.

use super::{FileError, text::without_mark};
use crate::{
    experiment::{Experiment, Lesson, LessonStep, Press, Scene, TabId},
    learn::Settings,
    words::count,
    worlds::{WorldSpec, pomdp::Spec},
};

/// The largest file. With [`MAX_LINES`], it keeps the scene within the size of a scene file or a link.
pub const MAX_BYTES: u64 = 4_000_000;
/// The most lines, without comments and blank ones.
pub const MAX_LINES: usize = 150_000;

/// Whether the file called `name` is named as one of these.
pub fn is_named(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("pomdp"))
}

/// Whether `text` begins as one of these does, which no scene file can.
pub(super) fn is_in(text: &str) -> bool {
    let mut lines = without_mark(text).lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#')).and_then(|line| line.split_once(':'));
    first.is_some_and(|(key, _)| ["discount", "values", "states", "actions", "observations"].contains(&key.trim()))
}

/// The scene for the `text` of the file called `name`: its world, and one agent that acts on the latest observation.
pub(super) fn read(name: &str, text: &str) -> Result<Experiment, FileError> {
    FileError::check_size(name, text.len() as u64, MAX_BYTES)?;
    let (spec, discount) = Spec::read(without_mark(text))
        .map_err(|fault| FileError { place: fault.place, ..FileError::new(name, fault.cause) })?;
    if spec.lines.len() > MAX_LINES {
        let limit = count(MAX_LINES as u64);
        return Err(FileError::new(name, format!("the file has more than {limit} lines, which is the limit")));
    }
    let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let mut training =
        Settings { gamma: discount.unwrap_or(1.0), episodes: 2000, max_steps: 100, ..Settings::default() };
    training.set("epsilon", "linear:1:0.05:1000").map_err(|fault| FileError::new(name, fault))?;
    let own_name = if stem.trim().is_empty() { "pomdp" } else { stem };
    let scene = Scene { lesson: lesson(), training, ..Scene::of(own_name, WorldSpec::Pomdp(spec)) };
    Experiment::new(scene.completed()).map_err(|fault| FileError::new(name, fault))
}

fn lesson() -> Lesson {
    let step = |say: &str, press| LessonStep { say: say.to_owned(), press: Some(press), ..LessonStep::default() };
    Lesson {
        question: "How far does the latest observation get an agent?".to_owned(),
        setup:
            "The state of this world is hidden. The belief is the probability of each state, given every action and \
                observation so far. The agent has no belief: its table has a row for each observation."
                .to_owned(),
        steps: vec![
            step("Take some actions, and watch the belief change.", Press::Play),
            step("Train the agent.", Press::Train),
            step("See whether earlier observations matter.", Press::Tab(TabId::Markov)),
        ],
        notice: "Acting on the latest observation alone, the agent earns {agent.return} an episode.".to_owned(),
        ..Lesson::default()
    }
}
