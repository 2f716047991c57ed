//! A pending choice.

use serde::Serialize;

use super::Viewer;
use crate::Name;
use crate::execute::{Choice, ChoiceKind};
use crate::record::CardRef;

/// The question that a command is waiting on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ChoiceView {
    /// What the picks stand for: `cards` (instances), `options`, `targets`, `number` or `new_cards`.
    pub kind: &'static str,
    /// Whose choice it is.
    pub actor: Name,
    /// The seat that must answer it.
    pub seat: Name,
    /// The content's question.
    pub prompt: Option<Name>,
    /// What can be picked.
    pub candidates: Vec<u32>,
    /// For each candidate: a card id, an option's label, an actor id or the number.
    pub labels: Vec<Name>,
    /// The candidates, if they are cards.
    pub cards: Vec<CardRef>,
    /// The fewest picks.
    pub minimum: u32,
    /// The most.
    pub maximum: u32,
    /// The picks so far.
    pub picked: Vec<u32>,
    /// Whether the command can be taken back.
    pub can_cancel: bool,
}

impl Viewer<'_> {
    pub(crate) fn choice(&self, choice: &Choice, can_cancel: bool) -> ChoiceView {
        let card = |id: &u32| Some(self.rules.card_ref(self.state.card(self.state.find_card(self.rules, *id)?)));
        let cards: Vec<_> = choice.candidates.iter().filter(|id| choice.offers_card(**id)).filter_map(card).collect();
        let kind = match choice.kind {
            ChoiceKind::Cards { .. } => "cards",
            ChoiceKind::Options => "options",
            ChoiceKind::Targets => "targets",
            ChoiceKind::Number => "number",
            ChoiceKind::Definitions => "new_cards",
        };
        ChoiceView {
            kind,
            actor: self.name(choice.actor),
            seat: self.seat_name(self.state.seat_of(choice.actor).unwrap_or_default()),
            prompt: choice.prompt.clone(),
            candidates: choice.candidates.clone(),
            labels: match choice.kind {
                ChoiceKind::Number => choice.candidates.iter().map(|number| number.to_string().into()).collect(),
                _ => choice.labels.iter().chain(cards.iter().map(|card| &card.id)).cloned().collect(),
            },
            cards,
            minimum: choice.minimum as u32,
            maximum: choice.maximum as u32,
            picked: choice.picked.clone(),
            can_cancel,
        }
    }
}
