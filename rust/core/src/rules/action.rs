//! Compiled cards and actions.

use cardwright_tags::{TagId, TagMask};

use super::{ActionId, Aim, Amount, CardRuleId, Effect, EntityId, FlowId, Formula, Label, Metadata, ResourceId, Rules};
use crate::Magnitude;
use crate::definitions::{Rarity, TargetSide};
use crate::table::Name;

/// Short for all that the performer has of the cost resource.
pub(crate) const X_COST: &str = "X";

/// What a card and an enemy's move have in common: something to check, pay for and run.
#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub label: Label,
    pub description: Option<Name>,
    pub text: super::TextCache,
    pub tags: TagMask,
    pub tag_names: Vec<Name>,
    pub values: super::NamedValues,
    /// The usual way to pay, then the alternatives.
    pub cost_options: Vec<CostOption>,
    pub conditions: Vec<Condition>,
    pub targeting: Targeting,
    /// Set by lowering.
    pub checks: super::Checks,
    /// It limits who can be chosen, or makes an automatic selection.
    pub query: Option<std::sync::Arc<super::ActorQuery>>,
    pub select: Option<Box<super::SelectRule>>,
    pub board: Option<Box<super::BoardPlay>>,
    pub effects: Vec<Effect>,
    pub cooldown: u32,
    pub charges: Option<u32>,
    pub is_for_run: bool,
    pub channel: Option<ChannelRule>,
    pub art: Option<Name>,
    pub metadata: Metadata,
}

#[derive(Clone, Debug)]
pub(crate) struct CardRule {
    pub action: Action,
    pub rarity: Rarity,
    pub base_prices: super::Prices,
    pub decompose_rewards: super::Prices,
    pub disposition: FlowId,
    pub triggers: Vec<CardTrigger>,
    pub rule_changes: Vec<super::RuleChange>,
    /// Set by lowering.
    pub listening: super::CardListening,
    pub allowed_entities: Vec<EntityId>,
    /// What its upgrades put after its name.
    pub name_suffix: Option<Name>,
    /// How it differs from its definition.
    pub alterations: std::sync::Arc<[super::Alteration]>,
}

#[derive(Clone, Debug)]
pub(crate) struct CardTrigger {
    pub trigger: super::Trigger,
    /// None where it answers only the card's own events.
    pub zones: Option<Vec<super::ZoneId>>,
}

impl CardTrigger {
    /// Whether it works while its card lies in the zone; with none, whether it answers that card's own events.
    pub(crate) fn listens_from(&self, system: &super::ZoneSystem, zone: Option<super::ZoneId>) -> bool {
        match (&self.zones, zone) {
            (Some(zones), Some(zone)) if zones.is_empty() => system.zones[zone].allows_card_play,
            (Some(zones), Some(zone)) => zones.contains(&zone),
            (zones, zone) => zones.is_none() && zone.is_none(),
        }
    }
}

/// So much of each resource.
pub(crate) type Amounts = [(ResourceId, Magnitude)];

#[derive(Clone, Debug, Default)]
pub(crate) struct CostOption {
    pub id: Option<Name>,
    pub costs: Vec<Cost>,
    pub zone_payments: Vec<ZonePayment>,
    /// Set by lowering: what the costs come to unless a formula or a status has a say.
    pub listed_price: Box<Amounts>,
}

#[derive(Clone, Debug)]
pub(crate) struct ZonePayment {
    pub id: Name,
    pub flow: FlowId,
    pub from: super::ZoneId,
    pub to: Option<super::ZoneId>,
    pub count: usize,
    pub allows_resolving_card: bool,
    pub filter: super::TagFilter,
    pub order: crate::definitions::PaymentOrder,
}

#[derive(Clone, Debug)]
pub(crate) struct Cost {
    pub resource: ResourceId,
    pub amount: Amount,
    /// It costs `X`, and the amount means nothing.
    pub is_all: bool,
    pub allows_overdraft: bool,
}

impl Cost {
    /// What an amount comes to under its resource's multiplier.
    pub(crate) fn scaled(amount: Magnitude, multiplier: Magnitude) -> Magnitude {
        (amount * multiplier).max(Magnitude::ZERO)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub formula: Formula,
    pub reason: Option<Name>,
    /// It stands for a constraint of the mode.
    pub is_of_mode: bool,
    /// The mode's constraint that it stands for, if that has an id.
    pub constraint: Option<super::ConstraintName>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Targeting {
    /// No effect needs a selection.
    None,
    Chosen(TargetChoice),
    Automatic(Aim),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TargetChoice {
    pub minimum: u32,
    pub maximum: u32,
    pub side: TargetSide,
    pub allows_self: bool,
}

impl TargetChoice {
    pub(crate) const ONE_ENEMY: Self = Self { minimum: 1, maximum: 1, side: TargetSide::Enemies, allows_self: false };
}

impl Targeting {
    pub(crate) fn allows_several(self) -> bool {
        match self {
            Self::None => false,
            Self::Chosen(choice) => choice.maximum > 1,
            Self::Automatic(aim) => aim.is_group(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ChannelRule {
    pub turns: u32,
    pub each_turn: bool,
    pub granted_tags: Vec<TagId>,
}

/// Names an [`Action`].
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub(crate) enum ActionRef {
    Card(CardRuleId, #[serde(skip)] super::VariantId),
    Action(ActionId),
}

impl Rules {
    #[inline]
    pub(crate) fn action(&self, action: ActionRef) -> &Action {
        match action {
            ActionRef::Card(_, variant) => &self.variant(variant).action,
            ActionRef::Action(action) => &self.actions[action],
        }
    }
}
