//! The game's exact values, and learning its trick.

use markov_lab::experiment::Run;

use crate::*;

#[test]
fn exact_values() {
    let model = model_of(&built_in("stones"));
    for (gamma, pile, expected, tolerance) in [
        (1.0, "3", [0.0, -1.0, 1.0], 1e-15),
        (1.0, "4", [1.0 / 3.0, 0.0, -1.0], 1e-15),
        (1.0, "8", [7.0 / 9.0; 3], 1e-15),
        (1.0, "15", [79.0 / 81.0, 79.0 / 81.0, 1.0], 1e-15),
        (0.95, "3", [-0.025, -1.0, 1.0], 1e-15),
        (0.95, "4", [0.3, -0.025, -1.0], 1e-15),
        (0.95, "8", [0.696667, 0.7125, 0.728333], 5e-7),
        (0.95, "15", [0.820857, 0.835147, 0.857375], 5e-7),
    ] {
        let values = optimal(&model, gamma);
        (0..3).for_each(|take| assert_near(values.q(&model, state(&model, pile), take), expected[take], tolerance));
    }
    assert_eq!(optimal(&model, 1.0).best(&model, state(&model, "8")).len(), 3);
    assert!((0..model.states() as u32).all(|state| model.label(state) != "14"));
}

#[test]
fn against_a_perfect_opponent_only_the_pile_decides() {
    for (pile, largest) in [(15, 3), (16, 3), (1, 3), (21, 4), (20, 4), (7, 1), (34, 16)] {
        let model = model(&format!("Stones(pile: {pile}, largest_take: {largest}, opponent: Perfect)"));
        assert_near(optimal(&model, 1.0).start(&model), if pile % (largest + 1) == 0 { -1.0 } else { 1.0 }, 1e-12);
    }
}

#[test]
fn settings_out_of_range_are_refused() {
    assert!(read("Stones(pile: 0)").err().unwrap().contains("pile must be from 1 to 1000, not 0"));
    assert!(read("Stones(largest_take: 17)").err().unwrap().contains("largest_take must be from 1 to 16, not 17"));
}

#[test]
fn q_learning_finds_the_winning_move_from_every_winning_pile() {
    let experiment = built_in("stones");
    let agent = &experiment.agents[0];
    for seed in 1..=100 {
        let (_, table) = Run::complete(agent, seed);
        for row in 0..table.rows() as u32 {
            let pile: usize = agent.process.label(row).parse().unwrap();
            if !pile.is_multiple_of(4) {
                assert_eq!(table.best(row).iter().collect::<Vec<_>>(), [pile % 4 - 1], "pile {pile}, seed {seed}");
            }
        }
    }
}
