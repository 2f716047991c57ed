//! A script's arguments, checked.

use cardwright_core::Command;
use godot::prelude::*;
use serde_json::Value;

use super::fault::Fault;
use crate::convert::to_json;

/// The smallest float that may stand for a whole number that has lost digits.
pub(super) const FIRST_INEXACT_FLOAT: f64 = (1u64 << 53) as f64;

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

pub(super) fn numbers(argument: &str, values: &PackedInt64Array) -> Result<Vec<u32>, Fault> {
    values.as_slice().iter().map(|value| number(argument, *value)).collect()
}

/// An id where an empty one means none.
pub(super) fn optional(id: &StringName) -> Option<String> {
    (!id.is_empty()).then(|| id.to_string())
}

/// An int, a float that is surely one, or decimal text.
pub(super) fn whole(value: &Variant) -> Option<i128> {
    let is_exact = |float: &f64| float.fract() == 0.0 && float.abs() < FIRST_INEXACT_FLOAT;
    match to_json(value).ok()? {
        Value::String(digits) => digits.parse().ok(),
        Value::Number(number) => number.as_i128().or(number.as_f64().filter(is_exact).map(|float| float as i128)),
        _ => None,
    }
}

/// A negative seed stands for the one with the same 64 bits, as in Godot's own `RandomNumberGenerator`.
pub(super) fn seed(value: &Variant) -> Result<u64, Fault> {
    let (least, most) = (i128::from(i64::MIN), i128::from(u64::MAX));
    whole(value).filter(|seed| (least..=most).contains(seed)).map(|seed| seed as u64).ok_or_else(|| {
        Fault::argument(format!("the seed must be an int, or decimal text from {least} to {most}, not `{value}`"))
    })
}
