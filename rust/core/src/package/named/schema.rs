//! Teaches a JSON Schema the short forms.

use serde_json::{Map, Value, json};

use super::beside::takes_formula;
use super::placeholder::whole;
use super::template::Template;
use super::{NamedEffects, Templates};
use crate::json::{Data, Node, SHORT_FORMS};

const LONG: &str = "LongEffect";
const COMMON: &str = "CommonEffectFields";

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/$defs/{name}") })
}

impl NamedEffects {
    /// Wherever the schema takes an effect, it then takes each named effect too.
    pub(crate) fn extend_schema(&self, schema: &mut Value) {
        let Some(named) = schema.get_mut("$defs").and_then(Value::as_object_mut) else { return };
        let Some((name, long)) = named.iter().find(|(_, schema)| schema.get(SHORT_FORMS).is_some()) else { return };
        let writer = Writer { templates: &self.templates, named, long };
        let sound = self.templates.all.iter().filter(|template| !template.is_faulty);
        let options: Vec<_> =
            [reference(LONG)].into_iter().chain(sound.map(|template| writer.usage(template))).collect();
        let mut common = long["properties"].as_object().cloned().unwrap_or_default();
        common.remove("type");
        common.iter_mut().for_each(|(field, schema)| *schema = relaxed(field, schema));
        let (name, long) = (name.clone(), long.clone());
        named.insert(LONG.to_owned(), long);
        named.insert(COMMON.to_owned(), json!({ "properties": common }));
        named.insert(name, json!({ "anyOf": options }));
    }
}

/// A field's schema as it holds in a short form.
fn relaxed(field: &str, schema: &Value) -> Value {
    let mut relaxed = schema.clone();
    if takes_formula(field) {
        relaxed = json!({ "anyOf": [schema, { "type": "string" }] });
        if let Some(description) = schema.get("description") {
            relaxed["description"] = description.clone();
        }
    }
    relaxed
}

/// It meets only sound templates, which use no other without end.
struct Writer<'a> {
    templates: &'a Templates,
    named: &'a Map<String, Value>,
    long: &'a Value,
}

impl Writer<'_> {
    fn usage(&self, template: &Template) -> Value {
        let name = &template.name;
        let value = if template.takes_value { self.argument(template, name) } else { json!({ "const": true }) };
        let about = template.description.clone().unwrap_or_else(|| format!("The named effect `{name}`."));
        let mut properties = Map::from_iter([(name.clone(), json!({ "allOf": [value], "description": about }))]);
        for default in &template.defaults {
            let (key, value) = (default.key(), self.argument(template, default.key()));
            let unless =
                if default.is_null() { String::new() } else { format!(": {} unless given", default.describe()) };
            let about = format!("An argument of `{name}`{unless}.");
            properties.insert(key.to_owned(), json!({ "anyOf": [value, { "type": "null" }], "description": about }));
        }
        // The fields of the effect's type may stand beside the name too.
        let fields = self.sole_effect(template).and_then(|effect| self.fields_of_type(effect)).into_iter().flatten();
        for (field, schema) in fields {
            properties.entry(field).or_insert_with(|| relaxed(field, schema));
        }
        let mut usage = reference(COMMON);
        for (keyword, value) in [
            ("type", json!("object")),
            ("required", json!([name])),
            ("properties", properties.into()),
            ("unevaluatedProperties", json!(false)),
        ] {
            usage[keyword] = value;
        }
        usage
    }

    fn used_by(&self, effect: &Node) -> Option<&Template> {
        let members = if effect.field("type").is_some() { &[] } else { effect.members() };
        let named = || members.iter().filter_map(|member| self.templates.find(member.key()));
        named().find(|template| named().all(|other| std::ptr::eq(*template, other) || template.declares(&other.name)))
    }

    fn sole_effect<'t>(&'t self, template: &'t Template) -> Option<&'t Node> {
        let [only] = template.effects.children() else { return None };
        self.used_by(only).map_or(Some(only), |inner| self.sole_effect(inner))
    }

    fn fields_of_type(&self, effect: &Node) -> Option<&Map<String, Value>> {
        let default = &self.long["properties"]["type"]["default"];
        let written = effect.field("type").map_or(default.as_str(), Node::as_str)?;
        let is_meant = |variant: &&Value| {
            variant["properties"]["type"]["const"].as_str().is_some_and(|name| name.eq_ignore_ascii_case(written))
        };
        let variant = self.long["oneOf"].as_array()?.iter().find(is_meant)?;
        self.named.get(variant["$ref"].as_str()?.rsplit('/').next()?)?["properties"].as_object()
    }

    /// An argument that fills a field of one of the effects takes what that field does, and any other takes anything.
    fn argument(&self, template: &Template, name: &str) -> Value {
        let is_it = |node: &Node| node.as_str().and_then(whole) == Some(name);
        let fills = |member: &&Node| match &member.data {
            Data::Array(elements) => elements.iter().any(is_it),
            _ => is_it(member),
        };
        let mut effects = template.effects.children().iter();
        let Some((effect, member)) = effects.find_map(|effect| Some((effect, effect.members().iter().find(fills)?)))
        else {
            return json!(true);
        };
        let key = member.key();
        let schema = match self.used_by(effect) {
            Some(inner) if inner.name == key || inner.declares(key) => self.argument(inner, key),
            _ => {
                let field = self.fields_of_type(effect).and_then(|fields| fields.get(key));
                field.or(self.long["properties"].get(key)).map_or(json!(true), |schema| relaxed(key, schema))
            }
        };
        match (is_it(member), schema.get("items")) {
            (true, _) => schema,
            (false, Some(element)) => json!({ "anyOf": [schema, element] }),
            (false, None) => json!(true),
        }
    }
}
