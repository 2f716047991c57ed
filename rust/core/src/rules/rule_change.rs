//! Changes to the numbers that the rules rest on.

use super::{Amount, AttachmentId, ConstraintName, FlowId, Formula, PoolId, RuleName, TagFilter, ZoneId, ZoneSystem};
use crate::definitions::Subject;
use crate::{Magnitude, Name};

/// An entry of the kind `rules`.
#[derive(Clone, Debug)]
pub(crate) struct DeclaredRule {
    /// What it is while nothing changes it.
    pub value: Magnitude,
    pub name: Name,
    pub description: Option<Name>,
}

/// A number that statuses, modifiers, relics and cards can change. Each actor has its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RuleKey {
    /// An entry of the kind `rules`.
    Named(RuleName),
    /// What a card that costs `X` reads as paid.
    X,
    Capacity(ZoneId),
    /// The cards that an effect asks of the flow.
    Count(FlowId),
    /// The rewards that an offer or a choice draws from the pool.
    Choices(PoolId),
    /// Of what is offered from that pool, or from any.
    Price(Option<PoolId>),
    /// How often in a run the player may go where no edge of the map leads.
    FreeMoves,
    /// What each influence of the attachment offers, before its stacks count.
    Influence(AttachmentId),
    /// 1, and the constraint is lifted unless it stays above zero.
    Constraint(ConstraintName),
    ShowsContents(ZoneId),
    ShowsOrder(ZoneId),
    ShowsIntent,
}

impl RuleKey {
    /// Whether it decides what the player sees. Such a rule is only ever set to a literal.
    pub(crate) fn is_about_sight(self) -> bool {
        matches!(self, Self::ShowsContents(_) | Self::ShowsOrder(_) | Self::ShowsIntent)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RuleOperation {
    Add,
    Multiply,
    Set,
}

#[derive(Clone, Debug)]
pub(crate) struct RuleChange {
    pub key: RuleKey,
    pub operation: RuleOperation,
    pub value: Amount,
    pub subject: Subject,
    pub filter: TagFilter,
    pub condition: Option<Formula>,
    /// For a card: where it must lie. The zones that cards are played from, if empty.
    pub zones: Vec<ZoneId>,
}

impl RuleChange {
    pub(crate) fn works_from(&self, system: &ZoneSystem, zone: ZoneId) -> bool {
        if self.zones.is_empty() { system.zones[zone].allows_card_play } else { self.zones.contains(&zone) }
    }
}
