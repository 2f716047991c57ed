//! The tags that the engine gives to effects.

use crate::compile::Compiler;
use crate::definitions::{EffectType, ResourceField, ResourceOperation};
use crate::rules::ResourceId;

/// A fact about an effect, for which the engine gives it tags.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Implied {
    /// The kind of action, such as `card`.
    Origin(&'static str),
    Type(EffectType),
    /// A change to a resource. Adding a negative amount has no operation: it is no gain, and a bonus to subtracting
    /// would shrink it.
    Change(ResourceId, ResourceField, Option<ResourceOperation>),
}

impl Implied {
    pub(crate) fn type_tag(kind: EffectType) -> String {
        format!("effect.{}", kind.as_str().to_ascii_lowercase())
    }

    pub(crate) fn names(self, compiler: &Compiler) -> Vec<String> {
        match self {
            Self::Origin(origin) => vec![format!("effect.origin.{origin}")],
            Self::Type(kind) => vec![Self::type_tag(kind)],
            Self::Change(resource, field, operation) => {
                let mut names = vec![
                    format!("resource.field.{}", ["current", "minimum", "maximum"][field as usize]),
                    format!("effect.resource.{}", compiler.names.resources[resource]),
                ];
                names.extend(
                    operation.map(|operation| format!("resource.{}", ["add", "subtract", "set"][operation as usize])),
                );
                names.extend(compiler.catalog.resource_tags[resource].iter().map(|tag| format!("resource.tag.{tag}")));
                names
            }
        }
    }
}
