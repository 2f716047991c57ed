//! A deterministic, data-driven rules engine for card combat.
//!
//! [`Content`] compiles JSON packages. A [`Session`] plays one run of it through [`Command`]s, each of which either
//! happens whole and returns its [`Event`]s, or fails and changes nothing.

// Each module depends only on those above it.
mod problem;

mod glossary;

mod table;

mod template;

mod message;

mod error;

mod formula;

pub mod json;

pub mod package;

mod calculation;

mod random;

mod definitions;

mod rules;

mod compile;

mod state;

pub mod deck;

pub mod record;

mod query;

mod execute;

mod engine;

mod text;

pub mod view;

mod content;

mod mods;

mod storage;

pub mod index;

mod session;

pub mod profile;

pub mod sim;

pub mod network;
pub mod scenario;
pub mod seat;

pub mod edit;

pub use calculation::{
    Allocation, AllocationMode, Conversion, MidpointRounding, Operation, RemainderAllocation, Rounding, Sign,
    StageScope,
};
pub use cardwright_tags::Magnitude;
use cardwright_tags::magnitude;
pub use content::{Content, WeakContent};
pub use error::{Blocker, Error, ErrorCode};
pub use message::Message;
pub use mods::{MAX_MODS, Mod};
pub use problem::{Problem, Severity};
pub use record::{Event, EventKind};
#[cfg(debug_assertions)]
pub use rules::without_passes;
pub use rules::{SourceKind, Store};
pub use session::{Command, Divergence, JournalEntry, Migration, Placement, Record, Session, SharedRun, StartOptions};
pub use state::Outcome;
pub use table::Name;
