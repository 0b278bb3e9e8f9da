//! The cells of a table's rows, kept to be written out again. They share one text, since a record for each row would
//! take several times the size of the file.

use std::ops::Index;

use csv::StringRecord;

#[derive(Default)]
pub(super) struct KeptRows {
    text: String,
    /// Where each cell ends, within its row's text.
    cell_ends: Vec<u32>,
    /// Where each row ends, in the text and among the cells.
    row_ends: Vec<(usize, usize)>,
}

/// The cells of one row.
#[derive(Clone, Copy)]
pub(super) struct KeptRow<'a> {
    /// All of them, with nothing in between.
    pub text: &'a str,
    ends: &'a [u32],
}

impl KeptRows {
    pub fn push(&mut self, record: &StringRecord) {
        let start = self.text.len();
        for cell in record {
            self.text.push_str(cell);
            self.cell_ends.push((self.text.len() - start) as u32);
        }
        self.row_ends.push((self.text.len(), self.cell_ends.len()));
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = KeptRow<'_>> + Clone {
        self.row_ends.iter().enumerate().map(|(row, end)| {
            let start = row.checked_sub(1).map_or((0, 0), |above| self.row_ends[above]);
            KeptRow { text: &self.text[start.0..end.0], ends: &self.cell_ends[start.1..end.1] }
        })
    }
}

impl KeptRow<'_> {
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.ends.len()).map(|place| &self[place])
    }
}

impl Index<usize> for KeptRow<'_> {
    type Output = str;

    fn index(&self, place: usize) -> &str {
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[place] as usize]
    }
}
