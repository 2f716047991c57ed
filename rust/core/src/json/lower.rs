//! Lowers the JSON Schema that schemars derives to shapes, once per type.
//!
//! What has no shape of its own (a tuple's elements, an externally tagged enum) is free-form here, and left to serde.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use parking_lot::Mutex;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Map, Value};

use super::shape::{ANY, Field, Record, Shape, ShapeId, Shapes, Tagged};

type Schema = Map<String, Value>;

impl Shapes {
    pub(crate) fn of<T: JsonSchema + 'static>() -> Arc<Shapes> {
        static CACHE: Mutex<BTreeMap<TypeId, Arc<Shapes>>> = Mutex::new(BTreeMap::new());
        let mut cache = CACHE.lock();
        Arc::clone(cache.entry(TypeId::of::<T>()).or_insert_with(|| {
            let mut generator = SchemaGenerator::default();
            let root = generator.subschema_for::<T>();
            Arc::new(lower(root.as_value(), generator.definitions()))
        }))
    }
}

fn lower(root: &Value, definitions: &Schema) -> Shapes {
    let mut lowering = Lowering { definitions, all: vec![Shape::Any], known: BTreeMap::new() };
    let root = lowering.id(root);
    Shapes { all: lowering.all, root }
}

struct Lowering<'a> {
    definitions: &'a Schema,
    all: Vec<Shape>,
    /// Schemas already met, by their text. This is what ends recursion.
    known: BTreeMap<String, ShapeId>,
}

impl Lowering<'_> {
    fn id(&mut self, schema: &Value) -> ShapeId {
        let Some(schema) = schema.as_object() else { return ANY };
        let mut schema = schema.clone();
        schema.retain(|keyword, _| !matches!(keyword.as_str(), "description" | "title" | "default"));
        let text = serde_json::to_string(&schema).unwrap_or_default();
        if let Some(&id) = self.known.get(&text) {
            return id;
        }
        let id = self.add(Shape::Any);
        self.known.insert(text, id);
        self.all[id] = self.shape(self.inlined(schema));
        id
    }

    fn add(&mut self, shape: Shape) -> ShapeId {
        self.all.push(shape);
        self.all.len() - 1
    }

    /// Folds `$ref` and `allOf` into the schema itself.
    fn inlined(&self, mut schema: Schema) -> Schema {
        let reference = schema.remove("$ref");
        let target = reference.as_ref().and_then(|name| self.definitions.get(name.as_str()?.rsplit('/').next()?));
        let parts = schema.remove("allOf");
        for part in target.into_iter().chain(list(parts.as_ref())).filter_map(Value::as_object) {
            absorb(&mut schema, &self.inlined(part.clone()));
        }
        schema
    }

    fn shape(&mut self, mut schema: Schema) -> Shape {
        if let Some(options) = schema.remove("oneOf").or_else(|| schema.remove("anyOf")) {
            let options = list(Some(&options));
            return self.tagged(&schema, options).map_or_else(|| self.alternatives(&schema, options), Shape::Tagged);
        }
        match schema.get("type") {
            Some(Value::String(name)) => self.typed(name, &schema),
            Some(Value::Array(names)) => {
                let options = names.iter().filter_map(Value::as_str).map(|name| {
                    let shape = self.typed(name, &schema);
                    self.add(shape)
                });
                Shape::Either(options.collect())
            }
            _ => Shape::Any,
        }
    }

    /// Recognises a tagged enum by the field that holds a constant in each of the options. The option that does not
    /// require that field is the default.
    fn tagged(&mut self, shared: &Schema, options: &[Value]) -> Option<Tagged> {
        let options: Vec<Schema> =
            options.iter().map(|option| Some(self.inlined(option.as_object()?.clone()))).collect::<Option<_>>()?;
        let (tag, names) = properties(options.first()?).find_map(|(tag, _)| {
            let name = |option: &Schema| Some(option.get("properties")?.get(tag)?.get("const")?.as_str()?.to_owned());
            Some((tag, options.iter().map(name).collect::<Option<Vec<_>>>()?))
        })?;
        let mut common = self.record(shared);
        common.fields.iter_mut().for_each(|field| field.is_common = true);
        let records = options.iter().map(|option| {
            let Record { mut fields, rest, most, .. } = self.record(option);
            fields.retain(|field| common.field(&field.name).is_none());
            Record::new([fields, common.fields.clone()].concat(), rest, most)
        });
        Some(Tagged {
            tag: tag.clone(),
            variants: names.into_iter().zip(records).collect(),
            default: options.iter().position(|option| !is_required(option, tag)),
            has_short_forms: shared.contains_key(super::SHORT_FORMS),
        })
    }

    fn alternatives(&mut self, shared: &Schema, options: &[Value]) -> Shape {
        let (mut names, mut objects, mut ids) = (Vec::new(), Vec::new(), Vec::new());
        for option in options {
            let mut option = option.as_object().cloned().unwrap_or_default();
            absorb(&mut option, shared);
            let whole = self.inlined(option.clone());
            match whole.get("type").and_then(Value::as_str) {
                Some("string") if !constants(&whole).is_empty() => names.extend(constants(&whole)),
                Some("object") => objects.push(self.id(&Value::Object(option))),
                _ => ids.push(self.id(&Value::Object(option))),
            }
        }
        if !names.is_empty() {
            ids.insert(0, self.add(Shape::Names(names)));
        }
        match objects[..] {
            [] => {}
            [id] => ids.push(id),
            _ => ids.push(self.add(Shape::Object(Record::free_form()))),
        }
        Shape::Either(ids)
    }

    fn typed(&mut self, name: &str, schema: &Schema) -> Shape {
        match name {
            "null" => Shape::Null,
            "boolean" => Shape::Bool,
            "integer" => Shape::Integer(integer_range(schema)),
            "number" => Shape::Float(float_range(schema)),
            "string" if constants(schema).is_empty() => Shape::Text(length(schema, "minLength", "maxLength")),
            "string" => Shape::Names(constants(schema)),
            "array" => Shape::List {
                element: schema.get("items").map_or(ANY, |items| self.id(items)),
                length: length(schema, "minItems", "maxItems"),
            },
            _ => Shape::Object(self.record(schema)),
        }
    }

    /// Unknown fields are refused even without `deny_unknown_fields`, which serde cannot combine with `flatten`.
    fn record(&mut self, schema: &Schema) -> Record {
        let fields = properties(schema).map(|(name, property)| Field {
            name: name.clone(),
            shape: self.id(property),
            is_required: is_required(schema, name),
            is_common: false,
        });
        let fields: Vec<Field> = fields.collect();
        let patterned = schema.get("patternProperties").and_then(|patterns| patterns.as_object()?.values().next());
        let rest = patterned.or(schema.get("additionalProperties")).filter(|&rest| *rest != false);
        let most = *length(schema, "minProperties", "maxProperties").end();
        Record::new(fields, rest.map(|rest| self.id(rest)), most)
    }
}

/// Adds the keywords of `other` to `schema`, whose own take precedence.
fn absorb(schema: &mut Schema, other: &Schema) {
    for (keyword, value) in other {
        match (keyword.as_str(), schema.get_mut(keyword), value) {
            ("properties", Some(Value::Object(present)), Value::Object(more)) => present.extend(more.clone()),
            ("required", Some(Value::Array(present)), Value::Array(more)) => present.extend(more.clone()),
            (_, None, _) => _ = schema.insert(keyword.clone(), value.clone()),
            _ => {}
        }
    }
}

fn is_required(schema: &Schema, field: &str) -> bool {
    list(schema.get("required")).iter().any(|required| required == field)
}

fn list(value: Option<&Value>) -> &[Value] {
    value.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn properties(schema: &Schema) -> impl Iterator<Item = (&String, &Value)> {
    schema.get("properties").and_then(Value::as_object).into_iter().flatten()
}

fn constants(schema: &Schema) -> Vec<String> {
    list(schema.get("enum")).iter().chain(schema.get("const")).filter_map(Value::as_str).map(str::to_owned).collect()
}

fn length(schema: &Schema, least: &str, most: &str) -> RangeInclusive<usize> {
    let bound = |keyword| usize::try_from(schema.get(keyword)?.as_u64()?).ok();
    bound(least).unwrap_or(0)..=bound(most).unwrap_or(usize::MAX)
}

fn integer_range(schema: &Schema) -> RangeInclusive<i128> {
    let format = schema.get("format").and_then(Value::as_str).unwrap_or("int64");
    // `usize` gets its narrowest width, so that a file means the same on every platform.
    let bits = format.trim_start_matches(char::is_alphabetic).parse().unwrap_or(32u32).min(64);
    let (least, most) =
        if format.starts_with('u') { (0, (1 << bits) - 1) } else { (-1 << (bits - 1), (1 << (bits - 1)) - 1) };
    let bound = |keyword| {
        let number = schema.get(keyword)?.as_number()?;
        number.as_i128().or(number.as_f64().map(|value| value as i128))
    };
    bound("minimum").map_or(least, |bound| bound.max(least))..=bound("maximum").map_or(most, |bound| bound.min(most))
}

fn float_range(schema: &Schema) -> RangeInclusive<f64> {
    let bound = |keyword| schema.get(keyword)?.as_f64();
    let minimum = bound("minimum").or(bound("exclusiveMinimum").map(f64::next_up));
    let maximum = bound("maximum").or(bound("exclusiveMaximum").map(f64::next_down));
    minimum.unwrap_or(f64::MIN)..=maximum.unwrap_or(f64::MAX)
}
