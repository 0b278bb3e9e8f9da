//! Cassandra's `.pomdp` files: every way to write one, and every way to get one wrong.

use markov_lab::{
    experiment::Run,
    files::{FileError, link, saved},
    mdp::Rule,
    worlds::pomdp::{Moment, Pomdp},
};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

use crate::*;

pub const VALVES: &str = "\
# One of two valves leaks.
discount: 0.9
values: reward
states: a b
actions: probe fix-a fix-b
observations: hiss-a hiss-b
start: uniform
T: probe identity
T: fix-a uniform
T: fix-b uniform
O: * uniform
O: probe
1 0
0 1
R: * : * : * : * -20
R: probe : * : * : * -1
R: fix-a : a : * : * 5
R: fix-b : b : * : * 5
";

pub fn open(text: &str) -> Result<Experiment, FileError> {
    scene::read("valves.pomdp", text)
}

fn changed(old: &str, new: &str) -> String {
    assert!(VALVES.contains(old), "{old}");
    VALVES.replacen(old, new, 1)
}

fn rule(text: &str) -> Pomdp {
    open(text).unwrap_or_else(|fault| panic!("{fault}\n{text}")).world.downcast::<Pomdp>().unwrap().rule.clone()
}

/// What may follow `action` in `state`: probability, next state, observation and reward.
fn outcomes(rule: &Pomdp, state: u32, action: usize) -> Vec<(f64, u32, Option<u32>, f64)> {
    let outcomes = rule.outcomes(Moment { state, observation: None }, action);
    outcomes.iter().map(|it| (it.probability, it.next.state, it.next.observation, it.reward)).collect()
}

#[test]
fn every_way_to_write_a_world_gives_the_same_world() {
    let all = |rule: &Pomdp| Vec::from_iter((0..6).map(|pair| outcomes(rule, pair / 3, pair as usize % 3)));
    let expected = all(&rule(VALVES));
    assert_eq!(expected[3], [(1.0, 1, Some(1), -1.0)]);
    assert_eq!(expected[1][2], (0.25, 1, Some(0), 5.0));
    let costs = VALVES.replace("reward", "cost").replace(" -20", " 20").replace(" -1", " 1").replace(" 5", " -5");
    let counted = changed("observations: hiss-a hiss-b", "observations:\n2");
    let whole = [
        costs,
        counted,
        VALVES.replace('\n', "\r\n"),
        VALVES.replace('\n', "\r"),
        format!("\u{feff}{VALVES}"),
        VALVES.replace(' ', "\t"),
        VALVES.replace(": ", ":").replace(" :", ":"),
    ];
    let edits = [
        ("T: probe identity", "T: probe\n1.0 0.0 0.0\n1e0"),
        ("T: probe identity", "T: 0 : a 1 0 T: 0 : 1\n0 +1"),
        ("T: probe identity", "T: * : * : * 0.5\nT: probe : * : * 0\nT: probe : a : a\n1\nT: probe : b : b 1 # sure"),
        (
            "T: probe identity",
            "T: probe uniform\nT: probe: a: a 1\nT: probe: a: b 0\nT: probe: b: b 1\nT: probe: b: a 0",
        ),
        ("T: probe identity", "T: probe : a : b 1\nT: probe : b reset\nT: * identity"),
        ("T: fix-a uniform", "T: fix-a : * uniform"),
        ("T: fix-a uniform", "T: fix-a : * 0.4999975 0.4999975"),
        ("O: probe\n1 0\n0 1", "O: probe identity"),
        ("O: probe\n1 0\n0 1", "O: probe : a 0.999995 0 O: probe : b 0 1.000005"),
        ("R: fix-a : a : * : * 5", "R: fix-a : a\n5 5\n5 5"),
        ("R: fix-a : a : * : * 5", "R: fix-a : a : * 5 5"),
        ("R: fix-a : a : * : * 5", "R: fix-a : a : b : 1 99\nR: fix-a : a : * : hiss-a 5\nR: 1 : 0 : * : 1\n5"),
        ("values: reward\n", ""),
    ];
    for text in whole.into_iter().chain(edits.map(|(old, new)| changed(old, new))) {
        assert_eq!(all(&rule(&text)), expected, "{text}");
    }
}

#[test]
fn every_way_to_write_the_start() {
    let start = |line: &str| {
        rule(&format!("states: a b c d actions: 1 observations: 1 {line} T: * identity O: * uniform")).start
    };
    for (line, expected) in [
        ("", [0.25; 4]),
        ("start: uniform", [0.25; 4]),
        ("start:\n0 0.25 0 0.75", [0.0, 0.25, 0.0, 0.75]),
        ("start: 0 1 0 0", [0.0, 1.0, 0.0, 0.0]),
        ("start: c", [0.0, 0.0, 1.0, 0.0]),
        ("start: 2", [0.0, 0.0, 1.0, 0.0]),
        ("start: a d", [0.5, 0.0, 0.0, 0.5]),
        ("start include: 0 d", [0.5, 0.0, 0.0, 0.5]),
        ("start exclude : b 2", [0.5, 0.0, 0.0, 0.5]),
    ] {
        assert_eq!(start(line), expected, "{line}");
    }
}

#[test]
fn the_discount_is_the_scenes_gamma_and_1_if_there_is_none() {
    let gamma = |line: &str| open(&changed("discount: 0.9", line)).unwrap().scene.training.gamma;
    assert_eq!(["discount: 0.9", "discount :\n1", ""].map(gamma), [0.9, 1.0, 1.0]);
}

#[test]
fn a_reward_may_depend_on_the_observation_and_a_reset_ends_the_episode() {
    let world = rule(&format!("{VALVES}R: fix-a : a : b : hiss-b 7\nT: fix-b : * reset"));
    assert_eq!(Vec::from_iter(outcomes(&world, 0, 1).iter().map(|it| it.3)), [5.0, 5.0, 5.0, 7.0]);
    let fixes = world.outcomes(Moment { state: 1, observation: None }, 2);
    assert!(fixes.iter().all(|it| it.ended && it.reward == 5.0) && !fixes.is_empty());
}

#[test]
fn keywords_can_be_names() {
    let text =
        "states: start T actions: R O observations: start uniform T: * identity O: * identity R: R : T : * : * 3";
    assert_eq!(outcomes(&rule(text), 1, 0), [(1.0, 1, Some(1), 3.0)]);
    assert_eq!(open(text).unwrap().world.description.features[1].labels, ["(start)", "start", "uniform"]);
}

#[test]
fn a_fault_gets_its_line_and_cause() {
    for (old, new, line, words) in [
        ("0.9", "1.5", Some(2), "from 0 to 1"),
        ("0.9", "0,9", Some(2), "`0,9` is not a number"),
        ("values: reward", "values: profit", Some(3), "`reward` or `cost`"),
        ("states: a b", "states: a b a", Some(4), "`a` is listed twice"),
        ("states: a b", "states: 0", Some(4), "`states` needs at least one"),
        ("states: a b", "states: -2", Some(4), "neither a count nor a name"),
        ("states: a b", "sates: a b", Some(4), "did you mean `states`"),
        ("states: a b", "", None, "no `states:` line"),
        ("start: uniform", "start: 0.5 0.4", Some(7), "sum to 0.9"),
        ("start: uniform", "start exclude: a b", Some(7), "no state to start in"),
        ("start: uniform", "start: uniform\nstates: 2", Some(8), "given twice"),
        ("T: probe", "T: prob", Some(8), "did you mean `probe`"),
        ("T: probe", "T: 3", Some(8), "`actions` has no number 3"),
        ("T: fix-b uniform", "", None, "`fix-b` in the state `a`"),
        ("T: fix-b uniform", "T: fix-b : * : a 0.6", Some(10), "sum to 0.6"),
        ("T: fix-b uniform", "T: fix-b : * : a : b 1", Some(10), "at most three"),
        ("0 1\n", "0 1 0\n", Some(12), "needs 4 values, and has 5"),
        ("0 1\n", "0.2 1\n", Some(14), "sum to 1.2"),
        ("0 1\n", "-1 2\n", Some(14), "`-1` is not a probability"),
        ("0 1\n", "nan 1\n", Some(14), "`nan` is not a number"),
        ("* -20", "* -2e20", Some(15), "within ±1e9"),
        ("R: probe : * : * : * -1", "R: probe -1", Some(16), "a reward is written"),
        ("b : * : * 5\n", "b : * :", Some(18), "must follow this colon"),
    ] {
        let fault = open(&changed(old, new)).err().unwrap();
        assert!(fault.cause.contains(words) && fault.place.map(|place| place.0) == line, "{new}: {fault}");
    }
    assert!(open("# nothing\n").err().unwrap().cause.contains("nothing in it"));
}

#[test]
fn a_huge_world_is_refused() {
    let sized = |states: &str, actions: u32, observations: u32, entries: &str| {
        format!("states: {states}\nactions: {actions}\nobservations: {observations}\n{entries}")
    };
    for text in [
        sized("99999999999999999999999", 2, 2, ""),
        sized("2", 257, 2, ""),
        sized("50000", 256, 2, ""),
        sized("50000", 2, 2, "T: * uniform"),
        sized("1000", 2, 1000, "T: * uniform O: * uniform"),
        sized("100", 2, 1000, "T: * identity O: * uniform"),
        sized("50000", 10, 1, &"T: * identity\n".repeat(1000)),
        format!("{VALVES}{}", "# padding\n".repeat(400_000)),
    ] {
        assert!(open(&text).err().unwrap().cause.contains("limit"), "{}", &text[..40]);
    }
}

#[test]
fn no_agent_may_observe_a_hidden_feature() {
    let table = |hidden: &str| {
        format!(
            r#"Table(states: {{"a": {{"go": [(next: "b")]}}, "b": {{"go": [(next: "c")]}}, "c": {{"go": [(next: "a", r: 1)]}}}},
            features: {{"a": {{"lamp": "on", "cue": "x"}}, "b": {{"lamp": "off", "cue": "x"}}, "c": {{"lamp": "off", "cue": "y"}}}}, hidden: [{hidden}])"#
        )
    };
    for (experiment, seen, hidden) in
        [(world(&table(r#""cue""#)), "lamp", "cue"), (open(VALVES).unwrap(), "observation", "state")]
    {
        assert_eq!(experiment.agents[0].process.observer().names(&experiment.world.description), [seen]);
        assert!(checked(&experiment.agents[0].process).repairs.unwrap().features.is_empty());
        let mut scene = experiment.scene.clone();
        scene.set(None, "observe", hidden).unwrap();
        assert!(experiment.edited(scene).err().unwrap().cause.contains("hides"));
    }
    let misspelled = format!(r#"(version: 1, name: "test", world: {})"#, table(r#""cues""#));
    assert!(scene::read("test.ron", &misspelled).err().unwrap().cause.contains("did you mean `cue`"));
}

#[test]
fn the_world_is_kept_in_scene_files_saved_agents_and_links() {
    let experiment = open(VALVES).unwrap();
    let (run, table) = Run::complete(&experiment.agents[0], 1);
    let agent = saved::write("agent.ron", &experiment, [(&run, &table)].into_iter()).unwrap();
    for copy in [
        scene::read("valves.ron", &scene::write(&experiment.scene)).unwrap(),
        saved::read("agent.ron", &agent).unwrap().experiment,
        link::read(&link::write(&experiment.scene)).unwrap().unwrap(),
        scene::read("standard input", VALVES).map(|copy| copy.edited(experiment.scene.clone()).unwrap()).unwrap(),
    ] {
        assert_eq!(copy.scene, experiment.scene);
        assert_eq!(Run::complete(&copy.agents[0], 1).1.fingerprint(), table.fingerprint());
    }
}

#[test]
fn in_a_scene_file_a_fault_gets_the_line_of_that_file() {
    let written = scene::write(&open(VALVES).unwrap().scene);
    for (old, new, words) in
        [("\"0 1\"", "\"0 0.5\"", "sum to 0.5"), ("\"values: reward\"", "\"discount: 0.5\"", "gamma: 0.5")]
    {
        let fault = scene::read("valves.ron", &written.replace(old, new)).err().unwrap();
        let line = written.lines().position(|line| line.contains(old)).unwrap() + 1;
        assert!(fault.cause.contains(words) && fault.place.unwrap().0 == line, "{fault}");
    }
}

const PIECES: [&str; 30] = [
    "",
    ":",
    "*",
    "\n",
    "#",
    "T:",
    "O:",
    "R:",
    "start",
    "include:",
    "states:",
    "discount:",
    "uniform",
    "identity",
    "reset",
    "a",
    "probe",
    "0",
    "1",
    "2",
    "-1",
    "0.5",
    "1e-320",
    "1e400",
    "4294967296",
    "é",
    "\u{0}",
    "\"",
    "\\",
    "cost",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_is_refused_at_one_of_its_lines_or_opens_and_can_be_saved(
        edits in vec((any::<prop::sample::Index>(), prop::sample::select(&PIECES[..]), 0..3usize), 1..4),
    ) {
        let mut words = Vec::from_iter(VALVES.split_inclusive([' ', '\n']).map(str::to_owned));
        for (place, piece, removed) in edits {
            let at = place.index(words.len());
            words.splice(at..(at + removed).min(words.len()), [format!("{piece} ")]);
        }
        let text = words.concat();
        match open(&text) {
            Ok(experiment) => prop_assert_eq!(scene::read("again.ron", &scene::write(&experiment.scene)).unwrap().scene, experiment.scene),
            Err(fault) => prop_assert!(fault.place.is_none_or(|(line, _)| (1..=text.lines().count()).contains(&line)), "{fault}"),
        }
    }
}
