//! Branch and bound over policies.
//!
//! Some rows of the table have their action fixed. At the others, a planner may choose by the true state and the steps
//! left. Its score is an upper bound for every policy that agrees on the fixed rows. The search branches at a row in
//! which the planner takes two different actions, since no policy can do that.

use std::collections::VecDeque;

use super::{Objective, Problem};
use crate::mdp::{ActionSet, Observed};

/// A search that can be taken up again.
pub struct Proof {
    /// The actions still allowed in each row.
    allowed: Vec<ActionSet>,
    /// The rows that are fixed, in order.
    fixed: Vec<u32>,
    open: Vec<Branch>,
}

#[derive(Clone, Copy)]
struct Branch {
    /// How many of the fixed rows it shares.
    depth: usize,
    /// The row that it fixes, and to what. The root fixes none.
    choice: Option<(u32, usize)>,
    /// Its parent's bound.
    bound: f64,
}

/// The planner's answer.
struct Relaxed {
    bound: f64,
    values: Vec<f64>,
    actions: Vec<usize>,
}

/// The planner's routes, as nearly as a policy can follow them.
struct Routes {
    policy: Vec<usize>,
    /// The rows in which it takes different actions, the earliest first.
    inconsistent: Vec<u32>,
    /// All rows that it meets, the earliest first.
    met: Vec<u32>,
}

impl Proof {
    pub fn new(observed: &Observed) -> Self {
        let allowed = (0..observed.rows() as u32).map(|row| observed.legal(row)).collect();
        Self { allowed, fixed: Vec::new(), open: vec![Branch { depth: 0, choice: None, bound: f64::INFINITY }] }
    }

    /// Searches for about `work`, lowering the ceiling and raising the best.
    pub async fn pursue(&mut self, problem: &mut Problem<'_>, work: u64) {
        let until = problem.meter.spent() + work;
        while !problem.best.is_proved() {
            let Some(branch) = self.open.pop() else { break };
            if problem.best.is_below(branch.bound) && self.explore(problem, branch, until).await.is_none() {
                self.open.push(branch);
                break;
            }
        }
        let highest = self.open.iter().map(|branch| branch.bound).fold(problem.best.value, f64::max);
        problem.best.ceiling = problem.best.ceiling.min(highest);
    }

    /// `None` if the meter reaches `until` first.
    async fn explore(&mut self, problem: &mut Problem<'_>, branch: Branch, until: u64) -> Option<()> {
        let observed = problem.observed;
        for row in self.fixed.drain(branch.depth..) {
            self.allowed[row as usize] = observed.legal(row);
        }
        if let Some((row, action)) = branch.choice {
            self.allowed[row as usize] = ActionSet::from_iter([action]);
            self.fixed.push(row);
        }
        let relaxed = self.relax(problem, until).await?;
        if !problem.best.is_below(relaxed.bound) {
            return Some(());
        }
        let Routes { policy, inconsistent, met } = self.routes(problem, &relaxed);
        if !problem.offer(policy.clone(), until).await {
            return None;
        }
        if branch.choice.is_none() {
            problem.best.ceiling = relaxed.bound;
            self.probe(problem, &inconsistent, until).await;
        }
        // Even if it is consistent in every row that it meets, the planner may gain by knowing the steps left.
        let mut rows = inconsistent.into_iter().chain(met).chain(0..observed.rows() as u32);
        if let Some(row) = rows.find(|&row| self.allowed[row as usize].len() > 1) {
            let (wanted, depth) = (policy[row as usize], self.fixed.len());
            let actions = observed.legal(row).iter().filter(|&action| action != wanted).chain([wanted]);
            self.open.extend(actions.map(|action| Branch { depth, choice: Some((row, action)), bound: relaxed.bound }));
        }
        Some(())
    }

    /// Bounds the score by fixing each of `rows` alone. If a maze has one doorway that must be passed both ways, this
    /// finds the bound without branching on every route to it.
    async fn probe(&mut self, problem: &mut Problem<'_>, rows: &[u32], until: u64) {
        for &row in rows {
            if problem.best.is_proved() {
                return;
            }
            let (legal, mut highest) = (problem.observed.legal(row), f64::NEG_INFINITY);
            for action in legal.iter() {
                self.allowed[row as usize] = ActionSet::from_iter([action]);
                highest = highest.max(self.relax(problem, until).await.map_or(f64::INFINITY, |it| it.bound));
            }
            self.allowed[row as usize] = legal;
            problem.best.ceiling = problem.best.ceiling.min(highest);
        }
    }

    /// Plans backwards from the limit.
    async fn relax(&self, problem: &Problem<'_>, until: u64) -> Option<Relaxed> {
        let (observed, nodes) = (problem.observed, &*problem.observed.nodes);
        if problem.meter.spent() > until {
            return None;
        }
        let allowed = |node: u32| self.allowed.get(observed.observation(node) as usize).copied().unwrap_or_default();
        let mut actions: Vec<usize> =
            (0..nodes.states() as u32).map(|node| allowed(node).iter().next().unwrap_or(0)).collect();
        let (mut values, mut earlier, mut slack) = (vec![0.0; nodes.states()], vec![0.0; nodes.states()], 0.0);
        for left in (0..problem.limit.steps).rev() {
            let (mut change, mut cost) = (0.0_f64, 0);
            for &node in &problem.live {
                let kept = &mut actions[node as usize];
                // An action is replaced only by a strictly better one, so that of equally good routes the shortest
                // stays.
                let (first, mut value) = (*kept, problem.backup(node, *kept, &values, 1.0));
                for action in allowed(node).iter().filter(|&action| action != first) {
                    let worth = problem.backup(node, action, &values, 1.0);
                    if worth > value + 1e-14 * value.abs() {
                        *kept = action;
                    }
                    value = value.max(worth);
                }
                change = change.max((value - values[node as usize]).abs());
                earlier[node as usize] = value;
                cost += allowed(node).len() * (1 + nodes.outcomes(node, first).len());
            }
            std::mem::swap(&mut values, &mut earlier);
            problem.meter.spend(cost).await;
            // No later sweep changes a value by more than this one did.
            slack = change * f64::from(left);
            if slack < 1e-11 {
                break;
            }
            if problem.meter.spent() > until {
                return None;
            }
        }
        let bound = slack + nodes.starts().map(|(share, node)| share * values[node as usize]).sum::<f64>();
        Some(Relaxed { bound, values, actions })
    }

    /// Follows the planner from the starts.
    fn routes(&self, problem: &Problem, relaxed: &Relaxed) -> Routes {
        let (observed, nodes) = (problem.observed, &*problem.observed.nodes);
        let mut taken = vec![ActionSet::NONE; observed.rows()];
        let mut policy: Vec<usize> = self.allowed.iter().map(|allowed| allowed.iter().next().unwrap_or(0)).collect();
        let (mut inconsistent, mut met, mut seen) = (Vec::new(), Vec::new(), vec![false; nodes.states()]);
        let mut queue: VecDeque<u32> = nodes.starts().map(|start| start.1).collect();
        while let Some(node) = queue.pop_front() {
            let hopeless = problem.best.objective == Objective::Success && relaxed.values[node as usize] == 0.0;
            if std::mem::replace(&mut seen[node as usize], true) || hopeless || nodes.legal(node).is_empty() {
                continue;
            }
            let (row, action) = (observed.observation(node), relaxed.actions[node as usize]);
            let before = taken[row as usize];
            taken[row as usize] = before.with(action, true);
            if before.is_empty() {
                policy[row as usize] = action;
                met.push(row);
            } else if before.len() == 1 && !before.contains(action) {
                inconsistent.push(row);
            }
            queue.extend(nodes.outcomes(node, action).iter().filter(|it| problem.goes_on(it)).map(|it| it.next));
        }
        Routes { policy, inconsistent, met }
    }
}
