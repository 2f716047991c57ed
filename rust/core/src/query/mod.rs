//! Pure reads of the rules and the state: formulas, calculations, checks and legal commands.
//!
//! Nothing here changes the state or names the executor, so views and bots can ask the same questions as play does.

mod ability;
mod account;
mod board;
mod calculate;
mod card_edits;
mod cards;
mod chance;
mod change;
mod check;
mod collection;
mod context;
mod cost;
mod course;
mod formula;
mod hindrance;
mod knowledge;
mod legal;
mod listing;
mod memory;
mod occurrence;
mod offer;
mod order;
mod refusal;
mod relevance;
mod rule_change;
mod targets;
mod values;

pub(crate) use ability::Lender;
pub(crate) use calculate::{Detail, Working};
pub(crate) use change::Change;
pub(crate) use collection::{Attempt, Cards, CollectionScope, Selectable};
pub(crate) use context::{Carried, Context, Share};
pub(crate) use course::Opening;
pub(crate) use knowledge::{Insight, Knowledge};
pub(crate) use listing::{Listing, Means, PackedOrders};
pub(crate) use memory::{Handled, Memo, Memory, Output, Rolled, Thrown};
pub(crate) use occurrence::Occurrence;
pub(crate) use offer::Ware;
pub(crate) use order::{Answer, CardIds, Order, Play, RunOrder, Setup, Terms};
pub(crate) use refusal::{Checked, Refusal};
pub(crate) use relevance::{Distinctions, FORMULA_WORK, Notes, Relevance, Usage};

use crate::rules::Rules;
use crate::state::State;

/// A state, with all that is needed to read it.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'r, 's> {
    pub rules: &'r Rules,
    pub state: &'s State,
    pub memory: &'s Memory,
    pub knowledge: &'s Knowledge,
    /// Whether `has_intent` takes an intent as it is, without asking if something holds it back.
    pub reads_bare_intents: bool,
    /// Whether rules have their usual values, whatever changes them.
    pub reads_bare_rules: bool,
    /// The card whose cost or conditions are being read, or 0.
    pub checked_card: u32,
}

impl<'r, 's> Reader<'r, 's> {
    /// For reading outside any action. Its checks are those that the player may ask for.
    #[inline]
    pub(crate) fn new(rules: &'r Rules, state: &'s State) -> Self {
        static MEMORY: Memory = Memory::new();
        static KNOWLEDGE: Knowledge = Knowledge::new(Insight::Player);
        Self {
            rules,
            state,
            memory: &MEMORY,
            knowledge: &KNOWLEDGE,
            reads_bare_intents: false,
            reads_bare_rules: false,
            checked_card: 0,
        }
    }
}
