//! Cards and actions, with their costs and targeting.

use std::collections::BTreeMap;

use super::{EffectDefinition, FreeForm, NumberOrFormula, Selector, definition, keywords, one};
use crate::Magnitude;

keywords! {
    /// How rare a card or a relic is, for reward pools and shops.
    #[derive(Default)]
    pub(crate) enum Rarity {
        #[default]
        Common,
        Uncommon,
        Rare,
        Legendary,
    }

    /// The order in which the paid cards reach the flow.
    #[derive(Default)]
    pub(crate) enum PaymentOrder {
        /// They keep the order of their pile.
        #[default]
        SourceOrder,
        /// They come in the order in which they were picked.
        ChosenOrder,
    }

    /// Which actors are meant, as seen from the one who acts.
    #[derive(Default)]
    pub(crate) enum TargetSide {
        #[default]
        Enemies,
        Allies,
        Any,
    }

    /// When an action is used.
    #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
    #[derive(Default)]
    pub(crate) enum ActionType {
        /// It is used in a fight, as an enemy's move or as an ability.
        #[default]
        Power,
        /// It is used between fights, as a rest or a shop is.
        Run,
    }
}

/// What must be paid: a list of costs, or an object that also holds other ways to pay.
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged)]
pub(crate) enum CostsDefinition {
    List(Vec<CostDefinition>),
    Options(CostOptions),
}

/// One part of a card in the long form. Its `type` decides which other fields it has.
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
                /// The name by which upgrades find the component. It is unique on the card.
                pub component_id: Option<String>,
                /// Components apply from the lowest order up. Ties go by `componentId`.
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
    /// What it takes to play the card.
    CostComponent {
        /// The resources to pay: a list of costs, or an object that also holds other ways to pay.
        pub costs: Option<CostsDefinition>,
        /// Cards that the player must give up as well.
        #[serde(default)]
        pub zone_payments: Vec<ZonePaymentDefinition>,
    }

    /// One effect of the card.
    EffectComponent {
        /// The effect. It runs after those in the card's own `effects`.
        pub effect: EffectDefinition,
    }

    /// A condition on playing the card.
    ConditionComponent {
        /// A formula that must be above zero for each target.
        pub expression: String,
        /// What the player is told when the condition does not hold.
        pub failure_reason: Option<String>,
    }

    /// Whom the card is aimed at. Its effects know those actors as `TARGET`.
    TargetingComponent {
        /// With `TARGET`, the player chooses. Any other selector finds its targets by itself.
        #[serde(default)]
        pub target: Selector,
        /// The fewest different living actors that the player must choose.
        #[serde(default = "one::<u32>")]
        pub minimum_targets: u32,
        /// The most actors that the player may choose.
        #[serde(default = "one::<u32>")]
        pub maximum_targets: u32,
        #[serde(default)]
        pub side: TargetSide,
        /// Whether the player of the card can be its target.
        #[serde(default)]
        pub allow_self: bool,
        pub selection_resource_id: Option<String>,
        /// Aims at the living actor who stands this many places on from the card's player, wrapping round.
        pub relative_offset: Option<i32>,
        /// A query that only filters limits who can be chosen. One that sorts, counts or draws finds the targets
        /// itself.
        pub query: Option<super::ActorQueryUse>,
    }

    /// Where the card goes once it has been played.
    DispositionComponent {
        /// The flow that takes the card, such as `to-exhaust`. It does not run if the card has already left its pile.
        pub card_zone_resolution_flow_id: String,
    }

    /// A trigger that works for the card's owner while the card lies in certain zones.
    TriggerComponent {
        /// The zones in which the card must lie. If it is empty, they are the zones that cards are played from.
        #[serde(default)]
        pub zone_ids: Vec<String>,
        /// Reacts only to events about this very card, wherever it lies, in place of `zoneIds`. The event is
        /// `BeforePlay`, `CardPlayed`, `CardMoved`, `BeforeMove`, `CardGained` or one of your own.
        #[serde(default)]
        pub this_card: bool,
        #[serde(flatten)]
        pub trigger: super::TriggerDefinition,
    }

    /// A bonus or a penalty that applies only to this card's own effects.
    InfluenceComponent {
        pub channel: String,
        pub bucket: String,
        /// Within a bucket, higher priorities apply first.
        #[serde(default)]
        pub priority: i32,
        #[serde(default)]
        pub required_tags: Vec<String>,
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// The number to offer to the bucket. Give either this or `formula`.
        pub value: Option<Magnitude>,
        /// A formula for the number to offer.
        pub formula: Option<String>,
    }
}

definition! {
    /// A card. `cost`, `effects` and `triggers` are short for `components`, and the two forms can be mixed.
    pub(crate) struct CardDefinition {
        pub display_name: Option<String>,
        pub art: Option<String>,
        /// Its text, in which `{0}` or `{effectId}` stands for an effect's live number. Leave it out to have the text
        /// written from the effects.
        pub description: Option<String>,
        #[serde(default)]
        pub rarity: Rarity,
        /// What sort of card it is, such as `attack`. Its effects carry these tags too, and some, such as `exhaust`,
        /// are keywords.
        #[serde(default)]
        pub tags: Vec<String>,
        /// Named numbers, which its formulas and its description read as `values.<name>`.
        #[serde(default)]
        pub values: super::ValuesDefinition,
        /// What it costs, in the mode's cost resource: a number, a formula, or `"X"` for all that the player has.
        pub cost: Option<NumberOrFormula>,
        /// Has the player pick other cards as part of playing this one.
        pub select: Option<Box<super::SelectDefinition>>,
        /// What it does when it is played, in order.
        #[serde(default, deserialize_with = "super::compact")]
        pub effects: Vec<EffectDefinition>,
        /// How it changes the game's rules while it lies in a zone, by the name of each rule.
        #[serde(default)]
        #[schemars(extend("maxProperties" = 64))]
        pub rules: super::RuleChanges,
        /// What it does without being played, as when it is drawn or held at the end of a turn.
        #[serde(default)]
        pub triggers: Vec<CardTriggerDefinition>,
        /// Its parts in the long form, for special costs, conditions and targeting.
        #[serde(default)]
        pub components: Vec<CardComponent>,
        #[serde(default)]
        pub component_bundles: Vec<super::BundleUse>,
        #[serde(default)]
        pub transformation_slots: Vec<super::SlotDefinition>,
        /// The card's own upgrade. It gets the id `<cardId>+`, and puts a `+` after the name unless it has a
        /// `nameSuffix`.
        pub upgrade: Option<Box<super::UpgradeDefinition>>,
        /// Delays its effects until a later turn.
        pub channel: Option<ChannelDefinition>,
        /// What a shop asks for it, by resource.
        #[serde(default)]
        pub base_prices: BTreeMap<String, Magnitude>,
        /// What its owner is paid, by resource, when a `Destroy` step with `grantsRewards` takes it.
        #[serde(default)]
        pub decompose_rewards: BTreeMap<String, Magnitude>,
        /// The entities that may play it. If it is empty, anyone may.
        #[serde(default)]
        pub allowed_actor_definition_ids: Vec<String>,
        /// A query or a collection of the actors that it can be aimed at.
        pub targets: Option<Box<super::ActorQueryUse>>,
        /// The unit that it becomes when it is played, before its `effects` run.
        pub unit: Option<Box<super::UnitDefinition>>,
        /// Units that fall to pay for it.
        pub sacrifice: Option<Box<super::SacrificeDefinition>>,
        /// Whether other seats are not shown which card is played. It goes to the board's `faceDownFlowId`.
        #[serde(default)]
        pub face_down: bool,
        pub metadata: FreeForm,
    }

    /// A trigger that works for the card's owner while the card lies in certain zones.
    pub(crate) struct CardTriggerDefinition {
        /// The zones in which the card must lie. If it is empty, they are the zones that cards are played from.
        #[serde(default)]
        pub zone_ids: Vec<String>,
        /// Reacts only to events about this very card, wherever it lies, in place of `zoneIds`. The event is
        /// `BeforePlay`, `CardPlayed`, `CardMoved`, `BeforeMove`, `CardGained` or one of your own.
        #[serde(default)]
        pub this_card: bool,
        #[serde(flatten)]
        pub trigger: super::TriggerDefinition,
    }

    /// A wind-up. The card or action is paid for and aimed at once, and takes effect as a later turn of its performer
    /// starts, unless it is interrupted.
    pub(crate) struct ChannelDefinition {
        /// How many of the performer's turns it takes. A turn in which the performer may not act, as under a stun, does
        /// not count.
        #[serde(default = "one::<u32>")]
        #[schemars(range(min = 1))]
        pub turns: u32,
        /// Whether it takes effect at the start of each of those turns, and not only the last.
        #[serde(default)]
        pub each_turn: bool,
        /// Tags that the performer holds meanwhile.
        #[serde(default)]
        pub granted_tags: Vec<String>,
    }

    /// The usual cost, with other ways to pay.
    pub(crate) struct CostOptions {
        /// The usual cost.
        #[serde(default)]
        pub costs: Vec<CostDefinition>,
        /// Other ways to pay. The player may take one of them in place of the usual cost.
        #[serde(default)]
        pub alternative_costs: Vec<AlternativeCost>,
    }

    /// A cost that is paid in cards. The player picks them, and a flow takes them away.
    pub(crate) struct ZonePaymentDefinition {
        /// The payment's name, which is also the prompt that the player sees.
        pub payment_id: String,
        /// The flow that takes the cards, through an `Explicit` selection.
        pub flow_id: String,
        /// The zone that the cards are picked from.
        pub source_zone_id: String,
        /// If it is given, the play fails unless the flow leaves the cards in this zone.
        pub target_zone_id: Option<String>,
        /// How many cards must be paid.
        #[serde(default = "one::<u32>")]
        #[schemars(range(min = 1, max = 64))]
        pub count: u32,
        /// Whether the card that is being played can be one of them.
        #[serde(default)]
        pub allow_resolving_card: bool,
        #[serde(default)]
        pub required_tags: Vec<String>,
        #[serde(default)]
        pub excluded_tags: Vec<String>,
        /// Makes the payment part of this alternative cost, and not of the usual cost.
        pub cost_option_id: Option<String>,
        #[serde(default)]
        pub order: PaymentOrder,
    }

    /// Another way to pay.
    pub(crate) struct AlternativeCost {
        /// The name by which a command chooses it, as its `cost_option`.
        pub option_id: String,
        /// The resources to pay in place of the usual cost.
        #[serde(default)]
        pub costs: Vec<CostDefinition>,
    }

    /// A cost in one resource. It is `amount` plus `formula`, times the resource's `costMultiplier`, and never less
    /// than 0.
    pub(crate) struct CostDefinition {
        /// The resource that the cost is paid in. The default is the mode's cost resource.
        pub resource_id: Option<String>,
        /// The fixed part of the cost.
        #[serde(default)]
        #[schemars(range(min = 0))]
        pub amount: Magnitude,
        /// A formula that is added to `amount`. The formula `X` takes all that is above the resource's minimum, with no
        /// multiplier.
        pub formula: Option<String>,
        /// Whether it can be paid with too little. That leaves a debt only if the resource `canBeNegative`.
        #[serde(default)]
        pub allow_overdraft: bool,
    }

    /// Something that an actor does without a card: an enemy's move, an ability, or a step between fights.
    #[derive(Default)]
    pub(crate) struct ActionDefinition {
        pub display_name: Option<String>,
        pub art: Option<String>,
        /// Its text, in which `{0}` or `{effectId}` stands for an effect's live number. Leave it out to have the text
        /// written from the effects.
        pub description: Option<String>,
        /// Whether it is used in a fight (`POWER`) or between fights (`RUN`).
        #[serde(default)]
        pub action_type: ActionType,
        #[serde(default)]
        pub tags: Vec<String>,
        /// Named numbers, which its formulas and its description read as `values.<name>`.
        #[serde(default)]
        pub values: super::ValuesDefinition,
        /// The resources to pay: a list of costs, or an object that also holds other ways to pay.
        pub costs: Option<CostsDefinition>,
        #[serde(default, deserialize_with = "super::compact")]
        pub effects: Vec<EffectDefinition>,
        /// Has the player pick cards as part of using it.
        pub select: Option<Box<super::SelectDefinition>>,
        /// A query or a collection of the actors that it can be aimed at.
        pub targets: Option<Box<super::ActorQueryUse>>,
        /// Whether it must be aimed. By default, that follows from its effects.
        pub requires_target: Option<bool>,
        /// Whether it takes any number of targets. An AI then aims it at all its enemies.
        #[serde(default)]
        pub multi_target: bool,
        /// For how many of the actor's following turns it cannot be used again.
        #[serde(default)]
        pub cooldown: u32,
        /// How often each actor can use it in one fight. By default there is no limit.
        #[schemars(range(min = 1))]
        pub charges: Option<u32>,
        /// A formula that must be above zero for it to be used.
        pub condition: Option<String>,
        /// What the player is told when the condition does not hold.
        pub failure_reason: Option<String>,
        /// Delays its effects until a later turn.
        pub channel: Option<ChannelDefinition>,
        pub metadata: FreeForm,
    }
}
