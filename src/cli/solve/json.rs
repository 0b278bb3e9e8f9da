//! Exact values as JSON. Each state is written as it is worked out, since a tree of them all costs more than solving.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Answer;

#[derive(Serialize)]
struct Object<'a> {
    scene: &'a str,
    policy: &'a str,
    sweeps: Option<u64>,
    last_change: Option<f64>,
    gamma: f64,
    start_value: f64,
    best_within_limit: Option<Value>,
    states: States<'a>,
}

#[derive(Serialize)]
struct StateObject<'a> {
    state: &'a str,
    value: f64,
    q: ByAction<'a>,
    greedy: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy: Option<ByAction<'a>>,
}

/// A number for each of some actions.
struct ByAction<'a>(Vec<(&'a str, f64)>);

impl Serialize for ByAction<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

struct States<'a>(&'a Answer);

impl Serialize for States<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Answer { listed, values, policy, .. } = self.0;
        let (model, name) = (&listed.model, |action: usize| &*listed.model.description.actions[action]);
        serializer.collect_seq(listed.states.iter().map(|&(state, ref label)| StateObject {
            state: label,
            value: values.v(state),
            q: ByAction(model.legal(state).iter().map(|it| (name(it), values.q(model, state, it))).collect()),
            greedy: self.0.best(state),
            policy: policy.as_ref().map(|it| ByAction(it.taken(state).map(|it| (name(it.0), it.1)).collect())),
        }))
    }
}

impl Answer {
    pub(super) fn object<'a>(&'a self, scene: &'a str) -> impl Serialize + 'a {
        Object {
            scene,
            policy: &self.name,
            sweeps: self.sweeps.map(|sweeps| sweeps.0),
            last_change: self.sweeps.map(|sweeps| sweeps.1),
            gamma: self.values.gamma,
            start_value: self.values.start(&self.listed.model),
            best_within_limit: self.optimum.map(|(limit, best)| {
                json!({ "max_steps": limit.steps, "max_hits": limit.hits, "success_rate": best.success_rate, "mean_return": best.mean_return })
            }),
            states: States(self),
        }
    }
}
