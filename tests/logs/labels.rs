//! One label however it is spelled, and two labels never merged in silence.

use markov_lab::files::log::{Lookalikes, Options, Remedy, Role};
use serde_json::json;

use crate::{averaged, commands::Folder, naming, policy, read, read_with};

/// The states of a log whose one row leads from `a` to `b`.
fn states(a: &str, b: &str) -> Vec<String> {
    read(format!("s\ta\tr\ts2\n{a}\tgo\t0\t{b}\n")).unwrap().states.iter().map(str::to_owned).collect()
}

#[test]
fn spellings_of_one_number_word_or_tuple_are_one_label() {
    for (label, others) in [
        ("4", &["4.0", "4.000", "+4", "4.000000000000000000e+00", "np.int64(4)", "[4]", "tensor(4)"][..]),
        ("0", &["-0.0", "0.0e+00"]),
        ("-0.1", &["-0.10", "−0.1", "-1.000000000000000056e-01"]),
        ("100000", &["1e+05"]),
        ("caf\u{e9}", &["cafe\u{301}"]),
        ("(7, 10)", &["(7,10)", "[ 7 10]", "[ 7. 10.]", "[7, 10]", "(np.int64(7), np.int64(10))", "array([ 7, 10])"]),
        ("x=1 y=(2, 3) z=a b", &["x=1.0 y=[2 3] z=a b"]),
    ] {
        others.iter().for_each(|other| assert_eq!(states(other, label), [label], "{other}"));
    }
}

#[test]
fn codes_and_boards_stay_as_written() {
    for pair in [
        ["007", "7"],
        ["1E5", "100000"],
        ["9007199254740993", "9007199254740992"],
        ["X..", "..X"],
        [".X.", ".X"],
        [".10101010", "0.1010101"],
        ["1,1", "1,10"],
        ["(5)", "5"],
        ["(0, 5]", "(0, 5)"],
    ] {
        assert_eq!(states(pair[0], pair[1]), pair);
    }
}

#[test]
fn a_column_that_pandas_made_floats_still_leads_to_its_states() {
    for text in [
        "s,a,r,s2,done\n0,near,1,,True\n0,far,0,1.0,False\n1,go,10,,True\n",
        "s;a;r;s2;done\n0;near;1,0;;True\n0;far;0,0;1,0;False\n1;go;10,0;;True\n",
    ] {
        assert_eq!(policy(&averaged(text, &Options::default())), [("0", "far", 9.0), ("1", "go", 10.0)]);
    }
}

#[test]
fn lookalikes_are_named_until_they_are_merged_or_kept() {
    for (rows, columns, named) in [
        ("1,worn,x,0,Worn,p,p", "", "`worn` and `Worn` (states)"),
        ("1,Worn,x,0,worn.,p,p", "", "`Worn` and `worn.` (states)"),
        ("1,ÉTÉ,x,0,e\u{301}te\u{301},p,p", "", "`ÉTÉ` and `été` (states)"),
        ("1,a,run,0,a,p,p\n1,a,RUN,0,a,p,p", "", "`run` and `RUN` (actions)"),
        ("M1,a,x,0,a,p,p\nm1,a,x,0,a,p,p", "", "`M1` and `m1` (episodes)"),
        ("1,worn.,x,0,worn,p,p", ",u", "`s=worn. u=p` and `s=worn u=p` (states)"),
    ] {
        let options =
            naming(&[(Role::State, &format!("s{columns}")), (Role::Next, &format!("s2{}", columns.replace('u', "v")))]);
        let text = format!("ep,s,a,r,s2,u,v\n{rows}\n");
        let error = read_with(&*text, &options).unwrap_err();
        assert!(error.fault.cause.ends_with(named) && error.remedies == [Remedy::Lookalikes], "{error}");
        let [merged, kept] = [Lookalikes::Merge, Lookalikes::Keep].map(|choice| {
            let log = read_with(&*text, &Options { lookalikes: Some(choice), ..options.clone() }).unwrap();
            log.states.len() + log.actions.len() + log.rows.last().unwrap().episode as usize
        });
        assert_eq!((merged, kept), (2, 3), "{rows}");
    }
}

#[test]
fn predict_knows_other_spellings_unless_case_tells_states_apart() {
    let folder = Folder::new();
    folder.write("log.csv", "s,a,r,s2\nWorn,mend,1,worn\n4,run,1,4\n[7 7],push,1,4\n");
    let (status, error) = folder.call("learn log.csv");
    assert!(status == 1 && error.contains("`Worn` and `worn`") && error.contains("--lookalikes merge"), "{error}");
    assert_eq!(
        folder.json("learn log.csv --lookalikes merge --save a.ron")["lookalikes"],
        "Merged: `Worn` and `worn` (states)"
    );
    let actions = |line: &str| {
        json!(Vec::from_iter(
            folder.json(line)["predictions"].as_array().unwrap().iter().map(|it| it["action"].clone())
        ))
    };
    assert_eq!(actions("predict a.ron worn 4.0 (7,7)"), json!(["mend", "run", "push"]));

    folder.write("log.csv", "s,a,r,s2\nK,up,1,k\nk,down,1,Q\nQ,up,1,K\n");
    folder.run("learn log.csv --lookalikes keep --save a.ron");
    assert_eq!(actions("predict a.ron K k q"), json!(["up", "down", null]));
}

#[test]
fn states_as_numpy_prints_them_match_gymnasium() {
    let folder = Folder::new();
    folder.write("log.csv", "s;a;r;s2;done\n[7 7];2.0;-1;(np.int64(7), np.int64(8));0\n[7 8];0.0;-1;[7 7];0\n");
    folder.run("learn log.csv --gamma 0 --save a.ron");
    assert_eq!(folder.json("eval a.ron --scene mountain-car")["runs"][0]["known_states"], 2);
    folder.run("export a.ron q.csv");
    assert_eq!(folder.read("q.csv"), "state,action,value\n\"(7, 7)\",2,-1\n\"(7, 8)\",0,-1\n");
}
