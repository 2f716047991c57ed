//! Checks a tree against a shape, reporting every problem and writing all that is sound as canonical text.

use smallvec::SmallVec;

use super::origin::{Origin, Step};
use super::scalar::{Refusal, check_length, check_scalar, push_text};
use super::shape::{ANY, FREE_FORM, Record, Shape, ShapeId, Shapes, Tagged};
use super::tree::{Data, Node};
use crate::problem::{Problem, Report, add_bounded, clip, nearest};

/// How many entries a list or a map may have, outside free-form data. It bounds the checks that compare entries.
pub const MAX_ENTRIES: usize = 16_384;

pub(crate) struct Cleaned {
    /// Compact JSON with declared spellings, canonical numbers and sorted keys. `None` if something required is
    /// missing or faulty.
    pub(crate) text: Option<String>,
    pub(crate) is_whole: bool,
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

pub(crate) fn clean(shapes: &Shapes, origin: Origin, report: &mut Report) -> Cleaned {
    let (text, trail) = (String::with_capacity(256), SmallVec::new());
    let mut cleaner =
        Cleaner { shapes, origin: &origin, report, text, trail, dropped: vec![], is_whole: true, depth: 0 };
    let is_readable = origin.node().and_then(|node| cleaner.value(shapes.root, node)).is_some();
    let Cleaner { text, is_whole, depth, dropped, .. } = { cleaner };
    Cleaned { text: is_readable.then_some(text), is_whole, depth, origin: origin.with_dropped(dropped) }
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
    report: &'a mut Report,
    text: String,
    trail: SmallVec<[Step<'a>; 8]>,
    dropped: Vec<usize>,
    is_whole: bool,
    depth: usize,
}

impl<'a> Cleaner<'a> {
    fn value(&mut self, id: ShapeId, node: &'a Node) -> Option<()> {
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
            (Data::Object(_), Shape::Tagged(tagged)) => {
                let record = self.variant(tagged, node)?;
                self.object(record, Some(tagged), node)
            }
            (Data::Object(_), _) => self.object(FREE_FORM, None, node),
            _ => check_scalar(shape, node, &mut self.text).map_or_else(|why| self.refuse(node, || why), Some),
        }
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
        if let Some((_, record)) = tagged.variant(written).or(tagged.default_variant()) {
            return Some(record);
        }
        match written {
            None => self.missing(&tagged.tag, node),
            Some(written) => {
                self.trail.push(Step::Field(written.key()));
                self.refuse(written, || Refusal::unknown_name(written, tagged.variants.iter().map(|(name, _)| name)));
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

    /// Reports a member that the record lacks, unless it is an empty field of another variant.
    ///
    /// Where the tag has a default, all variants look like one type to a serialiser, which writes out every field.
    #[cold]
    fn stray(
        &mut self,
        record: &Record,
        tagged: Option<&'a Tagged>,
        object: &Node,
        member: &'a Node,
    ) -> Option<Member<'a>> {
        let tagged = tagged.filter(|tagged| tagged.default.is_some());
        let Some((tagged, (_, field))) =
            tagged.and_then(|tagged| Some((tagged, tagged.variants_with(member.key()).next()?)))
        else {
            self.unknown(record, member);
            return None;
        };
        let is_empty = match (&member.data, &self.shapes.all[field.shape]) {
            (Data::Null, _) | (Data::Bool(false), Shape::Bool) => true,
            (Data::Array(elements), Shape::List { .. }) => elements.is_empty(),
            _ => false,
        };
        // With a faulty tag, nobody can tell which fields belong.
        if !is_empty && let Some((variant, _)) = tagged.variant(object.field(&tagged.tag)) {
            let owners: Vec<_> = tagged.variants_with(&field.name).map(|(name, _)| name).collect();
            let message =
                format!("`{}` means nothing to {variant}; it is a field of {}", field.name, owners.join(", "));
            self.trail.push(Step::Field(member.key()));
            // The value stays whole: it lacks nothing that its variant reads.
            self.report.add(|| self.origin.problem_at(member, member.span, &self.trail, "unused_field", message));
            self.trail.pop();
        }
        let (name, shape) = (field.name.as_str(), field.shape);
        is_empty.then_some(Member { name, position: NO_POSITION, node: member, shape, role: Role::Optional })
    }

    fn has_required(&mut self, record: &Record, node: &Node, members: &[Member]) -> bool {
        if members.iter().filter(|member| member.role == Role::Required).count() == record.required.len() {
            return true;
        }
        for field in record.required.iter().map(|&index| &record.fields[index]) {
            // A misspelt field has been reported already, with this name as its suggestion.
            let is_slip = |m: &Node| record.rest.is_none() && suggest(record, m.key()) == Some(&field.name);
            let is_explained = || self.report.is_full() || node.members().iter().any(is_slip);
            if members.iter().all(|member| member.name != field.name) && !is_explained() {
                self.missing(&field.name, node);
            }
        }
        self.is_whole = false;
        false
    }

    fn add(&mut self, make: impl FnOnce(&Origin, &[Step]) -> Problem) {
        self.is_whole = false;
        self.report.add(|| make(self.origin, &self.trail));
    }

    #[cold]
    fn refuse(&mut self, node: &Node, refusal: impl FnOnce() -> Refusal) -> Option<()> {
        self.add(|origin, trail| {
            let refusal = refusal();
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
    fn unknown(&mut self, record: &Record, member: &'a Node) {
        self.trail.push(Step::Field(member.key()));
        self.add(|origin, trail| {
            let suggestion = suggest(record, member.key());
            let mut message = format!("there is no field `{}` here", clip(member.key()));
            if suggestion.is_none() && !record.fields.is_empty() {
                let names: Vec<&str> = record.fields.iter().map(|field| field.name.as_str()).collect();
                message += &format!("; the fields are {}", names.join(", "));
            }
            origin.problem_at(member, member.key.span, trail, "unknown_field", message).suggesting(suggestion)
        });
        self.trail.pop();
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
