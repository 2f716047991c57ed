//! Compiled queries, and the effects on cards and on the field that use them.

use std::sync::Arc;

use super::{
    ActionId, ActorName, Amount, CardFilter, CardTag, EndingName, EntityId, FlowId, Formula, OutputId, ResourceId,
    TargetChoice, UpgradeId, ZoneId,
};
use crate::definitions::{CardPick, CardSource, ChangeLifetime, Controller, CostOperation, EndingOutcome};
use crate::table::Name;

#[derive(Debug)]
pub(crate) struct CardQuery {
    pub source: CardSource,
    /// It replaces the source.
    pub output: Option<OutputId>,
    /// Every zone if empty.
    pub zones: Vec<ZoneId>,
    pub filter: CardFilter,
    pub pick: CardPick,
    pub count: Amount,
    pub minimum: Option<u32>,
    pub prompt: Option<Name>,
}

#[derive(Debug)]
pub(crate) struct ActorQuery {
    /// Its side, and how many it takes.
    pub choice: TargetChoice,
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
    Remove,
    Move(Amount),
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
