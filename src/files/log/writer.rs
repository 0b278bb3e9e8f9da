//! Writing a log as CSV.

use std::io::{self, Write};

use crate::{files::spreadsheet::inert, learn::replay::Log};

/// A log that is being written.
pub struct Writer<W: Write>(csv::Writer<W>);

impl<W: Write> Writer<W> {
    /// Writes the header to `sink`.
    pub fn new(sink: W) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(sink);
        writer.write_record(["episode", "state", "action", "reward", "next_state", "ended"])?;
        Ok(Self(writer))
    }

    /// Writes the rows that `log` holds now. Episodes count from 1.
    pub fn write(&mut self, log: &Log) -> io::Result<()> {
        for row in &log.rows {
            self.0.write_record([
                (u64::from(row.episode) + 1).to_string().as_str(),
                &inert(log.states.get(row.state)),
                &inert(log.actions.get(row.action)),
                &row.reward.to_string(),
                &inert(log.states.get(row.next)),
                if row.ended { "true" } else { "false" },
            ])?;
        }
        self.0.flush()
    }
}
