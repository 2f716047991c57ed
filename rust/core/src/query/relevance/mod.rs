//! Finds out which outcomes of chance a preview has to tell apart, and counts the work that it does.
//!
//! A preview starts by supposing that it does not matter which card is drawn or which move an AI picks, and follows
//! one outcome for all. Each rule that then looks at such a card or intent says so here. The preview starts again,
//! telling those outcomes apart, until no rule has looked at anything new.
//!
//! So whatever reads a card's definition, tags, lifetime or id, or an AI's intent, must call one of the `note_`
//! methods. A test compares previews with and without merging on generated games.

mod classes;
mod reads;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use cardwright_tags::TagMask;
use parking_lot::{Mutex, MutexGuard};

use crate::definitions::Boundary;
use crate::rules::*;
use crate::state::ActorId;

/// Work is counted in units of about the time that it takes to test one card's tags. This is one formula's.
pub(crate) const FORMULA_WORK: usize = 8;

/// What the rules have been seen to depend on. It only grows.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Distinctions {
    /// Cards differ if one has any of these tags and the other has not.
    pub(crate) tags: TagMask,
    pub(crate) lifetimes: bool,
    /// A card of one of these definitions differs from all but its exact copies.
    pub(crate) definitions: BTreeSet<CardRuleId>,
    /// As if every definition were listed.
    pub(crate) all_definitions: bool,
    /// The cards of those definitions differ from their copies too.
    pub(crate) instances: bool,
    /// The AIs' decisions whose outcome is read, numbered in the order in which they are made.
    pub(crate) decisions: BTreeSet<usize>,
}

impl Distinctions {
    pub(crate) fn tells_no_cards_apart(&self) -> bool {
        self.tags.is_empty() && !self.lifetimes && self.definitions.is_empty() && !self.all_definitions
    }

    pub(crate) fn tell_all_cards_apart(&mut self) {
        (self.all_definitions, self.instances) = (true, true);
    }

    pub(crate) fn add_filter(&mut self, filter: &TagFilter) {
        self.tags.union_with(&filter.required);
        self.tags.union_with(&filter.excluded);
    }
}

/// What one execution has merged so far.
#[derive(Debug, Default)]
pub(crate) struct Merges {
    /// The cards that could as well be in each other's places, or be other cards, by ascending id.
    pub cards: Vec<u32>,
    /// While a card that chance has picked is being created: the cards after this id count as merged.
    pub created_after: Option<u32>,
    /// Each card with triggers that a merged card could be.
    pub listeners: BTreeSet<(CardRuleId, VariantId)>,
    /// Those of them that would or would not trigger at a boundary, depending on where they are.
    pub at_boundaries: Vec<(Boundary, CardRuleId)>,
    /// The cards that a rule may have kept by id, as an effect keeps those that it has handled.
    pub remembered: Vec<u32>,
    /// Those that were merged afterwards, so that their ids no longer tell where they are.
    pub lost: BTreeSet<u32>,
    /// The cards whose triggers have run.
    pub fired: Vec<u32>,
    /// The piles, by index, that were sorted by id with a merged card in them.
    pub sorted_piles: Vec<usize>,
    /// The first card whose trigger ran since, with its pile's index.
    pub first_fired: Option<(VariantId, Option<usize>)>,
    /// Who has made each decision, and whether its outcomes were merged.
    pub decisions: Vec<(ActorId, bool)>,
}

impl Merges {
    pub(crate) fn includes(&self, card: u32) -> bool {
        self.created_after.is_some_and(|last| card > last) || self.cards.binary_search(&card).is_ok()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Notes {
    pub distinctions: Distinctions,
    pub merges: Merges,
    /// One outcome has stood for several in this execution.
    pub has_merged: bool,
    /// A rule read secret cards while this execution repeated what has happened.
    has_secret_past: bool,
}

/// One preview's notes. Readers hold only a shared reference to them, hence the lock and the atomics.
#[derive(Debug, Default)]
pub(crate) struct Relevance {
    /// Without it every outcome is followed, which tests compare with.
    pub(crate) can_merge: bool,
    /// The command answers a question, so each execution first repeats what has happened.
    has_past: bool,
    /// Spares most readers the lock.
    has_merged_cards: AtomicBool,
    query_work: AtomicU64,
    notes: Mutex<Notes>,
}

/// What one execution cost, and whether it stood for several.
pub(crate) struct Usage {
    pub query_work: u64,
    pub has_merged: bool,
    /// The length of what it repeated could tell of secret cards, so `query_work` leaves that part out.
    pub has_secret_past: bool,
}

impl Relevance {
    pub(crate) fn new(can_merge: bool, has_past: bool) -> Self {
        Self { can_merge, has_past, ..Self::default() }
    }

    pub(crate) fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock()
    }

    /// Whether the rules have looked at more than `known`, which is then brought up to date.
    pub(crate) fn has_learnt_since(&self, known: &mut Distinctions) -> bool {
        let distinctions = &self.notes().distinctions;
        let has_learnt = distinctions != known;
        if has_learnt {
            known.clone_from(distinctions);
        }
        has_learnt
    }

    pub(crate) fn count_work(&self, work: usize) {
        self.query_work.store(self.query_work.load(Ordering::Relaxed) + work as u64, Ordering::Relaxed);
    }

    /// For an execution that starts again.
    pub(crate) fn forget_merges(&self) {
        self.has_merged_cards.store(false, Ordering::Relaxed);
        self.notes().merges = Merges::default();
    }

    /// The execution has repeated all that has really happened. What it has noted so far can rest on hidden cards.
    pub(crate) fn reach_present(&self, has_read_secret: bool) {
        self.forget_merges();
        if has_read_secret && self.has_past {
            self.query_work.store(0, Ordering::Relaxed);
            self.notes().has_secret_past = true;
        }
    }

    /// Ends an execution.
    pub(crate) fn finish(&self) -> Usage {
        self.forget_merges();
        let mut notes = self.notes();
        Usage {
            query_work: self.query_work.swap(0, Ordering::Relaxed),
            has_merged: std::mem::take(&mut notes.has_merged),
            has_secret_past: std::mem::take(&mut notes.has_secret_past),
        }
    }
}
