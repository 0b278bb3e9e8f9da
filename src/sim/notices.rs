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
    /// Whether what failed was an edit. Such a notice also goes when a later edit succeeds.
    is_refusal: bool,
}

/// The message on show, if any. A new one replaces the last.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Notices(pub Option<Notice>);

impl Notices {
    /// Says that something was done.
    pub fn tell(&mut self, text: impl Display) {
        self.0 = Some(Notice { text: text.to_string(), is_error: false, is_refusal: false });
    }

    /// Says why something was not done.
    pub fn fail(&mut self, cause: impl Display) {
        self.0 = Some(Notice { text: cause.to_string(), is_error: true, is_refusal: false });
    }

    /// Says why an edit was not made.
    pub fn refuse(&mut self, cause: impl Display) {
        self.0 = Some(Notice { text: format!("That change was not made: {cause}"), is_error: true, is_refusal: true });
    }

    /// Whether the message on show is about an edit that was not made.
    pub fn shows_refusal(&self) -> bool {
        self.0.as_ref().is_some_and(|notice| notice.is_refusal)
    }

    /// Takes down the message about an edit that was not made, if that is on show.
    pub fn drop_refusal(&mut self) {
        self.0.take_if(|notice| notice.is_refusal);
    }
}
