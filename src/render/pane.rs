//! All that a view needs to draw one agent, gathered from the entities and resources each frame.

use bevy::prelude::*;
use bevy_egui::egui::{Color32, Painter, Rect};

use super::{Display, Overlay, Palette, Scale, agent_colour, shapes};
use crate::{
    experiment::Experiment,
    learn::{Process, QTable},
    mdp::{Chance, Outcome, State},
    sim::{Activity, AgentRef, Lab, Playback, Request, Requests, Rollout, Stages, StepTime},
};

/// A step of a slow pace is still made briskly, and then held.
const LONGEST_TWEEN: f32 = 0.28;

/// One step, in the world's own terms.
#[derive(Clone, Copy, Debug)]
pub struct Moved {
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

/// One agent's stage, as it is on this frame.
pub struct Pane<'a> {
    /// Everything, to read.
    pub world: &'a World,
    /// The experiment on stage.
    pub experiment: &'a Experiment,
    /// The agent's place in the scene.
    pub agent: usize,
    /// What the rows of `table` are.
    pub process: &'a Process,
    /// The table to draw: the agent's own, or a substitute.
    pub table: &'a QTable,
    /// What the legend calls its values.
    pub caption: &'a str,
    /// The colours of its values.
    pub scale: Scale,
    /// How it shows.
    pub overlay: Overlay,
    /// The state that the stage's entities are in.
    pub state: State,
    /// The latest steps of the episode, which lead up to `state`.
    pub trail: Vec<Moved>,
    /// How far the last of them has come on screen, from 0 to 1.
    pub blend: f32,
    /// Seconds since it was taken. Infinite if it was taken too fast to watch.
    pub since: f32,
    /// The row and action that it updated, if it was watched.
    pub changed: Option<(u32, usize)>,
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
}

impl<'a> Pane<'a> {
    /// The pane of `agent`, once its stage has been spawned.
    pub fn live(world: &'a World, agent: usize, palette: &'static Palette) -> Option<Self> {
        let (lab, display, activity) =
            (Lab::current(world), world.resource::<Display>(), world.resource::<Playback>().activity);
        let AgentRef { entity, run, history, .. } = lab.agents().nth(agent)?;
        let stage = world.get::<Stages>(entity)?.shown(activity);
        let (time, rollout) = (world.get::<StepTime>(stage)?, world.get::<Rollout>(stage));
        let (own, steps) = (&*run.agent.process, rollout.map_or(&history.trail, |rollout| &rollout.trail));
        let state = lab.experiment.world.read(world, stage, steps.back().is_some_and(|step| step.outcome.ended))?;

        let clock = world.resource::<Time<Fixed>>();
        let since = time.taken_at.map_or(f32::INFINITY, |at| (clock.elapsed() + clock.overstep() - at).as_secs_f32());
        let mut pane = Self {
            overlay: display.overlay,
            trail: Vec::from_iter(steps.iter().map(|step| Moved {
                from: own.state(step.from),
                action: step.decision.choice.action,
                explored: step.decision.choice.explored,
                chance: step.decision.draw.chance(),
                outcome: step.outcome.leading_to(own.state(step.outcome.next)),
            })),
            blend: (since / time.interval.as_secs_f32().clamp(1e-3, LONGEST_TWEEN)).min(1.0),
            since,
            activity,
            rollout,
            ..Self::still(world, agent, state, palette)
        };
        match display.substitutes.get(agent).and_then(Option::as_ref) {
            Some(other) => (pane.process, pane.table, pane.caption) = (&other.process, &other.table, &other.caption),
            None => {
                let updated = steps.back().filter(|step| step.update.is_some() && history.watched);
                pane.changed = updated.map(|step| (step.from.observation, step.decision.choice.action));
                pane.observation =
                    Some(rollout.map_or(history.shown(run), |rollout| rollout.episode.situation).observation);
                pane.shaded = display.shaded.get(agent).map_or(&[], Vec::as_slice);
            }
        }
        pane.scale = Scale::of(pane.table, lab.experiment.world.model().map_or(-1.0, |model| model.best_reward));
        pane.scale = display.substitutes.get(agent).and_then(|other| other.as_ref()?.scale).unwrap_or(pane.scale);
        Some(pane)
    }

    /// The bare world in `state`, in the colour of `agent`. Give it a `trail` and `blend` to show a history.
    pub fn still(world: &'a World, agent: usize, state: State, palette: &'static Palette) -> Self {
        let experiment = Lab::current(world).experiment;
        Self {
            world,
            experiment,
            agent,
            process: &experiment.agents[agent].process,
            table: Lab::current(world).agent(agent).table,
            caption: "value",
            scale: Scale { low: -1.0, high: 1.0 },
            overlay: Overlay::Nothing,
            state,
            trail: Vec::new(),
            blend: 1.0,
            since: f32::INFINITY,
            changed: None,
            activity: Activity::Train,
            rollout: None,
            colour: agent_colour(agent, palette),
            palette,
            observation: None,
            shaded: &[],
        }
    }

    /// The state that the stage is moving away from: `state` itself, if it is at rest.
    pub fn before(&self) -> State {
        self.trail.last().filter(|_| self.blend < 1.0).map_or(self.state, |last| last.from)
    }

    /// The last state in which the agent had a choice, if the episode has ended since.
    pub fn ended_from(&self) -> Option<State> {
        self.trail.last().filter(|last| last.outcome.ended).map(|last| last.from)
    }

    /// The row of `table` for a `state` of a finite world. Of several, as with stacked frames, the most visited.
    pub fn row(&self, state: State) -> Option<u32> {
        self.table.most_visited(self.process.finite()?.rows_of(state.index()?))
    }

    /// The row that the agent is acting on, unless its episode has ended.
    pub fn current_row(&self) -> Option<u32> {
        self.observation.or_else(|| self.row(self.state)).filter(|&row| (row as usize) < self.table.rows())
    }

    /// Whether anything is known of `row`.
    pub fn is_visited(&self, row: u32) -> bool {
        self.table.row_visits(row) > 0
    }

    /// Whether `table` is the agent's own, whose visits were really made.
    pub fn is_own(&self) -> bool {
        std::ptr::eq(self.table, Lab::current(self.world).agent(self.agent).table)
    }

    /// Hatches `rect`, if history matters in `row`.
    pub fn hatch(&self, painter: &Painter, rect: Rect, row: Option<u32>) {
        if row.and_then(|row| self.shaded.get(row as usize)) == Some(&true) {
            shapes::hatch(painter, rect, self.palette.bad.gamma_multiply(0.3));
        }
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

    /// The colour of one entry of the table, unless it was never tried.
    pub fn entry_colour(&self, row: u32, action: usize) -> Option<Color32> {
        (self.table.visits(row, action) > 0).then(|| self.value_colour(self.table.get(row, action)))
    }

    /// Asks something of the lab, as a click on the stage may.
    pub fn request(&self, request: Request) {
        self.world.resource::<Requests>().send(request);
    }
}
