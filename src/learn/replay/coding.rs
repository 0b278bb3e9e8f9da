//! How a log's columns became its labels, so that a later file or a new reading can be labelled alike.

use serde::{Deserialize, Serialize};

use super::Bins;
use crate::mdp::Memory;

/// The columns behind the labels of a log. It is empty for a log that came from no file, and for an agent of version 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Coding {
    /// The state's columns, in the order in which its labels have them.
    pub state: Vec<Column>,
    /// The action's column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Column>,
    /// The name of the column of episodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub episode: Option<String>,
    /// The names of the columns that gave the order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub time: Vec<String>,
    /// The memory whose state ends each label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<Memory>,
}

/// A column of a state or an action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Column {
    /// Its name in the header.
    pub name: String,
    /// The bins that its numbers were put in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bins: Option<Bins>,
}

impl Coding {
    /// Whether nothing is known of the columns.
    pub fn is_empty(&self) -> bool {
        self.state.is_empty()
    }

    /// The name and the bins of each column that has some.
    pub fn binned(&self) -> impl Iterator<Item = (&str, &Bins)> {
        self.state.iter().chain(&self.action).filter_map(|column| Some((&*column.name, column.bins.as_ref()?)))
    }
}

impl Column {
    /// A column called `name`, whose cells are labels as they stand.
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), bins: None }
    }

    /// Its name as a label such as `Oil_level=low Wear=worn` has it.
    pub fn key(&self) -> impl Iterator<Item = char> {
        self.name.chars().map(|symbol| if " =,;".contains(symbol) { '_' } else { symbol })
    }
}
