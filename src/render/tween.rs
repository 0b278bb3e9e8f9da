//! Smooth motion between the steps of a world, which come a few times a second.

use bevy::prelude::*;
use bevy_egui::egui::{Pos2, lerp};

use super::{Display, RenderSystems, shapes};
use crate::{
    sim::StepTime,
    worlds::{Order, StepSystems},
};

/// At a slow pace a move still takes only so many seconds, and the parts then rest until the next.
const LONGEST_MOVE: f32 = 0.28;
/// How long after a step something may still be moving.
pub const SETTLING_SECONDS: f32 = 1.5;

/// The systems in `PostUpdate` that bring tweens up to date.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct TweenSystems;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, time_steps.before(TweenSystems).in_set(RenderSystems));
}

/// How far the last step of a stage has been animated.
#[derive(Component, Clone, Copy, Debug)]
pub(super) struct Animation {
    /// Seconds since the step. Infinite if it was taken too fast to watch.
    pub since: f32,
    /// From 0 to 1.
    pub blend: f32,
}

/// A component of a part, on its way from one value to the next.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Tween<C> {
    /// Its value before the last step.
    pub from: C,
    /// Its value now.
    pub to: C,
    /// How far it has come on screen, from 0 to 1.
    pub blend: f32,
}

impl<C: Copy> Tween<C> {
    /// A tween that has arrived at `value`.
    pub fn at_rest(value: C) -> Self {
        Self { from: value, to: value, blend: 1.0 }
    }

    /// The same motion, of something that follows from the component: say, a point on screen.
    pub fn map<T>(self, of: impl Fn(C) -> T) -> Tween<T> {
        Tween { from: of(self.from), to: of(self.to), blend: self.blend }
    }

    /// The same motion, starting and stopping gently.
    #[must_use]
    pub fn eased(self) -> Self {
        Self { blend: shapes::ease(self.blend), ..self }
    }
}

impl Tween<Pos2> {
    /// Where to draw it.
    pub fn point(self) -> Pos2 {
        self.from.lerp(self.to, self.blend)
    }
}

impl Tween<bool> {
    /// How true it is on screen, from 0 to 1: say, how far a door has opened.
    pub fn share(self) -> f32 {
        lerp(f32::from(self.from)..=f32::from(self.to), self.blend)
    }
}

/// Gives every part that has a `C` a [`Tween<C>`], and keeps it up to date.
pub fn tween<C: Component + Copy>(app: &mut App) {
    app.add_systems(FixedUpdate, begin::<C>.after(StepSystems::Place).before(StepSystems::Act))
        .add_systems(PostUpdate, follow::<C>.in_set(TweenSystems).in_set(RenderSystems));
}

fn time_steps(
    stages: Query<(Entity, &StepTime)>,
    clock: Res<Time<Fixed>>,
    display: Res<Display>,
    mut commands: Commands,
) {
    for (stage, time) in &stages {
        let since = time.taken_at.map_or(f32::INFINITY, |at| (clock.elapsed() + clock.overstep() - at).as_secs_f32());
        // With reduced motion a step is drawn at once as it would be when all has come to rest.
        let since = if display.reduced_motion { since.max(SETTLING_SECONDS) } else { since };
        let blend = (since / time.interval.as_secs_f32().clamp(1e-3, LONGEST_MOVE)).min(1.0);
        commands.entity(stage).insert(Animation { since, blend });
    }
}

/// Notes where each part is, just before its stage takes a step.
fn begin<C: Component + Copy>(mut parts: Query<(&C, &mut Tween<C>, &ChildOf)>, orders: Query<&Order>) {
    for (&value, mut tween, stage) in &mut parts {
        if orders.get(stage.parent()).is_ok_and(|order| order.act.is_some()) {
            tween.from = value;
        }
    }
}

fn follow<C: Component + Copy>(
    mut parts: Query<(Entity, &C, Option<&mut Tween<C>>, &ChildOf)>,
    stages: Query<&Animation>,
    mut commands: Commands,
) {
    for (part, &value, tween, stage) in &mut parts {
        match (tween, stages.get(stage.parent())) {
            (Some(mut tween), Ok(animation)) => (tween.to, tween.blend) = (value, animation.blend),
            _ => _ = commands.entity(part).insert(Tween::at_rest(value)),
        }
    }
}
