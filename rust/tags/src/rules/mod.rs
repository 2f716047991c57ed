//! Compiled rules, and the pure questions that they answer.

mod compile;
mod definition;
mod refusal;
mod threshold;
mod timers;

pub use definition::TagRuleDefinition;
pub use refusal::{TagRefusal, TagRefusalReason};
pub use timers::TagTimers;
pub(crate) use timers::{Timer, TimerState};

use self::threshold::Threshold;
use self::timers::{Combo, Cooldown};
use crate::{TagError, TagMask, TagQuery, TagRegistry, TagSource};

/// A rule's number in one [`TagRules`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize, serde::Serialize)]
pub struct TagRuleId(u32);

/// What might interrupt a running action.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum TagTrigger<'a> {
    /// The actor's own tags, as they now are.
    Tags,
    /// The actor starts an action that carries these tags.
    Action(&'a TagMask),
    /// An effect that carries these tags lands on the actor.
    Effect(&'a TagMask),
}

/// How an effect that lands removes one that is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TagDisplacement {
    /// By this rule's `cleanse`.
    Cleansed(TagRuleId),
    /// By this rule's `replace`.
    Replaced(TagRuleId),
}

/// An immutable set of rules. Its questions change nothing, and take actions and effects as
/// [carrier masks](TagRegistry::carrier_mask). Where several rules apply, the first by id answers.
#[derive(Clone, Debug, Default)]
pub struct TagRules {
    /// Id and description, sorted by id.
    labels: Vec<(String, String)>,
    blocks: Vec<Gate>,
    requirements: Vec<Gate>,
    immunities: Vec<Immunity>,
    interrupts: Vec<Interrupt>,
    removals: Vec<Removal>,
    /// Each after those whose grants it reads.
    thresholds: Vec<Threshold>,
    combos: Vec<Combo>,
    cooldowns: Vec<Cooldown>,
}

// In these, a query that was left out is empty and matches everything, unless it is an `Option`.

#[derive(Clone, Debug)]
struct Gate {
    rule: TagRuleId,
    actions: TagQuery,
    actor: TagQuery,
    target: Option<TagQuery>,
}

#[derive(Clone, Debug)]
struct Immunity {
    rule: TagRuleId,
    effects: TagQuery,
    defender: TagQuery,
    attacker: TagQuery,
    pierced_by: Option<TagQuery>,
    pierced_by_attacker: Option<TagQuery>,
}

#[derive(Clone, Debug)]
struct Interrupt {
    rule: TagRuleId,
    actions: TagQuery,
    actor: TagQuery,
    by_action: Option<TagQuery>,
    by_effect: Option<TagQuery>,
}

#[derive(Clone, Debug)]
struct Removal {
    outcome: TagDisplacement,
    held: TagQuery,
    incoming: TagQuery,
}

impl TagRules {
    /// Compiles against declared tags; an unknown name is an error. It reports the first fault of each section.
    pub fn compile(
        definitions: impl IntoIterator<Item = (String, TagRuleDefinition)>,
        registry: &TagRegistry,
    ) -> Result<Self, Vec<TagError>> {
        Self::compile_sections(definitions, &mut |name| registry.require(name))?.order_thresholds(registry)
    }

    /// Compiles, and registers the names that are new.
    pub fn compile_registering(
        definitions: impl IntoIterator<Item = (String, TagRuleDefinition)>,
        registry: &mut TagRegistry,
    ) -> Result<Self, Vec<TagError>> {
        Self::compile_sections(definitions, &mut |name| registry.register(name))?.order_thresholds(registry)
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

    /// May `actor` start `action`, whatever its target? Blocks come first, then requirements, cooldowns and combos.
    #[inline]
    pub fn check_action(
        &self,
        action: &TagMask,
        actor: &(impl TagSource + ?Sized),
        timers: &TagTimers,
    ) -> Result<(), TagRefusal> {
        for gate in &self.blocks {
            if gate.target.is_none() && gate.actor.matches(actor) && gate.actions.matches(action) {
                refuse(gate.rule, gate.actor.witness(actor).map(TagRefusalReason::Actor))?;
            }
        }
        for gate in &self.requirements {
            if gate.actions.matches(action) {
                refuse(gate.rule, gate.actor.explain(actor).map(TagRefusalReason::Actor))?;
            }
        }
        self.check_timers(action, timers)
    }

    /// May `actor` aim `action` at `target`? This adds to [`check_action`](Self::check_action).
    #[inline]
    pub fn check_target(
        &self,
        action: &TagMask,
        actor: &(impl TagSource + ?Sized),
        target: &(impl TagSource + ?Sized),
    ) -> Result<(), TagRefusal> {
        for gate in &self.blocks {
            let Some(query) = &gate.target else { continue };
            if query.matches(target) && gate.actions.matches(action) && gate.actor.matches(actor) {
                refuse(gate.rule, query.witness(target).map(TagRefusalReason::Target))?;
            }
        }
        for gate in &self.requirements {
            let Some(query) = &gate.target else { continue };
            if gate.actions.matches(action) {
                refuse(gate.rule, query.explain(target).map(TagRefusalReason::Target))?;
            }
        }
        Ok(())
    }

    /// Does `effect` land on `defender`? It must pass every immunity. With no attacker, give empty tags.
    #[inline]
    pub fn check_effect(
        &self,
        effect: &TagMask,
        attacker: &(impl TagSource + ?Sized),
        defender: &(impl TagSource + ?Sized),
    ) -> Result<(), TagRefusal> {
        for immunity in &self.immunities {
            if immunity.defender.matches(defender)
                && immunity.effects.matches(effect)
                && immunity.attacker.matches(attacker)
                && !written_and_matches(&immunity.pierced_by, effect)
                && !written_and_matches(&immunity.pierced_by_attacker, attacker)
            {
                let on_defender = immunity.defender.witness(defender).map(TagRefusalReason::Target);
                let on_attacker = || immunity.attacker.witness(attacker).map(TagRefusalReason::Actor);
                refuse(immunity.rule, on_defender.or_else(on_attacker))?;
            }
        }
        Ok(())
    }

    /// The rule by which `trigger` ends the `running` action of `actor`.
    #[inline]
    pub fn interruption(
        &self,
        running: &TagMask,
        actor: &(impl TagSource + ?Sized),
        trigger: TagTrigger,
    ) -> Option<TagRuleId> {
        let applies = |interrupt: &&Interrupt| {
            let triggered = match trigger {
                TagTrigger::Tags => interrupt.by_action.is_none() && interrupt.by_effect.is_none(),
                TagTrigger::Action(action) => written_and_matches(&interrupt.by_action, action),
                TagTrigger::Effect(effect) => written_and_matches(&interrupt.by_effect, effect),
            };
            triggered && interrupt.actor.matches(actor) && interrupt.actions.matches(running)
        };
        self.interrupts.iter().find(applies).map(|interrupt| interrupt.rule)
    }

    /// Whether, and by which rule, an `incoming` effect that has landed removes a `held` one.
    #[inline]
    pub fn displacement(&self, incoming: &TagMask, held: &TagMask) -> Option<TagDisplacement> {
        let applies = |removal: &&Removal| removal.incoming.matches(incoming) && removal.held.matches(held);
        self.removals.iter().find(applies).map(|removal| removal.outcome)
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
