//! With settings that suit it, every algorithm ends close to the best possible score in the built-in worlds.

use markov_lab::{
    experiment::{Agent, Run},
    files::builtin,
    learn::{Algorithm, Schedule},
    plan::Optimum,
};
use rayon::prelude::*;

use crate::{agent, control_algorithms, experiment};

/// A finite scene, its agent whose observation is Markov, Q-learning's budget of episodes, and how far the return may
/// fall short of the optimum.
type World = (&'static str, &'static str, u64, f64);

const SMALL: [World; 13] = [
    ("key-door", "key", 10_000, 0.0),
    ("checkpoints", "progress", 10_000, 0.0),
    ("t-maze", "count", 5000, 0.0),
    ("gridworld", "agent", 10_000, 0.0),
    ("teleports", "q-learning", 3000, 0.0),
    ("exits", "agent", 10_000, 0.06),
    ("dyna-maze", "replay-0", 3000, 0.0),
    ("windy", "agent", 5000, 0.0),
    ("stones", "agent", 50_000, 0.0),
    // The optimum here and on the lakes sees the clock, so no agent can quite reach it.
    ("robot", "agent", 3000, 2.0),
    ("random-walk", "td", 3000, 0.0),
    ("max-bias", "q-learning", 10_000, 0.0),
    ("bandit", "ε 0.1", 10_000, 0.0),
];

const LARGE: [World; 7] = [
    ("pong", "velocity", 30_000, 0.05),
    ("tic-tac-toe", "agent", 200_000, 0.01),
    ("cliff", "q-learning", 20_000, 0.0),
    ("frozen-lake", "agent", 30_000, 0.02),
    ("frozen-lake-8x8", "agent", 100_000, 0.05),
    ("taxi", "agent", 60_000, 0.05),
    ("blackjack", "agent", 2_000_000, 0.005),
];

fn linear(from: f64, to: f64, episodes: u64) -> Schedule {
    Schedule::Linear { from, to, episodes }
}

/// Gives `agent` the `algorithm`, with α and ε falling over the budget. A noisier target gets a smaller α.
fn suit(agent: &mut Agent, algorithm: Algorithm, budget: u64) {
    let (alpha, episodes) = match algorithm {
        Algorithm::ExpectedSarsa => (0.3, budget),
        Algorithm::QLearning | Algorithm::DoubleQ => (0.2, budget),
        Algorithm::Sarsa | Algorithm::SarsaLambda | Algorithm::NStepSarsa => (0.1, budget),
        Algorithm::MonteCarlo => (0.01, 10 * budget),
        Algorithm::Td | Algorithm::NStepTd | Algorithm::TdLambda | Algorithm::McPrediction => unreachable!(),
        Algorithm::Reinforce | Algorithm::ActorCritic => unreachable!("tests/learning/gradients.rs has these"),
        Algorithm::DynaQ | Algorithm::PrioritisedSweeping => (0.1, budget / 3),
    };
    let settings = &mut agent.settings;
    (settings.algorithm, settings.episodes, settings.lambda, settings.planning_steps) = (algorithm, episodes, 0.5, 3);
    (settings.alpha, settings.epsilon) = (linear(alpha, 0.0, episodes), linear(1.0, 0.02, episodes * 8 / 10));
    settings.curve_points = 1;
}

/// The final returns under five seeds, lowest first. The settings were chosen on other seeds.
fn returns(agent: &Agent) -> Vec<f64> {
    let finish = |seed| {
        let (run, table) = Run::complete(agent, seed);
        run.score(&table).mean_return
    };
    let mut returns: Vec<f64> = (101..106).into_par_iter().map(finish).collect();
    returns.sort_by(f64::total_cmp);
    returns
}

fn assert_the_median_run_is_near_the_optimum(worlds: &[World]) {
    let mut failures = Vec::new();
    for (&(scene, name, budget, usual_shortfall), algorithm) in
        worlds.iter().flat_map(|world| control_algorithms().map(move |algorithm| (world, algorithm)))
    {
        let mut agent = agent(scene, name);
        // The optimum below is that of one world, which every seed must then meet.
        if agent.has_drawn_world() {
            agent = experiment("Bandit(arms: [0.2, -0.8, 1.5, 0.4, 1.2])", "").agents.remove(0);
        }
        suit(&mut agent, algorithm, budget);
        let settings = &mut agent.settings;
        let mut shortfall = usual_shortfall;
        match (scene, algorithm) {
            // The scene's own γ of 0.4 prefers a quick win to a sure one.
            ("tic-tac-toe", _) => settings.gamma = 1.0,
            // At the scene's own γ of 1, pacing up and down is as good as arriving.
            ("random-walk", _) => settings.gamma = 0.9,
            // Here the noise is in the cards, whatever the algorithm, so all take the scene's own small α.
            ("blackjack", _) => settings.alpha = linear(0.01, 0.0, settings.episodes),
            // An on-policy method learns the best way for an agent that explores: 17 steps, clear of the edge, not 13.
            (
                "cliff",
                Algorithm::Sarsa
                | Algorithm::ExpectedSarsa
                | Algorithm::SarsaLambda
                | Algorithm::NStepSarsa
                | Algorithm::MonteCarlo,
            ) => {
                shortfall = 4.0;
            }
            // For an agent that explores much, the +5 and a longer way through the wind are better. These explore little.
            (
                "teleports",
                Algorithm::Sarsa | Algorithm::ExpectedSarsa | Algorithm::SarsaLambda | Algorithm::NStepSarsa,
            ) => {
                (settings.initial_q, settings.epsilon) = (30.0, linear(0.1, 0.02, 2400));
            }
            ("windy", Algorithm::Sarsa | Algorithm::ExpectedSarsa | Algorithm::SarsaLambda | Algorithm::NStepSarsa) => {
                settings.epsilon = linear(0.1, 0.0, 4000);
            }
            // Monte Carlo has to explore much, or it never finishes an episode there.
            ("windy", Algorithm::MonteCarlo) => shortfall = 2.0,
            // Episodes are long and one action says little about a return: Monte Carlo gets three quarters of the way.
            ("frozen-lake-8x8", Algorithm::MonteCarlo) => {
                (settings.gamma, settings.initial_q, settings.epsilon) = (0.99, 0.0, linear(1.0, 0.2, 500_000));
                shortfall = 0.23;
            }
            _ => {}
        }
        let model = agent.process.finite().unwrap().world.clone();
        let (best, found) = (Optimum::find(model, agent.settings.limit()).finish().mean_return, returns(&agent));
        if found[2] < best - shortfall - 1e-9 || found[4] > best + 1e-9 {
            failures.push(format!("{scene} {algorithm}: {found:?} against {best}"));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn in_the_small_worlds() {
    assert_the_median_run_is_near_the_optimum(&SMALL);
}

#[test]
#[ignore = "slow without --release"]
fn in_the_large_worlds() {
    assert_the_median_run_is_near_the_optimum(&LARGE);
}

/// A continuous world has no exact optimum. Gymnasium calls −110 solved, and a policy that never arrives scores −200.
#[test]
#[ignore = "slow without --release"]
fn on_the_mountain() {
    for algorithm in control_algorithms() {
        let mut agent = agent("mountain-car", "fine");
        // The world is not random, so α can be large.
        let (alpha, episodes, least) = match algorithm {
            Algorithm::QLearning | Algorithm::Sarsa | Algorithm::ExpectedSarsa => (0.3, 150_000, -110.0),
            Algorithm::SarsaLambda | Algorithm::NStepSarsa | Algorithm::DynaQ | Algorithm::PrioritisedSweeping => {
                (0.1, 120_000, -110.0)
            }
            // These two reach the top, but settle on a slower way up.
            Algorithm::DoubleQ => (0.6, 150_000, -145.0),
            Algorithm::MonteCarlo => (0.1, 150_000, -145.0),
            Algorithm::Td | Algorithm::NStepTd | Algorithm::TdLambda | Algorithm::McPrediction => unreachable!(),
            Algorithm::Reinforce | Algorithm::ActorCritic => unreachable!("tests/learning/gradients.rs has these"),
        };
        suit(&mut agent, algorithm, episodes);
        let settings = &mut agent.settings;
        (settings.episodes, settings.alpha) = (episodes, linear(alpha, 0.0, episodes));
        settings.epsilon = linear(0.15, 0.0, episodes * 8 / 10);
        let found = returns(&agent);
        assert!(found[2] >= least, "{algorithm}: {found:?}");
    }
}

#[test]
fn no_finite_scene_is_left_out() {
    for scene in builtin::ALL
        .iter()
        .filter(|scene| scene.experiment().world.model().is_some_and(|model| !model.description.hides_state()))
    {
        // These two are about planning, and tests/planning/textbook.rs has their answers.
        let is_planned = ["gambler", "car-rental"].contains(&scene.name);
        assert!(is_planned || SMALL.iter().chain(&LARGE).any(|world| world.0 == scene.name), "{}", scene.name);
    }
}
