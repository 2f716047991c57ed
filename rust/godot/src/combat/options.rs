//! The `options` that methods take as a Dictionary.

use std::ops::RangeInclusive;

use cardwright_core::StartOptions;
use cardwright_core::deck::Loadout;
use cardwright_core::sim::{Bot, MAX_EFFORT, Settings};
use godot::builtin::AnyDictionary;
use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use serde::de::DeserializeOwned;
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
    pub(super) const START_KEYS: [&str; 6] =
        ["loadout", "decks", "difficulty", "modifiers", "excluded_cards", "excluded_relics"];

    pub(super) fn for_start(&self) -> Result<StartOptions, Fault> {
        let mut fields = untyped(&self.0);
        let (first, decks) = (fields.remove("loadout"), fields.remove("decks"));
        let mut options: StartOptions = deserialize("options", &fields.to_variant())?;
        options.loadout = first.filter(|deck| !deck.is_nil()).map(|deck| loadout("loadout", &deck)).transpose()?;
        if let Some(decks) = decks.filter(|decks| !decks.is_nil()) {
            let wrong = |_| Fault::argument("`decks` maps hero ids to decks".to_owned());
            for (hero, deck) in decks.try_to::<AnyDictionary>().map_err(wrong)?.iter_shared() {
                options.decks.insert(hero.to_string(), loadout("decks", &deck)?);
            }
        }
        Ok(options)
    }

    /// The search bot, unless they name another.
    pub(super) fn for_bot(&self) -> Result<Settings, Fault> {
        let mut settings = Settings::default();
        settings.bot = Bot::Search;
        Keys::of(&self.0, &["bot", "effort", "seed"])?.bot(&mut settings)?;
        Ok(settings)
    }
}

/// A `DeckLoadout`, a deck code, or a loadout's fields.
pub(super) fn loadout(key: &str, value: &Variant) -> Result<Loadout, Fault> {
    match value.try_to::<Gd<DeckLoadout>>() {
        Ok(resource) => resource.bind().fields().written(),
        _ if value.get_type() == VariantType::STRING => Ok(Loadout::from_code(&value.to_string())?),
        _ => deserialize(key, value),
    }
}

fn deserialize<T: DeserializeOwned>(key: &str, value: &Variant) -> Result<T, Fault> {
    to_json(value)
        .and_then(|fields| T::deserialize(with_integers(fields)).map_err(|error| error.to_string()))
        .map_err(|reason| Fault::argument(format!("`{key}` is wrong: {reason}")))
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

    pub(super) fn number(&mut self, key: &str) -> Result<Option<f64>, Fault> {
        self.value(key).map(|value| deserialize(key, &value)).transpose()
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
