//! The switches that are remembered between visits. Each has its own key in the store, so two windows cannot undo each
//! other's.

use bevy::{platform::collections::HashMap, prelude::*};

use super::Interface;
use crate::{files::store::Store, render::Display};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Preferences>().add_observer(choose).add_systems(PreUpdate, follow_motion);
}

/// Something that a person can switch on or off for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Switch {
    /// Nothing glides, and nothing moves unless it is asked to.
    ReducedMotion,
    /// Every control is on show.
    FullLab,
}

impl Switch {
    const ALL: [Self; 2] = [Self::ReducedMotion, Self::FullLab];

    fn key(self) -> &'static str {
        match self {
            Self::ReducedMotion => "prefers-reduced-motion",
            Self::FullLab => "prefers-full-lab",
        }
    }
}

/// What the person has chosen, and what their system asks for.
#[derive(Resource, Default)]
pub struct Preferences {
    /// Whether the system asks for reduced motion. Only a browser says. The person's own choice comes first.
    pub system_reduces_motion: bool,
    chosen: HashMap<Switch, bool>,
    store: Option<Box<dyn Store>>,
}

impl Preferences {
    /// How the person has set `switch`, if they ever have.
    pub fn get(&self, switch: Switch) -> Option<bool> {
        self.chosen.get(&switch).copied()
    }

    /// Whether motion is reduced.
    pub fn reduces_motion(&self) -> bool {
        self.get(Switch::ReducedMotion).unwrap_or(self.system_reduces_motion)
    }

    /// Reads the choices in `store`, and keeps later ones there. One that cannot be read counts as never made.
    pub fn keep_in(&mut self, store: impl Store + 'static) {
        let read = |switch: Switch| Some((switch, store.read(switch.key()).ok()??.trim().parse().ok()?));
        self.chosen = Switch::ALL.into_iter().filter_map(read).collect::<HashMap<Switch, bool>>();
        self.store = Some(Box::new(store));
    }
}

/// Sets a switch, and remembers it.
#[derive(Event)]
pub struct Prefer(pub Switch, pub bool);

fn choose(choice: On<Prefer>, mut preferences: ResMut<Preferences>, interface: Res<Interface>) {
    let Prefer(switch, is_on) = *choice;
    preferences.chosen.insert(switch, is_on);
    if let Some(store) = &preferences.store {
        // Where nothing can be kept, the choice still holds until the window closes.
        _ = store.write(switch.key(), &is_on.to_string());
    }
    interface.context.request_repaint();
}

fn follow_motion(preferences: Res<Preferences>, mut display: ResMut<Display>) {
    if display.reduced_motion != preferences.reduces_motion() {
        display.reduced_motion = preferences.reduces_motion();
    }
}
