//! Collections of cards or actors, and what formulas read of them.

use std::sync::Arc;

use super::{ActorQuery, Amount, CardFilter, CardQuery, Condition, Formula, ResourceId, Role, ZoneId};
use crate::table::Name;

/// The most cards that one command names.
pub(crate) const MAX_SELECTED: u32 = 64;

#[derive(Clone, Debug)]
pub(crate) enum Collection {
    Cards(Arc<CardQuery>),
    Actors(Arc<ActorQuery>),
}

/// How a formula names a card.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CardRole {
    Current,
    Event,
}

/// Which neighbours. The left one has the lower position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Beside {
    Left,
    Right,
    Both,
    /// For actors: the enemies at the same place of the same row.
    Opposite,
    /// For a slot: the unit that stands in it.
    Within,
}

impl Beside {
    pub(crate) fn pick<T>(self, left: Option<T>, right: Option<T>) -> [Option<T>; 2] {
        [left.filter(|_| self != Self::Right), right.filter(|_| self != Self::Left)]
    }
}

/// What a formula makes of one number for each member of a collection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aggregate {
    Sum,
    Minimum,
    Maximum,
    Distinct,
    /// The size of a group of equal numbers. The groups are counted from 0, largest first.
    LargestGroup(usize),
    LongestRun,
}

/// The variables that concern collections.
#[derive(Clone, Debug)]
pub(crate) enum CollectionValue {
    Count(Collection),
    Aggregate(Aggregate, Collection, Formula),
    /// It reads the card and the candidate as they are outside the innermost query or loop.
    Outer(Formula),
    EachIndex,
    Position(CardRole),
    InZone(CardRole, ZoneId),
    /// Whether the candidate sits next to that actor.
    IsBeside(Role, Beside),
}

/// An effect's `forEach`.
#[derive(Clone, Debug)]
pub(crate) struct ForEach {
    pub collection: Collection,
    /// Each actor in turn is the effect's `TARGET`.
    pub sets_target: bool,
}

/// The cards that a card or an ability takes as it is ordered.
#[derive(Clone, Debug)]
pub(crate) struct SelectRule {
    pub query: Arc<CardQuery>,
    pub minimum: Amount,
    pub maximum: Amount,
    pub condition: Option<Condition>,
    /// On top of the action's costs.
    pub price: Vec<(ResourceId, Amount)>,
    pub prompt: Option<Name>,
}

impl CardFilter {
    fn reads_target(&self) -> bool {
        self.condition.iter().any(Formula::reads_target) || self.query.iter().any(|query| query.filter.reads_target())
    }
}

impl Collection {
    pub(crate) fn reads_target(&self) -> bool {
        match self {
            Self::Cards(query) => query.holder == Some(Role::Target) || query.filter.reads_target(),
            Self::Actors(query) => query.condition.iter().any(Formula::reads_target),
        }
    }
}

impl CollectionValue {
    pub(crate) fn reads_target(&self) -> bool {
        match self {
            Self::Count(collection) => collection.reads_target(),
            Self::Aggregate(_, collection, formula) => collection.reads_target() || formula.reads_target(),
            Self::Outer(formula) => formula.reads_target(),
            Self::IsBeside(role, _) => *role == Role::Target,
            Self::EachIndex | Self::Position(_) | Self::InZone(..) => false,
        }
    }
}
