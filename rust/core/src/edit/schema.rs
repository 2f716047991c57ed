//! The schema of one definition, with the marks from which an editor builds a form.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::fields::{ACTOR, COLLECTION, DATA, EFFECTS, FORMULA, Field};
use super::{PackageEditor, kind_named};
use crate::definitions::kind;
use crate::glossary::describe_fields;
use crate::json::Node;

const HOLDS: &str = "x-holds";
/// The fields that most definitions give, in the order in which a form shows them.
const COMMON: &str = "type displayName label art text cost rarity playerId modeId on boundary statusId statusStacks cardZoneFlowId \
    cardCount targetResource flatValue target tags description values resources stats statuses startingCards \
    startingRelics enemies allies course ai strategy moves entries query stacking condition effects triggers influences \
    upgrade patches floors rooms endRoomId encounterId encounterTableId storyId then options runIds";

impl PackageEditor {
    /// The JSON Schema of one definition, with the package's named effects and three more keywords.
    ///
    /// `x-holds` says what a text is: an id of the kind that it names, a `formula`, `art` or `text`. `x-order` lists an
    /// object's fields, and `x-common` says how many at its start are required or common.
    pub fn schema(&self, kind: &str) -> Result<Arc<Value>, String> {
        let (kind, id_field) = kind_named(kind).map(|kind| (kind.name, kind.id_field))?;
        let mut schemas = self.language.schemas.lock();
        let schema = schemas.entry(kind).or_insert_with(|| {
            let mut file = describe_fields(self.language.library.lock().schema(kind).unwrap_or_default());
            let (mut schema, mut named) = (file["additionalProperties"]["else"].take(), file["$defs"].take());
            let mut marker = Marker { editor: self, kind, referred: Vec::new() };
            marker.mark(&mut schema, Field::named(kind, ""));
            marker.visit(&mut schema);
            marker.visit(&mut named);
            // A definition's key is its id, and rewards are cards or relics, though other kinds share their fields.
            let is_rare =
                |name: &str| name == id_field || name == "rarity" && ![kind::CARDS, kind::RELICS].contains(&kind);
            if schema.get("x-order").is_some() {
                order_fields(&mut schema, is_rare);
            }
            // A named schema may refer to itself, as a tag query does.
            let mut marked = HashSet::new();
            while let Some((name, field)) = marker.referred.pop() {
                if let Some(target) = named.get_mut(&name).filter(|_| marked.insert(name.clone())) {
                    marker.mark(target, field);
                }
            }
            schema["$defs"] = named;
            Arc::new(schema)
        });
        Ok(schema.clone())
    }
}

struct Marker<'a> {
    editor: &'a PackageEditor,
    kind: &'static str,
    /// Named schemas that are yet to be marked, such as that of a number or a formula.
    referred: Vec<(String, Field)>,
}

impl Marker<'_> {
    /// Marks the fields of every object schema within.
    fn visit(&mut self, schema: &mut Value) {
        if schema.get("properties").is_some_and(Value::is_object) {
            self.mark_fields(schema);
        }
        schema.as_array_mut().into_iter().flatten().for_each(|inner| self.visit(inner));
        schema.as_object_mut().into_iter().flatten().for_each(|(_, inner)| self.visit(inner));
    }

    fn mark_fields(&mut self, schema: &mut Value) {
        let required = required_fields(schema);
        // Only the schema of a short form has this keyword.
        let named_effect = required.first().filter(|_| schema.get("unevaluatedProperties").is_some());
        let named_effect = named_effect.and_then(|name| self.editor.find(kind::NAMED_EFFECTS, name));
        let named_effect = named_effect.map(|found| found.written());
        let Some(fields) = schema["properties"].as_object_mut() else { return };
        for (name, field) in &mut *fields {
            let argument = named_effect.and_then(|effect| self.editor.arguments().get(effect.key(), name));
            let is_list = field.get("items").is_some();
            self.mark(field, argument.unwrap_or_else(|| Field::of(self.kind, name, is_list)));
        }
        let Some(effect) = named_effect else { return order_fields(schema, |_| false) };
        let arguments = effect.field("arguments").map_or(&[][..], Node::members);
        schema["x-order"] = json!(Vec::from_iter([effect].into_iter().chain(arguments).map(Node::key)));
        schema["x-common"] = (arguments.len() + 1).into();
    }

    /// Marks the texts that the schema takes: itself, its elements, or its keys and values.
    fn mark(&mut self, schema: &mut Value, field: Field) {
        let (holds, keys) = (mark_for(field.holds), field.keys.and_then(mark_for));
        if holds.is_none() && keys.is_none() {
            return;
        } else if *schema == true && field.keys.is_none() {
            *schema =
                json!({ "type": if holds == Some(FORMULA) { json!(["number", "string"]) } else { json!("string") } });
        }
        let Some(schema) = schema.as_object_mut() else { return };
        let types = schema.get("type").cloned().unwrap_or_default();
        let is =
            |name: &str| types == name || types.as_array().is_some_and(|names| names.iter().any(|one| one == name));
        let is_free_text = is("string") && !schema.contains_key("enum") && !schema.contains_key("const");
        if let Some(holds) = holds.filter(|_| is_free_text) {
            schema.entry(HOLDS).or_insert(holds.into());
        } else if let Some(keys) = keys.filter(|_| is("object") && !schema.contains_key("properties")) {
            schema.insert("propertyNames".to_owned(), json!({ "type": "string", HOLDS: keys }));
        }
        for (keyword, inner) in schema {
            match (keyword.as_str(), inner) {
                ("$ref", Value::String(name)) => self.referred.push((name.replace("#/$defs/", ""), field)),
                ("anyOf" | "oneOf" | "allOf", Value::Array(options)) => {
                    options.iter_mut().for_each(|option| self.mark(option, field));
                }
                ("items", inner) => self.mark(inner, field),
                ("additionalProperties", inner) if field.keys.is_some() => {
                    self.mark(inner, Field::holding(field.holds))
                }
                _ => {}
            }
        }
    }
}

fn mark_for(holds: &'static str) -> Option<&'static str> {
    match holds.split('|').next()? {
        "" | DATA | EFFECTS | ACTOR => None,
        COLLECTION => Some(FORMULA),
        mark => Some(mark),
    }
}

fn required_fields(schema: &Value) -> Vec<String> {
    serde_json::from_value(schema["required"].clone()).unwrap_or_default()
}

/// `is_rare` tells the fields that are common elsewhere, but not here.
fn order_fields(schema: &mut Value, is_rare: impl Fn(&str) -> bool) {
    let required = required_fields(schema);
    let rank = |name: &String| {
        let common = COMMON.split_whitespace().position(|common| common == name && !is_rare(name));
        common.or(required.contains(name).then_some(usize::MAX - 1)).unwrap_or(usize::MAX)
    };
    let mut names: Vec<_> = schema["properties"].as_object().into_iter().flat_map(Map::keys).cloned().collect();
    names.sort_by_cached_key(rank);
    schema["x-common"] = names.iter().filter(|name| rank(name) < usize::MAX).count().into();
    schema["x-order"] = names.into();
}
