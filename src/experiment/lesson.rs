//! A scene's lesson.

use serde::{Deserialize, Serialize};

use super::Metric;

/// The question, what to try, and what to notice.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lesson {
    /// What the scene asks.
    pub question: String,
    /// What one needs to know first.
    pub setup: String,
    /// What to try, in order.
    pub steps: Vec<LessonStep>,
    /// Shown once training is done. `{AGENT.success}`, `{AGENT.steps}` and `{AGENT.return}` are filled in from the run.
    pub notice: String,
    /// What the chart shows at first. Left out, success where there is a goal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chart: Option<Metric>,
}

/// One thing to try.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LessonStep {
    /// What to do or look for.
    pub say: String,
    /// The button that carries it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub press: Option<Press>,
    /// For a step that changes a setting, what to notice once that is trained. It is filled in as the notice is.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub then: String,
}

/// What a lesson's button does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Press {
    /// Take one step of training.
    Step,
    /// Train for one episode.
    Episode,
    /// Train to the end of the budget.
    Train,
    /// Run the greedy policy.
    Run,
    /// Play with the keys.
    Play,
    /// Open the tab of this name.
    Open(String),
    /// Give every agent a setting, written as on the command line, and train again.
    Set(String, String),
}
