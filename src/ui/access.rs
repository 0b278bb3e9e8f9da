//! Short ways to what nearly every panel needs.

use bevy::prelude::*;

use super::Interface;
use crate::{
    experiment::Scene,
    sim::{Lab, Notices, Playback, Request, Requests},
};

/// The lab, as a panel sees it.
pub trait Access {
    /// The experiment on stage.
    fn lab(&self) -> Lab<'_>;
    /// The current scene, and then the other open ones.
    fn labs(&self) -> impl Iterator<Item = Lab<'_>>;
    /// What the stage is doing.
    fn playback(&self) -> &Playback;
    /// The interface's own state.
    fn interface(&self) -> &Interface;
    /// The interface's own state, to change.
    fn interface_mut(&mut self) -> Mut<'_, Interface>;
    /// Where to leave a message.
    fn notices(&mut self) -> Mut<'_, Notices>;
    /// Asks something of the lab.
    fn request(&self, request: Request);
    /// Asks for a `change` to the scene.
    fn edit(&self, change: impl FnOnce(&mut Scene));
}

impl Access for World {
    fn lab(&self) -> Lab<'_> {
        Lab::current(self)
    }

    fn labs(&self) -> impl Iterator<Item = Lab<'_>> {
        Lab::all(self)
    }

    fn playback(&self) -> &Playback {
        self.resource()
    }

    fn interface(&self) -> &Interface {
        self.resource()
    }

    fn interface_mut(&mut self) -> Mut<'_, Interface> {
        self.resource_mut()
    }

    fn notices(&mut self) -> Mut<'_, Notices> {
        self.resource_mut()
    }

    fn request(&self, request: Request) {
        self.resource::<Requests>().send(request);
    }

    fn edit(&self, change: impl FnOnce(&mut Scene)) {
        self.resource::<Requests>().edit(self.lab().scene(), change);
    }
}
