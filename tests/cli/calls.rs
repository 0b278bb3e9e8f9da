//! Exit statuses, and the messages that go with them.

use crate::Folder;

#[test]
fn a_wrong_call_is_status_2_with_its_cause() {
    let folder = Folder::new();
    for (call, words) in [
        ("train", "<SCENE>"),
        ("sweep pong", "--out"),
        ("train pong --alhpa 1", "--alpha"),
        ("train pong --alpha --gamma 0.9", "a value is required for '--alpha"),
        ("train pong --gamma 1.5", "gamma must be from 0 to 1, not 1.5"),
        ("train pong --epsilon fast", "linear:FROM:TO:EPISODES"),
        ("train pong --alpha 0.1,0.2", "markov-lab sweep"),
        ("train pong --agent velocty", "did you mean `velocity`?"),
        ("train pong --observe x,padle", "did you mean `paddle`?"),
        ("train pong --algorithm qlearning", "did you mean `q-learning`?"),
        ("train pong --episodes -5", "--episodes takes a whole number"),
        ("train pong --episodes 1e11", "episodes must be from 0 to 10000000000"),
        ("train pong --seeds 0", "seeds must be from 1"),
        ("train pong --threads 0", "--threads"),
        ("train pong --resolution 10x100", "only a continuous world"),
        ("train mountain-car --resolution 10,100", "such as 10x100"),
        ("train pong --seeds 100000 --curve-points 1000", "split them by seed"),
        ("sweep pong --out study --episodes 10,000", "a comma separates values"),
        ("sweep pong --out study --alpha 0,05", "a comma separates values"),
        ("sweep pong --out study --alpha ,", "needs a value"),
        ("sweep mountain-car --out study --chart distance", "no exact values"),
        ("sweep robot --out study --chart distance --gamma 1", "no exact values"),
        ("sweep robot --out study --chart success", "no goal"),
    ] {
        folder.assert_fails(call, 2, words);
    }
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 0);
}

#[test]
fn a_setting_that_nothing_heeds_is_refused() {
    let folder = Folder::new();
    folder.assert_fails("train gridworld --temperature 1", 2, "without --exploration softmax");
    folder.assert_fails("train gridworld --exploration softmax --epsilon 1", 2, "without --exploration epsilon-greedy");
    folder.assert_fails("train gridworld --lambda 0.5", 2, "without --algorithm sarsa-lambda");
    folder.assert_fails("train gridworld --planning-steps 5", 2, "without --algorithm dyna-q");
    assert_eq!(folder.runs("sweep gridworld --algorithm sarsa,dyna-q --planning-steps 5 --out study").len(), 2);
}

#[test]
fn a_job_that_cannot_be_done_is_status_1_with_its_place_and_cause() {
    let folder = Folder::new();
    folder.write("mine.ron", "(\n    version: 1, name: \"mine\", world: Taxi(),\n    training: (gamma: 1.5),\n)");
    for command in ["train", "scenes", "sweep --out study"] {
        folder.assert_fails(&format!("{command} mine.ron"), 1, "mine.ron:3:16: gamma must be from 0 to 1");
    }
    folder.assert_fails("train absent.ron", 1, "absent.ron: cannot be read");
    folder.assert_fails("train pnog", 1, "did you mean `pong`?");
}
