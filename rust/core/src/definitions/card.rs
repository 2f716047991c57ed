//! Cards and actions, with their costs and targeting.

use std::collections::BTreeMap;

use super::{EffectDefinition, FreeForm, NumberOrFormula, Selector, definition, keywords, one};
use crate::Magnitude;

keywords! {
    #[derive(Default)]
    pub(crate) enum Rarity {
        #[default]
        Common,
        Uncommon,
        Rare,
        Legendary,
    }

    /// The order in which paid cards reach the flow.
    #[derive(Default)]
    pub(crate) enum PaymentOrder {
        #[default]
        SourceOrder,
        ChosenOrder,
    }

    /// Who can be chosen, seen from the performer.
    #[derive(Default)]
    pub(crate) enum TargetSide {
        #[default]
        Enemies,
        Allies,
        Any,
    }

    #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
    #[derive(Default)]
    pub(crate) enum ActionType {
        /// For encounters: an AI's move, or an ability.
        #[default]
        Power,
        /// For between encounters, such as resting or opening a shop.
        Run,
    }
}

/// A list of costs, or an object that can also hold alternatives.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum CostsDefinition {
    List(Vec<CostDefinition>),
    Options(CostOptions),
}

#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum CardComponent {
    Cost(CostComponent),
    Effect(Box<EffectComponent>),
    Condition(ConditionComponent),
    Targeting(TargetingComponent),
    Disposition(DispositionComponent),
    Influence(InfluenceComponent),
    Trigger(Box<TriggerComponent>),
}

/// Declares card components, which all start with the same fields.
macro_rules! components {
    ($($(#[$doc:meta])* $name:ident { $($fields:tt)* })*) => {
        definition! {$(
            $(#[$doc])*
            pub(crate) struct $name {
                /// Unique on the card. Upgrades find the component by it.
                pub component_id: Option<String>,
                /// Components apply in ascending order.
                #[serde(default)]
                pub order: i32,
                /// Names that the `requirements` of upgrades can ask for.
                #[serde(default)]
                pub capability_ids: Vec<String>,
                $($fields)*
            }
        )*}
    };
}

components! {
    CostComponent {
        pub costs: Option<CostsDefinition>,
        /// Cards that must be paid as well.
        #[serde(default)]
        pub zone_payments: Vec<ZonePaymentDefinition>,
    }

    EffectComponent {
        pub effect: EffectDefinition,
    }

    /// The card can be played only while this holds.
    ConditionComponent {
        pub expression: String,
        /// Shown to the player.
        pub failure_reason: Option<String>,
    }

    /// Whom the effects' `TARGET` means.
    TargetingComponent {
        /// `TARGET` lets the player choose; the others select by themselves.
        #[serde(default)]
        pub target: Selector,
        #[serde(default = "one::<u32>")]
        pub minimum_targets: u32,
        #[serde(default = "one::<u32>")]
        pub maximum_targets: u32,
        #[serde(default)]
        pub side: TargetSide,
        #[serde(default)]
        pub allow_self: bool,
        pub selection_resource_id: Option<String>,
        /// Selects the living actor this many seats on from the performer, wrapping round.
        pub relative_offset: Option<i32>,
        /// Limits who can be chosen or, if it orders, counts or draws, selects by itself.
        pub query: Option<super::ActorQueryUse>,
    }

    /// Where the card goes once played.
    DispositionComponent {
        pub card_zone_resolution_flow_id: String,
    }

    /// A trigger that the card's owner bears while the card lies in one of the zones.
    TriggerComponent {
        /// The zones that cards are played from, if empty.
        #[serde(default)]
        pub zone_ids: Vec<String>,
        /// Instead of `zoneIds`: it reacts to events about this very card, wherever that then is.
        #[serde(default)]
        pub this_card: bool,
        #[serde(flatten)]
        pub trigger: super::TriggerDefinition,
    }

    /// A number offered to this card's own calculations.
    InfluenceComponent {
        pub channel: String,
        pub bucket: String,
        #[serde(default)]
        pub priority: i32,
        #[serde(default)]
        pub required_tags: Vec<String>,
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// Give this or `formula`.
        pub value: Option<Magnitude>,
        pub formula: Option<String>,
    }
}

definition! {
    /// A card. `cost`, `effects` and `triggers` are short for `components`, and both forms can be mixed.
    pub(crate) struct CardDefinition {
        pub display_name: Option<String>,
        pub art: Option<String>,
        /// `{0}`, `{1}`, ... or `{effectId}` stand for an effect's live number. Written from the effects unless given.
        pub description: Option<String>,
        #[serde(default)]
        pub rarity: Rarity,
        #[serde(default)]
        pub tags: Vec<String>,
        /// Named numbers, which its formulas and its description read as `values.<name>`.
        #[serde(default)]
        pub values: super::ValuesDefinition,
        /// In the mode's cost resource: a number, `"X"` for all of it, or a formula.
        pub cost: Option<NumberOrFormula>,
        /// The cards that its command names.
        pub select: Option<Box<super::SelectDefinition>>,
        #[serde(default, deserialize_with = "super::compact")]
        pub effects: Vec<EffectDefinition>,
        /// How it changes the game's rules, by their names.
        #[serde(default)]
        #[schemars(extend("maxProperties" = 64))]
        pub rules: super::RuleChanges,
        #[serde(default)]
        pub triggers: Vec<CardTriggerDefinition>,
        #[serde(default)]
        pub components: Vec<CardComponent>,
        #[serde(default)]
        pub component_bundles: Vec<super::BundleUse>,
        #[serde(default)]
        pub transformation_slots: Vec<super::SlotDefinition>,
        /// Short for an upgrade `<cardId>+` of this card alone, whose `nameSuffix` is `+` unless given.
        pub upgrade: Option<Box<super::UpgradeDefinition>>,
        pub channel: Option<ChannelDefinition>,
        /// By resource: what a shop asks for it.
        #[serde(default)]
        pub base_prices: BTreeMap<String, Magnitude>,
        /// By resource: what its owner gets when a `Destroy` step with `grantsRewards` takes it.
        #[serde(default)]
        pub decompose_rewards: BTreeMap<String, Magnitude>,
        /// The entities that may play it: any if empty.
        #[serde(default)]
        pub allowed_actor_definition_ids: Vec<String>,
        pub metadata: FreeForm,
    }

    /// A trigger that the card's owner bears while the card lies in one of the zones.
    pub(crate) struct CardTriggerDefinition {
        /// The zones that cards are played from, if empty.
        #[serde(default)]
        pub zone_ids: Vec<String>,
        /// Instead of `zoneIds`: it reacts to events about this very card, wherever that then is.
        #[serde(default)]
        pub this_card: bool,
        #[serde(flatten)]
        pub trigger: super::TriggerDefinition,
    }

    /// It is paid for at once, and takes effect as a later turn of its performer starts, unless it is interrupted.
    pub(crate) struct ChannelDefinition {
        /// How many of the performer's turns later.
        #[serde(default = "one::<u32>")]
        #[schemars(range(min = 1))]
        pub turns: u32,
        /// It takes effect as each of those turns starts, not only the last.
        #[serde(default)]
        pub each_turn: bool,
        /// The performer has these meanwhile.
        #[serde(default)]
        pub granted_tags: Vec<String>,
    }

    pub(crate) struct CostOptions {
        #[serde(default)]
        pub costs: Vec<CostDefinition>,
        /// Other ways to pay, each instead of `costs`.
        #[serde(default)]
        pub alternative_costs: Vec<AlternativeCost>,
    }

    /// The player picks `count` cards, and the flow takes them as its explicit cards.
    pub(crate) struct ZonePaymentDefinition {
        /// Also the choice's prompt.
        pub payment_id: String,
        pub flow_id: String,
        pub source_zone_id: String,
        /// Where the flow must leave them, if it is to be checked.
        pub target_zone_id: Option<String>,
        #[serde(default = "one::<u32>")]
        #[schemars(range(min = 1, max = 64))]
        pub count: u32,
        /// The card can pay with itself.
        #[serde(default)]
        pub allow_resolving_card: bool,
        #[serde(default)]
        pub required_tags: Vec<String>,
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// It belongs to this alternative cost, not to the usual one.
        pub cost_option_id: Option<String>,
        #[serde(default)]
        pub order: PaymentOrder,
    }

    pub(crate) struct AlternativeCost {
        /// A command names the option by this.
        pub option_id: String,
        #[serde(default)]
        pub costs: Vec<CostDefinition>,
    }

    /// Costs `amount` plus `formula`, or with the formula `X` all that there is.
    pub(crate) struct CostDefinition {
        /// The mode's cost resource unless given.
        pub resource_id: Option<String>,
        #[serde(default)]
        #[schemars(range(min = 0))]
        pub amount: Magnitude,
        pub formula: Option<String>,
        /// Payable even when the actor has too little.
        #[serde(default)]
        pub allow_overdraft: bool,
    }

    /// Something that an actor does without a card.
    pub(crate) struct ActionDefinition {
        pub display_name: Option<String>,
        pub art: Option<String>,
        /// `{0}`, `{1}`, ... or `{effectId}` stand for an effect's live number. Written from the effects unless given.
        pub description: Option<String>,
        #[serde(default)]
        pub action_type: ActionType,
        #[serde(default)]
        pub tags: Vec<String>,
        /// Named numbers, which its formulas and its description read as `values.<name>`.
        #[serde(default)]
        pub values: super::ValuesDefinition,
        pub costs: Option<CostsDefinition>,
        #[serde(default, deserialize_with = "super::compact")]
        pub effects: Vec<EffectDefinition>,
        /// The cards that its command names.
        pub select: Option<Box<super::SelectDefinition>>,
        /// Follows from the effects unless given.
        pub requires_target: Option<bool>,
        /// It can take any number of targets; an AI takes them all.
        #[serde(default)]
        pub multi_target: bool,
        /// How many of the actor's turns must pass before it is used again.
        #[serde(default)]
        pub cooldown: u32,
        /// How often each actor can use it in one encounter.
        #[schemars(range(min = 1))]
        pub charges: Option<u32>,
        /// It can be used only while this formula is above zero.
        pub condition: Option<String>,
        /// Shown to the player when it is not.
        pub failure_reason: Option<String>,
        pub channel: Option<ChannelDefinition>,
        pub metadata: FreeForm,
    }
}
