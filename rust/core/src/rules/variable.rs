//! What a formula can read.

use std::sync::Arc;

use cardwright_tags::TagId;

use super::{ActorName, AttachmentId, CaptureName, OutputId, ResourceId, RollName, StatId, ZoneId};
use crate::calculation::StageId;
use crate::definitions::ResourceField;
use crate::formula::Expression;
use crate::table::Name;

#[derive(Clone, Debug)]
pub(crate) struct Formula {
    pub expression: Expression<Variable>,
    /// As written, for errors and traces.
    pub text: Name,
    /// Whether it uses `random`.
    pub has_draws: bool,
}

impl Formula {
    /// Says that the fault arose in this formula.
    #[cold]
    pub(crate) fn blame(&self, mut fault: crate::error::Fault) -> crate::error::Fault {
        fault.message = format!("in the formula `{}`: {}", self.text, fault.message);
        fault
    }

    pub(crate) fn reads_target(&self) -> bool {
        self.expression.reads(Variable::is_per_impact)
    }
}

/// How a formula names an actor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Source,
    Owner,
    Target,
    /// Whom an effect was aimed at, where it lands on its owner instead.
    Selected,
    Player,
    /// The owner's hero, if it is a unit.
    Hero,
    /// The unit that the formula's card has become.
    Unit,
    EventSource,
    EventTarget,
    /// In an actor query.
    Candidate,
    Named(ActorName),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ActorValue {
    Resource(ResourceId, ResourceField),
    ResourcePercent(ResourceId),
    Stat(StatId),
    Rule(super::RuleName),
    /// A stat, which is 0 if the actor lacks it.
    Value(StatId),
    /// Summed over the instances.
    AttachmentValue(AttachmentId, super::ValueName),
    Stacks(AttachmentId),
    Duration(AttachmentId),
    Instances(AttachmentId),
    ZoneCount(ZoneId),
    History(super::SeriesId),
    HasTag(TagId),
    TagCount(TagId),
    Alive,
    /// Among the living of its side, from 0.
    Position,
    /// It has yet to have a turn in this fight, or under its present hero.
    IsNew,
    /// The position of its row on the board, or -1.
    Row,
    HasIntent(TagId),
    IsEntity(super::EntityId),
}

/// One number of a [`crate::query::Change`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ChangeField {
    Requested,
    Applied,
    Limited,
    Absorbed,
    Defeats,
    StackDelta,
    Applications,
    Choice,
    Cards,
}

/// A number kept from the calculation of a roll's probability.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RollDetail {
    Capture(CaptureName),
    Checkpoint(StageId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum RollValue {
    Success,
    Probability,
    Detail(RollDetail),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum BucketValue {
    Base,
    Input,
    Count,
    Sum,
    Minimum,
    Maximum,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum CardValue {
    Cost,
    /// The literal part of the cost, whatever the statuses.
    BaseCost,
    CostsX,
    Upgrades,
    Rarity,
    HasTag(TagId),
    HasUpgrade(super::UpgradeId),
    /// Its own upgrade, unless one is named.
    CanUpgrade(Option<super::UpgradeId>),
    Is(super::CardRuleId),
}

#[derive(Clone, Debug)]
pub(crate) enum Variable {
    Actor(Role, ActorValue),
    Round,
    RepeatIndex,
    TargetIndex,
    Stacks,
    Duration,
    Parent(ChangeField),
    Result {
        output: OutputId,
        on_any_target: bool,
        /// The effect lands on its owner by default, so those on whom it was aimed at count too.
        on_selected: bool,
        total: bool,
        field: ChangeField,
    },
    Roll(RollName, RollValue),
    Capture(CaptureName),
    Bucket(BucketValue),
    Paid(ResourceId),
    Event(ChangeField),
    EventAmount,
    EventIsSelfInflicted,
    EventIsCopy,
    /// By its position among the values of the event that the trigger answers.
    EventValue(usize),
    RequestedCount,
    ListPrice,
    Course(CourseValue),
    Card(CardValue),
    EventCard(CardValue),
    Value(super::OwnValue),
    Local(OutputId),
    Random(Arc<super::Draw>),
    ValueOfCard(super::ValueName),
    ValueOfEventCard(super::ValueName),
    /// Sums a value over the cards found, or else counts them.
    Cards(Role, Arc<super::CardQuery>, Option<CardValue>),
    Actors(Role, Arc<super::ActorQuery>),
    Collection(Box<super::CollectionValue>),
}

impl Variable {
    /// Whether it differs from one impact to the next.
    pub(crate) fn is_per_impact(&self) -> bool {
        match self {
            Self::Actor(role, _) | Self::Cards(role, ..) | Self::Actors(role, _) => *role == Role::Target,
            Self::Collection(value) => value.reads_target(),
            other => matches!(other, Self::RepeatIndex | Self::TargetIndex),
        }
    }
}

/// What formulas read as `course.<name>`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CourseValue {
    Stop,
    Act,
    Floor,
    Difficulty,
    IsWon,
    CanEscape,
}
