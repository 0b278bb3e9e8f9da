//! What is left to do once the last row is read: sorting, chaining, and refusing a log that contradicts itself.

use super::Reader;
use crate::{
    files::log::{Lookalikes, Remedy, Role, RowOrder, ends, error::Fault, next_states, sorting},
    words::{count, quoted},
};

impl Reader {
    pub(super) fn close(&mut self) -> Result<(), Fault> {
        if let Some(total) = self.total.take().filter(|total| !total.is_plain) {
            return Err(total.fault);
        }
        self.number_episodes();
        self.check_lookalikes()?;
        let episodes = self.log.has_episodes.then_some(&self.log.rows[..]);
        self.log.unused = std::mem::take(&mut self.unused).into_iter().filter_map(|it| it.finish(episodes)).collect();
        if let Some(lines) = self.lines.take() {
            self.put_in_order(lines)?;
            let mut rows = std::mem::take(&mut self.log.rows);
            rows.retain_mut(|row| self.observe(row));
            self.log.rows = rows;
        }
        // A column that was proposed for the time may have turned out not to be one.
        if self.dialect.column(Role::Time).is_none() {
            self.log.coding.time.clear();
        }
        self.account.bins = self.log.coding.binned().map(|(name, bins)| (name.into(), bins.labels().into())).collect();
        self.account.cut = self.ends.arrivals(self.log.states.missing());
        if self.account.rows == 0 {
            let has_rows = self.account.incomplete > 0;
            let cause = if has_rows { "every row is incomplete" } else { "the log has a header but no rows" };
            return Err(Fault::new(cause, &[]));
        }
        if self.account.rows == self.account.cut {
            let remedies = [Remedy::Column(Role::Episode), Remedy::EveryRowEnds];
            return Err(Fault::new("no row is followed by another of its episode", &remedies));
        }
        let has = |role: Role| self.dialect.column(role).is_some();
        self.ends.check_time_limit(&self.dialect.names_of(Role::Ended))?;
        if self.account.order.is_some() && !self.log.has_episodes && self.options.columns[Role::Ended].is_none() {
            ends::check_fresh_starts(&self.log, &self.dialect.names_of(Role::Ended))?;
        }
        if has(Role::Next) {
            self.ends.check_next_states(&self.log, &self.dialect.names_of(Role::Next))?;
        }
        self.account.implied_ends = self.ends.record_end_states(&mut self.log, has(Role::Ended) || !has(Role::Next));
        Ok(())
    }

    fn check_lookalikes(&mut self) -> Result<(), Fault> {
        const NAMED: usize = 8;
        let kinds = [("states", &self.states), ("actions", &self.actions), ("episodes", &self.episodes.1)];
        let mut pairs =
            kinds.iter().flat_map(|(kind, spellings)| spellings.lookalikes.iter().map(move |it| (kind, it)));
        let named =
            pairs.by_ref().take(NAMED).map(|(kind, [a, b])| format!("{} and {} ({kind})", quoted(a), quoted(b)));
        let mut named = Vec::from_iter(named).join("; ");
        if let more @ 1.. = pairs.count() {
            named += &format!("; and {} more", count(more as u64));
        }
        self.account.lookalikes = match self.options.lookalikes {
            _ if named.is_empty() => None,
            Some(Lookalikes::Merge) => Some(format!("Merged: {named}")),
            Some(Lookalikes::Keep) => Some(format!("Kept apart: {named}")),
            None => {
                let cause = format!("some labels differ only in letter case or punctuation: {named}");
                return Err(Fault::new(cause, &[Remedy::Lookalikes]));
            }
        };
        Ok(())
    }

    /// Sorts the rows, which stand on these `lines`, and gives each its next state if no column does.
    fn put_in_order(&mut self, mut lines: Vec<u32>) -> Result<(), Fault> {
        let last_row = self.options.chaining();
        let is_reversed = self.options.newest_first && last_row.is_some();
        let mut places = Vec::from_iter(0..lines.len() as u32);
        if is_reversed {
            self.log.rows.reverse();
            lines.reverse();
            places.reverse();
        }
        let mut order = if is_reversed { RowOrder::NewestFirst } else { RowOrder::OldestFirst };
        let sorted = (!self.times.is_empty()).then(|| sorting::by_time(&self.log, &self.times, &places, &lines));
        let time = self.dialect.names_of(Role::Time);
        match sorted {
            None => {}
            Some(Err(fault)) => {
                self.give_up_times(Fault { cause: format!("column {}: {}", quoted(&time), fault.cause), ..fault })?;
            }
            Some(Ok(sorted)) if is_reversed && sorted.order == RowOrder::NewestFirst => {
                let cause = format!("by {}, the oldest row is first", quoted(&time));
                return Err(Fault::new(cause, &[Remedy::NewestFirst(false), Remedy::NoColumn(Role::Time)]));
            }
            Some(Ok(sorted)) if last_row.is_none() => self.sort_chain(sorted.places, sorted.order)?,
            Some(Ok(sorted)) => {
                self.start_episodes_at(&sorted.restarts);
                self.log.rows = sorted.places.iter().map(|&place| self.log.rows[place as usize]).collect();
                lines = sorted.places.iter().map(|&place| lines[place as usize]).collect();
                order = if sorted.order == RowOrder::OldestFirst { order } else { sorted.order };
                (self.account.time, self.account.has_ties) = (Some(time), sorted.has_ties);
            }
        }
        self.times.clear();
        if last_row.is_none() {
            return Ok(());
        }
        self.account.order = Some(order);
        let remedies = [Remedy::Column(Role::Time), Remedy::NewestFirst(!is_reversed)];
        let remedies = if self.account.time.is_some() { &[][..] } else { &remedies };
        next_states::link(&mut self.log, &lines, &self.options, remedies)
    }

    /// Sorts rows that name their own next states, unless they follow on from one another better as they are.
    fn sort_chain(&mut self, places: Vec<u32>, order: RowOrder) -> Result<(), Fault> {
        if order == RowOrder::OldestFirst {
            return Ok(());
        }
        let (down, up) = self.log.breaks();
        self.log.rows = places.iter().map(|&place| self.log.rows[place as usize]).collect();
        self.log.is_reordered = true;
        if self.log.breaks().0 > down.min(up) {
            self.log.restore_file_order();
            let cause = format!(
                "in the order of {}, rows do not start where others stop",
                quoted(&self.dialect.names_of(Role::Time))
            );
            self.give_up_times(Fault::new(cause, &[Remedy::NoColumn(Role::Time)]))?;
        }
        Ok(())
    }

    fn start_episodes_at(&mut self, restarts: &[u32]) {
        if !restarts.is_empty() {
            for (row, place) in self.log.rows.iter_mut().zip(0..) {
                row.episode += restarts.partition_point(|&restart| restart <= place) as u32;
            }
            (self.log.has_episodes, self.account.restarts) = (true, restarts.len() as u64);
        }
    }
}
