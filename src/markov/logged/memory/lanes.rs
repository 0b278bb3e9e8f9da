//! Running 64 memories over a log at once, and counting its outcomes under the state that each is in.
//!
//! Each memory is one bit, its *lane*, of a word for each memory state. The loops have no branch that depends on the
//! log, since a processor cannot predict those.

use super::{
    automaton::{Automaton, MOST_STATES},
    events::Events,
};

/// How many memories run at once.
pub const LANES: usize = 64;
/// The most that a counter holds.
pub const COUNTER_ROWS: usize = 255;
/// So many rows are run before their outcomes are counted.
const BLOCK: usize = 512;
/// The number of the move that changes nothing, and of the one that starts afresh.
const STAY: u32 = 0;
const RESTART: u32 = 1;

/// Rows to run memories over.
#[derive(Default)]
pub struct Lanes {
    /// Each row's transition, counted from 1, or 0 if the memory starts afresh after it.
    rows: Vec<u32>,
    /// Each outcome's row and counter.
    outcomes: Vec<(u32, u32)>,
    /// For each counter and each state but the first, a byte for each lane.
    counts: Vec<[u64; 8]>,
    counters: usize,
    states: usize,
}

/// For each state, the lanes that go from it to each state.
type Move<const STATES: usize> = [[u64; STATES]; STATES];

impl Lanes {
    /// Adds a row, with the `counters` of its outcomes. The last of an episode has no `transition`.
    pub fn push(&mut self, transition: Option<u32>, counters: impl Iterator<Item = u32>) {
        for counter in counters {
            self.outcomes.push((self.rows.len() as u32, counter));
            self.counters = self.counters.max(counter as usize + 1);
        }
        self.rows.push(transition.map_or(0, |it| it + 1));
        if transition.is_none() {
            // The rows after an episode's last outcome change no count.
            self.rows.truncate(self.outcomes.last().map_or(0, |last| last.0 as usize + 1));
            self.rows.last_mut().into_iter().for_each(|last| *last = 0);
        }
    }

    /// About the work of a run with so many `states`.
    pub fn work(&self, states: usize) -> usize {
        self.rows.len() * (16 + states * states) / 24 + states * self.outcomes.len()
    }

    /// Runs `memories`, which have at most so many `states`. They also start afresh after every `span` rows.
    pub fn run(&mut self, memories: &[Automaton], states: usize, events: &Events, span: usize) {
        self.states = states;
        self.counts.clear();
        self.counts.resize(self.counters * (states - 1), [0; 8]);
        match states {
            ..=2 => self.run_with::<2>(memories, events, span),
            3..=4 => self.run_with::<4>(memories, events, span),
            5..=6 => self.run_with::<6>(memories, events, span),
            7..=8 => self.run_with::<8>(memories, events, span),
            _ => self.run_with::<MOST_STATES>(memories, events, span),
        }
    }

    /// For each lane, how many of a `counter`'s rows found it in `state`, which is not the first.
    pub fn counted(&self, counter: usize, state: usize) -> [[u8; 8]; 8] {
        self.counts[counter * (self.states - 1) + state - 1].map(u64::to_le_bytes)
    }

    fn run_with<const STATES: usize>(&mut self, memories: &[Automaton], events: &Events, span: usize) {
        let (moves, move_of) = moves::<STATES>(memories, events);
        let (mut now, mut outcomes) = ([0; STATES], &self.outcomes[..]);
        now[0] = u64::MAX;
        // The moves of a block, how many of them come before each row, and the states after each.
        let (mut made, mut before, mut trail) = ([STAY; BLOCK + 1], [0; BLOCK], vec![now; BLOCK + 1]);
        for (rows, first) in self.rows.chunks(BLOCK).zip((0..).step_by(BLOCK)) {
            let (mut count, mut last) = (0, span - 1 - first % span);
            for (index, (&transition, before)) in rows.iter().zip(&mut before).enumerate() {
                let mut chosen = move_of[transition as usize];
                if index == last {
                    (chosen, last) = (RESTART, last.saturating_add(span));
                }
                (made[count], *before) = (chosen, count as u16);
                count += usize::from(chosen != STAY);
            }
            trail[0] = now;
            for (&chosen, after) in made[..count].iter().zip(&mut trail[1..]) {
                let (mut next, targets) = ([0; STATES], &moves[chosen as usize]);
                for from in 0..STATES {
                    for to in 0..STATES {
                        next[to] |= now[from] & targets[from][to];
                    }
                }
                (now, *after) = (next, next);
            }
            let own;
            (own, outcomes) = outcomes.split_at(outcomes.partition_point(|it| (it.0 as usize) < first + BLOCK));
            for &(row, counter) in own {
                let states = &trail[usize::from(before[row as usize % BLOCK])];
                let counts = &mut self.counts[counter as usize * (self.states - 1)..][..self.states - 1];
                for (sums, &lanes) in counts.iter_mut().zip(&states[1..]) {
                    for (shift, sum) in sums.iter_mut().enumerate() {
                        *sum += lanes >> shift & 0x0101_0101_0101_0101;
                    }
                }
            }
        }
    }
}

/// The different moves that `memories` make, and the number of the one for each transition.
fn moves<const STATES: usize>(memories: &[Automaton], events: &Events) -> (Vec<Move<STATES>>, Vec<u32>) {
    // The bits are in the order in which counting turns them into bytes.
    let lanes = memories.iter().zip((0..LANES).map(|lane| 1_u64 << (lane % 8 * 8 + lane / 8)));
    let mut columns = Vec::from_iter(lanes.flat_map(|(it, bit)| it.columns.iter().map(move |column| (column, bit))));
    columns.sort_unstable_by_key(|it| it.0.event);
    let stay = std::array::from_fn(|from| std::array::from_fn(|to| if from == to { u64::MAX } else { 0 }));
    let restart = [std::array::from_fn(|to| if to == 0 { u64::MAX } else { 0 }); STATES];
    let (mut moves, mut move_of) = (vec![stay, restart], vec![STAY; events.transition_count + 1]);
    move_of[0] = RESTART;
    // The events go from last to first, so that the rules of each override those of the later ones.
    for same in columns.chunk_by(|a, b| a.0.event == b.0.event).rev() {
        let (mut own, mut ruled) = ([[0; STATES]; STATES], [0; STATES]);
        for (column, bit) in same {
            for (from, &to) in column.targets[..STATES].iter().enumerate().filter(|it| usize::from(*it.1) < STATES) {
                own[from][usize::from(to)] |= bit;
                ruled[from] |= bit;
            }
        }
        let mut becomes = vec![STAY; moves.len()];
        for &transition in &events.happens_in[same[0].0.event as usize] {
            let old = move_of[transition as usize + 1] as usize;
            if becomes[old] == STAY {
                becomes[old] = moves.len() as u32;
                let lanes = |from: usize, to: usize| moves[old][from][to] & !ruled[from] | own[from][to];
                moves.push(std::array::from_fn(|from| std::array::from_fn(|to| lanes(from, to))));
            }
            move_of[transition as usize + 1] = becomes[old];
        }
    }
    (moves, move_of)
}
