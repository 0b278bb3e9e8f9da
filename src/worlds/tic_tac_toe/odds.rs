//! How often a policy wins, draws and loses against a random B, computed exactly from the rule.

use std::collections::HashMap;

use super::{Board, Ending, TicTacToe};
use crate::mdp::{ActionSet, Rule};

/// The probabilities of the three endings.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Odds {
    /// X wins.
    pub win: f64,
    /// Neither does.
    pub draw: f64,
    /// B wins.
    pub loss: f64,
}

impl Odds {
    /// The odds of `policy`, which gives a free cell for each board.
    pub fn of(policy: impl Fn(Board) -> usize) -> Self {
        Self::after(Board::default(), &|board| ActionSet::NONE.with(policy(board), true), &mut HashMap::new())
    }

    /// The odds of the policy that earns the most.
    pub fn best() -> Self {
        Self::after(Board::default(), &Board::moves, &mut HashMap::new())
    }

    /// The odds from `board` on, when X always takes the best of its `choices`.
    fn after(board: Board, choices: &impl Fn(Board) -> ActionSet, known: &mut HashMap<Board, Self>) -> Self {
        if let Some(ending) = board.ending() {
            let [win, draw, loss] = [Ending::Win, Ending::Draw, Ending::Loss].map(|it| f64::from(it == ending));
            return Self { win, draw, loss };
        }
        if let Some(&odds) = known.get(&board) {
            return odds;
        }
        let each = choices(board).iter().map(|cell| {
            TicTacToe {}.outcomes(board, cell).iter().fold(Self::default(), |sum, outcome| {
                let (then, weight) = (Self::after(outcome.next, choices, known), outcome.probability);
                Self {
                    win: sum.win + weight * then.win,
                    draw: sum.draw + weight * then.draw,
                    loss: sum.loss + weight * then.loss,
                }
            })
        });
        let odds = each.max_by(|a, b| (a.win - a.loss).total_cmp(&(b.win - b.loss))).unwrap_or_default();
        known.insert(board, odds);
        odds
    }
}
