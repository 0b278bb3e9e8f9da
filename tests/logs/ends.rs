//! A log that contradicts how it was read is refused, and a sound one is not.

use markov_lab::files::log::{LastRow, Options, Remedy, Role, TimeLimit};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::{averaged, chained, naming, policy, read, read_with};

/// Rows of `episode,step,s,a,r,s2,done`. Staying pays 1 and goes on, and quitting pays 7 and ends.
fn stay_or_quit(seed: u64, limit: u32) -> Vec<String> {
    let (mut random, mut rows) = (Pcg32::seed_from_u64(seed), Vec::new());
    for episode in 0..60 {
        for step in 1..=limit {
            if random.next_u32().is_multiple_of(8) {
                rows.push(format!("{episode},{step},a,quit,7,out,True\n"));
                break;
            }
            rows.push(format!("{episode},{step},a,stay,1,a,{}\n", step == limit));
        }
    }
    rows
}

#[test]
fn a_time_limit_among_the_ends_is_named_in_any_order_of_rows() {
    for (seed, limit) in (0..20).zip([3, 5, 8].into_iter().cycle()) {
        let mut rows = stay_or_quit(seed, limit);
        for header in ["episode,step", "episode,note", "id,note", "episode,step"] {
            let text = format!("{header},s,a,r,s2,done\n{}", rows.concat());
            assert_eq!(read(&*text).unwrap_err().remedies, [Remedy::TimeLimit(limit)], "{seed} {header}");
            let said = |limit| averaged(&*text, &Options { time_limit: Some(limit), ..Options::default() });
            assert_eq!(policy(&said(TimeLimit::Step(limit))), [("a", "stay", 10.0)]);
            assert!(policy(&said(TimeLimit::None))[0].2 < 10.0);
            if header == "id,note" {
                rows.sort_by_key(|row| row.chars().rev().collect::<String>());
            }
        }
    }
}

/// Each world has its own sizes, transitions, starts and chances of ending.
#[test]
fn the_true_ends_of_a_markov_world_are_never_doubted() {
    for seed in 0..300 {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut below = |bound: u32| (random.next_u32() % bound) as usize;
        let (states, starts) = (2 + below(12) as u32, 1 + below(2) as u32);
        let pairs =
            Vec::from_iter((0..2 * states).map(|_| ([below(states), below(states)], [2, 2, 10, 50, 100][below(5)])));
        let (mut state, mut text) = (0, "s,a,r,s2,done\n".to_owned());
        for _ in 0..[30, 300, 3000][seed as usize % 3] {
            let action = below(2);
            let (nexts, chance) = pairs[2 * state + action];
            let (next, ends) = (nexts[below(2)], below(100) < chance);
            text += &format!("{state},{action},0,{next},{ends}\n");
            state = if ends { below(starts) } else { next };
        }
        for options in [Options::default(), chained(LastRow::Cut)] {
            assert_eq!(read_with(&*text, &options).err(), None, "seed {seed}");
        }
    }
}

#[test]
fn episodes_of_one_length_may_truly_end() {
    assert!(read(format!("s,a,r,s2,done\n{}", "a,go,0,b,0\nb,go,1,c,1\n".repeat(50))).is_ok());
}

#[test]
fn a_column_called_done_that_ends_nothing_is_named() {
    let mut random = Pcg32::seed_from_u64(1);
    let rows = (0..200).map(|week| format!("{},run,1,{}\n", ["new", "used", "worn"][week % 3], random.next_u32() % 2));
    let text = format!("s,a,r,Done\n{}", rows.collect::<String>());
    assert_eq!(read_with(&*text, &chained(LastRow::Cut)).unwrap_err().remedies, [Remedy::ConfirmEnds]);
    for (name, has_ends) in [("none", false), ("Done", true)] {
        let log =
            read_with(&*text, &Options { last_row: Some(LastRow::Cut), ..naming(&[(Role::Ended, name)]) }).unwrap();
        assert_eq!(log.rows.iter().any(|row| row.ended), has_ends);
    }
}

#[test]
fn next_states_that_are_never_states_are_refused() {
    let text = |first: &str, next: fn(usize) -> String| {
        let rows = (0..40).map(|row| format!("{},{},run,1,{}\n", row / 10, ["new", "worn"][row % 2], next(row)));
        format!("{first},s,a,r,Next\n{}", rows.collect::<String>())
    };
    for text in [text("note", |row| format!("week {row}")), text("episode", |_| "none".to_owned())] {
        assert!(read(&*text).unwrap_err().fault.cause.starts_with("no value of `Next` is ever a state"));
        assert_eq!(policy(&averaged(text, &chained(LastRow::Every))), [("new", "run", 1.0), ("worn", "run", 1.0)]);
    }
    assert!(read(text("note", |_| "end".to_owned())).is_ok());
}
