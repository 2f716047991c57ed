//! What the running actions remember: rolls, outputs and the cards that effects handled.

use std::sync::Arc;

use super::{Change, Reader, Relevance};
use crate::Magnitude;
use crate::definitions::RollScope;
use crate::random::Roll;
use crate::rules::*;
use crate::state::{ActorId, Card, Pile};

/// What an effect with an `outputId` has done to one target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Output {
    pub id: OutputId,
    pub target: ActorId,
    pub last: Change,
    pub total: Change,
}

/// What the running actions remember. A reaction's entries lie above those of the action that it interrupts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    pub memos: Vec<Memo>,
    /// The most recently changed comes last.
    pub outputs: Vec<Output>,
    pub roll_details: Vec<(RollDetail, Magnitude)>,
    pub cards: Vec<Handled>,
    /// What each `random` gave when its formula was last rolled, by its key.
    pub draws: Vec<(usize, Magnitude)>,
    /// Those of content's own events that are being answered.
    pub event_values: Vec<Magnitude>,
    /// The cards being played, each with the index of its pile. It keeps its place there, but does not count.
    pub being_played: Vec<(u32, usize)>,
    /// Only in a preview, whose executions it outlasts.
    pub relevance: Option<Arc<Relevance>>,
}

impl Reader<'_, '_> {
    /// How many cards lie in the pile, apart from those being played.
    pub(crate) fn pile_size(&self, pile: Pile) -> usize {
        let is_there =
            |&&(card, index): &&(u32, usize)| index == pile.index && self.state.find_in(pile, card).is_some();
        self.state.cards(pile).len() - self.memory.being_played.iter().filter(is_there).count()
    }
}

impl Memory {
    pub(crate) const fn new() -> Self {
        Self {
            memos: Vec::new(),
            outputs: Vec::new(),
            roll_details: Vec::new(),
            cards: Vec::new(),
            draws: Vec::new(),
            event_values: Vec::new(),
            being_played: Vec::new(),
            relevance: None,
        }
    }

    #[inline]
    pub(crate) fn is_being_played(&self, card: u32, pile: Pile) -> bool {
        self.being_played.contains(&(card, pile.index))
    }

    /// Returns whether the card was still being played.
    #[inline]
    pub(crate) fn end_play(&mut self, card: u32) -> bool {
        self.being_played
            .iter()
            .rposition(|(played, _)| *played == card)
            .map(|index| self.being_played.remove(index))
            .is_some()
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.clear_results();
        self.being_played.clear();
        self.draws.clear();
        self.event_values.clear();
    }

    #[inline]
    pub(crate) fn clear_results(&mut self) {
        self.memos.clear();
        self.outputs.clear();
        self.roll_details.clear();
        self.cards.clear();
    }
}

/// A roll that has been made.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Thrown {
    pub roll: Roll,
    pub serial: u32,
    pub details_from: u32,
    pub details_until: u32,
}

impl Thrown {
    pub(crate) fn details<'m>(&self, memory: &'m Memory) -> &'m [(RollDetail, Magnitude)] {
        &memory.roll_details[self.details_from as usize..self.details_until as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rolled {
    pub name: RollName,
    pub scope: RollScope,
    pub thrown: Thrown,
}

/// A slot that has been decided for one stretch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Memo {
    pub slot: Slot,
    pub stretch: u32,
    pub thrown: Thrown,
}

/// A card that an effect has moved, created, changed or played.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Handled {
    pub card: Card,
    pub output: Option<OutputId>,
}
