//! Reasons to say no, and their wording.

use cardwright_tags::{TagFailureReason, TagRefusal, TagRefusalReason};

use super::Reader;
use crate::error::Fault;
use crate::record::number_text;
use crate::rules::*;
use crate::state::{ActorId, State};
use crate::{Blocker, Error, ErrorCode, Magnitude};

/// A reason to say no. It is put into words only if someone asks, so listing commands does not allocate.
#[derive(Debug)]
pub(crate) enum Refusal<'r> {
    NotInEncounter,
    InEncounter,
    RunOver,
    NoTurnToEnd,
    NotPlayable(u32),
    WrongEntity(&'r Action),
    Unavailable(&'r Action, &'static str),
    Blocked(ActorId, AttachmentId, &'r Constraint),
    /// The actor, and its target or else itself again.
    TagRule(TagRefusal, [ActorId; 2]),
    Unaffordable {
        resource: ResourceId,
        needed: Magnitude,
        available: Magnitude,
    },
    TargetCount(&'r Action, usize),
    TooFewCards(&'r ZonePayment),
    /// The fewest and the most cards that it takes, and how many it was given.
    SelectionSize(&'r Action, [usize; 2], usize),
    /// The fewest that it takes.
    TooFewToSelect(&'r Action, usize),
    NotSelectable(&'r Action),
    SelectedTwice,
    BadTarget(ActorId, &'static str),
    Condition(&'r Condition),
    NoEffect(&'r Label),
    Failed(Fault),
}

pub(crate) type Checked<'r, T = ()> = Result<T, Refusal<'r>>;

impl From<Fault> for Refusal<'_> {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

impl Refusal<'_> {
    /// Whether something stands in the way that waiting can remove. Waiting brings no missing tag and no combo step.
    pub(crate) fn is_hindrance(&self) -> bool {
        let Self::TagRule(refusal, _) = self else { return matches!(self, Self::Blocked(..)) };
        match refusal.failure().map(|failure| &failure.reason) {
            Some(TagFailureReason::Count { count, at_least, .. }) => count >= at_least,
            Some(TagFailureReason::Value { is_forbidden, .. }) => *is_forbidden,
            Some(reason) => *reason == TagFailureReason::Forbidden,
            None => matches!(refusal.reason, TagRefusalReason::Cooldown { .. } | TagRefusalReason::Running),
        }
    }

    #[cold]
    pub(crate) fn explain(self, rules: &Rules, state: &State) -> Error {
        use ErrorCode::*;
        let given = |reason: &Option<crate::Name>| reason.as_deref().map(str::to_owned);
        match self {
            Self::Failed(fault) => *fault,
            Self::NotInEncounter => Error::new(NotInEncounter, "no encounter is in progress"),
            Self::InEncounter => Error::new(InEncounter, "an encounter is in progress"),
            Self::RunOver => Error::new(RunOver, "the player is defeated, so the run is over"),
            Self::NotPlayable(card) => {
                Error::new(CardNotPlayable, format!("card {card} is not in a zone that it can be played from"))
            }
            Self::WrongEntity(action) => {
                Error::new(CardNotPlayable, format!("{} belongs to another character", action.label.name))
            }
            Self::Unavailable(action, reason) => {
                Error::new(ActionUnavailable, format!("{} {reason}", action.label.name))
            }
            Self::TagRule(refusal, parties) => explain_tag_rule(rules, state, &refusal, parties),
            Self::Blocked(actor, by, constraint) => {
                let by = &rules.attachments[by];
                let message = given(&constraint.reason).unwrap_or_else(|| format!("{} forbids this", by.label.name));
                let tag = by.granted_tags.first().map(|tag| rules.names.tags.name(*tag).into());
                let blocker = Blocker { tag, actor: state.name_of(rules, actor).clone(), ..Blocker::default() };
                blocked(message, blocker, Some(&by.label)).at(&constraint.place)
            }
            Self::Unaffordable { resource, needed, available } => {
                let (name, [needed, available]) =
                    (&rules.resources[resource].label.name, [needed, available].map(number_text));
                Error::new(CannotAfford, format!("it costs {needed} {name}, with {available} to spend"))
            }
            Self::TooFewCards(payment) => {
                let (count, zone) = (payment.count, &rules.names.zones[payment.from]);
                Error::new(CannotAfford, format!("it also costs {count} of the right cards from `{zone}`"))
            }
            Self::TargetCount(action, count) => {
                let wanted = match action.targeting {
                    Targeting::Chosen(TargetChoice { minimum: 1, maximum: 1, .. }) => "one target".to_owned(),
                    Targeting::Chosen(choice) => format!("{} to {} targets", choice.minimum, choice.maximum),
                    Targeting::None | Targeting::Automatic(_) => "no target".to_owned(),
                };
                Error::new(InvalidTarget, format!("{} takes {wanted}, not {count}", action.label.name))
            }
            Self::NoTurnToEnd => Error::new(ActionUnavailable, "this encounter has no turn to end"),
            Self::SelectionSize(action, bounds, count) => {
                let wanted = match bounds {
                    [_, 0] => "no cards".to_owned(),
                    [1, 1] => "one card".to_owned(),
                    [fewest, most] if fewest == most => format!("{most} cards"),
                    [fewest, most] => format!("{fewest} to {most} cards"),
                };
                Error::new(InvalidSelection, format!("{} takes {wanted}, not {count}", action.label.name))
            }
            Self::TooFewToSelect(action, fewest) => {
                Error::new(InvalidSelection, format!("{} needs {fewest} of the right cards", action.label.name))
            }
            Self::NotSelectable(action) => {
                Error::new(InvalidSelection, format!("{} cannot take one of those cards", action.label.name))
            }
            Self::SelectedTwice => Error::new(InvalidSelection, "a card is selected twice"),
            Self::BadTarget(actor, reason) => {
                Error::new(InvalidTarget, format!("`{}` {reason}", state.name_of(rules, actor)))
            }
            Self::NoEffect(label) => Error::new(NoEffect, format!("{} would have no effect", label.name)),
            Self::Condition(condition) => {
                let usual = || format!("the condition `{}` does not hold", condition.formula.text);
                Error::new(ConditionFailed, given(&condition.reason).unwrap_or_else(usual))
            }
        }
    }
}

impl Reader<'_, '_> {
    #[cold]
    pub(crate) fn refused(&self, refusal: Refusal) -> Fault {
        Box::new(refusal.explain(self.rules, self.state))
    }
}

fn blocked(message: String, blocker: Blocker, source: Option<&Label>) -> Error {
    let (source, source_name) = (source.map(|label| label.id.clone()), source.map(|label| label.name.clone()));
    Error {
        blocker: Some(Box::new(Blocker { source, source_name, ..blocker })),
        ..Error::new(ErrorCode::ActionBlocked, message)
    }
}

fn explain_tag_rule(rules: &Rules, state: &State, refusal: &TagRefusal, [actor, target]: [ActorId; 2]) -> Error {
    let holder = if matches!(refusal.reason, TagRefusalReason::Target(_)) { target } else { actor };
    let grantor = refusal.tag().and_then(|tag| state.grantor(rules, holder, tag));
    let mut message = refusal.describe(&rules.tag_rules, &rules.names.tags);
    message.extend(grantor.as_ref().map(|grantor| format!(", granted by {}", grantor.name)));
    let blocker = Blocker {
        rule: Some(rules.tag_rules.name(refusal.rule).into()),
        tag: refusal.tag().map(|tag| rules.names.tags.name(tag).into()),
        actor: state.name_of(rules, holder).clone(),
        ..Blocker::default()
    };
    blocked(message, blocker, grantor.as_ref())
}
