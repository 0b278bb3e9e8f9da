//! Values that a separate program computed.

use markov_lab::plan::{Method, Optimum, Policy, Sampling, Solver, Sweeps};

use crate::*;

#[test]
fn every_method_finds_the_optimal_start_values() {
    for (name, gamma, expected, tolerance) in [
        ("key-door", 0.98, 0.7761445338726782, 1e-14),
        ("checkpoints", 0.98, 2.523885874181387, 1e-14),
        ("gridworld", 0.95, 0.48234917361445273, 1e-14),
        ("robot", 0.9, 25.423728813559, 1e-12),
        ("frozen-lake", 0.99, 0.5420259320, 1e-10),
        ("frozen-lake-8x8", 0.99, 0.4146403618, 1e-10),
        ("cliff", 0.99, -12.2478977001, 1e-10),
        ("taxi", 0.99, 6.3274643149, 1e-10),
    ] {
        let model = model_of(&built_in(name));
        assert_near(optimal(&model, gamma).start(&model), expected, tolerance);
        for method in [Method::ValueIteration, Method::PolicyIteration] {
            let values = Sweeps::new(&model, gamma, method, Policy::uniform(&model)).finish(&model).unwrap();
            assert_near(values.start(&model), expected, 1e-9);
        }
    }
}

#[test]
fn the_robot_has_its_values() {
    let model = model_of(&built_in("robot"));
    let (high, low, search, recharge) = (state(&model, "high"), state(&model, "low"), 0, 2);
    let best = optimal(&model, 0.9);
    assert_near(best.v(low), 22.881355932203, 1e-12);
    assert_near(best.q(&model, low, search), 21.366101694915, 1e-12);
    assert_eq!(best.best(&model, high).iter().collect::<Vec<_>>(), [search]);
    assert_eq!(best.best(&model, low).iter().collect::<Vec<_>>(), [recharge]);

    let swept = Sweeps::new(&model, 0.9, Method::PolicyEvaluation, Policy::uniform(&model)).finish(&model).unwrap();
    for values in [uniform(&model, 0.9), swept] {
        assert_near(values.v(high), 7.940298507463, 2e-12);
        assert_near(values.v(low), 5.651741293532, 2e-12);
        assert_near(values.q(&model, high, search), 9.734328358209, 2e-12);
    }
}

#[test]
fn a_discount_very_near_1_loses_no_digits() {
    let (model, gamma) = (model_of(&built_in("robot")), 1.0 - 1e-9);
    // V(high) = 3 + γ (0.8 V(high) + 0.2 γ V(high)), factored.
    let expected = 3.0 / ((1.0 - gamma) * (1.0 + 0.2 * gamma));
    assert_near(optimal(&model, gamma).start(&model) / expected, 1.0, 1e-12);
}

#[test]
fn sampled_returns_average_to_the_value() {
    let model = model_of(&built_in("robot"));
    for (action, expected) in [(None, 7.940298507463), (Some(0), 9.734328358209)] {
        let mut sampling = Sampling::new(state(&model, "high"), action, 0.9, 1);
        while !sampling.advance(&model, &Policy::uniform(&model), 10_000, 1000) {}
        // Returns spread by about 5, so this is four standard errors.
        assert_near(sampling.running_average().last().unwrap(), expected, 0.2);
    }
}

#[test]
fn the_best_score_within_the_limit() {
    for (name, success, mean_return, tolerance) in [
        ("frozen-lake", Some(0.744), 0.744, 5e-4),
        ("frozen-lake-8x8", Some(0.913), 0.913, 5e-4),
        ("cliff", Some(1.0), -13.0, 0.0),
        ("taxi", Some(1.0), 7.93, 1e-9),
        ("pong", Some(1.0), 3.0, 0.0),
        ("key-door", Some(1.0), 0.92, 1e-12),
    ] {
        let experiment = built_in(name);
        let model = model_of(&experiment);
        let mut search = Optimum::find(model.clone(), experiment.scene.settings(0).limit());
        let optimum = std::iter::repeat_with(|| search.advance(1000)).flatten().next().unwrap();
        assert_near(optimum.success_rate.unwrap(), success.unwrap(), tolerance);
        assert_near(optimum.mean_return, mean_return, tolerance);
    }
}

#[test]
fn a_sweep_spreads_value_by_one_step() {
    let model = model(r#"Grid(map: ["S...G"], rewards: (step: 0, goal: 1))"#);
    let mut sweeps = Sweeps::new(&model, 0.5, Method::ValueIteration, Policy::uniform(&model));
    while !sweeps.advance(&model, 2, 1) {}
    assert_eq!(["r0c0", "r0c1", "r0c2", "r0c3"].map(|cell| sweeps.values.v(state(&model, cell))), [0.0, 0.0, 0.5, 1.0]);
}

#[test]
fn policy_iteration_ends_on_a_symmetric_map() {
    for (gamma, slip) in [(0.9, 0.0), (0.99, 0.2), (1.0, 0.0), (1.0, 0.5)] {
        let model = square(7, &format!("slip: {slip}, rewards: (step: -1, goal: 1)"));
        let mut sweeps = Sweeps::new(&model, gamma, Method::PolicyIteration, Policy::uniform(&model));
        sweeps.advance(&model, u64::MAX, u64::MAX);
        assert_eq!(sweeps.end, Some(Ok(())));
        assert!(sweeps.improvements < 10);
        assert_near(sweeps.values.start(&model), optimal(&model, gamma).start(&model), 1e-8);
        assert_eq!(optimal(&model, gamma).best(&model, state(&model, "r3c3")).len(), 2);
    }
}

#[test]
fn a_large_slippery_grid_is_the_same_in_slices_and_satisfies_the_equation() {
    let model = square(40, "slip: 0.6666666666666666, rewards: (step: -0.01, goal: 1)");
    for gamma in [0.99, 1.0] {
        let (values, mut solver) = (optimal(&model, gamma), Solver::optimal(&model, gamma));
        let slices = std::iter::repeat_with(|| solver.advance(&model, 5000).is_none()).take_while(|&more| more).count();
        assert!(slices > 100);
        assert_eq!(solver.result(), Some(Ok(&values)));
        (0..model.states() as u32).for_each(|state| assert_near(values.v(state), values.max(&model, state), 1e-11));
    }
}
