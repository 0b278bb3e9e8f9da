//! The extension module behind `import markov_lab`. A call runs a command of the command line, and keeps what it finds.
//!
//! The package in `python/markov_lab` turns Python's values into flags, and the answers into arrays and frames.

mod answer;
mod call;
mod frame;
mod recording;
mod transitions;
mod wording;
mod world;

use pyo3::{create_exception, exceptions::PyValueError, prelude::*};

use crate::files::{builtin, disk, link};

create_exception!(markov_lab, Error, PyValueError, "The lab cannot do what was asked. The message says why.");

/// The exception for a `fault`, with any flag in its message spelled as a keyword argument.
fn error(fault: impl ToString) -> PyErr {
    Error::new_err(wording::with_keywords(&fault.to_string()))
}

/// The name of each built-in scene, and the steps after which its episodes are cut short.
#[pyfunction]
fn scenes() -> Vec<(&'static str, u32)> {
    builtin::ALL.iter().map(|builtin| (builtin.name, builtin.scene().training.max_steps)).collect()
}

/// The name of the built-in scene that is the Gymnasium environment with this `id`.
#[pyfunction]
fn scene_of(id: &str) -> Option<&'static str> {
    builtin::GYMNASIUM.iter().find(|known| known.0 == id).map(|known| known.1)
}

/// The fragment of the share link of a `scene`.
#[pyfunction]
fn fragment(scene: &str) -> PyResult<String> {
    Ok(link::write(&disk::open_scene(scene).map_err(error)?.scene))
}

#[pymodule]
fn _core(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("Error", module.py().get_type::<Error>())?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<answer::Answer>()?;
    module.add_class::<world::World>()?;
    module.add_function(wrap_pyfunction!(call::call, module)?)?;
    module.add_function(wrap_pyfunction!(fragment, module)?)?;
    module.add_function(wrap_pyfunction!(recording::record, module)?)?;
    module.add_function(wrap_pyfunction!(scene_of, module)?)?;
    module.add_function(wrap_pyfunction!(scenes, module)?)?;
    module.add_function(wrap_pyfunction!(transitions::table_scene, module)?)
}
