//! Counted, hierarchical gameplay tags.

mod counts;
mod error;
mod mask;
mod query;
mod registry;

pub use counts::{TagChange, TagCounts, TagSource};
pub use error::{TagError, TagErrorCode};
pub use mask::{TagFlip, TagId, TagMask};
pub use query::{TagConditionDefinition, TagFailure, TagFailureReason, TagQuery, TagQueryDefinition};
pub use registry::{TagDefinition, TagRegistry};
