//! Visits each text of a definition or a test as it is written, knowing what it holds.

use foldhash::HashMap;

use super::fields::{CONTENT, DATA, EFFECTS, FORMULA, Field};
use super::formula_ids::ids_in;
use crate::definitions::{kind, kinds};
use crate::json::{Data, Node, Step};
use crate::package::{MAX_NESTING, Piece, pieces};

/// For each named effect, the field that each argument fills. The value beside the name counts as one, under that name.
/// Names are in lower case.
#[derive(Default, PartialEq)]
pub(super) struct Arguments(HashMap<String, HashMap<String, Field>>);

impl Arguments {
    pub(super) fn of(named_effects: &[&Node]) -> Self {
        let names = named_effects.iter().map(|effect| (effect.key().to_ascii_lowercase(), HashMap::default()));
        let mut known = Self(names.collect());
        // Each pass follows the arguments through one more named effect.
        for _ in 0..MAX_NESTING {
            let next = named_effects.iter().map(|effect| (effect.key().to_ascii_lowercase(), known.filled_by(effect)));
            let next = Self(next.collect());
            if next == known {
                break;
            }
            known = next;
        }
        known
    }

    fn filled_by(&self, named_effect: &Node) -> HashMap<String, Field> {
        let mut filled = HashMap::default();
        let mut note = |field: Field, text: &str| {
            let parts: Vec<_> = pieces(text).collect();
            for part in parts.iter().filter(|_| !field.holds.is_empty() && (parts.len() == 1 || field.holds == FORMULA))
            {
                if let (Piece::Term(name), _) | (Piece::Pasted(name), 1) = (part, parts.len()) {
                    filled.entry(name.to_ascii_lowercase()).or_insert(field);
                }
            }
        };
        let mut visit = |_: &[Step], field: Field, text: &str| {
            // An argument that stands for a whole name is a formula itself, and not just the id of one.
            let ids = ids_in(field.holds, text).into_iter().filter(|id| id.holds != kind::FORMULAS);
            ids.for_each(|id| note(Field::holding(id.holds), &text[id.span]));
            note(field, text);
            None
        };
        Walk::new(self, &mut visit).definition(kind::NAMED_EFFECTS, named_effect);
        filled
    }

    pub(super) fn get(&self, named_effect: &str, argument: &str) -> Option<Field> {
        self.0.get(&named_effect.to_ascii_lowercase())?.get(&argument.to_ascii_lowercase()).copied()
    }

    /// The key by which an effect uses a named one. An argument may have the name of another named effect.
    fn name_in<'n>(&self, effect: &'n Node) -> Option<&'n str> {
        let members = if effect.field("type").is_some_and(|tag| !tag.is_null()) { &[] } else { effect.members() };
        let names = || members.iter().map(Node::key).filter(|key| self.0.contains_key(&key.to_ascii_lowercase()));
        names().find(|name| names().all(|other| other == *name || self.get(other, name).is_none()))
    }
}

/// Is given the way to a text or a key, its field, and the text. It may give another text in its place.
pub(super) type Visit<'v> = &'v mut dyn FnMut(&[Step], Field, &str) -> Option<String>;

pub(super) struct Walk<'n, 'v> {
    arguments: &'v Arguments,
    visit: Visit<'v>,
    path: Vec<Step<'n>>,
}

impl<'n, 'v> Walk<'n, 'v> {
    pub(super) fn new(arguments: &'v Arguments, visit: Visit<'v>) -> Self {
        Self { arguments, visit, path: Vec::new() }
    }

    /// The definition, or the test, with the texts that the visits gave.
    pub(super) fn definition(&mut self, kind: &'static str, node: &'n Node) -> Node {
        if !node.is_object() {
            return self.value(kind, Field::named(kind, ""), node);
        }
        let arguments = self.arguments;
        self.members(node, |walk, member| match kind == kind::NAMED_EFFECTS && member.is_field("arguments") {
            true => walk.members(member, |walk, default| {
                walk.value(kind, arguments.get(node.key(), default.key()).unwrap_or_default(), default)
            }),
            false => walk.value(kind, Field::named(kind, member.key()), member),
        })
    }

    fn value(&mut self, kind: &'static str, field: Field, node: &'n Node) -> Node {
        let arguments = self.arguments;
        match (&node.data, node.as_str(), field.keys) {
            (_, Some(text), _) => (self.visit)(&self.path, field, text)
                .map_or_else(|| node.clone(), |new| node.with_data(Data::text(new))),
            (Data::Array(elements), ..) => node.with_children(
                elements
                    .iter()
                    .enumerate()
                    .map(|(index, element)| self.within(Step::Index(index), |walk| walk.value(kind, field, element))),
            ),
            (Data::Object(_), _, Some(keys)) => self.members(node, |walk, member| {
                // A map's values may be objects, whatever it says of texts.
                let value =
                    walk.value(kind, Field::holding(if field.holds == DATA { "" } else { field.holds }), member);
                walk.key(keys, member.key(), value)
            }),
            (Data::Object(_), ..) if field.holds == CONTENT => self.members(node, |walk, definitions| {
                let Some(kind) = kinds().iter().find(|kind| definitions.is_field(kind.name)) else {
                    return definitions.clone();
                };
                walk.members(definitions, |walk, written| {
                    let definition = walk.definition(kind.name, written);
                    walk.key(kind.name, written.key(), definition)
                })
            }),
            (Data::Object(_), ..) if field.holds != DATA => {
                let name = (field.holds == EFFECTS).then(|| arguments.name_in(node)).flatten();
                self.members(node, |walk, member| {
                    let (key, argument) = (member.key(), name.and_then(|name| arguments.get(name, member.key())));
                    let value = walk.value(
                        kind,
                        argument.unwrap_or_else(|| Field::of(kind, key, matches!(member.data, Data::Array(_)))),
                        member,
                    );
                    if name == Some(key) { walk.key(kind::NAMED_EFFECTS, key, value) } else { value }
                })
            }
            _ => node.clone(),
        }
    }

    fn key(&mut self, holds: &'static str, key: &str, member: Node) -> Node {
        match (self.visit)(&self.path, Field::holding(holds), key) {
            Some(new) => member.with_key(&new),
            None => member,
        }
    }

    fn members(&mut self, object: &'n Node, mut each: impl FnMut(&mut Self, &'n Node) -> Node) -> Node {
        let members = object.members().iter();
        let members = members.map(|member| self.within(Step::Field(member.key()), |walk| each(walk, member)));
        if object.is_object() { object.with_children(members) } else { object.clone() }
    }

    fn within(&mut self, step: Step<'n>, walk: impl FnOnce(&mut Self) -> Node) -> Node {
        self.path.push(step);
        let node = walk(self);
        self.path.pop();
        node
    }
}
