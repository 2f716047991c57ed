//! The values that stacks carry.

use std::sync::Arc;

use serde::Serialize;

use super::{ActorId, State};
use crate::calculation::Quantity;
use crate::rules::{BoundBase, PayloadName};

/// The stacks of one application, with one of their payloads.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Lot {
    pub attachment: u32,
    pub payload: PayloadName,
    pub stacks: i32,
    /// None once the applier has left the field.
    pub source: Option<ActorId>,
    pub value: LotValue,
}

/// For each stack.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) enum LotValue {
    Fixed(Quantity),
    /// Calculated at each use, from this base or else the payload's own.
    Live(Option<Arc<BoundBase>>),
}

impl State {
    pub(crate) fn lots_of(&self, attachment: u32, payload: PayloadName) -> impl Iterator<Item = &Lot> {
        self.lots.iter().filter(move |lot| (lot.attachment, lot.payload) == (attachment, payload))
    }

    /// Leaves each payload of the instance with its newest `stacks` stacks.
    pub(crate) fn trim_lots(&mut self, attachment: u32, stacks: i32) {
        let mut room = smallvec::SmallVec::<[(PayloadName, i32); 4]>::new();
        for lot in self.lots.iter_mut().rev().filter(|lot| lot.attachment == attachment) {
            let index = room.iter().position(|(payload, _)| *payload == lot.payload).unwrap_or_else(|| {
                room.push((lot.payload, stacks));
                room.len() - 1
            });
            lot.stacks = lot.stacks.min(room[index].1);
            room[index].1 -= lot.stacks;
        }
        self.lots.retain(|lot| lot.stacks > 0);
    }
}
