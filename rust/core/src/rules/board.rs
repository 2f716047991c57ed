//! The compiled board, and what cards and statuses have to do with it.

use std::sync::Arc;

use serde::Serialize;

use super::{ActorName, ActorQuery, AttachmentId, CardRuleId, EntityId, EntityNumber, FlowId, SideId, ValueName};
use crate::Name;
use crate::table::Table;

#[derive(Clone, Debug)]
pub(crate) struct Board {
    pub rows: Vec<Row>,
    pub unit_flow: FlowId,
    pub fallen_flow: FlowId,
    pub face_down_flow: Option<FlowId>,
    pub face_down_unit: Option<EntityId>,
    /// Units take these in turn. They tell nothing of what a unit is, since that can change or be secret.
    pub unit_names: Arc<[ActorName]>,
    /// The slots that each side has.
    pub slots: Arc<Table<SideId, Vec<(ActorName, Cell)>>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub id: Name,
    pub size: u8,
    pub has_slots: bool,
}

/// Where a unit stands, or which slot a slot is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Cell {
    pub row: u8,
    /// None in a row without slots, whose units stand in the order of the line-up.
    pub slot: Option<u8>,
}

/// What makes an entity the unit of a card.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub card: CardRuleId,
    pub row: u8,
    /// The card's values that set its resources and stats.
    pub numbers: Vec<(ValueName, EntityNumber)>,
}

/// What playing a card has to do with the board.
#[derive(Clone, Debug, Default)]
pub(crate) struct BoardPlay {
    /// The unit that arrives, and its row.
    pub unit: Option<(EntityId, u8)>,
    pub sacrifice: Option<Sacrifice>,
    pub is_face_down: bool,
    /// The card's target is only the slot for its unit, and its effects go to its player.
    pub takes_slot: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Sacrifice {
    pub count: usize,
    pub targets: Option<Arc<ActorQuery>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Aura {
    pub status: AttachmentId,
    pub stacks: i32,
    pub targets: Arc<ActorQuery>,
}

impl super::AttachmentRule {
    /// Whether gaining so many stacks lowers the maximum of a resource.
    #[inline]
    pub(crate) fn lowers_a_pool(&self, stacks: i64) -> bool {
        let is_lower = |amount: crate::Magnitude| amount * stacks.into() < 0.0;
        self.bonuses.iter().any(|&(number, amount)| matches!(number, EntityNumber::Resource(_)) && is_lower(amount))
    }
}
