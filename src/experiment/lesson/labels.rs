//! Reads `Open("…")` and `Choose("…")`, which name things by the English labels that Markov Lab 0.1 showed.
//!
//! These lists describe that release, so they stay as they are when a label changes or a control is added.

use super::{ControlId, Press, TabId};
use crate::experiment::Metric;

impl Press {
    /// Replaces labels by ids. `agents` are the scene's, and `tab` is the one that the step has opened so far.
    ///
    /// A label that matches nothing is left as it is. It never stopped a file from opening, and it still does not.
    pub(super) fn resolve_labels(&mut self, agents: &[&str], tab: &mut Option<TabId>) {
        let resolved = match self {
            Self::All(all) => return all.iter_mut().for_each(|press| press.resolve_labels(agents, tab)),
            Self::Open(label) => page(label),
            Self::Choose(label) if agents.contains(&label.as_str()) => Some(Self::Agent(label.clone())),
            // A tab and its main button share this label.
            Self::Choose(label) if label == "Search" && *tab == Some(TabId::Search) => {
                Some(Self::Control(ControlId::StartSearch))
            }
            Self::Choose(label) => page(label).or(control(label).map(Self::Control)).or(chart(label).map(Self::Chart)),
            _ => None,
        };
        if let Some(resolved) = resolved {
            *self = resolved;
        }
        if let Self::Tab(opened) = self {
            *tab = Some(*opened);
        }
    }
}

fn page(label: &str) -> Option<Press> {
    Some(Press::Tab(match label {
        // Every step begins on the stage.
        "Stage" => return Some(Press::All(Vec::new())),
        "Game" => TabId::Game,
        "Versus" => TabId::Versus,
        "Bellman" => TabId::Bellman,
        "Search" => TabId::Search,
        "Markov" => TabId::Markov,
        "Study" => TabId::Study,
        "Map" => TabId::Map,
        "Summary" => TabId::Summary,
        "Log" => TabId::Log,
        _ => return None,
    }))
}

fn chart(label: &str) -> Option<Metric> {
    Some(match label {
        "Success" => Metric::Success,
        "Return" => Metric::Return,
        "While exploring" | "Exploring" => Metric::TrainingReturn,
        "Gap to Q*" | "Q*" => Metric::Distance,
        _ => return None,
    })
}

fn control(label: &str) -> Option<ControlId> {
    use ControlId::*;
    Some(match label {
        "Values" => Values,
        "Q-values" => QValues,
        "World only" => WorldOnly,
        "Learned" => Learned,
        "Exact" => Exact,
        "Difference" => Difference,
        "Sweeps" => Sweeps,
        "Value iteration" => ValueIteration,
        "Policy evaluation" => PolicyEvaluation,
        "Policy iteration" => PolicyIteration,
        "Slow" => SlowSpeed,
        "Steps" => StepSpeed,
        "Episodes" => EpisodeSpeed,
        "Batches" => BatchSpeed,
        "Max" => MaxSpeed,
        "Normal" => NormalSpeed,
        "Fast" => FastSpeed,
        "all agents" => AllAgents,
        "constant" => ConstantSchedule,
        "linear" => LinearSchedule,
        "decay" => DecaySchedule,
        "Expectation" => Expectation,
        "Optimality" => Optimality,
        "V of a state" => StateValue,
        "Q of an action" => ActionValue,
        "▶ Replay" => Replay,
        "Same view" => SameView,
        "What follows" => WhatFollows,
        "random" => RandomOpponent,
        "perfect" => PerfectOpponent,
        "You start" => YouStart,
        "The agent starts" => AgentStarts,
        "Again" => StartSearch,
        "Pause" => PauseSearch,
        "Random playouts" => RandomPlayouts,
        "Learned Q at leaves" => LearnedLeaves,
        "Back up the best" => BestBackups,
        "the mean" => MeanBackups,
        "Learn from a log" => LearnFromLog,
        "Learn by playing" => LearnByPlaying,
        "Random B" => RandomB,
        "You play B" => YouPlayB,
        _ => return None,
    })
}
