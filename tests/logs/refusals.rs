//! A log that cannot be read says where and why.

use std::io::{self, Read};

use markov_lab::{
    files::log::{Options, Reader, Role},
    learn::replay::Log,
};
use proptest::prelude::*;

use crate::{naming, read, read_with, seeded};

macro_rules! refusals {
    ($($name:ident: $text:expr => $start:literal,)*) => {$(
        #[test]
        fn $name() {
            let message = read($text).unwrap_err().to_string();
            assert!(message.starts_with($start), "{message}");
        }
    )*};
}

refusals! {
    an_empty_file: "" => "log.csv: the file is empty",
    only_blank_lines: "\u{feff}\r\n \r\n" => "log.csv: the file is empty",
    a_header_alone: "s,a,r,s2\n,,,\n" => "log.csv: the log has a header but no rows",
    no_header: "x,y,1,z\n" => "log.csv:1:1: there is no state column. No line names the columns",
    own_names_under_a_title: "The log of hall 3;;;\n;;;\nvon;tat;lohn;nach\nx;y;1,5;z\n" =>
        "log.csv:3:1: there is no state column. The header has `von`, `tat`, `lohn`, `nach`",
    a_missing_column: "Games\nstate;action;score;next\n" => "log.csv:2:1: there is no reward column",
    two_columns_of_states: "state,obs,a,r,s2\n" => "log.csv:1:1: both column 1 and column 2 could be the state column",
    a_short_row: "s,a,r,s2\nx,y,1,z\nx,y,1\n" => "log.csv:3:4: row 3 has 3 cells",
    an_unquoted_decimal_comma: "s,a,s2,r\n1,7,2,0,5\n2,7,3,1,5\n" => "log.csv:2:5: row 2 has 5 cells",
    a_nan_reward: "s,a,Reward,s2\nx,y,NaN,z\n" => "log.csv:2:3: row 2, column `Reward`: `NaN` is not a finite number",
    a_missing_reward: "s,a,r,s2\nx,y,NA,z\n" => "log.csv:2:3: row 2, column `r`: `NA` is not a number",
    a_huge_reward: "s,a,r,s2\nx,y,1e300,z\n" => "log.csv:2:3: row 2, column `r`: `1e300` is beyond",
    an_ambiguous_reward: "s\ta\tr\ts2\nx\ty\t1,250\tz\n" => "log.csv:2:3: row 2, column `r`: `1,250` could be 1250 or 1.25",
    rows_count_as_in_an_editor: "T\r\n\r\ns,a,r,s2\r\n\r\n\"x\r\nx\",y,1,z\r\n\r\n\"x\r\nx\",y,?,z" => "log.csv:8:3: row 8,",
    an_empty_state: "s,a,r,s2\n,y,1,z\n" => "log.csv:2:1: row 2, column `s`: the empty cell needs a label",
    an_empty_next_state: "s,a,r,s2\nx,y,1,\n" => "log.csv:2:4: row 2, column `s2`: the empty cell needs a label",
    an_unclear_end: "s,a,r,s2,done\nx,y,1,z,maybe\n" => "log.csv:2:5: row 2, column `done`: `maybe` is neither",
    a_quote_that_would_swallow_rows: "s,a,r,s2,note\nx,y,1,z,\"oh\nx,y,1,z,\n" => "log.csv:2:1: a quote opens",
    utf_16: &b"\xff\xfes\0,\0a\0"[..] => "log.csv: this is not UTF-8 text",
    latin_1: &b"s,a,r,s2\nx,y,1,z\nS\xe3o,y,1,z\n"[..] => "log.csv:3:1: this is not UTF-8 text",
}

#[test]
fn a_flag_that_names_no_column() {
    let columns = naming(&[(Role::Ended, "over")]);
    assert!(
        read_with("s,a,r,s2\nx,y,1,z\n", &columns).unwrap_err().fault.cause.starts_with("there is no column `over`")
    );
}

#[test]
fn a_row_without_end_is_refused() {
    let endless = b"s,a,r,s2\n".chain(io::repeat(b'x'));
    let error = Reader::new("log.csv", endless, &Options::default(), Log::default()).unwrap().finish().unwrap_err();
    assert!(error.fault.cause.starts_with("this row is longer than 1,000,000 bytes"), "{error}");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_line_is_kept_or_the_file_is_refused(lines in prop::collection::vec("[xé ]{0,2},[y;]{1,2},[-1.]{1,3},z,?", 1..4)) {
        match read(format!("s,a,r,s2\n{}", lines.join("\n"))) {
            Ok(log) => prop_assert_eq!(log.rows.len(), lines.len()),
            Err(error) => prop_assert!((2..=lines.len() + 1).contains(&error.fault.place.unwrap().0)),
        }
    }
}
