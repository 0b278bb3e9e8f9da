//! All that a view needs to draw one agent, gathered from the entities and resources each frame.

use std::cell::OnceCell;

use bevy::prelude::*;
use bevy_egui::egui::{Color32, CursorIcon, Id, Painter, Rect, Sense, Ui};

use super::{Display, Overlay, Palette, Scale, Tween, ValueArrows, agent_colour, shapes, tween::Animation};
use crate::{
    experiment::Experiment,
    learn::{ActionValues, Process, QTable, Step, Tabular, ValueFunction},
    mdp::{Chance, Outcome, State},
    sim::{Activity, AgentRef, Lab, Playback, Request, Requests, Rollout, Stages},
    worlds::{CompiledRule, HasParts},
};

/// One step, in the world's own terms.
#[derive(Clone, Copy, Debug)]
pub struct ShownStep {
    /// The state before.
    pub from: State,
    /// The action.
    pub action: usize,
    /// Whether it was picked by chance.
    pub explored: bool,
    /// The chance that decided the outcome.
    pub chance: Chance,
    /// What came of it.
    pub outcome: Outcome<State>,
}

impl ShownStep {
    /// A `step` of an agent that has this `process`.
    pub fn of(step: &Step, process: &Process) -> Self {
        Self {
            from: process.state(step.from),
            action: step.decision.choice.action,
            explored: step.decision.choice.explored,
            chance: step.decision.draw.chance(),
            outcome: step.outcome.leading_to(process.state(step.outcome.next)),
        }
    }
}

/// One agent's stage, as it is on this frame.
pub struct Pane<'a> {
    /// Everything, to read.
    pub world: &'a World,
    /// The experiment on stage.
    pub experiment: &'a Experiment,
    /// The agent's place in the scene.
    pub agent: usize,
    /// What the observations of `values` are.
    pub process: &'a Process,
    /// The values to draw: the agent's own, or a substitute.
    pub values: Box<dyn ValueFunction + 'a>,
    /// The values before the episode on show, where it is the point to see what moved.
    pub moved_from: Option<Tabular<'a>>,
    /// Whether `values` are the agent's own, whose visits were really made.
    pub is_own: bool,
    /// What the legend calls its values.
    pub caption: &'a str,
    /// The colours of its values.
    pub scale: Scale,
    /// How it shows.
    pub overlay: Overlay,
    /// The state that the stage's entities are in.
    pub state: State,
    /// The latest steps of the episode, which lead up to `state`.
    pub trail: Vec<ShownStep>,
    /// How far the last of them has come on screen, from 0 to 1.
    pub blend: f32,
    /// Seconds since it was taken. Infinite if it was taken too fast to watch.
    pub since: f32,
    /// The observation and action that it updated, if it was watched.
    pub changed: Option<(u32, usize)>,
    /// The states that the agent's memory went between on the last step, if it has a memory.
    pub memory: Option<Tween<u32>>,
    /// Observations that the text beside the pane speaks of, which a map labels with their names.
    pub named: Vec<String>,
    /// Whether the view adds its small maps of the table, if it has any.
    pub has_small_maps: bool,
    /// Whether the view draws the agent on a map, and not only its values.
    pub has_agent: bool,
    /// What the stage is doing.
    pub activity: Activity,
    /// The rollout on stage, unless this is training.
    pub rollout: Option<&'a Rollout>,
    /// The agent's colour.
    pub colour: Color32,
    /// The theme's colours.
    pub palette: &'static Palette,
    observation: Option<u32>,
    shaded: &'a [bool],
    source: Source<'a>,
}

/// Where a pane's parts and arrows come from.
enum Source<'a> {
    /// A stage of the app, which the rendering systems keep up to date.
    Live { parts: &'a [Entity], arrows: Option<&'a ValueArrows> },
    /// A state that no stage is in. Its parts and arrows are made when it is drawn.
    Still { stages: OnceCell<Box<(World, [Entity; 2])>>, arrows: OnceCell<ValueArrows> },
}

impl<'a> Pane<'a> {
    /// The pane of `agent`, once the rendering systems have seen its stage.
    pub fn live(world: &'a World, agent: usize, palette: &'static Palette) -> Option<Self> {
        let (lab, display, activity) =
            (Lab::current(world), world.resource::<Display>(), world.resource::<Playback>().activity);
        let AgentRef { entity, run, history, .. } = lab.agents().nth(agent)?;
        let stage = world.get::<Stages>(entity)?.shown(activity);
        let (&Animation { since, blend }, rollout) = (world.get(stage)?, world.get::<Rollout>(stage));
        let (own, steps) = (&*run.agent.process, rollout.map_or(&history.trail, |rollout| &rollout.trail));
        let situation = rollout.map_or(history.shown(run), |rollout| rollout.episode.situation);
        // Parts that were moved to where no episode leads are still drawn there, but make no state of the model.
        let state = lab.experiment.world.read(world, stage, steps.back().is_some_and(|step| step.outcome.ended));
        let state = state.unwrap_or(own.state(situation));

        let memory = own.finite().filter(|observed| observed.observer.memory.is_some()).map(|observed| {
            let last = steps.back();
            let from = observed.memory(last.map_or(situation, |step| step.from).observation);
            let has_ended = last.is_some_and(|step| step.outcome.ended);
            Tween { from, to: if has_ended { from } else { observed.memory(situation.observation) }, blend }
        });

        let mut pane = Self {
            memory,
            overlay: display.overlay,
            trail: steps.iter().map(|step| ShownStep::of(step, own)).collect(),
            blend,
            since,
            activity,
            rollout,
            scale: *world.get(stage)?,
            source: Source::Live { parts: world.get::<Children>(stage)?, arrows: world.get(stage) },
            ..Self::still(world, agent, state, palette)
        };
        match display.substitute(agent) {
            Some(other) => {
                pane.show_table(&other.process, &other.table);
                pane.caption = &other.caption;
            }
            None => {
                let updated = history.updated(run).filter(|_| history.watched && rollout.is_none());
                pane.changed = updated.map(|step| (step.from.observation, step.decision.choice.action));
                if pane.predicts() && pane.overlay == Overlay::Actions {
                    pane.overlay = Overlay::Values;
                }
                pane.observation = Some(situation.observation);
                pane.shaded = display.shaded.get(agent).map_or(&[], Vec::as_slice);
            }
        }
        Some(pane)
    }

    /// The bare world in `state`, in the colour of `agent`. Give it a `trail` and `blend` to show a history.
    pub fn still(world: &'a World, agent: usize, state: State, palette: &'static Palette) -> Self {
        let lab = Lab::current(world);
        let (experiment, process) = (lab.experiment, &*lab.experiment.agents[agent].process);
        Self {
            world,
            experiment,
            agent,
            process,
            values: Box::new(Tabular { process, table: lab.agent(agent).table }),
            moved_from: None,
            is_own: true,
            caption: if experiment.agents[agent].settings.algorithm.is_gradient() { "preference" } else { "value" },
            scale: Scale { low: -1.0, high: 1.0 },
            overlay: Overlay::Nothing,
            state,
            trail: Vec::new(),
            blend: 1.0,
            since: f32::INFINITY,
            changed: None,
            memory: None,
            named: Vec::new(),
            has_small_maps: true,
            has_agent: true,
            activity: Activity::Train,
            rollout: None,
            colour: agent_colour(agent, palette),
            palette,
            observation: None,
            shaded: &[],
            source: Source::Still { stages: OnceCell::new(), arrows: OnceCell::new() },
        }
    }

    /// Draws `table`, whose rows are the observations of `process`, in place of the agent's own.
    pub fn show_table(&mut self, process: &'a Process, table: &'a QTable) {
        (self.process, self.values, self.is_own) = (process, Box::new(Tabular { process, table }), false);
    }

    /// The values that led up to a substitute's, such as those of earlier sweeps, each with its caption.
    pub fn earlier(&self) -> Vec<(&'a str, Tabular<'a>)> {
        let substitute = self.world.resource::<Display>().substitute(self.agent).filter(|_| !self.is_own);
        let tables = substitute.into_iter().flat_map(|other| other.earlier.iter().map(|it| (&*other.process, &**it)));
        tables.map(|(process, (caption, table))| (caption.as_str(), Tabular { process, table })).collect()
    }

    /// Each part that has a `C`, on its way from the last state to this one.
    pub fn parts<C: Component + Copy>(&self) -> Vec<Tween<C>> {
        match &self.source {
            Source::Live { parts, .. } => parts.iter().filter_map(|&part| self.world.get(part).copied()).collect(),
            Source::Still { stages, .. } => {
                let (world, stages) = &**stages.get_or_init(|| self.spawn_still());
                let [from, to] = stages.map(|stage| {
                    world.get::<Children>(stage).into_iter().flatten().filter_map(|&part| world.get::<C>(part))
                });
                from.zip(to).map(|(&from, &to)| Tween { from, to, blend: self.blend }).collect()
            }
        }
    }

    /// The first part that has a `C`.
    pub fn part<C: Component + Copy>(&self) -> Option<Tween<C>> {
        self.parts().into_iter().next()
    }

    /// A world of its own, with one stage as it was before the last step and one as it is now.
    fn spawn_still(&self) -> Box<(World, [Entity; 2])> {
        let mut world = World::new();
        let stages = [self.before(), self.state].map(|state| self.experiment.world.spawn(world.spawn_empty(), state));
        Box::new((world, stages))
    }

    /// The arrows for the view's [`boards`](super::View::boards).
    pub fn arrows(&self) -> &ValueArrows {
        let arrows = match &self.source {
            Source::Live { arrows, .. } => *arrows,
            Source::Still { arrows, .. } => arrows.get(),
        };
        arrows.unwrap_or(ValueArrows::NONE)
    }

    /// Gives a still the arrows that a system derives for a live stage.
    pub(super) fn derive_still_arrows(&self, derive: impl FnOnce() -> ValueArrows) {
        if let Source::Still { arrows, .. } = &self.source {
            arrows.get_or_init(derive);
        }
    }

    /// The last step, between two of the rule's own states.
    pub fn step<W: HasParts>(&self, compiled: &CompiledRule<W>) -> Option<Tween<W::State>> {
        Some(Tween { from: compiled.typed(self.before())?, to: compiled.typed(self.state)?, blend: self.blend })
    }

    /// The state before the last step, or `state` itself if there was none.
    fn before(&self) -> State {
        self.trail.last().map_or(self.state, |last| last.from)
    }

    /// The last state in which the agent had a choice, if the episode has ended since.
    pub fn ended_from(&self) -> Option<State> {
        self.trail.last().filter(|last| last.outcome.ended).map(|last| last.from)
    }

    /// The values that the agent is acting on, unless its episode has ended.
    pub fn current_values(&self) -> Option<ActionValues<'_>> {
        self.observation.map_or_else(|| self.values.at(self.state), |observation| self.values.observed(observation))
    }

    /// The action whose value the last step updated, if that was under `observation`.
    pub fn changed_in(&self, observation: Option<u32>) -> Option<usize> {
        self.changed.filter(|changed| Some(changed.0) == observation).map(|changed| changed.1)
    }

    /// Hatches `rect`, if history matters under `observation`.
    pub fn hatch(&self, painter: &Painter, rect: Rect, observation: Option<u32>) {
        if observation.and_then(|observation| self.shaded.get(observation as usize)) == Some(&true) {
            shapes::hatch(painter, rect, self.palette.bad.gamma_multiply(0.3));
        }
    }

    /// Whether the values are those of an agent that predicts, which has one for each state and none for an action.
    pub fn predicts(&self) -> bool {
        self.is_own && self.experiment.agents[self.agent].settings.algorithm.predicts()
    }

    /// Whether the agent itself observes the feature called `name`.
    pub fn observes(&self, name: &str) -> bool {
        let features = &self.experiment.agents[self.agent].process.observer().features;
        self.experiment.world.description.feature(name).is_ok_and(|feature| features.contains(&feature))
    }

    /// The colour of a `value`.
    pub fn value_colour(&self, value: f64) -> Color32 {
        self.scale.colour(value, self.palette)
    }

    /// The colour of the value of `action`, unless it was never tried.
    pub fn entry_colour(&self, values: &ActionValues, action: usize) -> Option<Color32> {
        (values.visits(action) > 0).then(|| self.value_colour(values.q(action)))
    }

    /// The same, or a blank for an action that was never tried.
    pub fn entry_fill(&self, values: &ActionValues, action: usize) -> Color32 {
        self.entry_colour(values, action).unwrap_or(self.palette.blank)
    }

    /// Asks something of the lab, as a click on the stage may.
    pub fn request(&self, request: Request) {
        self.world.resource::<Requests>().send(request);
    }

    /// Lets a person take `action` by clicking on `area`.
    pub fn act_on_click(&self, ui: &Ui, area: Rect, id: Id, action: usize) {
        if ui.interact(area, id, Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand).clicked() {
            self.request(Request::Act(action));
        }
    }
}
