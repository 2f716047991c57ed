//! A rule as a designer writes it.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::TagQueryDefinition as Query;

/// How tags bear on actions and effects. A rule has one or more sections, which all apply.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct TagRuleDefinition {
    /// What the rule means, for tooltips.
    pub(super) description: String,
    /// These actions cannot start while `actor` and `target` both match.
    pub(super) block: Option<TagGate>,
    /// These actions start only while `actor` and `target` both match.
    pub(super) require: Option<TagGate>,
    /// These effects do not land.
    pub(super) immunity: Option<TagImmunity>,
    /// These actions end early.
    pub(super) interrupt: Option<TagInterrupt>,
    /// One kind of effect removes another.
    pub(super) cleanse: Option<TagCleanse>,
    /// Only the newest of these effects stays.
    pub(super) replace: Option<TagReplace>,
    /// Tags that follow from other tags and their counts.
    pub(super) threshold: Option<TagThreshold>,
    /// Actions that must follow one another.
    pub(super) combo: Option<TagCombo>,
    /// Actions that share one cooldown.
    pub(super) cooldown: Option<TagCooldown>,
}

/// A condition on starting an action. It needs `actor`, `target` or both.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct TagGate {
    /// Asked of the tags that the action carries. Left out, every action is meant.
    pub(super) actions: Option<Query>,
    /// Asked of the one who acts.
    pub(super) actor: Option<Query>,
    /// Asked of the action's target, if it has one.
    pub(super) target: Option<Query>,
}

/// Stops effects while `defender` and `attacker` both match. It needs at least one of the two.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct TagImmunity {
    /// Asked of the tags that the effect carries. Left out, every effect is meant.
    pub(super) effects: Option<Query>,
    /// Asked of the one who would receive the effect.
    pub(super) defender: Option<Query>,
    /// Asked of the one who causes it.
    pub(super) attacker: Option<Query>,
    /// An effect whose tags match this passes this immunity.
    pub(super) pierced_by: Option<Query>,
    /// The effects of an attacker who matches this pass this immunity.
    pub(super) pierced_by_attacker: Option<Query>,
}

/// Ends running actions: as soon as `actor` matches or, with `byAction` or `byEffect`, when one of those comes.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct TagInterrupt {
    /// Asked of the tags that the running action carries. Left out, every action is meant.
    pub(super) actions: Option<Query>,
    /// Asked of the one who acts. The rule applies only while it matches.
    pub(super) actor: Option<Query>,
    /// Asked of the tags of an action that the same actor starts.
    pub(super) by_action: Option<Query>,
    /// Asked of the tags of an effect that lands on the actor.
    pub(super) by_effect: Option<Query>,
}

/// Removes held effects when another lands.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct TagCleanse {
    /// Asked of the tags of each held effect.
    pub(super) effects: Query,
    /// Asked of the tags of the effect that lands.
    pub(super) by: Query,
}

/// A group of effects in which one that lands removes the others.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct TagReplace {
    /// Asked of the tags of both effects.
    pub(super) effects: Query,
}

/// Grants tags for as long as a query holds.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct TagThreshold {
    /// Asked of the holder. It sees what other thresholds grant, but not what this one does.
    pub(super) when: Query,
    /// The tags to hold meanwhile.
    pub(super) grants: Vec<String>,
}

/// A chain in which each step after the first needs the one before it to have finished.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct TagCombo {
    /// Two or more queries, asked of the tags that an action carries.
    pub(super) steps: Vec<Query>,
    /// For how many ticks after a step finishes the next may start.
    pub(super) window: NonZeroU32,
    /// An action that is no step and matches this ends the chain.
    pub(super) broken_by: Option<Query>,
}

/// Starting one of these actions makes all of them wait.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct TagCooldown {
    /// Asked of the tags that the action carries. Left out, every action is meant.
    pub(super) actions: Option<Query>,
    /// How long they wait.
    pub(super) ticks: NonZeroU32,
}
