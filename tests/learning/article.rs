//! The Pong run of Lucca Emmanuel's "The Markov principle", replayed through our rule, update and evaluation.

use markov_lab::{
    learn::{
        Evaluation,
        update::{Rates, temporal_difference},
    },
    mdp::Rule,
    worlds::pong::{Ball, Paddle, Pong},
};

use crate::{agent, builtin};

/// The article's generator.
struct Mulberry32(u32);

impl Mulberry32 {
    fn unit(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x6d2b_79f5);
        let mixed = (self.0 ^ (self.0 >> 15)).wrapping_mul(self.0 | 1);
        let mixed = mixed ^ mixed.wrapping_add((mixed ^ (mixed >> 7)).wrapping_mul(mixed | 61));
        f64::from(mixed ^ (mixed >> 14)) / 2f64.powi(32)
    }

    fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }

    fn launch(&mut self) -> Ball {
        let [x, y, vx, vy] = [11, 4, 2, 2].map(|count| self.below(count) as i32);
        Ball { x, y, vx: 2 * vx - 1, vy: 2 * vy - 1 }
    }
}

/// Hits out of the 176 launches, at episodes 0, 250, … 5,000.
fn replay(name: &str) -> Vec<u32> {
    let (world, agent) = (builtin("pong").world, agent("pong", name));
    let (compiled, observed, settings) =
        (world.downcast::<Pong>().unwrap(), agent.process.finite().unwrap(), agent.settings);
    let row = |state| observed.observation(compiled.untyped(state, false).unwrap().index().unwrap());
    let (mut launches, mut exploration) = (Mulberry32(34), Mulberry32(10_041));
    let (mut q, mut curve) = (agent.process.table(0.0), Vec::new());

    for episode in 0..=settings.episodes {
        if episode % 250 == 0 {
            let score = Evaluation::score(&agent.process, &q, settings.limit());
            curve.push((score.success_rate.unwrap() * 176.0).round() as u32);
        }
        let rates = Rates { alpha: settings.alpha.at(episode), gamma: settings.gamma };
        let (mut state, mut hits) = ((launches.launch(), Paddle(5)), 0);
        loop {
            let here = row(state);
            let among: Vec<usize> = if exploration.unit() < settings.epsilon.at(episode) {
                vec![0, 1, 2]
            } else {
                let in_tie_order = world.description.tie_order.iter().copied();
                in_tie_order.filter(|&action| q.max(here) - q.get(here, action) < 1e-12).collect()
            };
            let action = among[exploration.below(among.len())];
            let outcome = compiled.rule.outcomes(state, action)[0];
            hits += u32::from(outcome.scored);
            // Unlike our trainer, the article does not bootstrap on the third hit.
            let next = (!outcome.ended && hits < 3).then(|| row(outcome.next));
            let next_value = next.map_or(0.0, |next| q.max(next));
            q.set(here, action, temporal_difference(q.get(here, action), outcome.reward, next_value, rates).new);
            if next.is_none() {
                break;
            }
            state = outcome.next;
        }
    }
    curve
}

#[test]
fn position_follows_the_published_curve_to_63_hits() {
    let published = [18, 34, 16, 27, 41, 59, 66, 76, 79, 85, 71, 80, 56, 80, 76, 80, 96, 77, 91, 80, 63];
    assert_eq!(replay("position"), published);
}

#[test]
fn velocity_follows_the_published_curve_to_176_hits() {
    assert_eq!(replay("velocity"), [&[18, 51, 77, 128, 157, 157, 158, 165][..], &[176; 13]].concat());
}
