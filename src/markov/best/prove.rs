//! Branch and bound over policies.
//!
//! Some rows of the table have their action fixed. At the others, a planner may choose by the true state and the steps
//! left. Its score is an upper bound for every policy that agrees on the fixed rows. The search branches at a row in
//! which the planner takes two different actions, since no policy can do that.

use std::{collections::VecDeque, sync::Arc};

use super::{Choices, Objective, Problem};
use crate::mdp::ActionSet;

/// A search that can be taken up again.
pub struct Proof {
    /// The actions still allowed in each row.
    allowed: Vec<ActionSet>,
    /// The rows that are fixed, in order.
    fixed: Vec<u32>,
    open: Vec<Branch>,
}

struct Branch {
    /// How many of the fixed rows it shares.
    depth: usize,
    /// The row that it fixes, and to what. The root fixes none.
    choice: Option<(u32, usize)>,
    /// Its parent's bound.
    bound: f64,
    /// Its parent's values, from which a discounted plan begins.
    values: Option<Arc<[f64]>>,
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

impl Relaxed {
    fn start(&self, problem: &Problem) -> f64 {
        problem.choices.nodes.starts().map(|(share, node)| share * self.values[node as usize]).sum()
    }
}

impl Proof {
    pub fn new(choices: &Choices) -> Self {
        let allowed = (0..choices.rows() as u32).map(|row| choices.legal(row)).collect();
        Self {
            allowed,
            fixed: Vec::new(),
            open: vec![Branch { depth: 0, choice: None, bound: f64::INFINITY, values: None }],
        }
    }

    /// Searches for about `work`, lowering the ceiling and raising the best.
    pub async fn pursue(&mut self, problem: &mut Problem<'_>, work: u64) {
        let until = problem.meter.spent() + work;
        while !problem.best.is_proved() {
            let Some(branch) = self.open.pop() else { break };
            if problem.best.is_below(branch.bound) && self.explore(problem, &branch, until).await.is_none() {
                self.open.push(branch);
                break;
            }
        }
        let highest = self.open.iter().map(|branch| branch.bound).fold(problem.best.value, f64::max);
        problem.best.ceiling = problem.best.ceiling.min(highest);
    }

    /// `None` if the meter reaches `until` first.
    async fn explore(&mut self, problem: &mut Problem<'_>, branch: &Branch, until: u64) -> Option<()> {
        let choices = problem.choices;
        for row in self.fixed.drain(branch.depth..) {
            self.allowed[row as usize] = choices.legal(row);
        }
        if let Some((row, action)) = branch.choice {
            self.allowed[row as usize] = ActionSet::from_iter([action]);
            self.fixed.push(row);
        }
        let relaxed = self.relax(problem, branch.values.as_deref(), until).await?;
        if !problem.best.is_below(relaxed.bound) {
            return Some(());
        }
        let Routes { policy, inconsistent, met } = self.routes(problem, &relaxed);
        if !problem.offer(policy.clone(), until).await {
            return None;
        }
        if branch.choice.is_none() {
            problem.best.ceiling = problem.best.ceiling.min(relaxed.bound);
            self.probe(problem, &inconsistent, &relaxed.values, until).await;
        }
        // Even if it is consistent in every row that it meets, the planner may gain by knowing the steps left.
        let mut rows = inconsistent.into_iter().chain(met).chain(0..choices.rows() as u32);
        if let Some(row) = rows.find(|&row| self.allowed[row as usize].len() > 1) {
            let (wanted, depth) = (policy[row as usize], self.fixed.len());
            let actions = choices.distinct(row, wanted, self.fixed.iter().map(|&row| (row, policy[row as usize])));
            let actions = actions.iter().filter(|&action| action != wanted).chain([wanted]);
            let (bound, values) = (relaxed.bound, problem.discount.map(|_| Arc::from(relaxed.values)));
            self.open.extend(actions.map(|action| Branch {
                depth,
                choice: Some((row, action)),
                bound,
                values: values.clone(),
            }));
        }
        Some(())
    }

    /// Bounds the score by fixing each of `rows` alone. If a maze has one doorway that must be passed both ways, this
    /// finds the bound without branching on every route to it.
    async fn probe(&mut self, problem: &mut Problem<'_>, rows: &[u32], values: &[f64], until: u64) {
        for &row in rows {
            if problem.best.is_proved() {
                return;
            }
            let (legal, mut highest) = (problem.choices.legal(row), f64::NEG_INFINITY);
            for action in legal.iter() {
                self.allowed[row as usize] = ActionSet::from_iter([action]);
                highest =
                    highest.max(self.relax(problem, Some(values), until).await.map_or(f64::INFINITY, |it| it.bound));
            }
            self.allowed[row as usize] = legal;
            problem.best.ceiling = problem.best.ceiling.min(highest);
        }
    }

    /// Plans backwards from the limit or, with a discount, down from values that are `above` the answer.
    async fn relax(&self, problem: &Problem<'_>, above: Option<&[f64]>, until: u64) -> Option<Relaxed> {
        let nodes = &*problem.choices.nodes;
        if problem.meter.spent() > until {
            return None;
        }
        let first = |node: u32| self.allowed(problem, node).iter().next().unwrap_or(0);
        let (values, actions) = (vec![0.0; nodes.states()], (0..nodes.states() as u32).map(first).collect());
        let relaxed = Relaxed { bound: f64::INFINITY, values, actions };
        match problem.discount {
            None => self.plan_within_limit(problem, relaxed, until).await,
            Some(discount) => self.plan_for_ever(problem, relaxed, discount, above, until).await,
        }
    }

    async fn plan_within_limit(&self, problem: &Problem<'_>, mut plan: Relaxed, until: u64) -> Option<Relaxed> {
        let (mut earlier, mut slack) = (plan.values.clone(), 0.0);
        for left in (0..problem.limit.steps).rev() {
            let (mut change, mut cost) = (0.0_f64, 0);
            for &node in &problem.live {
                let value = self.back_up(problem, &mut plan, node, 1.0, &mut cost);
                change = change.max((value - plan.values[node as usize]).abs());
                earlier[node as usize] = value;
            }
            std::mem::swap(&mut plan.values, &mut earlier);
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
        Some(Relaxed { bound: slack + plan.start(problem), ..plan })
    }

    /// Every sweep from above leaves an upper bound, so it stops once it is plain which side of the best that will end on.
    async fn plan_for_ever(
        &self,
        problem: &Problem<'_>,
        mut plan: Relaxed,
        discount: f64,
        above: Option<&[f64]>,
        until: u64,
    ) -> Option<Relaxed> {
        let highest = problem.choices.nodes.best_reward.max(0.0) / (1.0 - discount);
        for &node in &problem.live {
            plan.values[node as usize] = above.map_or(highest, |values| values[node as usize]);
        }
        while problem.meter.spent() <= until {
            let (mut change, mut cost) = (0.0_f64, 0);
            for &node in problem.live.iter().rev() {
                let value = self.back_up(problem, &mut plan, node, discount, &mut cost);
                change = change.max(std::mem::replace(&mut plan.values[node as usize], value) - value);
            }
            problem.meter.spend(cost).await;
            plan.bound = plan.start(problem);
            let (error, lead) = (change / (1.0 - discount), plan.bound - problem.best.value);
            if !problem.best.is_below(plan.bound)
                || error < 1e-11 * plan.bound.abs().max(1.0)
                || above.is_some() && error < lead
            {
                return Some(plan);
            }
        }
        None
    }

    /// The value of the planner's best action at `node`, which it notes in the `plan`.
    #[inline]
    fn back_up(&self, problem: &Problem, plan: &mut Relaxed, node: u32, discount: f64, cost: &mut usize) -> f64 {
        let (allowed, kept) = (self.allowed(problem, node), &mut plan.actions[node as usize]);
        // An action is replaced only by a strictly better one, so that of equally good routes the shortest stays.
        let (first, mut value) = (*kept, problem.backup(node, *kept, &plan.values, discount));
        let mut actions = 1;
        for action in allowed.iter().filter(|&action| action != first) {
            let worth = problem.backup(node, action, &plan.values, discount);
            if worth > value + 1e-14 * value.abs() {
                *kept = action;
            }
            (value, actions) = (value.max(worth), actions + 1);
        }
        *cost += actions * (1 + problem.choices.nodes.outcomes(node, first).len());
        value
    }

    #[inline]
    fn allowed(&self, problem: &Problem, node: u32) -> ActionSet {
        self.allowed.get(problem.choices.row(node) as usize).copied().unwrap_or_default()
    }

    /// Follows the planner from the starts.
    fn routes(&self, problem: &Problem, relaxed: &Relaxed) -> Routes {
        let (choices, nodes) = (problem.choices, &*problem.choices.nodes);
        let mut taken = vec![ActionSet::NONE; choices.rows()];
        let mut policy: Vec<usize> = self.allowed.iter().map(|allowed| allowed.iter().next().unwrap_or(0)).collect();
        let (mut inconsistent, mut met, mut seen) = (Vec::new(), Vec::new(), vec![false; nodes.states()]);
        let mut queue: VecDeque<u32> = nodes.starts().map(|start| start.1).collect();
        while let Some(node) = queue.pop_front() {
            let hopeless = problem.best.objective == Objective::Success && relaxed.values[node as usize] == 0.0;
            if std::mem::replace(&mut seen[node as usize], true) || hopeless || nodes.legal(node).is_empty() {
                continue;
            }
            let (row, action) = (choices.row(node), relaxed.actions[node as usize]);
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
