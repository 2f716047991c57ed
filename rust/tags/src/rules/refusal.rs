//! Why an action cannot start, or an effect does not land.

use super::{TagRuleId, TagRules};
use crate::{TagFailure, TagId, TagRegistry};

/// A rule's "no".
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TagRefusal {
    /// The rule that refused.
    pub rule: TagRuleId,
    /// What it found.
    pub reason: TagRefusalReason,
}

/// What a rule found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum TagRefusalReason {
    /// A tag of the one who acts or attacks.
    Actor(TagFailure),
    /// A tag of the target or defender.
    Target(TagFailure),
    /// The group of the action or effect is cooling down.
    Cooldown {
        /// Ticks until it is ready.
        remaining: u32,
    },
    /// The action is a later step of a combo, and the step before it has not just finished.
    Combo {
        /// The action's step, counted from 0.
        step: u32,
    },
    /// The same action is running.
    Running,
    /// The effects that are held stay, and leave no room for this one.
    Outranked,
}

impl TagRefusal {
    /// The tag at fault and what is wrong with it; nothing if the rule asked about no tag.
    pub fn failure(&self) -> Option<&TagFailure> {
        match &self.reason {
            TagRefusalReason::Actor(failure) | TagRefusalReason::Target(failure) => Some(failure),
            _ => None,
        }
    }

    /// The tag at fault, if there is one.
    pub fn tag(&self) -> Option<TagId> {
        self.failure().map(|failure| failure.tag).filter(|tag| *tag != TagId::NONE)
    }

    /// The refusal as a clause for people, such as "rule `stun`: on the actor, `state.stun` is present".
    pub fn describe(&self, rules: &TagRules, registry: &TagRegistry) -> String {
        let cause = match &self.reason {
            TagRefusalReason::Actor(failure) => format!("on the actor, {}", failure.describe(registry)),
            TagRefusalReason::Target(failure) => format!("on the target, {}", failure.describe(registry)),
            TagRefusalReason::Cooldown { remaining: 1 } => "the cooldown has 1 tick left".to_owned(),
            TagRefusalReason::Cooldown { remaining } => format!("the cooldown has {remaining} ticks left"),
            TagRefusalReason::Combo { step } => format!("step {step} of the combo must have just finished"),
            TagRefusalReason::Running => "the action is already running".to_owned(),
            TagRefusalReason::Outranked => "the effects that are held leave no room for this one".to_owned(),
        };
        format!("rule `{}`: {cause}", rules.name(self.rule))
    }
}
