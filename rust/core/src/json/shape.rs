//! What a type accepts, in a form that is quick to check against.

use std::ops::RangeInclusive;

use foldhash::HashMap;

use super::tree::{Data, Node, same_name};
use crate::problem::some_of;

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
    Tagged(Tagged),
    /// Alternatives told apart by JSON type.
    Either(Vec<ShapeId>),
}

impl Shape {
    /// As bits, which spares a jump that cannot be predicted.
    #[inline(always)]
    fn has_type_of(&self, node: &Node) -> bool {
        let taken = match self {
            Self::Any => u8::MAX,
            Self::Null => 1,
            Self::Bool => 2,
            Self::Integer(_) | Self::Float(_) => 4,
            Self::Text(_) | Self::Names(_) => 8,
            Self::List { .. } => 16,
            Self::Object(_) | Self::Tagged(_) => 32,
            Self::Either(_) => 0,
        };
        let given = match node.data {
            Data::Null => 1,
            Data::Bool(_) => 2,
            Data::Number(_) => 4,
            Data::String(_) => 8,
            Data::Array(_) => 16,
            Data::Object(_) => 32,
        };
        taken & given != 0
    }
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

#[derive(Clone)]
pub(super) struct Field {
    pub(super) name: String,
    pub(super) shape: ShapeId,
    pub(super) is_required: bool,
    /// All variants of its enum have it.
    pub(super) is_common: bool,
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

    pub(super) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.fields.iter().map(|field| field.name.as_str())
    }

    /// The required fields, then those of the variant alone, then the rest.
    pub(super) fn leading_names(&self) -> impl Iterator<Item = &str> {
        let mut fields: Vec<_> = self.fields.iter().collect();
        fields.sort_by_key(|field| (!field.is_required, field.is_common));
        fields.into_iter().map(|field| field.name.as_str())
    }

    pub(super) fn position(&self, key: &str) -> Option<usize> {
        let usual = self.positions.as_ref()?.get(key).copied();
        usual.or_else(|| self.fields.iter().position(|field| same_name(key, &field.name)))
    }

    pub(super) fn field(&self, key: &str) -> Option<&Field> {
        self.position(key).map(|position| &self.fields[position])
    }
}

/// An internally tagged enum: an object whose `tag` field says which other fields it has.
pub(super) struct Tagged {
    pub(super) tag: String,
    /// By the tag's value. Each record includes the tag, and the fields that all variants have.
    pub(super) variants: Vec<(String, Record)>,
    /// The position of the variant that is meant when the tag is left out.
    pub(super) default: Option<usize>,
    /// A short form may stand for it.
    pub(super) has_short_forms: bool,
}

impl Tagged {
    pub(super) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.variants.iter().map(|(name, _)| name.as_str())
    }

    /// The variant that the tag's value names, or the default one if no value is given.
    pub(super) fn variant(&self, tag: Option<&Node>) -> Option<&(String, Record)> {
        let Some(tag) = tag.filter(|tag| !tag.is_null()) else { return self.default_variant() };
        let written = tag.as_str()?;
        self.variants.iter().find(|(name, _)| same_name(written, name))
    }

    pub(super) fn default_variant(&self) -> Option<&(String, Record)> {
        self.variants.get(self.default?)
    }

    /// Each variant that has the field, by name.
    pub(super) fn variants_with(&self, key: &str) -> impl Iterator<Item = (&str, &Field)> {
        self.variants.iter().filter_map(move |(name, record)| Some((name.as_str(), record.field(key)?)))
    }
}

/// The shape of one type and of everything inside it.
pub(crate) struct Shapes {
    pub(super) all: Vec<Shape>,
    pub(super) root: ShapeId,
}

impl Shapes {
    /// The alternative of `id` that is meant for this value, if any has its JSON type.
    #[inline(always)]
    pub(super) fn select(&self, id: ShapeId, node: &Node) -> Option<&Shape> {
        match &self.all[id] {
            Shape::Either(options) => self.select_among(options, node),
            shape => shape.has_type_of(node).then_some(shape),
        }
    }

    fn select_among(&self, options: &[ShapeId], node: &Node) -> Option<&Shape> {
        let mut best = None;
        for shape in options.iter().filter_map(|&option| self.select(option, node)) {
            best = Some(shape);
            if !is_poor_fit(shape, node) {
                break;
            }
        }
        best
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
            Shape::Names(names) => format!("one of {}", some_of(names.iter().map(String::as_str))),
            Shape::List { .. } => "a list".to_owned(),
            Shape::Object(_) | Shape::Tagged(_) => "an object".to_owned(),
            Shape::Either(options) => {
                let options = options.iter().filter(|&&option| !matches!(self.all[option], Shape::Null));
                options.map(|&option| self.describe(option)).collect::<Vec<_>>().join(" or ")
            }
        }
    }
}

/// Lets a later alternative of the same JSON type take a value: a float after an integer, text after names.
fn is_poor_fit(shape: &Shape, node: &Node) -> bool {
    match (shape, &node.data) {
        (Shape::Integer(_), Data::Number(Some(number))) => number.is_f64(),
        (Shape::Names(names), _) => node.as_str().is_some_and(|text| !names.iter().any(|name| same_name(text, name))),
        _ => false,
    }
}
