//! Sets of actions: those a state offers, or those tied for best.

/// The most actions that a world may have.
pub const MAX_ACTIONS: usize = 256;

/// A set of actions, each named by its index in the world's list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ActionSet([u64; MAX_ACTIONS / 64]);

/// A set of the first [`Self::CAPACITY`] actions. Most worlds have no more, and the training loop is faster with it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SmallActionSet(pub u16);

impl ActionSet {
    /// No action: what a state offers once the episode has ended.
    pub const NONE: Self = Self([0; _]);

    /// Actions `0..count`.
    pub fn all(count: usize) -> Self {
        (0..count).collect()
    }

    /// The actions whose item is `wanted`, given one item for each action.
    pub fn matching<T>(items: &[T], wanted: impl Fn(&T) -> bool) -> Self {
        let mut set = Self::NONE;
        for (word, items) in set.0.iter_mut().zip(items.chunks(64)) {
            *word = items.iter().rfold(0, |bits, item| bits << 1 | u64::from(wanted(item)));
        }
        set
    }

    /// This set, with `action` added if `wanted`.
    #[inline]
    #[must_use]
    pub fn with(mut self, action: usize, wanted: bool) -> Self {
        self.0[action / 64] |= u64::from(wanted) << (action % 64);
        self
    }

    /// Whether `action` is in the set.
    #[inline]
    pub fn contains(self, action: usize) -> bool {
        self.0.get(action / 64).is_some_and(|word| word >> (action % 64) & 1 == 1)
    }

    /// How many actions the set holds.
    #[inline]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether the set holds no action.
    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    /// The actions, in rising order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        let ([mut word, mut second, mut third, mut fourth], mut first_action) = (self.0, 0);
        std::iter::from_fn(move || {
            while word == 0 {
                if second | third | fourth == 0 {
                    return None;
                }
                (word, second, third, fourth, first_action) = (second, third, fourth, 0, first_action + 64);
            }
            let action = first_action + word.trailing_zeros() as usize;
            word &= word - 1;
            Some(action)
        })
    }

    /// The first action of `order` that is in the set.
    pub fn first_in(self, order: &[usize]) -> Option<usize> {
        order.iter().copied().find(|&action| self.contains(action))
    }

    /// One action of a set that is not empty, each equally likely when `random` is uniform.
    #[inline]
    pub fn pick(self, random: u16) -> usize {
        match self.0 {
            [word @ ..=0xffff, 0, 0, 0] => SmallActionSet(word as u16).pick(random),
            _ => self.iter().nth((usize::from(random) * self.len()) >> 16).unwrap_or_default(),
        }
    }
}

impl SmallActionSet {
    pub const CAPACITY: usize = 16;

    /// The same action as [`ActionSet::pick`] gives.
    #[inline(always)]
    pub fn pick(self, random: u16) -> usize {
        // Each half of the set is looked up, because a loop over its bits would branch at random.
        let [low, high] = self.0.to_le_bytes();
        let (low, high) = (&LISTS[usize::from(low)], &LISTS[usize::from(high)]);
        let place = (usize::from(random) * usize::from(low.0 + high.0)) >> 16;
        usize::from(match place.checked_sub(low.0.into()) {
            None => low.1[place % 8],
            Some(place) => high.1[place % 8] + 8,
        })
    }
}

impl From<SmallActionSet> for ActionSet {
    #[inline]
    fn from(small: SmallActionSet) -> Self {
        Self([small.0.into(), 0, 0, 0])
    }
}

/// For each byte, how many of its bits are set and which they are.
static LISTS: [(u8, [u8; 8]); 256] = {
    let mut lists = [(0, [0; 8]); 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (list, bit) = (&mut lists[index / 8], index % 8);
        if (index / 8) >> bit & 1 == 1 {
            list.1[list.0 as usize] = bit as u8;
            list.0 += 1;
        }
        index += 1;
    }
    lists
};

impl FromIterator<usize> for ActionSet {
    fn from_iter<I: IntoIterator<Item = usize>>(actions: I) -> Self {
        actions.into_iter().fold(Self::NONE, |set, action| set.with(action, true))
    }
}
