//! Printing the exact check.

use serde_json::{Value, json};

use super::{SHOWN, affects_json, frames_json, prediction_json, print_predictions};
use crate::{
    cli::{failure::Failure, output},
    markov::{Best, Frames, History, Objective, Repairs, Report, Witness, memory::Smallest},
    mdp::Observed,
    words::{count, decimal, percent},
};

/// The most steps of a history that are spelled out one by one.
const SPELLED: usize = 24;

pub struct Findings<'a> {
    pub subject: &'a str,
    pub observed: &'a Observed,
    pub report: &'a Report,
    /// The smallest memory, if the verdict is not Markov.
    pub memory: Option<Smallest>,
    /// What the search for the best policy gave, if it was asked for.
    pub best: Option<Option<Best>>,
    /// The best stochastic policy, if a best one was found.
    pub stochastic: Option<Best>,
}

impl Findings<'_> {
    pub fn print(&self) -> Result<(), Failure> {
        let Self { subject, report, .. } = self;
        output::print(&format!("{subject}\n\n{}. {}", report.verdict.title(), report.explanation()))?;
        report.witnesses.iter().try_for_each(|witness| self.print_witness(witness))?;
        if let Some(repairs) = &report.repairs {
            let worst: Vec<&str> = report.offenders.iter().take(SHOWN).map(|it| it.observation.as_str()).collect();
            let more = report.offenders.len() - worst.len();
            let more = if more > 0 { format!("; and {} more", count(more as u64)) } else { String::new() };
            output::print(&format!("\nWhere: {}{more}\n\nRepairs", worst.join("; ")))?;
            self.print_repairs(repairs)?;
        }
        match &self.best {
            Some(Some(best)) => {
                output::print(&format!("\n{}", best.explanation()))?;
                self.stochastic.iter().try_for_each(|stochastic| self.print_stochastic(stochastic, best))
            }
            Some(None) => output::print("\nThis world is too large to search for the best policy."),
            None if report.repairs.is_some() => output::print("\nTo see what this costs the agent, add --best"),
            None => Ok(()),
        }
    }

    fn print_stochastic(&self, stochastic: &Best, deterministic: &Best) -> Result<(), Failure> {
        if stochastic.value <= deterministic.value {
            return output::print("No stochastic policy was found that does better.");
        }
        output::print(&stochastic.explanation())?;
        let mixed = self.rows_of(stochastic).filter(|(_, shares)| shares.iter().all(|share| share.1 < 0.995));
        mixed.take(SHOWN).try_for_each(|(observation, shares)| {
            let shares = shares.iter().filter(|share| share.1 >= 0.005);
            let shares = Vec::from_iter(shares.map(|(action, share)| format!("{action} {}", percent(*share))));
            output::print(&format!("  {observation}: {}", shares.join(", ")))
        })
    }

    /// Each observation, with the probability that a `stochastic` policy gives each of its actions.
    fn rows_of(&self, stochastic: &Best) -> impl Iterator<Item = (String, Vec<(&str, f64)>)> {
        let (observed, actions) = (self.observed, &self.observed.world.description.actions);
        (0..).zip(stochastic.probabilities.chunks(actions.len())).map(move |(row, shares)| {
            (
                observed.label(row),
                observed.legal(row).iter().map(|action| (&*actions[action], shares[action])).collect(),
            )
        })
    }

    fn print_witness(&self, witness: &Witness) -> Result<(), Failure> {
        let description = &self.observed.world.description;
        output::print(&format!(
            "\nTwo histories reach {}. What differs: {}",
            witness.observation,
            witness.affects.label()
        ))?;
        for (name, history) in ["A", "B"].into_iter().zip(&witness.histories) {
            output::print(&format!("  {name}: from {}: {}", history.observation, history.actions(description)))?;
            // Where chance plays a part, the actions alone do not say what happened.
            if !self.observed.world.is_deterministic() && (1..=SPELLED).contains(&history.steps.len()) {
                let seen =
                    history.steps.iter().map(|it| format!("{} ({})", it.observation, decimal(it.outcome.reward, 4)));
                output::print(&format!("     seeing (and paid) {}", seen.collect::<Vec<_>>().join(", ")))?;
            }
        }
        print_predictions(&description.actions[witness.action], &witness.possibilities)
    }

    fn print_repairs(&self, repairs: &Repairs) -> Result<(), Failure> {
        let Observed { observer, world, .. } = self.observed;
        for added in &repairs.features {
            let names = Repairs::widen(observer, added).names(&world.description).join(",");
            output::print(&format!("  {}: --observe {names}", Repairs::addition(added, &world.description)))?;
        }
        if let Frames::Enough(frames) = repairs.frames {
            output::print(&format!("  Stack {frames} frames: --frames {frames}"))?;
        }
        match &self.memory {
            Some(Smallest::Found(memory)) if memory.states == 1 && observer.memory.is_some() => {
                output::print("  Drop the memory: --memory none")?;
            }
            Some(Smallest::Found(memory)) if memory.states > 1 => {
                output::print(&format!("  {}: --memory auto", memory.summary().trim_end_matches('.')))?;
            }
            Some(Smallest::Found(_)) | None => {}
            Some(none) => output::print(&format!("  {}", none.headline()))?,
        }
        repairs.remarks().iter().try_for_each(|remark| output::print(&format!("  {remark}")))
    }

    pub fn print_json(&self) -> Result<(), Failure> {
        let Self { observed, report, .. } = self;
        let description = &observed.world.description;
        let names = |set: &Vec<usize>| set.iter().map(|&it| description.features[it].name.as_str()).collect::<Value>();
        let offenders = report.offenders.iter();
        let best = |best: &Best| {
            let measure = if best.objective == Objective::Success { "success_rate" } else { "mean_return" };
            json!({ "measure": measure, "value": best.value, "proved": best.is_proved(), "ceiling": best.ceiling })
        };
        let stochastic = self.stochastic.as_ref().map(|stochastic| {
            let mut object = best(stochastic);
            object["policy"] = self.rows_of(stochastic).map(|(row, shares)| (row, Value::from_iter(shares))).collect();
            object
        });
        output::json(&json!({
            "verdict": report.verdict.key(),
            "method": "exact",
            "observe": observed.observer.names(description),
            "frames": observed.observer.frames,
            "memory_states": observed.observer.memory_states(),
            "affects": affects_json(report.affects),
            "repairs": report.repairs.iter().flat_map(|repairs| &repairs.features).map(names).collect::<Value>(),
            "repair_frames": frames_json(report.repairs.as_ref().map(|repairs| repairs.frames)),
            "repair_memory": self.memory.as_ref().and_then(Smallest::memory).map(|memory| memory.states),
            "witness": report.witnesses.first().map(|witness| self.witness_json(witness)),
            "offenders": offenders
                .map(|it| json!({ "observation": it.observation, "affects": affects_json(it.affects), "gap": it.gap }))
                .collect::<Value>(),
            "complete": report.complete && report.repairs.as_ref().is_none_or(|repairs| repairs.exhaustive),
            "best": self.best.iter().flatten().next().map(best),
            "best_stochastic": stochastic,
        }))
    }

    fn witness_json(&self, witness: &Witness) -> Value {
        let (world, actions) = (&self.observed.world, &self.observed.world.description.actions);
        let history = |(side, history): (usize, &History)| {
            let steps = history.steps.iter().map(|it| {
                json!({ "action": actions[it.action], "reward": it.outcome.reward, "observation": it.observation })
            });
            json!({
                "start": history.observation,
                "steps": steps.collect::<Value>(),
                "states": history.states().map(|state| world.label(state)).collect::<Value>(),
                "prediction": prediction_json(&witness.possibilities, side),
            })
        };
        json!({
            "observation": witness.observation,
            "action": actions[witness.action],
            "histories": witness.histories.iter().enumerate().map(history).collect::<Value>(),
        })
    }
}
