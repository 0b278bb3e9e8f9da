//! What follows a state in which nothing was done is unknown, unless the log says or implies an end.

use markov_lab::{
    files::log::{LastRow, Options},
    learn::replay::Method,
};
use proptest::prelude::*;
use serde_json::json;

use crate::{averaged, chained, commands::Folder, learn, policy, read, read_with, seeded};

#[test]
fn no_action_wins_by_leading_out_of_the_log() {
    let text = "s,a,r,s2,ended\nworn,mend,-10,worn,false\nworn,ignore,-50,broken,false\ngood,run,100,good,false\n";
    assert_eq!(policy(&averaged(text, &Options::default())), [("good", "run", 1000.0), ("worn", "mend", -100.0)]);
    let ended = text.replace("broken,false", "broken,true");
    assert_eq!(policy(&averaged(ended, &Options::default()))[1], ("worn", "ignore", -50.0));
}

#[test]
fn the_reward_of_a_cut_row_counts() {
    let text = "ep,s,a,r\n1,ok,maintain,-10\n1,ok,maintain,-10\n2,ok,neglect,-20\n2,broken,repair,-1000\n";
    let agent = averaged(text, &chained(LastRow::Cut));
    assert_eq!(policy(&agent), [("broken", "repair", -1090.0), ("ok", "maintain", -100.0)]);
    assert_eq!(policy(&averaged("s,a,r\nx,go,1\nx,go,3\n", &chained(LastRow::Cut))), [("x", "go", 20.0)]);
}

#[test]
fn a_cut_row_is_known_not_to_end() {
    // One row in four ends, so V = 1 + 0.9 × 0.75 V.
    let text = "ep,s,a,r,ended\n1,x,go,1,0\n1,x,go,1,1\n2,x,go,1,0\n3,x,go,1,0\n";
    assert_eq!(policy(&averaged(text, &chained(LastRow::Cut))), [("x", "go", 3.076923)]);
}

#[test]
fn without_a_column_of_ends_the_log_may_imply_them() {
    let walk = "a,go,-1,b\nb,go,-1,a\n".repeat(10);
    let is_end = |rows: String| {
        let log = read(format!("s,a,r,s2\n{rows}")).unwrap();
        log.end_states.contains(&log.states.find("z").unwrap())
    };
    // Every episode stops in a state that none goes on from.
    assert!(is_end(format!("{walk}a,out,0,z\n{walk}a,out,0,y\n")));
    // Episodes also stop in ordinary states, so one stop in `z` may be chance, and three are not.
    assert!(!is_end(format!("{walk}a,out,0,z\n{walk}b,go,-1,a\n")));
    assert!(is_end(format!("{walk}a,out,0,z\n{walk}b,go,-1,a\n").repeat(3)));
    // One long run has to stop somewhere.
    assert!(!is_end(format!("{walk}a,out,0,z\n")));
}

#[test]
fn a_stack_of_frames_ends_only_where_its_newest_state_does() {
    let log = read("ep,s,a,r,s2\n1,a,go,-1,a\n1,a,go,-1,a\n1,a,go,-1,a\n2,a,turn,-2,b\n3,b,quit,-30,end\n").unwrap();
    let agent = learn(&log, Method { frames: 2, ..Method::default() }, 1);
    assert_eq!(policy(&agent), [("_ > a", "go", -10.0), ("_ > b", "quit", -30.0), ("a > a", "go", -10.0)]);
}

#[test]
fn the_report_and_a_saved_agent_name_what_rests_on_an_unknown_future() {
    let folder = Folder::new();
    let rows = "old,wait,0,worn,0\nworn,mend,-10,worn,0\nworn,try,5,broken,0\ngood,run,9,good,0\n";
    folder.write("log.csv", format!("s,a,r,s2,ended\n{rows}"));
    assert!(folder.run("learn log.csv").contains("2 recommendations: `wait` in `old`, `try` in `worn`"));
    assert_eq!(folder.json("learn log.csv --save a.ron")["unknown_future"], json!(["old", "worn"]));
    let found = folder.json("predict a.ron worn good")["predictions"].take();
    assert_eq!([&found[0]["unknown_future"], &found[1]["unknown_future"]], [&json!(true), &json!(null)]);

    folder.write("log.csv", "s,a,r,s2,ended\ngood,run,9,good,0\n");
    assert_eq!(folder.json("learn log.csv --resume a.ron")["unknown_future"], json!(["old", "worn"]));
    folder.write("log.csv", "s,a,r,s2,ended\nbroken,scrap,-500,,1\n");
    assert_eq!(folder.json("learn log.csv --resume a.ron --save a.ron")["unknown_future"], json!([]));
    assert_eq!(folder.json("predict a.ron worn")["predictions"][0]["action"], "mend");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn in_a_log_without_ends_a_constant_added_to_every_reward_changes_no_recommendation(
        steps in prop::collection::vec((0..6_u8, 0..8_u8, 0..3_u8, -9..9_i32, 0..12_u8), 7..40),
        constant in prop::sample::select(&[-1_000_000, -50, 7, 1000][..]),
        names_next_states: bool,
    ) {
        let agent = |added: i32| {
            let rows = steps.iter().map(|(episode, s, a, r, s2)| format!("{episode},{s},{a},{},{s2},false\n", r + added));
            let text = format!("ep,s,a,r,s2,ended\n{}", rows.collect::<String>());
            let log = read_with(text, &if names_next_states { Options::default() } else { chained(LastRow::Cut) });
            learn(&log.unwrap(), Method::default(), 1)
        };
        let (plain, shifted) = (agent(0), agent(constant));
        for (plain, shifted) in policy(&plain).into_iter().zip(policy(&shifted)) {
            prop_assert_eq!((plain.0, plain.1), (shifted.0, shifted.1));
            prop_assert!((shifted.2 - plain.2 - 10.0 * f64::from(constant)).abs() < 1e-3);
        }
    }
}
