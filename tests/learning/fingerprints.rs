//! Saved agents and links promise that a seed gives the same table in every release and on every platform.
//!
//! If a pinned fingerprint changes, so has the use of the draws or the arithmetic: that needs a new format version.

use markov_lab::{
    experiment::Run,
    learn::Exploration,
    mdp::{ActionSet, Streams},
};

use crate::{every_method, experiment, results};

const LAKE: &str = r#"Grid(map: ["S..H", ".H..", "S..G"], slip: 0.5)"#;
const TRAINING: &str = r#"alpha: "decay:0.5:0.999:0.1", epsilon: "linear:1:0.1:200", episodes: 300, max_steps: 50"#;

fn fingerprint(world: &str, training: &str) -> String {
    results(&experiment(world, &format!("{TRAINING}, {training}")).agents[0], 1).remove(0).fingerprint
}

#[test]
fn every_method_gives_its_pinned_table() {
    let found = every_method().filter(|method| method.1 != Exploration::Ucb && !method.0.is_gradient()).map(
        |(algorithm, exploration)| {
            fingerprint(LAKE, &format!(r#"algorithm: "{algorithm}", exploration: "{exploration}""#))
        },
    );
    let pinned = [
        "c1027463422a77aa",
        "40c968e6c3b00405",
        "7fa66f36e3eb0349",
        "c081b57d58611877",
        "5a9579573a099ecb",
        "5c9e1d58dc72013d",
        "d7c7d3d8a7c5200a",
        "940c262ecaacb7c3",
        "7c4fc2d3cb21a6ae",
        "57e83c11a1529d6c",
        "d1d4cbe49aab1032",
        "81b75224af30dfc0",
        "a95593c2ce7f21b2",
        "5359e5d7b529370b",
        "0ae4d362454af62e",
        "3a0e5481da4283eb",
        "9d09b81c312c151b",
        "cb3729290a3faab9",
        "174cd0ef96f3063e",
        "174cd0ef96f3063e",
        "f11f7d693dca2a76",
        "f11f7d693dca2a76",
        "e9f4ecd067eece47",
        "e9f4ecd067eece47",
        "098315929770d5cd",
        "098315929770d5cd",
    ];
    assert_eq!(found.collect::<Vec<_>>(), pinned);
}

#[test]
fn gradients_ucb_and_noisy_rewards_give_their_pinned_tables() {
    let found = [
        (LAKE, r#"algorithm: "reinforce""#),
        (LAKE, r#"algorithm: "actor-critic""#),
        (LAKE, r#"exploration: "ucb""#),
        ("Bandit()", ""),
    ];
    let pinned = ["27e2e9c3797fc05c", "46f14b33311b16da", "504a918db1202246", "5a06fe61eee03508"];
    assert_eq!(found.map(|(world, training)| fingerprint(world, training)), pinned);
}

#[test]
fn every_kind_of_world_gives_its_pinned_table() {
    let found = ["Pong()", "MountainCar()", "Taxi()", "Blackjack()", "Stones()"].map(|world| fingerprint(world, ""));
    let pinned = ["6405e89c1e06b44a", "26c97b1869a8ad04", "43e9d6510da86793", "46507354d582357a", "b7af3790189b824c"];
    assert_eq!(found, pinned);
}

#[test]
fn the_trainer_equals_a_plain_q_learning_loop_bit_for_bit() {
    for world in [LAKE, "MountainCar()", "Taxi()"] {
        let agent = experiment(world, TRAINING).agents.remove(0);
        let (process, settings, trained) = (&agent.process, agent.settings, Run::complete(&agent, 5).1);
        let (mut starts, mut draws) = (Streams::Starts.of(5), Streams::Steps.of(5));
        let mut q = vec![vec![0.0; trained.actions()]; trained.rows()];
        let max = |row: &[f64]| row.iter().copied().fold(f64::MIN, f64::max);

        for episode in 0..settings.episodes {
            let mut at = process.start(starts.draw());
            for _ in 0..settings.max_steps {
                let (draw, row) = (draws.draw(), &q[at.observation as usize]);
                let explores = draw.exploration() < settings.epsilon.at(episode);
                let among: ActionSet = (0..row.len()).filter(|&action| explores || row[action] == max(row)).collect();
                let action = among.pick(draw.pick());
                let outcome = process.step(at, action, draw.chance());
                let future = if outcome.ended { 0.0 } else { max(&q[outcome.next.observation as usize]) };
                let value = &mut q[at.observation as usize][action];
                *value += settings.alpha.at(episode) * (outcome.reward + settings.gamma * future - *value);
                if outcome.ended {
                    break;
                }
                at = outcome.next;
            }
        }
        for (row, values) in (0..).zip(&q) {
            assert_eq!(*values, (0..values.len()).map(|action| trained.get(row, action)).collect::<Vec<_>>());
        }
    }
}
