//! A script's arguments, checked.

use cardwright_core::{Command, StartOptions};
use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use super::deck::DeckLoadout;
use super::fault::Fault;
use crate::convert::to_json;

/// From here on, a float may stand for a number that has lost digits.
const FIRST_INEXACT_FLOAT: f64 = (1u64 << 53) as f64;

pub(super) fn command(value: &Variant) -> Result<Command, Fault> {
    let refusal = |reason: String| Fault::argument(format!("that is not a command: {reason}"));
    match to_json(value).map_err(refusal)? {
        fields @ Value::Object(_) => Ok(Command::from_json(&fields)?),
        _ => Err(refusal("it must be a Dictionary with a `type`".to_owned())),
    }
}

/// A card's instance, or a choice's candidate.
pub(super) fn number(argument: &str, value: i64) -> Result<u32, Fault> {
    u32::try_from(value)
        .map_err(|_| Fault::argument(format!("`{argument}` must be from 0 to {}, not {value}", u32::MAX)))
}

/// An id where an empty one means none.
pub(super) fn optional(id: &StringName) -> Option<String> {
    (!id.is_empty()).then(|| id.to_string())
}

pub(super) fn seed(value: &Variant) -> Result<u64, Fault> {
    let is_exact = |float: &f64| float.fract() == 0.0 && (0.0..FIRST_INEXACT_FLOAT).contains(float);
    let seed = match to_json(value) {
        Ok(Value::String(digits)) => digits.parse().ok(),
        Ok(Value::Number(number)) => number.as_u64().or(number.as_f64().filter(is_exact).map(|float| float as u64)),
        _ => None,
    };
    seed.ok_or_else(|| {
        Fault::argument(format!("the seed must be an int or decimal text from 0 to {}, not `{value}`", u64::MAX))
    })
}

/// A `Dictionary` argument that may be left out. gdext gives defaults only to types that a callee cannot change.
#[derive(Clone, Debug, Default)]
pub(super) struct Options(VarDictionary);

impl Options {
    pub(super) fn for_start(&self) -> Result<StartOptions, Fault> {
        let mut fields = self.0.duplicate_shallow();
        let resource = fields.get("loadout").and_then(|value| value.try_to::<Gd<DeckLoadout>>().ok());
        if resource.is_some() {
            fields.remove("loadout");
        }
        let mut options = to_json(&fields.to_variant())
            .and_then(|fields| StartOptions::deserialize(with_integers(fields)).map_err(|error| error.to_string()))
            .map_err(|reason| Fault::argument(format!("`options` is wrong: {reason}")))?;
        if let Some(resource) = resource {
            options.loadout = Some(resource.bind().fields().written()?);
        }
        Ok(options)
    }
}

/// Godot's JSON turns every number into a float.
fn with_integers(value: Value) -> Value {
    let whole = value.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < FIRST_INEXACT_FLOAT);
    match value {
        Value::Array(items) => items.into_iter().map(with_integers).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (key, with_integers(value))).collect(),
        other => whole.map_or(other, |whole| (whole as i64).into()),
    }
}

// SAFETY: the one default is empty and made read-only here, so no caller can change it for another.
#[expect(unsafe_code, reason = "the only way to give a Dictionary parameter a default")]
unsafe impl GodotImmutable for Options {
    fn into_runtime_immutable(self) -> Self {
        Self(self.0.into_read_only())
    }
}

impl GodotConvert for Options {
    type Via = VarDictionary;

    fn godot_shape() -> GodotShape {
        VarDictionary::godot_shape()
    }
}

impl ToGodot for Options {
    type Pass = ByValue;

    fn to_godot(&self) -> VarDictionary {
        self.0.clone()
    }
}

impl FromGodot for Options {
    fn try_from_godot(fields: VarDictionary) -> Result<Self, ConvertError> {
        Ok(Self(fields))
    }
}
