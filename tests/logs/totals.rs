//! A row of totals is never taken for a step, and a step is never left out in silence.

use markov_lab::files::log::{LastRow, Options, Remedy, Role, Totals};

use crate::{chained, naming, read, read_with, rows};

const PART: &str = "1,2,5,10\n2,4,0,12\n";

#[test]
fn a_plain_last_row_of_totals_is_left_out() {
    for total in ["Total,6,5,22", "Total,,5,22", "SUM:,,,22.1", "Grand total,6,5,9", ",,Total,22", "ИТОГО,,,22\n,,,\n"]
    {
        let log = read_with(format!("week,s,a,r\n{PART}{total}"), &chained(LastRow::Ends)).unwrap();
        assert_eq!((log.rows.len(), log.actions.len()), (2, 2), "{total}");
    }
    assert_eq!(read("s,a,r,s2\na,go,5,b\nb,go,9,a\nTotal,2,14,2\n").unwrap().rows.len(), 2);
}

#[test]
fn any_other_is_refused_by_its_number_until_it_is_skipped() {
    for rest in
        ["Total,6,5,22\n3,2,5,10", "Total,,,22\nAverage,,,11\n3,2,5,10", "Press A total,,,22\n3,2,5,10\nTotal,,,32"]
    {
        let text = format!("week,s,a,r\n{PART}{rest}\n");
        let error = read_with(&*text, &chained(LastRow::Ends)).unwrap_err();
        assert!(error.fault.cause.starts_with("row 4 is headed") && error.remedies == [Remedy::Totals], "{error}");
        let log = read_with(text, &Options { totals: Some(Totals::Skip), ..chained(LastRow::Ends) }).unwrap();
        assert_eq!(log.rows.len(), 3, "{rest}");
    }
    assert!(read_with(format!("week,s,a,r\n{PART}Total profit,6,5,22"), &chained(LastRow::Ends)).is_err());
}

#[test]
fn a_firm_may_be_called_total() {
    let text = "firm,s,a,r,s2\nShell,2,5,10,4\nTotal,4,5,12,2\nShell,4,5,12,2\n";
    assert!(read(text).unwrap_err().fault.cause.starts_with("row 3 is headed `Total`"));
    for options in [naming(&[(Role::Episode, "firm")]), Options { totals: Some(Totals::Keep), ..Options::default() }] {
        assert_eq!(read_with(text, &options).unwrap().rows.len(), 3);
    }
}

#[test]
fn a_step_that_lacks_its_action_is_refused() {
    for row in [",summer,,14,b", ",total loss,,-900,b", "Sumit,b,,14,b"] {
        let error = read(format!("who,s,a,r,s2\n,a,go,5,b\n,b,go,9,a\n{row}\n")).unwrap_err();
        assert_eq!(error.fault.place.unwrap().0, 4, "{row}");
    }
}

#[test]
fn a_state_may_be_called_total() {
    assert_eq!(read("s,a,r,s2\na,1,1,b\nb,1,1,a\ntotal 14,2,2,a\n").unwrap().rows.len(), 3);
    for above in
        ["", "a,1,0,b\n", "a,1,2,b\n", "a,1,1,b\nb,1,-1,a\n", "a,0,1,b\nb,0,1,total\n", "total,0,1,b\nb,0,1,a\n"]
    {
        for reward in [0.0, 2.0] {
            let log = read(format!("s,a,r,s2\n{above}total,1,{reward},a\n")).unwrap();
            assert_eq!(rows(&log).last(), Some(&("total", "1", reward, "a")), "{above}");
        }
    }
}
