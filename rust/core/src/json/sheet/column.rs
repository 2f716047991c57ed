//! What a column of a sheet stands for.

use super::grid::ID;
use crate::json::origin::Step;
use crate::json::shape::{ANY, Shape, ShapeId, Shapes};
use crate::problem::{clip, suggest};

/// The header of a column that holds whole definitions, for kinds such as formulas, which need not be objects.
pub(super) const WHOLE: &str = "$value";
const MAX_STEPS: usize = 16;

/// The types of value that a column takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Takes {
    pub(super) text: bool,
    pub(super) number: bool,
    pub(super) truth: bool,
    /// A list or an object.
    pub(super) json: bool,
    /// A list of texts.
    pub(super) words: bool,
}

impl Takes {
    pub(super) const TEXT: Self = Self { text: true, number: false, truth: false, json: false, words: false };
    const ANYTHING: Self = Self { number: true, truth: true, json: true, ..Self::TEXT };
}

/// A column that holds a field.
pub(super) struct Column {
    /// From 0.
    pub(super) position: usize,
    /// The way to the field, in its declared spelling.
    pub(super) keys: Vec<String>,
    pub(super) takes: Takes,
}

/// Why a header names no field, and the name that was probably meant.
pub(super) type Unknown = (String, Option<String>);

impl Column {
    /// `extra` are the fields that the loader reads, which the shapes lack.
    pub(super) fn new(position: usize, header: &str, shapes: &Shapes, extra: &[&str]) -> Result<Self, Unknown> {
        if let Some(&name) = extra.iter().find(|name| name.eq_ignore_ascii_case(header)) {
            return Ok(Self { position, keys: vec![name.to_owned()], takes: Takes::TEXT });
        }
        let (mut id, mut keys) = (shapes.root, Vec::new());
        for written in header.split('.').filter(|_| header != WHOLE) {
            if keys.len() == MAX_STEPS {
                return Err((format!("a header has at most {MAX_STEPS} parts"), None));
            }
            let (key, shape) = shapes.step(id, written.trim(), keys.last())?;
            keys.push(key);
            id = shape;
        }
        Ok(Self { position, keys, takes: shapes.takes(id) })
    }

    /// Whether a header can name this key.
    pub(super) fn can_name(key: &str, is_at_top: bool) -> bool {
        let is_special = is_at_top && (Self::is_for_notes(key) || key.eq_ignore_ascii_case(ID) || key == WHOLE);
        !is_special && !key.is_empty() && key.trim() == key && !key.contains(['.', '"', ';', '\t', '\n', '\r', '\0'])
    }

    pub(super) fn is_for_notes(header: &str) -> bool {
        header.starts_with(['_', '#'])
    }

    pub(super) fn path(&self) -> Vec<Step<'_>> {
        self.keys.iter().map(|key| Step::Field(key)).collect()
    }
}

impl Shapes {
    fn alternatives(&self, id: ShapeId) -> Vec<&Shape> {
        match &self.all[id] {
            Shape::Either(options) => options.iter().flat_map(|&option| self.alternatives(option)).collect(),
            shape => vec![shape],
        }
    }

    /// The declared spelling and the shape of a member.
    fn step(&self, id: ShapeId, key: &str, parent: Option<&String>) -> Result<(String, ShapeId), Unknown> {
        let mut names = Vec::new();
        for shape in self.alternatives(id) {
            match shape {
                Shape::Any | Shape::Tagged(_) => return Ok((key.to_owned(), ANY)),
                Shape::Object(record) => match (record.field(key), record.rest) {
                    (Some(field), _) => return Ok((field.name.clone(), field.shape)),
                    (None, Some(rest)) => return Ok((key.to_owned(), rest)),
                    (None, None) => names.extend(record.names()),
                },
                _ => {}
            }
        }
        let message = match parent {
            Some(parent) if names.is_empty() => {
                format!("`{}` is {}, which goes whole in one column", clip(parent), self.describe(id))
            }
            _ => format!("there is no field `{}`; start a header with `_` to keep notes under it", clip(key)),
        };
        Err((message, suggest(&key.replace(' ', ""), names.into_iter()).map(str::to_owned)))
    }

    fn takes(&self, id: ShapeId) -> Takes {
        let mut takes = Takes::default();
        for shape in self.alternatives(id) {
            match shape {
                Shape::Any => return Takes::ANYTHING,
                Shape::Bool => takes.truth = true,
                Shape::Integer(_) | Shape::Float(_) => takes.number = true,
                Shape::Text(_) | Shape::Names(_) => takes.text = true,
                Shape::Object(_) | Shape::Tagged(_) => takes.json = true,
                Shape::List { element, .. } => {
                    let is_text = |shape: &&Shape| matches!(shape, Shape::Text(_) | Shape::Names(_));
                    takes.json = true;
                    takes.words = self.alternatives(*element).iter().any(is_text);
                }
                Shape::Null | Shape::Either(_) => {}
            }
        }
        takes
    }
}
