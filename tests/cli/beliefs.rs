//! `.pomdp` files in every command, and the answers that are only for hidden states.

use serde_json::Value;

use crate::Folder;

const COIN: &str = "discount: 0.5 states: heads tails actions: peek say-heads say-tails observations: heads tails blank
T: peek identity T: say-heads reset T: say-tails reset
O: * : * : blank 1 O: peek 1 0 0 0 1 0
R: say-heads : heads : * : * 4 R: say-tails : tails : * : * 4 R: say-heads : tails : * : * -4 R: say-tails : heads : * : * -4";

fn with_coin() -> Folder {
    let folder = Folder::new();
    folder.write("coin.POMDP", COIN);
    folder
}

fn json(folder: &Folder, call: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("{call} --json"))).unwrap()
}

#[test]
fn every_command_takes_a_pomdp_file() {
    let folder = with_coin();
    let solved = json(&folder, "solve coin.POMDP");
    assert_eq!(
        ["start_value", "upper_bound", "start_value_if_seen"].map(|key| solved[key].as_f64().unwrap()),
        [2.0, 2.0, 4.0]
    );
    assert_eq!(folder.runs("train coin.POMDP --save agent.ron")[0]["mean_return"], 4.0);
    assert_eq!(folder.runs("eval agent.ron")[0]["mean_return"], 4.0);
    assert_eq!(json(&folder, "memory coin.POMDP")["states"], 1);
    assert!(folder.run("check coin.POMDP").contains("Markov"));
    folder.write("coin.ron", &folder.run("scenes coin.POMDP"));
    assert_eq!(json(&folder, "solve coin.ron"), solved);
    folder.run("record coin.POMDP --out log.csv");
    assert!(folder.read("log.csv").contains("peek"));
    folder.run("sweep coin.POMDP --alpha 0.1,0.2 --seeds 2 --out study");

    folder.write("bad.pomdp", &COIN.replace("T: peek", "T: peak"));
    folder.assert_fails("solve bad.pomdp", 1, "bad.pomdp:2:4: unknown action `peak`: did you mean `peek`?");
}

#[test]
fn a_controller_is_saved_drawn_and_charted() {
    let folder = Folder::new();
    let call = "memory key-door --states 2 --save memory.ron --out memory.svg --chart value.svg";
    let best = json(&folder, call);
    assert!((best["value"].as_f64().unwrap() - 0.7761445338726782).abs() < 1e-12 && best["proved"] == true, "{best}");
    assert_eq!(best["by_states"][0]["states"], 1);
    assert!(
        folder.read("value.svg").contains("Optimum under beliefs: 0.776") && folder.read("memory.svg").contains("r0c0")
    );
    assert_eq!(folder.runs("train key-door --agent position --memory memory.ron")[0]["success_rate"], 1.0);

    assert!(folder.run(call).contains("The best controller with 2 memory states is worth 0.7761."));
    folder.assert_fails("memory key-door --states 2 --chart memory.svg", 1, "is not a chart");
    folder.assert_fails("memory mountain-car --states 2", 2, "continuous");
}
