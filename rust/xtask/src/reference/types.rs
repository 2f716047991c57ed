//! Reads the named types out of the JSON Schemas.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

/// The field that says which variant an object is.
const TAG: &str = "type";

pub(super) struct Types(BTreeMap<String, Value>);

#[derive(Clone, PartialEq)]
pub(super) struct Field<'a> {
    pub(super) name: &'a str,
    pub(super) schema: &'a Value,
    pub(super) is_required: bool,
}

/// One `type` of an effect, a component or a patch.
pub(super) struct Variant<'a> {
    pub(super) name: &'a str,
    pub(super) description: &'a str,
    /// Without those that every variant has.
    pub(super) fields: Vec<Field<'a>>,
}

impl Types {
    pub(super) fn new(schemas: Vec<Value>) -> Self {
        let mut types = BTreeMap::new();
        for mut schema in schemas {
            if let Some(Value::Object(named)) = schema.as_object_mut().and_then(|schema| schema.remove("$defs")) {
                types.extend(named);
            }
            // A kind's file maps ids to a named type. Any other file is a type itself.
            if !schema["additionalProperties"].is_object() {
                types.insert(text(&schema["title"]).to_owned(), schema);
            }
        }
        // The short forms of effects differ from package to package, and have a guide of their own.
        types.remove("CommonEffectFields");
        if let Some(long) = types.remove("LongEffect") {
            types.insert("EffectDefinition".to_owned(), long);
        }
        Self(types)
    }

    pub(super) fn get(&self, name: &str) -> &Value {
        self.0.get(name).unwrap_or(&Value::Null)
    }

    /// The types that need a section. The fields of a variant are shown with it instead.
    pub(super) fn with_sections(&self) -> impl Iterator<Item = &str> {
        let of_variants: BTreeSet<_> = self.0.values().flat_map(|schema| items(&schema["oneOf"])).map(target).collect();
        let names = self.0.keys().map(String::as_str);
        names.filter(move |name| self.has_section(name) && !of_variants.contains(&Some(*name)))
    }

    /// Any other type is short enough to be spelt out wherever it is used.
    pub(super) fn has_section(&self, name: &str) -> bool {
        let schema = self.get(name);
        !self.fields(schema).is_empty()
            || !self.variants(schema).is_empty()
            || values(schema).iter().any(|(_, description)| !description.is_empty())
            || mentions(schema).contains(&name)
    }

    /// An object's fields or, if it has variants, those that they share. Required ones come first.
    pub(super) fn fields<'a>(&'a self, schema: &'a Value) -> Vec<Field<'a>> {
        let mut fields: Vec<_> = [schema].into_iter().chain(items(&schema["anyOf"])).flat_map(own_fields).collect();
        let variants: Vec<_> = items(&schema["oneOf"]).map(|variant| self.variant_fields(variant)).collect();
        let is_shared = |field: &&Field| variants.iter().all(|variant| variant.contains(field));
        fields.extend(variants.first().into_iter().flatten().filter(is_shared).cloned());
        fields.sort_by_key(|field| !field.is_required);
        fields
    }

    pub(super) fn variants<'a>(&'a self, schema: &'a Value) -> Vec<Variant<'a>> {
        let shared = self.fields(schema);
        let tags = values(self.get(target(&schema["properties"][TAG]).unwrap_or_default()));
        let read = |variant: &'a Value| {
            let name = variant["properties"][TAG]["const"].as_str()?;
            let of_tag = tags.iter().find(|(tag, _)| *tag == name).map(|(_, description)| *description);
            let mut fields = self.variant_fields(variant);
            fields.retain(|field| !shared.contains(field));
            fields.sort_by_key(|field| !field.is_required);
            Some(Variant { name, description: of_tag.unwrap_or(text(&variant["description"])), fields })
        };
        items(&schema["oneOf"]).filter_map(read).collect()
    }

    fn variant_fields<'a>(&'a self, variant: &'a Value) -> Vec<Field<'a>> {
        let parts = [variant, self.get(target(variant).unwrap_or_default())];
        parts.into_iter().flat_map(own_fields).filter(|field| field.name != TAG).collect()
    }
}

fn own_fields(schema: &Value) -> impl Iterator<Item = Field<'_>> {
    schema["properties"].as_object().into_iter().flatten().map(|(name, field)| Field {
        name,
        schema: field,
        is_required: items(&schema["required"]).any(|required| required == name),
    })
}

/// An enum's values, each with its description, which may be empty.
pub(super) fn values(schema: &Value) -> Vec<(&str, &str)> {
    let plain = items(&schema["enum"]).map(|value| (text(value), ""));
    let described = schema["const"].as_str().map(|value| (value, text(&schema["description"])));
    plain.chain(described).chain(items(&schema["oneOf"]).flat_map(values)).collect()
}

/// The names of the types that a schema refers to, at any depth.
pub(super) fn mentions(schema: &Value) -> Vec<&str> {
    let inner = items(schema).chain(schema.as_object().into_iter().flat_map(|object| object.values()));
    target(schema).into_iter().chain(inner.flat_map(mentions)).collect()
}

/// The name of the type that a schema stands for.
pub(super) fn target(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.rsplit('/').next()
}

pub(super) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
