//! What views are told of a table, and how continuous states are written.

use markov_lab::{
    experiment::Run,
    files::scene,
    learn::{Evaluation, Tabular, ValueFunction},
    mdp::{ActionSet, Resolution, Situation, State},
    plan::ActionDistribution,
};

use crate::{agent, assert_near, experiment};

#[test]
fn a_state_has_the_values_of_its_most_visited_row() {
    for world in [r#"Grid(map: ["S..", "..G"])"#, "MountainCar()"] {
        let agents = r#"[(name: "a", frames: 2, observe: ["position", "noise"])]"#;
        let text = format!(r#"(version: 1, name: "t", world: {world}, training: (episodes: 20), agents: {agents})"#);
        let agent = scene::read("t", &text).unwrap().agents.remove(0);
        let (process, (mut run, mut table)) = (&*agent.process, Run::new(&agent, 1));
        let seen = Vec::from_iter((0..2000).map(|_| run.trainer.step(process, &mut table).from));
        let values = Tabular { process, table: &table };

        assert_eq!(values.visited().map(|row| row.total_visits()).sum::<u64>(), 2000);
        for situation in seen.iter().step_by(50) {
            let place = process.feature_values(situation.observation);
            let rivals = seen.iter().filter(|other| process.feature_values(other.observation) == place);
            let found = values.at(process.state(*situation)).unwrap();
            let row = found.observation.unwrap();
            assert_eq!(process.feature_values(row), place);
            assert_eq!(Some(found.total_visits()), rivals.map(|other| table.row_visits(other.observation)).max());
            assert_eq!((found.value, found.best, found.q(1)), (table.max(row), table.best(row), table.get(row, 1)));
        }
    }
}

#[test]
fn a_state_without_actions_has_no_values() {
    let agent = experiment(r#"Grid(map: ["SG"])"#, "").agents.remove(0);
    let (process, table) = (&*agent.process, agent.process.table(0.0));
    let values = Tabular { process, table: &table };
    assert_eq!(values.at(State::Finite(0)).unwrap().legal(), ActionSet::all(4));
    assert_eq!((values.at(State::Finite(1)), values.observed(1)), (None, None));
}

#[test]
fn a_stochastic_policy_is_scored_exactly() {
    // Sutton and Barto's short corridor. Going right with probability p takes (2 − p) / (p (1 − p) / 2) steps.
    let go = |left: &str, right: &str| {
        format!(r#"{{"left": [(p: 1, next: "{left}", r: -1)], "right": [(p: 1, next: "{right}", r: -1)]}}"#)
    };
    let states = format!(r#""a": {}, "b": {}, "c": {}, "end": {{}}"#, go("a", "b"), go("c", "a"), go("b", "end"));
    for limit in [1500, 100_000] {
        let agent =
            experiment(&format!("Table(states: {{{states}}})"), &format!("max_steps: {limit}")).agents.remove(0);
        for right in [0.2, 0.5, 2.0 - 2f64.sqrt()] {
            let policy = |_| ActionDistribution::Mixed(vec![(0, 1.0 - right), (1, right)]);
            let score = Evaluation::default().finish(&agent.process, policy, agent.settings.limit());
            assert_near(score.mean_steps, 2.0 * (2.0 - right) / (right * (1.0 - right)), 1e-9);
            assert_near(score.mean_return, -score.mean_steps, 1e-9);
        }
    }
}

#[test]
fn a_stochastic_policy_is_sampled_in_a_continuous_world() {
    let agent = agent("mountain-car", "fine");
    let grid = agent.process.discretised().unwrap();
    // Pushing the way that the car moves gets it up the hill, and pushing at random does not.
    let success = |share: f64| {
        let policy = |observation| {
            let ahead = if grid.newest(observation).unwrap()[1] >= grid.cells(1) / 2 { 2 } else { 0 };
            ActionDistribution::Mixed(vec![(ahead, share), (2 - ahead, 1.0 - share)])
        };
        Evaluation::default().finish(&agent.process, policy, agent.settings.limit()).success_rate.unwrap()
    };
    assert_eq!((success(1.0), success(0.5)), (1.0, 0.0));
}

#[test]
fn points_and_resolutions_are_written_with_up_to_four_numbers() {
    for (point, written) in [([0.0; 4], "(0.0,0.0)"), ([1.0, 0.0, 0.0, -0.5], "(1.0,0.0,0.0,-0.5)")] {
        let situation = Situation { point, ..Situation::default() };
        let text = ron::to_string(&situation).unwrap();
        assert_eq!(text, format!("(observation:0,node:0,point:{written})"));
        assert_eq!(ron::from_str(&text), Ok(situation));
    }
    let four: Resolution = "1x2 × 3:4".parse().unwrap();
    assert_eq!((four.to_string(), ron::to_string(&four).unwrap()), ("1x2x3x4".into(), "(1,2,3,4)".into()));
    assert_eq!(ron::from_str("(1, 2, 3, 4,)"), Ok(four));
    assert!("1x2x3x4x5".parse::<Resolution>().is_err() && ron::from_str::<Resolution>("(1, 2, 3, 4, 5)").is_err());
}
