//! Q-learning over a log.

use std::collections::{BTreeMap, BTreeSet};

use markov_lab::learn::replay::{Actions, Change, Coverage, Log, Method, Replay, Row};
use proptest::prelude::*;

use crate::{entries, learn, read, seeded};

const SEEN: Method = Method { alpha: 0.5, gamma: 0.5, actions: Actions::Seen };
const ALL: Method = Method { actions: Actions::All, ..SEEN };

type Step = (u8, u8, i8, u8, bool);

fn extended(mut log: Log, steps: &[Step]) -> Log {
    for &(state, action, reward, next, ended) in steps {
        let [state, next] = [state, next].map(|state| log.states.number(&state.to_string()));
        let action = log.actions.number(&action.to_string());
        log.rows.push(Row { state, action, reward: reward.into(), next, episode: 0, ended });
    }
    log
}

/// The rule as one would write it on paper, searching the whole table for each maximum.
fn on_paper(steps: &[Step], method: Method, passes: u32) -> BTreeMap<(u8, u8), f64> {
    let mut q = BTreeMap::new();
    if method.actions == Actions::All {
        let actions: BTreeSet<u8> = steps.iter().map(|step| step.1).collect();
        q.extend(steps.iter().flat_map(|step| actions.iter().map(|&action| ((step.0, action), 0.0))));
    }
    for &(state, action, reward, next, ended) in (0..passes).flat_map(|_| steps) {
        let old = *q.entry((state, action)).or_insert(0.0);
        let best = q.iter().filter(|(key, _)| key.0 == next && !ended).map(|(_, &value)| value).reduce(f64::max);
        q.insert((state, action), old + method.alpha * (f64::from(reward) + method.gamma * best.unwrap_or(0.0) - old));
    }
    q
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    prop::collection::vec((0..3_u8, 0..24_u8, -9..4_i8, 0..4_u8, prop::bool::weighted(0.1)), 2..200)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn values_and_policy_are_those_on_paper(steps in steps(), all: bool, passes in 1..4_u32) {
        let method = if all { ALL } else { SEEN };
        let (agent, expected) = (learn(&extended(Log::default(), &steps), method, passes), on_paper(&steps, method, passes));
        let found: Vec<((u8, u8), f64)> =
            entries(&agent).iter().map(|it| ((it.0.parse().unwrap(), it.1.parse().unwrap()), it.2)).collect();
        prop_assert_eq!(found, Vec::from_iter(expected));
        prop_assert_eq!(agent.coverage().rows, steps.len() as u64);
        for state in agent.acted() {
            let first_best = agent.offered(state).into_iter().reduce(|a, b| if b.value > a.value { b } else { a });
            prop_assert_eq!(agent.best(state), first_best);
        }
    }

    #[test]
    fn slicing_and_streaming_change_nothing(steps in steps(), all: bool, passes in 1..3_u32, slice in 1..50_usize) {
        let method = if all { ALL } else { SEEN };
        let (mut replay, mut log) = (Replay::new(method, passes), Log::default());
        for part in steps.chunks(slice) {
            log = extended(log, part);
            replay.stream(&mut log);
        }
        while !replay.advance(&log, slice) {}
        let (sliced, whole) = (replay.into_agent(log.states, &log.actions), learn(&extended(Log::default(), &steps), method, passes));
        prop_assert_eq!(entries(&sliced), entries(&whole));
    }

    #[test]
    fn resuming_is_learning_the_joined_log(steps in steps()) {
        let (first, second) = steps.split_at(steps.len() / 2);
        let (mut replay, log) = Replay::resume(learn(&extended(Log::default(), first), SEEN, 1), SEEN, 1);
        let log = extended(log, second);
        replay.advance(&log, usize::MAX);
        let (resumed, whole) = (replay.into_agent(log.states, &log.actions), learn(&extended(Log::default(), &steps), SEEN, 1));
        prop_assert_eq!(entries(&resumed), entries(&whole));
    }
}

#[test]
fn a_true_end_never_bootstraps() {
    let log = read("s,a,r,s2,done\nb,x,8,c,0\na,cut,0,b,0\na,end,0,b,1\n").unwrap();
    assert_eq!(entries(&learn(&log, SEEN, 1)), [("a", "cut", 1.0, 1), ("a", "end", 0.0, 1), ("b", "x", 4.0, 1)]);
}

#[test]
fn only_all_recommends_an_untried_action() {
    let log = read("s,a,r,s2\na,c10,-2,z\nb,c2,0,z\n").unwrap();
    for (method, expected) in [(SEEN, "c10"), (ALL, "c2")] {
        let agent = learn(&log, method, 1);
        assert_eq!(agent.actions.get(agent.best(agent.find("a").unwrap()).unwrap().action), expected);
        assert_eq!(agent.find("z"), None);
    }
}

#[test]
fn each_pass_reports_its_change() {
    let mut replay = Replay::new(SEEN, 2);
    replay.advance(&read("s,a,r,s2\na,x,8,z\na,y,-4,z\n").unwrap(), usize::MAX);
    assert_eq!(replay.changes(), [Change { largest: 4.0, mean: 3.0 }, Change { largest: 2.0, mean: 1.5 }]);
}

#[test]
fn coverage_counts_thin_evidence_once_however_many_passes() {
    let log = read(format!("s,a,r,s2\n{}{}b,y,9,z\n", "a,x,1,b\n".repeat(5), "b,x,0,z\n".repeat(9))).unwrap();
    assert_eq!(learn(&log, SEEN, 7).coverage(), Coverage { rows: 15, states: 2, pairs: 3, thin: 1, unrivalled: 1 });
}
