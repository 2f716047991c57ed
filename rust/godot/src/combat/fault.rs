//! What went wrong in a call, as a value. A panic becomes one too.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::LocalKey;

use cardwright_core::deck::DeckProblem;
use cardwright_core::{Blocker, Error, ErrorCode, Message, Problem};
use godot::prelude::*;
use serde::Serialize;

/// The core's error, with more codes: a deck's problems, and `internal_error`.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Fault {
    pub(super) code: &'static str,
    pub(super) message: String,
    pub(super) place: Option<Box<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) blocker: Option<Box<Blocker>>,
    #[serde(skip)]
    wording: Option<Box<Message>>,
}

impl Fault {
    pub(super) fn new(code: &'static str, message: String) -> Self {
        Self { code, message, place: None, blocker: None, wording: None }
    }

    /// The message in the player's language. The caller must hold no lock.
    pub(super) fn translated(&self) -> String {
        self.wording.as_ref().map_or_else(|| self.message.clone(), |wording| wording.text(super::text::language()))
    }

    pub(super) fn argument(message: String) -> Self {
        Error::new(ErrorCode::InvalidCommand, message).into()
    }

    pub(super) fn no_threads(error: std::io::Error) -> Self {
        Self::new("no_threads", format!("a thread cannot be started: {error}"))
    }

    pub(super) fn in_file(self, path: &str) -> Problem {
        Problem::in_file(path, self.code, self.message)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let wording = Some(Box::new(error.wording()));
        Self {
            code: error.code.as_str(),
            message: error.message,
            place: error.place.map(Into::into),
            blocker: error.blocker,
            wording,
        }
    }
}

impl From<DeckProblem> for Fault {
    fn from(problem: DeckProblem) -> Self {
        Self { wording: Some(problem.wording), ..Self::new(problem.code, problem.message) }
    }
}

/// Runs a call's work. Without this, a script would get an arbitrary value from a method that panicked.
pub(super) fn guard<T>(work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let message = format!("this is a fault in Cardwright: {}", cause.unwrap_or("it panicked"));
        Err(Fault::new("internal_error", message))
    })
}

thread_local! {
    static OPEN_FAULT: RefCell<String> = const { RefCell::new(String::new()) };
    static READ_FAULT: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Why this thread's last call of one kind returned nothing.
pub(super) struct LastFault(&'static LocalKey<RefCell<String>>);

pub(super) static OPENING: LastFault = LastFault(&OPEN_FAULT);
pub(super) static READING: LastFault = LastFault(&READ_FAULT);

impl LastFault {
    /// The guarded work's value, or else null or an empty one.
    pub(super) fn attempt<T: Default>(&self, work: impl FnOnce() -> Result<T, Fault>) -> T {
        let outcome = guard(work);
        self.0.set(match &outcome {
            Ok(_) => String::new(),
            Err(Fault { code, message, place: None, .. }) => format!("{code}: {message}"),
            Err(Fault { code, message, place: Some(place), .. }) => format!("{code}: {message} (at {place})"),
        });
        outcome.unwrap_or_default()
    }

    pub(super) fn text(&self) -> GString {
        self.0.with_borrow(|text| text.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_empty_value_and_a_reason() {
        assert!(!READING.attempt::<bool>(|| panic!("planted")));
        assert_eq!(READ_FAULT.take(), "internal_error: this is a fault in Cardwright: planted");
    }
}
