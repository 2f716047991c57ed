//! The arguments that say how a track is to play.

use std::num::NonZeroU32;

use cardwright_tags::{Magnitude, TagCall, TagNumbers, TagPace, TagTrack};
use godot::prelude::*;

use super::result::{Fault, whole};
pub(super) use crate::combat::Options as Numbers;

impl Numbers {
    /// Takes the dictionary for the numbers that an action or effect carries.
    pub(super) fn read(&self) -> Result<TagNumbers, Fault> {
        let wrong = |fault: &str| Fault::argument(format!("`values` is wrong: {fault}"));
        let entry = |(key, value): (Variant, Variant)| {
            if !matches!(key.get_type(), VariantType::STRING | VariantType::STRING_NAME) {
                return Err(wrong("each key must be a name"));
            }
            let number = match value.get_type() {
                VariantType::INT => value.to::<i64>().to_string().parse().ok(),
                VariantType::FLOAT => Some(Magnitude::new(value.to())),
                _ => None,
            };
            let name = key.to_string();
            number.ok_or_else(|| wrong(&format!("`{name:.255}` must be a number"))).map(|number| (name, number))
        };
        let fields = self.to_godot();
        let numbers = fields.iter_shared().take(TagTrack::MAX_NUMBERS + 1).map(entry).collect::<Result<_, _>>()?;
        TagTrack::check_numbers(&numbers).map_err(|error| wrong(&error.to_string()))?;
        Ok(numbers)
    }
}

/// `ticks` is 0 for the track's own length.
pub(super) fn call(source: &StringName, values: &Numbers, ticks: i64, rate: f64) -> Result<TagCall, Fault> {
    let pace = TagPace::new(NonZeroU32::new(whole("ticks", ticks, 0)?), Magnitude::new(rate))?;
    Ok(TagCall { source: source.to_string(), numbers: values.read()?, pace })
}

pub(super) fn describe_numbers<'a>(numbers: impl IntoIterator<Item = (&'a String, &'a Magnitude)>) -> VarDictionary {
    let mut described = VarDictionary::new();
    numbers.into_iter().for_each(|(name, number)| described.set(name.as_str(), number.get()));
    described
}
