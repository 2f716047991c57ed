//! Compiled content: immutable, shared, and free of string look-ups.

mod action;
mod actor;
mod attachment;
mod board;
mod chance;
mod collection;
mod course;
mod deck;
mod effect;
mod event;
mod history;
mod lower;
mod number;
mod offer;
mod profile;

mod query;
mod redirects;
mod rule_change;
mod stored_stacks;
mod symbols;
mod text;
mod values;
mod variable;
mod variant;
mod variant_cache;
mod zone;

pub(crate) use action::*;
pub(crate) use actor::*;
pub(crate) use attachment::*;
pub(crate) use board::*;
use cardwright_tags::TagMask;
pub(crate) use chance::*;
pub(crate) use collection::*;
pub(crate) use course::*;
pub(crate) use deck::*;
pub(crate) use effect::*;
pub(crate) use event::*;
pub(crate) use history::*;
#[cfg(debug_assertions)]
pub use lower::without_passes;
pub(crate) use lower::*;
pub use number::SourceKind;
pub(crate) use number::*;
pub(crate) use offer::*;
pub(crate) use profile::*;
pub(crate) use query::*;
pub(crate) use redirects::*;
pub(crate) use rule_change::*;
pub(crate) use stored_stacks::*;
pub use symbols::Store;
pub(crate) use symbols::*;
pub(crate) use text::*;
pub(crate) use values::*;
pub(crate) use variable::*;
pub(crate) use variant::*;
pub(crate) use variant_cache::*;
pub(crate) use zone::*;

use crate::definitions::{DefeatWhen, OnRuleError, SimultaneousDefeat};
use crate::table::Table;

/// Free-form data, shared with the events and views that carry it.
pub(crate) type Metadata = Option<std::sync::Arc<serde_json::Value>>;

/// All content, as it plays under one mode. A clone shares the tables: see [`Self::renewed`].
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub revision: [u8; 32],
    pub names: Symbols,
    pub redirects: RedirectTable,
    pub mode: Mode,
    pub resources: Table<ResourceId, Resource>,
    /// For each timing, the resources that regenerate then.
    pub regenerating: [Vec<ResourceId>; 3],
    pub attachments: Table<AttachmentId, AttachmentRule>,
    pub cards: Table<CardRuleId, CardRule>,
    pub variants: Variants,
    pub upgrades: Table<UpgradeId, Upgrade>,
    pub compartments: Table<CompartmentId, Compartment>,
    /// Whether some card has a trigger on `CardMoved` or `BeforeMove`, or can come to have one.
    pub cards_hear_moves: bool,
    /// Whether some status has `bonuses`.
    pub has_bonuses: bool,
    pub actions: Table<ActionId, Action>,
    pub histories: Histories,
    pub entities: Table<EntityId, Entity>,
    pub events: Table<EventId, EventRule>,
    pub named_rules: Table<RuleName, DeclaredRule>,
    pub encounters: Table<EncounterId, EncounterRule>,

    pub runs: Table<RunId, RunRule>,
    pub courses: Courses,
    pub profile: ProfileRules,
    /// The offers that go on working once they are open, since they restock, buy or have a flow.
    pub shops: Table<OfferName, Option<OfferRule>>,
    pub zones: ZoneSystem,
    pub pipeline_fingerprints: Table<crate::calculation::PipelineId, u64>,
    pub pools: Table<PoolId, RewardPool>,
    /// The mode's policy.
    pub deck: Option<std::sync::Arc<DeckPolicy>>,
    pub tag_rules: std::sync::Arc<cardwright_tags::TagRules>,
    pub vocabulary: std::sync::Arc<Vocabulary>,
    pub lowering: std::sync::Arc<Lowering>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Mode {
    pub on_rule_error: OnRuleError,
    pub influences: Vec<std::sync::Arc<Influence>>,
    pub defeat_when: DefeatWhen,
    pub simultaneous_defeat: SimultaneousDefeat,
    pub turn_order: Option<Formula>,
    pub board: Option<Board>,
    /// What `DAMAGE` changes by default: the nearest thing to health that bots and reports know.
    pub target_resource: Option<ResourceId>,
    /// Where a played card goes by default.
    pub disposition: Option<FlowId>,
    pub compartment_policy: Option<crate::definitions::CompartmentPolicyDefinition>,
}

impl Rules {
    /// The revision as quantities carry it.
    pub(crate) fn short_revision(&self) -> u64 {
        self.revision.first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
    }

    pub(crate) fn revision_text(&self) -> String {
        blake3::Hash::from_bytes(self.revision).to_string()
    }
}

/// Tags that must all be present, and tags that must all be absent.
#[derive(Clone, Debug, Default)]
pub(crate) struct TagFilter {
    pub required: TagMask,
    pub excluded: TagMask,
}

impl TagFilter {
    #[inline(always)]
    pub(crate) fn passes(&self, tags: &TagMask) -> bool {
        match (self.required.to_inline(), self.excluded.to_inline()) {
            (Some(required), Some(excluded)) => {
                let misfits = |index: usize| required[index] & !tags.word(index) | excluded[index] & tags.word(index);
                (0..required.len()).fold(0, |all, index| all | misfits(index)) == 0
            }
            _ => self.passes_at_length(tags),
        }
    }

    #[inline(never)]
    fn passes_at_length(&self, tags: &TagMask) -> bool {
        tags.contains_all(&self.required) && !tags.intersects(&self.excluded)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.required.is_empty() && self.excluded.is_empty()
    }
}
