//! A backup as a tree of two levels, which the diagram and the equation both read.

use super::{Equation, Subject};
use crate::plan::Values;

/// A state or an action, with the edge that leads to it.
#[derive(Clone, Default)]
pub struct Node {
    pub name: String,
    pub is_action: bool,
    /// The state, and the action if it is one. `None` at the end of an episode, and for several nodes folded into one.
    pub target: Option<(u32, Option<usize>)>,
    /// Whether the episode ends here.
    pub is_end: bool,
    /// V or Q.
    pub value: f64,
    /// The edge's probability: π for an action, p for a state. Under a max, 1 for a best action and else 0.
    pub weight: f64,
    /// What the edge to a state pays.
    pub reward: f64,
    pub children: Vec<Node>,
    optimal: bool,
}

struct TreeBuilder<'a> {
    subject: &'a Subject,
    values: &'a Values,
    optimal: bool,
}

impl TreeBuilder<'_> {
    fn state(&self, state: u32, depth: u8) -> Node {
        let (model, optimal) = (&self.subject.model, self.optimal);
        let (is_end, best) = (model.legal(state).is_empty(), self.values.best(model, state));
        let children = model.legal(state).iter().filter(|_| depth > 0).map(|action| {
            let weight = if optimal { best.contains(action).into() } else { self.subject.policy().row(state)[action] };
            Node { weight, ..self.action(state, action, depth - 1) }
        });
        Node {
            name: self.subject.name(state),
            target: (!is_end).then_some((state, None)),
            value: self.values.v(state),
            children: children.collect(),
            is_end,
            optimal,
            ..Node::default()
        }
    }

    fn action(&self, state: u32, action: usize, depth: u8) -> Node {
        let model = &self.subject.model;
        // Outcomes that nothing tells apart, as two slips into one wall, are one branch.
        let mut merged = indexmap::IndexMap::<_, f64, foldhash::fast::FixedState>::default();
        for outcome in model.outcomes(state, action).iter().filter(|_| depth > 0) {
            let is_named = !outcome.ended || self.subject.is_named_end(outcome.next);
            let key = (is_named.then_some(outcome.next), outcome.reward.to_bits());
            *merged.entry(key).or_default() += outcome.probability;
        }
        let children = merged.into_iter().map(|((next, reward), weight)| {
            let end = || Node { name: "end".to_owned(), is_end: true, ..Node::default() };
            Node { weight, reward: f64::from_bits(reward), ..next.map_or_else(end, |next| self.state(next, depth - 1)) }
        });
        Node {
            name: model.description.actions[action].clone(),
            is_action: true,
            target: Some((state, Some(action))),
            value: self.values.q(model, state, action),
            children: children.collect(),
            optimal: self.optimal,
            ..Node::default()
        }
    }
}

impl Node {
    /// The whole backup of the subject's state, or of its action.
    pub fn root(subject: &Subject, values: &Values, equation: Equation) -> Self {
        let builder = TreeBuilder { subject, values, optimal: equation.optimal };
        if !equation.of_action {
            return builder.state(subject.state, 2);
        }
        let root = builder.action(subject.state, subject.action, 2);
        Self { name: format!("{}, {}", subject.name(subject.state), root.name), ..root }
    }

    /// How many places it takes along the bottom of a diagram.
    pub fn leaves(&self) -> usize {
        self.children.iter().map(Self::leaves).sum::<usize>().max(1)
    }

    /// Prunes it to so many `slots` across. If that is needed only one branch keeps its leaves, and this says so.
    pub fn fit(&mut self, slots: usize, opened: Option<usize>) -> bool {
        let slots = slots.max(2);
        if self.leaves() <= slots {
            return false;
        }
        self.fold(slots);
        let rank = |index: &usize| self.children[*index].weight;
        let can_open = |index: &usize| self.children.get(*index).is_some_and(|child| !child.children.is_empty());
        let likeliest = (0..self.children.len()).rev().filter(can_open).max_by(|a, b| rank(a).total_cmp(&rank(b)));
        let opened = opened.filter(can_open).or(likeliest);
        for (index, child) in self.children.iter_mut().enumerate() {
            if Some(index) == opened { child.fold(slots) } else { child.children.clear() }
        }
        true
    }

    /// Keeps the weightiest children, and folds the rest into one that counts for just as much as they did.
    fn fold(&mut self, slots: usize) {
        if self.children.len() <= slots {
            return;
        }
        self.children.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let rest = self.children.split_off(slots - 1);
        let weight: f64 = rest.iter().map(|node| node.weight).sum();
        let mean =
            |of: fn(&Self) -> f64| rest.iter().map(|node| node.weight * of(node)).sum::<f64>() / weight.max(1e-300);
        let (value, weight) = if self.optimal && !self.is_action {
            (rest.iter().map(|node| node.value).fold(f64::NEG_INFINITY, f64::max), weight.min(1.0))
        } else {
            (mean(|node| node.value), weight)
        };
        let (name, reward) = (format!("{} more", rest.len()), mean(|node| node.reward));
        self.children.push(Self { name, is_action: !self.is_action, value, weight, reward, ..Self::default() });
    }
}

#[cfg(test)]
mod tests {
    use super::Node;

    #[test]
    fn folding_outcomes_leaves_the_sum_as_it_was() {
        let outcome = |index: u8| {
            let index = f64::from(index);
            Node { weight: index / 55.0, reward: index - 4.0, value: 7.0 - index * index, ..Node::default() }
        };
        let sum = |node: &Node| node.children.iter().map(|it| it.weight * (it.reward + 0.9 * it.value)).sum::<f64>();
        let mut action = Node { is_action: true, children: (1..=10).map(outcome).collect(), ..Node::default() };
        let before = sum(&action);
        assert!(action.fit(4, None));
        assert_eq!((action.children.len(), action.children[3].name.as_str()), (4, "7 more"));
        assert!((sum(&action) - before).abs() < 1e-12);
    }
}
