//! Between Godot's values and the core's, through serde, so that a new field or kind needs no code here.

mod from_variant;
mod problems;
mod strings;
mod to_variant;

pub(crate) use from_variant::to_json;
pub(crate) use problems::describe_problems;
pub(crate) use strings::{cached_name, forget_strings, keep_strings};
pub(crate) use to_variant::{to_dictionary, to_variant};
