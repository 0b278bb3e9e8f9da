//! All that a panel is given: the app to read, its own state to change, and a way to send commands.

use std::{
    any::type_name,
    fmt::Display,
    ops::Deref,
    sync::{RwLock, RwLockReadGuard, RwLockWriteGuard},
};

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    interface::{Interface, UiRequest},
    preferences::{Preferences, Switch},
};
use crate::{
    experiment::{Scene, TabId},
    sim::{Current, Lab, OpenScene, Playback, Request, Requests},
};

/// The context of a panel. It derefs to a shared [`World`], and is also a parameter for systems and observers.
#[derive(SystemParam)]
pub struct PanelContext<'w, 's> {
    world: &'w World,
    /// Unlike `Commands`, these can be sent through a shared reference.
    commands: ParallelCommands<'w, 's>,
}

impl Deref for PanelContext<'_, '_> {
    type Target = World;

    fn deref(&self) -> &World {
        self.world
    }
}

impl<'w> PanelContext<'w, '_> {
    /// The current scene.
    pub fn lab(&self) -> Lab<'w> {
        Lab::current(self.world)
    }

    /// Every open scene.
    pub fn labs(&self) -> impl Iterator<Item = Lab<'w>> {
        Lab::all(self.world)
    }

    /// What the stage is doing.
    pub fn playback(&self) -> &'w Playback {
        self.world.resource()
    }

    /// The choices that all panels share.
    pub fn interface(&self) -> &'w Interface {
        self.world.resource()
    }

    /// How the person has set `switch`, if they ever have.
    pub fn prefers(&self, switch: Switch) -> Option<bool> {
        self.world.resource::<Preferences>().get(switch)
    }

    /// Whether the person or their system asks for reduced motion.
    pub fn reduces_motion(&self) -> bool {
        self.world.resource::<Preferences>().reduces_motion()
    }

    /// A panel's own state, as added by [`StateApp::init_panel_state`].
    pub fn state<T: PanelState>(&self) -> RwLockReadGuard<'w, T> {
        self.world.resource::<Shared<T>>().0.try_read().unwrap_or_else(|_| misused::<T>())
    }

    /// The same, to change. As with a `RefCell`, no other guard of it may be held meanwhile.
    pub fn state_mut<T: PanelState>(&self) -> RwLockWriteGuard<'w, T> {
        self.world.resource::<Shared<T>>().0.try_write().unwrap_or_else(|_| misused::<T>())
    }

    /// A panel's own state for the open `scene`, as added by [`StateApp::init_scene_state`]. One guard at a time.
    pub fn state_of<T: PanelState>(&self, scene: Entity) -> RwLockWriteGuard<'w, T> {
        self.world
            .get::<PerScene<T>>(scene)
            .and_then(|state| state.0.try_write().ok())
            .unwrap_or_else(|| misused::<T>())
    }

    /// The same, for the current scene.
    pub fn scene_state<T: PanelState>(&self) -> RwLockWriteGuard<'w, T> {
        self.state_of(self.lab().entity)
    }

    /// Sends `command` to its observer, which runs once the panels have been drawn or this system has ended.
    pub fn send<'t>(&self, command: impl Event<Trigger<'t>: Default>) {
        self.commands.command_scope(|mut commands| commands.trigger(command));
    }

    /// Asks something of the simulation, for the next frame.
    pub fn request(&self, request: Request) {
        self.world.resource::<Requests>().send(request);
    }

    /// Asks for a `change` to the current scene.
    pub fn edit(&self, change: impl FnOnce(&mut Scene)) {
        self.world.resource::<Requests>().edit(self.lab().scene(), change);
    }

    /// Goes to `tab` or, with none, to the stage.
    pub fn show_tab(&self, tab: Option<TabId>) {
        self.send(UiRequest::Tab(tab));
    }

    /// Says that something was done.
    pub fn tell(&self, text: impl Display) {
        self.send(UiRequest::Tell(text.to_string()));
    }

    /// Says why something was not done.
    pub fn fail(&self, cause: impl Display) {
        self.send(UiRequest::Fail(cause.to_string()));
    }

    /// Says why an edit was not made.
    pub fn refuse(&self, cause: impl Display) {
        self.send(UiRequest::Refuse(cause.to_string()));
    }
}

/// What a panel remembers between frames. Keep the type private to the panel's folder, so no other can reach it.
pub trait PanelState: Default + Send + Sync + 'static {}

impl<T: Default + Send + Sync + 'static> PanelState for T {}

#[derive(Resource, Default)]
struct Shared<T: PanelState>(RwLock<T>);

#[derive(Component, Default)]
struct PerScene<T: PanelState>(RwLock<T>);

fn misused<T>() -> ! {
    panic!("the panel state {} is in use, or was never added", type_name::<T>())
}

/// Adds the state of panels to an app.
pub trait StateApp {
    /// One `T` for the whole window.
    fn init_panel_state<T: PanelState>(&mut self) -> &mut Self;
    /// One `T` for each open scene, as a component that goes when the scene is closed.
    fn init_scene_state<T: PanelState>(&mut self) -> &mut Self;
}

impl StateApp for App {
    fn init_panel_state<T: PanelState>(&mut self) -> &mut Self {
        self.init_resource::<Shared<T>>()
    }

    fn init_scene_state<T: PanelState>(&mut self) -> &mut Self {
        for scene in Vec::from_iter(Lab::all(self.world()).map(|lab| lab.entity)) {
            self.world_mut().entity_mut(scene).insert(PerScene::<T>::default());
        }
        self.add_observer(|opened: On<Add, OpenScene>, mut commands: Commands| {
            commands.entity(opened.entity).insert(PerScene::<T>::default());
        })
    }
}

/// A run condition: whether another scene has become the current one. The first scene does not count.
pub fn scene_switched(current: Single<Entity, With<Current>>, mut last: Local<Option<Entity>>) -> bool {
    last.replace(*current).is_some_and(|last| last != *current)
}
