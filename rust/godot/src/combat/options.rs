//! The `options` that methods take as a Dictionary.

use std::ops::RangeInclusive;

use cardwright_core::StartOptions;
use cardwright_core::sim::{Bot, MAX_EFFORT, Settings};
use godot::builtin::AnyDictionary;
use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use super::arguments::{self, FIRST_INEXACT_FLOAT};
use super::deck::DeckLoadout;
use super::fault::Fault;
use crate::convert::to_json;

/// A `Dictionary` argument, typed or not, that may be left out. gdext gives defaults only to types that a callee cannot change.
#[derive(Clone, Debug)]
pub(crate) struct Options(AnyDictionary);

impl Default for Options {
    fn default() -> Self {
        Self(VarDictionary::new().upcast_any_dictionary())
    }
}

impl Options {
    pub(super) fn for_start(&self) -> Result<StartOptions, Fault> {
        let mut fields = untyped(&self.0);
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

/// A copy that takes any key and any value.
fn untyped(fields: &AnyDictionary) -> VarDictionary {
    let mut copy = VarDictionary::new();
    fields.iter_shared().for_each(|(key, value)| copy.set(&key, &value));
    copy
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
    type Via = AnyDictionary;

    fn godot_shape() -> GodotShape {
        AnyDictionary::godot_shape()
    }
}

impl ToGodot for Options {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyDictionary {
        self.0.clone()
    }
}

impl FromGodot for Options {
    fn try_from_godot(fields: AnyDictionary) -> Result<Self, ConvertError> {
        Ok(Self(fields))
    }
}

/// A Dictionary whose keys are known, and are taken out one by one.
pub(super) struct Keys(VarDictionary);

impl Keys {
    pub(super) fn of(fields: &AnyDictionary, known: &[&str]) -> Result<Self, Fault> {
        match fields.keys_shared().find(|key| !known.contains(&key.to_string().as_str())) {
            Some(key) => Err(Fault::argument(format!("there is no option `{key}`; there are {}", known.join(", ")))),
            None => Ok(Self(untyped(fields))),
        }
    }

    /// Null counts as left out.
    pub(super) fn take<T: FromGodot>(&mut self, key: &str, kind: &str) -> Result<Option<T>, Fault> {
        let wrong = |value: &Variant| Fault::argument(format!("`{key}` must be {kind}, not `{value}`"));
        self.value(key).map(|value| value.try_to().map_err(|_| wrong(&value))).transpose()
    }

    pub(super) fn value(&mut self, key: &str) -> Option<Variant> {
        self.0.remove(key).filter(|value| !value.is_nil())
    }

    pub(super) fn text(&mut self, key: &str) -> Result<Option<String>, Fault> {
        match self.value(key) {
            Some(value) if !matches!(value.get_type(), VariantType::STRING | VariantType::STRING_NAME) => {
                Err(Fault::argument(format!("`{key}` must be text, not `{value}`")))
            }
            value => Ok(value.map(|value| value.to_string())),
        }
    }

    pub(super) fn whole(&mut self, key: &str, range: RangeInclusive<u64>) -> Result<Option<u64>, Fault> {
        let read = |value: Variant| {
            arguments::whole(&value)
                .and_then(|number| u64::try_from(number).ok())
                .filter(|number| range.contains(number))
                .ok_or_else(|| {
                    let (least, most) = (range.start(), range.end());
                    Fault::argument(format!("`{key}` must be a whole number from {least} to {most}, not `{value}`"))
                })
        };
        self.value(key).map(read).transpose()
    }

    /// Reads `bot`, `effort` and `seed` over what `settings` has.
    pub(super) fn bot(&mut self, settings: &mut Settings) -> Result<(), Fault> {
        settings.bot = self.text("bot")?.map_or(Ok(settings.bot), |name| name.parse::<Bot>())?;
        settings.effort = self.whole("effort", 1..=MAX_EFFORT.into())?.map_or(settings.effort, |effort| effort as u32);
        settings.seed = self.value("seed").map_or(Ok(settings.seed), |seed| arguments::seed(&seed))?;
        Ok(())
    }

    /// What is left.
    pub(super) fn into_fields(self) -> VarDictionary {
        self.0
    }

    /// What is left, as the options of `CombatSession.start()`.
    pub(super) fn start_options(self) -> Result<StartOptions, Fault> {
        Options(self.0.upcast_any_dictionary()).for_start()
    }
}
