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
    /// Bring the curves into view, if there is no room for both them and the stage.
    Curves,
    /// Click the option or button with this label.
    Choose(String),
    /// Give the lesson's own agents a setting, written as on the command line, and train again.
    Set(String, String),
    /// Each of these.
    All(Vec<Press>),
}

impl LessonStep {
    /// The single things that its button does, in order.
    pub fn presses(&self) -> Vec<&Press> {
        self.press.iter().flat_map(Press::parts).collect()
    }

    /// The keys and values that its button sets.
    pub fn settings(&self) -> Vec<(&str, &str)> {
        let settings = self.presses().into_iter().filter_map(|press| match press {
            Press::Set(key, value) => Some((key.as_str(), value.as_str())),
            _ => None,
        });
        settings.collect()
    }
}

impl Press {
    fn parts(&self) -> Vec<&Self> {
        if let Self::All(all) = self { all.iter().flat_map(Self::parts).collect() } else { vec![self] }
    }
}
