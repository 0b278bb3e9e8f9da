//! A choice of what to observe.

use std::sync::Arc;

use super::{Description, Invalid, Memory};

/// The most frames that an observation may stack.
pub const MAX_FRAMES: usize = 8;
/// How many values the noise feature takes.
pub const NOISE_VALUES: u32 = 4;

/// What an agent observes: some features and perhaps a memory, over the last few frames.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Observer {
    /// The features seen, in the world's order.
    pub features: Vec<usize>,
    /// How many of the latest frames are seen. Frames before the start are blank.
    pub frames: usize,
    /// Whether each frame also shows a random number, drawn afresh at each step, that has no effect on the world.
    pub noise: bool,
    /// A memory, whose state each frame also shows. Its rules name what one frame shows of the features.
    pub memory: Option<Arc<Memory>>,
}

impl Observer {
    /// The name under which the noise is observed, as if it were a feature.
    pub const NOISE: &str = "noise";

    /// Sees the features called `names` (or, given none, all that are not hidden) over `frames` frames.
    pub fn new(description: &Description, names: Option<&[String]>, frames: usize) -> Result<Self, Invalid> {
        Invalid::unless_in("frames", frames, 1..=MAX_FRAMES)?;
        let Some(names) = names else {
            return Ok(Self { features: description.observable_features(), frames, noise: false, memory: None });
        };
        let mut observer = Self { features: Vec::new(), frames, noise: false, memory: None };
        for name in names {
            match description.feature(name) {
                Ok(feature) if description.features[feature].hidden => {
                    let cause = format!("this world hides `{}` from every agent", description.features[feature].name);
                    return Err(Invalid::new(cause).within_text(name).within("observe"));
                }
                Ok(feature) => observer.features.push(feature),
                Err(_) if name.trim().eq_ignore_ascii_case(Self::NOISE) => observer.noise = true,
                Err(unknown) => return Err(unknown.within("observe")),
            }
        }
        observer.features.sort_unstable();
        observer.features.dedup();
        Ok(observer)
    }

    /// Sees the whole state, hidden features included. It is for solvers, and no agent has it.
    pub fn whole(description: &Description) -> Self {
        Self { features: description.varying_features(), frames: 1, noise: false, memory: None }
    }

    /// The same, with this `memory` in place of any other. A memory of one state is no memory.
    #[must_use]
    pub fn with_memory(&self, memory: Memory) -> Self {
        Self { memory: (memory.states > 1).then(|| Arc::new(memory)), ..self.clone() }
    }

    /// One frame of the same features, and nothing else: what the rules of a memory see.
    #[must_use]
    pub fn plain(&self) -> Self {
        Self { features: self.features.clone(), frames: 1, noise: false, memory: None }
    }

    /// Whether it sees one frame of some features, and nothing else.
    pub fn is_plain(&self) -> bool {
        self.frames == 1 && !self.noise && self.memory.is_none()
    }

    /// How many states the memory has: 1 without one.
    pub fn memory_states(&self) -> u32 {
        self.memory.as_ref().map_or(1, |memory| memory.states)
    }

    /// How many values the noise takes: 1 without it.
    pub fn noise_values(&self) -> u32 {
        if self.noise { NOISE_VALUES } else { 1 }
    }

    /// The names of all that is seen.
    pub fn names(&self, description: &Description) -> Vec<String> {
        let names = self.features.iter().map(|&feature| description.features[feature].name.clone());
        names.chain(self.noise.then(|| Self::NOISE.to_owned())).collect()
    }

    /// What is seen, as a list.
    pub fn summary(&self, description: &Description) -> String {
        let names = self.names(description);
        let seen = if names.is_empty() { "nothing".to_owned() } else { names.join(", ") };
        let seen = match self.memory_states() {
            1 => seen,
            states if names.is_empty() => format!("a {states}-state memory"),
            states => format!("{seen} and a {states}-state memory"),
        };
        if self.frames > 1 { format!("{seen} (last {} frames)", self.frames) } else { seen }
    }

    /// How a stack of frames reads. Each is its label and noise, or blank; the newest comes first but reads last.
    pub fn label(&self, frames: impl Iterator<Item = Option<(String, u32)>>) -> String {
        let mut parts: Vec<String> = frames
            .map(|frame| match frame {
                Some((label, noise)) if self.noise => format!("{label} noise={noise}"),
                Some((label, _)) => label,
                None => "_".to_owned(),
            })
            .collect();
        parts.reverse();
        parts.join(" > ")
    }
}
