//! What a formula can read beside the state: who is acting, and on what.

use super::Change;
use super::memory::Rolled;
use super::occurrence::Occurrence;
use crate::Magnitude;
use crate::calculation::Quantity;
use crate::record::Account;
use crate::rules::*;
use crate::state::{ActorId, Attachment, Card};

/// A quantity that is fed to a calculation: one slot's part of a budget, with the budget's receipts, or an input.
#[derive(Clone)]
pub(super) struct Share {
    pub quantity: Quantity,
    pub account: Option<Account>,
}

/// What condensation and overflow hand down to effects. Snapshots are given by their index.
#[derive(Clone, Copy, Default)]
pub(super) struct Carried<'s> {
    pub action_start: Option<usize>,
    /// The state before a recipe's consumption, if its calculations read that.
    pub world: Option<usize>,
    pub aggregates: &'s [Share],
    pub overflow: Option<&'s Share>,
}

/// Everything that a formula can read beside the state. Compilation has checked that each reads only what its place has.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scene<'s> {
    pub(super) source: ActorId,
    pub(super) owner: ActorId,
    pub(super) target: Option<ActorId>,
    /// The first of those that the effect was given as its `TARGET`.
    pub(super) selected: Option<ActorId>,
    /// The owner is playing a card or taking an action, which ends if it falls.
    pub(super) is_performed: bool,
    /// A budget is being captured, so later rolls do not exist yet.
    pub(super) is_capture: bool,
    /// The action's targeting found no target by itself, so its effects have lost theirs.
    pub(super) has_found_nobody: bool,
    /// The effect means its owner's cards, whoever its target is.
    pub(super) has_own_piles: bool,
    pub(super) stacks: i32,
    /// The attachment whose trigger this is.
    pub(super) instance: u32,
    pub(super) duration: i32,
    pub(super) repeat_index: u32,
    pub(super) target_index: u32,
    pub(super) requested_count: u32,
    pub(super) list_price: Magnitude,
    /// Where this action's part of the [`Memory`](super::Memory) begins.
    pub(super) first_memo: u32,
    pub(super) first_output: u32,
    pub(super) first_card: u32,
    /// What `card.*` reads.
    pub(super) card: Option<VariantId>,
    /// The instance that the effects are on.
    pub(super) this_card: Option<&'s Card>,
    pub(super) candidate: Option<ActorId>,
    pub(super) parent: Option<&'s Change>,
    pub(super) event: Option<&'s Occurrence>,
    pub(super) carried: Option<&'s Carried<'s>>,
    pub(super) paid: &'s [(ResourceId, Magnitude)],
    pub(super) rolls: &'s [Rolled],
    pub(super) captures: &'s [(CaptureName, Magnitude)],
}

impl<'s> Scene<'s> {
    /// An actor by itself.
    #[inline]
    pub(crate) fn of(actor: ActorId) -> Self {
        Self { source: actor, owner: actor, ..Self::default() }
    }

    #[inline]
    pub(super) fn aimed(self, target: Option<ActorId>) -> Self {
        Self { target, ..self }
    }

    /// Whose cards are meant, where each actor has a pile.
    #[inline]
    pub(super) fn pile_owner(&self) -> ActorId {
        self.target.filter(|_| !self.has_own_piles).unwrap_or(self.owner)
    }

    /// As seen by a card's own effects.
    #[inline]
    pub(super) fn on(self, card: Option<&'s Card>) -> Self {
        Self { this_card: card, card: card.map(|card| card.variant), ..self }
    }

    /// As seen by one of an attachment's own formulas.
    #[inline]
    pub(super) fn within(self, attachment: &Attachment, bearer: ActorId) -> Self {
        Self {
            owner: bearer,
            instance: attachment.id,
            stacks: attachment.stacks,
            duration: attachment.duration,
            ..self
        }
    }
}
