//! What a command tells its observers: events for scenes, accounts for players, and the trace for tools.

mod account;
mod event;
mod trace;

pub(crate) use account::{ACCOUNT_TEXTS, number_text};
pub use account::{Account, Term, TermKind};
pub use event::*;
pub use trace::*;

pub use crate::template::{Plural, Translate};
