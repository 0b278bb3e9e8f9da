//! Logs whose next states come from the order of their rows.

use markov_lab::files::log::{LastRow, Options, Remedy, Role};

use crate::{averaged, chained, commands::Folder, naming, policy, read, read_with, rows};

fn by_order(last_row: LastRow, newest_first: bool) -> Options {
    Options { newest_first, ..chained(last_row) }
}

#[test]
fn each_row_leads_to_the_next_of_its_episode() {
    let with =
        |last_row| read_with("ep,s,a,r\n1,a,x,1\n2,c,x,2\n1,b,x,3\n2,d,x,4\n", &by_order(last_row, false)).unwrap();
    assert_eq!(
        rows(&with(LastRow::Cut)),
        [("a", "x", 1.0, "b"), ("c", "x", 2.0, "d"), ("b", "x", 3.0, ""), ("d", "x", 4.0, "")]
    );
    assert_eq!(Vec::from_iter(with(LastRow::Ends).rows.iter().map(|row| row.ended)), [false, false, true, true]);
}

#[test]
fn without_episodes_the_row_after_an_end_or_a_cut_starts_afresh() {
    let text = "s,a,r,done,timeout\na,x,1,0,0\nb,x,2,1,1\nc,x,3,1,0\nd,x,4,0,0\n";
    assert_eq!(
        rows(&read_with(text, &by_order(LastRow::Cut, false)).unwrap()),
        [("a", "x", 1.0, "b"), ("b", "x", 2.0, ""), ("c", "x", 3.0, ""), ("d", "x", 4.0, "")]
    );
}

#[test]
fn the_order_of_the_rows_counts_only_when_asked_for() {
    let error = read("ep,s,a,r,state_after,done\n1,a,x,1,c,0\n1,b,x,2,d,1\n").unwrap_err();
    assert_eq!(error.remedies, [Remedy::Column(Role::Next), Remedy::LastRow, Remedy::EveryRowEnds]);

    let several = naming(&[(Role::State, "s,t")]);
    let cause = read_with("ep,s,t,a,r,next_state,done\n1,a,b,x,1,c,1\n", &several).unwrap_err().fault.cause;
    assert!(cause.starts_with("the state has 2 columns and the next state 1"), "{cause}");

    let log = read_with("s,a,r,Next\nlo,x,1,Mon\nhi,x,2,Tue\n", &by_order(LastRow::Cut, false)).unwrap();
    assert_eq!(rows(&log)[0], ("lo", "x", 1.0, "hi"));
}

#[test]
fn an_episode_does_not_go_on_past_its_end_or_its_cut() {
    for marks in ["1,0", "0,1"] {
        let mut lines = ["1,a,x,1,0,0".to_owned(), "1,b,x,2,0,0".to_owned(), format!("1,c,x,3,{marks}")];
        for newest_first in [false, true] {
            let text = format!("ep,s,a,r,terminated,truncated\n{}", lines.join("\n"));
            let log = read_with(&*text, &by_order(LastRow::Cut, newest_first)).unwrap();
            assert_eq!(rows(&log)[..2], [("a", "x", 1.0, "b"), ("b", "x", 2.0, "c")]);
            let error = read_with(text, &by_order(LastRow::Cut, !newest_first)).unwrap_err();
            assert_eq!(error.fault.place, Some((3, 1)));
            assert!(error.remedies.contains(&Remedy::NewestFirst(newest_first)), "{error}");
            lines.reverse();
        }
    }
}

#[test]
fn learn_and_check_tell_the_order_and_what_was_left_out() {
    let folder = Folder::new();
    folder.write("log.csv", "note,s,a,r\n,a,x,1\n,b,x,2\n,a,x,4\nTotal,,,7\n");
    for (command, rows, cut) in
        [("learn", 3, "Used only the reward of"), ("learn --passes 1", 2, "Left out"), ("check", 2, "Left out")]
    {
        let line = format!("{command} log.csv --last-row cut --newest-first");
        let (text, json) = (folder.run(&line), folder.json(&line));
        let cut = format!("{cut} 1 row with no next state");
        for words in ["file order is assumed", "runs newest first", "that no two patients", "1 row of totals", &cut] {
            assert!(text.contains(words), "{text}");
        }
        assert!(
            json["rows"] == rows && json["rows_left_out"] == 4 - rows && json["row_order"] == "newest first",
            "{json}"
        );
    }
}

#[test]
fn the_step_of_a_limit_is_left_out_and_counted_with_or_without_a_column_of_episodes() {
    // Of three episodes, the first is cut at its third step, the second ends there, and the last ends sooner.
    let rows =
        "1,a,x,0,0,0\n1,b,x,0,0,0\n1,a,x,0,0,1\n2,a,x,0,0,0\n2,b,x,0,0,0\n2,b,x,1,1,0\n3,a,x,0,0,0\n3,b,x,1,1,0\n";
    let folder = Folder::new();
    for first in ["episode", "note"] {
        folder.write("log.csv", format!("{first},state,action,reward,terminated,truncated\n{rows}"));
        for line in ["check log.csv --last-row cut", "memory log.csv --last-row cut"] {
            let (text, json) = (folder.run(line), folder.json(line));
            assert!(json["rows"] == 6 && json["rows_left_out"] == 2, "{first}: {json}");
            assert!(text.contains("Left out 1 row at the step where the longest episodes were cut"), "{text}");
        }
    }
}

#[test]
fn a_row_with_only_a_state_is_where_its_episode_stopped() {
    let lines =
        ["1,dock,go,0,False,False", "1,bay,go,1,True,False", "1,port,,,,", "2,reef,go,2,False,True", "2,bay,,,,"];
    for first in ["episode", "note"] {
        let text = format!("{first},state,action,reward,terminated,truncated\n{}", lines.join("\n"));
        let agent = averaged(text, &chained(LastRow::Cut));
        assert_eq!(policy(&agent), [("bay", "go", 1.0), ("dock", "go", 0.9), ("reef", "go", 2.9)]);
    }
    let error = read_with("s,a,r\nx,y,1\nz,,\nx,y,1\n", &chained(LastRow::Ends)).unwrap_err();
    assert!(error.fault.cause.starts_with("row 3 has no action and no reward"), "{error}");
}

#[test]
fn the_check_takes_a_chain_of_states_unless_a_column_could_be_the_action() {
    let folder = Folder::new();
    let days = (0..300).map(|day| format!("{day},{}\n", ["calm", "rough", "stormy"][day % 3]));
    folder.write("log.csv", format!("day,state\n{}", days.collect::<String>()));
    assert_eq!(folder.json("check log.csv --last-row cut")["verdict"], "no-evidence");
    assert_eq!(folder.call("learn log.csv --last-row cut").0, 1);
    folder.write("log.csv", "state,did\ncalm,sail\nrough,wait\n");
    assert!(folder.call("check log.csv --last-row cut").1.contains("--action-column none"));
}

#[test]
fn a_named_column_may_lack_its_unit_and_a_range_of_rewards_is_called_a_mean() {
    let folder = Folder::new();
    // The reward is high just after `b`, whatever the state is then, and never twice the same.
    let rows = (0..600).map(|step| {
        let state = ["a", "a", "b"][step % 3];
        format!("{state},x,{}\n", if step % 3 == 0 { 100.0 } else { 0.0 } + f64::from(step as u32) / 1000.0)
    });
    folder.write("log.csv", format!("state,action,Margin ($)\n{}", rows.collect::<String>()));
    let text = folder.run("check log.csv --last-row cut --reward-column margin");
    assert!(text.contains("Not Markov") && text.contains("mean reward 100."), "{text}");
    let (status, error) = folder.call("learn log.csv --last-row cut --reward-column Margin(%)");
    assert!(status == 1 && error.contains("no column `Margin(%)`"), "{error}");
}
