//! Descriptions for the JSON Schemas of the fields whose names say what they are to a programmer.
//!
//! Many, such as `displayName` and `requiredTags`, recur in dozens of definitions, and are described here once. A
//! field's own doc comment, or else its type's, comes first.

use serde_json::{Map, Value};

/// Each line has one or more names, a colon and a description.
const ENTRIES: &str = include_str!("glossary.txt");

/// Gives each property of a schema that has no description the glossary's.
pub(crate) fn describe_fields(mut schema: Value) -> Value {
    let named = schema.get("$defs").and_then(Value::as_object).cloned().unwrap_or_default();
    visit(&mut schema, &named);
    schema
}

fn visit(value: &mut Value, named: &Map<String, Value>) {
    value.as_array_mut().into_iter().flatten().for_each(|item| visit(item, named));
    for (keyword, inner) in value.as_object_mut().into_iter().flatten() {
        if keyword == "properties" {
            inner.as_object_mut().into_iter().flatten().for_each(|(name, field)| describe(name, field, named));
        }
        visit(inner, named);
    }
}

fn describe(name: &str, field: &mut Value, named: &Map<String, Value>) {
    // A field that takes any value.
    if *field == true {
        *field = Value::Object(Map::new());
    }
    let of_type = |option: &Value| named.get(option["$ref"].as_str()?.rsplit('/').next()?)?.get("description").cloned();
    let options = field["anyOf"].as_array().into_iter().flatten();
    let description = [&*field].into_iter().chain(options).find_map(of_type).or_else(|| look_up(name).map(Value::from));
    if let (Some(field), Some(description)) = (field.as_object_mut(), description) {
        field.entry("description").or_insert(description);
    }
}

fn look_up(name: &str) -> Option<&'static str> {
    let mut entries = ENTRIES.lines().filter_map(|line| line.split_once(": "));
    entries.find(|(names, _)| names.split(' ').any(|listed| listed == name)).map(|(_, description)| description)
}
