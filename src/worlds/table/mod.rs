//! Not built yet.

use super::CompiledWorld;
use crate::mdp::Invalid;

pub(super) fn plugin(_: &mut bevy::app::App) {}

/// Not built yet.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Spec {}

impl Spec {
    pub(super) fn compile(&self) -> Result<CompiledWorld, Invalid> {
        Err(Invalid::new("this world is not built yet"))
    }
}
