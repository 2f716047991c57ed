//! The types of effect.

use self::EffectType::*;
use super::{Parameter, keywords};

keywords! {
    #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
    #[derive(Default, Eq, Hash)]
    pub(crate) enum EffectType {
        /// Subtracts from a resource.
        #[default]
        Damage,
        /// Adds to a resource.
        Heal,
        /// Adds to, subtracts from or sets a resource.
        ModifyResource,
        ApplyStatus,
        /// Removes a status, even one that cannot be dispelled.
        RemoveStatus,
        /// Removes the statuses that `dispel` selects.
        DispelStatus,
        ApplyModifier,
        RemoveModifier,
        GainRelic,
        RemoveRelic,
        /// Runs a zone flow, such as drawing cards.
        CardZoneFlow,
        /// Changes a stat.
        ModifyAttribute,
        /// Changes nothing: its `impact` event tells the scene something, through `effectId` and `metadata`.
        Cue,
        /// Spends stacks through a recipe.
        CondenseStacks,
        /// Opens a reward or a shop.
        Offer,
        /// Asks the player, then runs its children with the answer.
        Choose,
        /// Gives `cards` an upgrade.
        UpgradeCard,
        /// Changes the tags or the cost of `cards`.
        ModifyCard,
        /// Has the owner play `cards`, at the effect's target where that fits and otherwise at random.
        PlayCard,
        /// Ends the target's turn once the present action is over, or takes away its turn in this round.
        EndTurn,
        /// Gives the target one more turn in this round.
        GrantTurn,
        /// The target takes `actionId`, or carries out its intent, at once.
        ActNow,
        /// Replaces the target's intent with `actionId`, or has it plan again.
        SetIntent,
        /// Brings a new actor onto the field.
        Summon,
        /// The target leaves the field, undefeated.
        RemoveActor,
        /// Seats the target at `position`.
        MoveActor,
        /// Ends the encounter once the present action is over.
        EndEncounter,
    }
}

impl EffectType {
    pub(crate) fn changes_resource(self) -> bool {
        matches!(self, Damage | Heal | ModifyResource)
    }

    pub(crate) fn concerns_performer(self) -> bool {
        matches!(self, CardZoneFlow | Cue | Offer | Choose | GainRelic | RemoveRelic)
    }

    /// Whether it is aimed at its owner unless it says otherwise.
    pub(crate) fn concerns_owner(self) -> bool {
        matches!(self, UpgradeCard | ModifyCard | PlayCard | EndTurn | GrantTurn | Summon | EndEncounter)
    }

    /// As content spells it.
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Damage => "DAMAGE",
            Heal => "HEAL",
            ModifyResource => "MODIFY_RESOURCE",
            ApplyStatus => "APPLY_STATUS",
            RemoveStatus => "REMOVE_STATUS",
            DispelStatus => "DISPEL_STATUS",
            ApplyModifier => "APPLY_MODIFIER",
            RemoveModifier => "REMOVE_MODIFIER",
            GainRelic => "GAIN_RELIC",
            RemoveRelic => "REMOVE_RELIC",
            CardZoneFlow => "CARD_ZONE_FLOW",
            Offer => "OFFER",
            ModifyAttribute => "MODIFY_ATTRIBUTE",
            Cue => "CUE",
            CondenseStacks => "CONDENSE_STACKS",
            Choose => "CHOOSE",
            UpgradeCard => "UPGRADE_CARD",
            ModifyCard => "MODIFY_CARD",
            PlayCard => "PLAY_CARD",
            EndTurn => "END_TURN",
            GrantTurn => "GRANT_TURN",
            ActNow => "ACT_NOW",
            SetIntent => "SET_INTENT",
            Summon => "SUMMON",
            RemoveActor => "REMOVE_ACTOR",
            MoveActor => "MOVE_ACTOR",
            EndEncounter => "END_ENCOUNTER",
        }
    }

    pub(crate) fn takes(self, parameter: Parameter) -> bool {
        match parameter {
            Parameter::Amount => self.changes_resource() || self == ModifyAttribute,
            Parameter::StatusStacks | Parameter::StatusDuration => self == ApplyStatus,
            Parameter::ModifierStacks => matches!(self, ApplyModifier | RemoveModifier),
            Parameter::ModifierDuration => self == ApplyModifier,
            Parameter::CardCount => matches!(self, CardZoneFlow | Offer | Choose),
        }
    }
}
