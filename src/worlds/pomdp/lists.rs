//! The states, actions or observations of a `.pomdp` file.

use std::ops::Range;

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::tokens::{Fault, Token};
use crate::{
    mdp::unknown_name,
    words::{count, plural, quoted},
};

/// Names in the file's order. A list that is given as a count is named by number.
pub(super) struct List {
    /// The keyword of its line, such as `states`.
    keyword: &'static str,
    pub names: IndexSet<String, FixedState>,
}

impl List {
    /// The list of at most `most` things in the `words` after `key`, which spells `keyword`.
    pub fn read(keyword: &'static str, most: usize, key: Token, words: &[Token]) -> Result<Self, Fault> {
        let is_count = |word: &Token| word.text.bytes().all(|byte| byte.is_ascii_digit());
        let counted = if let [word] = words { is_count(word).then(|| word.text.parse().ok()) } else { None };
        let length = counted.map_or(words.len(), |length| length.unwrap_or(usize::MAX));
        if length == 0 {
            return Err(key.fault(format!("`{keyword}` needs at least one entry: give a count, or names")));
        } else if length > most {
            return Err(
                key.fault(format!("`{keyword}` has more than {} entries, which is the limit", count(most as u64)))
            );
        } else if counted.is_some() {
            return Ok(Self { keyword, names: (0..length).map(|index| index.to_string()).collect() });
        }
        let mut names = IndexSet::default();
        for word in words {
            if word.text == "*" || word.text == ":" || words.len() == 1 && word.number().is_ok() {
                return Err(word.fault(format!("{} is neither a count nor a name", quoted(word.text))));
            } else if !names.insert(word.text.to_owned()) {
                return Err(word.fault(format!("{} is listed twice in `{keyword}`", quoted(word.text))));
            }
        }
        Ok(Self { keyword, names })
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// What `word` stands for: one thing by its name or index, or all of them for `*`.
    pub fn find(&self, word: Token) -> Result<Range<usize>, Fault> {
        if word.text == "*" {
            return Ok(0..self.len());
        }
        let keyword = self.keyword;
        match self.names.get_index_of(word.text).or_else(|| word.text.parse().ok()) {
            Some(index) if index < self.len() => Ok(index..index + 1),
            Some(index) => Err(word.fault(plural!(
                self.len(),
                "`{keyword}` has no number {index}: it has 1 entry, numbered from 0",
                "`{keyword}` has no number {index}: it has {n} entries, numbered from 0"
            ))),
            None => {
                let message = match keyword {
                    "states" => "unknown state `{name}`",
                    "actions" => "unknown action `{name}`",
                    _ => "unknown observation `{name}`",
                };
                Err(word.fault(unknown_name(message, word.text, self.names.iter().map(String::as_str))))
            }
        }
    }
}
