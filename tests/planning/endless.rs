//! γ 1: values where rewards stop, and a message where they never do.

use markov_lab::plan::{Method, Policy, Solver, Sweeps, Unsolved};

use crate::*;

#[test]
fn worlds_that_end_have_values() {
    for (name, expected) in [("cliff", -13.0), ("taxi", 7.93), ("frozen-lake", 14.0 / 17.0), ("frozen-lake-8x8", 1.0)] {
        let model = model_of(&built_in(name));
        assert_near(optimal(&model, 1.0).start(&model), expected, 1e-11);
    }
}

#[test]
fn a_long_random_walk_takes_its_known_time() {
    // From a wall to the goal n cells away takes n (n + 1) steps on average.
    let model = model(&format!(
        r#"Grid(map: ["S{}G"], actions: [Left, Right], rewards: (step: -1, goal: -1))"#,
        ".".repeat(99)
    ));
    assert_near(uniform(&model, 1.0).start(&model), -10_100.0, 1e-8);
}

#[test]
fn rewards_without_end_get_a_message() {
    let (robot, pong) = (model_of(&built_in("robot")), model_of(&built_in("pong")));
    let message = Solver::optimal(&robot, 1.0).finish(&robot).unwrap_err().to_string();
    assert!(message.contains("never ends from state `high`") && message.contains("γ below 1"), "{message}");
    let uniform = Solver::evaluating(&robot, 1.0, Policy::uniform(&robot)).finish(&robot);
    assert_eq!(uniform, Err(Unsolved::PolicyNeverEnds("high".to_owned())));
    assert!(matches!(Solver::optimal(&pong, 1.0).finish(&pong), Err(Unsolved::BestNeverEnds(_))));
    for method in [Method::PolicyEvaluation, Method::ValueIteration, Method::PolicyIteration] {
        let swept = Sweeps::new(&robot, 1.0, method, Policy::uniform(&robot)).finish(&robot);
        assert!(matches!(swept, Err(Unsolved::Unsettled(_))));
    }
}

#[test]
fn a_policy_that_walks_into_a_wall_for_ever_gets_a_message() {
    let cliff = model_of(&built_in("cliff"));
    let always_up = Policy::among(&cliff, |_| [0].into_iter().collect());
    assert!(matches!(Solver::evaluating(&cliff, 1.0, always_up).finish(&cliff), Err(Unsolved::PolicyNeverEnds(_))));
}

#[test]
fn waiting_unpaid_for_ever_is_worth_0_and_no_more() {
    // Sweeps from 0 see the +1 before the −2, and the loop would then keep that 1 alive.
    let model = model(
        r#"Table(states: {
            "a": {"wait": [(next: "a")], "go": [(next: "b", reward: 1)]},
            "b": {"pay": [(reward: -2, ends: true)]},
        })"#,
    );
    assert_eq!(optimal(&model, 1.0).start(&model), 0.0);
}
