//! A priority queue of numbered items, whose priorities change far more often than the first is taken.

/// The low bits of a key, which hold the item. No table has more entries than they can number.
const ITEM_BITS: u64 = (1 << 24) - 1;

/// A tournament: each node of a complete binary tree holds the greatest key below it, and the leaves are the items.
/// Unlike a heap's, its comparisons need no branch, and its order does not depend on its history.
///
/// A key is a positive priority's bits, which sort as the number does, cut short to make room for the item. So
/// priorities that agree to eight digits are tied, and the lower item comes first. An item that does not wait has 0.
#[derive(Debug)]
pub struct Priorities {
    /// The root is at 1, and the second half are the leaves.
    keys: Box<[u64]>,
}

impl Default for Priorities {
    fn default() -> Self {
        Self { keys: Box::new([0; 2]) }
    }
}

fn item(key: u64) -> usize {
    (!key & ITEM_BITS) as usize
}

impl Priorities {
    /// Makes room for so many `items`.
    pub fn make_room(&mut self, items: usize) {
        if items > self.leaves().len() {
            let width = items.next_power_of_two();
            let mut keys = vec![0; 2 * width];
            keys[width..][..self.leaves().len()].copy_from_slice(self.leaves());
            (1..width).rev().for_each(|node| keys[node] = keys[2 * node].max(keys[2 * node + 1]));
            self.keys = keys.into();
        }
    }

    /// Gives `item` a positive `priority`, or takes it out of the queue.
    #[inline(always)]
    pub fn set(&mut self, item: usize, priority: Option<f64>) {
        let mut key = priority.map_or(0, |priority| (priority.to_bits() | ITEM_BITS) - item as u64);
        let mut node = self.keys.len() / 2 + item;
        if self.keys[node] == key {
            return;
        }
        while node > 1 {
            self.keys[node] = key;
            key = key.max(self.keys[node ^ 1]);
            node /= 2;
        }
        self.keys[1] = key;
    }

    /// The item of the highest priority.
    #[inline(always)]
    pub fn first(&self) -> Option<usize> {
        (self.keys[1] > 0).then(|| item(self.keys[1]))
    }

    /// The first items in order, at `most` so many, and how many wait in all.
    pub fn head(&self, most: usize) -> (Vec<usize>, usize) {
        let mut keys = Vec::from_iter(self.leaves().iter().copied().filter(|&key| key > 0));
        let length = keys.len();
        if most < length {
            keys.select_nth_unstable_by(most, |a, b| b.cmp(a));
            keys.truncate(most);
        }
        keys.sort_unstable_by(|a, b| b.cmp(a));
        (keys.into_iter().map(item).collect(), length)
    }

    fn leaves(&self) -> &[u64] {
        &self.keys[self.keys.len() / 2..]
    }
}
