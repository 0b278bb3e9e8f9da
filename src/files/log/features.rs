//! Taking a state's label apart again: `wear=2 load=high` has the features `wear` and `load`.

use super::{Decimal, spelling::standard};
use crate::learn::replay::{Coding, Column};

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
}

impl Features {
    /// The columns of `coding`. Where that has only one or none, they are the names in an `example` label, if it is
    /// made of `name=value` pairs as those of a recorded log are.
    pub fn new(coding: &Coding, example: &str) -> Self {
        let newest = example.rsplit(BETWEEN_FRAMES).next().unwrap_or(example);
        let named = Vec::from_iter(newest.split(' ').filter_map(|word| Some(Column::named(word.split_once('=')?.0))));
        let columns = match &coding.state[..] {
            [] | [_] if named.len() > 1 && named.iter().all(|column| !column.name.is_empty()) => named,
            [] => vec![Column::named("state")],
            columns => columns.to_vec(),
        };
        let key =
            |column: &Column| format!(" {}", standard(&String::from_iter(column.key().chain(['='])), Decimal::Point));
        Self { keys: if columns.len() > 1 { columns.iter().map(key).collect() } else { Vec::new() }, columns }
    }

    /// The value of each feature in the `label` of one frame, which may name them in any order.
    pub fn values<'a>(&self, label: &'a str) -> Option<Vec<&'a str>> {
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
        if self.keys.is_empty() {
            return values.concat();
        }
        String::from_iter(self.keys.iter().zip(values).flat_map(|(key, &value)| [key, value])).split_off(1)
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
