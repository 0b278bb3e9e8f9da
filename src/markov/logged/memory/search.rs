//! The search for the memory whose evidence most exceeds the cost of its rules.
//!
//! It goes in rounds. A round tries every event on the best memory so far, which shows the events and strata that
//! may matter. Scoring is several times as fast on those alone, and there it climbs from many starting points.

use std::collections::HashSet;

use foldhash::fast::FixedState;
use rand::Rng;
use rand_pcg::Pcg32;

use super::{
    automaton::Automaton,
    events::{Event, TYPES},
    evidence::{Data, Evidence, NEVER},
    lanes::LANES,
    moves,
};
use crate::task::Meter;

/// How many of the most promising events join those of the best memory in a round, and how many more of each type.
const PROMISING: usize = 4;
const PROMISING_OF_TYPE: [usize; TYPES] = [2, 1, 1, 4, 1, 1];
/// How many of the tried memories are starting points, and choose the strata.
const STARTS: usize = 8;
/// A stratum is kept for a round if it gives one of them so many nats.
const LEAST_EVIDENCE: f64 = 1.5;
/// The numbers of rows after which a memory is also made to forget, when events are first tried. An event that is
/// never undone tells nothing late in a long episode, so this finds those that wait for another to undo them.
const SPANS: [usize; 2] = [12, 100];
/// The share by which each nat of evidence raises the cost of rules: while exploring, and in the end. In a long log a
/// wrong memory can be patched for ever, by rules that each tell a little. That wastes the search, and reads badly.
const COST_PER_NAT: [f64; 2] = [0.002, 0.0002];
/// The most states of the first round. Each later one may add one to those of the best memory.
const FIRST_STATES: u8 = 6;
/// A climb takes no step that gains less than so many nats, and a search counts no less than the second as progress.
const LEAST_GAIN: f64 = 0.05;
const PROGRESS: f64 = 1.0;

/// A memory, and its evidence less its cost.
#[derive(Clone, Debug)]
pub struct Scored {
    pub automaton: Automaton,
    pub score: f64,
}

/// How hard to search.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The work after which it stops.
    pub work: u64,
    /// How many climbs in a row may fail before a round ends, and how many rounds before the search does.
    pub climbs: usize,
    pub rounds: usize,
}

type Visited = HashSet<Automaton, FixedState>;

struct Search<'a> {
    data: &'a Data,
    effort: Effort,
    meter: &'a Meter,
    /// What the meter will read when the work is used up.
    end: u64,
    random: Pcg32,
    /// One of [`COST_PER_NAT`].
    cost_per_nat: f64,
    /// The most states of this round.
    states: u8,
    /// Whether rules may wait for a reward. A reward gives the hidden state away, so such rules predict well at once
    /// and lead the search away from the causes. They are let in when the others have had their chance.
    uses_rewards: bool,
}

/// The best memory of at most so many `states` that it finds for these `rows` of `data`, going on from `start`.
pub async fn search(data: &Data, rows: &[u32], start: Automaton, states: u8, effort: Effort, meter: &Meter) -> Scored {
    let mut all = Evidence::new(data, rows, &vec![true; data.outcomes.count()], meter).await;
    let mut best = Scored { automaton: Automaton::none(), score: 0.0 };
    if all.is_empty() || states < 2 {
        return best;
    }
    let mut search = Search {
        data,
        effort,
        meter,
        end: meter.spent() + effort.work,
        random: Pcg32::new(1, 1),
        cost_per_nat: COST_PER_NAT[1],
        states: states.min(FIRST_STATES.max(start.states + 1)),
        uses_rewards: start.states > 1 || effort.rounds == 1,
    };
    if start.states > 1 {
        let used = Vec::from_iter(start.events());
        best = search.climb(&mut all, start, &used, &mut Visited::default()).await;
    }
    let episodes = rows.iter().filter(|&&row| data.steps[row as usize].is_first).count().max(1);
    let spans =
        Vec::from_iter([NEVER].into_iter().chain(SPANS.into_iter().filter(|it| 2 * it < rows.len() / episodes)));
    let (mut base, mut failures, mut tried) = (best.automaton.clone(), 0, Vec::new());
    while failures < effort.rounds && search.has_work() {
        let (peak, places) = search.round(&mut all, rows, &base, &spans).await;
        failures = if peak.score > best.score + PROGRESS { 0 } else { failures + 1 };
        search.uses_rewards |= failures > 0 || meter.spent() + effort.work / 3 > search.end;
        search.states = states.min(1 + peak.automaton.states.max(best.automaton.states).max(FIRST_STATES - 2));
        if peak.score > best.score {
            best = peak;
        }
        // After a failure, the next round starts from the best memory that no round has started from.
        tried.push(base);
        let Some(next) = [&best.automaton].into_iter().chain(&places).find(|it| !tried.contains(it)) else { break };
        base = next.clone();
    }
    best
}

impl Search<'_> {
    fn has_work(&self) -> bool {
        self.meter.spent() < self.end
    }

    /// The best memory that one round finds from `base`, and other good ones. `all` has every stratum of these `rows`.
    async fn round(
        &mut self,
        all: &mut Evidence,
        rows: &[u32],
        base: &Automaton,
        spans: &[usize],
    ) -> (Scored, Vec<Automaton>) {
        let (events, starts) = self.survey(all, base, if base.states == 1 { spans } else { &spans[..1] }).await;
        let mut wanted = vec![false; self.data.outcomes.count()];
        for &span in spans {
            all.of(&starts, &self.data.events, span, |stratum, nats| wanted[stratum as usize] |= nats > LEAST_EVIDENCE);
            self.meter.spend(all.work(self.states)).await;
        }
        let mut some = Evidence::new(self.data, rows, &wanted, self.meter).await;
        self.cost_per_nat = COST_PER_NAT[0];
        let peaks = self.explore(&mut some, &starts, &events).await;
        self.cost_per_nat = COST_PER_NAT[1];
        let peaks = self.ranked(all, peaks).await;
        let best = self.climb(all, peaks[0].automaton.clone(), &events, &mut Visited::default()).await;
        (best, peaks.into_iter().map(|it| it.automaton).chain(starts).collect())
    }

    async fn scored(&self, evidence: &mut Evidence, memories: Vec<Automaton>, span: usize) -> Vec<Scored> {
        let (events, mut nats) = (&self.data.events, Vec::with_capacity(memories.len()));
        for batch in memories.chunks(LANES) {
            nats.extend(evidence.of(batch, events, span, |_, _| {}));
            self.meter.spend(evidence.work(batch.iter().map(|it| it.states).max().unwrap_or(1))).await;
        }
        let scored = memories.into_iter().zip(nats).map(|(automaton, nats)| {
            let cost = automaton.cost(&events.costs) * (1.0 + self.cost_per_nat * nats.max(0.0));
            Scored { automaton, score: nats - cost }
        });
        scored.collect()
    }

    /// `memories` with their scores, the best first.
    async fn ranked(&self, evidence: &mut Evidence, memories: Vec<Automaton>) -> Vec<Scored> {
        let mut scored = self.scored(evidence, memories, NEVER).await;
        scored.sort_by(|a, b| b.score.total_cmp(&a.score));
        scored
    }

    /// Tries every event on `base`, as far as the work allows. Gives the promising events, and memories to climb from.
    async fn survey(&self, evidence: &mut Evidence, base: &Automaton, spans: &[usize]) -> (Vec<u32>, Vec<Automaton>) {
        let (events, end) = (&self.data.events, self.meter.spent() + self.effort.work / 4);
        let mut order = events.by_promise.clone();
        order.retain(|&event| self.uses_rewards || !matches!(events.all[event as usize], Event::Paid(..)));
        let mut found = Vec::new();
        for some in order.chunks(LANES / 2).take_while(|_| self.meter.spent() <= end) {
            let near =
                |(place, &event)| moves::with_event(base, event, self.states).into_iter().map(move |it| (place, it));
            let mut tried = Vec::from_iter(some.iter().enumerate().flat_map(near));
            // A batch takes as long as its largest memory.
            tried.sort_by_key(|it| it.1.states);
            let mut best: Vec<Option<Scored>> = vec![None; some.len()];
            for &span in spans {
                let tried = tried.iter().filter(|it| span == NEVER || it.1.states == 2);
                let (places, memories): (Vec<usize>, _) = tried.cloned().unzip();
                for (place, scored) in places.into_iter().zip(self.scored(evidence, memories, span).await) {
                    if best[place].as_ref().is_none_or(|best| scored.score > best.score) {
                        best[place] = Some(scored);
                    }
                }
            }
            found.extend(some.iter().zip(best).filter_map(|(&event, best)| Some((event, best?))));
        }
        found.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
        let (mut promising, mut starts) = (Vec::from_iter(base.events()), vec![base.clone()]);
        let (mut room, mut room_of_type) = (PROMISING, PROMISING_OF_TYPE);
        for (event, scored) in found {
            let room = if room > 0 { &mut room } else { &mut room_of_type[events.all[event as usize].type_number()] };
            if *room > 0 && !promising.contains(&event) {
                *room -= 1;
                promising.push(event);
            }
            if promising.contains(&event) && starts.len() <= STARTS {
                starts.push(scored.automaton);
            }
        }
        (promising, starts)
    }

    /// The best memories that it reaches from `starts`, and from random changes to what it has reached.
    async fn explore(&mut self, evidence: &mut Evidence, starts: &[Automaton], events: &[u32]) -> Vec<Automaton> {
        let (mut peaks, mut visited) = (Vec::<Scored>::new(), Visited::default());
        let (mut starts, mut failures) = (starts.iter(), 0);
        let end = self.end.min(self.meter.spent() + self.effort.work / 5);
        while peaks.is_empty() || (failures < self.effort.climbs && self.meter.spent() < end) {
            let (start, some) = match starts.next() {
                Some(start) => (start.clone(), events.to_vec()),
                None => self.perturbed(evidence, &peaks, events).await,
            };
            let best = peaks.first().map_or(f64::MIN, |best| best.score);
            let mut peak = self.climb(evidence, start, &some, &mut visited).await;
            if some != events && peak.score > best + LEAST_GAIN {
                let all =
                    Vec::from_iter(peak.automaton.events().filter(|it| !events.contains(it)).chain(events.to_vec()));
                peak = self.climb(evidence, peak.automaton, &all, &mut Visited::default()).await;
            }
            failures = if peak.score > best + PROGRESS { 0 } else { failures + 1 };
            if peaks.iter().all(|it| it.automaton != peak.automaton) {
                peaks.insert(peaks.partition_point(|it| it.score >= peak.score), peak);
            }
        }
        peaks.into_iter().take(STARTS).map(|it| it.automaton).collect()
    }

    /// A random number below `bound`, or 0.
    fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.random.next_u32()) * bound as u64) >> 32) as usize
    }

    /// A random change to one of the best `peaks`, and a few events to climb from there with.
    async fn perturbed(&mut self, evidence: &mut Evidence, peaks: &[Scored], events: &[u32]) -> (Automaton, Vec<u32>) {
        let rank = self.below(2) * self.below(peaks.len().min(STARTS));
        let mut automaton = peaks[rank].automaton.clone();
        let mut some = Vec::from_iter(automaton.events());
        // Reaching any state may matter, though alone it showed nothing.
        let reaching = &self.data.events.reaching;
        for among in [events, events, events, reaching, reaching] {
            some.extend(among.get(self.below(among.len())));
        }
        some.sort_unstable();
        some.dedup();
        // It grows a new memory, grows this one, or changes this one at random.
        let way = self.below(3);
        if way == 0 {
            automaton = Automaton::none();
            some.retain(|_| self.below(4) > 0);
        }
        for _ in 0..1 + self.below(3) {
            let mut near = Vec::from_iter(some.iter().flat_map(|&it| moves::with_event(&automaton, it, self.states)));
            if way < 2 {
                // A new state may pay only once a further one has been added.
                near.retain(|it| it.states == automaton.states + 1);
                near = self.ranked(evidence, near).await.into_iter().take(4).map(|it| it.automaton).collect();
            } else if self.below(2) == 0 {
                near = moves::simpler(&automaton);
            }
            if !near.is_empty() {
                automaton = near.swap_remove(self.below(near.len()));
            }
        }
        (automaton, some)
    }

    /// Takes the best move until none is better, or it comes to where an earlier climb has been.
    async fn climb(
        &self,
        evidence: &mut Evidence,
        mut here: Automaton,
        events: &[u32],
        visited: &mut Visited,
    ) -> Scored {
        loop {
            let mut near = vec![here.clone()];
            if self.has_work() && visited.insert(here.clone()) {
                near.extend(moves::simpler(&here));
                near.extend(events.iter().flat_map(|&event| moves::with_event(&here, event, self.states)));
                near[1..].sort_by_key(|it| it.states);
            }
            let mut scored = self.scored(evidence, near, NEVER).await;
            let best = (0..scored.len()).min_by(|&a, &b| scored[b].score.total_cmp(&scored[a].score)).unwrap_or(0);
            if scored[best].score <= scored[0].score + LEAST_GAIN {
                return scored.swap_remove(0);
            }
            here = scored.swap_remove(best).automaton;
        }
    }
}
