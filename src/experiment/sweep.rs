//! Overriding a scene's agents, with one value of a setting or with every combination of several.

use super::{AgentSpec, MAX_AGENTS, Scene};
use crate::mdp::Invalid;

/// A key that [`AgentSpec::set`] knows, and the values to try for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// The key.
    pub key: String,
    /// The values, as text.
    pub values: Vec<String>,
}

impl Scene {
    /// This scene with each agent replaced by one for every combination of `axes`.
    ///
    /// Agents that come out alike are merged, and a name says what sets its agent apart.
    pub fn swept(&self, axes: &[Axis]) -> Result<Self, Invalid> {
        let combinations = axes.iter().try_fold(self.agents.len(), |count, axis| count.checked_mul(axis.values.len()));
        if combinations.is_none_or(|count| count > MAX_AGENTS) {
            return Err(Invalid::new(format!(
                "these lists make more than {MAX_AGENTS} combinations, which is the limit"
            )));
        }
        let mut variants: Vec<Variant> = Vec::new();
        for origin in &self.agents {
            for variant in self.variants(origin, axes)? {
                match variants.iter_mut().find(|known| !axes.is_empty() && alike(&known.spec, &variant.spec)) {
                    Some(twin) if twin.spec.name != origin.name => twin.merged = true,
                    Some(_) => {}
                    None => variants.push(variant),
                }
            }
        }
        let names: Vec<String> = variants.iter().map(|variant| self.name_for(variant, axes)).collect();
        let agents = variants.into_iter().zip(&names).map(|(Variant { spec, .. }, name)| {
            // Where agents merged into several groups, the swept values alone do not tell the groups apart.
            let shared = !axes.is_empty() && names.iter().filter(|other| *other == name).count() > 1;
            AgentSpec { name: if shared { format!("{} {name}", spec.name) } else { name.clone() }, ..spec }
        });
        Ok(Self { agents: agents.collect(), ..self.clone() })
    }

    fn variants(&self, origin: &AgentSpec, axes: &[Axis]) -> Result<Vec<Variant>, Invalid> {
        let mut variants = vec![Variant { spec: origin.clone(), values: Vec::new(), merged: false }];
        for axis in axes {
            let pairs =
                variants.iter().flat_map(|variant| axis.values.iter().map(move |value| (variant.clone(), value)));
            let varied = pairs.map(|(mut variant, value)| {
                variant.spec.set(&self.training, &axis.key, value)?;
                variant.values.push(value.trim().to_owned());
                Ok(variant)
            });
            variants = varied.collect::<Result<_, Invalid>>()?;
        }
        Ok(variants)
    }

    fn name_for(&self, variant: &Variant, axes: &[Axis]) -> String {
        let said = |wanted: &dyn Fn(&Axis) -> bool| -> Vec<String> {
            axes.iter()
                .zip(&variant.values)
                .filter(|(axis, _)| wanted(axis))
                .map(|(axis, value)| format!("{}={value}", axis.key))
                .collect()
        };
        let varied = said(&|axis| axis.values.len() > 1);
        let own = self.agents.iter().find(|agent| alike(agent, &variant.spec));
        match (variant.merged, varied.is_empty()) {
            (false, true) => variant.spec.name.clone(),
            (false, false) if self.agents.len() > 1 => format!("{} {}", variant.spec.name, varied.join(" ")),
            (true, true) => own.map_or_else(|| said(&|_| true).join(" "), |agent| agent.name.clone()),
            (_, false) => varied.join(" "),
        }
    }
}

#[derive(Clone)]
struct Variant {
    spec: AgentSpec,
    /// Its value on each axis.
    values: Vec<String>,
    /// Whether it stands for more than one of the scene's agents.
    merged: bool,
}

fn alike(a: &AgentSpec, b: &AgentSpec) -> bool {
    *a == AgentSpec { name: a.name.clone(), ..b.clone() }
}
