//! Typing in an MDP, rightly and wrongly.

use markov_lab::files::scene;

use crate::*;

fn probabilities(typed: &[&str]) -> Result<Vec<f64>, String> {
    let outcomes: String = typed.iter().map(|typed| format!(r#"(probability: {typed}, next: "a"),"#)).collect();
    let experiment = read(&format!(r#"Table(states: {{"a": {{"go": [{outcomes}]}}}})"#))?;
    Ok(model_of(&experiment).outcomes(0, 0).iter().map(|outcome| outcome.probability).collect())
}

#[test]
fn fractions_percentages_and_rounded_decimals_are_understood() {
    let third = 1.0 / 3.0;
    for (typed, meant) in [
        (&[r#""1/3""#, r#"" 2 / 3 ""#][..], &[third, 2.0 * third][..]),
        (&[r#""25%""#, "0.75"], &[0.25, 0.75]),
        (&["0.333"; 3], &[third; 3]),
        (&["0.33", "0.66"], &[third, 2.0 * third]),
        (&["0.5", "0.167", "0.167", "0.167"], &[0.5, third / 2.0, third / 2.0, third / 2.0]),
        (&["0.33", "0.67"], &[0.33, 0.67]),
        (&["0.091"; 11], &[1.0 / 11.0; 11]),
        (&["1", "0"], &[1.0]),
    ] {
        let found = probabilities(typed).unwrap();
        assert_eq!(found.len(), meant.len());
        found.iter().zip(meant).for_each(|(&found, &meant)| assert_near(found, meant, 1e-15));
    }
}

#[test]
fn a_sum_that_single_precision_spoiled_is_rounding() {
    for (typed, first) in [
        (&["0.10000000149011612", "0.8999999761581421"][..], 0.1),
        (&["0.3333333432674408"; 3], 1.0 / 3.0),
        (&["0.1", "0.2", "0.70000005"], 0.1),
    ] {
        let found = probabilities(typed).unwrap();
        assert_near(found[0], first, 1e-7);
        assert_near(found.iter().sum(), 1.0, 1e-15);
    }
    assert!(probabilities(&["0.10000000149011612", "0.8999899761581421"]).is_err());
}

#[test]
fn probabilities_that_do_not_sum_to_1_are_refused() {
    for (typed, cause) in [
        (&["0.8", "0.1"][..], "`go` in state `a`: the probabilities sum to 0.9, not 1"),
        (&["0.8", "0.19"], "sum to 0.99, not 1"),
        (&["0.3"; 3], "sum to 0.9, not 1"),
        (&["1", "1"], "sum to 2, not 1"),
        (&["1.5", "-0.5"], "`1.5` is not a probability"),
        (&["NaN"], "`NaN` is not a probability"),
        (&[r#""1/0""#], "`1/0` is not a probability"),
        (&["1/3", "2/3"], "write a fraction in quotes"),
        (&["0.5", "1 / 2"], "write a fraction in quotes"),
        (&[r#""0,5""#, "0.5"], "`0,5` is not a probability"),
    ] {
        let message = probabilities(typed).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_fault_is_placed_on_its_own_line() {
    let good = "Table(\nstart: \"a\",\nstates: {\n\"a\": {\"go\": [(next: \"b\")],\n\"stay\": [(next: \"a\")]},\n\
                \"b\": {\n\"go\": [(next: \"end\", reward: 1)]},\n\"end\": {},\n})";
    assert!(read(good).is_ok());
    for (from, to, line, cause) in [
        ("next: \"end\"", "next: \"edn\"", 8, "unknown state `edn`"),
        ("next: \"end\"", "p: 0.5, next: \"end\"", 8, "`go` in state `b`: the probabilities sum to 0.5"),
        ("next: \"end\", ", "", 8, "needs a `next` state"),
        ("reward: 1", "reward: 1e10", 8, "reward must be within"),
        ("reward: 1", "rewrd: 1", 8, "did you mean `reward`?"),
        ("start: \"a\"", "start: \"A\"", 3, "did you mean `a`?"),
        ("start: \"a\"", "start: \"end\"", 3, "cannot start in `end`"),
        ("start: \"a\"", "start: {\"a\": 0.5, \"b\": 0.2}", 3, "sum to 0.7"),
        ("start: \"a\"", "start: []", 3, "at least one state"),
        ("\"stay\"", "\"go\"", 6, "lists `go` twice"),
        ("[(next: \"a\")]", "[]", 6, "there are no outcomes"),
        ("\"end\": {}", "\"b\": {}", 9, "`b` is listed twice"),
        ("start: \"a\"", "features: {\"a\": {\"x\": \"1\"}}", 3, "features leaves out `b`"),
        ("start: \"a\"", "features: {\"a\": {\"x\": \"1\"}, \"b\": {\"y\": \"1\"}}", 3, "each feature once"),
    ] {
        let message = read(&good.replacen(from, to, 1)).err().unwrap();
        assert!(message.contains(cause) && message.starts_with(&format!("test.ron:{line}:")), "{message}");
    }
}

const COIN: &str = r#"Table(
    start: {"heads": "1/4", "tails": 0.75},
    states: {
        "heads": {"bet": [(p: "1/2", next: "heads", reward: 1, success: true), (p: "1/2", next: "tails", reward: 1)]},
        "tails": {"bet": [(p: "1/2", next: "heads"), (p: "1/2", next: "tails")]},
    },
    features: {"heads": {"room": "hall", "coin": "H"}, "tails": {"room": "hall", "coin": "T"}},
)"#;

#[test]
fn states_may_have_features_and_weighted_starts() {
    let model = model(COIN);
    let names = |model: &Model| model.description.features.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
    assert_eq!(names(&model), ["room", "coin"]);
    assert_near(optimal(&model, 0.5).start(&model), 0.25 + 0.5, 1e-14);
    // Features that do not tell the states apart must not make "the whole state" a lie.
    assert_eq!(names(&crate::model(&COIN.replace("\"T\"", "\"H\""))), ["room", "coin", "state"]);
}

#[test]
fn a_table_is_written_as_it_was_read() {
    let any = read(r#"Table(start: ["a"], states: {"a": {"go": [(ends: true)]}})"#).unwrap();
    for experiment in [read(COIN).unwrap(), built_in("robot"), any] {
        assert_eq!(scene::parse("again.ron", &scene::write(&experiment.scene)).unwrap(), experiment.scene);
    }
}

#[test]
fn one_action_with_many_outcomes_does_not_count_against_the_others() {
    // States × actions × outcomes of the widest action is 18 million, three times the limit on outcomes.
    const STATES: usize = 3000;
    let anywhere: String = (0..STATES).map(|next| format!(r#"(p: "1/{STATES}", next: "{next}"),"#)).collect();
    let others: String = (1..STATES).map(|state| format!(r#""{state}": {{"back": [(p: 1, next: "0")]}},"#)).collect();
    let model = model(&format!(r#"Table(states: {{"0": {{"jump": [{anywhere}]}}, {others}}})"#));
    assert_eq!([model.outcomes(0, 0), model.outcomes(0, 1), model.outcomes(7, 1)].map(<[_]>::len), [STATES, 0, 1]);
}
