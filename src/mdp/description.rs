//! What a world says about itself: the names of its actions, features and endings, and how it is played.

use super::{Invalid, Resolution, unknown_name};

/// All that the lab knows of a world beside its rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    /// The actions, in the order that numbers them.
    pub actions: Vec<String>,
    /// The order in which evaluation breaks ties between actions.
    pub tie_order: Vec<usize>,
    /// The parts of a state.
    pub features: Vec<Feature>,
    /// In a continuous world, the grid that an agent has unless it asks for another.
    pub resolution: Option<Resolution>,
    /// What success and failure are called. `None` where there is no goal: a rule that scores gets [`Words::PLAIN`].
    pub words: Option<Words>,
    /// The Gymnasium environment whose numbering exports follow.
    pub gymnasium: Option<String>,
    /// Whether exported arrays number states along one axis, instead of one axis per feature.
    pub single_axis: bool,
    /// The action of each arrow key that has one.
    pub arrows: Vec<(Arrow, usize)>,
    /// The actions that are taken in turn while a person presses nothing. Empty in a world that waits for them.
    pub resting: Vec<usize>,
    /// The action that does nothing, if there is one that every state offers. Policy iteration starts from it.
    pub idle: Option<usize>,
    /// The steps a second at which the world is pleasant to watch.
    pub pace: f64,
}

/// An arrow key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrow {
    /// ←
    Left,
    /// →
    Right,
    /// ↑
    Up,
    /// ↓
    Down,
}

/// One part of a state. Its values are indices into `labels`.
#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    /// The name used in scene files and by `--observe`.
    pub name: String,
    /// How each value reads.
    pub labels: Vec<String>,
    /// Whether no agent may observe it, like the side that a tiger is on.
    pub hidden: bool,
}

/// A world's words for how an episode went, as a tally shows them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Words {
    /// Successes, such as "goals".
    pub successes: &'static str,
    /// Ends without success, such as "misses".
    pub failures: &'static str,
}

impl Words {
    /// The words of a world that has a goal and no words of its own.
    pub const PLAIN: Self = Self { successes: "successes", failures: "failures" };
}

impl Arrow {
    /// The arrow that an action called `name` plainly goes with.
    fn named(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "left" | "west" => Some(Self::Left),
            "right" | "east" => Some(Self::Right),
            "up" | "north" => Some(Self::Up),
            "down" | "south" => Some(Self::Down),
            _ => None,
        }
    }
}

impl Feature {
    /// A feature whose values read as `labels`.
    pub fn new(name: &str, labels: impl IntoIterator<Item = impl ToString>) -> Self {
        let labels = labels.into_iter().map(|label| label.to_string()).collect();
        Self { name: name.to_owned(), labels, hidden: false }
    }

    /// The same feature, which no agent may observe.
    #[must_use]
    pub fn hidden(self) -> Self {
        Self { hidden: true, ..self }
    }
}

impl Description {
    /// A game of turns with no goal. Ties break in the order of `actions`, and those named after a direction get its arrow.
    pub fn new(actions: impl IntoIterator<Item = impl ToString>, features: Vec<Feature>) -> Self {
        let actions: Vec<String> = actions.into_iter().map(|action| action.to_string()).collect();
        Self {
            tie_order: (0..actions.len()).collect(),
            arrows: actions.iter().zip(0..).filter_map(|(name, action)| Some((Arrow::named(name)?, action))).collect(),
            actions,
            features,
            resolution: None,
            words: None,
            gymnasium: None,
            single_axis: false,
            resting: Vec::new(),
            idle: None,
            pace: 1.2,
        }
    }

    /// Whether the world goes on while a person presses nothing.
    pub fn is_real_time(&self) -> bool {
        !self.resting.is_empty()
    }

    /// The action that `arrow` stands for.
    pub fn steered(&self, arrow: Arrow) -> Option<usize> {
        self.arrows.iter().find(|own| own.0 == arrow).map(|own| own.1)
    }

    /// The index of the feature called `name`, in any letter case.
    pub fn feature(&self, name: &str) -> Result<usize, Invalid> {
        let names = self.features.iter().map(|feature| feature.name.as_str());
        let found = names.clone().position(|known| known.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| Invalid::new(unknown_name("unknown feature `{name}`", name, names)).within_text(name))
    }

    /// The features that can take more than one value: together, the whole state.
    pub fn varying_features(&self) -> Vec<usize> {
        (0..self.features.len()).filter(|&feature| self.features[feature].labels.len() > 1).collect()
    }

    /// Those [`Self::varying_features`] that an agent may observe.
    pub fn observable_features(&self) -> Vec<usize> {
        self.varying_features().into_iter().filter(|&feature| !self.features[feature].hidden).collect()
    }

    /// Whether some part of the state is hidden from every agent.
    pub fn hides_state(&self) -> bool {
        self.features.iter().any(|feature| feature.hidden)
    }

    /// Every name that a state or an action can be written with.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let features = self.features.iter().flat_map(|feature| feature.labels.iter().chain([&feature.name]));
        features.chain(&self.actions).map(String::as_str)
    }

    /// The name of the state, in a world that has just one.
    pub fn only_state(&self) -> Option<&str> {
        let first = self.features.first()?.labels.first()?;
        self.varying_features().is_empty().then_some(first)
    }

    /// How the `values` of some `features` read: the bare value of a single one, else `name=value` pairs.
    pub fn label(&self, features: &[usize], values: &[u32]) -> String {
        let label = |feature: usize, value: u32| &self.features[feature].labels[value as usize];
        let pair =
            |(&feature, &value): (&usize, &u32)| format!("{}={}", self.features[feature].name, label(feature, value));
        match *features {
            [] => self.only_state().unwrap_or("any").to_owned(),
            [feature] => label(feature, values[0]).clone(),
            _ => Vec::from_iter(features.iter().zip(values).map(pair)).join(" "),
        }
    }
}
