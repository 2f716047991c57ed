//! A rule as a designer writes it.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{TagNumberDefinition, TagQueryDefinition as Query};

/// How tags bear on actions and effects. A rule has one or more sections, which all apply.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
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
    /// These effects land as lesser ones.
    pub(super) downgrade: Option<TagDowngrade>,
    /// These effects do nothing for a time.
    pub(super) suspend: Option<TagSuspend>,
    /// None of these actions starts while it is already running.
    pub(super) exclusive: Option<TagExclusive>,
    /// These actions end early.
    pub(super) interrupt: Option<TagInterrupt>,
    /// One kind of effect removes another.
    pub(super) cleanse: Option<TagCleanse>,
    /// Only so many of these effects stay.
    pub(super) replace: Option<TagReplace>,
    /// Tags that follow from other tags, their counts and values.
    pub(super) threshold: Option<TagThreshold>,
    /// Actions that must follow one another.
    pub(super) combo: Option<TagCombo>,
    /// Actions or effects that share one cooldown.
    pub(super) cooldown: Option<TagCooldown>,
}

/// A condition on starting an action. It needs `actor`, `target` or both.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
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
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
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

/// Moves an effect down a list of tracks, one grade at a time, for as long as `defender` and `attacker` both match.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct TagDowngrade {
    /// Two or more tracks, from the greatest to the least.
    pub(super) grades: Vec<String>,
    /// Asked of the one who would receive the effect, with the numbers of each grade in turn.
    pub(super) defender: Option<Query>,
    /// Asked of the one who causes it.
    pub(super) attacker: Option<Query>,
    /// A grade whose tags match this is not lowered.
    pub(super) pierced_by: Option<Query>,
    /// The most grades that an effect goes down: a number, or the name of one of the defender's values.
    pub(super) steps: Option<TagNumberDefinition>,
}

/// Held effects grant nothing, add nothing and do not pulse while their holder matches. Their time runs on.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct TagSuspend {
    /// Asked of the tags of each held effect.
    pub(super) effects: Query,
    /// Asked of the holder.
    pub(super) when: Query,
}

/// An action is refused while the same action runs, unless starting it would interrupt that one.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct TagExclusive {
    /// Asked of the tags that the action carries. Left out, every action is meant.
    pub(super) actions: Option<Query>,
}

/// Ends running actions: as soon as `actor` matches or, with `byAction` or `byEffect`, when one of those comes.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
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
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct TagCleanse {
    /// Asked of the tags of each held effect.
    pub(super) effects: Query,
    /// Asked of the tags of the effect that lands.
    pub(super) by: Query,
    /// The most effects that it removes at a time, the newest first.
    pub(super) limit: Option<NonZeroU32>,
}

/// A group of effects, of which a unit holds only so many.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct TagReplace {
    /// Asked of the tags of both effects.
    pub(super) effects: Query,
    /// How many of them a unit holds at most: 1 by default.
    pub(super) limit: Option<NonZeroU32>,
    /// Which stay when there are too many: by default the newer or, with `renew`, the older.
    pub(super) keep: Option<TagKeep>,
    /// For `"keep": "stronger"`, the number to compare, as `effect.<name>`.
    pub(super) strength: Option<String>,
    /// What an effect that lands does to the time of those that stay.
    pub(super) renew: Option<TagRenewal>,
    /// The most ticks that `renew` can leave an effect to run.
    pub(super) max_ticks: Option<NonZeroU32>,
    /// Whether the effects of each source are a group of their own.
    #[serde(default)]
    pub(super) per_source: bool,
}

/// Which effects stay. Of two that are equal, the newer does.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) enum TagKeep {
    /// Those that landed last.
    Newer,
    /// Those that landed first.
    Older,
    /// Those with the most ticks left.
    Longer,
    /// Those with the highest `strength`.
    Stronger,
}

/// What an effect that lands does to the time of a held one.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) enum TagRenewal {
    /// The held effect lasts at least as long as the new one would.
    Refresh,
    /// The held effect gains the length of the new one.
    Extend,
}

/// Grants tags for as long as a query holds.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct TagThreshold {
    /// Asked of the holder. It sees what other thresholds grant, but not what this one does.
    pub(super) when: Query,
    /// Once `when` has matched, the tags stay until this matches instead.
    pub(super) until: Option<Query>,
    /// The tags to hold meanwhile.
    pub(super) grants: Vec<String>,
    /// The tags that it carries beside those that it grants, by which immunities and cleanses know it as an effect.
    #[serde(default)]
    pub(super) tags: Vec<String>,
}

/// A chain in which each step after the first needs the one before it to have finished.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct TagCombo {
    /// Two or more queries, asked of the tags that an action carries.
    pub(super) steps: Vec<Query>,
    /// For how many ticks after a step finishes the next may start.
    pub(super) window: NonZeroU32,
    /// An action that is no step and matches this ends the chain.
    pub(super) broken_by: Option<Query>,
}

/// When one of these actions starts or one of these effects lands, all of them wait.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct TagCooldown {
    /// Asked of the tags that the action carries. With neither this nor `effects`, every action is meant.
    pub(super) actions: Option<Query>,
    /// Asked of the tags of an effect that would land on the unit.
    pub(super) effects: Option<Query>,
    /// How long they wait.
    pub(super) ticks: NonZeroU32,
}
