//! Tile coding: its geometry, its updates, its limits, and the two scenes that use it.

use markov_lab::{
    experiment::{Agent, Experiment, Run, RunResult},
    files::{export, link, saved, scene},
    learn::{Algorithm, Evaluation, Exploration, Tabular, Tiled, Trainer, ValueFunction},
    mdp::{ActionSet, Point, State, Streams},
};
use proptest::prelude::*;
use rayon::prelude::*;

use crate::{assert_near, builtin, seeded};

const CAR: &str = "MountainCar()";
const POLE: &str = "CartPole()";

fn read(world: &str, agent: &str, training: &str) -> Result<Experiment, String> {
    let text =
        format!(r#"(version: 1, name: "t", world: {world}, training: ({training}), agents: [(name: "a", {agent})])"#);
    scene::read("test", &text).map_err(|fault| fault.to_string())
}

fn tiled(world: &str, agent: &str, training: &str) -> Agent {
    read(world, agent, training).unwrap().agents.remove(0)
}

/// The rows of the book's 8 tilings of the car, each of 9 × 9 tiles, by the usual formula.
fn textbook_tiles([x, v, ..]: Point) -> [usize; 8] {
    std::array::from_fn(|k| {
        let tile = |share: f64, shift: usize| (share.min(1.0 - 1e-9) * 8.0 + (shift % 8) as f64 / 8.0) as usize;
        (k * 9 + tile((x + 1.2) / 1.8, k)) * 9 + tile((v + 0.07) / 0.14, 3 * k)
    })
}

fn active(agent: &Agent, point: Point) -> Vec<usize> {
    let mut rows = Vec::new();
    agent.process.for_each_row_in(State::Continuous(point), &mut |row| rows.push(row as usize));
    rows
}

#[test]
fn the_trainer_equals_a_plain_loop_over_the_textbooks_tiles() {
    for (algorithm, lambda) in [("sarsa", 0.0), ("sarsa-lambda", 0.8)] {
        let training = format!(
            r#"algorithm: "{algorithm}", lambda: {lambda}, alpha: 0.5, gamma: 1, episodes: 12, max_steps: 400"#
        );
        let agent = tiled(CAR, "tilings: 8", &training);
        let (mut starts, mut draws) = (Streams::Starts.of(5), Streams::Steps.of(5));
        let mut weights = vec![[0.0; 3]; 8 * 81];
        let q =
            |weights: &[[f64; 3]], at, action| textbook_tiles(at).iter().map(|&row| weights[row][action]).sum::<f64>();
        let choose = |weights: &[[f64; 3]], at, draw: markov_lab::mdp::Draw| {
            let best = (0..3).map(|action| q(weights, at, action)).fold(f64::MIN, f64::max);
            let among = (0..3).filter(|&action| draw.exploration() < 0.1 || q(weights, at, action) == best);
            among.collect::<ActionSet>().pick(draw.pick())
        };
        for _ in 0..12 {
            let (mut at, mut traces) = (agent.process.start(starts.draw()), vec![[0.0; 3]; 8 * 81]);
            let mut action = choose(&weights, at.point, draws.peek());
            for _ in 0..400 {
                let outcome = agent.process.step(at, action, draws.draw().chance());
                let next = choose(&weights, outcome.next.point, draws.peek());
                let future = if outcome.ended { 0.0 } else { q(&weights, outcome.next.point, next) };
                let change = 0.5 / 8.0 * (outcome.reward + future - q(&weights, at.point, action));
                textbook_tiles(at.point).into_iter().for_each(|row| traces[row][action] = 1.0);
                for (weight, trace) in weights.as_flattened_mut().iter_mut().zip(traces.as_flattened_mut()) {
                    (*weight, *trace) = (*weight + change * *trace, *trace * lambda);
                }
                if traces.as_flattened().iter().any(|&trace| 0.0 < trace && trace < 5e-5) {
                    traces.as_flattened_mut().iter_mut().filter(|trace| **trace < 1e-4).for_each(|trace| *trace = 0.0);
                }
                if outcome.ended {
                    break;
                }
                (at, action) = (outcome.next, next);
            }
        }
        let trained = Vec::from_iter(Run::complete(&agent, 5).1.all_entries().iter().map(|entry| entry.value));
        assert!(trained == weights.as_flattened(), "{algorithm}");
    }
}

#[test]
fn one_update_reaches_a_neighbour_in_proportion_to_the_tiles_that_they_share() {
    let agent = tiled(CAR, "tiles: (8, 8)", r#"algorithm: "sarsa", alpha: 0.5, gamma: 0.5, initial_q: 6"#);
    let (mut run, mut table) = Run::new(&agent, 1);
    let step = run.trainer.step(&agent.process, &mut table);
    // 6 + 0.5 × (−1 + 0.5 × 6 − 6)
    assert_eq!(step.update.map(|update| (update.old, update.new)), Some((6.0, 4.0)));
    let values = Tabular { process: &agent.process, table: &table };
    for eighths in 0..=9 {
        let point = [step.from.point[0] + f64::from(eighths) * 1.8 / 64.0, 0.0, 0.0, 0.0];
        let found = values.at(State::Continuous(point)).unwrap();
        assert_eq!(found.q(step.decision.choice.action), 6.0 - 2.0 * f64::from(8 - eighths.min(8)) / 8.0);
        assert_eq!((found.value, found.is_visited()), (6.0, eighths < 8));
    }
}

#[test]
fn each_method_bootstraps_from_its_own_next_value() {
    for algorithm in Tiled::ALGORITHMS {
        let agent = tiled(POLE, "tilings: 5", &format!(r#"algorithm: "{algorithm}", epsilon: 0.4"#));
        let (mut run, mut table) = Run::new(&agent, 1);
        for _ in 0..300 {
            let before = table.clone();
            let step = run.trainer.step(&agent.process, &mut table);
            if step.over {
                continue;
            }
            let values = Tabular { process: &agent.process, table: &before };
            let next = values.observed(step.outcome.next.observation).unwrap();
            let expected = match algorithm {
                Algorithm::QLearning => next.value,
                Algorithm::ExpectedSarsa => 0.6 * next.value + 0.2 * (next.q(0) + next.q(1)),
                _ => next.q(run.trainer.clone().decide(&table).choice.action),
            };
            let (update, after) = (step.update.unwrap(), Tabular { table: &table, ..values });
            assert_near(update.next_value, expected, 1e-12);
            assert_near(
                after.observed(step.from.observation).unwrap().q(step.decision.choice.action),
                update.new,
                1e-12,
            );
        }
    }
}

#[test]
fn seeds_give_their_pinned_weights() {
    let cases = [
        (CAR, "tilings: 8", "sarsa"),
        (POLE, "tilings: 3", "sarsa-lambda"),
        (POLE, r#"observe: ["angle"], frames: 3, tiles: (5)"#, "q-learning"),
    ];
    let found = cases.map(|(world, agent, algorithm)| {
        Run::complete(&tiled(world, agent, &format!(r#"algorithm: "{algorithm}", episodes: 40, curve_points: 1"#)), 1)
            .1
            .fingerprint()
    });
    assert_eq!(found, ["fee88ae36b1cbca4", "b2e27d730ad7e008", "1d99e1edc6640a2e"]);
}

#[test]
fn divergence_is_reported_and_every_weight_stays_finite() {
    let training =
        r#"algorithm: "q-learning", alpha: 1, gamma: 1, epsilon: 0.5, episodes: 500, max_steps: 1000, curve_points: 1"#;
    let experiment = read(CAR, "tiles: (2)", training).unwrap();
    let (run, table) = Run::complete(&experiment.agents[0], 1);
    assert!(RunResult::of(&run, &table).diverged);
    let steady = tiled(CAR, "tiles: (2)", &training.replace("q-learning", "sarsa"));
    assert!(!steady.has_diverged(&Run::complete(&steady, 1).1));
    assert!(table.all_entries().iter().all(|entry| entry.value.is_finite()));
    let text = saved::write("agent.ron", &experiment, [(&run, &table)].into_iter()).unwrap();
    assert!(saved::read("agent.ron", &text).unwrap().runs[0].1 == table);
}

#[test]
fn what_cannot_work_is_refused_with_its_cause() {
    for (world, agent, training, cause) in [
        ("Taxi()", "tilings: 8", "", "only a continuous world can be tiled"),
        (CAR, "tilings: 8, resolution: (10, 100)", "", "only one of the two"),
        (CAR, "tilings: 0", "", "tilings must be from 1 to 32"),
        (CAR, "tiles: (8, 8, 8)", "", "one such for each of position, velocity"),
        (CAR, "tiles: (0, 8)", "", "from 1 to 1000"),
        (CAR, "tiles: (4000000000, 8)", "", "from 1 to 1000"),
        (POLE, "tilings: 8, frames: 2", "", "more than 500000 tiles"),
        (POLE, "tilings: 32, tiles: (9)", "", "needs 36 bits"),
        (CAR, "tilings: 8", r#"algorithm: "dyna-q""#, "dyna-q does not work with tiles"),
        (CAR, "tilings: 8", r#"exploration: "ucb""#, "ucb does not work with tiles"),
        (CAR, "tilings: 8", r#"alpha: "1/n""#, "1/n does not work with tiles"),
    ] {
        let fault = read(world, agent, training).err().unwrap_or_default();
        assert!(fault.contains(cause), "{agent} {training}: {fault}");
    }
}

#[test]
fn an_export_holds_the_weights_by_tiling_and_tile() {
    let agent = tiled(CAR, "tilings: 4, tiles: (8, 2)", "episodes: 3");
    let table = Run::complete(&agent, 1).1;
    assert_eq!(export::npy(&agent.process, &table).0, [4, 9, 3, 3]);
    let csv = String::from_utf8(export::csv(&agent.process, &table)).unwrap();
    assert!(csv.contains(&format!("\"(2, 3, 1)\",2,{}\n", table.get(2 * 27 + 3 * 3 + 1, 2))), "{csv}");
}

/// The results of `agent` under so many `seeds`, none of which was used in choosing its settings.
fn fresh_results(agent: &Agent, seeds: u64) -> Vec<RunResult> {
    let mut agent = agent.clone();
    agent.settings.curve_points = 1;
    let result = |seed| {
        let (run, table) = Run::complete(&agent, 7000 + seed);
        RunResult::of(&run, &table)
    };
    (0..seeds).into_par_iter().map(result).collect()
}

fn mean_steps(agent: &Agent, seeds: u64) -> f64 {
    fresh_results(agent, seeds).iter().map(|run| run.score.mean_steps).sum::<f64>() / seeds as f64
}

#[test]
fn the_tiled_car_takes_about_117_steps_by_episode_500_and_the_grid_far_more() {
    let last_fifty = |agent: &Agent, seed: u64| {
        let (mut trainer, mut table) = (Trainer::new(&agent.process, agent.settings, seed), agent.process.table(0.0));
        let [before, after] = [450, 500].map(|episodes| {
            trainer.train(&agent.process, &mut table, episodes, u64::MAX);
            trainer.progress().steps
        });
        (after - before) as f64 / 50.0
    };
    let agents = builtin("tiles").agents;
    let mean =
        |agent: &Agent, seeds: u64| (0..seeds).map(|seed| last_fifty(agent, 7000 + seed)).sum::<f64>() / seeds as f64;
    assert_near(mean(&agents[1], 30), 117.0, 4.0);
    assert!(mean(&agents[0], 3) > 300.0);
}

#[test]
fn the_pole_stays_up_only_for_an_agent_that_sees_motion() {
    assert_balances(3);
}

#[test]
#[ignore = "slow without --release"]
fn the_pole_stays_up_only_for_an_agent_that_sees_motion_over_100_seeds() {
    assert_balances(100);
}

fn assert_balances(seeds: u64) {
    let experiment = builtin("cart-pole");
    let mut scene = experiment.scene.clone();
    scene.set(None, "still.frames", "2").unwrap();
    let repaired = experiment.edited(scene).unwrap().agents.remove(1);
    let [full, still, repaired] =
        [&experiment.agents[0], &experiment.agents[1], &repaired].map(|it| mean_steps(it, seeds));
    assert!(full >= 475.0 && still < 60.0 && repaired >= 475.0, "{full}, {still}, {repaired}");
}

/// The keys of an agent with tiles, over the car or else the pole.
fn any_agent() -> impl Strategy<Value = (&'static str, String)> {
    let car = [r#"["position", "velocity"]"#, r#"["velocity", "noise"]"#, "[]"].map(|seen| (CAR, seen));
    let pole = [r#"["angle"]"#, r#"["position", "angular_velocity"]"#].map(|seen| (POLE, seen));
    (prop::sample::select([&car[..], &pole].concat()), 1..=2, prop_oneof![Just(8), 1..=12], 1..=4).prop_map(
        |((world, seen), frames, tilings, tiles)| {
            (world, format!("observe: {seen}, frames: {frames}, tilings: {tilings}, tiles: ({tiles})"))
        },
    )
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_active_tiles_are_the_textbooks(points in prop::collection::vec((-1.2..0.6, -0.07..0.07), 50)) {
        let agent = tiled(CAR, "tilings: 8", "");
        for point in points.into_iter().chain([(-1.2, -0.07), (0.6, 0.07), (-0.5, 0.0)]).map(|(x, v)| [x, v, 0.0, 0.0]) {
            prop_assert_eq!(active(&agent, point), textbook_tiles(point));
        }
    }

    #[test]
    fn any_number_of_tilings_has_its_edges_evenly_spaced(tilings in 1..=32u32, tiles in 1..=3u32, feature in 0..4usize) {
        let agent = tiled(POLE, &format!("tilings: {tilings}, tiles: ({tiles})"), "");
        let (bound, slices) = ([2.4, 2.5, 12f64.to_radians(), 2.5][feature], tilings * tiles);
        let in_slice = |slice: u32| {
            let value = bound * (2.0 * (f64::from(slice) + 0.5) / f64::from(slices) - 1.0);
            active(&agent, std::array::from_fn(|it| if it == feature { value } else { 0.01 }))
        };
        for slice in 1..slices {
            prop_assert_eq!(in_slice(slice - 1).iter().zip(in_slice(slice)).filter(|(a, b)| *a != b).count(), 1);
        }
    }

    #[test]
    fn steps_saves_and_links_never_change_a_run(
        (world, keys) in any_agent(),
        algorithm in prop::sample::select(&Tiled::ALGORITHMS[..]),
        exploration in prop::sample::select(&[Exploration::EpsilonGreedy, Exploration::Softmax][..]),
        seed: u64,
        steps in prop::collection::vec(0..70u64, 1..4),
    ) {
        let training = format!(r#"algorithm: "{algorithm}", exploration: "{exploration}", episodes: 30, max_steps: 30, curve_points: 1"#);
        let experiment = read(world, &keys, &training).unwrap();
        let (agent, text) = (&experiment.agents[0], |(run, table): &(Run, _)| {
            saved::write("agent.ron", &experiment, [(run, table)].into_iter()).unwrap()
        });
        let mut pair = Run::new(agent, seed);
        pair.0.settle(&pair.1, u64::MAX);
        for steps in steps {
            for _ in 0..steps {
                let observation = pair.0.trainer.step(&agent.process, &mut pair.1).from.observation;
                let tiled = agent.process.tiled().unwrap();
                prop_assert_eq!(tiled.observation_named(&tiled.observation_label(observation)), Some(observation));
            }
            pair = saved::read("agent.ron", &text(&pair)).unwrap().runs.remove(0);
        }
        while !pair.0.advance(&mut pair.1, u64::MAX, 97) {}
        let linked = link::read(&link::write(&experiment.scene)).unwrap().unwrap();
        prop_assert!(text(&pair) == text(&Run::complete(&linked.agents[0], seed)));
        prop_assert_eq!(pair.0.score(&pair.1), Evaluation::score(&agent.process, &pair.1, agent.settings.limit()));
    }
}
