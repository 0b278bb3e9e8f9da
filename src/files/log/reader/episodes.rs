//! Numbering the episodes that a column names.

use smol_str::SmolStr;

use super::Reader;

/// How many episodes' names are kept for a caller that has no use for them.
const RECENT_EPISODES: usize = 50_000;
/// How many held rows have their episodes looked up together. In a long shuffled log each look-up misses the cache,
/// and the processor waits for several at once only if no other work lies between them.
const BATCH: usize = 256;

impl Reader {
    /// Notes the episode that the cell at `place` names. If rows are held, it is numbered with a later batch.
    pub(super) fn enter_episode(&mut self, place: usize) {
        if self.unnumbered.len() == BATCH {
            self.number_episodes();
        }
        let name = SmolStr::new(&self.records.record[place]);
        if self.holds_rows() { self.unnumbered.push(name) } else { self.number_episode(&name) }
    }

    /// Gives the latest rows their episodes.
    pub(super) fn number_episodes(&mut self) {
        let mut names = std::mem::take(&mut self.unnumbered);
        for (row, name) in (self.log.rows.len() - names.len()..).zip(names.drain(..)) {
            self.number_episode(&name);
            self.log.rows[row].episode = self.episode;
        }
        self.unnumbered = names;
    }

    /// Makes the episodes to come new ones, whatever their names, as where files were joined.
    pub(super) fn restart_episodes(&mut self) {
        self.number_episodes();
        let (labels, spellings) = &mut self.episodes;
        self.earlier_episodes += labels.len().max(1) as u32;
        self.episode = self.earlier_episodes;
        spellings.clear(labels);
    }

    #[inline]
    fn number_episode(&mut self, name: &str) {
        let (labels, spellings) = &mut self.episodes;
        // Where a sheet names each episode only in its first row, the rows below belong to it too.
        if !labels.is_empty() && (name.is_empty() || labels.get(self.episode - self.earlier_episodes) == name) {
            return;
        }
        if !self.keeps_all && labels.len() >= RECENT_EPISODES {
            spellings.clear(labels);
            self.ends.forget_episodes();
        }
        self.episode = self.earlier_episodes + spellings.number(labels, name);
    }
}
