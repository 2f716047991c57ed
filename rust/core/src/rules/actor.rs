//! Compiled resources, entities, encounters and runs.

use cardwright_tags::{TagId, TagMask};
use serde::{Deserialize, Serialize};

use super::{ActionId, ActorName, Aim, Amount, AttachmentId, CardRuleId, EntityId, Formula, Label, Metadata, SideId};
use crate::Magnitude;
use crate::definitions::{
    Bound, Controller, PoolFields, RegenerationTiming, ResourceField, Strategy, ThresholdDefinition,
};
use crate::table::Name;

/// One actor's share of a resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pool {
    pub current: Magnitude,
    pub minimum: Magnitude,
    pub maximum: Magnitude,
    /// Nothing has stated a maximum. `maximum` then only gives bars and percentages a scale.
    #[serde(default, rename = "isOpen")]
    pub is_open: bool,
}

impl Pool {
    /// From 0 to 100 of its range; 0 if that is empty.
    pub(crate) fn percent(&self) -> Magnitude {
        // In plain floats, since a bound may lie past the limit of magnitudes.
        let (held, range) = ((self.current - self.minimum).get(), self.maximum.get() - self.minimum.get());
        Magnitude::snapped(if range > 0.0 { (held * 100.0 / range).clamp(0.0, 100.0) } else { 0.0 })
    }

    #[inline]
    pub(crate) fn get(&self, field: ResourceField) -> Magnitude {
        match field {
            ResourceField::Current => self.current,
            ResourceField::Minimum => self.minimum,
            ResourceField::Maximum => self.maximum,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Resource {
    pub label: Label,
    pub short_name: Option<Name>,
    pub category: Option<Name>,
    pub art: Option<Name>,
    pub metadata: Metadata,
    pub default_pool: Pool,
    /// Whether a bare number is also the maximum of its pool.
    pub starts_full: bool,
    pub can_be_negative: bool,
    pub can_exceed_max: bool,
    pub is_persistent: bool,
    pub cost_multiplier: Magnitude,
    pub tags: TagMask,
    pub regeneration: Option<RegenerationRule>,
    /// By priority descending, then id.
    pub thresholds: Vec<ThresholdDefinition>,
    /// No threshold defeats an owner whose pool is above its minimum.
    pub is_safe_above_minimum: bool,
    pub can_defeat: bool,
}

impl Resource {
    pub(crate) fn check_pool(&self, Pool { current, minimum, maximum, .. }: Pool) -> Result<(), String> {
        if minimum > maximum {
            return Err(format!("the minimum {minimum} is above the maximum {maximum}"));
        }
        let fits = (current >= minimum || self.can_be_negative) && (current <= maximum || self.can_exceed_max);
        if fits { Ok(()) } else { Err(format!("{current} is outside the range {minimum} to {maximum}")) }
    }

    /// The pool that a bare number stands for.
    pub(crate) fn pool_of(&self, amount: Magnitude) -> Pool {
        // For a resource that is there to be filled, 0 means empty, and not that it has no room.
        let is_empty = amount == 0.0 && self.default_pool.current < self.default_pool.maximum;
        let max = (self.starts_full && !is_empty).then_some(amount);
        self.pool(PoolFields { current: Some(amount), min: None, max })
    }

    /// Fills in what a pool leaves out.
    pub(crate) fn pool(&self, fields: PoolFields) -> Pool {
        let default = self.default_pool;
        let minimum = fields.min.unwrap_or(default.minimum);
        let room = fields.current.filter(|_| !self.can_exceed_max).unwrap_or(default.maximum);
        let maximum = fields.max.unwrap_or(default.maximum.max(room));
        let usual = if default.current == default.maximum { maximum } else { default.current.min(maximum) };
        Pool {
            current: fields.current.unwrap_or(usual.max(minimum)),
            minimum,
            maximum,
            is_open: default.is_open && fields.max.is_none(),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct RegenerationRule {
    pub timing: RegenerationTiming,
    pub reset_to: Option<Bound>,
    pub amount: Amount,
    pub excluded_tags: TagMask,
}

#[derive(Clone, Debug)]
pub(crate) struct Entity {
    pub name: Name,
    pub tags: Vec<TagId>,
    /// One place for each resource.
    pub pools: Vec<Option<Pool>>,
    /// One place for each stat.
    pub stats: Vec<Option<Magnitude>>,
    /// What is worked out as an actor arrives, in this order. Until then a stat is 0, and a pool is missing.
    pub formulas: Vec<(EntityNumber, Formula)>,
    pub value_rules: Vec<(super::StatId, crate::definitions::ValueRule)>,
    pub statuses: Vec<(AttachmentId, i32)>,
    pub ai: Option<Ai>,
    pub abilities: Vec<ActionId>,
    pub compartment_profile: Option<Name>,
    pub unit: Option<super::Unit>,
    pub art: Option<Name>,
    pub metadata: Metadata,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EntityNumber {
    Stat(super::StatId),
    Resource(super::ResourceId),
}

#[derive(Clone, Debug)]
pub(crate) struct Ai {
    pub strategy: Strategy,
    /// The opening moves, then the others.
    pub moves: Vec<AiMove>,
    pub opening_length: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct AiMove {
    pub action: ActionId,
    pub condition: Option<Formula>,
    pub priority: i32,
    pub weight: super::Weight,
    pub max_consecutive: u32,
    pub aim: Aim,
}

#[derive(Clone, Debug)]
pub(crate) struct EncounterRule {
    pub name: Name,
    pub description: Option<Name>,
    /// Everyone who may be there.
    pub participants: Vec<Participant>,
    /// How they are rolled; empty if all of them always come.
    pub line_up: Vec<RolledPlace>,
    pub can_escape: Option<bool>,
    pub first_side: SideId,
    pub endings: Vec<(Formula, super::Ending)>,
    /// It begins with no enemy, so only its endings can win it.
    pub is_solo: bool,
    pub can_end_turn: bool,
    pub objective: Option<Formula>,
    pub art: Option<Name>,
    pub metadata: Metadata,
}

/// A place in an encounter, which one of some participants may take.
#[derive(Clone, Debug)]
pub(crate) struct RolledPlace {
    pub candidates: std::ops::Range<usize>,
    pub chance: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Participant {
    pub name: ActorName,
    pub entity: EntityId,
    pub side: SideId,
    pub controller: Controller,
}

#[derive(Clone, Debug)]
pub(crate) struct RunRule {
    pub name: Name,
    pub description: Option<Name>,
    pub mode: Name,
    /// At least one. They are the first actors of the state, in this order.
    pub heroes: Vec<Hero>,
    pub seats: Vec<Name>,
    pub shares_deck: bool,
    pub course: Vec<super::CourseStop>,
    pub difficulties: Vec<AttachmentId>,
    /// What its `excludedTags` keep out of every pool.
    pub excluded: Vec<super::Reward>,
    pub objective: Option<Formula>,
    pub metadata: Metadata,
}

#[derive(Clone, Debug)]
pub(crate) struct Hero {
    pub participant: Participant,
    /// Its position among the run's seats.
    pub seat: u8,
    /// The entity's pools with the run's and its own laid over them.
    pub pools: Vec<Option<Pool>>,
    /// Whether it keeps each resource between encounters.
    pub lasting: crate::table::Table<super::ResourceId, bool>,
    pub starting_cards: Vec<CardRuleId>,
    pub starting_relics: Vec<AttachmentId>,
}
