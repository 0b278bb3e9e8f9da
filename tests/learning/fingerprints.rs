//! Saved agents and links promise that a seed gives the same table in every release and on every platform.
//!
//! If a pinned fingerprint changes, so has the use of the draws or the arithmetic: that needs a new format version.

use markov_lab::{
    experiment::Run,
    mdp::{ActionSet, Environment, Streams},
};

use crate::{every_method, experiment, results};

const LAKE: &str = r#"Grid(map: ["S..H", ".H..", "S..G"], slip: 0.5)"#;
const TRAINING: &str = r#"alpha: "decay:0.5:0.999:0.1", epsilon: "linear:1:0.1:200", episodes: 300, max_steps: 50"#;

fn fingerprint(world: &str, training: &str) -> String {
    results(&experiment(world, &format!("{TRAINING}, {training}")).agents[0], 1).remove(0).fingerprint
}

#[test]
fn every_method_gives_its_pinned_table() {
    let found = every_method().map(|(algorithm, exploration)| {
        fingerprint(LAKE, &format!(r#"algorithm: "{algorithm}", exploration: "{exploration}""#))
    });
    let pinned = [
        "72bbb13ac330f8a3",
        "30ddeef22099dc4a",
        "c9431aacb6272348",
        "e3121ba396d9a8fc",
        "183f8a3069aa671b",
        "7a5693948fdc8300",
        "81e466df9a1fa028",
        "3a45838e03705fa8",
        "0efd33ee612353c2",
        "34ab6b75aa4ea923",
        "ec92d99b93ddd76d",
        "95d9807efb75c6a9",
        "d1cc127d9790f862",
        "99910234aaa1d563",
    ];
    assert_eq!(found.collect::<Vec<_>>(), pinned);
}

#[test]
fn every_kind_of_world_gives_its_pinned_table() {
    let found = ["Pong()", "MountainCar()", "Taxi()", "Blackjack()", "Stones()"].map(|world| fingerprint(world, ""));
    let pinned = ["86b094385b2df51f", "234d242627e49a83", "072664ca77d54003", "de864de171ff915f", "d0eaf10d10965bbd"];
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
