//! Words for the effects on cards and on the field, where a card has no description of its own.

use super::description::{Phrase, Writer};
use crate::definitions::{CardPick, CardSource};
use crate::rules::*;

impl Writer<'_> {
    pub(super) fn card_clause(&self, work: &CardWork) -> Phrase {
        let template = match &work.task {
            CardTask::Flow(flow) => self.rules.zones.flows[*flow].description.as_deref().unwrap_or("Move {name}"),
            CardTask::Upgrade { .. } => "Upgrade {name}",
            CardTask::Modify { cost: Some(_), .. } => "Change the cost of {name}",
            CardTask::Modify { .. } => "Change {name}",
            CardTask::Play(PlayRule { is_copy: true, .. }) => "Play a copy of {name}",
            CardTask::Play(_) => "Play {name}",
        };
        let query = &work.query;
        let is_one = query.count.formula.is_none() && query.count.flat == 1.0;
        let cards = match (query.pick, is_one) {
            (CardPick::All, _) => match query.source {
                CardSource::This => "this card",
                CardSource::Event => "that card",
                CardSource::Zones if query.output.is_none() => "all matching cards",
                CardSource::Zones | CardSource::Parent => "those cards",
            },
            (CardPick::Choice, true) => "a card",
            (CardPick::Choice, false) => "cards of your choice",
            (CardPick::Random, true) => "a random card",
            (CardPick::Random, false) => "random cards",
            (CardPick::Top, true) => "the top card",
            (CardPick::Top, false) => "the top cards",
            (CardPick::Bottom, true) => "the bottom card",
            (CardPick::Bottom, false) => "the bottom cards",
        };
        Phrase::new(template).with_name(&cards.into())
    }

    pub(super) fn field_clause(&self, change: &FieldChange, on_self: bool) -> Phrase {
        let either = |own, other| Phrase::new(if on_self { own } else { other });
        match change {
            FieldChange::EndTurn => either("End your turn", "Take away a turn"),
            FieldChange::GrantTurn => either("Take another turn", "Give another turn"),
            FieldChange::ActNow(_) => either("Act again", "Force an action"),
            FieldChange::SetIntent(_) => either("Change plans", "Change the intent"),
            FieldChange::Summon(summon) => {
                Phrase::new("Summon {name}").with_name(&self.rules.entities[summon.entity].name)
            }
            FieldChange::Remove => either("Leave the fight", "Drive off the target"),
            FieldChange::Move(_) => either("Change place", "Move the target"),
            FieldChange::End(_) => Phrase::new("End the fight"),
        }
    }
}
