//! Describing the steps that change the memory by a few short rules.
//!
//! Steps that cannot happen need no rule, and a rule may say anything about them. Each rule starts from a step that no
//! earlier one covers, and takes up that step's conditions one by one until it fits no step that goes elsewhere.

use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};

use super::{
    BUDGET,
    classes::{Classes, Event, Predictor},
};
use crate::{
    mdp::{MemoryRule, pairs},
    task::Meter,
};

/// A step of the memory.
#[derive(Clone, Copy)]
struct Step {
    seen: u32,
    event: Event,
    to: u32,
}

/// Something that is true of a step.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Condition {
    Entered(u32),
    Seen(u32),
    Action(u32),
    Paid(u64),
}

/// The pairs of which the observations' labels are made.
struct Pairs {
    names: IndexSet<String, FixedState>,
    /// For each observation, its pairs.
    of: Vec<Vec<u32>>,
    /// Whether rewards are exact, and so may be conditions.
    has_exact_rewards: bool,
}

/// The rules of the memory that is in the state `numbers[class]` in each class, unless they are more than the `most`.
pub async fn describe(
    predictor: &Predictor<'_>,
    classes: &Classes,
    numbers: &[u32],
    most: usize,
    meter: &Meter,
) -> Option<Vec<MemoryRule>> {
    let (frame, mut names) = (predictor.frame, IndexSet::default());
    let mut of = Vec::new();
    for row in 0..frame.rows() as u32 {
        of.push(pairs(&frame.label(row)).into_iter().map(|pair| names.insert_full(pair.to_owned()).0 as u32).collect());
        meter.spend(200).await;
    }
    let pairs = Pairs { names, of, has_exact_rewards: !frame.world.has_noisy_rewards() };

    let mut steps = vec![Vec::new(); classes.most() as usize];
    for (class, &from) in classes.all.iter().zip(numbers) {
        steps[from as usize].extend(class.edges.iter().map(|&(event, next)| Step {
            seen: class.observation,
            event: predictor.events[event as usize],
            to: numbers[next as usize],
        }));
        meter.spend(2 * class.edges.len()).await;
    }

    // For each event and the state that it leads to, the states that it does so from.
    let mut found = IndexMap::<(Vec<Condition>, u32), Vec<u32>, FixedState>::default();
    for (steps, from) in steps.iter().zip(0..) {
        let mut uncovered = Vec::from_iter(steps.iter().copied().filter(|step| step.to != from));
        while let Some(&first) = uncovered.first() {
            let conditions = pairs.generalise(first, &uncovered, steps, meter).await?;
            uncovered.retain(|step| !pairs.fits(&conditions, step));
            found.entry((conditions, first.to)).or_default().push(from);
            if found.len() > most || meter.spent() > BUDGET {
                return None;
            }
        }
    }

    let mut rules = Vec::new();
    for ((conditions, to), froms) in found {
        let mut all = steps.iter().flatten();
        let suits_all = froms.len() > 1 && all.all(|step| step.to == to || !pairs.fits(&conditions, step));
        let rule = pairs.rule(&conditions, to, &frame.world.description.actions);
        meter.spend(if froms.len() > 1 { steps.iter().map(Vec::len).sum() } else { 50 }).await;
        if suits_all {
            rules.push(rule);
        } else {
            rules.extend(froms.into_iter().map(|from| MemoryRule { from: Some(from), ..rule.clone() }));
        }
    }
    // No two rules disagree on a step that can happen, so their order is free.
    rules.sort_by_key(|rule| (rule.from, rule.to));
    (rules.len() <= most).then_some(rules)
}

impl Pairs {
    /// All that is true of `step`. Of two conditions that serve equally well, the earlier is used.
    fn conditions(&self, step: Step) -> Vec<Condition> {
        let entered = self.of[step.event.entered as usize].iter().map(|&pair| Condition::Entered(pair));
        let seen = self.of[step.seen as usize].iter().map(|&pair| Condition::Seen(pair));
        let observed: Vec<Condition> =
            if step.seen == step.event.entered { seen.chain(entered).collect() } else { entered.chain(seen).collect() };
        let paid = self.has_exact_rewards.then_some(Condition::Paid(step.event.reward));
        observed.into_iter().chain([Condition::Action(step.event.action)]).chain(paid).collect()
    }

    fn holds(&self, condition: Condition, step: &Step) -> bool {
        match condition {
            Condition::Entered(pair) => self.of[step.event.entered as usize].contains(&pair),
            Condition::Seen(pair) => self.of[step.seen as usize].contains(&pair),
            Condition::Action(action) => step.event.action == action,
            Condition::Paid(reward) => step.event.reward == reward,
        }
    }

    fn fits(&self, conditions: &[Condition], step: &Step) -> bool {
        conditions.iter().all(|&condition| self.holds(condition, step))
    }

    /// A few conditions of `first` that fit many of the `uncovered` steps, and none of `all` that goes elsewhere.
    /// There are none only if one observation's label is part of another's.
    async fn generalise(&self, first: Step, uncovered: &[Step], all: &[Step], meter: &Meter) -> Option<Vec<Condition>> {
        let (offered, mut chosen) = (self.conditions(first), Vec::new());
        let mut wanted = Vec::from_iter(uncovered.iter().filter(|step| step.to == first.to));
        let others = Vec::from_iter(all.iter().filter(|step| step.to != first.to));
        let mut unwanted = others.clone();
        while !unwanted.is_empty() {
            // The information gain of Quinlan's FOIL, negated so that the first of equals is the minimum.
            let precision = |wanted: usize, unwanted: usize| libm::log(wanted as f64 / (wanted + unwanted) as f64);
            let losses = offered.iter().filter_map(|&condition| {
                let [kept, left] =
                    [&wanted, &unwanted].map(|steps| steps.iter().filter(|it| self.holds(condition, it)).count());
                let loss = kept as f64 * (precision(wanted.len(), unwanted.len()) - precision(kept, left));
                (left < unwanted.len()).then_some((loss, condition))
            });
            let (_, best) = losses.min_by(|a, b| a.0.total_cmp(&b.0))?;
            meter.spend((offered.len() + 2) * (wanted.len() + unwanted.len()) / 2).await;
            [&mut wanted, &mut unwanted].into_iter().for_each(|steps| steps.retain(|step| self.holds(best, step)));
            chosen.push(best);
        }
        // A later condition may have made an earlier one needless.
        for condition in chosen.clone() {
            let rest = Vec::from_iter(chosen.iter().copied().filter(|&other| other != condition));
            if !others.iter().any(|step| self.fits(&rest, step)) {
                chosen = rest;
            }
            meter.spend(others.len() / 2).await;
        }
        Some(offered.into_iter().filter(|condition| chosen.contains(condition)).collect())
    }

    fn rule(&self, conditions: &[Condition], to: u32, actions: &[String]) -> MemoryRule {
        let mut rule = MemoryRule { to, ..MemoryRule::default() };
        let add = |name: &mut Option<String>, pair: u32| {
            let pair = &self.names[pair as usize];
            *name = Some(name.as_ref().map_or_else(|| pair.clone(), |earlier| format!("{earlier} {pair}")));
        };
        for &condition in conditions {
            match condition {
                Condition::Entered(pair) => add(&mut rule.entered, pair),
                Condition::Seen(pair) => add(&mut rule.seen, pair),
                Condition::Action(action) => rule.action = Some(actions[action as usize].clone()),
                Condition::Paid(reward) => rule.paid = Some(f64::from_bits(reward)),
            }
        }
        rule
    }
}
