//! What a formula can read beside the state: who is acting, and on what.

use super::{Change, Occurrence, Rolled};
use crate::Magnitude;
use crate::calculation::Quantity;
use crate::record::Account;
use crate::rules::*;
use crate::state::{ActorId, Attachment, Card};

/// A quantity that is fed to a calculation: one slot's part of a budget, with the budget's receipts, or an input.
#[derive(Clone)]
pub(crate) struct Share {
    pub quantity: Quantity,
    pub account: Option<Account>,
}

/// What condensation and overflow hand down to effects. Snapshots are given by their index.
#[derive(Clone, Copy, Default)]
pub(crate) struct Carried<'s> {
    /// The state before a recipe's consumption, if its calculations read that.
    pub world: Option<usize>,
    pub aggregates: &'s [Share],
    pub overflow: Option<&'s Share>,
}

/// Everything that a formula can read beside the state. Compilation has checked that each reads only what its place has.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context<'s> {
    pub source: ActorId,
    pub owner: ActorId,
    pub target: Option<ActorId>,
    /// The first of those that the effect was given as its `TARGET`.
    pub selected: Option<ActorId>,
    /// The owner is playing a card or taking an action, which ends if it falls.
    pub is_performed: bool,
    /// A budget is being captured, so later rolls do not exist yet.
    pub is_capture: bool,
    /// The action's targeting found no target by itself, so its effects have lost theirs.
    pub has_found_nobody: bool,
    /// The effect means its owner's cards, whoever its target is.
    pub has_own_piles: bool,
    pub stacks: i32,
    /// The attachment whose trigger this is.
    pub instance: u32,
    pub duration: i32,
    pub repeat_index: u32,
    pub target_index: u32,
    pub requested_count: u32,
    pub list_price: Magnitude,
    /// Where this action's part of the [`Memory`] begins.
    pub first_memo: u32,
    pub first_output: u32,
    pub first_card: u32,
    /// The snapshot of the state as the action began, if an effect needs it.
    pub action_start: Option<u32>,
    /// What `card.*` reads.
    pub card: Option<&'s Card>,
    /// The instance that the effects are on.
    pub this_card: Option<&'s Card>,
    pub candidate: Option<ActorId>,
    pub scope: Option<&'s super::CollectionScope<'s>>,
    pub parent: Option<&'s Change>,
    pub event: Option<&'s Occurrence>,
    pub carried: Option<&'s Carried<'s>>,
    pub paid: &'s [(ResourceId, Magnitude)],
    pub rolls: &'s [Rolled],
    pub captures: &'s [(CaptureName, Magnitude)],
}

impl<'s> Context<'s> {
    /// An actor by itself.
    #[inline]
    pub(crate) fn of(actor: ActorId) -> Self {
        Self { source: actor, owner: actor, ..Self::default() }
    }

    #[inline]
    pub(crate) fn aimed(self, target: Option<ActorId>) -> Self {
        Self { target, ..self }
    }

    /// Whose cards are meant, where each actor has a pile.
    #[inline]
    pub(crate) fn pile_owner(&self) -> ActorId {
        self.target.filter(|_| !self.has_own_piles).unwrap_or(self.owner)
    }

    /// As seen by a card's own effects.
    #[inline]
    pub(crate) fn on(self, card: Option<&'s Card>) -> Self {
        Self { this_card: card, card, ..self }
    }

    /// As seen by one of an attachment's own formulas.
    #[inline]
    pub(crate) fn within(self, attachment: &Attachment, bearer: ActorId) -> Self {
        Self {
            owner: bearer,
            instance: attachment.id,
            stacks: attachment.stacks,
            duration: attachment.duration,
            ..self
        }
    }
}
