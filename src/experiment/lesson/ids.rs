//! The names by which scene files refer to parts of the window. They stay the same whatever the labels on screen say.

use serde::{Deserialize, Serialize};

/// A tab of the main area, in the order of the row of tabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum TabId {
    /// A game of tic-tac-toe.
    Game,
    /// A game of stones against the agent.
    Versus,
    /// The Bellman equation.
    Bellman,
    /// Recorded episodes, under the rule of each agent that predicts.
    Replay,
    /// Tree search.
    Search,
    /// The Markov check.
    Markov,
    /// The least that an agent must remember.
    Memory,
    /// A study over many seeds.
    Study,
    /// The map editor.
    Map,
    /// The three Markov experiments side by side.
    Summary,
    /// The open log.
    Log,
}

impl TabId {
    /// Its name in scene files, and in the status that the web page reports.
    pub fn key(self) -> String {
        format!("{self:?}")
    }
}

/// An option or a button that a lesson can press. `docs/scenes.md` says where each one is.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ControlId {
    // What the stage draws over the world, and where those values come from.
    Values,
    QValues,
    WorldOnly,
    Learned,
    Exact,
    Difference,
    Sweeps,
    ValueIteration,
    PolicyEvaluation,
    PolicyIteration,
    OneSweep,
    Improve,
    SweepToEnd,
    // The speed of training, and of a rollout.
    SlowSpeed,
    StepSpeed,
    EpisodeSpeed,
    BatchSpeed,
    MaxSpeed,
    NormalSpeed,
    FastSpeed,
    // The settings.
    AllAgents,
    ConstantSchedule,
    LinearSchedule,
    DecaySchedule,
    AverageSchedule,
    // The Bellman tab.
    Expectation,
    Optimality,
    StateValue,
    ActionValue,
    EquationSliders,
    // The Markov tab.
    Replay,
    SameView,
    WhatFollows,
    // The Replay tab.
    NextEpisode,
    RepeatEpisodes,
    // Stones.
    RandomOpponent,
    PerfectOpponent,
    YouStart,
    AgentStarts,
    StartSearch,
    PauseSearch,
    RandomPlayouts,
    LearnedLeaves,
    BestBackups,
    MeanBackups,
    // Tic-tac-toe.
    LearnFromLog,
    LearnByPlaying,
    RandomB,
    YouPlayB,
}
