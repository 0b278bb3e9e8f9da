//! A log of random steps in a Gymnasium environment that has no table of transitions.

use std::{collections::HashSet, path::PathBuf};

use pyo3::{
    prelude::*,
    types::{IntoPyDict, PyFloat},
};

use super::error;
use crate::files::log::{MAX_ROWS, PROPOSED_BINS};

/// Readings are put in so few bins that each state has about this many rows.
const ROWS_PER_STATE: f64 = 200.0;
/// A feature with no more different readings than this needs no bins.
const FEW_READINGS: usize = 12;

/// The values of an observation or an action by name, as the package's function gives them.
type Features<'py> = Vec<(String, Bound<'py, PyAny>)>;

/// Writes so many random `steps` in `env` to `path`, and gives the flags that read them. `observed` and `acted` turn an
/// observation and an action into their features. Readings get so many `bins`, or as many as the steps allow.
#[pyfunction]
pub fn record(
    env: &Bound<PyAny>,
    observed: &Bound<PyAny>,
    acted: &Bound<PyAny>,
    steps: usize,
    seed: u64,
    bins: Option<usize>,
    path: PathBuf,
) -> PyResult<Vec<String>> {
    if !(1..=MAX_ROWS).contains(&steps) {
        return Err(error(format!("steps must be from 1 to {MAX_ROWS}, not {steps}")));
    }
    let (py, space) = (env.py(), env.getattr("action_space")?);
    space.call_method1("seed", (seed,))?;
    let mut first = Some([("seed", seed)].into_py_dict(py)?);
    let (mut file, mut readings) = (csv::Writer::from_path(&path).map_err(error)?, Readings::default());
    let (mut now, mut episode) = (None, 0);
    for _ in 0..steps {
        py.check_signals()?;
        let (state, info): (Features, Bound<PyAny>) = match now.take() {
            Some(now) => now,
            None => {
                episode += 1;
                let (observation, info): (Bound<PyAny>, _) =
                    env.call_method("reset", (), first.take().as_ref())?.extract()?;
                (observed.call1((observation,))?.extract()?, info)
            }
        };
        let mask = info.get_item("action_mask").ok();
        let mask = mask.map(|mask| [("mask", mask.call_method1("astype", ("int8",))?)].into_py_dict(py)).transpose()?;
        let action = space.call_method("sample", (), mask.as_ref())?;
        let (observation, reward, ended, cut_short, info): (Bound<PyAny>, f64, Bound<PyAny>, Bound<PyAny>, _) =
            env.call_method1("step", (&action,))?.extract()?;
        let (ended, cut_short) = (ended.is_truthy()?, cut_short.is_truthy()?);
        let (next, action): (Features, _) = (observed.call1((observation,))?.extract()?, acted.call1((action,))?);

        if readings.names.is_empty() {
            readings.names = state.iter().map(|it| it.0.clone()).chain(["action".to_owned()]).collect();
            let next = state.iter().map(|it| format!("next_{}", it.0));
            let rest = ["reward", "ended", "cut_short", "episode"].map(str::to_owned);
            file.write_record(readings.names.iter().cloned().chain(next).chain(rest)).map_err(error)?;
        }
        if !next.iter().map(|it| &it.0).eq(state.iter().map(|it| &it.0)) || state.len() + 1 != readings.names.len() {
            return Err(error("the observations do not all have the same features"));
        }
        let values = || state.iter().map(|it| &it.1).chain([&action]);
        readings.note(values());
        let cells = values().chain(next.iter().map(|it| &it.1)).map(ToString::to_string);
        let rest = [reward.to_string(), ended.to_string(), cut_short.to_string(), episode.to_string()];
        file.write_record(cells.chain(rest)).map_err(error)?;
        now = (!ended && !cut_short).then_some((next, info));
    }
    file.flush()?;
    Ok(readings.flags(steps, bins))
}

/// The columns of the state and then the action, and the first different real numbers in each.
#[derive(Default)]
struct Readings {
    names: Vec<String>,
    seen: Vec<HashSet<u64>>,
}

impl Readings {
    fn note<'a, 'py: 'a>(&mut self, values: impl Iterator<Item = &'a Bound<'py, PyAny>>) {
        self.seen.resize(self.names.len(), HashSet::new());
        for (seen, value) in self.seen.iter_mut().zip(values).filter(|it| it.0.len() <= FEW_READINGS) {
            seen.extend(value.cast::<PyFloat>().ok().map(|number| number.value().to_bits()));
        }
    }

    fn flags(&self, steps: usize, bins: Option<usize>) -> Vec<String> {
        let real =
            Vec::from_iter(self.names.iter().zip(&self.seen).filter(|it| it.1.len() > FEW_READINGS).map(|it| it.0));
        let allowed = libm::pow(steps as f64 / ROWS_PER_STATE, 1.0 / real.len().max(1) as f64) as usize;
        let bins = bins.unwrap_or(allowed.clamp(2, PROPOSED_BINS));
        let state = &self.names[..self.names.len() - 1];
        let columns = state
            .iter()
            .flat_map(|name| [format!("--state-column={name}"), format!("--next-state-column=next_{name}")]);
        let roles = ["action", "reward", "ended", "cut_short", "episode"]
            .map(|name| format!("--{}-column={name}", name.replace('_', "-")));
        let certain = ["--time-column=none", "--lookalikes=keep", "--totals=keep"].map(str::to_owned);
        columns.chain(roles).chain(certain).chain(real.iter().map(|name| format!("--bins={name}={bins}"))).collect()
    }
}
