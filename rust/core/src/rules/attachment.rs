//! Compiled statuses, modifiers and relics.

use cardwright_tags::{TagId, TagMask};

use super::{AttachmentId, Effect, Formula, Influence, Label, Metadata, ResourceId, Store, TagFilter, ZoneId};
use crate::definitions::{Boundary, Controller, DurationReapply, On, StackDecay, Stacking, Subject, TriggerLimit};
use crate::table::Name;

/// When a duration drops by one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tick {
    Never,
    At(Boundary),
    /// Once the bearer and the other side have each had a turn. For a player, that is as its next turn starts. What an
    /// AI bears meets the player's turn first, so for it that is as its own ends.
    AfterBothSides,
    Command,
    Node,
}

/// The stacks of one instance, where its definition states no maximum.
pub(crate) const MAX_STACKS: i32 = 2_000_000_000;

/// When a status or modifier does its work. What is applied does not wear off before that time has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Works {
    /// It changes or forbids what its bearer does.
    InOwnTurns,
    /// It changes or answers what others do to its bearer.
    InOpposingTurns,
    /// It does both.
    InEveryTurn,
    /// It only has triggers at this boundary, and perhaps at others.
    At(Boundary),
    /// Other rules look for it or for its tags, most likely in its bearer's turns.
    Unknown,
}

impl Tick {
    /// The boundary of this tick, for a bearer with this controller.
    pub(crate) fn boundary(self, controller: Controller) -> Option<Boundary> {
        match (self, controller) {
            (Self::At(boundary), _) => Some(boundary),
            (Self::AfterBothSides, Controller::Player) => Some(Boundary::StartActivation),
            (Self::AfterBothSides, _) => Some(Boundary::EndActivation),
            (Self::Never | Self::Command | Self::Node, _) => None,
        }
    }
}

impl Boundary {
    /// Whether it comes with each turn or round.
    pub(crate) fn recurs(self) -> bool {
        matches!(self, Self::StartActivation | Self::EndActivation | Self::StartRound | Self::EndRound)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct AttachmentRule {
    pub store: Store,
    pub label: Label,
    pub description: Option<Name>,
    pub text: super::TextCache,
    pub is_adjective: bool,
    pub icon_path: Option<Name>,
    pub color: Option<Name>,
    pub custom_data: Metadata,
    pub art: Option<Name>,
    pub metadata: Metadata,
    pub rarity: crate::definitions::Rarity,
    pub base_prices: super::Prices,
    /// The rule that says how many stacks of such relics the player can hold.
    pub slot: Option<super::RuleName>,
    pub tags: TagMask,
    /// What stands for `tags` below zero, if its stacks can go there.
    pub negative_tags: Option<TagMask>,
    pub tag_names: Vec<Name>,
    /// A holder has only one attachment of a group.
    pub group: Option<TagId>,
    pub values: super::NamedValues,
    /// The values that are formulas, in the order in which they are worked out.
    pub value_formulas: Vec<(super::ValueName, Formula)>,
    pub granted_tags: Vec<TagId>,
    pub grants_per_stack: bool,
    /// Each with the stacks that a use takes.
    pub abilities: Vec<(super::ActionId, i32)>,
    pub default_stacks: i32,
    pub max_stacks: Option<i32>,
    pub default_duration: i32,
    pub stacking: Stacking,
    pub duration_reapply: Option<DurationReapply>,
    pub works: Works,
    pub tick: Tick,
    pub decay: Option<StackDecay>,
    pub priority: i32,
    pub is_dispellable: bool,
    pub influences: Vec<std::sync::Arc<Influence>>,
    pub payloads: Vec<super::PayloadRule>,
    pub payload_reapply: crate::definitions::PayloadReapply,
    /// By priority descending, then id.
    pub triggers: Vec<Trigger>,
    pub constraints: Vec<Constraint>,
    pub cost_changes: Vec<CostChange>,
    pub rule_changes: Vec<super::RuleChange>,
    /// For each stack.
    pub bonuses: Vec<(super::EntityNumber, crate::Magnitude)>,
    pub auras: Vec<super::Aura>,
    /// Set by lowering: its hooks, apart from those of a running duration.
    pub listening: super::Listening,
}

impl AttachmentRule {
    /// What it is classified as with so many stacks, or when they change by so many.
    pub(crate) fn tags_at(&self, stacks: i32) -> &TagMask {
        self.negative_tags.as_ref().filter(|_| stacks < 0).unwrap_or(&self.tags)
    }

    /// Whether an instance may have so many.
    pub(crate) fn admits(&self, stacks: i32) -> bool {
        stacks > 0 || (stacks != 0 && stacks >= -MAX_STACKS && self.negative_tags.is_some())
    }
}

/// When a trigger fires.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Moment {
    Boundary(Boundary),
    Event(On),
}

#[derive(Clone, Debug)]
pub(crate) struct Trigger {
    pub id: Name,
    pub place: Name,
    pub moment: Moment,
    pub priority: i32,
    pub subject: Subject,
    pub filter: TagFilter,
    pub resource: Option<ResourceId>,
    /// Which of content's own events it answers.
    pub event: Option<super::EventId>,
    pub status: Option<AttachmentId>,
    pub from_zone: Option<ZoneId>,
    pub to_zone: Option<ZoneId>,
    pub by_effect: Option<bool>,
    pub by_play: Option<bool>,
    pub condition: Option<Formula>,
    pub limit: Option<TriggerLimit>,
    pub cancels: bool,
    /// The flow that takes the card whose move it cancels.
    pub redirect: Option<super::FlowId>,
    /// It replaces the amount of the effect that it intercepts.
    pub amount: Option<super::Amount>,
    pub is_deferred: bool,
    pub is_reentrant: bool,
    pub even_if_defeated: bool,
    /// It answers a card by playing it again, or one of content's own events by raising that again.
    pub replays: bool,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug)]
pub(crate) struct Constraint {
    pub id: Option<super::ConstraintName>,
    pub place: Name,
    pub filter: TagFilter,
    pub condition: Option<Formula>,
    pub reason: Option<Name>,
}

#[derive(Clone, Debug)]
pub(crate) struct CostChange {
    pub filter: TagFilter,
    pub condition: Option<Formula>,
    pub change: super::Recost,
}
