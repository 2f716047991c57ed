//! Named effects, which `package/named` writes out before anything is compiled.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::package::MAX_ARGUMENTS;
use crate::table::Name;

/// A short name for one or more effects, which is then written as `{ "name": value }`.
#[derive(schemars::JsonSchema)]
#[expect(dead_code, reason = "only its schema is used: expansion reads the JSON, which knows its places")]
pub(crate) struct NamedEffectDefinition {
    /// A clause for generated text, in which `{argument}` stands for an argument. Leave it out to have the text written
    /// from the effects.
    description: Option<String>,
    /// What else may stand beside the name, each with its default. If the default is null, the field that the argument
    /// fills is left out unless it is given.
    #[serde(default)]
    #[schemars(extend("maxProperties" = MAX_ARGUMENTS))]
    arguments: BTreeMap<String, Value>,
    /// The effects that it stands for, short or long. In them, `$` and the name is the value beside the name, and
    /// `$argument` is an argument.
    #[schemars(length(min = 1, max = 256))]
    effects: Vec<Value>,
}

/// The use of a named effect that an effect was written out from.
#[derive(Debug, serde::Deserialize)]
pub(crate) struct Call {
    pub name: Name,
    pub description: Option<Name>,
    /// If there is a description: the numbers and texts among the arguments, the value beside the name included,
    /// and `true` for each field that was written beside it.
    #[serde(default)]
    pub arguments: BTreeMap<Name, Value>,
}

impl Call {
    /// Whether the use has this field, or its twin such as `repeatFormula`. The description cannot know of it then.
    pub(crate) fn is_beside(&self, field: &str) -> bool {
        self.arguments.iter().any(|(name, value)| value.is_boolean() && name.starts_with(field))
    }
}
