//! A world as entities, and the environment system that steps them.

use std::{ops::DerefMut, sync::Arc};

use bevy::{
    ecs::{component::Mutable, resource::IsResource},
    prelude::*,
};

use super::Body;
use crate::mdp::{Chance, Outcome, Rule, State, sample};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Transition>();
}

/// The environment systems, in `FixedUpdate`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct EnvironmentSystems;

/// One copy of a world. Its children are the [`Part`]s that hold its state.
#[derive(Component)]
#[require(Order, Children)]
pub struct Stage<W: Embodied>(pub Arc<Body<W>>);

/// Marks a thing on a stage: an agent, a ball, a door.
#[derive(Component, Clone, Copy, Default)]
pub struct Part;

/// Marks the part that an agent's actions move.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Part)]
pub struct Agent;

/// What a stage is to do on the next tick. The environment system takes the order.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Order {
    /// First put the parts in this state.
    pub place: Option<State>,
    /// Then take this action, with this chance to decide its outcome.
    pub act: Option<(usize, Chance)>,
}

/// A step that a stage has taken.
#[derive(Message, Clone, Copy, Debug)]
pub struct Transition {
    /// The stage.
    pub stage: Entity,
    /// The state that its parts were in.
    pub from: State,
    /// The action taken.
    pub action: usize,
    /// The chance that decided the outcome.
    pub chance: Chance,
    /// What came of it.
    pub outcome: Outcome<State>,
}

/// A rule whose state lives in components.
///
/// By default the whole state is one component of the [`Agent`]. To give each thing an entity of its own, as Pong does
/// its ball and paddle, write all three methods.
pub trait Embodied: Rule + Sized + Send + Sync + 'static {
    /// Spawns the parts, in `state`.
    fn spawn(&self, stage: &mut ChildSpawner, state: Self::State) {
        stage.spawn(Whole(state));
    }

    /// The state that the parts are in.
    fn read(&self, parts: &Parts) -> Option<Self::State> {
        parts.get().map(|Whole(state)| state)
    }

    /// Puts the parts in `state`.
    fn write(&self, parts: &mut Parts, state: Self::State) {
        parts.set(Whole(state));
    }
}

#[derive(Component, Clone, Copy, PartialEq)]
#[require(Agent)]
struct Whole<S>(S);

/// The parts of one stage.
pub struct Parts<'a>(Vec<Access<'a>>);

enum Access<'a> {
    Read(EntityRef<'a>),
    Write(EntityMut<'a>),
}

impl<'a> Parts<'a> {
    /// The parts of `stage`, to read only.
    pub(super) fn of(world: &'a World, stage: Entity) -> Self {
        let children = world.get::<Children>(stage).into_iter().flatten();
        Self(children.filter_map(|&part| world.get_entity(part).ok()).map(Access::Read).collect())
    }

    /// Each part's `C`.
    pub fn all<C: Component + Copy>(&self) -> impl Iterator<Item = C> {
        self.0.iter().filter_map(|part| match part {
            Access::Read(part) => part.get().copied(),
            Access::Write(part) => part.get().copied(),
        })
    }

    /// The `C` of the first part that has one.
    pub fn get<C: Component + Copy>(&self) -> Option<C> {
        self.all().next()
    }

    /// Changes each part's `C`.
    pub fn change<C: Component<Mutability = Mutable> + Copy + PartialEq>(&mut self, change: impl Fn(C) -> C) {
        for part in &mut self.0 {
            if let Access::Write(part) = part
                && let Some(mut component) = part.get_mut::<C>()
            {
                component.set_if_neq(change(*component));
            }
        }
    }

    /// Gives `value` to each part that has a `C`.
    pub fn set<C: Component<Mutability = Mutable> + Copy + PartialEq>(&mut self, value: C) {
        self.change(|_| value);
    }
}

/// Adds the environment system of world `W`.
pub fn environment<W: Embodied>(app: &mut App) {
    // Only one world is on stage at a time, so the order among these systems cannot matter.
    app.add_systems(FixedUpdate, step::<W>.in_set(EnvironmentSystems).ambiguous_with(EnvironmentSystems));
}

type AllParts<'w, 's> = Query<'w, 's, EntityMut<'static>, (With<Part>, Without<IsResource>)>;

/// Reads the entities, applies the rule, writes back, and emits the transition.
fn step<W: Embodied>(
    mut stages: Query<(Entity, &Stage<W>, &mut Order), Without<Part>>,
    mut all_parts: AllParts,
    mut transitions: MessageWriter<Transition>,
) {
    for (stage, Stage(body), mut order) in &mut stages {
        if *order == Order::default() {
            continue;
        }
        let Order { place, act } = std::mem::take(order.deref_mut());
        let on_stage = |part: &EntityMut| part.get::<ChildOf>().is_some_and(|child| child.parent() == stage);
        let mut parts = Parts(all_parts.iter_mut().filter(on_stage).map(Access::Write).collect());

        if let Some(state) = place.and_then(|state| body.typed(state)) {
            body.rule.write(&mut parts, state);
        }
        let (Some((action, chance)), Some(state)) = (act, body.rule.read(&parts)) else { continue };
        let Some(from) = body.untyped(state, false).filter(|&from| body.offers(from, action)) else { continue };
        let outcomes = body.rule.possible_outcomes(state, action);
        let outcome = outcomes[sample(&outcomes, chance)];
        body.rule.write(&mut parts, outcome.next);
        if let Some(next) = body.untyped(outcome.next, outcome.ended) {
            transitions.write(Transition { stage, from, action, chance, outcome: outcome.leading_to(next) });
        }
    }
}
