//! Taking a state's label apart again: `wear=2 load=high` has the features `wear` and `load`.

use super::{Decimal, spelling::standard};
use crate::learn::replay::{BEFORE_MEMORY, Coding, Column};

/// What stands between the frames of a stacked state.
pub(super) const BETWEEN_FRAMES: &str = " > ";
/// A frame from before its episode began.
pub(super) const BLANK_FRAME: &str = "_";

/// The features of one log's or one agent's states.
#[derive(Clone, Debug)]
pub struct Features {
    /// Each one's name and bins. There is at least one.
    pub columns: Vec<Column>,
    /// What stands before each one's value in a label, such as ` load=`. Empty if the label is the only value.
    keys: Vec<String>,
    /// Whether the last is the state of a memory, which has no key.
    remembers: bool,
}

impl Features {
    /// The columns of `coding`. Where that has only one or none, they are the names in an `example` label, if it is
    /// made of `name=value` pairs as those of a recorded log are. Any memory comes after them.
    pub fn new(coding: &Coding, example: &str) -> Self {
        let mut features = Self::logged(coding, example);
        features.remembers = coding.memory.is_some();
        features.columns.extend(features.remembers.then(|| Column::named("memory")));
        features
    }

    /// The same without the memory, which no column of a log holds.
    pub fn logged(coding: &Coding, example: &str) -> Self {
        let example = without_memory(coding, example);
        let newest = example.rsplit(BETWEEN_FRAMES).next().unwrap_or(example);
        let named = Vec::from_iter(newest.split(' ').filter_map(|word| Some(Column::named(word.split_once('=')?.0))));
        let columns = match &coding.state[..] {
            [] | [_] if named.len() > 1 && named.iter().all(|column| !column.name.is_empty()) => named,
            [] => vec![Column::named("state")],
            columns => columns.to_vec(),
        };
        let key =
            |column: &Column| format!(" {}", standard(&String::from_iter(column.key().chain(['='])), Decimal::Point));
        let keys = if columns.len() > 1 { columns.iter().map(key).collect() } else { Vec::new() };
        Self { columns, keys, remembers: false }
    }

    /// The value of each feature in the `label` of one frame, which may name them in any order.
    pub fn values<'a>(&self, label: &'a str) -> Option<Vec<&'a str>> {
        if !self.remembers {
            return self.logged_values(label);
        }
        let (label, memory) = label.rsplit_once(BEFORE_MEMORY)?;
        Some([self.logged_values(label)?, vec![memory]].concat())
    }

    fn logged_values<'a>(&self, label: &'a str) -> Option<Vec<&'a str>> {
        if self.keys.is_empty() {
            return Some(vec![label]);
        }
        let find = |key: &String| {
            if label.starts_with(&key[1..]) {
                return Some((0, key.len() - 1));
            }
            label.find(key).map(|start| (start, start + key.len()))
        };
        let spans = self.keys.iter().map(find).collect::<Option<Vec<_>>>()?;
        let end = |from: usize| spans.iter().map(|span| span.0).filter(|&start| start >= from).min();
        let values = spans.iter().map(|&(_, from)| &label[from..end(from).unwrap_or(label.len())]);
        spans.iter().any(|span| span.0 == 0).then(|| values.collect())
    }

    /// The label of one frame with these `values`.
    pub fn label(&self, values: &[&str]) -> String {
        let (values, memory) = values.split_at(values.len() - usize::from(self.remembers));
        let mut label = if self.keys.is_empty() {
            values.concat()
        } else {
            String::from_iter(self.keys.iter().zip(values).flat_map(|(key, &value)| [key, value])).split_off(1)
        };
        label.extend(memory.iter().flat_map(|&state| [BEFORE_MEMORY, state]));
        label
    }

    /// The label of the state that someone means by `reading`: with its features in order, and its numbers in bins.
    pub fn state_of(&self, reading: &str) -> Option<String> {
        let frame = |frame: &str| {
            if frame == BLANK_FRAME {
                return Some(frame.to_owned());
            }
            let values = self.values(frame)?.into_iter().zip(&self.columns).map(|(value, column)| {
                let number = standard(value.trim(), Decimal::Comma).parse().ok().filter(|it: &f64| it.is_finite());
                column.bins.as_ref().zip(number).map_or(value.trim(), |(bins, number)| bins.label(number))
            });
            Some(self.label(&Vec::from_iter(values)))
        };
        Some(reading.trim().split(BETWEEN_FRAMES).map(frame).collect::<Option<Vec<_>>>()?.join(BETWEEN_FRAMES))
    }
}

/// `label` without the state of any memory that `coding` has.
pub(super) fn without_memory<'a>(coding: &Coding, label: &'a str) -> &'a str {
    label.rsplit_once(BEFORE_MEMORY).filter(|_| coding.memory.is_some()).map_or(label, |parts| parts.0)
}
