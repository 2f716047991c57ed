//! What each kind of effect does, in words, for a card that has no description of its own.

use super::Phrase;
use crate::definitions::{AttributeOperation, CardPick, EffectType, ResourceField, ResourceOperation};
use crate::rules::*;

/// None for an effect that the player is not told about.
pub(super) fn clause(rules: &Rules, effect: &Effect, on_self: bool, has_amount: bool) -> Option<Phrase> {
    let either = |for_self, other| Phrase::new(if on_self { for_self } else { other });
    Some(match effect.mutation {
        Mutation::Resource { resource, field, operation } => {
            let is_plain = field == ResourceField::Current && Some(resource) == rules.mode.target_resource;
            let phrase = match (effect.kind, operation, field) {
                (EffectType::Damage, ..) if is_plain => either("Take {amount} damage", "Deal {amount} damage"),
                (EffectType::Heal, ..) if is_plain => Phrase::new("Heal {amount}"),
                (_, ResourceOperation::Add, ResourceField::Current) => {
                    either("Gain {amount} {name}", "Give {amount} {name}")
                }
                (_, ResourceOperation::Subtract, ResourceField::Current) => {
                    either("Lose {amount} {name}", "Remove {amount} {name}")
                }
                (_, ResourceOperation::Set, ResourceField::Current) => Phrase::new("Set {name} to {amount}"),
                (_, ResourceOperation::Add, ResourceField::Maximum) => Phrase::new("Raise maximum {name} by {amount}"),
                (_, ResourceOperation::Subtract, ResourceField::Maximum) => {
                    Phrase::new("Lower maximum {name} by {amount}")
                }
                (_, ResourceOperation::Set, ResourceField::Maximum) => Phrase::new("Set maximum {name} to {amount}"),
                (_, ResourceOperation::Add, ResourceField::Minimum) => Phrase::new("Raise minimum {name} by {amount}"),
                (_, ResourceOperation::Subtract, ResourceField::Minimum) => {
                    Phrase::new("Lower minimum {name} by {amount}")
                }
                (_, ResourceOperation::Set, ResourceField::Minimum) => Phrase::new("Set minimum {name} to {amount}"),
            };
            phrase.with_name(&rules.resources[resource].label.name)
        }
        Mutation::Attach { attachment, .. } => {
            let phrase = if effect.kind == EffectType::GainRelic {
                Phrase::new("Gain {name}")
            } else {
                either("Gain {amount} {name}", "Apply {amount} {name}")
            };
            phrase.with_name(&rules.attachments[attachment].label.name)
        }
        Mutation::Detach { attachment, .. } => {
            let template = if has_amount { "Remove {amount} {name}" } else { "Remove {name}" };
            Phrase::new(template).with_name(&rules.attachments[attachment].label.name)
        }
        Mutation::Cue | Mutation::Raise(_) | Mutation::Group => return None,
        Mutation::Stat { stat, operation, .. } => {
            let template = match operation {
                AttributeOperation::Add => "Add {amount} to {name}",
                AttributeOperation::Multiply => "Multiply {name} by {amount}",
                AttributeOperation::Set => "Set {name} to {amount}",
            };
            Phrase::new(template).with_name(&rules.names.stats[stat])
        }
        Mutation::Condense(_) => Phrase::new("Condense stacks"),
        Mutation::Offer(_) => Phrase::new("See what is on offer"),
        Mutation::DrawFromPool(..) => Phrase::new("Gain {amount} at random"),
        Mutation::Choose(ref rule) if rule.is_random => return None,
        Mutation::Choose(ref rule) => Phrase::new(rule.prompt.as_deref().unwrap_or("Choose")),
        Mutation::Cards(ref work) => card_clause(rules, work),
        Mutation::Field(ref change) => field_clause(rules, change, on_self),
        Mutation::Dispel(_) => Phrase::new("Dispel statuses"),
        Mutation::Flow { flow, card, .. } => {
            let flow = &rules.zones.flows[flow];
            let name = card.map_or(&flow.label.name, |card| &rules.cards[card].action.label.name);
            Phrase::new(flow.description.as_deref().unwrap_or("{name}: {amount}")).with_name(name)
        }
    })
}

fn card_clause(rules: &Rules, work: &CardWork) -> Phrase {
    let template = match &work.task {
        CardTask::Flow(flow) => rules.zones.flows[*flow].description.as_deref().unwrap_or("Move {name}"),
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
            CardSource::Event | CardSource::Current => "that card",
            CardSource::Zones => "all matching cards",
            CardSource::Beside(..) => "the cards next to it",
            CardSource::Selection | CardSource::Output(_) | CardSource::Parent => "those cards",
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

fn field_clause(rules: &Rules, change: &FieldChange, on_self: bool) -> Phrase {
    let either = |for_self, other| Phrase::new(if on_self { for_self } else { other });
    match change {
        FieldChange::EndTurn => either("End your turn", "Take away a turn"),
        FieldChange::GrantTurn => either("Take another turn", "Give another turn"),
        FieldChange::ActNow(_) => either("Act again", "Force an action"),
        FieldChange::SetIntent(_) => either("Change plans", "Change the intent"),
        FieldChange::Summon(summon) => Phrase::new("Summon {name}").with_name(&rules.entities[summon.entity].name),
        FieldChange::Remove => either("Leave the fight", "Drive off the target"),
        FieldChange::Move(_) => either("Change place", "Move the target"),
        FieldChange::End(_) => Phrase::new("End the fight"),
    }
}
