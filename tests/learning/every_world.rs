//! Every algorithm works in every world.

use markov_lab::{
    experiment::Run,
    files::builtin,
    learn::{Evaluation, Trainer},
    plan::Score,
};

use crate::{agent, assert_near, every_method, results};

#[test]
fn every_method_takes_only_legal_actions_and_goes_the_same_way_step_by_step_as_at_full_speed() {
    const STEPS: u64 = 1500;
    let mut restricted = 0;
    for scene in builtin::ALL {
        let agent = scene.experiment().agents.remove(0);
        // With tiles an observation is not a row, and tiles.rs has these tests.
        for (algorithm, exploration) in every_method().filter(|_| agent.process.tiled().is_none()) {
            let (process, case) = (&agent.process, format!("{} {algorithm} {exploration}", scene.name));
            // Monte Carlo learns nothing until an episode is over.
            let max_steps = agent.settings.max_steps.min(1000);
            let settings = markov_lab::learn::Settings { algorithm, exploration, max_steps, ..agent.settings };
            // Below the 0 that an illegal action might be taken to be worth.
            let (mut trainer, mut q) = (Trainer::new(process, settings, 1), process.table(-5.0));
            let (mut fast, mut fast_q) = (trainer.clone(), q.clone());
            let untrained = q.fingerprint();
            for _ in 0..STEPS {
                let step = trainer.step(process, &mut q);
                let legal = q.legal(step.from.observation);
                assert!(legal.contains(step.decision.choice.action), "{case}");
                assert!(q.best(step.from.observation).iter().all(|action| legal.contains(action)), "{case}");
                restricted += usize::from(legal.len() < q.actions());
            }
            fast.train(process, &mut fast_q, u64::MAX, STEPS);
            assert!(fast_q == q && fast.progress() == trainer.progress(), "{case}");
            // Until something is paid, a policy gradient is 0.
            let is_unpaid = algorithm.is_gradient() && trainer.learner_state().values.iter().all(|&value| value == 0.0);
            assert!(q.fingerprint() != untrained || is_unpaid, "{case}");

            let rows = 0..q.rows() as u32;
            assert_eq!(rows.clone().map(|row| q.row_visits(row)).sum::<u64>(), STEPS, "{case}");
            for (row, action) in rows.flat_map(|row| (0..q.actions()).map(move |action| (row, action))) {
                assert_eq!(q.get(row, action).is_finite(), q.legal(row).contains(action), "{case}");
            }
        }
    }
    assert!(restricted > 0, "no scene offers only some actions");
}

#[test]
fn every_method_learns_its_way_through_the_gridworld() {
    for (algorithm, exploration) in every_method().filter(|method| method.0.explores()) {
        let mut agent = agent("gridworld", "agent");
        (agent.settings.algorithm, agent.settings.exploration) = (algorithm, exploration);
        (agent.settings.alpha, agent.settings.episodes) = ("linear:0.2:0.01:2000".parse().unwrap(), 2000);
        // The usual 2 suits the bandit, whose arms differ by about 1. Here actions differ by a twentieth of that.
        agent.settings.ucb_c = 0.5;
        let arrivals = results(&agent, 10).iter().filter(|run| run.score.success_rate == Some(1.0)).count();
        assert!(arrivals >= 9, "{algorithm} {exploration}: {arrivals} of 10");
    }
}

#[test]
fn an_exact_score_is_what_playing_the_policy_averages() {
    const EPISODES: u64 = 20_000;
    let mut agent = agent("frozen-lake", "agent");
    let (_, mut q) = Run::complete(&agent, 1);
    let Score { mean_steps, mean_return, .. } = Evaluation::score(&agent.process, &q, agent.settings.limit());
    (agent.settings.alpha, agent.settings.epsilon) = ("0".parse().unwrap(), "0".parse().unwrap());
    let mut player = Trainer::new(&agent.process, agent.settings, 2);
    player.train(&agent.process, &mut q, EPISODES, u64::MAX);
    // Four standard errors: a return deviates by 0.44, and a length by 30.
    assert_near(player.progress().earned / EPISODES as f64, mean_return, 0.0125);
    assert_near(player.progress().steps as f64 / EPISODES as f64, mean_steps, 0.85);
}
