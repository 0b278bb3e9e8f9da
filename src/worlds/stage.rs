//! A world as entities, and the environment system that steps them.

use std::sync::Arc;

use bevy::{
    ecs::{component::Mutable, resource::IsResource},
    prelude::*,
};

use super::CompiledRule;
use crate::mdp::{Chance, Outcome, Rule, State, sample};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Transition>()
        .configure_sets(FixedUpdate, (StepSystems::Place, StepSystems::Act).chain().in_set(EnvironmentSystems));
}

/// The environment systems, in `FixedUpdate`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct EnvironmentSystems;

/// The two halves of carrying out an [`Order`]. In between, the parts are in the state that the step starts from.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum StepSystems {
    /// Puts the parts in a given state, as at the start of an episode.
    Place,
    /// Takes the action.
    Act,
}

/// One copy of a world. Its children are the [`Part`]s that hold its state.
#[derive(Component)]
#[require(Order, Children)]
pub struct Stage<W: HasParts>(pub Arc<CompiledRule<W>>);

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
/// By default the whole state is the [`AgentState`] of one part. To give each thing an entity of its own, as Pong does
/// its ball and paddle, write all three methods, or implement [`TwoParts`].
pub trait HasParts: Rule + Sized + Send + Sync + 'static {
    /// Spawns the parts, in `state`.
    fn spawn(&self, stage: &mut ChildSpawner, state: Self::State) {
        stage.spawn(AgentState(state));
    }

    /// The state that the parts are in.
    fn read(&self, parts: &Parts) -> Option<Self::State> {
        parts.get().map(|AgentState(state)| state)
    }

    /// Puts the parts in `state`.
    fn write(&self, parts: &mut Parts, state: Self::State) {
        parts.set(AgentState(state));
    }
}

/// A rule whose state is a pair of components. It [`HasParts`]: one for each of the two.
pub trait TwoParts {}

impl<W, A, B> HasParts for W
where
    W: TwoParts + Rule<State = (A, B)> + Send + Sync + 'static,
    A: Component<Mutability = Mutable> + Copy + PartialEq,
    B: Component<Mutability = Mutable> + Copy + PartialEq,
{
    fn spawn(&self, stage: &mut ChildSpawner, (first, second): (A, B)) {
        stage.spawn(first);
        stage.spawn(second);
    }

    fn read(&self, parts: &Parts) -> Option<(A, B)> {
        parts.get().zip(parts.get())
    }

    fn write(&self, parts: &mut Parts, (first, second): (A, B)) {
        parts.set(first);
        parts.set(second);
    }
}

/// The whole state of a world that has no components of its own.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Agent)]
pub struct AgentState<S>(pub S);

/// The parts of one stage.
pub struct Parts<'a>(Vec<Access<'a>>);

enum Access<'a> {
    Read(EntityRef<'a>),
    Write(EntityMut<'a>),
}

impl<'a> FromIterator<EntityRef<'a>> for Parts<'a> {
    fn from_iter<I: IntoIterator<Item = EntityRef<'a>>>(parts: I) -> Self {
        Self(parts.into_iter().map(Access::Read).collect())
    }
}

impl<'a> Parts<'a> {
    /// The parts of `stage`, to read only.
    pub fn of(world: &'a World, stage: Entity) -> Self {
        let children = world.get::<Children>(stage).into_iter().flatten();
        children.filter_map(|&part| world.get_entity(part).ok()).collect()
    }

    /// The parts of `stage`, to change.
    pub(super) fn of_mut(all: &'a mut AllParts, stage: Entity) -> Self {
        let on_stage = |part: &EntityMut| part.get::<ChildOf>().is_some_and(|child| child.parent() == stage);
        Self(all.iter_mut().filter(on_stage).map(Access::Write).collect())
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

/// Adds the environment systems of world `W`.
pub fn environment<W: HasParts>(app: &mut App) {
    // Each stage belongs to one world, so the order among the worlds cannot matter.
    let place = place::<W>.in_set(StepSystems::Place).ambiguous_with(StepSystems::Place);
    app.add_systems(FixedUpdate, (place, step::<W>.in_set(StepSystems::Act).ambiguous_with(StepSystems::Act)));
}

pub(super) type AllParts<'w, 's> = Query<'w, 's, EntityMut<'static>, (With<Part>, Without<IsResource>)>;

fn place<W: HasParts>(mut stages: Query<(Entity, &Stage<W>, &mut Order), Without<Part>>, mut all_parts: AllParts) {
    for (stage, Stage(compiled), mut order) in &mut stages {
        if let Some(state) = order.place.take().and_then(|state| compiled.typed(state)) {
            compiled.rule.write(&mut Parts::of_mut(&mut all_parts, stage), state);
        }
    }
}

/// Reads the entities, applies the rule, writes back, and emits the transition.
fn step<W: HasParts>(
    mut stages: Query<(Entity, &Stage<W>, &mut Order), Without<Part>>,
    mut all_parts: AllParts,
    mut transitions: MessageWriter<Transition>,
) {
    for (stage, Stage(compiled), mut order) in &mut stages {
        let Some((action, chance)) = order.act.take() else { continue };
        let mut parts = Parts::of_mut(&mut all_parts, stage);
        let Some(state) = compiled.rule.read(&parts) else { continue };
        let Some(from) = compiled.untyped(state, false).filter(|&from| compiled.offers(from, action)) else { continue };
        let outcomes = compiled.rule.possible_outcomes(state, action);
        let index = sample(&outcomes, chance);
        let reward = chance.reward(outcomes[index].reward, compiled.rule.deviation(state, action, index));
        let outcome = Outcome { reward, ..outcomes[index] };
        compiled.rule.write(&mut parts, outcome.next);
        if let Some(next) = compiled.untyped(outcome.next, outcome.ended) {
            transitions.write(Transition { stage, from, action, chance, outcome: outcome.leading_to(next) });
        }
    }
}
