//! Heuristic search value iteration: walks from the start to beliefs whose bounds are far apart, and backs them up.

use super::{
    AlphaVector, HiddenModel,
    bounds::{Belief, Bounds},
    first::FirstBounds,
    model::Branch,
};
use crate::{
    mdp::{Stream, Streams},
    task::Meter,
};

/// The most steps of one walk.
const DEEPEST: usize = 1000;
/// How often an episode takes a random action.
const EXPLORATION: f64 = 0.1;

/// A belief that an observation leads to.
#[derive(Clone)]
pub(super) struct Successor {
    pub observation: u32,
    pub probability: f64,
    pub support: usize,
    pub belief: Belief,
}

pub(super) struct Search<'a> {
    pub model: &'a HiddenModel,
    pub bounds: Vec<Bounds>,
    pub starts: Vec<Successor>,
    gamma: f64,
    q: Vec<f64>,
    /// Each point's support and its place there, in the order found.
    points: Vec<(usize, usize)>,
    /// Where each observation's support begins in `weights`.
    offsets: Vec<usize>,
    /// The probability of each observation and hidden state. All 0 between uses.
    weights: Vec<f64>,
    stream: Stream,
    meter: &'a Meter,
    /// Work that the meter has not yet been told of.
    work: usize,
}

impl<'a> Search<'a> {
    pub fn new(
        model: &'a HiddenModel,
        gamma: f64,
        FirstBounds { bounds, q, .. }: FirstBounds,
        meter: &'a Meter,
    ) -> Self {
        let mut offsets = vec![0];
        for &support in &model.support_of {
            offsets.push(offsets[offsets.len() - 1] + model.supports[support as usize].len());
        }
        let (weights, stream) = (vec![0.0; offsets[offsets.len() - 1]], Streams::Planning.of(0));
        let mut search = Self {
            model,
            bounds,
            starts: Vec::new(),
            gamma,
            q,
            points: Vec::new(),
            offsets,
            weights,
            stream,
            meter,
            work: 0,
        };
        search.starts = search.gather([(1.0, &model.starts[..])].into_iter());
        search
    }

    pub fn points(&self) -> usize {
        self.points.len()
    }

    pub async fn pay(&mut self) {
        self.meter.spend(std::mem::take(&mut self.work)).await;
    }

    /// The lower and the upper bound at `at`.
    pub fn both(&mut self, at: &Successor) -> (f64, f64) {
        (self.bounds[at.support].lower(&at.belief, &mut self.work).1, self.upper(at))
    }

    /// Walks from a start by the action with the highest upper bound and the observation that leaves most in doubt, until
    /// the bounds are within `gap` of each other, allowing for the discount, or the meter reaches `until`. Then backs up
    /// both bounds at each belief on the way, the last first.
    pub async fn probe(&mut self, mut gap: f64, until: u64) {
        let (mut path, mut ahead) = (Vec::new(), self.starts.clone());
        while path.len() < DEEPEST && self.meter.spent() < until {
            let Some(at) = self.most_in_doubt(ahead, gap) else { break };
            // Without a discount nothing else would end a walk that goes round in a circle.
            gap /= self.gamma.clamp(0.01, 0.995);
            let action = self.most_promising(&at).0;
            ahead = self.successors(&at, action);
            path.push(at);
            self.pay().await;
        }
        for at in path.iter().rev() {
            self.back_up(at).await;
        }
        self.meter.spend(10).await;
    }

    /// Plays one episode, mostly by the best plan so far, and backs up the lower bound along it. This improves the plan
    /// where it is used, also when the upper bound is too loose to guide.
    pub async fn roll_out(&mut self, until: u64) {
        let length = ((1.5 / (1.0 - self.gamma)) as usize).clamp(2, 200);
        // Half of the episodes trust the informed bound, which finds rewards that no plan has reached yet.
        let trusts_bound = self.stream.draw().coin();
        let (mut path, mut ahead) = (Vec::new(), self.starts.clone());
        while path.len() < length && self.meter.spent() < until {
            let mut left = self.stream.draw().unit();
            let drawn = ahead.into_iter().find(|next| {
                left -= next.probability;
                left < 0.0
            });
            let Some(at) = drawn else { break };
            let (ranked, bounds) = (self.ranked(&at), &self.bounds[at.support]);
            let action = match self.stream.draw() {
                draw if draw.explores(EXPLORATION) => ranked[draw.chance().below(ranked.len())].0,
                _ if trusts_bound => ranked[0].0,
                _ => bounds.vectors[bounds.lower(&at.belief, &mut self.work).0].action,
            };
            ahead = self.successors(&at, action);
            path.push(at);
            self.pay().await;
        }
        for at in path.iter().rev() {
            if self.raise(at) > 0.0 {
                let upper = self.upper(at);
                self.note(at, upper);
            }
            self.prune_if_crowded(at.support).await;
        }
        self.meter.spend(10).await;
    }

    /// Backs up every point, the newest first, until the meter reaches `until`. Gives the most that a bound moved. Among
    /// many points the upper bound is too dear to sweep, and is left to the probes.
    pub async fn sweep(&mut self, until: u64) -> f64 {
        const FEW: usize = 300;
        let (mut most, has_few) = (0.0_f64, self.points.len() <= FEW);
        for index in (0..self.points.len()).rev() {
            if self.meter.spent() >= until {
                break;
            }
            let (support, place) = self.points[index];
            let at = Successor {
                observation: 0,
                probability: 1.0,
                support,
                belief: self.bounds[support].point(place).clone(),
            };
            most = most.max(if has_few { self.tighten(&at) } else { 0.0 }).max(self.raise(&at));
            self.prune_if_crowded(support).await;
        }
        most
    }

    pub async fn lower_corners(&mut self) {
        self.bounds.iter_mut().for_each(|bounds| bounds.lower_corners(&mut self.work));
        self.work += self.bounds.len();
        self.pay().await;
    }

    pub async fn back_up(&mut self, at: &Successor) {
        self.tighten(at);
        self.raise(at);
        self.prune_if_crowded(at.support).await;
    }

    /// Keeps only the vectors that are the best at some point or start.
    pub async fn prune(&mut self, support: usize) {
        let mut wanted = vec![false; self.bounds[support].vectors.len()];
        for place in 0..self.bounds[support].points() {
            wanted[self.bounds[support].lower(self.bounds[support].point(place), &mut self.work).0] = true;
            self.pay().await;
        }
        for start in self.starts.iter().filter(|start| start.support == support) {
            wanted[self.bounds[support].lower(&start.belief, &mut self.work).0] = true;
        }
        if wanted.contains(&true) {
            self.bounds[support].prune(&wanted);
        }
    }

    /// The beliefs that `action` may lead to from `at`.
    pub fn successors(&mut self, at: &Successor, action: usize) -> Vec<Successor> {
        let (model, states) = (self.model, &self.model.supports[at.support]);
        let step = |place: u32| model.step(states[place as usize], action);
        self.gather(at.belief.iter().map(|&(place, probability)| (probability, &step(place).branches[..])))
    }

    async fn prune_if_crowded(&mut self, support: usize) {
        if self.bounds[support].is_crowded() {
            self.prune(support).await;
        }
        self.pay().await;
    }

    /// Bayes' rule for each observation among some weighted lists of branches.
    fn gather<'b>(&mut self, lists: impl Iterator<Item = (f64, &'b [Branch])>) -> Vec<Successor> {
        /// A probability below this cannot show in any figure, and dividing by it could overflow.
        const NEGLIGIBLE: f64 = 1e-200;
        let mut touched = Vec::new();
        for (share, branches) in lists {
            for branch in branches.iter().filter(|branch| share * branch.probability > NEGLIGIBLE) {
                let weight = &mut self.weights[self.offsets[branch.observation as usize] + branch.place as usize];
                touched.extend((*weight == 0.0).then_some((branch.observation, branch.place)));
                *weight += share * branch.probability;
            }
            self.work += 2 + branches.len();
        }
        touched.sort_unstable();
        self.work += 16 + 6 * touched.len();
        let successors = touched.chunk_by(|one, other| one.0 == other.0).map(|places| {
            let (observation, weights) = (places[0].0, &mut self.weights[self.offsets[places[0].0 as usize]..]);
            let probability = places.iter().fold(0.0, |sum, it| sum + weights[it.1 as usize]);
            let belief = places.iter().map(|it| (it.1, std::mem::take(&mut weights[it.1 as usize]) / probability));
            let support = self.model.support_of[observation as usize] as usize;
            self.work += 10;
            Successor { observation, probability, support, belief: belief.collect() }
        });
        successors.collect()
    }

    /// Backs up the upper bound at `at`, and gives how far it fell.
    fn tighten(&mut self, at: &Successor) -> f64 {
        let (known, backed_up) = (self.upper(at), self.most_promising(at).1);
        self.note(at, backed_up.min(known));
        known - backed_up.min(known)
    }

    /// Makes `at` a point, if it is none yet, that is worth no more than `upper`.
    fn note(&mut self, at: &Successor, upper: f64) {
        self.work += 40 + 4 * at.belief.len();
        let new = self.bounds[at.support].cap(&at.belief, upper);
        self.points.extend(new.map(|place| (at.support, place)));
    }

    fn most_in_doubt(&mut self, ahead: Vec<Successor>, gap: f64) -> Option<Successor> {
        let doubts = ahead.into_iter().map(|at| {
            let (lower, upper) = self.both(&at);
            (at.probability * (upper - lower - gap), at)
        });
        doubts.filter(|doubt| doubt.0 > 0.0).max_by(|one, other| one.0.total_cmp(&other.0)).map(|doubt| doubt.1)
    }

    /// The action with the highest upper bound at `at`, and that bound.
    fn most_promising(&mut self, at: &Successor) -> (usize, f64) {
        let mut best = (0, f64::MIN);
        for (action, bound) in self.ranked(at) {
            let q = if bound > best.1 { self.upper_q(at, action).min(bound) } else { bound };
            best = if q > best.1 { (action, q) } else { best };
        }
        best
    }

    /// The legal actions at `at` with their informed bounds, the highest first.
    fn ranked(&mut self, at: &Successor) -> Vec<(usize, f64)> {
        let mut ranked = Vec::from_iter(self.informed(at));
        ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
        self.work += 10 + ranked.len() * (2 + at.belief.len()) / 2;
        ranked
    }

    fn informed(&self, at: &Successor) -> impl Iterator<Item = (usize, f64)> {
        let (states, actions) = (&self.model.supports[at.support], self.model.actions());
        self.model.legal(states[0]).iter().map(move |action| {
            let q = |place: u32| self.q[states[place as usize] as usize * actions + action];
            (action, at.belief.iter().fold(0.0, |sum, &(place, probability)| sum + probability * q(place)))
        })
    }

    fn upper(&mut self, at: &Successor) -> f64 {
        self.work += self.model.actions() * (2 + at.belief.len()) / 2;
        let informed = self.informed(at).fold(f64::MIN, |most, own| own.1.max(most));
        informed.min(self.bounds[at.support].upper(&at.belief, &mut self.work))
    }

    fn reward(&self, at: &Successor, action: usize) -> f64 {
        let states = &self.model.supports[at.support];
        at.belief.iter().fold(0.0, |sum, it| sum + it.1 * self.model.step(states[it.0 as usize], action).reward)
    }

    fn upper_q(&mut self, at: &Successor, action: usize) -> f64 {
        let later = self.successors(at, action).iter().fold(0.0, |sum, next| sum + next.probability * self.upper(next));
        self.reward(at, action) + self.gamma * later
    }

    /// Adds the best plan at `at` that takes one action and then follows a known plan, if it is better than those known.
    /// Gives how much better.
    fn raise(&mut self, at: &Successor) -> f64 {
        let known = self.bounds[at.support].lower(&at.belief, &mut self.work).1;
        let (mut best, mut plan) = (known + 1e-14 * known.abs(), None);
        for (action, bound) in self.ranked(at) {
            if bound <= best {
                break;
            }
            let mut later = 0.0;
            let followed = Vec::from_iter(self.successors(at, action).iter().map(|next| {
                let (vector, value) = self.bounds[next.support].lower(&next.belief, &mut self.work);
                later += next.probability * value;
                (next.observation, vector)
            }));
            let q = self.reward(at, action) + self.gamma * later;
            if q > best {
                (best, plan) = (q, Some((action, followed)));
            }
        }
        let Some((action, followed)) = plan else { return 0.0 };
        let values = self.model.supports[at.support].iter().map(|&state| {
            let step = self.model.step(state, action);
            let later = step.branches.iter().fold(0.0, |sum, branch| {
                let vectors = &self.bounds[self.model.support_of[branch.observation as usize] as usize].vectors;
                // Any plan will do after an observation that cannot follow this belief.
                let chosen = followed.binary_search_by_key(&branch.observation, |own| own.0);
                let vector = chosen.map_or(vectors.len() - 1, |index| followed[index].1);
                sum + branch.probability * vectors[vector].values[branch.place as usize]
            });
            self.work += 2 + 3 * step.branches.len();
            step.reward + self.gamma * later
        });
        let vector = AlphaVector { action, values: values.collect() };
        self.bounds[at.support].add(vector, &mut self.work);
        best - known
    }
}
