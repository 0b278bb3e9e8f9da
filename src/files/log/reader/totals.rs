//! Telling a spreadsheet's row of totals from a step. A word raises the question, and the sum answers it.

use super::Reader;
use crate::{
    files::{FileError, log::cells::quoted},
    learn::replay::Labels,
};

/// How sheets head such a row. An average never adds up, so it is here to be refused.
const WORDS: [&str; 16] = [
    "total",
    "totals",
    "subtotal",
    "grand total",
    "sum",
    "average",
    "totale",
    "totaux",
    "somme",
    "suma",
    "soma",
    "summe",
    "gesamt",
    "gesamtergebnis",
    "Итого",
    "ИТОГО",
];
/// A sheet saves its cells rounded, so a total may be off by this share of itself.
const ROUNDING: f64 = 0.01;

/// What a row of totals would hold.
#[derive(Default)]
pub(super) struct Totals {
    /// The sum of all rewards, and of those since the last total.
    sums: [f64; 2],
    /// How many rewards were not 0.
    paid: u64,
    /// Cells that have such a word and have turned out to be names.
    names: Labels,
}

impl Totals {
    #[inline]
    pub fn add(&mut self, reward: f64) {
        self.sums = self.sums.map(|sum| sum + reward);
        self.paid += u64::from(reward != 0.0);
    }

    /// Begins a part of the file that may have a total of its own.
    pub fn restart(&mut self) {
        self.sums[1] = 0.0;
    }
}

impl Reader {
    /// Whether the record sums up those above it. One that says so and does not is refused.
    pub(super) fn is_total(&mut self) -> Result<bool, FileError> {
        let (places, shift) = (&self.layout.places, usize::from(self.layout.has_row_names));
        let cell = |place: usize| self.record.get(place + shift).unwrap_or_default();
        if cell(places.action).starts_with(char::is_alphabetic) && !cell(places.state[0]).is_empty() {
            return Ok(false);
        }
        let is_word = |word: &str| WORDS.iter().any(|known| known.eq_ignore_ascii_case(word));
        let first = self.record.iter().skip(shift).zip(0..).find(|cell| !cell.0.is_empty());
        let Some((title, place)) = first.filter(|cell| cell.0.split([' ', ':']).any(is_word)) else { return Ok(false) };
        let is_label = places.holds_labels(place);
        if self.totals.names.find(title).is_some() || (is_label && self.log.states.find(title).is_some()) {
            return Ok(false);
        }

        let Totals { sums, paid, .. } = self.totals;
        let is_near = |total: f64| sums.iter().any(|sum| (total - sum).abs() <= ROUNDING * total.abs() + 1e-6);
        let total = self.layout.rewards.number(cell(places.reward)).ok().filter(|&total| is_near(total));
        let is_whole = places.state.iter().chain([&places.action]).all(|&place| !cell(place).is_empty());
        let is_bare = is_word(title.trim_end_matches(':'));
        // What could be a step needs more proof. It may match a sum of one reward or of 0, or be in state `total 14`.
        let is_proven = |total: f64| !is_whole || (paid > 1 && total != 0.0 && (is_bare || !is_label));
        if total.is_some_and(is_proven) || (!is_label && !is_whole && cell(places.reward).is_empty()) {
            return Ok(true);
        }
        if is_bare && !is_label {
            return Err(self.bad_row(&format!(
                "is headed {}, but its reward is not plainly the sum of those above. If it is no step, delete it. If \
                 that is a name, give its column a role with --episode-column or --state-column",
                quoted(title)
            )));
        }
        self.totals.names.number(title);
        Ok(false)
    }
}
