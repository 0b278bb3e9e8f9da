//! Luck does not choose an action, and a recommendation is clear only where it is right.

use markov_lab::{files::log::Options, learn::replay::Method};

use crate::{
    averaged, learn, policy,
    worlds::{Dice, World},
};

/// The best action where `usual` has a thousand rows around 5 with this `noise`, and `rare` has these `rewards`.
fn choice(noise: f64, rewards: &[f64]) -> String {
    let mut dice = Dice::new(1);
    let usual = (0..1000).map(|_| format!("x,usual,{},x\n", 5.0 + noise * dice.normal()));
    let rows: String = usual.chain(rewards.iter().map(|reward| format!("x,rare,{reward},x\n"))).collect();
    let agent = averaged(format!("s,a,r,s2\n{rows}"), &Options::default());
    let (_, action, value) = policy(&agent)[0];
    assert!(action == "rare" || (value - 50.0).abs() < 1.0 + noise, "{value}");
    action.to_owned()
}

#[test]
fn a_lucky_row_does_not_displace_a_thousand() {
    assert_eq!([choice(10.0, &[35.0]), choice(10.0, &[60.0]), choice(10.0, &[-5.0, 20.0, 25.0])], ["usual"; 3]);
}

#[test]
fn a_few_rows_do_if_noise_cannot_explain_them() {
    assert_eq!([choice(0.0, &[5.1]), choice(0.1, &[35.0]), choice(10.0, &[30.0; 8])], ["rare"; 3]);
}

#[test]
fn a_seldom_taken_way_out_is_found_at_any_discount() {
    let mut dice = Dice::new(1);
    let rows: String = (0..200).map(|_| format!("x,wait,{},x,0\n", dice.normal() - 1.0)).collect();
    let log = crate::read(format!("s,a,r,s2,done\n{rows}x,leave,20,x,1\n")).unwrap();
    for gamma in [0.9, 1.0] {
        assert_eq!(policy(&learn(&log, Method { gamma, ..Method::default() }, 1)), [("x", "leave", 20.0)]);
    }
}

#[test]
fn a_clear_recommendation_is_the_best_of_those_logged_99_times_in_100() {
    for (signal, rows) in [(1.0, 100), (1.0, 500), (1.0, 5000), (0.0, 500), (0.0, 5000)] {
        let (mut states, mut clear, mut wrong) = (0, 0, 0);
        for seed in 0..150 {
            let mut dice = Dice::new(seed);
            let world = World::new(&mut dice, signal);
            let (agent, q) = (learn(&world.log(&mut dice, rows, 20, true).0, Method::default(), 1), world.q(None));
            states += agent.acted().count();
            for state in agent.acted().filter(|&state| agent.is_clear(state)) {
                let true_value = |action: u32| q[state as usize][action as usize];
                let best = true_value(agent.best(state).unwrap().action);
                clear += 1;
                wrong += usize::from(agent.logged(state).iter().any(|it| true_value(it.action) > best));
                assert!(agent.margin(state).unwrap() > 0.0);
            }
        }
        println!("signal {signal}, {rows} rows: {clear} of {states} states are clear, {wrong} of them wrongly");
        assert!(100 * wrong <= clear, "{signal}, {rows}: {wrong} of {clear}");
        assert!(
            if signal == 0.0 { 100 * clear <= states } else { rows < 5000 || 3 * clear > states },
            "{clear} of {states}"
        );
    }
}
