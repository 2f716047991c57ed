//! Checks a tree against a shape, reporting every problem and keeping all that is sound.

use serde_json::Value;
use smallvec::SmallVec;

use super::origin::{Origin, Step};
use super::scalar::{Refusal, check_length, scalar};
use super::shape::{ANY, FREE_FORM, Record, Shape, ShapeId, Shapes};
use super::tree::{Data, Node};
use crate::problem::{Problem, Report, clip, nearest};

pub(crate) struct Cleaned {
    /// Declared spellings, canonical numbers, sorted keys. `None` if something required is missing or faulty.
    pub(crate) value: Option<Value>,
    pub(crate) is_whole: bool,
    /// Knows which list elements were dropped.
    pub(crate) origin: Origin,
}

impl Cleaned {
    /// Runs serde, which can still refuse what a schema does not express.
    pub(crate) fn deserialize<T>(
        &self,
        run: impl FnOnce(&Value) -> serde_json::Result<T>,
        report: &mut Report,
    ) -> Option<T> {
        let result = run(self.value.as_ref()?);
        // In a value that is not whole, a refusal may only follow from what was dropped.
        if let (Err(error), true) = (&result, self.is_whole) {
            report.add(|| self.origin.problem(&[], "invalid_value", error.to_string()));
        }
        result.ok()
    }
}

pub(crate) fn clean(shapes: &Shapes, origin: Origin, report: &mut Report) -> Cleaned {
    let mut cleaner =
        Cleaner { shapes, origin: &origin, report, trail: SmallVec::new(), dropped: vec![], is_whole: true };
    let value = origin.node().and_then(|node| cleaner.value(shapes.root, node));
    let (is_whole, dropped) = (cleaner.is_whole, std::mem::take(&mut cleaner.dropped));
    drop(cleaner);
    Cleaned { value, is_whole, origin: origin.with_dropped(dropped) }
}

/// A member of an object under its declared name; `value` is `None` if it is left out.
struct Member<'a> {
    name: &'a str,
    node: &'a Node,
    value: Option<Value>,
}

struct Cleaner<'a> {
    shapes: &'a Shapes,
    origin: &'a Origin,
    report: &'a mut Report,
    trail: SmallVec<[Step<'a>; 8]>,
    dropped: Vec<usize>,
    is_whole: bool,
}

impl<'a> Cleaner<'a> {
    fn value(&mut self, id: ShapeId, node: &'a Node) -> Option<Value> {
        let Some(shape) = self.shapes.select(id, node) else {
            return self.refuse(node, Refusal::wrong_type(&self.shapes.describe(id), node));
        };
        match (&node.data, shape) {
            (Data::Array(elements), Shape::List { element, length }) => {
                let list = self.list(*element, elements);
                check_length(elements.len(), length, "entries")
                    .map_or_else(|why| self.refuse(node, why), |()| Some(list))
            }
            (Data::Array(elements), _) => Some(self.list(ANY, elements)),
            (Data::Object(_), Shape::Object(record)) => self.object(record, node),
            (Data::Object(_), Shape::Tagged { tag, variants }) => {
                let record = self.variant(tag, variants, node)?;
                self.object(record, node)
            }
            (Data::Object(_), _) => self.object(FREE_FORM, node),
            _ => scalar(shape, node).map_or_else(|why| self.refuse(node, why), Some),
        }
    }

    fn list(&mut self, shape: ShapeId, elements: &'a [Node]) -> Value {
        let mut list = Vec::with_capacity(elements.len());
        for (index, element) in elements.iter().enumerate() {
            self.trail.push(Step::Index(index));
            match self.value(shape, element) {
                Some(value) => list.push(value),
                None => self.dropped.push(element.address()),
            }
            self.trail.pop();
        }
        Value::Array(list)
    }

    fn variant(&mut self, tag: &str, variants: &[(String, ShapeId)], node: &'a Node) -> Option<&'a Record> {
        let Some(written) = node.field(tag) else {
            self.missing(tag, node);
            return None;
        };
        let record = self.shapes.variant(variants, written);
        if record.is_none() {
            self.trail.push(Step::Field(written.key()));
            self.refuse(written, Refusal::unknown_name(written, variants.iter().map(|(name, _)| name)));
            self.trail.pop();
        }
        record
    }

    fn object(&mut self, record: &'a Record, node: &'a Node) -> Option<Value> {
        let mut members = Vec::with_capacity(node.members().len());
        for member in node.members() {
            let key = member.key();
            self.trail.push(Step::Field(key));
            match (record.field(key), record.rest) {
                (Some(field), _) => {
                    let is_absent = member.is_null() && !field.is_required;
                    let value = if is_absent { None } else { self.value(field.shape, member) };
                    members.push(Member { name: &field.name, node: member, value });
                }
                (None, Some(rest)) => members.push(Member { name: key, node: member, value: self.value(rest, member) }),
                (None, None) => self.unknown(record, member),
            }
            self.trail.pop();
        }
        self.assemble(record, node, members)
    }

    /// Kept apart from `object` so that the frames of the recursion stay small.
    fn assemble(&mut self, record: &Record, node: &Node, mut members: Vec<Member<'a>>) -> Option<Value> {
        members.sort_by_key(|member| member.name);
        members.dedup_by(|later, first| {
            let is_repeat = later.name == first.name;
            if is_repeat {
                self.duplicate(first.node, later.node);
            }
            is_repeat
        });
        let mut is_readable = true;
        for field in record.required.iter().map(|&index| &record.fields[index]) {
            let member = members.iter().find(|member| member.name == field.name);
            is_readable &= member.is_some_and(|member| member.value.is_some());
            // A misspelt field has been reported already, with this name as its suggestion.
            let is_slip = |m: &Node| record.rest.is_none() && suggest(record, m.key()) == Some(&field.name);
            if member.is_none() && !node.members().iter().any(is_slip) {
                self.missing(&field.name, node);
            }
        }
        let mut object = serde_json::Map::new();
        object.extend(members.into_iter().filter_map(|member| Some((member.name.to_owned(), member.value?))));
        is_readable.then_some(Value::Object(object))
    }

    fn add(&mut self, make: impl FnOnce(&Origin, &[Step]) -> Problem) {
        self.is_whole = false;
        self.report.add(|| make(self.origin, &self.trail));
    }

    #[cold]
    fn refuse(&mut self, node: &Node, refusal: Refusal) -> Option<Value> {
        self.add(|origin, trail| {
            let field =
                trail.iter().rev().find_map(|step| if let Step::Field(name) = step { Some(*name) } else { None });
            let mut subject = match field.or(origin.node().map(Node::key)) {
                None | Some("") => "the file".to_owned(),
                Some(name) => format!("`{}`", clip(name)),
            };
            if matches!(trail.last(), Some(Step::Index(_))) {
                subject.insert_str(0, "an entry of ");
            }
            let problem =
                origin.problem_at(node, node.span, trail, refusal.code, format!("{subject} {}", refusal.rule));
            problem.suggesting(refusal.suggestion.as_deref())
        });
        None
    }

    #[cold]
    fn unknown(&mut self, record: &Record, member: &Node) {
        self.add(|origin, trail| {
            let suggestion = suggest(record, member.key());
            let mut message = format!("there is no field `{}` here", clip(member.key()));
            if suggestion.is_none() && !record.fields.is_empty() {
                let names: Vec<&str> = record.fields.iter().map(|field| field.name.as_str()).collect();
                message += &format!("; the fields are {}", names.join(", "));
            }
            origin.problem_at(member, member.key.span, trail, "unknown_field", message).suggesting(suggestion)
        });
    }

    #[cold]
    fn missing(&mut self, name: &str, node: &Node) {
        let message = format!("the field `{name}` is missing");
        self.add(|origin, trail| origin.problem_at(node, node.span, trail, "missing_field", message));
    }

    #[cold]
    fn duplicate(&mut self, first: &Node, later: &'a Node) {
        self.trail.push(Step::Field(later.key()));
        self.add(|origin, trail| {
            let place = origin.problem_at(first, first.key.span, &[], "", String::new()).place();
            let message = format!("`{}` is given twice; the first is at {place}", clip(later.key()));
            origin.problem_at(later, later.key.span, trail, "duplicate_key", message)
        });
        self.trail.pop();
    }
}

fn suggest<'r>(record: &'r Record, key: &str) -> Option<&'r str> {
    nearest(key, record.fields.iter().map(|field| field.name.as_str()))
}
