//! The scenes that are embedded in the binary.

use super::{FileError, scene};
use crate::experiment::{Experiment, Scene};

/// A scene file from `scenes/`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Builtin {
    /// The scene's name.
    pub name: &'static str,
    /// The digit that picks it in the window.
    pub key: Option<u8>,
    /// The file, with its comments.
    pub text: &'static str,
}

macro_rules! builtin {
    ($name:literal, $key:expr) => {
        Builtin { name: $name, key: $key, text: include_str!(concat!("../../scenes/", $name, ".ron")) }
    };
}

/// Every scene in `scenes/`, with those that have keys first. [`super::course`] puts them in chapters.
pub const ALL: &[Builtin] = &[
    builtin!("pong", Some(1)),
    builtin!("key-door", Some(2)),
    builtin!("checkpoints", Some(3)),
    builtin!("robot", Some(4)),
    builtin!("stones", Some(5)),
    builtin!("gridworld", Some(6)),
    builtin!("tic-tac-toe", Some(7)),
    builtin!("mountain-car", Some(8)),
    builtin!("cliff", Some(9)),
    builtin!("frozen-lake", Some(0)),
    builtin!("gambler", None),
    builtin!("car-rental", None),
    builtin!("frozen-lake-8x8", None),
    builtin!("taxi", None),
    builtin!("blackjack", None),
    builtin!("bandit", None),
    builtin!("max-bias", None),
    builtin!("short-corridor", None),
    builtin!("teleports", None),
    builtin!("exits", None),
    builtin!("windy", None),
    builtin!("dyna-maze", None),
    builtin!("t-maze", None),
    builtin!("tiles", None),
    builtin!("cart-pole", None),
    builtin!("tiger", None),
    builtin!("random-walk", None),
];

/// Each Gymnasium environment that is built in, with the name of its scene.
pub const GYMNASIUM: &[(&str, &str)] = &[
    ("Blackjack-v1", "blackjack"),
    ("CartPole-v1", "cart-pole"),
    ("CliffWalking-v1", "cliff"),
    ("FrozenLake-v1", "frozen-lake"),
    ("FrozenLake8x8-v1", "frozen-lake-8x8"),
    ("MountainCar-v0", "mountain-car"),
    ("Taxi-v4", "taxi"),
];

/// The built-in scene called `name`, in any letter case.
pub fn find(name: &str) -> Option<&'static Builtin> {
    ALL.iter().find(|builtin| builtin.name.eq_ignore_ascii_case(name))
}

impl Builtin {
    /// The scene, not yet compiled.
    pub fn scene(&self) -> Scene {
        self.read(scene::parse)
    }

    /// The scene, ready to run.
    pub fn experiment(&self) -> Experiment {
        self.read(scene::read)
    }

    /// Panics on a fault. A test reads every built-in scene, so that can only happen while one is being written.
    fn read<T>(&self, reader: fn(&str, &str) -> Result<T, FileError>) -> T {
        reader(&format!("scenes/{}.ron", self.name), self.text).unwrap_or_else(|fault| panic!("{fault}"))
    }
}
