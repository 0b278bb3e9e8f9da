//! The parts of the lab that the simple view leaves out until they are needed, and which of them a lesson's step needs.

use crate::experiment::{ControlId, LessonStep, Press, TabId};

/// Something that the full lab always shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The values and arrows over the world.
    Values,
    /// The choice of values, Q-values or the bare world.
    Overlays,
    /// The choice of learned, exact or swept values.
    Sources,
    /// The choice between a log and the agent's own play.
    LogOrPlay,
    /// Each pane's Markov verdict, and the hatching that goes with it.
    Verdicts,
    /// The curves.
    Chart,
    /// The curves, in sight beside the panes even in a small window.
    ChartInSight,
    /// The choice of what the curves measure.
    Metrics,
    /// The choice of which runs the curves show.
    Plots,
    /// The card beside the curves.
    Card,
    /// The buttons for one step and one episode.
    SmallSteps,
    /// The speed of training or of a rollout.
    Speeds,
    /// The slider for α.
    Alpha,
    /// The slider for γ.
    Gamma,
    /// The slider for ε.
    Epsilon,
    /// The sliders for the numbers of the Bellman equation.
    Equation,
    /// The settings of the game of stones.
    Game,
    /// A tab's place in the row of tabs.
    Tab(TabId),
}

impl Part {
    /// The parts that `step` speaks of.
    pub fn of_step(step: &LessonStep) -> Vec<Self> {
        step.presses().into_iter().flat_map(Self::of_press).collect()
    }

    /// Whether it stays once a later step is taken.
    pub fn lasts(self) -> bool {
        matches!(self, Self::Tab(_) | Self::Verdicts)
    }

    fn of_press(press: &Press) -> Vec<Self> {
        match press {
            Press::Step | Press::Episode => vec![Self::SmallSteps],
            Press::Tab(TabId::Markov) => vec![Self::Tab(TabId::Markov), Self::Verdicts],
            Press::Tab(tab) => vec![Self::Tab(*tab)],
            Press::Control(control) => Self::of_control(*control),
            Press::Chart(_) => vec![Self::Chart, Self::ChartInSight, Self::Card, Self::Metrics],
            Press::Plot(_) => vec![Self::Chart, Self::ChartInSight, Self::Card, Self::Plots],
            Press::Curves => vec![Self::Chart, Self::ChartInSight, Self::Card],
            Press::Set(key, _) => match key.as_str() {
                "alpha" => vec![Self::Alpha],
                "gamma" => vec![Self::Gamma],
                "epsilon" => vec![Self::Epsilon],
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    /// A control within a tab comes with that tab, and needs no part of its own.
    fn of_control(control: ControlId) -> Vec<Self> {
        use ControlId::*;
        match control {
            Values | QValues | WorldOnly => vec![Self::Values, Self::Overlays],
            Learned | Exact | Difference => vec![Self::Values, Self::Sources],
            Sweeps | ValueIteration | PolicyEvaluation | PolicyIteration | OneSweep | Improve | SweepToEnd => {
                vec![Self::Values, Self::Sources, Self::Card]
            }
            SlowSpeed | StepSpeed | EpisodeSpeed | BatchSpeed | MaxSpeed | NormalSpeed | FastSpeed => {
                vec![Self::Speeds]
            }
            EquationSliders => vec![Self::Equation],
            RandomOpponent | PerfectOpponent => vec![Self::Game],
            LearnFromLog | LearnByPlaying => vec![Self::LogOrPlay],
            _ => Vec::new(),
        }
    }
}
