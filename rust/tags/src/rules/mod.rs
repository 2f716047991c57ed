//! Compiled rules, and the pure questions that they answer.

mod actions;
mod compile;
mod definition;
mod effects;
mod reach;
mod refusal;
mod removal;
mod threshold;
mod timers;

pub use actions::TagTrigger;
pub use definition::TagRuleDefinition;
pub use reach::TagReach;
pub use refusal::{TagRefusal, TagRefusalReason};
pub use removal::TagDisplacement;
pub(crate) use removal::{HeldEffect, Landing};
pub use threshold::TagMemories;
pub use timers::TagTimers;
pub(crate) use timers::{Timer, TimerState};

use self::actions::{Gate, Interrupt};
use self::effects::{Downgrade, Immunity, Suspension};
use self::removal::Removal;
use self::threshold::Threshold;
use self::timers::{Combo, Cooldown};
use crate::{TagError, TagMask, TagQuery, TagRegistry, TagSource};

/// A rule's number in one [`TagRules`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize, serde::Serialize)]
pub struct TagRuleId(pub(crate) u32);

/// An immutable set of rules. Its questions change nothing, and take actions and effects as
/// [carrier masks](TagRegistry::carrier_mask), or with their numbers as [`TagCarrier`](crate::TagCarrier)s.
/// Where several rules apply, the first by id answers.
#[derive(Clone, Debug, Default)]
pub struct TagRules {
    /// Id and description, sorted by id.
    labels: Vec<(String, String)>,
    blocks: Vec<Gate>,
    requirements: Vec<Gate>,
    immunities: Vec<Immunity>,
    interrupts: Vec<Interrupt>,
    removals: Vec<Removal>,
    exclusions: Vec<(TagRuleId, TagQuery)>,
    downgrades: Vec<Downgrade>,
    suspensions: Vec<Suspension>,
    /// Each after those whose grants it reads.
    thresholds: Vec<Threshold>,
    /// For each tag, the thresholds that read its count or its value.
    readers: Vec<Vec<usize>>,
    combos: Vec<Combo>,
    cooldowns: Vec<Cooldown>,
    compared: TagMask,
    /// The tags whose counts, and those whose values, decide whether an action can start.
    pub(crate) counts_for_actions: TagMask,
    pub(crate) values_for_actions: TagMask,
}

impl TagRules {
    /// Compiles for an engine that has its own actions and effects, and registers the names that are new. It refuses
    /// the fields that need tracks. `check_value` says why the engine has no value of some name.
    pub fn compile_for_engine(
        definitions: impl IntoIterator<Item = (String, TagRuleDefinition)>,
        registry: &mut TagRegistry,
        check_value: impl Fn(&str) -> Result<(), String>,
    ) -> Result<Self, Vec<TagError>> {
        let host = compile::Host::Engine(&check_value);
        Self::compile_sections(definitions, &mut |name| registry.register(name), host)?.order_thresholds(registry)
    }

    /// Compiles against declared tags, and reports the first fault of each section.
    pub(crate) fn compile(
        definitions: impl IntoIterator<Item = (String, TagRuleDefinition)>,
        registry: &TagRegistry,
        find_track: impl Fn(&str) -> Result<crate::TagTrackId, TagError>,
    ) -> Result<Self, Vec<TagError>> {
        let host = compile::Host::Tracks(&find_track);
        Self::compile_sections(definitions, &mut |name| registry.require(name), host)?.order_thresholds(registry)
    }

    /// The tags whose values some rule compares.
    #[inline]
    pub fn compared_values(&self) -> &TagMask {
        &self.compared
    }

    /// Whether there is no rule.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.labels.is_empty()
    }

    /// The rule that was defined under `name`.
    pub fn id(&self, name: &str) -> Option<TagRuleId> {
        self.labels.binary_search_by(|label| label.0.as_str().cmp(name)).ok().map(|index| TagRuleId(index as u32))
    }

    /// The key that `rule` was defined under.
    pub fn name(&self, rule: TagRuleId) -> &str {
        self.labels.get(rule.0 as usize).map_or("", |label| &label.0)
    }

    /// What the designer wrote about `rule`.
    pub fn description(&self, rule: TagRuleId) -> &str {
        self.labels.get(rule.0 as usize).map_or("", |label| &label.1)
    }

    /// Every rule's key, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.labels.iter().map(|label| label.0.as_str())
    }
}

#[inline]
fn written_and_matches(query: &Option<TagQuery>, tags: &(impl TagSource + ?Sized)) -> bool {
    query.as_ref().is_some_and(|query| query.matches(tags))
}

#[inline]
fn refuse(rule: TagRuleId, reason: Option<TagRefusalReason>) -> Result<(), TagRefusal> {
    reason.map_or(Ok(()), |reason| Err(TagRefusal { rule, reason }))
}
