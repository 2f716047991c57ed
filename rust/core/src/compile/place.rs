//! Where the compiler is in a definition, kept on the stack and spelled out only when needed.

use crate::Problem;
use crate::definitions::kind;
use crate::json::{Origin, Step};
use crate::package::{Definition, Stored};

#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    kind: &'a str,
    id: &'a str,
    origin: &'a Origin,
    /// A faulty part of the definition was dropped. Missing fields are then not reported, since that may be their
    /// cause.
    pub is_partial: bool,
    below: Option<(&'a Place<'a>, &'a str, Option<usize>)>,
}

impl<'a> Place<'a> {
    pub(super) fn root(kind: &'a str, id: &'a str, origin: &'a Origin) -> Self {
        Self { kind, id, origin, is_partial: false, below: None }
    }

    pub(super) fn of<T>(kind: &'a str, definition: &'a Definition<T>) -> Self {
        Self { is_partial: !definition.is_whole, ..Self::root(kind, &definition.id, &definition.origin) }
    }

    pub(super) fn of_card(card: &'a Stored) -> Self {
        Self { is_partial: !card.is_whole(), ..Self::root(kind::CARDS, &card.id, card.origin()) }
    }

    /// The id of the definition.
    pub(super) fn id(&self) -> &'a str {
        self.id
    }

    pub(super) fn field<'b>(&'b self, name: &'b str) -> Place<'b> {
        Place { below: Some((self, name, None)), ..*self }
    }

    pub(super) fn item<'b>(&'b self, list: &'b str, index: usize) -> Place<'b> {
        Place { below: Some((self, list, Some(index))), ..*self }
    }

    fn steps(&self) -> Vec<Step<'a>> {
        let Some((parent, field, index)) = self.below else { return Vec::new() };
        let mut steps = parent.steps();
        steps.push(Step::Field(field));
        steps.extend(index.map(Step::Index));
        steps
    }

    pub(super) fn problem(&self, code: &'static str, message: String) -> Problem {
        self.origin.problem(&self.steps(), code, message)
    }

    /// The path by which errors in play name this place, such as `cards.smash.effects[1]`.
    pub(super) fn text(&self) -> String {
        let Some((parent, field, index)) = self.below else {
            let mut text = String::with_capacity(self.id.len() + 64);
            text.extend([self.kind, ".", self.id]);
            return text;
        };
        let mut text = parent.text();
        text.extend([".", field]);
        if let Some(index) = index {
            text.extend(["[", itoa::Buffer::new().format(index), "]"]);
        }
        text
    }
}
