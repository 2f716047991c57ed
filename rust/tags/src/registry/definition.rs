//! A tag as a designer writes it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A tag or type, under its dotted name. `{}` declares a plain tag.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct TagDefinition {
    /// What the tag means, for tooltips.
    pub description: String,
    /// Extension type: a class with a number of its own, laid over these tags. Whatever carries one has this type.
    pub members: Vec<String>,
    /// Aggregate type: whatever carries this type has all of these tags.
    pub includes: Vec<String>,
    /// Inheritance type: this is a kind of each of these types, and has all that they have, through every level.
    pub inherits: Vec<String>,
    /// Earlier names, which still lead here from content, scripts and saves. Descendants follow.
    pub renamed_from: Vec<String>,
}
