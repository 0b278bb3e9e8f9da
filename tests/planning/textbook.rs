//! The gambler's problem and the car rental, against values that a separate program computed.

use markov_lab::plan::{Method, Policy, Sweeps};

use crate::*;

#[test]
fn the_gambler_has_its_values_and_its_tied_stakes() {
    let model = model_of(&built_in("gambler"));
    let values = optimal(&model, 1.0);
    for (capital, expected) in [("1", 0.002066), ("25", 0.16), ("50", 0.4), ("75", 0.64), ("99", 0.964333)] {
        assert_near(values.v(state(&model, capital)), expected, 5e-7);
    }
    let stakes = |capital: u32| {
        Vec::from_iter(values.best(&model, state(&model, &capital.to_string())).iter().map(|action| action as u32 + 1))
    };
    assert_eq!((stakes(50), stakes(51), stakes(64)), (vec![50], vec![1, 49], vec![11, 14, 36]));
    // Against the odds, staking all that is of any use is always among the best.
    assert!((1..100).all(|capital| stakes(capital).contains(&capital.min(100 - capital))));
}

#[test]
fn a_gambler_with_the_odds_stakes_one_and_follows_the_formula_for_ruin() {
    let model = model("Gambler(goal: 30, heads: 0.55, start: 7)");
    let (values, ratio) = (optimal(&model, 1.0), 0.45_f64 / 0.55);
    assert_near(values.start(&model), (1.0 - ratio.powi(7)) / (1.0 - ratio.powi(30)), 1e-12);
    assert_eq!(Vec::from_iter(values.best(&model, state(&model, "7")).iter()), [0]);
}

#[test]
fn the_car_rental_has_its_values_after_four_improvements() {
    let model = model_of(&built_in("car-rental"));
    let idle = Policy::among(&model, |_| model.description.idle.into_iter().collect());
    let mut sweeps = Sweeps::new(&model, 0.9, Method::PolicyIteration, idle);
    sweeps.advance(&model, u64::MAX, u64::MAX);
    assert_eq!(sweeps.improvements, 4);
    for values in [optimal(&model, 0.9), sweeps.values] {
        for (cars, expected) in [(0, 421.414063), (10, 574.948324), (20, 636.989607)] {
            assert_near(values.v(state(&model, &format!("first={cars} second={cars}"))), expected, 5e-7);
        }
        let best = values.best(&model, state(&model, "first=20 second=0")).pick(0);
        assert_eq!(model.description.actions[best], "5 to second");
    }
}

#[test]
fn settings_at_the_edges_work_and_those_past_them_are_named() {
    for world in [
        "Gambler(goal: 2, heads: 0)",
        "Gambler(goal: 511, heads: 1)",
        "CarRental(capacity: 1, largest_move: 0, requests: (0, 100), returns: (100, 0))",
    ] {
        let model = model(world);
        assert!(optimal(&model, 0.9).start(&model).is_finite(), "{world}");
    }
    for (world, key) in [
        ("Gambler(goal: 513)", "goal"),
        ("Gambler(start: 100)", "start"),
        ("CarRental(capacity: 26)", "capacity"),
        ("CarRental(capacity: 3)", "largest_move"),
        ("CarRental(returns: (-1, 2))", "returns"),
    ] {
        assert!(read(world).err().unwrap().contains(key), "{world}");
    }
}
