//! Counted, hierarchical gameplay tags, with queries, rules, tracks and sync.
//!
//! There are two layers. [`TagRegistry`], [`TagCounts`], [`TagQuery`] and [`TagRules`] are plain values and pure
//! questions, for an engine that keeps its own state. [`TagHolder`] composes them with grants and tracks into the
//! tags of one unit in a real-time game.
//!
//! ```
//! use cardwright_tags::{TagCounts, TagRegistry};
//!
//! let mut registry = TagRegistry::default();
//! let heavy = registry.register("state.stun.heavy")?;
//! let stun = registry.require("state.stun")?;
//! let mut tags = TagCounts::default();
//! tags.add(&registry, heavy)?;
//! assert!(tags.has(stun) && !tags.has_exact(stun));
//! # Ok::<(), cardwright_tags::TagError>(())
//! ```

mod counts;
mod error;
mod format;
mod holder;
mod library;
#[doc(hidden)]
pub mod likeness;
#[doc(hidden)]
pub mod magnitude;
mod mask;
mod query;
mod registry;
mod rules;
mod source;
mod sync;
mod track;
mod values;

pub use counts::{TagChange, TagCounts};
pub use error::{TagError, TagErrorCode};
pub use holder::{TagCall, TagEnding, TagEvent, TagHandle, TagHolder, TagOrigin, TagPlayback, TagPlayed, TagSave};
pub use library::{TagFile, TagLibrary};
pub use magnitude::Magnitude;
pub use mask::{TagFlip, TagId, TagMask};
pub use query::{
    TagConditionDefinition, TagFailure, TagFailureReason, TagNumberDefinition, TagQuery, TagQueryDefinition,
    TagRelation,
};
pub use registry::{TagDefinition, TagRegistry};
pub use rules::{
    TagDisplacement, TagMemories, TagReach, TagRefusal, TagRefusalReason, TagRuleDefinition, TagRuleId, TagRules,
    TagTimers, TagTrigger,
};
pub use source::{TagCarrier, TagNumbers, TagSource, TagSubject, TagView};
pub use sync::{TagDetail, TagReceiver, TagReplica, TagSender, TagStream};
pub use track::{TagPace, TagTrack, TagTrackDefinition, TagTrackId};
pub use values::{TagValueChange, TagValues};
