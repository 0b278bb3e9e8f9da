//! What one record of a log holds, or what is wrong with it.

use super::Reader;
use crate::{
    files::{
        FileError,
        log::{
            cells::{quoted, yes_or_no},
            columns::Places,
            sequel::{AWAITED, UNKNOWN},
        },
    },
    learn::replay::{Log, Row},
    words::counted,
};

impl Reader {
    pub(super) fn row(&mut self) -> Result<Row, FileError> {
        self.check_width()?;
        let Places { ref state, action, reward, ref next, episode, ended, truncated, ends_on_time_out } =
            self.layout.places;
        let (record, shift) = (&self.record, usize::from(self.layout.has_row_names));
        let cell = |place: usize| &record[place + shift];
        let says = |place: Option<usize>| {
            place.map_or(Ok(false), |place| yes_or_no(cell(place)).map_err(|cause| self.bad_cell(place, &cause)))
        };
        let reward = self.layout.rewards.read(cell(reward)).map_err(|cause| self.bad_cell(reward, &cause))?;
        let timed_out = says(truncated)?;
        let ended = says(ended)? && !(timed_out && ends_on_time_out);
        if let Some(&place) = state.iter().chain([&action]).find(|&&place| cell(place).is_empty()) {
            return Err(self.bad_cell(place, "needs a label"));
        }
        if let Some(&place) = next.iter().find(|&&place| cell(place).is_empty() && !ended) {
            return Err(self.bad_cell(place, "needs a label, unless a column `ended` says that the episode ends here"));
        }

        let Log { states, actions, rows, has_episodes } = &mut self.log;
        // Where a sheet names each episode only in its first row, the rows below belong to it too.
        if let Some(label) = episode.filter(|_| *has_episodes).map(cell)
            && (!label.is_empty() || self.episodes.is_empty())
        {
            self.episode = self.earlier_episodes + self.episodes.number(label);
        }
        let label = self.layout.label(state, cell);
        // A row mostly starts where the one before it stopped, and comparing is quicker than looking up.
        let chained = rows.last().map(|row| row.next).filter(|&before| before < UNKNOWN && states.get(before) == label);
        let state = chained.unwrap_or_else(|| states.number(&label));
        let next = match next.len() {
            0 if timed_out => UNKNOWN,
            0 => AWAITED,
            _ => states.number(&self.layout.label(next, cell)),
        };
        Ok(Row { state, action: actions.number(cell(action)), reward, next, episode: self.episode, ended })
    }

    /// Empty cells at the end of a row or of the header are a spreadsheet's doing, and do not count.
    fn check_width(&self) -> Result<(), FileError> {
        let (header, shift) = (&self.layout.header, usize::from(self.layout.has_row_names));
        let (width, wanted) = (self.record.len(), header.len() + shift);
        if width == wanted
            || (self.record.iter().skip(wanted).all(str::is_empty)
                && header.iter().skip(width.saturating_sub(shift)).all(str::is_empty))
        {
            return Ok(());
        }
        let advice = if width > wanted { ": put quotes around a cell that holds the separator" } else { "" };
        let cause = format!(
            "row {} has {}, where the header calls for {wanted}{advice}",
            self.line(),
            counted(width as u64, "cell")
        );
        Err(FileError { place: Some((self.line(), width.min(wanted) + 1)), ..FileError::new(&self.name, cause) })
    }

    pub(super) fn repeats_header(&self) -> bool {
        self.record.iter().map(|cell| cell.trim_start_matches('\u{feff}').trim_matches('"')).eq(&self.layout.header)
    }

    /// The line on which the last record began.
    fn line(&self) -> usize {
        let within = self.record.as_slice().matches('\n').count();
        (self.layout.line + self.parser.position().line() as usize).saturating_sub(2 + within)
    }

    pub(super) fn bad_row(&self, cause: &str) -> FileError {
        FileError {
            place: Some((self.line(), 1)),
            ..FileError::new(&self.name, format!("row {} {cause}", self.line()))
        }
    }

    fn bad_cell(&self, place: usize, cause: &str) -> FileError {
        let column = place + usize::from(self.layout.has_row_names);
        let value =
            if self.record[column].is_empty() { "the empty cell".to_owned() } else { quoted(&self.record[column]) };
        let cause = format!("row {}, column {}: {value} {cause}", self.line(), quoted(&self.layout.header[place]));
        FileError { place: Some((self.line(), column + 1)), ..FileError::new(&self.name, cause) }
    }
}
