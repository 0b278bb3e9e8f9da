//! The four equations: in symbols, with the numbers filled in, and summed up.

use super::{Equation, Node};
use crate::{
    render::text,
    ui::planning::math::{Formula, Part, factor, number, probability},
};

impl Equation {
    fn mark(self) -> &'static str {
        if self.optimal { "*" } else { "π" }
    }

    fn arguments(self) -> &'static str {
        if self.of_action { "s, a" } else { "s" }
    }

    pub fn letter(self) -> &'static str {
        if self.of_action { "Q" } else { "V" }
    }
}

pub fn symbols(equation: Equation) -> Formula {
    let (mut formula, mark) = (Formula::default(), equation.mark());
    let choice = |formula: &mut Formula, action: &'static str, state: &str| {
        formula.of(Part::Actions);
        if equation.optimal {
            formula.under("max", action);
        } else {
            formula.under("∑", action).words(format!("π({action}|{state})"));
        }
    };
    formula.of(Part::Root).function(equation.letter(), mark, equation.arguments());
    formula.of(None).words("=");
    if !equation.of_action {
        choice(&mut formula, "a", "s");
    }
    formula.of(Part::Outcomes).under("∑", "s′, r").words("p(s′, r|s, a)").words("[ r").of(None).words("+ γ");
    if equation.of_action {
        choice(&mut formula, "a′", "s′");
    }
    formula.of(Part::Leaves).function(equation.letter(), mark, if equation.of_action { "s′, a′" } else { "s′" });
    formula.of(None).words("]");
    formula
}

/// The right-hand side, down to the leaves.
pub fn numbers(root: &Node, equation: Equation, gamma: f64) -> Formula {
    let mut formula = Formula::default();
    let of = if root.name.len() <= 24 { &root.name } else { equation.arguments() };
    formula.of(Part::Root).function(equation.letter(), equation.mark(), of).of(None).words("=");
    Writer { formula: &mut formula, optimal: equation.optimal, gamma }.sum(root, None, true);
    formula
}

/// The right-hand side with each branch summed up, and the answer.
pub fn result(root: &Node, equation: Equation, gamma: f64) -> Formula {
    let mut formula = Formula::default();
    // With many branches the line before has already summed all but one.
    if root.children.len() <= 6 && root.children.iter().any(|child| !child.children.is_empty()) {
        formula.words("=");
        Writer { formula: &mut formula, optimal: equation.optimal, gamma }.sum(root, None, false);
    }
    formula.of(None).words("=").of(Part::Root).strong(number(root.value));
    formula
}

struct Writer<'a> {
    formula: &'a mut Formula,
    optimal: bool,
    gamma: f64,
}

impl Writer<'_> {
    /// Writes the value of `node`, which is the root or else this `branch`, from its children: `deeply`, from theirs.
    fn sum(&mut self, node: &Node, branch: Option<usize>, deeply: bool) {
        let (is_max, outer) = (self.optimal && !node.is_action, branch.map(Part::Branch));
        if is_max {
            self.formula.of(outer).words("max {");
        }
        for (index, child) in node.children.iter().enumerate() {
            if index > 0 {
                self.formula.of(outer).words(if is_max { "," } else { "+" });
            }
            let part = branch.map_or(Part::Branch(index), |branch| Part::Leaf(branch, index));
            let (weight, gamma) = (probability(child.weight), text::setting(self.gamma));
            let (before, after) = match (child.is_action, is_max) {
                (true, true) => (String::new(), ""),
                (true, false) => (format!("{weight} × "), ""),
                (false, _) => (format!("{weight} × ({} + {gamma} × ", number(child.reward)), ")"),
            };
            if deeply && !child.children.is_empty() {
                let (open, close) = if self.optimal { ("", "") } else { ("[", "]") };
                self.words(part, format!("{before}{open}"));
                self.sum(child, Some(index), false);
                self.words(part, format!("{close}{after}"));
            } else {
                let value = if before.is_empty() { number(child.value) } else { factor(child.value) };
                self.words(part, format!("{before}{value}{after}"));
            }
        }
        if is_max {
            self.formula.of(outer).words("}");
        }
    }

    fn words(&mut self, part: Part, words: String) {
        if !words.is_empty() {
            self.formula.of(part).words(words.trim_end());
        }
    }
}
