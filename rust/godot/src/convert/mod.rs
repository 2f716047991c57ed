//! Between Godot's values and the core's, through serde, so that a new field or kind needs no code here.

mod from_variant;
mod keys;
mod problems;
mod to_variant;

pub(crate) use from_variant::to_json;
pub(crate) use keys::{cached_name, forget_keys};
pub(crate) use problems::describe_problems;
pub(crate) use to_variant::to_dictionary;
