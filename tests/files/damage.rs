//! Whatever is done to a file, its reader refuses it or gives something that runs.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use markov_lab::{
    experiment::{Experiment, Run, RunResult},
    files::{FileError, export, link, saved, scene},
    learn::QTable,
};
use proptest::{prelude::*, sample::Index};

use crate::{AGENT, LINK, SCENE, seeded};

const NUMBERS: &[&str] =
    &["0", "1", "2", "7", "-1", "0.5", "1e99", "1e308", "NaN", "inf", "-inf", "4294967295", "18446744073709551615"];
const SCRAPS: &[&str] =
    &["", "(", ")", "[", "]", "{", ",", ":", "\"", "\\", "//", "/*", "\n", "\r", "\0", "é", "S", "#"];

#[derive(Clone, Debug)]
enum Damage {
    /// Replaces a number, which keeps the syntax whole and so reaches the checks behind it.
    Number(Index, &'static str),
    Splice(Index, usize, &'static str),
    DropLine(Index),
    RepeatLine(Index),
}

fn damage() -> impl Strategy<Value = Vec<Damage>> {
    let one = prop_oneof![
        5 => (any::<Index>(), prop::sample::select(NUMBERS)).prop_map(|(at, number)| Damage::Number(at, number)),
        2 => (any::<Index>(), 0..4usize, prop::sample::select(SCRAPS)).prop_map(|(at, cut, scrap)| Damage::Splice(at, cut, scrap)),
        1 => any::<Index>().prop_map(Damage::DropLine),
        1 => any::<Index>().prop_map(Damage::RepeatLine),
    ];
    prop::collection::vec(one, 1..3)
}

fn damaged(text: &str, damage: &[Damage]) -> String {
    let is_numeric = |symbol: char| symbol.is_ascii_digit() || matches!(symbol, '.' | '-');
    damage.iter().fold(text.to_owned(), |text, damage| {
        let mut pieces: Vec<&str> = match damage {
            Damage::Number(..) => text.split_inclusive(|symbol| !is_numeric(symbol)).collect(),
            Damage::Splice(..) => text.split_inclusive(|_| true).collect(),
            _ => text.split_inclusive('\n').collect(),
        };
        match *damage {
            _ if pieces.is_empty() => {}
            Damage::Number(at, number) => {
                let numbers: Vec<usize> = (0..pieces.len()).filter(|&it| pieces[it].starts_with(is_numeric)).collect();
                let at = numbers.get(at.index(numbers.len().max(1))).copied().unwrap_or(0);
                pieces.splice(at..=at, [number, pieces[at].trim_start_matches(is_numeric)]);
            }
            Damage::Splice(at, cut, scrap) => {
                let at = at.index(pieces.len());
                pieces.splice(at..(at + cut).min(pieces.len()), [scrap]);
            }
            Damage::DropLine(at) => drop(pieces.remove(at.index(pieces.len()))),
            Damage::RepeatLine(at) => pieces.insert(at.index(pieces.len()), pieces[at.index(pieces.len())]),
        }
        pieces.concat()
    })
}

fn exercise(experiment: &Experiment, (mut run, mut table): (Run, QTable)) {
    for _ in 0..4 {
        run.advance(&mut table, u64::MAX, 500);
    }
    assert!(RunResult::of(&run, &table).score.mean_return.is_finite());
    export::npy(&run.agent.process, &table);
    let text = saved::write("again.ron", experiment, [(&run, &table)].into_iter()).unwrap();
    assert!(saved::read("again.ron", &text).unwrap().runs[0].1 == table);
}

fn exercise_afresh(experiment: &Experiment) {
    experiment.agents.iter().for_each(|agent| exercise(experiment, Run::new(agent, 1)));
}

fn assert_placed_within(error: &FileError, text: &str) {
    assert!(!error.cause.is_empty() && error.place.is_none_or(|place| place.0 <= text.lines().count() + 1), "{error}");
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_scene(damage in damage()) {
        let text = damaged(SCENE, &damage);
        scene::read("scene.ron", &text).map_or_else(|error| assert_placed_within(&error, &text), |it| exercise_afresh(&it));
    }

    #[test]
    fn a_saved_agent(damage in damage()) {
        let text = damaged(AGENT, &damage);
        match saved::read("agent.ron", &text) {
            Ok(saved) => saved.runs.into_iter().for_each(|run| exercise(&saved.experiment, run)),
            Err(error) => assert_placed_within(&error, &text),
        }
    }

    #[test]
    fn a_link_and_the_scene_inside_it(damage in damage()) {
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(damaged(SCENE, &damage).as_bytes(), 1);
        for fragment in [damaged(LINK, &damage), format!("v=1&data={}", URL_SAFE_NO_PAD.encode(packed))] {
            link::read(&fragment).iter().flatten().for_each(exercise_afresh);
        }
    }
}
