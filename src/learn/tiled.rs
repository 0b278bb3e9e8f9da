//! A continuous world as an agent with tile coding sees it.

use std::{array, sync::Arc};

use super::{
    Algorithm, Exploration, Settings,
    sensor::{Sensed, Sensor},
    tiling::{Dimension, MAX_TILINGS, Ruler, Span, Tiling},
};
use crate::{
    mdp::{
        ActionSet, Chance, Continuous, Description, Draw, Environment, Invalid, MAX_DIMENSIONS, NOISE_VALUES, Observer,
        Outcome, Point, Representation, Resolution, Situation, State,
    },
    worlds::{CompiledWorld, ContinuousWorld, Dynamics},
};

/// The most tiles across a feature.
pub const MAX_TILES: u32 = 1000;

/// One agent's tilings over a continuous world.
///
/// The rows of its table are tiles, and hold weights. An observation is not a row: it says which tiles are active.
///
/// An earlier frame is tiled as the *change* from it to the next frame. That holds the same information, but two frames
/// differ by far less than a tile, so tiles over the frames themselves would hide the motion.
#[derive(Debug)]
pub struct Tiled {
    pub(super) world: ContinuousWorld,
    pub(super) tiling: Arc<Tiling>,
    description: Arc<Description>,
    observer: Observer,
    tiles: Resolution,
    /// The ruler of each feature in the newest frame.
    rulers: [Ruler; MAX_DIMENSIONS],
    /// Whether an observation is just those: one frame, and no noise.
    is_plain: bool,
}

impl Tiled {
    /// How many tilings an agent has that names only its tiles.
    pub const USUAL_TILINGS: u32 = 8;
    /// The algorithms that have a linear form.
    pub const ALGORITHMS: [Algorithm; 4] =
        [Algorithm::Sarsa, Algorithm::SarsaLambda, Algorithm::ExpectedSarsa, Algorithm::QLearning];

    /// So many `tilings` over `world`, each with so many `tiles` across the range of each feature. One number serves
    /// all features.
    pub fn new(
        world: &CompiledWorld,
        observer: Observer,
        tilings: Option<u32>,
        tiles: Option<Resolution>,
    ) -> Result<Self, Invalid> {
        let key = if tilings.is_some() { "tilings" } else { "tiles" };
        let Dynamics::Continuous(rule) = &world.dynamics else {
            return Err(Invalid::new("only a continuous world can be tiled, and this one is finite").within(key));
        };
        let (tilings, ranges) = (tilings.unwrap_or(Self::USUAL_TILINGS), rule.ranges());
        Invalid::unless_in("tilings", tilings, 1..=MAX_TILINGS as u32)?;
        let tiles = match tiles.as_deref().unwrap_or(&[rule.usual_tiles()]) {
            &[for_all] => Resolution::new(&[for_all; MAX_DIMENSIONS][..ranges.len()]),
            _ => tiles,
        };
        let is_whole =
            |tiles: &Resolution| tiles.len() == ranges.len() && tiles.iter().all(|it| (1..=MAX_TILES).contains(it));
        let tiles = tiles.filter(is_whole).ok_or_else(|| {
            let names = Vec::from_iter(world.description.features.iter().map(|it| it.name.as_str())).join(", ");
            let cause = format!("tiles must be a number from 1 to {MAX_TILES}, or one such for each of {names}");
            Invalid::new(cause).within("tiles")
        })?;

        let spans = Vec::from_iter(parts(&observer).map(|(age, feature)| match feature {
            None => Span::Choice(NOISE_VALUES),
            Some(feature) if age == 0 => Span::Real(ranges[feature].clone(), tiles[feature]),
            Some(feature) => Span::Real(-rule.changes()[feature]..=rule.changes()[feature], tiles[feature]),
        }));
        let tiling = Tiling::new(tilings, &spans, rule.actions()).map_err(|cause| {
            Invalid::new(format!("{cause}: use fewer tilings, tiles, features or frames")).within(key)
        })?;
        let mut rulers = [Ruler::default(); MAX_DIMENSIONS];
        for (&feature, dimension) in observer.features.iter().zip(tiling.dimensions()) {
            rulers[feature] = dimension.ruler;
        }
        let (description, is_plain) = (world.description.clone(), observer.frames == 1 && !observer.noise);
        Ok(Self { world: rule.clone(), tiling: Arc::new(tiling), description, observer, tiles, rulers, is_plain })
    }

    /// Refuses `settings` that need a table with one row for each observation.
    pub fn check(settings: &Settings) -> Result<(), Invalid> {
        let Settings { algorithm, exploration, alpha, .. } = settings;
        Invalid::unless(Self::ALGORITHMS.contains(algorithm), "algorithm", || {
            let others = Self::ALGORITHMS.map(String::from).join(", ");
            format!("{algorithm} does not work with tiles: use {others}, or a plain grid")
        })?;
        Invalid::unless(
            [Exploration::EpsilonGreedy, Exploration::Softmax].contains(exploration),
            "exploration",
            || format!("{exploration} does not work with tiles: use epsilon-greedy, softmax, or a plain grid"),
        )?;
        Invalid::unless(!settings.averages(), "alpha", || {
            format!("an alpha of {alpha} does not work with tiles: use a number, or a plain grid")
        })
    }

    /// The tilings.
    pub fn tiling(&self) -> &Tiling {
        &self.tiling
    }

    /// How many tiles fit across the range of each feature.
    pub fn tiles(&self) -> Resolution {
        self.tiles
    }

    /// The observation of an agent that is in `state` in the course of an episode. With several frames, each feature
    /// is taken to have been changing as it is about to, on average over the actions.
    pub fn observation_in(&self, state: State) -> Option<u32> {
        let mut situation = self.situation_in(state)?;
        if self.observer.frames > 1 {
            let (point, actions) = (situation.point, self.actions());
            let mut earlier = point;
            for next in (0..actions).map(|action| self.world.step(point, action, Chance::default()).next) {
                earlier = array::from_fn(|it| earlier[it] - (next[it] - point[it]) / actions as f64);
            }
            for _ in 1..self.observer.frames {
                situation = self.observe(&self.world, point, Some(Situation { point: earlier, ..situation }), 0);
            }
        }
        Some(situation.observation)
    }

    /// The name of `observation` in a log, by the middles of its slices: `position=-0.51 velocity=0.001`.
    pub fn observation_label(&self, observation: u32) -> String {
        self.written(|_, ruler| format!("={}", ruler.middle(observation)))
    }

    /// The observation that `text` names in that form, where any real numbers may stand.
    pub fn observation_named(&self, text: &str) -> Option<u32> {
        let pairs = Vec::from_iter(text.split_whitespace().filter_map(|pair| pair.split_once('=')));
        let bits = self.names().zip(self.tiling.dimensions()).map(|(name, dimension)| {
            let value: f64 = pairs.iter().find(|pair| pair.0.eq_ignore_ascii_case(&name))?.1.parse().ok()?;
            value.is_finite().then(|| dimension.ruler.measure(value))
        });
        bits.sum()
    }

    /// The name of each dimension: `angle`, then `Δangle` for its latest change and `Δangle2` for the one before.
    fn names(&self) -> impl Iterator<Item = String> {
        parts(&self.observer).map(|(age, feature)| {
            let name = feature.map_or(Observer::NOISE, |feature| &self.description.features[feature].name);
            match (age, feature) {
                (0, _) => name.to_owned(),
                (_, None) => format!("{name}{age}"),
                (1, _) => format!("Δ{name}"),
                _ => format!("Δ{name}{age}"),
            }
        })
    }

    /// The name of each dimension, followed by the `value` for its index and ruler.
    fn written(&self, value: impl Fn(usize, Ruler) -> String) -> String {
        let named = self.names().zip(self.tiling.dimensions()).enumerate();
        let parts = Vec::from_iter(named.map(|(index, (name, dimension))| name + &value(index, dimension.ruler)));
        if parts.is_empty() { "any".to_owned() } else { parts.join(" ") }
    }

    /// The bits of the noise and the earlier frames. At the start of an episode, nothing has changed.
    #[inline(never)]
    fn history(&self, point: Point, before: Option<Situation>, random: u32) -> u32 {
        let dimensions = self.tiling.dimensions();
        let per_frame = dimensions.len() / self.observer.frames;
        let bits = parts(&self.observer).zip(dimensions).enumerate().map(|(index, (part, Dimension { ruler, .. }))| {
            match (part, before) {
                ((0, Some(_)), _) => 0,
                ((0, None), _) => ruler.bits(random % NOISE_VALUES),
                (_, None) => ruler.measure(0.0),
                ((1, Some(feature)), Some(before)) => ruler.measure(point[feature] - before.point[feature]),
                (_, Some(before)) => ruler.bits(dimensions[index - per_frame].ruler.slice(before.observation)),
            }
        });
        bits.sum()
    }
}

/// What each dimension is: the age of its frame, and its feature or else the noise.
fn parts(observer: &Observer) -> impl Iterator<Item = (usize, Option<usize>)> {
    (0..observer.frames).flat_map(|age| {
        observer.features.iter().copied().map(Some).chain(observer.noise.then_some(None)).map(move |part| (age, part))
    })
}

impl Sensor for Tiled {
    #[inline(always)]
    fn observe(&self, rule: &impl Continuous, point: Point, before: Option<Situation>, random: u32) -> Situation {
        // Spelled out, because the web export is compiled for size and would not unroll a loop.
        let [a, b, c, d] = &self.rulers;
        let mut observation = a.measure(point[0]) | b.measure(point[1]);
        if rule.ranges().len() > 2 {
            observation |= c.measure(point[2]) | d.measure(point[3]);
        }
        if !self.is_plain {
            std::hint::cold_path();
            observation |= self.history(point, before, random);
        }
        Situation { observation, node: 0, point }
    }
}

impl Environment for Tiled {
    fn actions(&self) -> usize {
        self.world.actions()
    }

    fn start(&self, draw: Draw) -> Situation {
        Sensed(self, &self.world).start(draw)
    }

    #[inline(always)]
    fn step(&self, from: Situation, action: usize, chance: Chance) -> Outcome<Situation> {
        Sensed(self, &self.world).step(from, action, chance)
    }
}

impl Representation for Tiled {
    fn description(&self) -> &Description {
        &self.description
    }

    fn observer(&self) -> &Observer {
        &self.observer
    }

    fn rows(&self) -> usize {
        self.tiling.tilings() * self.tiling.tiles_each()
    }

    fn legal(&self, _: u32) -> ActionSet {
        ActionSet::all(self.actions())
    }

    /// The name of a tile: `tiling=2 position=3 velocity=4`.
    fn label(&self, row: u32) -> String {
        let (tiling, tiles) = self.tiling.tile_of(row);
        format!("tiling={tiling} {}", self.written(|index, _| format!("={}", tiles[index])))
    }

    /// By the middles of its slices: `position ≈ −0.51 velocity ≈ 0.0011`.
    fn reading(&self, observation: u32) -> String {
        self.written(|_, ruler| format!(" ≈ {}", ruler.middle(observation).replace('-', "−")))
    }

    /// The tilings come first, as if they were a feature.
    fn feature_sizes(&self) -> Vec<u32> {
        let tiles = self.tiling.dimensions()[..self.observer.features.len()].iter().map(|dimension| dimension.tiles);
        [self.tiling.tilings() as u32].into_iter().chain(tiles).collect()
    }

    fn feature_values(&self, row: u32) -> Vec<u32> {
        let (tiling, tiles) = self.tiling.tile_of(row);
        [&[tiling as u32], &tiles[..self.observer.features.len()]].concat()
    }

    fn state(&self, situation: Situation) -> State {
        State::Continuous(situation.point)
    }

    fn situation_in(&self, state: State) -> Option<Situation> {
        state.point().filter(|&point| self.world.holds(point)).map(|point| self.observe(&self.world, point, None, 0))
    }

    /// The tiles that are active.
    fn for_each_row_in(&self, state: State, visit: &mut dyn FnMut(u32)) {
        if let Some(observation) = self.observation_in(state) {
            self.tiling.active_rows(observation).for_each(visit);
        }
    }

    fn holds(&self, situation: Situation) -> bool {
        self.tiling.holds(situation.observation) && self.world.holds(situation.point)
    }
}
