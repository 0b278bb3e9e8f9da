//! Rows that look like a spreadsheet's totals. Only a plain last one is left out without asking.

use super::Reader;
use crate::{
    files::log::{Remedy, Role, Totals, error::Fault},
    words::quoted,
};

/// How sheets head such a row.
const WORDS: &str =
    "total totals subtotal sum average mean totale totaux somme suma soma summe gesamt gesamtergebnis итого";

/// A row that looks like a total.
pub(super) struct LikelyTotal {
    pub fault: Fault,
    /// Whether it is headed by the word alone.
    pub is_plain: bool,
}

impl Reader {
    /// Whether the record is left out as a total. One that turns out not to be the last row is refused.
    #[inline]
    pub(super) fn is_total(&mut self) -> Result<bool, Fault> {
        if let Some(total) = self.total.take() {
            return Err(total.fault);
        }
        // The first row has nothing to sum up.
        let Some(total) = self.likely_total().filter(|_| !self.log.actions.is_empty()) else {
            return Ok(false);
        };
        self.account.totals += 1;
        self.total = self.options.totals.is_none().then_some(total);
        Ok(true)
    }

    /// The record, if it looks like a total and those are not kept.
    pub(super) fn likely_total(&self) -> Option<LikelyTotal> {
        if self.options.totals == Some(Totals::Keep) {
            return None;
        }
        let (columns, record) = (&self.dialect.columns, &self.records.record);
        let cell = |place: usize| record.get(place).unwrap_or_default();
        let action = self.dialect.column(Role::Action).map(cell);
        let is_whole = action != Some("") && columns[Role::State].iter().all(|&place| !cell(place).is_empty());
        // A total does not name an action in words.
        if is_whole && action.is_some_and(|action| action.starts_with(char::is_alphabetic)) {
            return None;
        }
        let has_name = |place: usize| self.dialect.names.get(place).is_some_and(|name| !name.is_empty());
        let is_text =
            |place: usize| !cell(place).is_empty() && (has_name(place) || cell(place).parse::<f64>().is_err());
        let place = (0..record.len()).find(|&place| is_text(place))?;
        let title = cell(place);
        if !title.contains(char::is_alphabetic) {
            return None;
        }
        // In a row that has all that a step has, a state or an episode may really be called so.
        let is_label = is_whole && [Role::State, Role::Episode].iter().any(|&role| columns[role].contains(&place));
        if is_label
            && (self.log.states.find(title).is_some() || action.is_none_or(|it| self.log.actions.find(it).is_some()))
        {
            return None;
        }
        let lower = title.to_lowercase();
        let words = Vec::from_iter(lower.split([' ', ':']).filter(|word| !["", "grand"].contains(word)));
        let is_word = |word: &&str| WORDS.split(' ').any(|known| known == *word);
        if !words.iter().any(is_word) || (is_label && words.len() > 1) {
            return None;
        }
        let line = self.records.line();
        let cause = format!("row {line} is headed {}, so it may sum up other rows and be no step", quoted(title));
        let is_plain = words.len() == 1;
        Some(LikelyTotal { fault: Fault::new(cause, &[Remedy::Totals]).at(line, place + 1), is_plain })
    }
}
