//! Reasons to say no, and their wording.

use cardwright_tags::{TagFailureReason, TagRefusal, TagRefusalReason};

use super::Reader;
use crate::error::Fault;
use crate::message::{self, Message};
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
        let about = |key, label: &Label| Message::new(key).name("name", &label.name);
        let given = |reason: &Option<crate::Name>| reason.as_deref().map(Message::new);
        match self {
            Self::Failed(fault) => *fault,
            Self::NotInEncounter => Error::refusal(NotInEncounter, message::NOT_IN_ENCOUNTER),
            Self::InEncounter => Error::refusal(InEncounter, message::IN_ENCOUNTER),
            Self::RunOver => Error::refusal(RunOver, message::RUN_OVER),
            Self::NotPlayable(card) => {
                Error::refusal(CardNotPlayable, Message::new(message::NOT_PLAYABLE).value("card", card))
            }
            Self::WrongEntity(action) => Error::refusal(CardNotPlayable, about(message::WRONG_ENTITY, &action.label)),
            Self::Unavailable(action, reason) => Error::refusal(ActionUnavailable, about(reason, &action.label)),
            Self::TagRule(refusal, parties) => explain_tag_rule(rules, state, &refusal, parties),
            Self::Blocked(actor, by, constraint) => {
                let by = &rules.attachments[by];
                let wording = given(&constraint.reason).unwrap_or_else(|| about(message::FORBIDDEN, &by.label));
                let tag = by.granted_tags.first().map(|tag| rules.names.tags.name(*tag).into());
                let blocker = Blocker { tag, actor: state.name_of(rules, actor).clone(), ..Blocker::default() };
                blocked(wording, blocker, Some(&by.label)).at(&constraint.place)
            }
            Self::Unaffordable { resource, needed, available } => {
                let wording = about(message::UNAFFORDABLE, &rules.resources[resource].label);
                Error::refusal(
                    CannotAfford,
                    wording.value("needed", number_text(needed)).value("available", number_text(available)),
                )
            }
            Self::TooFewCards(payment) => {
                let (count, zone) = (payment.count, &rules.names.zones[payment.from]);
                Error::refusal(
                    CannotAfford,
                    Message::new(message::TOO_FEW_CARDS).value("count", count).value("zone", zone),
                )
            }
            Self::TargetCount(action, count) => {
                let wanted = match action.targeting {
                    Targeting::Chosen(TargetChoice { minimum: 1, maximum: 1, .. }) => {
                        about(message::ONE_TARGET, &action.label)
                    }
                    Targeting::Chosen(choice) => about(message::SOME_TARGETS, &action.label)
                        .value("least", choice.minimum)
                        .value("most", choice.maximum),
                    Targeting::None | Targeting::Automatic(_) => about(message::NO_TARGET, &action.label),
                };
                Error::refusal(InvalidTarget, wanted.value("count", count))
            }
            Self::NoTurnToEnd => Error::refusal(ActionUnavailable, message::NO_TURN_TO_END),
            Self::SelectionSize(action, bounds, count) => {
                let wanted = match bounds {
                    [_, 0] => message::TAKES_NO_CARDS,
                    [1, 1] => message::TAKES_ONE_CARD,
                    [fewest, most] if fewest == most => message::TAKES_CARDS,
                    _ => message::TAKES_SOME_CARDS,
                };
                let wording = about(wanted, &action.label).value("least", bounds[0]).value("most", bounds[1]);
                Error::refusal(InvalidSelection, wording.value("count", count))
            }
            Self::TooFewToSelect(action, fewest) => Error::refusal(
                InvalidSelection,
                about(message::TOO_FEW_TO_SELECT, &action.label).value("count", fewest),
            ),
            Self::NotSelectable(action) => {
                Error::refusal(InvalidSelection, about(message::NOT_SELECTABLE, &action.label))
            }
            Self::SelectedTwice => Error::refusal(InvalidSelection, message::SELECTED_TWICE),
            Self::BadTarget(actor, reason) => {
                Error::refusal(InvalidTarget, Message::new(reason).value("actor", state.name_of(rules, actor)))
            }
            Self::NoEffect(label) => Error::refusal(NoEffect, about(message::NO_EFFECT, label)),
            Self::Condition(condition) => {
                let details = format!("the condition `{}` does not hold", condition.formula.text);
                let usual = || Message::new(message::CONDITION_FAILED).detailed(details);
                Error::refusal(ConditionFailed, given(&condition.reason).unwrap_or_else(usual))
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

fn blocked(wording: Message, blocker: Blocker, source: Option<&Label>) -> Error {
    let (source, source_name) = (source.map(|label| label.id.clone()), source.map(|label| label.name.clone()));
    Error::refusal(ErrorCode::ActionBlocked, wording).blocked_by(Blocker { source, source_name, ..blocker })
}

fn explain_tag_rule(rules: &Rules, state: &State, refusal: &TagRefusal, [actor, target]: [ActorId; 2]) -> Error {
    let holder = if matches!(refusal.reason, TagRefusalReason::Target(_)) { target } else { actor };
    let grantor = refusal.tag().and_then(|tag| state.grantor(rules, holder, tag));
    let mut details = refusal.describe(&rules.tag_rules, &rules.names.tags);
    details.extend(grantor.as_ref().map(|grantor| format!(", granted by {}", grantor.name)));
    let wording = match &grantor {
        Some(grantor) => Message::new(message::FORBIDDEN).name("name", &grantor.name),
        None => Message::new(message::FORBIDDEN_BY_RULE),
    };
    let blocker = Blocker {
        rule: Some(rules.tag_rules.name(refusal.rule).into()),
        tag: refusal.tag().map(|tag| rules.names.tags.name(tag).into()),
        actor: state.name_of(rules, holder).clone(),
        ..Blocker::default()
    };
    blocked(wording.detailed(details), blocker, grantor.as_ref())
}
