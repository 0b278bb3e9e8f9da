//! A row that lacks its state, action or reward is refused, or left out on request without joining its neighbours.

use std::io::Cursor;

use markov_lab::{
    files::log::{LastRow, Options, Reader, Remedy},
    learn::replay::Log,
};

use crate::{chained, read_with, rows};

/// The log in `text` without its incomplete rows, of which it must have so many.
#[track_caller]
fn without(incomplete: u64, text: &str, options: Options) -> Log {
    assert!(read_with(text, &options).unwrap_err().remedies.contains(&Remedy::SkipIncomplete), "{text}");
    let options = Options { skips_incomplete: true, ..options };
    let mut reader = Reader::new("log.csv", Cursor::new(text.to_owned()), &options, Log::default()).unwrap();
    reader.advance(u64::MAX).unwrap();
    assert_eq!(reader.account().left_out(), incomplete, "{text}");
    reader.log
}

#[test]
fn rows_with_their_own_next_states_are_simply_left_out() {
    for header in ["id", "step"] {
        let text =
            format!("{header},s,a,r,s2\n1,x,go,1,y\n2,y,go,n/a,x\n3,,go,1,x\n4,x,,1,y\n5,x,go,NaN,y\n6,y,go,2,x\n");
        assert_eq!(rows(&without(4, &text, Options::default())), [("x", "go", 1.0, "y"), ("y", "go", 2.0, "x")]);
    }
}

#[test]
fn the_row_before_leads_to_its_state_if_it_has_one_and_does_not_end() {
    for (second, next) in [("y,go,", "y"), ("y,,5", "y"), ("y,,", "y"), (",go,5", "")] {
        let text = format!("episode,week,s,a,r\nA,3,z,go,3\nB,1,y,go,4\nA,1,x,go,1\nA,2,{second}\n");
        let log = without(1, &text, chained(LastRow::Ends));
        let mut found = Vec::from_iter(rows(&log).into_iter().zip(log.rows.iter().map(|row| row.ended)));
        found.sort_by_key(|row| row.0.0);
        let expected = [(("x", "go", 1.0, next), false), (("y", "go", 4.0, ""), true), (("z", "go", 3.0, ""), true)];
        assert_eq!(found, expected, "{second}");
    }
}

#[test]
fn an_incomplete_last_row_does_not_pass_its_end_to_the_row_before() {
    let log = without(1, "s,a,r\nx,go,1\ny,go,2\nx,go,?\n", chained(LastRow::Ends));
    assert_eq!(rows(&log), [("x", "go", 1.0, "y"), ("y", "go", 2.0, "x")]);
    assert!(log.rows.iter().all(|row| !row.ended));
}

#[test]
fn a_reward_that_is_ambiguous_or_too_large_is_still_refused() {
    let options = Options { skips_incomplete: true, ..Options::default() };
    for reward in ["\"1,250\"", "1e12"] {
        assert!(read_with(format!("s,a,r,s2\nx,go,1,y\ny,go,{reward},x\n"), &options).is_err(), "{reward}");
    }
    assert!(read_with("s,a,r,s2\nx,go,,y\n", &options).unwrap_err().fault.cause.contains("every row is incomplete"));
}
