//! What the diagram is about: a model, a state in it, a policy, and their values.

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
};

use bevy::prelude::Entity;
use bevy_egui::egui::Context;

use crate::{
    experiment::{NamedPolicy, resolve},
    learn::{Process, QTable},
    mdp::{Model, State, States},
    plan::{Policy, Values},
    ui::{
        context::PanelContext,
        planning::{
            gamma,
            solution::{self, Solution},
        },
    },
    worlds::table::{Place, Table},
};

pub struct Subject {
    /// The world's model or, for a table, that of all its listed states.
    pub model: Arc<Model>,
    /// The state at the top of the diagram. It offers an action.
    pub state: u32,
    /// The action at the top of a diagram for Q. It is legal in `state`.
    pub action: usize,

    policy: Policy,
    /// What the scene said of `policy`.
    named_policy: NamedPolicy,
    states_by_name: OnceLock<HashMap<String, u32>>,
    scene: Entity,
    world_model: Arc<Model>,
    /// For a table, the place and the name behind each state.
    places: Option<(States<Place>, Vec<String>)>,
    optimal: bool,
    solution: Option<Solution>,
    table: OnceLock<Option<(Arc<Process>, QTable)>>,
}

impl Subject {
    /// The subject for the scene as it is now. It keeps as much of the `earlier` one as still makes sense.
    pub fn follow(earlier: Option<Self>, cx: &PanelContext) -> Option<Self> {
        let current = cx.lab().experiment.world.model()?;
        match earlier {
            Some(earlier) if Arc::ptr_eq(&earlier.world_model, current) => Some(earlier),
            earlier => Self::new(cx, current, earlier),
        }
    }

    /// Starts solving again if the model, policy, discount or equation has changed, and says whether it has.
    pub fn refresh_values(&mut self, cx: &PanelContext, optimal: bool) -> bool {
        let (named, gamma) = (&cx.lab().scene().policy, gamma(cx));
        if self.named_policy != *named {
            (self.policy, self.named_policy, self.solution) = (self.resolve(named), named.clone(), None);
        }
        let is_stale =
            self.optimal != optimal || !self.solution.as_ref().is_some_and(|it| it.is_for(&self.model, gamma));
        if is_stale {
            self.solution = Some(Solution::new(&self.model, gamma, (!optimal).then(|| self.policy.clone())));
            (self.optimal, self.table) = (optimal, OnceLock::new());
        }
        is_stale
    }

    fn new(cx: &PanelContext, world_model: &Arc<Model>, earlier: Option<Self>) -> Option<Self> {
        let lab = cx.lab();
        let whole = lab.experiment.world.downcast::<Table>().and_then(|compiled| {
            let (model, places) = compiled.rule.whole_model().ok()?;
            Some((Arc::new(model), (places, compiled.rule.spec.states.names().map(str::to_owned).collect())))
        });
        let (model, places) = whole.map_or((world_model.clone(), None), |(model, places)| (model, Some(places)));
        let state = model.starts().find(|start| start.0 > 0.0)?.1;
        let mut subject = Self {
            policy: Policy::uniform(&model),
            named_policy: NamedPolicy::new(),
            states_by_name: OnceLock::new(),
            action: model.legal(state).iter().next()?,

            scene: lab.entity,
            world_model: world_model.clone(),
            optimal: false,
            solution: None,
            table: OnceLock::new(),
            model,
            state,
            places,
        };
        // A slider recompiles the world. A table's states keep their numbers, and others are found by their features.
        let Some(earlier) = earlier.filter(|earlier| earlier.scene == lab.entity) else { return Some(subject) };
        let (new, old) = (subject.model.clone(), &earlier.model);
        let is_same =
            |own: u32, other: u32| new.features(own) == old.features(other) && new.legal(own) == old.legal(other);
        subject.action = earlier.action;
        subject.pick((0..new.states() as u32).find(|&own| is_same(own, earlier.state)).unwrap_or(state));
        Some(subject)
    }

    /// The policy that `named` describes.
    fn resolve(&self, named: &NamedPolicy) -> Policy {
        let model = &self.model;
        let acting = (0..model.states() as u32).filter(|&state| !model.legal(state).is_empty());
        let states = self.states_by_name.get_or_init(|| acting.map(|state| (self.name(state), state)).collect());
        resolve(named, model, |name| states.get(name).copied())
    }

    /// Puts `state` at the top, if it offers an action.
    pub fn pick(&mut self, state: u32) {
        let legal = if (state as usize) < self.model.states() { self.model.legal(state) } else { return };
        if let Some(first) = legal.iter().next() {
            (self.state, self.action) = (state, if legal.contains(self.action) { self.action } else { first });
        }
    }

    /// How `state` reads.
    pub fn name(&self, state: u32) -> String {
        self.places
            .as_ref()
            .map_or_else(|| self.model.label(state), |(places, names)| names[places.get(state).0 as usize].clone())
    }

    /// Whether the terminal `state` is one that a table lists, and so has a name of its own.
    pub fn is_named_end(&self, state: u32) -> bool {
        self.places.as_ref().is_some_and(|(places, _)| self.model.legal(places.get(state).0).is_empty())
    }

    /// The number here of the world's own `state`.
    pub fn own_state(&self, cx: &PanelContext, state: u32) -> u32 {
        let compiled = cx.lab().experiment.world.downcast::<Table>().filter(|_| self.places.is_some());
        let is_known = (state as usize) < self.world_model.states();
        compiled
            .filter(|_| is_known)
            .and_then(|compiled| compiled.typed(State::Finite(state)))
            .map_or(state, |place| place.0)
    }

    /// The world's own number for `state`, if an episode can reach it.
    pub fn world_state(&self, cx: &PanelContext, state: u32) -> Option<u32> {
        match self.places.as_ref().zip(cx.lab().experiment.world.downcast::<Table>()) {
            Some(((places, _), compiled)) => compiled.untyped(places.get(state), false)?.index(),
            None => Some(state),
        }
    }

    /// The policy of the expectation equations.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Does a frame's work on the values.
    pub fn solve(&mut self, context: &Context) {
        self.solution.iter_mut().for_each(|solution| solution.advance(context));
    }

    /// The values. Failing that, what to say instead, and whether it is a fault.
    pub fn values(&self) -> Result<&Values, (String, bool)> {
        match self.solution.as_ref().and_then(Solution::result) {
            Some(result) => result.map_err(|cause| (format!("No values: {}.", solution::reason(&cause)), true)),
            None => Err(("Solving…".to_owned(), false)),
        }
    }

    /// The values as a table that the world's view can draw.
    pub fn table(&self, cx: &PanelContext) -> Option<(&Process, &QTable)> {
        let values = self.values().ok()?;
        let made = self.table.get_or_init(|| {
            let process = solution::whole_process(cx.lab().experiment)?;
            let summary = |state: u32| {
                let state = self.own_state(cx, state);
                let marked = if self.optimal { values.best(&self.model, state) } else { self.policy.likeliest(state) };
                (values.v(state), marked)
            };
            let table = solution::table(
                &process,
                |state, action| values.q(&self.model, self.own_state(cx, state), action),
                summary,
            );
            Some((process, table))
        });
        made.as_ref().map(|(process, table)| (&**process, table))
    }
}
