//! The best controller with a few memory states.

use markov_lab::{
    experiment::Run,
    markov::{Controller, Controllers, best_controllers},
    mdp::{ActionSet, Observed},
    plan::{Policy, Solver},
};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{
    beliefs::{observed, shared},
    enumeration::small_world,
    *,
};

/// The value of an agent that is given the memory of `controller`, and follows its policy.
fn value_in_use(plain: &Observed, controller: &Controller, gamma: f64) -> f64 {
    let given = Observed::new(plain.world.clone(), plain.observer.with_memory(controller.memory.clone())).unwrap();
    let policy = Policy::among(&given.nodes, |node| {
        let (memory, seen) = (given.memory(given.observation(node)), plain.label(plain.observation(given.state(node))));
        let reaction = controller.policy.iter().find(|row| row.memory == memory && row.observation == seen);
        reaction.map_or(given.nodes.legal(node), |row| ActionSet::from_iter([row.action]))
    });
    Solver::evaluating(&given.nodes, gamma, policy).finish(&given.nodes).unwrap().start(&given.nodes)
}

/// The controllers for the first agent of `experiment`, each of which is worth in use what it says.
fn found(experiment: &Experiment, states: u32) -> Controllers {
    let (observed, settings) = (observed(experiment), experiment.agents[0].settings);
    let found = best_controllers(observed.clone(), settings.gamma, settings.max_steps, states).finish();
    for controller in found.best.iter().filter(|_| settings.gamma < 1.0) {
        let value = value_in_use(&observed, controller, settings.gamma);
        assert!(
            (value - controller.value).abs() < 1e-8 && controller.memory.states <= controller.allowed,
            "{value}: {controller:?}"
        );
    }
    found
}

fn rounded(found: &Controllers) -> Vec<(f64, bool)> {
    found.best.iter().map(|controller| ((controller.value * 1e4).round() / 1e4, controller.is_proved)).collect()
}

#[test]
fn without_memory_one_listens_for_ever_and_three_states_reach_the_optimum() {
    let values = rounded(&found(&built_in("tiger"), 4));
    assert_eq!([values[0], values[2], values[3]], [(-20.0, true), (19.3714, true), (19.3714, true)]);
    assert!((-20.0..19.37).contains(&values[1].0) && values[1].1, "{values:?}");
}

#[test]
fn the_mazes_need_as_many_states_as_make_them_markov() {
    let key = found(&built_in("key-door"), 3);
    assert_eq!(rounded(&key), [(-0.5, true), (0.7761, true), (0.7761, true)]);
    assert_eq!((key.best[2].memory.states, key.best[2].memory.rules.len()), (2, 1));
    let checkpoints = rounded(&found(&built_in("checkpoints"), 3));
    assert!(checkpoints[1].0 < 2.5 && checkpoints[2] == (2.5239, true), "{checkpoints:?}");
}

#[test]
fn an_agent_that_sees_the_state_gains_nothing_from_memory() {
    let robot = found(&built_in("robot"), 256);
    assert!(rounded(&robot).iter().all(|&point| point == (25.4237, true)));
    assert_eq!(robot.best.last().map(|it| (it.allowed, it.memory.states)), Some((256, 1)));
}

#[test]
fn tiny_rewards_are_told_apart() {
    let text = pomdp_files::VALVES.replace(" -20", " -20e-12").replace(" -1\n", " -1e-12\n").replace(" 5", " 5e-12");
    let best = &found(&pomdp_files::open(&text).unwrap(), 2).best[1];
    assert!((best.value * 1e12 - 3.5 / 0.19).abs() < 1e-6 && best.is_proved, "{best:?}");
}

#[test]
#[ignore = "reads ../shared"]
fn on_the_shared_files_two_states_do_as_well_as_paynts() {
    for (name, none, two) in [
        ("tiger.original", -20.0, -20.0),
        ("1d", 0.95349, 0.95349),
        ("cheese", 0.65228, 3.4861),
        ("4x3", 0.44160, 1.4689),
        ("loadunload", 0.77170, 4.5633),
    ] {
        let best = found(&shared(name), 2).best;
        assert!((best[0].value - none).abs() < 1e-5 && best[0].is_proved && best[1].value >= two, "{name}: {best:?}");
    }
    assert!(found(&shared("hallway.original"), 2).best.iter().all(|controller| controller.value > 0.109));
}

/// The return within `steps` of the two-state controller whose actions and updates are the bits of `code`.
fn value_of(observed: &Observed, code: usize, gamma: f64, steps: u32) -> f64 {
    let nodes = &observed.nodes;
    let mut values = vec![[0.0; 2]; nodes.states()];
    for _ in 0..steps {
        let value = |node: u32, memory: usize| {
            let context = 2 * (observed.observation(node) as usize % 2) + memory;
            let outcomes = nodes.outcomes(node, code >> context & 1).iter();
            let later = |next: u32| {
                values[next as usize][code >> (4 + 2 * context + observed.observation(next) as usize % 2) & 1]
            };
            outcomes.map(|it| it.probability * (it.reward + gamma * later(it.next))).sum::<f64>()
        };
        values = (0..nodes.states() as u32).map(|node| [value(node, 0), value(node, 1)]).collect();
    }
    nodes.starts().map(|(share, node)| share * values[node as usize][0]).sum()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn two_states_match_trying_every_controller(world in small_world(), (gamma, steps) in prop::sample::select(vec![(0.6, 42), (1.0, 6)])) {
        let observed = Arc::new(world.seen(&[0], 1));
        let expected = (0..1 << 12).map(|code| value_of(&observed, code, gamma, steps)).fold(f64::MIN, f64::max);
        let best = best_controllers(observed.clone(), gamma, steps, 2).finish().best.remove(1);
        prop_assert!(best.is_proved && (best.value - expected).abs() < 1e-8, "{best:?} is not {expected}");
        prop_assert!(gamma == 1.0 || (value_in_use(&observed, &best, gamma) - expected).abs() < 1e-8, "{best:?}");
    }
}

#[test]
fn in_the_tigers_scene_the_counter_learns_the_optimal_policy_and_the_other_only_listens() {
    let tiger = built_in("tiger");
    let value = |agent: usize, seed: u64| {
        let (agent, table) = (&tiger.agents[agent], Run::complete(&tiger.agents[agent], seed).1);
        let observed = agent.process.finite().unwrap();
        let policy =
            Policy::among(&observed.nodes, |node| table.best(observed.observation(node)).iter().take(1).collect());
        Solver::evaluating(&observed.nodes, 0.95, policy).finish(&observed.nodes).unwrap().start(&observed.nodes)
    };
    for (agent, expected) in [(0, -20.0), (1, 19.37137)] {
        let values = Vec::from_iter((1..=20).map(|seed| value(agent, seed)));
        assert!(values.iter().filter(|&value| (value - expected).abs() < 1e-4).count() >= 19, "{values:?}");
    }
}
