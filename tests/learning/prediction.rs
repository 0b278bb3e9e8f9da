//! Prediction: following a given policy, and learning its state values.

use markov_lab::{
    experiment::{Experiment, Metric, Run},
    files::{link, saved, scene},
    learn::{Algorithm, Trainer},
};

use crate::{assert_near, builtin, experiment, results};

const PREDICTORS: [Algorithm; 4] = [Algorithm::Td, Algorithm::NStepTd, Algorithm::TdLambda, Algorithm::McPrediction];

/// The built-in scene called `name` with these `settings`, under a `policy` in the notation of scene files.
fn predicting(name: &str, policy: &str, settings: &[(&str, &str)]) -> Result<Experiment, String> {
    let mut scene = builtin(name).scene;
    scene.policy = ron::from_str(policy).unwrap();
    [("algorithm", "td")].iter().chain(settings).for_each(|(key, value)| scene.set(None, key, value).unwrap());
    Experiment::new(scene).map_err(|fault| fault.cause)
}

const BEST_ROBOT: &str = r#"{"high": {"search": 1.0}, "low": {"recharge": 1.0}}"#;

#[test]
fn every_predictor_finds_the_robots_values_under_the_uniform_policy_and_a_given_one() {
    for (policy, truth) in [("{}", [7.940298507463, 5.651741293532]), (BEST_ROBOT, [25.423728813559, 22.881355932203])]
    {
        for algorithm in PREDICTORS {
            let settings =
                [("algorithm", &*algorithm.to_string()), ("alpha", "decay:0.02:0.998:0.00002"), ("episodes", "5000")];
            let (run, table) = Run::complete(&predicting("robot", policy, &settings).unwrap().agents[0], 7);
            let errors = [0, 1].map(|row| table.max(row) - truth[row as usize]);
            assert!(errors.iter().all(|error| error.abs() < 0.25), "{algorithm} {policy}: {errors:?}");
            let rms = |errors: [f64; 2]| f64::sqrt((errors[0].powi(2) + errors[1].powi(2)) / 2.0);
            assert_near(run.curve[0].value_error.unwrap(), rms(truth), 1e-9);
            assert_near(run.curve.last().unwrap().value_error.unwrap(), rms(errors), 1e-9);
            assert_eq!(run.curve[0].distance, None);
        }
    }
}

/// The boxed algorithms of Sutton and Barto, sections 7.1 and 12.2, applied to the steps that the trainer took.
#[test]
fn n_step_td_and_td_lambda_equal_the_books_loops() {
    let (alpha, gamma, lambda, n) = (0.1, 0.9, 0.8, 3);
    for algorithm in [Algorithm::NStepTd, Algorithm::TdLambda] {
        let training = format!(
            r#"algorithm: "{algorithm}", alpha: {alpha}, gamma: {gamma}, lambda: {lambda}, n_steps: {n}, max_steps: 10000"#
        );
        let agent = experiment(r#"Grid(map: ["X.S.G"], rewards: (step: -0.1))"#, &training).agents.remove(0);
        let (mut trainer, mut table) = (Trainer::new(&agent.process, agent.settings, 3), agent.table());
        let mut v = [0.0; 3];
        for _ in 0..30 {
            let (mut states, mut rewards, mut is_over) = (Vec::new(), Vec::new(), false);
            while !is_over {
                let step = trainer.step(&agent.process, &mut table);
                states.push(step.from.observation as usize);
                rewards.push(step.outcome.reward);
                is_over = step.over;
            }
            let mut traces = [0.0; 3];
            for (time, &state) in states.iter().enumerate() {
                let later = |v: [f64; 3], steps: usize| states.get(time + steps).map_or(0.0, |&state| v[state]);
                if algorithm == Algorithm::NStepTd {
                    let paid =
                        rewards[time..].iter().take(n).zip(0..).map(|(reward, age)| f64::powi(gamma, age) * reward);
                    v[state] += alpha * (paid.sum::<f64>() + gamma.powi(n as i32) * later(v, n) - v[state]);
                } else {
                    let error = rewards[time] + gamma * later(v, 1) - v[state];
                    traces = traces.map(|trace| gamma * lambda * trace);
                    traces[state] += 1.0;
                    (0..3).for_each(|state| v[state] += alpha * error * traces[state]);
                }
            }
        }
        // The lab drops traces that have faded below 10⁻⁴.
        let tolerance = if algorithm == Algorithm::NStepTd { 1e-12 } else { 1e-4 };
        (0..3).for_each(|row| assert_near(table.max(row as u32), v[row], tolerance));
    }
}

#[test]
fn with_alpha_one_over_n_a_value_is_the_mean_of_the_returns_after_its_visits() {
    // Waiting for more rewards than an episode has is Monte Carlo too.
    for rule in [r#"algorithm: "mc-prediction""#, r#"algorithm: "n-step-td", n_steps: 1000"#] {
        let training = format!(r#"{rule}, alpha: "1/n", gamma: 0.9, initial_q: 5, max_steps: 1000"#);
        let agent = experiment(r#"Grid(map: ["X.S.G"], rewards: (step: -0.1))"#, &training).agents.remove(0);
        let (mut trainer, mut table) = (Trainer::new(&agent.process, agent.settings, 3), agent.table());
        let mut steps = Vec::new();
        while trainer.progress().episodes < 20 {
            steps.push(trainer.step(&agent.process, &mut table));
        }
        let (mut sums, mut later) = ([0.0; 3], 0.0);
        for step in steps.iter().rev() {
            later = step.outcome.reward + if step.over { 0.0 } else { 0.9 * later };
            sums[step.from.observation as usize] += later;
        }
        (0..3).for_each(|row| assert_near(table.max(row), sums[row as usize] / table.row_visits(row) as f64, 1e-12));
    }
}

#[test]
fn predictors_with_one_seed_meet_the_same_episodes() {
    let earned = PREDICTORS.map(|algorithm| {
        let experiment = predicting("frozen-lake", "{}", &[("algorithm", &algorithm.to_string()), ("episodes", "300")]);
        results(&experiment.unwrap().agents[0], 1)[0].steps
    });
    assert_eq!(earned, [earned[0]; 4]);
}

#[test]
fn a_state_that_the_policy_never_reaches_adds_no_error() {
    let policy = r#"{"high": {"wait": 1.0}}"#;
    let experiment = predicting("robot", policy, &[("alpha", "0.5")]).unwrap();
    let (run, table) = Run::complete(&experiment.agents[0], 1);
    assert_eq!(table.row_visits(1), 0);
    assert_near(table.max(0), -10.0, 1e-9);
    assert_near(Metric::ValueError.last(&run.curve).unwrap(), 0.0, 1e-9);
}

#[test]
fn a_given_policy_survives_a_link_and_a_save_within_an_episode() {
    let policy = r#"{"high": {"search": 0.7, "wait": 0.3}}"#;
    for algorithm in PREDICTORS {
        let experiment =
            predicting("robot", policy, &[("algorithm", &algorithm.to_string()), ("episodes", "20")]).unwrap();
        let unbroken = Run::complete(&experiment.agents[0], 1).1;
        assert_near(unbroken.visits(0, 0) as f64 / unbroken.row_visits(0) as f64, 0.7, 0.06);

        let linked = link::read(&link::write(&experiment.scene)).unwrap().unwrap();
        let (mut run, mut table) = Run::new(&linked.agents[0], 1);
        run.settle(&table, u64::MAX);
        run.trainer.train(&run.agent.process, &mut table, 1, 17);
        let text = saved::write("agent.ron", &linked, [(&run, &table)].into_iter()).unwrap();
        let (mut run, mut table) = saved::read("agent.ron", &text).unwrap().runs.remove(0);
        while !run.advance(&mut table, u64::MAX, 100) {}
        assert!(table == unbroken, "{algorithm}");
    }
}

#[test]
fn a_policy_that_cannot_be_followed_is_refused() {
    for (scene, policy, cause) in [
        ("robot", r#"{"hihg": {"wait": 1.0}}"#, "did you mean `high`"),
        ("robot", r#"{"high": {"recharge": 1.0}}"#, "unknown action `recharge`"),
        ("key-door", r#"{"position=r0c3 key=no": {"left": 1.0}}"#, "cannot tell apart"),
        ("mountain-car", r#"{"any": {"left": 1.0}}"#, "continuous"),
    ] {
        let found = predicting(scene, policy, &[]).err().unwrap_or_default();
        assert!(found.contains(cause), "{scene}: {found}");
    }
}

#[test]
fn an_edit_of_the_world_drops_the_states_that_it_removes_from_the_policy() {
    let text = r#"(version: 1, name: "a", world: Grid(map: ["S..", "..G"]), training: (algorithm: "td"),
        bellman_policy: {"r0c0": {"down": 1}, "r0c2": {"down": 1}})"#;
    let before = scene::read("a", text).unwrap();
    let mut walled = scene::parse("a", &text.replace("S..", "S.#")).unwrap();
    assert_eq!(Vec::from_iter(before.edited(walled.clone()).unwrap().scene.policy.into_keys()), ["r0c0"]);
    walled.policy.insert("r9c9".into(), [("up".into(), 1.0)].into());
    assert!(before.edited(walled).is_err());
}
