//! The order of a log's rows comes from its times.

use markov_lab::{
    files::log::{DateOrder, LastRow, LogError, Options, Remedy, Role},
    learn::replay::Method,
};
use proptest::prelude::*;

use crate::{averaged, chained, entries, learn, naming, policy, read, read_with, seeded};

/// The places of `times` in the order in which a log with the column `name` takes them.
fn order_with(name: &str, times: &[&str], options: Options) -> Result<Vec<usize>, LogError> {
    let rows: String = times.iter().zip(0..).map(|(time, place)| format!("{time}\t{place}\tgo\t0\n")).collect();
    let log = read_with(format!("{name}\ts\ta\tr\n{rows}"), &Options { last_row: Some(LastRow::Cut), ..options })?;
    Ok(log.rows.iter().map(|row| log.states.get(row.state).parse().unwrap()).collect())
}

fn order(name: &str, times: &[&str]) -> Result<Vec<usize>, LogError> {
    order_with(name, times, Options::default())
}

#[test]
fn times_sort_as_people_write_them() {
    for [early, middle, late] in [
        ["-1", "9", "10"],
        ["0.5", "2", "1e+01"],
        ["week 9", "Week 10", "week 100"],
        ["W9", "W10", "W11"],
        ["2023-12-31", "2024-1-9", "2024-01-10"],
        ["2024/01/09", "2024/10/01", "2025/01/01"],
        ["31/12/2023", "02/01/2024", "01/02/2024"],
        ["12/31/23", "1/2/24", "2/1/24"],
        ["02.01.2024", "01.02.2024", "01.01.2025"],
        ["9 Jan 2024", "1 February 2024", "01-Apr-24"],
        ["Dec 31, 2023", "Monday, January 1, 2024", "Feb 1 2024"],
        ["Dec-23", "Jan-24", "Feb-24"],
        ["2023-12", "2024-02", "2024-10"],
        ["2023-W52", "2024-W01", "2024-W10"],
        ["Q4 2023", "2024-Q1", "2024Q2"],
        ["Jan", "Feb", "April"],
        ["9:05", "10:00:30", "23:59"],
        ["12:30 AM", "9 am", "12:15 PM"],
        ["1/13/2024 11:59 AM", "1/13/2024 1:00 PM", "2024-01-13 13:00:00.000001"],
        ["2024-01-01T12:00:00+05:00", "2024-01-01T08:00:00Z", "2024-01-01 04:00:00 -0500"],
        ["2024-01-01 09:00:00 UTC", "2024-01-01 10:00:00 UTC", "2024-01-02 01:00:00 UTC"],
    ] {
        assert_eq!(order("Date", &[middle, late, early]), Ok(vec![2, 0, 1]), "{early}");
    }
}

#[test]
fn several_columns_give_one_time() {
    assert_eq!(order("Week\tYear", &["1\t2025", "52\t2024", "2\t2025"]), Ok(vec![1, 0, 2]));
    assert_eq!(
        order("Time\tDate", &["08:00\t2024-01-02", "17:00\t2024-01-01", "09:00\t2024-01-01"]),
        Ok(vec![2, 1, 0])
    );
    assert_eq!(order_with("Visit", &["3", "1", "2"], naming(&[(Role::Time, "visit")])), Ok(vec![1, 2, 0]));
}

#[test]
fn a_date_is_ambiguous_only_if_the_order_depends_on_it() {
    let dates = ["01/02/2024", "02/01/2024", "01/03/2024"];
    assert_eq!(order("date", &dates).unwrap_err().remedies, [Remedy::DateOrder]);
    let said = |order| order_with("date", &dates, Options { date_order: Some(order), ..Options::default() });
    assert_eq!([said(DateOrder::DayFirst), said(DateOrder::MonthFirst)], [Ok(vec![1, 0, 2]), Ok(vec![0, 2, 1])]);
    assert_eq!(order("date", &["01/03/2024", "01/01/2024", "01/02/2024"]), Ok(vec![1, 2, 0]));
}

#[test]
fn times_that_give_no_order_are_refused_until_file_order_is_asked_for() {
    for (times, cause) in [
        (&["1", "", "2"][..], "row 3, column `time`: the empty cell is not a number"),
        (&["2024-01-01", "2024-02-30"], "row 3, column `time`: `2024-02-30` is not a number"),
        (&["2024-01-01", "45293"], "row 3, column `time`: `45293` is not the same kind"),
        (&["13/01/2024", "01/14/2024"], "row 3, column `time`: `01/14/2024` cannot be placed"),
        (&["1", "1", "2", "2"], "column `time`: rows 2 and 3 have the same time"),
        (&["2", "1", "3", "1"], "column `time`: rows 3 and 5 have the same time"),
        (&["48", "49", "50", "51", "52", "1", "2"], "column `time`: time starts over at row 7"),
        (&["21:00", "22:00", "23:00", "0:00", "1:00", "2:00", "3:00"], "column `time`: time starts over at row 5"),
    ] {
        let error = order("time", times).unwrap_err();
        assert!(
            error.fault.cause.starts_with(cause) && error.remedies.contains(&Remedy::NoColumn(Role::Time)),
            "{error}"
        );
        assert_eq!(order_with("time", times, naming(&[(Role::Time, "none")])), Ok((0..times.len()).collect()));
    }
}

#[test]
fn a_column_of_words_is_no_time_whatever_its_name() {
    assert_eq!(order("Step", &["weld", "paint", "dry"]), Ok(vec![0, 1, 2]));
    assert_eq!(order("Day", &["Sat", "Sun", "Mon"]), Ok(vec![0, 1, 2]));
}

#[test]
fn steps_that_start_again_tell_episodes_apart() {
    let log = read_with("step,s,a,r\n0,a,x,0\n1,b,x,0\n0,c,x,0\n0,a,x,0\n1,b,x,0\n", &chained(LastRow::Ends)).unwrap();
    assert_eq!(Vec::from_iter(log.rows.iter().map(|row| row.ended)), [false, true, true, false, true]);
}

#[test]
fn rows_that_name_their_next_states_are_sorted_only_to_chain_them() {
    let text = |name: &str| format!("{name},s,a,r,s2\n2,b,x,1,c\n1,a,x,0,b\n4,d,x,0,a\n3,c,x,5,d\n");
    let [timed, plain] = ["step", "note"].map(|name| read(text(name)).unwrap());
    assert_eq!(timed.previous().unwrap(), [None, Some(0), Some(1), Some(2)]);
    let by_row = Method { alpha: Some(0.5), ..Method::default() };
    assert_eq!(entries(&learn(&timed, by_row, 1)), entries(&learn(&plain, by_row, 1)));
    // This `time` is how long each step took.
    let log = read("time,s,a,r,s2\n9,a,x,0,b\n2,b,x,1,c\n7,c,x,5,d\n1,d,x,0,a\n").unwrap();
    assert_eq!(log.previous().unwrap(), [None, Some(0), Some(1), Some(2)]);
}

proptest! {
    #![proptest_config(seeded())]

    /// V(new) = 90 + 0.9 (V(new) + V(worn)) / 2, and V(worn) = −40 + 0.9 V(new).
    #[test]
    fn the_plant_example_is_the_same_in_any_order(
        rows in Just(vec!["1,A,new,run,90", "1,B,worn,run,20", "2,A,worn,mend,-40", "2,B,worn,mend,-40", "3,A,new,run,90", "3,B,new,run,90", "4,A,new,run,90"]).prop_shuffle(),
    ) {
        let agent = averaged(format!("Week,Episode,s,a,r\n{}", rows.join("\n")), &chained(LastRow::Cut));
        prop_assert_eq!(policy(&agent), [("new", "run", 496.551724), ("worn", "mend", 406.896552)]);
    }
}
