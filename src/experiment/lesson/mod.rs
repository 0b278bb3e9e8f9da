//! A scene's lesson.

mod agents;
mod figures;
mod ids;
mod labels;

use serde::{Deserialize, Serialize};

pub use figures::{Figure, Reading};
pub use ids::{ControlId, TabId};

use super::{Axis, Metric};

/// The question, what to try, and what to notice.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lesson {
    /// Tells the lessons apart that one scene can have in turn, so that each keeps its own progress. Most need none.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// What the scene asks.
    pub question: String,
    /// What one needs to know first.
    pub setup: String,
    /// What to try, in order.
    pub steps: Vec<LessonStep>,
    /// Shown once training is done. Each [`Figure`] in it, such as `{AGENT.success}`, is filled in.
    pub notice: String,
    /// The agents that `notice` is about. It is shown only while they and the world are as the lesson has them.
    /// If there are none, no agent may be changed or added.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
    /// What the chart shows at first. Left out, success where there is a goal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chart: Option<Metric>,
    /// Which runs the chart shows at first. Left out, the one on the stage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plot: Option<Plot>,
}

/// Which runs a chart shows, and against what.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Plot {
    /// The run on the stage, by episode.
    Run,
    /// The mean over the scene's seeds, by episode.
    Seeds,
    /// The mean over the seeds and all episodes, across a setting with a comma list of values.
    Across(String, String),
}

impl Plot {
    /// The setting that it runs across, if it does.
    pub fn axis(&self) -> Option<Axis> {
        if let Self::Across(key, list) = self { Some(Axis::listed(key, list)) } else { None }
    }
}

/// One thing to try.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    /// The agents that `then` is about, as for the notice.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
    /// Other changes that a person may make in place of this step.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub or: Vec<Alternative>,
}

/// A change that counts as taking a step, with its own conclusion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Alternative {
    /// The keys and values that make the change.
    pub set: Vec<(String, String)>,
    /// What to notice once that is trained.
    pub then: String,
    /// The agents that `then` is about, as for the notice.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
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
    /// Open a tab.
    Tab(TabId),
    /// Click an option or a button.
    Control(ControlId),
    /// Choose the agent of this name, wherever one agent is shown at a time.
    Agent(String),
    /// Plot this.
    Chart(Metric),
    /// Plot these runs.
    Plot(Plot),
    /// Bring the curves into view, if there is no room for both them and the stage.
    Curves,
    /// Give the lesson's own agents a setting, written as on the command line, and train again. `AGENT.KEY` is for one.
    Set(String, String),
    /// Each of these.
    All(Vec<Press>),
    /// A tab by its label in release 0.1. Reading a file turns it into [`Self::Tab`], unless there was no such label.
    Open(String),
    /// A control by its label in release 0.1, which is read as [`Self::Open`] is.
    Choose(String),
}

impl Lesson {
    /// Each metric that it charts, perhaps more than once.
    pub fn metrics(&self) -> impl Iterator<Item = Metric> {
        let pressed = self.steps.iter().flat_map(LessonStep::presses);
        let pressed = pressed.filter_map(|press| if let Press::Chart(metric) = press { Some(*metric) } else { None });
        self.chart.into_iter().chain(pressed)
    }

    /// The text of each conclusion that it can reach.
    pub fn conclusion_texts(&self) -> impl Iterator<Item = &String> {
        let of_steps = self.steps.iter().flat_map(|step| step.or.iter().map(|other| &other.then).chain([&step.then]));
        of_steps.chain([&self.notice])
    }

    /// Each plot that it shows, once.
    pub fn plots(&self) -> Vec<&Plot> {
        let mut plots = Vec::from_iter(&self.plot);
        for press in self.steps.iter().flat_map(LessonStep::presses) {
            if let Press::Plot(plot) = press
                && !plots.contains(&plot)
            {
                plots.push(plot);
            }
        }
        plots
    }

    /// The first of its plots that runs across the setting called `key`.
    pub fn axis(&self, key: &str) -> Option<Axis> {
        self.plots().into_iter().filter_map(Plot::axis).find(|axis| axis.key == key)
    }

    /// Every key and value that a step or an alternative sets.
    pub(super) fn settings(&self) -> impl Iterator<Item = (&str, &str)> {
        let alternatives = self.steps.iter().flat_map(|step| &step.or).flat_map(Alternative::settings);
        self.steps.iter().flat_map(LessonStep::settings).chain(alternatives)
    }
}

impl Alternative {
    /// The keys and values that it sets.
    pub fn settings(&self) -> Vec<(&str, &str)> {
        self.set.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect()
    }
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

    fn parts_mut(&mut self) -> Vec<&mut Self> {
        if let Self::All(all) = self { all.iter_mut().flat_map(Self::parts_mut).collect() } else { vec![self] }
    }
}
