//! Compiled queries, and the effects on cards and on the field that use them.

use std::sync::Arc;

use super::{
    ActionId, ActorName, Amount, Beside, CardFilter, CardRole, CardTag, EndingName, EntityId, FlowId, Formula,
    OutputId, ResourceId, Role, TargetChoice, UpgradeId, ZoneId,
};
use crate::definitions::{CardPick, ChangeLifetime, Controller, CostOperation, EndingOutcome};
use crate::table::Name;

/// Where a query looks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum CardSource {
    #[default]
    Zones,
    /// At the card that the effect is on.
    This,
    /// At the card that a reaction's event is about.
    Event,
    /// At the card that `card` means in a formula.
    Current,
    /// At the cards that the parent effect handled.
    Parent,
    /// At the cards that an earlier effect handled.
    Output(OutputId),
    /// At the cards that the command named.
    Selection,
    Beside(CardRole, Beside),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct CardQuery {
    pub source: CardSource,
    /// Whose piles it searches, if it says so itself.
    pub holder: Option<Role>,
    /// Every zone if empty.
    pub zones: Vec<ZoneId>,
    pub filter: CardFilter,
    pub order_by: Option<Formula>,
    pub is_descending: bool,
    pub pick: CardPick,
    pub count: Amount,
    pub minimum: Option<u32>,
    pub prompt: Option<Name>,
}

#[derive(Clone, Debug)]
pub(crate) struct ActorQuery {
    /// Its side, and how many it takes.
    pub choice: TargetChoice,
    /// Set if it finds slots. With a row, it finds only those of that row.
    pub slots: Option<(crate::definitions::SlotKind, Option<u8>)>,
    pub tags: super::TagFilter,
    pub excluded_enemy_tags: cardwright_tags::TagMask,
    /// If some matches have one of these, only they match.
    pub preferred_tags: cardwright_tags::TagMask,
    pub condition: Option<Formula>,
    pub order_by: Option<Formula>,
    pub is_descending: bool,
    pub is_random: bool,
}

/// What an effect does with the cards that it finds.
#[derive(Clone, Debug)]
pub(crate) struct CardWork {
    pub query: Arc<CardQuery>,
    pub task: CardTask,
    pub lifetime: Option<ChangeLifetime>,
}

#[derive(Clone, Debug)]
pub(crate) enum CardTask {
    Flow(FlowId),
    Upgrade { upgrade: Option<UpgradeId>, replaces: bool },
    Modify { tags: Vec<(CardTag, bool)>, cost: Option<Recost> },
    Play(PlayRule),
}

#[derive(Clone, Debug)]
pub(crate) struct Recost {
    pub resource: ResourceId,
    pub operation: CostOperation,
    pub value: Amount,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PlayRule {
    pub is_copy: bool,
    pub is_free: bool,
    pub disposition: Option<FlowId>,
}

/// A change to whose turn it is, or to who is on the field.
#[derive(Clone, Debug)]
pub(crate) enum FieldChange {
    EndTurn,
    GrantTurn,
    ActNow(Option<ActionId>),
    SetIntent(Option<ActionId>),
    Summon(Summon),
    /// With the flow that takes a unit's card.
    Remove(Option<FlowId>),
    /// With the row that a unit goes to.
    Move(Amount, Option<u8>),
    /// Without an entity, into the unit of its own card.
    Transform(Option<EntityId>),
    TakeControl,
    End(Ending),
}

#[derive(Clone, Debug)]
pub(crate) struct Summon {
    pub entity: EntityId,
    /// It takes the first that is free.
    pub names: Arc<[ActorName]>,
    pub controller: Controller,
    pub acts_this_round: bool,
    pub position: Option<Amount>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ending {
    pub outcome: EndingOutcome,
    pub name: Option<EndingName>,
}

impl ActorQuery {
    /// One that finds everyone on a side.
    pub(crate) fn of_side(side: crate::definitions::TargetSide, allows_self: bool) -> Self {
        Self {
            choice: TargetChoice { minimum: 0, maximum: u32::MAX, side, allows_self },
            slots: None,
            tags: Default::default(),
            excluded_enemy_tags: Default::default(),
            preferred_tags: Default::default(),
            condition: None,
            order_by: None,
            is_descending: false,
            is_random: false,
        }
    }
}
