//! The names in a table: numbering them, finding them, and placing a fault by them.

use indexmap::IndexSet;

use crate::mdp::{Invalid, unknown_name};

/// A set of names that numbers them in order.
pub(super) type Names<'a> = IndexSet<&'a str, foldhash::fast::FixedState>;

/// A fault under `key`, at the end of these `names`. A name given twice in a row means its second appearance.
pub(super) fn fault(key: &str, names: &[&str], cause: impl Into<String>) -> Invalid {
    names.iter().rfold(Invalid::new(cause), |fault, name| fault.within_text(name)).within(key)
}

/// The place of the state called `name`, or else what to say.
pub(super) fn find(states: &Names, name: &str) -> Result<usize, String> {
    states.get_index_of(name).ok_or_else(|| unknown_name("unknown state `{name}`", name, states.iter().copied()))
}
