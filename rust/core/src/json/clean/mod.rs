//! Checks a tree against a shape, reporting every problem and writing all that is sound as canonical text.

mod faults;

use smallvec::SmallVec;

use super::origin::{Origin, Step};
use super::scalar::{Refusal, check_length, check_scalar, push_text};
use super::shape::{ANY, FREE_FORM, Record, Shape, ShapeId, Shapes, Tagged};
use super::short_forms::Slot;
use super::tree::{Data, Node};
use crate::problem::{Problem, Report, add_bounded};

/// How many entries a list or a map may have, outside free-form data. It bounds the checks that compare entries.
pub const MAX_ENTRIES: usize = 16_384;

/// How far a tree's short forms have got.
#[derive(Clone, Copy)]
pub(crate) enum Stage<'a> {
    /// It can have none.
    Plain,
    /// They are free-form for now, since a later package may yet define or change their names.
    Written,
    /// They have been written out, and `names` are those that there are. In a template, a text that holds a `$` may
    /// stand for any value.
    Expanded { names: &'a [String], is_template: bool },
}

pub(crate) struct Cleaned {
    /// Compact JSON with declared spellings, canonical numbers and sorted keys. `None` if something required is
    /// missing or faulty.
    pub(crate) text: Option<String>,
    pub(crate) is_whole: bool,
    /// Some of it is unchecked until its short forms are written out.
    pub(crate) has_short_forms: bool,
    /// How many lists and objects lie one inside another.
    pub(crate) depth: usize,
    /// Knows which list elements were dropped.
    pub(crate) origin: Origin,
}

impl Cleaned {
    /// Runs serde, which can still refuse what a schema does not express.
    pub(crate) fn deserialize<T>(
        &self,
        run: impl FnOnce(&str) -> serde_json::Result<T>,
        problems: &mut Vec<Problem>,
    ) -> Option<T> {
        let result = run(self.text.as_ref()?);
        // In a value that is not whole, a refusal may only follow from what was dropped.
        if let (Err(error), true) = (&result, self.is_whole) {
            // Its position is in the clean text, which nobody sees.
            let message =
                error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "");
            add_bounded(problems, || self.origin.problem(&[], "invalid_value", message));
        }
        result.ok()
    }
}

pub(crate) fn clean(shapes: &Shapes, origin: Origin, stage: Stage, report: &mut Report) -> Cleaned {
    let mut cleaner = Cleaner {
        shapes,
        origin: &origin,
        stage,
        report,
        text: String::with_capacity(256),
        trail: SmallVec::new(),
        dropped: vec![],
        is_whole: true,
        has_short_forms: false,
        depth: 0,
    };
    let is_readable = origin.node().and_then(|node| cleaner.value(shapes.root, node)).is_some();
    let Cleaner { text, is_whole, has_short_forms, depth, dropped, .. } = { cleaner };
    Cleaned {
        text: is_readable.then_some(text),
        is_whole,
        has_short_forms,
        depth,
        origin: origin.with_dropped(dropped),
    }
}

/// The position of a member that is no field of its record.
const NO_POSITION: u32 = u32::MAX;

/// A member of an object under its declared name.
struct Member<'a> {
    name: &'a str,
    /// Among the fields, whose order is that of their names.
    position: u32,
    node: &'a Node,
    shape: ShapeId,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Required,
    Optional,
    MapEntry,
}

/// A method that gives `None` has reported why, and its caller takes back what it wrote.
struct Cleaner<'a> {
    shapes: &'a Shapes,
    origin: &'a Origin,
    stage: Stage<'a>,
    report: &'a mut Report,
    text: String,
    trail: SmallVec<[Step<'a>; 8]>,
    dropped: Vec<usize>,
    is_whole: bool,
    has_short_forms: bool,
    depth: usize,
}

impl<'a> Cleaner<'a> {
    fn value(&mut self, id: ShapeId, node: &'a Node) -> Option<()> {
        if matches!(self.stage, Stage::Expanded { is_template: true, .. })
            && node.as_str().is_some_and(|text| text.contains('$'))
        {
            self.text.push_str("null");
            return Some(());
        }
        let Some(shape) = self.shapes.select(id, node) else {
            let shapes = self.shapes;
            return self.refuse(node, || Refusal::wrong_type(&shapes.describe(id), node));
        };
        match (&node.data, shape) {
            (Data::Array(elements), Shape::List { element, length }) => {
                self.count(node, elements.len(), *length.start()..=MAX_ENTRIES.min(*length.end()))?;
                self.list(*element, elements)
            }
            (Data::Array(elements), _) => self.list(ANY, elements),
            (Data::Object(members), Shape::Object(record)) => {
                self.count(node, members.len(), 0..=MAX_ENTRIES.min(record.most))?;
                self.object(record, None, node)
            }
            (Data::Object(_), Shape::Tagged(tagged)) if self.is_left_for_later(tagged, node) => {
                self.has_short_forms = true;
                self.object(FREE_FORM, None, node)
            }
            (Data::Object(_), Shape::Tagged(tagged)) => {
                let record = self.variant(tagged, node)?;
                self.object(record, Some(tagged), node)
            }
            (Data::Object(_), _) => self.object(FREE_FORM, None, node),
            _ => check_scalar(shape, node, &mut self.text).map_or_else(|why| self.refuse(node, || why), Some),
        }
    }

    /// Whether the object may be a short form, or have a short form's name for its tag.
    fn is_left_for_later(&self, tagged: &Tagged, node: &Node) -> bool {
        tagged.has_short_forms
            && matches!(self.stage, Stage::Written)
            && (Slot { shapes: self.shapes, tagged }.names_in(node).next().is_some()
                || tagged.variant(node.field(&tagged.tag)).is_none())
    }

    fn count(&mut self, node: &Node, entries: usize, allowed: std::ops::RangeInclusive<usize>) -> Option<()> {
        check_length(entries, &allowed, "entries").map_or_else(|why| self.refuse(node, || why), Some)
    }

    fn list(&mut self, shape: ShapeId, elements: &'a [Node]) -> Option<()> {
        self.text.push('[');
        for (index, element) in elements.iter().enumerate() {
            if self.entry(self.text.len(), Step::Index(index), shape, element).is_none() {
                self.dropped.push(element.address());
            }
        }
        self.close(']')
    }

    /// Writes a value and a comma, or takes back everything from `start`.
    fn entry(&mut self, start: usize, step: Step<'a>, shape: ShapeId, node: &'a Node) -> Option<()> {
        self.trail.push(step);
        let outcome = self.value(shape, node);
        self.trail.pop();
        match outcome {
            Some(()) => self.text.push(','),
            None => self.text.truncate(start),
        }
        outcome
    }

    fn close(&mut self, bracket: char) -> Option<()> {
        if self.text.as_bytes().ends_with(b",") {
            self.text.pop();
        }
        self.text.push(bracket);
        self.depth = self.depth.max(self.trail.len() + 1);
        Some(())
    }

    /// A faulty tag that has a default is reported later, as any optional field is, so the other fields are checked too.
    fn variant(&mut self, tagged: &'a Tagged, node: &'a Node) -> Option<&'a Record> {
        let written = node.field(&tagged.tag);
        if let Some((_, record)) = tagged.variant(written) {
            return Some(record);
        }
        if written.is_some_and(|written| self.refuse_short_form_as_tag(tagged, written)) {
            return None;
        }
        if let Some((_, record)) = tagged.default_variant() {
            return Some(record);
        }
        match written {
            None => self.missing(&tagged.tag, node),
            Some(written) => {
                self.trail.push(Step::Field(written.key()));
                self.refuse(written, || Refusal::unknown_name(written, tagged.names()));
                self.trail.pop();
            }
        }
        None
    }

    /// `tagged` is the enum that the record is a variant of, if any.
    fn object(&mut self, record: &'a Record, tagged: Option<&'a Tagged>, node: &'a Node) -> Option<()> {
        let mut members = SmallVec::new();
        self.sort_members(record, tagged, node, &mut members);
        let mut is_readable = self.has_required(record, node, &members);
        self.text.push('{');
        for member in members.iter().filter(|member| member.role != Role::Optional || !member.node.is_null()) {
            let start = self.text.len();
            push_text(&mut self.text, member.name, member.node.key.unescaped.is_some());
            self.text.push(':');
            let is_sound = self.entry(start, Step::Field(member.node.key()), member.shape, member.node).is_some();
            is_readable &= is_sound || member.role != Role::Required;
        }
        self.close('}').filter(|()| is_readable)
    }

    /// Kept apart from `object`, as the next is, so that the frames of the recursion stay small.
    fn sort_members(
        &mut self,
        record: &'a Record,
        tagged: Option<&'a Tagged>,
        object: &'a Node,
        members: &mut SmallVec<[Member<'a>; 8]>,
    ) {
        for node in object.members() {
            match (record.position(node.key()), record.rest) {
                (Some(position), _) => {
                    let field = &record.fields[position];
                    let role = if field.is_required { Role::Required } else { Role::Optional };
                    members.push(Member {
                        name: &field.name,
                        position: position as u32,
                        node,
                        shape: field.shape,
                        role,
                    });
                }
                (None, Some(shape)) => {
                    members.push(Member { name: node.key(), position: NO_POSITION, node, shape, role: Role::MapEntry })
                }
                // What expansion has added is for the compiler alone, so no schema has it.
                (None, None) if node.is_made() && node.key().starts_with('$') => members.push(Member {
                    name: node.key(),
                    position: NO_POSITION,
                    node,
                    shape: ANY,
                    role: Role::Optional,
                }),
                (None, None) => members.extend(self.stray(record, tagged, object, node)),
            }
        }
        match members.iter().all(|member| member.position != NO_POSITION) {
            true => members.sort_by_key(|member| member.position),
            false => members.sort_by_key(|member| member.name),
        }
        members.dedup_by(|later, first| {
            let is_repeat = later.position == first.position && later.name == first.name;
            if is_repeat {
                self.duplicate(first.node, later.node);
            }
            is_repeat
        });
    }
}
