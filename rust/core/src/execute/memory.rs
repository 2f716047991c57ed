//! What the running actions remember: rolls, outputs and the cards that effects handled.

use super::Change;
use super::Reader;
use crate::Magnitude;
use crate::definitions::RollScope;
use crate::random::Roll;
use crate::rules::*;
use crate::state::Pile;
use crate::state::{ActorId, Card};

/// What an effect with an `outputId` has done to one target.
#[derive(Clone, Copy, Debug)]
pub(super) struct Output {
    pub id: OutputId,
    pub target: ActorId,
    pub last: Change,
    pub total: Change,
}

/// What the running actions remember. A reaction's entries lie above those of the action that it interrupts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    pub(super) memos: Vec<Memo>,
    /// The most recently changed comes last.
    pub(super) outputs: Vec<Output>,
    pub(super) roll_details: Vec<(RollDetail, Magnitude)>,
    pub(super) cards: Vec<Handled>,
    /// The cards being played, each with the index of its pile. It keeps its place there, but does not count.
    pub(super) in_play: Vec<(u32, usize)>,
    /// It outlasts the actions, and a rollback.
    pub(super) secrecy: super::secrecy::Secrecy,
}

impl Reader<'_, '_> {
    /// How many cards lie in the pile, apart from those being played.
    pub(super) fn pile_size(&self, pile: Pile) -> usize {
        let is_there =
            |&&(card, index): &&(u32, usize)| index == pile.index && self.state.find_in(pile, card).is_some();
        self.state.cards(pile).len() - self.memory.in_play.iter().filter(is_there).count()
    }
}

impl Memory {
    #[inline]
    pub(super) fn is_in_play(&self, card: u32, pile: Pile) -> bool {
        self.in_play.contains(&(card, pile.index))
    }

    /// Returns whether the card was still being played.
    #[inline]
    pub(super) fn end_play(&mut self, card: u32) -> bool {
        self.in_play.iter().rposition(|(own, _)| *own == card).map(|index| self.in_play.remove(index)).is_some()
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.clear_results();
        self.in_play.clear();
    }

    #[inline]
    pub(super) fn clear_results(&mut self) {
        self.memos.clear();
        self.outputs.clear();
        self.roll_details.clear();
        self.cards.clear();
    }
}

/// A roll that has been made.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Thrown {
    pub roll: Roll,
    pub serial: u32,
    pub details_from: u32,
    pub details_until: u32,
}

impl Thrown {
    pub(super) fn details<'m>(&self, memory: &'m Memory) -> &'m [(RollDetail, Magnitude)] {
        &memory.roll_details[self.details_from as usize..self.details_until as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rolled {
    pub name: RollName,
    pub scope: RollScope,
    pub thrown: Thrown,
}

/// A slot that has been decided for one stretch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Memo {
    pub slot: Slot,
    pub stretch: u32,
    pub thrown: Thrown,
}

/// A card that an effect has moved, created, changed or played.
#[derive(Clone, Copy, Debug)]
pub(super) struct Handled {
    pub card: Card,
    pub output: Option<OutputId>,
}
