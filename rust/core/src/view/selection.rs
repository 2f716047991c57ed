//! The cards that a card or an ability takes.

use serde::Serialize;

use super::Viewer;
use crate::Name;
use crate::query::{Attempt, Reader, Selectable};
use crate::record::Translate;

/// What the `cards` of a command can be. [`Session::check`](crate::Session::check) judges a whole set.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SelectionView {
    /// The content's question.
    pub prompt: Option<Name>,
    /// The fewest cards.
    pub minimum: usize,
    /// The most.
    pub maximum: usize,
    /// The instances that can be among them now.
    pub candidates: Vec<u32>,
}

impl SelectionView {
    /// Rewrites its prompt in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        self.prompt = self.prompt.as_deref().map(|prompt| translate(prompt).into());
    }
}

impl Viewer<'_> {
    /// A rule that fails offers nothing; the view's refusal tells why.
    pub(super) fn selection(&self, attempt: Attempt) -> Option<SelectionView> {
        let rule = attempt.action.select.as_ref()?;
        let Selectable { candidates, minimum, maximum } =
            Reader::new(self.rules, self.state).selectable(attempt, rule).unwrap_or_default();
        let candidates = candidates.iter().map(|card| card.id).collect();
        Some(SelectionView { prompt: rule.prompt.clone(), minimum, maximum, candidates })
    }
}
