//! When a log supports no advice, and what its unused columns have to say: confounders for `learn`, repairs for `check`.

use serde_json::json;

use crate::{commands::Folder, worlds::Dice};

const FLAGS: &str = "--episode-column machine --reward-column profit --last-row cut";

/// Machines that wear faster under a high load, in shuffled rows. `temperature` is a noisy reading of the load,
/// `power` an exact one, and `site` and `humidity` mean nothing.
fn machines(seed: u64, count: usize, with_power: bool) -> String {
    let (mut dice, mut rows) = (Dice::new(seed), Vec::new());
    for machine in 0..count {
        let (load, mut wear, site) = (dice.below(2), 0, ["north", "south", "west"][dice.below(3)]);
        for week in 0..20 {
            let serviced = dice.unit() < [0.03, 0.08, 0.2, 0.6][wear];
            let profit = if serviced { -120.0 } else { [100.0, 85.0, 50.0, -60.0][wear] } + 10.0 * dice.normal();
            let (temperature, humidity) = (60.0 + 10.0 * load as f64 + 5.0 * dice.normal(), dice.unit());
            let power = if with_power { 100.0 * load as f64 + 50.0 * dice.unit() } else { 0.0 };
            let (name, action) = (["low", "high"][load], if serviced { "service" } else { "run" });
            let line = format!(
                "M{machine},{week},{machine}{week},{site},{name},{wear},{temperature:.1},{humidity:.3},{power:.2},{action},{profit:.2}\n"
            );
            rows.push((dice.below(1 << 30), line));
            wear = if serviced { 0 } else { (wear + usize::from(dice.unit() < [0.1, 0.45][load])).min(3) };
        }
    }
    rows.sort();
    format!(
        "machine,week,row id,site,load,wear,temperature,humidity,power,action,profit\n{}",
        String::from_iter(rows.into_iter().map(|it| it.1))
    )
}

#[test]
fn check_names_the_column_that_the_state_lacks_and_the_policy_on_it_gains() {
    let folder = Folder::new();
    folder.write("log.csv", machines(1, 2000, false));
    let report = folder.json(&format!("check log.csv {FLAGS} --state-column wear"));
    assert!(report["verdict"] == "not-markov" && report["repairs"] == json!([["load"]]), "{}", report["repairs"]);
    assert!(report["witness"]["histories"].as_array().unwrap().iter().all(|it| it["rows"].as_u64() >= Some(20)));
    assert!(folder.run(&format!("check log.csv {FLAGS} --state-column wear")).contains("--state-column wear,load"));
    assert_eq!(
        folder.json(&format!("check log.csv {FLAGS} --state-column wear --ignore-column load"))["repairs"],
        json!([])
    );

    let learned = folder.json(&format!("learn log.csv {FLAGS} --state-column wear,load"));
    assert!(learned["confounders"] == json!([]) && learned["evaluation"]["gain_low"].as_f64() > Some(0.0), "{learned}");
    let text = folder.run(&format!("learn log.csv {FLAGS} --state-column wear,load"));
    assert!(text.contains("A gain is shown") && text.contains("wear=3 load=low   service  clear"), "{text}");
}

#[test]
fn a_numeric_column_is_tried_in_bins() {
    let folder = Folder::new();
    folder.write("log.csv", machines(2, 2000, true));
    let line = format!("check log.csv {FLAGS} --state-column wear --ignore-column load");
    assert!(folder.run(&line).contains("--state-column wear,power --bins power=4"), "{}", folder.run(&line));
}

#[test]
fn two_columns_are_named_where_neither_is_enough() {
    let (folder, mut dice) = (Folder::new(), Dice::new(1));
    let episodes = (0..400).map(|episode| {
        let [left, right, other] = [(); 3].map(|()| dice.below(2));
        let row = |_| format!("{episode},{},{left},{right},{other},go,{}\n", dice.below(2), left ^ right);
        (0..10).map(row).collect::<String>()
    });
    folder.write("log.csv", format!("episode,state,left,right,other,action,reward\n{}", episodes.collect::<String>()));
    assert_eq!(folder.json("check log.csv --last-row cut")["repairs"], json!([["left", "right"]]));
}

/// Keen customers spend 90 less the coupon's 5, and the others 10 less that. Coupons go mostly to the keen.
fn coupons(dice: &mut Dice, rows: usize, aim: f64, effect: f64) -> String {
    let row = |row: usize| {
        let is_keen = (row / 6).is_multiple_of(2);
        let coupon = dice.unit() < if is_keen { 0.5 + aim } else { 0.5 - aim };
        let reward = 10.0 + effect * f64::from(is_keen) - 5.0 * f64::from(coupon) + 5.0 * dice.normal();
        format!("{},active,{is_keen},{},{},{reward}\n", row / 6, dice.normal(), if coupon { "coupon" } else { "none" })
    };
    format!("episode,state,intent,age,action,reward\n{}", (0..rows).map(row).collect::<String>())
}

#[test]
fn a_confounder_is_named_in_place_of_a_gain_until_it_is_in_the_state() {
    let folder = Folder::new();
    folder.write("log.csv", coupons(&mut Dice::new(1), 3000, 0.4, 80.0));
    let report = folder.json("learn log.csv --last-row cut --save a.ron");
    assert!(
        report["confounders"] == json!(["intent"])
            && report["evaluation"].is_null()
            && report["coverage"]["clear_states"] == 0
    );
    let text = folder.run("learn log.csv --last-row cut");
    assert!(text.contains("No gain can be claimed") && text.contains("--state-column state,intent"), "{text}");

    let report = folder.json("learn log.csv --last-row cut --state-column state,intent --save b.ron");
    assert!(report["confounders"] == json!([]) && report["coverage"]["clear_states"] == 2, "{report}");
    assert!(folder.json("predict b.ron")["predictions"].as_array().unwrap().iter().all(|it| it["action"] == "none"));

    // More rows without that column do not make the earlier ones sound.
    folder.write("more.csv", "state,action,reward\nactive,none,1\nactive,none,1\n");
    let report = folder.json("learn more.csv --last-row cut --resume a.ron");
    assert!(report["confounders"] == json!(["intent"]) && report["coverage"]["clear_states"] == 0, "{report}");
}

#[test]
fn a_column_that_predicts_only_the_action_or_only_the_outcome_is_no_confounder() {
    let options = crate::chained(markov_lab::files::log::LastRow::Cut);
    let named = |seed: u64, aim: f64, effect: f64| {
        let log = crate::read_with(coupons(&mut Dice::new(seed), 600, aim, effect), &options).unwrap();
        markov_lab::task::Task::new(|meter| async move { markov_lab::markov::confounders(&log, &meter).await })
            .finish()
            .len()
    };
    assert_eq!((0..100).map(|seed| named(seed, 0.4, 0.0) + named(seed, 0.0, 80.0)).sum::<usize>(), 0);
    assert!((0..100).map(|seed| named(seed, 0.2, 5.0)).sum::<usize>() >= 95);
}

#[test]
fn a_second_name_for_the_episodes_is_no_unused_column_even_if_rows_are_left_out() {
    let mut text = "episode,driver,state,action,reward,next_state\n1,Ann,a,,,a\n".to_owned();
    for (episode, driver) in (1..).zip(["Ann", "Bo", "Cy", "Di", "Ed"]) {
        text += &format!("{episode},{driver},a,go,1,b\n{episode},{driver},b,go,0,a\n");
    }
    let options = markov_lab::files::log::Options { skips_incomplete: true, ..Default::default() };
    let log = crate::read_with(text, &options).unwrap();
    assert_eq!((log.rows.len(), log.unused.len()), (10, 0));
}

#[test]
fn no_action_is_clear_where_the_state_is_not_markov_even_after_resuming() {
    // `work` pays 1 and `rest` nothing. So much more is `carried` over to the step after each `work`.
    let log = |carried: usize| {
        let (mut dice, mut before) = (Dice::new(1), 0);
        let row = |_| {
            let action = dice.below(2);
            let reward = action + carried * std::mem::replace(&mut before, action);
            format!("desk,{},{reward},desk\n", ["rest", "work"][action])
        };
        format!("s,a,r,s2\n{}", (0..2000).map(row).collect::<String>())
    };
    let folder = Folder::new();
    folder.write("markov.csv", log(0));
    folder.write("lagged.csv", log(1));
    let clear = |line: &str| folder.json(line)["coverage"]["clear_states"].clone();
    assert_eq!(clear("learn markov.csv --save sound.ron"), 1);
    assert_eq!(clear("learn lagged.csv --save refuted.ron"), 0);
    assert_eq!(folder.json("predict refuted.ron")["predictions"][0]["clear"], false);
    assert_eq!(clear("learn markov.csv --resume sound.ron"), 1);
    assert_eq!(clear("learn lagged.csv --resume sound.ron"), 0);
    assert_eq!(clear("learn markov.csv --resume refuted.ron"), 0);
}
