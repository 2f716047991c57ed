//! A query as a designer writes it.

use std::fmt;

use schemars::JsonSchema;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize, de};

use super::TagNumberDefinition;

/// A question about tags and values: one name, a list that must all hold, or a condition.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum TagQueryDefinition {
    /// This tag is present, itself or through another.
    Tag(String),
    /// All of these hold.
    All(Vec<TagQueryDefinition>),
    /// Every part of this condition holds.
    Condition(Box<TagConditionDefinition>),
}

/// The long form of a query. Every part that is written must hold.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct TagConditionDefinition {
    /// Each of these holds.
    pub all: Vec<TagQueryDefinition>,
    /// At least one of these holds.
    pub any: Vec<TagQueryDefinition>,
    /// None of these holds.
    pub none: Vec<TagQueryDefinition>,
    /// The tag to count. With no bound, it must be present.
    pub tag: Option<String>,
    /// Count only additions of `tag` itself.
    pub exact: bool,
    /// The number to compare: that on this tag or, as `effect.<name>`, one that the action or effect carries.
    pub value: Option<String>,
    /// The lowest count of `tag`, or the lowest `value`, that passes.
    pub at_least: Option<TagNumberDefinition>,
    /// The highest count of `tag`, or the highest `value`, that passes.
    pub at_most: Option<TagNumberDefinition>,
    /// The `value` must be greater than this.
    pub above: Option<TagNumberDefinition>,
    /// The `value` must be less than this.
    pub below: Option<TagNumberDefinition>,
}

/// The query that everything matches.
impl Default for TagQueryDefinition {
    fn default() -> Self {
        Self::All(Vec::new())
    }
}

// Written out because `untagged` would replace the error for a misspelt field with "no variant matched".
impl<'de> Deserialize<'de> for TagQueryDefinition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(QueryVisitor)
    }
}

struct QueryVisitor;

impl<'de> de::Visitor<'de> for QueryVisitor {
    type Value = TagQueryDefinition;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a tag name, a list of queries, or an object with `all`, `any`, `none`, `tag` or `value`")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        Ok(TagQueryDefinition::Tag(name.to_owned()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(TagQueryDefinition::All)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
        Box::deserialize(MapAccessDeserializer::new(fields)).map(TagQueryDefinition::Condition)
    }
}
