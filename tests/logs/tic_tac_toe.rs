//! The tic-tac-toe world and its scene.

use markov_lab::{
    experiment::{Agent, Run},
    files::builtin,
    learn::{
        QTable,
        replay::{Appraisal, by_playing},
    },
    mdp::Rule,
    worlds::tic_tac_toe::{Board, Ending, Odds, TicTacToe},
};

fn agent() -> Agent {
    builtin::find("tic-tac-toe").unwrap().experiment().agents.remove(0)
}

fn odds(agent: &Agent, table: &QTable) -> Odds {
    let labels: Vec<String> = (0..table.rows() as u32).map(|row| agent.process.label(row)).collect();
    Appraisal::odds(|board| {
        let label = board.to_string();
        Appraisal::of_row(table, labels.iter().position(|known| *known == label).unwrap() as u32)
    })
}

fn outcomes(board: &str, cell: usize) -> Vec<(String, f64, f64, bool)> {
    let outcomes = TicTacToe {}.outcomes(Board::parse(board).unwrap(), cell);
    outcomes.iter().map(|it| (it.next.to_string(), it.probability, it.reward, it.ended)).collect()
}

#[test]
fn a_step_holds_the_move_and_the_reply() {
    assert_eq!(outcomes("XX.BB....", 2), [("XXXBB....".to_owned(), 1.0, 1.0, true)]);
    assert_eq!(outcomes("XBXXBBBX.", 8), [("XBXXBBBXX".to_owned(), 1.0, 0.0, true)]);
    let replies = [("XBXBBBXX.".to_owned(), 0.5, -1.0, true), ("XBXBB.XXB".to_owned(), 0.5, 0.0, false)];
    assert_eq!(outcomes("XBXBB..X.", 6), replies);
}

#[test]
fn a_finished_game_takes_no_more_moves() {
    for (label, ending) in [("XXXBB....", Ending::Win), ("XX.BBBX..", Ending::Loss), ("XBXXBBBXX", Ending::Draw)] {
        let board = Board::parse(label).unwrap();
        assert_eq!((board.ending(), board.moves().len(), Appraisal::default().choice(board)), (Some(ending), 0, None));
    }
}

#[test]
fn only_nine_known_symbols_are_a_board() {
    assert_eq!(["........", "..........", "....O...."].map(Board::parse), [None; 3]);
}

#[test]
fn x_moves_on_2423_boards() {
    // The well-known 5,478 positions, with X to move and the game not over.
    assert_eq!(agent().process.rows(), 2423);
}

#[test]
fn the_best_policy_wins_191_of_192() {
    let best = Odds::best();
    assert!((best.win - 191.0 / 192.0).abs() < 1e-12 && (best.draw - 1.0 / 192.0).abs() < 1e-12 && best.loss == 0.0);
}

#[test]
fn the_odds_agree_with_the_score_from_the_model() {
    let agent = agent();
    let (run, table) = Run::complete(&agent, 1);
    let (odds, score) = (odds(&agent, &table), run.score(&table));
    assert!((odds.win - score.success_rate.unwrap()).abs() < 1e-12);
    assert!((odds.win - odds.loss - score.mean_return).abs() < 1e-12);
    assert!(odds.win > 0.95, "{odds:?}");
}

#[test]
fn learning_by_playing_never_loses() {
    let mut agent = agent();
    agent.settings = by_playing(agent.settings);
    for seed in 1..=5 {
        let odds = odds(&agent, &Run::complete(&agent, seed).1);
        assert!(odds.loss == 0.0 && (odds.win - 191.0 / 192.0).abs() < 1e-12, "seed {seed}: {odds:?}");
    }
}
