//! Tree search.

use markov_lab::{
    experiment::Run,
    learn::Process,
    plan::{Backup, Effort, Search, SearchSettings},
};

use crate::*;

fn effort(model: &std::sync::Arc<Model>, pile: usize, settings: SearchSettings, leaves: Option<Vec<f64>>) -> Effort {
    let winning = [pile % 4 - 1].into_iter().collect();
    Effort::measure(model.clone(), state(model, &pile.to_string()), winning, settings, 10_000, leaves).finish()
}

#[test]
fn it_finds_the_winning_move_from_every_winning_pile() {
    let model = model_of(&built_in("stones"));
    for pile in [1, 2, 3, 5, 6, 7, 9, 10, 11, 13, 15] {
        let effort = effort(&model, pile, SearchSettings::new(0.95, 100), None);
        assert!(effort.needed.iter().all(Option::is_some), "pile {pile}: {:?}", effort.needed);
    }
}

#[test]
fn a_learned_table_at_the_leaves_saves_simulations() {
    let experiment = built_in("stones");
    let (model, agent, settings) = (model_of(&experiment), &experiment.agents[0], SearchSettings::new(0.95, 100));
    let (Process::Finite(observed), (_, table)) = (&*agent.process, Run::complete(agent, 1)) else { panic!() };
    let value = |state| observed.rows_of(state).first().map_or(0.0, |&row| table.max(row));
    let learned = (0..model.states() as u32).map(value).collect();
    let [alone, joined] = [None, Some(learned)].map(|leaf| effort(&model, 15, settings, leaf).median().unwrap());
    println!("{alone} simulations with playouts, {joined} with the table");
    assert!(2 * joined < alone);
}

#[test]
fn mean_backups_find_a_wide_lead_but_not_the_narrow_one_at_13() {
    let model = model_of(&built_in("stones"));
    let settings = SearchSettings { backup: Backup::Mean, ..SearchSettings::new(0.95, 100) };
    assert!(effort(&model, 7, settings, None).needed.iter().all(Option::is_some));
    assert_eq!(effort(&model, 13, settings, None).median(), None);
}

#[test]
fn its_values_approach_the_exact_ones_and_its_visits_add_up() {
    let model = model_of(&built_in("stones"));
    let (root, exact) = (state(&model, "8"), optimal(&model, 0.95));
    let mut search = Search::new(&model, root, SearchSettings::new(0.95, 100), 1);
    assert!(search.advance(&model, None, 30_000, u64::MAX));
    for edge in &search.nodes[0].edges {
        assert_near(edge.value, exact.q(&model, root, edge.action), 0.03);
    }
    for edge in search.nodes.iter().flat_map(|node| &node.edges) {
        assert_eq!(edge.visits, edge.children.iter().map(|&child| search.nodes[child].visits).sum::<u32>());
    }
}

#[test]
fn it_works_in_a_world_that_never_ends() {
    let model = model_of(&built_in("robot"));
    for backup in [Backup::Mean, Backup::Best] {
        let mut search =
            Search::new(&model, state(&model, "high"), SearchSettings { backup, ..SearchSettings::new(0.9, 6) }, 1);
        search.advance(&model, None, 20_000, u64::MAX);
        assert_eq!(search.choice(), Some(0));
    }
}
