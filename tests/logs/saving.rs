//! Saving and exporting an agent that was learned from a log.

use markov_lab::{
    files::log::{agent, export},
    learn::replay::{Actions, LogAgent, Method},
};

use crate::{entries, learn, read};

fn learned(rows: &str, actions: Actions) -> LogAgent {
    learn(&read(format!("s,a,r,s2\n{rows}")).unwrap(), Method { alpha: Some(1.0), gamma: 0.3, actions, frames: 1 }, 1)
}

#[test]
fn an_agent_reads_back_bit_for_bit() {
    let before = learned("\"version: 9\\\"\"\n\",é,0.1,007\n007,NA,-7,\"version: 9\\\"\"\n\"\n", Actions::All);
    let after = agent::read("a.ron", &agent::write("a.ron", &before).unwrap()).unwrap();
    assert_eq!((entries(&after), after.method), (entries(&before), before.method));
}

#[test]
fn a_damaged_agent_is_refused_at_its_line() {
    let text = agent::write("a.ron", &learned("x,y,2,z\n", Actions::Seen)).unwrap();
    for (from, to, line, cause) in [
        ("version: 2", "version: 3", 3, "format version 3"),
        ("alpha: 1.0", "alpha: 7.0", 5, "alpha must be from 0 to 1"),
        ("(2.0", "(NaN", 11, "the value of `y` in `x`"),
    ] {
        let error = agent::read("a.ron", &text.replace(from, to)).unwrap_err();
        assert!(error.cause.contains(cause) && error.place.unwrap().0 == line, "{error}");
    }
}

#[test]
fn csv_has_the_offered_actions_and_no_formula() {
    let csv = |actions| String::from_utf8(export::csv("q.csv", &learned("=1+1,@x,-2,z\n-3,y,1,z\n", actions)).unwrap());
    assert_eq!(csv(Actions::Seen).unwrap(), "state,action,value\n-3,y,1\n'=1+1,'@x,-2\n");
    assert_eq!(csv(Actions::All).unwrap(), "state,action,value\n-3,'@x,0\n-3,y,1\n'=1+1,'@x,-2\n'=1+1,y,0\n");
}

#[test]
fn numbered_labels_index_the_array() {
    let array = |rows: &str| {
        let (shape, bytes) = export::npy("q.npy", &learned(rows, Actions::Seen)).unwrap();
        (shape, npyz::NpyFile::new(&bytes[..]).unwrap().into_vec::<f64>().unwrap())
    };
    let none = f64::NEG_INFINITY;
    assert_eq!(array("2,1,5,z\n0,0,3,z\n"), (vec![3, 2], vec![3.0, none, 0.0, 0.0, none, 5.0]));
    assert_eq!(array("007,b,5,z\n7,a,3,z\n"), (vec![2, 2], vec![3.0, none, none, 5.0]));
    assert_eq!(array("0.0,1.0,5,z\n2.0,0.0,3,z\n"), (vec![3, 2], vec![none, 5.0, 0.0, 0.0, 3.0, none]));
    assert_eq!(array("0,a,3,z\n-1,a,2,z\n0.5,a,4,z\n-10,a,1,z\n10,a,6,z\n2,a,5,z\n").1, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    assert!(export::npy("q.npy", &learned("18446744073709551615,0,1,z\n", Actions::Seen)).is_err());
}
