//! Messages for the person at the window.

use std::fmt::Display;

use bevy::prelude::*;

/// One message.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    /// What it says.
    pub text: String,
    /// Whether something failed. Such a notice stays until it is dismissed.
    pub is_error: bool,
}

/// The message on show, if any. A new one replaces the last.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Notices(pub Option<Notice>);

impl Notices {
    /// Says that something was done.
    pub fn tell(&mut self, text: impl Display) {
        self.0 = Some(Notice { text: text.to_string(), is_error: false });
    }

    /// Says why something was not done.
    pub fn fail(&mut self, cause: impl Display) {
        self.0 = Some(Notice { text: cause.to_string(), is_error: true });
    }
}
