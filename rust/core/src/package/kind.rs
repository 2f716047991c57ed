//! The kinds of definition that a package may hold.

use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use crate::json::{self, Limits, Origin, RowType, Shapes, Sheet, is_sheet};
use crate::problem::{Problem, Report};

const MAX_DEFINITIONS: usize = 32_768;
pub(super) const MAX_ID_CHARS: usize = 128;
pub(crate) const OVERRIDE: &str = "$override";

pub(crate) fn check_id(id: &str) -> Result<(), String> {
    if id.trim().is_empty() {
        Err("an id cannot be blank".to_owned())
    } else if id.len() > MAX_ID_CHARS && id.chars().count() > MAX_ID_CHARS {
        Err(format!("an id may have at most {MAX_ID_CHARS} characters"))
    } else {
        Ok(())
    }
}

/// A kind of definition: the name of its files, and the type of each definition.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kind {
    /// The name of its file and folder, such as `cards`.
    pub(crate) name: &'static str,
    pub(crate) id_field: &'static str,
    /// How many definitions there may be.
    pub(super) most: usize,
    pub(crate) shapes: fn() -> Arc<Shapes>,
    /// For the kind of named effects: the shapes against which their `effects` are checked.
    pub(super) body: Option<fn() -> Arc<Shapes>>,
    subschema: fn(&mut SchemaGenerator) -> Schema,
}

impl Kind {
    /// `T` lacks `id_field`: a definition may repeat its id there, and the loader checks and strips it.
    pub(crate) const fn new<T: JsonSchema + 'static>(name: &'static str, id_field: &'static str) -> Self {
        Self {
            name,
            id_field,
            most: MAX_DEFINITIONS,
            shapes: Shapes::of::<T>,
            body: None,
            subschema: SchemaGenerator::subschema_for::<T>,
        }
    }

    /// Lowers the limit on definitions, for a kind such as modes where each one makes the other content compile again.
    pub(crate) const fn at_most(self, most: usize) -> Self {
        Self { most, ..self }
    }

    /// Makes it the kind of named effects. Their `effects` are checked as those of a `T` would be.
    pub(crate) const fn naming_effects_of<T: JsonSchema + 'static>(self) -> Self {
        Self { body: Some(Shapes::of::<T>), ..self }
    }

    /// What the rows of its sheets are. `shapes` are its own.
    pub(crate) fn row_type<'a>(&self, shapes: &'a Shapes) -> RowType<'a> {
        RowType { shapes, extra_fields: [self.id_field, OVERRIDE] }
    }

    /// Parses one of its files, which may be a sheet. A sheet's faulty cells are reported and left out.
    pub(crate) fn parse(
        &self,
        path: &str,
        bytes: &[u8],
        limits: &mut Limits,
        report: &mut Report,
    ) -> Result<Origin, Box<Problem>> {
        match is_sheet(path) {
            true => Sheet::open(path, bytes, self.row_type(&(self.shapes)()), report)?.parse(limits, report),
            false => json::parse(path, bytes, limits),
        }
    }

    /// The JSON Schema of a file of this kind.
    pub(super) fn schema(&self) -> Value {
        let mut generator = SchemaGenerator::default();
        let mut definition = (self.subschema)(&mut generator).to_value();
        let definitions = generator.take_definitions(true);
        self.allow_loader_fields(&mut definition, &definitions);
        let patch =
            json!({ "type": "object", "properties": { OVERRIDE: { "const": "patch" } }, "required": [OVERRIDE] });
        json!({
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "title": self.name,
            "type": "object",
            "properties": { "$schema": { "type": "string" } },
            "propertyNames": { "pattern": "\\S", "maxLength": MAX_ID_CHARS },
            "additionalProperties": { "if": patch, "else": definition },
            "$defs": definitions,
        })
    }

    /// Works on a copy of each named schema, since the same type nested deeper takes neither field.
    fn allow_loader_fields(&self, schema: &mut Value, definitions: &Map<String, Value>) {
        let Some(schema) = schema.as_object_mut() else { return };
        while let Some(reference) = schema.remove("$ref") {
            let target = reference.as_str().and_then(|name| definitions.get(name.rsplit('/').next()?)?.as_object());
            for (keyword, value) in target.into_iter().flatten() {
                match (schema.entry(keyword).or_insert_with(|| value.clone()), value) {
                    (earlier, _) if earlier == value => {}
                    (Value::Object(earlier), Value::Object(more)) => earlier.extend(more.clone()),
                    (Value::Array(earlier), Value::Array(more)) => earlier.extend(more.clone()),
                    _ => {}
                }
            }
        }
        for keyword in ["oneOf", "anyOf"] {
            for option in schema.get_mut(keyword).and_then(Value::as_array_mut).into_iter().flatten() {
                self.allow_loader_fields(option, definitions);
            }
        }
        if schema.get("type").is_some_and(|name| name == "object") {
            let properties = schema.entry("properties").or_insert_with(|| json!({}));
            properties[self.id_field] = json!({ "type": "string", "description": "Repeats the definition's key." });
            properties[OVERRIDE] = json!({
                "enum": ["replace", "patch"],
                "description": "How this definition changes a dependency's definition of the same id.",
            });
        }
    }
}
