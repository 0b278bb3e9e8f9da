//! A priority queue of numbered items, whose priorities change far more often than the first is taken.

/// The low bits of a key, which hold the item. No table has more entries than they can number.
const ITEM_BITS: u64 = (1 << 24) - 1;

/// How many keys lie under each bound. They are compared with vector instructions, and fill two cache lines.
const FAN: usize = 16;

/// A wide, shallow tree whose leaves are the items' keys. Each node above holds a bound: the greatest key under it, or
/// a greater one that has since been lowered. So a change costs a few maxima, and a bound is put right only when it
/// comes first. Unlike a heap's, the order does not depend on the history.
///
/// A key is a positive priority whose last bits are replaced by the item. So priorities that agree to eight digits
/// are tied, and the lower item comes first. An item that does not wait has 0.
#[derive(Debug, Default)]
pub struct Priorities {
    leaves: Box<[f64]>,
    /// Each level of bounds, from the leaves upwards, until one has only [`FAN`].
    levels: Box<[Box<[f64]>]>,
    root: f64,
}

fn item(key: f64) -> usize {
    (!key.to_bits() & ITEM_BITS) as usize
}

/// `f64::max` is slower, because it allows for NaN.
#[inline(always)]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The greatest of the keys in this `group` of a `level`.
#[inline(always)]
fn greatest(level: &[f64], group: usize) -> f64 {
    let keys = &level.as_chunks::<FAN>().0[group];
    let four: [f64; 4] =
        std::array::from_fn(|it| greater(greater(keys[it], keys[it + 4]), greater(keys[it + 8], keys[it + 12])));
    greater(greater(four[0], four[2]), greater(four[1], four[3]))
}

impl Priorities {
    /// Makes room for so many `items`.
    pub fn make_room(&mut self, items: usize) {
        if items <= self.leaves.len() {
            return;
        }
        let mut leaves = self.leaves.to_vec();
        leaves.resize(items.next_power_of_two().max(FAN), 0.0);
        let mut levels: Vec<Box<[f64]>> = Vec::new();
        while let below = levels.last().map_or(&leaves[..], |level| level)
            && below.len() > FAN
        {
            let mut level = Vec::from_iter((0..below.len() / FAN).map(|group| greatest(below, group)));
            level.resize(level.len().max(FAN), 0.0);
            levels.push(level.into());
        }
        (self.leaves, self.levels) = (leaves.into(), levels.into());
    }

    /// Gives `item` a positive `priority`, or takes it out of the queue.
    #[inline(always)]
    pub fn set(&mut self, item: usize, priority: Option<f64>) {
        let key = priority.map_or(0.0, |priority| f64::from_bits((priority.to_bits() | ITEM_BITS) - item as u64));
        self.leaves[item] = key;
        let mut node = item;
        for level in &mut self.levels {
            node /= FAN;
            level[node] = greater(level[node], key);
        }
        self.root = greater(self.root, key);
    }

    /// The item of the highest priority.
    #[inline(always)]
    pub fn first(&mut self) -> Option<usize> {
        while self.root > 0.0 {
            let mut node = item(self.root);
            if self.leaves[node] == self.root {
                return Some(node);
            }
            let mut bound = greatest(&self.leaves, node / FAN);
            for level in &mut self.levels {
                node /= FAN;
                level[node] = bound;
                bound = greatest(level, node / FAN);
            }
            self.root = bound;
        }
        None
    }

    /// The first items in order, at `most` so many, and how many wait in all.
    pub fn head(&self, most: usize) -> (Vec<usize>, usize) {
        let mut keys = Vec::from_iter(self.leaves.iter().copied().filter(|&key| key > 0.0));
        let length = keys.len();
        if most < length {
            keys.select_nth_unstable_by(most, |a, b| b.total_cmp(a));
            keys.truncate(most);
        }
        keys.sort_unstable_by(|a, b| b.total_cmp(a));
        (keys.into_iter().map(item).collect(), length)
    }
}
