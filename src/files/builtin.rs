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

macro_rules! builtins {
    ($($name:literal with $key:expr,)*) => {
        /// Every scene in `scenes/`, in the order of the scene bar. `build.rs` lists them.
        pub const ALL: &[Builtin] =
            &[$(Builtin { name: $name, key: $key, text: include_str!(concat!("../../scenes/", $name, ".ron")) }),*];
    };
}

include!(concat!(env!("OUT_DIR"), "/scenes.rs"));
listed!(builtins);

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

    /// A test reads every built-in scene, so only someone who is writing one can meet a fault here.
    fn read<T>(&self, reader: fn(&str, &str) -> Result<T, FileError>) -> T {
        reader(&format!("scenes/{}.ron", self.name), self.text).unwrap_or_else(|fault| panic!("{fault}"))
    }
}
