//! What a type accepts, in a form that is quick to check against.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use schemars::{JsonSchema, SchemaGenerator};

use super::lower::lower;
use super::tree::{Data, Node, same_name};

pub(super) type ShapeId = usize;

/// Free-form JSON, which every table of shapes holds first.
pub(super) const ANY: ShapeId = 0;

pub(super) enum Shape {
    Any,
    Null,
    Bool,
    Integer(RangeInclusive<i128>),
    Float(RangeInclusive<f64>),
    /// Text of so many characters.
    Text(RangeInclusive<usize>),
    /// The values of a unit-only enum.
    Names(Vec<String>),
    List {
        element: ShapeId,
        length: RangeInclusive<usize>,
    },
    Object(Record),
    /// An internally tagged enum. Each variant's record includes the tag.
    Tagged {
        tag: String,
        variants: Vec<(String, ShapeId)>,
    },
    /// Alternatives told apart by JSON type.
    Either(Vec<ShapeId>),
}

/// A struct has only fields, and a map only a `rest`.
pub(super) struct Record {
    /// Sorted by name.
    pub(super) fields: Vec<Field>,
    /// The position of each field, by its usual spelling.
    positions: Option<HashMap<String, usize>>,
    pub(super) required: Vec<usize>,
    pub(super) rest: Option<ShapeId>,
    /// How many members there may be.
    pub(super) most: usize,
}

pub(super) const FREE_FORM: &Record = &Record::free_form();

pub(super) struct Field {
    pub(super) name: String,
    pub(super) shape: ShapeId,
    pub(super) is_required: bool,
}

impl Record {
    pub(super) fn new(mut fields: Vec<Field>, rest: Option<ShapeId>, most: usize) -> Self {
        fields.sort_by(|a, b| a.name.cmp(&b.name));
        let positions = Some(fields.iter().map(|field| field.name.clone()).zip(0..).collect());
        let required = (0..fields.len()).filter(|&index| fields[index].is_required).collect();
        Self { fields, positions, required, rest, most }
    }

    pub(super) const fn free_form() -> Self {
        Self { fields: Vec::new(), positions: None, required: Vec::new(), rest: Some(ANY), most: usize::MAX }
    }

    pub(super) fn position(&self, key: &str) -> Option<usize> {
        let usual = self.positions.as_ref()?.get(key).copied();
        usual.or_else(|| self.fields.iter().position(|field| same_name(key, &field.name)))
    }

    pub(super) fn field(&self, key: &str) -> Option<&Field> {
        self.position(key).map(|position| &self.fields[position])
    }
}

/// The shape of one type and of everything inside it.
pub(crate) struct Shapes {
    pub(super) all: Vec<Shape>,
    pub(super) root: ShapeId,
}

impl Shapes {
    pub(crate) fn of<T: JsonSchema + 'static>() -> Arc<Shapes> {
        static CACHE: Mutex<BTreeMap<TypeId, Arc<Shapes>>> = Mutex::new(BTreeMap::new());
        let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(cache.entry(TypeId::of::<T>()).or_insert_with(|| {
            let mut generator = SchemaGenerator::default();
            let root = generator.subschema_for::<T>();
            Arc::new(lower(root.as_value(), generator.definitions()))
        }))
    }

    /// The alternative of `id` that is meant for this value, if any has its JSON type.
    #[inline]
    pub(super) fn select(&self, id: ShapeId, node: &Node) -> Option<&Shape> {
        let shape = &self.all[id];
        let fits = match (shape, &node.data) {
            (Shape::Either(options), _) => return self.select_among(options, node),
            (Shape::Any, _) | (Shape::Null, Data::Null) | (Shape::Bool, Data::Bool(_)) => true,
            (Shape::Integer(_) | Shape::Float(_), Data::Number(_)) => true,
            (Shape::Text(_) | Shape::Names(_), Data::String(_)) | (Shape::List { .. }, Data::Array(_)) => true,
            (Shape::Object(_) | Shape::Tagged { .. }, Data::Object(_)) => true,
            _ => false,
        };
        fits.then_some(shape)
    }

    fn select_among(&self, options: &[ShapeId], node: &Node) -> Option<&Shape> {
        let mut fitting = options.iter().filter_map(|&option| self.select(option, node));
        let first = fitting.next()?;
        Some(fitting.fold(first, |best, next| if is_poor_fit(best, node) { next } else { best }))
    }

    /// The record of the variant that a tag's value names.
    pub(super) fn variant(&self, variants: &[(String, ShapeId)], tag: &Node) -> Option<&Record> {
        let written = tag.as_str()?;
        match &self.all[variants.iter().find(|(name, _)| same_name(written, name))?.1] {
            Shape::Object(record) => Some(record),
            _ => None,
        }
    }

    /// What `id` accepts, as a message names it.
    pub(super) fn describe(&self, id: ShapeId) -> String {
        match &self.all[id] {
            Shape::Any => "any value".to_owned(),
            Shape::Null => "null".to_owned(),
            Shape::Bool => "true or false".to_owned(),
            Shape::Integer(_) => "a whole number".to_owned(),
            Shape::Float(_) => "a number".to_owned(),
            Shape::Text(_) => "text".to_owned(),
            Shape::Names(names) => format!("one of {}", names.join(", ")),
            Shape::List { .. } => "a list".to_owned(),
            Shape::Object(_) | Shape::Tagged { .. } => "an object".to_owned(),
            Shape::Either(options) => {
                let options = options.iter().filter(|&&option| !matches!(self.all[option], Shape::Null));
                options.map(|&option| self.describe(option)).collect::<Vec<_>>().join(" or ")
            }
        }
    }
}

/// Lets a later alternative of the same JSON type take a value: a float after an integer, text after names.
fn is_poor_fit(shape: &Shape, node: &Node) -> bool {
    match (shape, &node.data, node.as_str()) {
        (Shape::Integer(_), Data::Number(Some(number)), _) => number.is_f64(),
        (Shape::Names(names), _, Some(text)) => !names.iter().any(|name| same_name(text, name)),
        _ => false,
    }
}
