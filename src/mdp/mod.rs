//! What a world is: a rule, its features, what an agent observes of them, and the flat model they compile to.

mod actions;
mod continuous;
mod description;
mod draw;
mod environment;
mod invalid;
mod memory;
mod model;
mod normal;
mod observed;
mod observer;
mod representation;
mod rule;

pub(crate) use actions::SmallActionSet;
pub use actions::{ActionSet, MAX_ACTIONS};
pub use continuous::{Continuous, MAX_DIMENSIONS, Point, Resolution};
pub use description::{Arrow, Description, Feature, Words};
pub use draw::{Chance, Draw, Stream, Streams};
pub use environment::{Environment, Limit, Situation, State};
pub use invalid::{Invalid, read_number, read_whole, unknown_name};
pub(crate) use memory::pairs;
pub use memory::{CompiledMemory, MAX_MEMORY_RULES, MAX_MEMORY_STATES, Memory, MemoryRule};
pub use model::{MAX_OUTCOMES, MAX_STATES, Model, States};
pub use observed::{Noiseless, Observed};
pub use observer::{MAX_FRAMES, NOISE_VALUES, Observer};
pub use representation::Representation;
pub use rule::{Finite, MAX_REWARD, Outcome, Rule, check_deviation, check_reward, sample};
