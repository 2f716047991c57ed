//! The options of a simulation, and of a bot's advice.

use std::ops::RangeInclusive;

use cardwright_core::sim::{Bot, MAX_EFFORT, Settings};
use godot::prelude::*;

use crate::combat::arguments::{self, Options};
use crate::combat::fault::Fault;

/// A Dictionary whose keys are known, and are taken out one by one.
pub(in crate::combat) struct Keys(VarDictionary);

impl Keys {
    pub(in crate::combat) fn of(fields: &VarDictionary, known: &[&str]) -> Result<Self, Fault> {
        match fields.keys_shared().find(|key| !known.contains(&key.to_string().as_str())) {
            Some(key) => Err(Fault::argument(format!("there is no option `{key}`; there are {}", known.join(", ")))),
            None => Ok(Self(fields.duplicate_shallow())),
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
            arguments::seed(&value).ok().filter(|number| range.contains(number)).ok_or_else(|| {
                let (least, most) = (range.start(), range.end());
                Fault::argument(format!("`{key}` must be a whole number from {least} to {most}, not `{value}`"))
            })
        };
        self.value(key).map(read).transpose()
    }

    /// Reads `bot`, `effort` and `seed` over what `settings` has.
    pub(in crate::combat) fn bot(&mut self, settings: &mut Settings) -> Result<(), Fault> {
        settings.bot = self.text("bot")?.map_or(Ok(settings.bot), |name| name.parse::<Bot>())?;
        settings.effort = self.whole("effort", 1..=MAX_EFFORT.into())?.map_or(settings.effort, |own| own as u32);
        settings.seed = self.value("seed").map_or(Ok(settings.seed), |seed| arguments::seed(&seed))?;
        Ok(())
    }

    /// What is left, as the options of `CombatSession.start()`.
    pub(super) fn start_options(self) -> Result<cardwright_core::StartOptions, Fault> {
        Options::from_godot(self.0).for_start()
    }
}
