//! Q-learning over a log.

use std::collections::{BTreeMap, BTreeSet};

use markov_lab::{
    files::log::agent,
    learn::replay::{Actions, Change, Coverage, Log, Method, Replay, Row},
};
use proptest::prelude::*;

use crate::{entries, learn, policy, read, seeded};

const SEEN: Method = Method { alpha: Some(0.5), gamma: 0.5, actions: Actions::Seen, frames: 1 };
const ALL: Method = Method { actions: Actions::All, ..SEEN };
const AVERAGED: Method = Method { alpha: None, gamma: 0.9, ..SEEN };

type Step = (u8, u8, i8, u8, bool);

fn extended(mut log: Log, steps: &[Step]) -> Log {
    for &(state, action, reward, next, ended) in steps {
        let [state, next] = [state, next].map(|state| log.states.number(&state.to_string()));
        let action = log.actions.number(&action.to_string());
        log.rows.push(Row { state, action, reward: reward.into(), next, ended, ..Row::default() });
    }
    // Nothing is ever done in state 3, and a short log may lack others too.
    log.end_states = (0..log.states.len() as u32).collect();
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
        q.insert(
            (state, action),
            old + method.alpha.unwrap() * (f64::from(reward) + method.gamma * best.unwrap_or(0.0) - old),
        );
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
            let (best, offered) = (first_best.unwrap(), agent.offered(state).into_iter());
            let tied = Vec::from_iter(offered.filter(|it| it.value == best.value && *it != best).map(|it| it.action));
            let (count, ties) = agent.ties(state, best);
            prop_assert_eq!((count, Vec::from_iter(ties)), (tied.len(), tied));
        }
    }

    #[test]
    fn slicing_and_streaming_change_nothing(steps in steps(), method in prop::sample::select(&[SEEN, ALL, AVERAGED][..]), passes in 1..3_u32, slice in 1..50_usize) {
        let (mut replay, mut log) = (Replay::new(method, passes), Log::default());
        for part in steps.chunks(slice) {
            log = extended(log, part);
            replay.stream(&mut log);
        }
        while !replay.advance(&log, slice) {}
        let (sliced, whole) = (replay.into_agent(log), learn(&extended(Log::default(), &steps), method, passes));
        prop_assert_eq!(entries(&sliced), entries(&whole));
    }

    #[test]
    fn averaged_values_are_the_mean_of_their_own_targets(steps in steps(), all: bool) {
        let method = Method { actions: if all { Actions::All } else { Actions::Seen }, ..AVERAGED };
        let agent = learn(&extended(Log::default(), &steps), method, 1);
        let table = entries(&agent);
        let value = |state: u8| table.iter().filter(|it| it.0 == state.to_string()).map(|it| it.2).reduce(f64::max);
        for &(state, action, found, count) in table.iter().filter(|it| it.3 > 0) {
            let rows = steps.iter().filter(|step| step.0.to_string() == state && step.1.to_string() == action);
            let targets: Vec<f64> = rows.map(|it| f64::from(it.2) + 0.9 * value(it.3).filter(|_| !it.4).unwrap_or(0.0)).collect();
            prop_assert_eq!(count, targets.len() as u64);
            prop_assert!((found - targets.iter().sum::<f64>() / count as f64).abs() < 1e-8);
        }
    }

    /// Each of three states has two actions of two rows, so all eight policies can be followed.
    #[test]
    fn at_gamma_1_the_policy_earns_its_values_and_none_earns_more(
        pairs in prop::collection::vec((prop::sample::select(&[0, 0, 0, 2, -3][..]), 0..4_u8, 0..4_u8), 6),
    ) {
        let mut steps = Vec::new();
        for (&(reward, a, b), pair) in pairs.iter().zip(0..) {
            // A step that is paid may end the episode, which keeps every sum finite.
            steps.extend([a, if reward == 0 { b } else { 3 }].map(|next| (pair / 2, pair % 2, reward, next, next == 3)));
        }
        let earned = |policy: [usize; 3]| (0..500).fold([0.0; 4], |later: [f64; 4], _| std::array::from_fn(|state| {
            let own = steps.iter().filter(|it| usize::from(it.0) == state && usize::from(it.1) == policy[state]);
            own.map(|it| (f64::from(it.2) + later[usize::from(it.3)]) / 2.0).sum()
        }));
        let agent = learn(&extended(Log::default(), &steps), Method { gamma: 1.0, ..AVERAGED }, 1);
        let best = ["0", "1", "2"].map(|state| agent.best(agent.find(state).unwrap()).unwrap());
        let (own, all) = (earned(best.map(|it| it.action as usize)), [0, 1, 2, 3, 4, 5, 6, 7].map(|it| earned([it & 1, it >> 1 & 1, it >> 2])));
        for state in 0..3 {
            prop_assert!((own[state] - best[state].value).abs() < 1e-6);
            prop_assert!(all.iter().all(|other| other[state] < own[state] + 1e-6));
        }
    }

    #[test]
    fn resuming_from_a_file_is_learning_the_joined_log(steps in steps(), method in prop::sample::select(&[SEEN, AVERAGED][..])) {
        let (first, second) = steps.split_at(steps.len() / 2);
        let saved = agent::write("a.ron", &learn(&extended(Log::default(), first), method, 1)).unwrap();
        let (mut replay, log) = Replay::resume(agent::read("a.ron", &saved).unwrap(), method, 1);
        let log = extended(log, second);
        replay.advance(&log, usize::MAX);
        let (resumed, whole) = (replay.into_agent(log), learn(&extended(Log::default(), &steps), method, 1));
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
    assert_eq!(
        learn(&log, SEEN, 7).coverage(),
        Coverage { rows: 15, states: 2, pairs: 3, thin: 1, unrivalled: 1, clear: 0 }
    );
}

#[test]
fn by_default_a_short_log_gives_the_far_sighted_policy() {
    // Mending costs 5 once, and then earns 3 a step where a worn machine earns 1: 22 against 1 + 0.9 × 22.
    let log = read("s,a,r,s2\nworn,run,1,worn\nworn,mend,-5,good\ngood,run,3,good\n").unwrap();
    let agent = learn(&log, Method::default(), 1);
    let found: Vec<_> = entries(&agent).iter().map(|it| (it.0, it.1, (it.2 * 1e6).round() / 1e6)).collect();
    assert_eq!(found, [("good", "run", 30.0), ("worn", "mend", 22.0), ("worn", "run", 20.8)]);
}

#[test]
fn values_that_grow_for_ever_are_a_failure() {
    for (rows, fails) in [("a,x,1,a,0\n", true), ("a,x,1,a,0\na,x,1,a,1\n", false)] {
        let mut replay = Replay::new(Method { gamma: 1.0, ..AVERAGED }, 1);
        replay.advance(&read(format!("s,a,r,s2,done\n{rows}")).unwrap(), usize::MAX);
        assert_eq!(replay.failure().is_some(), fails);
    }
}

#[test]
fn undiscounted_waiting_neither_keeps_a_false_value_nor_goes_on_for_ever() {
    for (quit, best, value) in [("0.5", "quit", 0.5), ("-0.5", "idle", 0.0)] {
        let mut rows = ["s,idle,0,s,0", "t,pay,-5,e,1", "s,go,1,t,0", &format!("s,quit,{quit},e,1")].map(str::to_owned);
        for turn in 0..12 {
            rows.swap(turn % 3, turn % 3 + 1);
            let log = read(format!("s,a,r,s2,done\n{}", rows.join("\n"))).unwrap();
            let agent = learn(&log, Method { gamma: 1.0, ..AVERAGED }, 1);
            let found = agent.best(agent.find("s").unwrap()).unwrap();
            assert_eq!((agent.actions.get(found.action), found.value), (best, value), "{rows:?}");
        }
    }
}

#[test]
fn frames_stack_within_an_episode_whichever_way_the_rows_are_sorted() {
    let mut rows = ["1,a,x,0,b", "2,c,x,0,a", "1,b,x,0,c", "1,c,x,0,z"];
    let mut expected = [["_ > a", "a > b"], ["_ > c", "c > a"], ["a > b", "b > c"], ["b > c", "c > z"]];
    for _ in 0..2 {
        let mut log = read(format!("ep,s,a,r,s2\n{}", rows.join("\n"))).unwrap();
        log.stack(2).unwrap();
        assert_eq!(
            Vec::from_iter(log.rows.iter().map(|it| [it.state, it.next].map(|it| log.states.get(it)))),
            expected
        );
        rows.reverse();
        expected.reverse();
    }
}

#[test]
fn a_large_penalty_blurs_no_other_value() {
    let chain =
        "s,a,r,s2,ended\nb,go,0.09,x,1\na,go,0,b,0\nstart,go,0,a,0\nstart,quit,0.01,x,1\nstart,illegal,-1e9,x,1\n";
    assert_eq!(policy(&learn(&read(chain).unwrap(), AVERAGED, 1))[2], ("start", "go", 0.0729));
    let wait = "s,a,r,s2,ended\ns,illegal,-1e6,x,1\ns,a_wait,0,s,0\ns,b_bad,9.5,x,1\ns,go,10,x,1\n";
    assert_eq!(policy(&learn(&read(wait).unwrap(), Method { gamma: 1.0, ..AVERAGED }, 1)), [("s", "go", 10.0)]);
}

#[test]
fn values_tie_if_only_rounding_parts_them() {
    for (other, ties) in [("0.2", 1), ("0.2000001", 0)] {
        let log = read(format!("s,a,r,s2\ns,a,0.15,end\ns,a,0.15,end\ns,b,0.1,end\ns,b,{other},end\ns,c,-1e9,end\n"))
            .unwrap();
        let agent = learn(&log, AVERAGED, 1);
        assert_eq!(agent.ties(0, agent.best(0).unwrap()).0, ties);
    }
}

/// The gambler's ruin: from `state` a fair walk reaches `top` with chance state / top, in state × (top − state) steps.
#[test]
fn a_long_random_walk_has_its_exact_values_at_gamma_1() {
    let top = 2000_u32;
    for counts_steps in [false, true] {
        let row = |state: u32, next: u32| {
            let reward = if counts_steps { -1 } else { i32::from(next == top) };
            format!("{state},step,{reward},{next},{}\n", next.is_multiple_of(top))
        };
        let wait = |state: u32| format!("{state},idle,{},{state},false\n", -i32::from(counts_steps));
        let rows: String =
            (1..top).map(|state| wait(state) + &row(state, state - 1) + &row(state, state + 1)).collect();
        let agent = learn(&read(format!("s,a,r,s2,ended\n{rows}")).unwrap(), Method { gamma: 1.0, ..AVERAGED }, 1);
        assert!(policy(&agent).iter().all(|it| it.1 == "step"));
        for (state, _, value, _) in entries(&agent).into_iter().filter(|it| it.1 == "step") {
            let (state, top): (f64, f64) = (state.parse().unwrap(), top.into());
            let exact = if counts_steps { -state * (top - state) } else { state / top };
            assert!((value / exact - 1.0).abs() < 1e-8, "{state}: {value}");
        }
    }
}

#[test]
fn a_discount_near_1_settles() {
    let log = read("s,a,r,s2\nworn,run,1,worn\nworn,mend,-500,good\ngood,run,3,good\n").unwrap();
    let agent = learn(&log, Method { gamma: 0.99999, ..AVERAGED }, 1);
    let found = policy(&agent);
    assert!(
        found[1].1 == "mend" && (found[0].2 - 3e5).abs() < 1e-3 && (found[1].2 - 299_497.0).abs() < 1e-3,
        "{found:?}"
    );
}

#[test]
fn a_large_log_settles_on_the_values_that_its_own_rows_give() {
    use rand::{RngExt, SeedableRng};
    const STATES: u32 = 3000;
    // Next states anywhere, nearby on a ring, or only the following one.
    for (reach, gamma) in [(STATES, 0.9), (STATES, 0.9999), (5, 0.99), (1, 0.9)] {
        let (mut rng, mut log) = (rand_pcg::Pcg64::seed_from_u64(reach.into()), Log::default());
        (0..STATES).for_each(|state| _ = log.states.number(&state.to_string()));
        let actions = ["a", "b", "c"].map(|action| log.actions.number(action));
        for (state, action) in (0..4 * STATES).flat_map(|row| actions.map(|action| (row % STATES, action))) {
            let (next, reward) = ((state + rng.random_range(1..=reach)) % STATES, rng.random_range(-1.0..2.0));
            log.rows.push(Row { state, action, reward, next, ..Row::default() });
        }
        let agent = learn(&log, Method { gamma, ..AVERAGED }, 1);
        let mut targets = BTreeMap::new();
        for row in &log.rows {
            let target = row.reward + gamma * agent.best(row.next).unwrap().value;
            *targets.entry((row.state, row.action)).or_insert(0.0) += target / 4.0;
        }
        for ((state, action), target) in targets {
            let value = agent.entry(state, action).unwrap().value;
            assert!((value - target).abs() < 1e-9 / (1.0 - gamma), "{reach} {gamma}: {value} against {target}");
        }
    }
}
