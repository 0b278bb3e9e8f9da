//! The systems that derive the value arrows and their colour scale from the Q-tables.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{
    Display, RenderSystems, Scale,
    tween::{Animation, Tween, TweenSystems},
};
use crate::{
    experiment::{Experiment, Run},
    learn::{Tabular, ValueFunction},
    mdp::{ActionSet, Rule, State},
    sim::{Agents, Current, History, Playback, QTables, Rollout, Stages},
    worlds::{CompiledRule, HasParts, Part, Parts, Stage},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, derive_scales.in_set(RenderSystems));
}

/// What one cell of a board says about the state that it stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrow {
    /// The state.
    pub state: State,
    /// What the agent observes there.
    pub observation: Option<u32>,
    /// Whether the agent has acted there.
    pub is_visited: bool,
    /// The state's value.
    pub value: f64,
    /// The actions to point along.
    pub best: ActionSet,
    /// How far they are ahead of the next best: 0 if all are tied.
    pub lead: f64,
}

impl Arrow {
    fn at(state: State, values: &dyn ValueFunction) -> Option<Self> {
        let values = values.at(state)?;
        let others = (0..values.actions()).filter(|&action| !values.best.contains(action));
        // An action that is not on offer is infinitely far behind.
        let gaps = others.map(|action| (values.value - values.q(action)).abs()).filter(|gap| gap.is_finite());
        Some(Self {
            state,
            observation: values.observation,
            is_visited: values.is_visited(),
            value: values.value,
            best: values.best,
            lead: gaps.reduce(f64::min).unwrap_or(0.0),
        })
    }
}

/// For each board of a view, the state that each of its cells stands for, if any.
pub type Boards = Vec<Vec<Option<State>>>;

/// The arrows of a stage: one for each cell of its view's [`Boards`] in which the agent can act.
#[derive(Component, Clone, Debug, Deref, PartialEq)]
pub struct ValueArrows(Vec<Vec<Option<Arrow>>>);

impl ValueArrows {
    pub(super) const NONE: &Self = &Self(Vec::new());

    pub(super) fn new(boards: Boards, values: &dyn ValueFunction) -> Self {
        let arrows = |cells: Vec<Option<State>>| cells.into_iter().map(|state| Arrow::at(state?, values)).collect();
        Self(boards.into_iter().map(arrows).collect())
    }

    /// The arrow in a `cell` of a `board`.
    pub fn at(&self, board: usize, cell: usize) -> Option<&Arrow> {
        self.0.get(board)?.get(cell)?.as_ref()
    }
}

/// The stages that are on show, and the values to draw over them.
#[derive(SystemParam)]
pub(super) struct Shown<'w, 's> {
    scene: Single<'w, 's, (&'static Experiment, &'static Agents), With<Current>>,
    agents: Query<'w, 's, (&'static Run, &'static History, &'static Stages)>,
    tables: Res<'w, QTables>,
    display: Res<'w, Display>,
    playback: Res<'w, Playback>,
}

struct ShownStage<'a> {
    stage: Entity,
    run: &'a Run,
    history: &'a History,
    /// The agent's own values, or a substitute.
    values: Tabular<'a>,
    /// The substitute's scale, if it has its own.
    scale: Option<Scale>,
}

impl Shown<'_, '_> {
    fn have_values_changed(&self) -> bool {
        self.tables.is_changed() || self.display.is_changed()
    }

    fn iter(&self) -> impl Iterator<Item = ShownStage<'_>> {
        self.scene.1.iter().enumerate().filter_map(|(index, agent)| {
            let (run, history, stages) = self.agents.get(agent).ok()?;
            let (values, scale) = match self.display.substitute(index) {
                Some(other) => (Tabular { process: &other.process, table: &other.table }, other.scale),
                None => (Tabular { process: &run.agent.process, table: self.tables.get(&agent)? }, None),
            };
            Some(ShownStage { stage: stages.shown(self.playback.activity), run, history, values, scale })
        })
    }
}

fn derive_scales(shown: Shown, scaled: Query<(), With<Scale>>, mut commands: Commands) {
    let best_reward = shown.scene.0.world.model().map_or(-1.0, |model| model.best_reward);
    for it in shown.iter().filter(|it| shown.have_values_changed() || !scaled.contains(it.stage)) {
        commands.entity(it.stage).insert(it.scale.unwrap_or_else(|| Scale::of(&it.values, best_reward)));
    }
}

/// The step that a stage's arrows were derived for. They hold until it or the values change.
#[derive(Component, PartialEq)]
struct DerivedFor<S> {
    step: Tween<S>,
    ended: bool,
}

type ChooseBoards<W> = fn(&CompiledRule<W>, Tween<<W as Rule>::State>, bool) -> Boards;

/// Gives each stage of world `W` its [`ValueArrows`], for the `boards` that go with the state of its parts.
pub(super) fn derive<W: HasParts>(app: &mut App, boards: ChooseBoards<W>) {
    let system = move |shown: Shown,
                       stages: Query<(&Stage<W>, &Children, &Animation, Option<&Rollout>)>,
                       parts: Query<EntityRef, With<Part>>,
                       derived: Query<&DerivedFor<W::State>>,
                       mut commands: Commands| {
        for ShownStage { stage, run, history, values, .. } in shown.iter() {
            let Ok((Stage(compiled), children, animation, rollout)) = stages.get(stage) else { continue };
            let Some(to) = compiled.rule.read(&Parts::from_iter(parts.iter_many(children))) else { continue };
            let last = rollout.map_or(&history.trail, |rollout| &rollout.trail).back();
            let from = last.and_then(|step| compiled.typed(run.agent.process.state(step.from))).unwrap_or(to);
            let (step, ended) = (Tween { from, to, blend: animation.blend }, last.is_some_and(|it| it.outcome.ended));
            let now = DerivedFor { step, ended };
            if shown.have_values_changed() || derived.get(stage).ok() != Some(&now) {
                commands.entity(stage).insert((ValueArrows::new(boards(compiled, step, ended), &values), now));
            }
        }
    };
    app.add_systems(PostUpdate, system.after(TweenSystems).in_set(RenderSystems));
}
