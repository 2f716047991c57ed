//! A script's value as JSON, for the core to read and judge.

use godot::builtin::{AnyArray, AnyDictionary};
use godot::prelude::*;
use serde_json::{Map, Number, Value};

/// An array or dictionary can hold itself, so both limits are needed for the walk to end.
const MAX_DEPTH: usize = 32;
const MAX_VALUES: usize = 100_000;

/// The error is a clause about the value, such as "it holds a value of type Vector2".
pub(crate) fn to_json(value: &Variant) -> Result<Value, String> {
    Reader { values: 0 }.read(value, 0)
}

struct Reader {
    values: usize,
}

impl Reader {
    fn read(&mut self, value: &Variant, depth: usize) -> Result<Value, String> {
        self.values += 1;
        if depth > MAX_DEPTH || self.values > MAX_VALUES {
            return Err(format!("it has over {MAX_DEPTH} levels or over {MAX_VALUES} values"));
        }
        Ok(match value.get_type() {
            VariantType::NIL => Value::Null,
            VariantType::BOOL => value.to::<bool>().into(),
            VariantType::INT => value.to::<i64>().into(),
            VariantType::FLOAT => Number::from_f64(value.to()).ok_or_else(|| format!("it holds {value}"))?.into(),
            VariantType::STRING | VariantType::STRING_NAME => text(value).into(),
            VariantType::DICTIONARY => self.read_fields(&value.to(), depth)?.into(),
            VariantType::ARRAY => self.read_items(value.to::<AnyArray>().iter_shared(), depth)?,
            VariantType::PACKED_STRING_ARRAY
            | VariantType::PACKED_INT32_ARRAY
            | VariantType::PACKED_INT64_ARRAY
            | VariantType::PACKED_FLOAT32_ARRAY
            | VariantType::PACKED_FLOAT64_ARRAY => {
                let items = value.try_to_relaxed::<VarArray>().map_err(|error| error.to_string())?;
                self.read_items(items.iter_shared(), depth)?
            }
            other => {
                return Err(format!("it holds a value of type {}", godot::global::type_string(other.ord().into())));
            }
        })
    }

    fn read_items(&mut self, items: impl Iterator<Item = Variant>, depth: usize) -> Result<Value, String> {
        items.map(|item| self.read(&item, depth + 1)).collect()
    }

    fn read_fields(&mut self, fields: &AnyDictionary, depth: usize) -> Result<Map<String, Value>, String> {
        let read = |(key, value): (Variant, Variant)| match key.get_type() {
            VariantType::STRING | VariantType::STRING_NAME => Ok((text(&key), self.read(&value, depth + 1)?)),
            _ => Err("it has a key that is not text".to_owned()),
        };
        // Iterating over a dictionary takes several calls into Godot for each key.
        fields.keys_array().iter_shared().zip(fields.values_array().iter_shared()).map(read).collect()
    }
}

fn text(value: &Variant) -> String {
    value.stringify().into()
}
