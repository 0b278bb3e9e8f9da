//! Sets of actions: those a state offers, or those tied for best.

/// The most actions that a world may have.
pub const MAX_ACTIONS: usize = 16;

/// A set of actions, each named by its index in the world's list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ActionSet(u16);

impl ActionSet {
    /// No action: what a state offers once the episode has ended.
    pub const NONE: Self = Self(0);

    /// Actions `0..count`.
    pub fn all(count: usize) -> Self {
        (0..count).collect()
    }

    /// This set, with `action` added if `wanted`.
    #[inline]
    #[must_use]
    pub fn with(self, action: usize, wanted: bool) -> Self {
        Self(self.0 | (u16::from(wanted) << action))
    }

    /// Whether `action` is in the set.
    #[inline]
    pub fn contains(self, action: usize) -> bool {
        action < MAX_ACTIONS && self.0 >> action & 1 == 1
    }

    /// How many actions the set holds.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether the set holds no action.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The actions, in rising order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let action = (rest != 0).then(|| rest.trailing_zeros() as usize);
            rest &= rest.wrapping_sub(1);
            action
        })
    }

    /// The first action of `order` that is in the set.
    pub fn first_in(self, order: &[usize]) -> Option<usize> {
        order.iter().copied().find(|&action| self.contains(action))
    }

    /// One action of a set that is not empty, each equally likely when `random` is uniform.
    #[inline]
    pub fn pick(self, random: u16) -> usize {
        let set = usize::from(self.0);
        if set & set.wrapping_sub(1) == 0 {
            return set.trailing_zeros() as usize % MAX_ACTIONS;
        }
        // Each half of the set is looked up, because a loop over its bits would branch at random.
        let (low, high) = (&LISTS[set & 0xff], &LISTS[set >> 8]);
        let place = (usize::from(random) * usize::from(low.0 + high.0)) >> 16;
        let action = match place.checked_sub(low.0.into()) {
            None => low.1[place % 8],
            Some(place) => high.1[place % 8] + 8,
        };
        usize::from(action) % MAX_ACTIONS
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
