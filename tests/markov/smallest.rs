//! The smallest memory of a model, and agents that use a memory.

use std::collections::BTreeMap;

use markov_lab::{
    experiment::{MemorySpec, Run, Scene},
    files::{self, automaton::Diagram, builtin, link, saved},
    markov::{
        Objective, Verdict, best_policy,
        memory::{Smallest, smallest},
    },
    mdp::{Memory, MemoryRule, Observed},
};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{
    enumeration::{Event, Weights, after, assert_replays, brute_force, openings, small_world},
    *,
};

fn search(experiment: &Experiment, features: &str) -> Smallest {
    let process = seeing(experiment, features, 1);
    smallest(process.finite().unwrap().world.clone(), process.observer()).finish()
}

fn found(experiment: &Experiment, features: &str) -> Memory {
    search(experiment, features).memory().unwrap().clone()
}

fn entering(from: u32, cell: &str, to: u32) -> MemoryRule {
    MemoryRule { from: Some(from), entered: Some(cell.to_owned()), to, ..MemoryRule::default() }
}

/// The scene called `name` with only its first agent, which has this `memory`.
fn remembering(name: &str, memory: MemorySpec) -> Experiment {
    let mut scene = built_in(name).scene;
    scene.agents.truncate(1);
    scene.agents[0].memory = Some(memory);
    Experiment::new(Scene { lesson: Default::default(), ..scene }).unwrap()
}

/// A coin that is tossed once, and looked at with some `accuracy`.
fn peeking(accuracy: f64) -> Experiment {
    let state = |coin: &str, other: &str, seen: &str| {
        let wrong = 1.0 - accuracy;
        let look = format!(r#"[(p: {accuracy}, next: "{coin}{coin}"), (p: {wrong}, next: "{coin}{other}")]"#);
        let rest = format!(r#"[(next: "{coin}-")]"#);
        let features = format!(r#""{coin}{seen}": {{"coin": "{coin}", "seen": "{seen}"}}"#);
        (format!(r#""{coin}{seen}": {{"look": {look}, "rest": {rest}}}"#), features)
    };
    let (states, features): (Vec<_>, Vec<_>) =
        ["H", "T", "-"].into_iter().flat_map(|seen| [state("H", "T", seen), state("T", "H", seen)]).unzip();
    world(&format!(
        r#"Table(start: ["H-", "T-"], states: {{{}}}, features: {{{}}})"#,
        states.join(","),
        features.join(",")
    ))
}

#[test]
fn the_key_takes_two_states_and_the_checkpoints_three() {
    let key = found(&built_in("key-door"), "position");
    assert_eq!(key, Memory { states: 2, rules: vec![entering(0, "r0c0", 1)] });
    assert_eq!(key.summary(), "Remember whether you have been to r0c0.");
    let progress = found(&built_in("checkpoints"), "position");
    assert_eq!(progress, Memory { states: 3, rules: vec![entering(0, "r2c0", 1), entering(1, "r0c3", 2)] });
}

#[test]
fn in_the_t_maze_the_cue_earns_all_there_is_and_counting_only_predicts_better() {
    let maze = built_in("t-maze");
    assert_eq!(found(&maze, "view").states, 2 * 10);
    let verdicts = Vec::from_iter(maze.agents.iter().map(|agent| checked(&agent.process).verdict));
    assert_eq!(verdicts, [Verdict::NotMarkov, Verdict::NotMarkov, Verdict::Markov]);
    for (agent, earned) in maze.agents.iter().zip([(4.0 - 0.1) / 2.0, 4.0, 4.0]) {
        for seed in 101..=108 {
            let (run, table) = Run::complete(agent, seed);
            let shortfall = earned - run.score(&table).mean_return;
            // With no memory, Q-learning now and then ends on a policy that never turns.
            assert!(shortfall > -1e-9 && (shortfall < 1e-9 || &*agent.name == "forget"), "{} {seed}", agent.name);
        }
    }
}

#[test]
fn a_markov_observation_has_nothing_to_remember() {
    for (scene, features) in [("key-door", "position,key"), ("frozen-lake", "position"), ("pong", "x,y,vx,vy,paddle")] {
        assert_eq!(found(&built_in(scene), features), Memory::NONE, "{scene}");
    }
}

#[test]
fn slip_and_open_rooms_add_no_rule() {
    let rooms = world(r#"Grid(map: ["S....#..", "..K..D..", ".....#.G"], slip: 0.3)"#);
    assert_eq!(found(&rooms, "position").rules, [entering(0, "r1c2", 1)]);
    let errand = world(r#"Grid(map: ["A...B", ".....", "..S..", ".###C"], slip: 0.2)"#);
    assert_eq!(found(&errand, "position").rules, [entering(0, "r0c0", 1), entering(1, "r0c4", 2)]);
}

#[test]
fn a_difference_that_shows_only_far_away_is_found() {
    let corridor = world(&format!(r#"Grid(map: ["KS{}DG"], slip: 0.2)"#, ".".repeat(120)));
    assert_eq!(found(&corridor, "position").rules, [entering(0, "r0c0", 1)]);
}

#[test]
fn pong_takes_a_state_for_each_velocity_and_one_for_not_knowing() {
    assert_eq!(found(&built_in("pong"), "x,y,paddle").states, 5);
    let paddle = found(&built_in("pong"), "x,y,vx,vy");
    assert_eq!((paddle.states, paddle.rules.len()), (11, 20), "the paddle's place is a count of the moves");
}

#[test]
fn a_belief_that_creeps_towards_certainty_is_not_taken_for_a_finite_memory() {
    for accuracy in [0.6, 0.85, 0.999] {
        let Smallest::Infinite { cycle } = search(&peeking(accuracy), "seen") else { panic!("{accuracy}") };
        assert!(cycle[0].starts_with("taking look"), "{cycle:?}");
    }
    assert_eq!(found(&peeking(1.0), "seen").states, 3);
    assert_eq!(found(&peeking(0.5), "seen").states, 1);
}

#[test]
fn a_memory_may_follow_an_exact_reward_but_not_a_noisy_one() {
    let table = |deviation: f64| {
        let state = |name: &str, mean: f64| {
            format!(r#""{name}": {{"pull": [(next: "{name}", reward: {mean:?}, deviation: {deviation:?})]}}"#)
        };
        format!(r#"Table(start: ["rich", "poor"], states: {{{}, {}}})"#, state("rich", 1.0), state("poor", 0.0))
    };
    let exact = found(&world(&table(0.0)), "");
    assert_eq!(exact.summary(), "Remember which came first, if any: being paid 1; being paid 0.");
    let noisy = world(&table(1.0));
    assert_eq!(search(&noisy, ""), Smallest::NoisyRewards);
    assert!(Process::new(&noisy.world, seeing(&noisy, "", 1).observer().with_memory(exact), None).is_err());
}

#[test]
fn with_its_memory_the_failing_agent_succeeds_by_the_best_route() {
    for (scene, steps) in [("key-door", 9.0), ("checkpoints", 13.0)] {
        let agent = remembering(scene, MemorySpec::Auto).agents.remove(0);
        assert_eq!(checked(&agent.process).verdict, Verdict::Markov);
        for seed in 1..=5 {
            let (run, table) = Run::complete(&agent, seed);
            let score = run.score(&table);
            assert_eq!((score.success_rate, score.mean_steps), (Some(1.0), steps), "{scene} {seed}");
        }
        let best = best_policy(agent.process.clone(), agent.settings.limit(), Objective::Success).finish();
        assert_eq!(best.unwrap().value, 1.0);
    }
}

#[test]
fn half_a_memory_is_refuted_by_histories_that_can_be_replayed() {
    let half = Memory { states: 2, rules: vec![entering(0, "r2c0", 1)] };
    for frames in [1, 2] {
        let mut scene = remembering("checkpoints", MemorySpec::Rules(half.clone())).scene;
        scene.agents[0].frames = frames;
        let process = Experiment::new(scene).unwrap().agents.remove(0).process;
        let report = checked(&process);
        assert_eq!((report.verdict, &report.repairs.as_ref().unwrap().features), (Verdict::NotMarkov, &vec![vec![2]]));
        assert_replays(process.finite().unwrap(), &report);
    }
}

#[test]
fn a_memory_survives_a_scene_file_a_link_and_a_saved_agent() {
    let rules = Memory { states: 2, rules: vec![MemoryRule { moved: true, ..entering(0, "r0c0", 1) }] };
    assert_eq!(files::memory::read("m", &files::memory::write(&rules)).unwrap(), rules);
    for memory in [MemorySpec::Auto, MemorySpec::Rules(rules)] {
        let experiment = remembering("key-door", memory);
        assert_eq!(scene::read("s", &scene::write(&experiment.scene)).unwrap().scene, experiment.scene);
        assert_eq!(link::read(&link::write(&experiment.scene)).unwrap().unwrap().scene.agents, experiment.scene.agents);
        let (run, table) = Run::complete(&experiment.agents[0], 3);
        let text = saved::write("a", &experiment, [(&run, &table)].into_iter()).unwrap();
        assert!(text.contains(r#""r0c3 memory=1""#));
        assert_eq!(saved::read("a", &text).unwrap().runs[0].1, table);
    }
    assert!(!scene::write(&builtin::find("pong").unwrap().scene()).contains("memory:"));
}

/// A saved agent with `memory: Auto` names its rows by the states of a memory that is found again on opening it.
#[test]
fn the_numbering_of_states_is_pinned() {
    let table = |name: &str| {
        let experiment = remembering(name, MemorySpec::Auto);
        let process = &experiment.agents[0].process;
        let nodes = process.finite().unwrap();
        let states = (0..nodes.nodes.states() as u32).map(|node| u64::from(nodes.memory(nodes.observation(node))));
        states.fold(0u64, |hash, state| (hash * 31 + state) % 1_000_003)
    };
    assert_eq!(["key-door", "checkpoints", "pong"].map(table), [84_385, 926_927, 40_639]);
}

#[test]
fn the_first_rule_that_fits_applies_and_part_of_a_label_is_enough() {
    let text = r#"Memory(version: 1, states: 4, rules: [
        (from: 0, seen: "city=New York", action: "wait", to: 0),
        (seen: "city=New York", to: 1),
        (from: 1, entered: "rain", moved: true, to: 2),
        (paid_above: 1, paid_at_most: 2, to: 3),
    ])"#;
    let labels = ["city=New York sky=sun", "city=New sky=sun", "city=New sky=rain"];
    let memory = files::memory::read("m", text).unwrap().compile(labels, ["wait", "go"]);
    memory.check_names().unwrap();
    let steps = [
        (0, 0, 0, 1, 2.0),
        (0, 0, 1, 1, 2.0),
        (0, 1, 1, 1, 2.0),
        (0, 1, 1, 1, 1.0),
        (1, 1, 0, 2, 0.0),
        (1, 2, 0, 2, 0.0),
    ];
    let next = steps.map(|(state, seen, action, entered, reward)| memory.step(state, seen, action, entered, reward));
    assert_eq!(next, [0, 1, 3, 0, 2, 1]);
}

#[test]
fn a_memory_of_a_plain_shape_is_told_in_one_sentence() {
    for (states, rules, summary) in [
        (2, r#"(entered: "a", to: 1)"#, "Remember whether you have been to a."),
        (2, r#"(seen: "a", to: 1)"#, "Remember whether you have seen a."),
        (2, r#"(seen: "a", action: "b", to: 1)"#, "Remember whether this has happened: taking b at a."),
        (2, r#"(entered: "a", paid: 1, to: 1)"#, "Remember whether this has happened: entering a and being paid 1."),
        (
            2,
            r#"(from: 0, action: "flip", to: 1), (from: 1, action: "flip", to: 0)"#,
            "an odd number of times: taking flip.",
        ),
        (2, r#"(seen: "a", to: 1), (paid: 1, to: 0)"#, "has happened: seeing a. Forget it after this: being paid 1."),
        (
            3,
            "(from: 0, paid: 1, to: 1), (from: 1, paid: 1, to: 2)",
            "Count how often this happens, up to 2: being paid 1.",
        ),
        (3, r#"(from: 0, entered: "a", to: 1), (from: 1, entered: "b", to: 2)"#, "have been to, in order: a, b."),
        (3, r#"(from: 0, entered: "a", to: 1), (from: 1, action: "b", to: 2)"#, "order: entering a, then taking b."),
        (3, "(from: 0, to: 1), (from: 1, to: 2), (from: 2, to: 0)", "start again from 0 at 3: any step."),
        (
            3,
            r#"(from: 0, entered: "a", to: 1), (from: 1, entered: "b", to: 2), (from: 2, entered: "c", to: 0)"#,
            "round: a, b, c.",
        ),
        (3, r#"(seen: "a", to: 1), (seen: "b", to: 2)"#, "which came last, if any: seeing a; seeing b."),
        (2, r#"(from: 0, seen: "a", to: 0), (from: 0, to: 1)"#, "A memory of 2 states, with 2 rules."),
    ] {
        let memory =
            files::memory::read("m", &format!("Memory(version: 1, states: {states}, rules: [{rules}])")).unwrap();
        assert!(memory.summary().contains(summary), "{}", memory.summary());
        assert!(memory.meanings().is_none_or(|meanings| meanings.len() == states));
    }
}

#[test]
fn a_bad_memory_gets_its_line_and_cause() {
    for (memory, cause) in [
        (r#"Rules(states: 2, rules: [(entered: "r0c9", to: 1)])"#, "unknown observation `r0c9`"),
        (r#"Rules(states: 2, rules: [(action: "lft", to: 1)])"#, "did you mean `left`"),
        ("Rules(states: 2, rules: [(to: 2)])", "rule 1 names state 2"),
        ("Rules(states: 2, rules: [(paid: NaN, to: 1)])", "not a finite number"),
        ("Rules(states: 2, rules: [(paid_above: 1, paid_at_most: 1, to: 1)])", "no reward meets"),
        ("Rules(states: 0)", "states must be from 1 to 256"),
    ] {
        let text = format!(
            "(version: 1, name: \"a\", world: Grid(map: [\"SG\"]), agents: [(name: \"a\",\nmemory: {memory})])"
        );
        let error = scene::read("a.ron", &text).err().unwrap();
        assert!(error.cause.contains(cause) && error.place.unwrap().0 == 2, "{error}");
    }
}

/// What a history predicts: the probability of every future of up to `steps` steps, rounded so as to be compared.
fn futures(observed: &Observed, weights: &Weights, total: f64, steps: usize) -> Vec<(usize, usize, Event, i64)> {
    let mut all = Vec::new();
    for action in (0..2).filter(|_| steps > 0) {
        for (event, next) in after(observed, weights, action) {
            all.push((
                steps,
                action,
                event,
                (next.values().sum::<f64>() / total * 999_999_937.0 + 0.123).round() as i64,
            ));
            all.extend(futures(observed, &next, total, steps - 1));
        }
    }
    all
}

/// The most different predictions at one observation, by trying every history until there are `enough`.
fn most_predictions(observed: &Observed, enough: usize) -> usize {
    let (mut known, mut histories) =
        (BTreeMap::<u32, Vec<_>>::new(), std::collections::VecDeque::from_iter(openings(observed)));
    while let Some((observation, weights)) = histories.pop_front() {
        // Four states that differ at all differ within three steps.
        let (prediction, known) =
            (futures(observed, &weights, weights.values().sum(), 3), known.entry(observation).or_default());
        if !known.contains(&prediction) && known.len() < enough {
            known.push(prediction);
            let events = (0..2).flat_map(|action| after(observed, &weights, action));
            histories.extend(events.filter(|(event, _)| !event.2).map(|(event, next)| (event.0, next)));
        }
    }
    known.values().map(Vec::len).max().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn in_random_worlds_the_states_are_as_many_as_brute_force_counts(world in small_world(), both in any::<bool>()) {
        const ENOUGH: usize = 8;
        let observed = world.seen(if both { &[0, 1] } else { &[0] }, 1);
        let answer = smallest(observed.world.clone(), &observed.observer).finish();
        let claimed = answer.at_least().map_or(ENOUGH, |states| ENOUGH.min(states as usize));
        prop_assert!(matches!(answer, Smallest::Found(_) | Smallest::Infinite { .. } | Smallest::TooManyStates), "{:?}", answer);
        prop_assert_eq!(claimed, most_predictions(&observed, ENOUGH), "{:?}", answer);
        if let Smallest::Found(memory) = answer {
            let remembering = Observed::new(observed.world.clone(), observed.observer.with_memory(memory)).unwrap();
            prop_assert!(brute_force(&remembering, 3).0.is_empty());
        }
    }

    #[test]
    fn any_memory_is_drawn_within_its_room_with_its_states_apart(
        states in 1..14u32,
        rules in prop::collection::vec((prop::option::of(0..14u32), 0..14u32, "[a-z <&\"]{0,30}"), 0..20),
        room in (150.0..900.0f32, 100.0..500.0f32),
    ) {
        let rule = |(from, to, name): (Option<u32>, u32, String)| {
            MemoryRule { from: from.map(|from| from % states), ..entering(0, &name, to % states) }
        };
        let memory = Memory { states, rules: rules.into_iter().map(rule).collect() };
        let diagram = Diagram::fit(&memory, room.into()).unwrap();
        let is_inside = |point: bevy::math::Vec2| point.cmpge(bevy::math::Vec2::ZERO).all() && point.cmple(diagram.size).all();
        for (index, state) in diagram.states.iter().enumerate() {
            prop_assert!(is_inside(state - diagram.radius) && is_inside(state + diagram.radius));
            prop_assert!(diagram.states[..index].iter().all(|other| other.distance(*state) > 2.0 * diagram.radius));
        }
        prop_assert!(diagram.edges.iter().all(|edge| is_inside(edge.at(0.5))));

        let svg = files::automaton::svg(&memory).unwrap();
        let (mut reader, mut circles) = (quick_xml::Reader::from_str(&svg), 0);
        loop {
            match reader.read_event().unwrap() {
                quick_xml::events::Event::Empty(tag) if tag.name().as_ref() == b"circle" => circles += 1,
                quick_xml::events::Event::Text(text) => drop(text.unescape().unwrap()),
                quick_xml::events::Event::Eof => break,
                _ => {}
            }
        }
        prop_assert_eq!(circles, states);
    }
}
