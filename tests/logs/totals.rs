//! A row of totals is left out, and a step never is.

use markov_lab::files::log::{Columns, LastRow};

use crate::{read, read_with, rows};

#[test]
fn a_total_is_left_out_whatever_else_it_sums() {
    let columns = Columns { last_row: Some(LastRow::Ends), ..Columns::default() };
    let part = "1,2,5,10\n2,4,0,12\n";
    for total in ["Total,6,5,22", "Total,,5,22", "SUM:,,,22.1", "Total profit,6,5,22", ",,Total,22"] {
        let text = format!("week,s,a,r\n{part}{total}\n{part}{total}\nGrand total,12,10,44\n");
        let log = read_with(text, &columns).unwrap();
        assert_eq!((log.rows.len(), log.actions.len()), (4, 2), "{total}");
    }
    assert_eq!(read("s,a,r,s2\na,go,5,b\nb,go,9,a\nTotal,2,14,2\n").unwrap().rows.len(), 2);
}

#[test]
fn a_total_that_does_not_add_up_is_refused_until_it_is_a_name() {
    let text = "firm,s,a,r,s2\nShell,2,5,10,4\nTotal,4,0,12,2\n";
    assert!(read(text).unwrap_err().cause.starts_with("row 3 is headed `Total`"));
    assert!(read(text.replace("Total", "Average")).unwrap_err().cause.starts_with("row 3 is headed `Average`"));
    let columns = Columns { episode: Some("firm".to_owned()), ..Columns::default() };
    assert_eq!(read_with(text, &columns).unwrap().rows.len(), 2);
}

#[test]
fn a_step_that_lacks_its_action_is_no_total() {
    for row in [",summer,,14,b", ",total loss,,-900,b", "Sumit,b,,14,b", ",total,,7,b"] {
        let error = read(format!("who,s,a,r,s2\n,a,go,5,b\n,b,go,9,a\n{row}\n")).unwrap_err();
        assert_eq!(error.place, Some((4, 3)), "{row}");
    }
}

#[test]
fn a_state_may_be_called_total() {
    assert_eq!(read("s,a,r,s2\na,1,1,b\nb,1,1,a\ntotal 14,1,2,a\n").unwrap().rows.len(), 3);
    for above in
        ["", "a,1,0,b\n", "a,1,2,b\n", "a,1,1,b\nb,1,-1,a\n", "a,1,1,b\nb,1,1,total\n", "total,1,1,b\nb,1,1,a\n"]
    {
        for reward in [0.0, 2.0] {
            let log = read(format!("s,a,r,s2\n{above}total,1,{reward},a\n")).unwrap();
            assert_eq!(rows(&log).last(), Some(&("total", "1", reward, "a")), "{above}");
        }
    }
}
