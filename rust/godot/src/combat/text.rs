//! Passes every text for players through Godot's translations.

use cardwright_core::deck::{DeckCard, DeckProblem, GroupView};
use cardwright_core::record::{CardRef, Translate};
use cardwright_core::view::*;
use cardwright_core::{Blocker, Error, Event, EventKind, Name};
use godot::classes::Engine;
use godot::prelude::*;
use serde::Serialize;

use crate::convert::to_dictionary;

/// A `Translation` may be a script, so the caller must hold no lock.
pub(super) fn translate(text: &str) -> String {
    if text.is_empty() { String::new() } else { Engine::singleton().tr(text).to_string() }
}

/// A value with texts in it.
pub(super) trait Localized: Serialize + Sized {
    fn translate(&mut self, translate: Translate);

    /// The value as a script gets it. The caller must hold no lock.
    fn into_dictionary(mut self) -> VarDictionary {
        self.translate(&translate);
        to_dictionary(&self)
    }
}

fn rename(name: &mut Name, translate: Translate) {
    *name = translate(name).into();
}

fn rename_cards<'a>(cards: impl IntoIterator<Item = &'a mut CardRef>, translate: Translate) {
    cards.into_iter().for_each(|card| card.localize(translate));
}

fn reword(error: Option<&mut Error>, translate: Translate) {
    if let Some(error) = error {
        error.message = translate(&error.message);
        rename_blocker(Some(error), translate);
    }
}

fn rename_blocker(error: Option<&mut Error>, translate: Translate) {
    error.and_then(|error| error.blocker.as_mut()).into_iter().for_each(|blocker| blocker.translate(translate));
}

/// What `Event::localize` leaves as it is.
fn rename_within(event: &mut Event, translate: Translate) {
    match &mut event.kind {
        EventKind::EncounterStarted { actors, .. } => {
            actors.iter_mut().for_each(|actor| rename(&mut actor.name, translate));
        }
        EventKind::ActorJoined { actor, .. } => rename(&mut actor.name, translate),
        EventKind::CardPlayed { card, .. } | EventKind::CardChanged { card, .. } => rename_cards([card], translate),
        EventKind::CardCreated(passage) | EventKind::CardMoved(passage) | EventKind::CardDestroyed(passage) => {
            rename_cards(&mut passage.card, translate);
        }
        EventKind::ActionDenied { error, .. } => reword(Some(error), translate),
        _ => {}
    }
}

macro_rules! localized {
    ($($kind:ty => |$value:ident, $translate:ident| $body:expr,)*) => {
        $(impl Localized for $kind {
            fn translate(&mut self, $translate: Translate) {
                let $value = self;
                $body
            }
        })*
    };
}

localized! {
    Blocker => |blocker, translate| blocker.source_name.iter_mut().for_each(|name| rename(name, translate)),
    CardView => |card, translate| {
        card.localize(translate);
        rename_blocker(card.refusal.as_mut(), translate);
    },
    ActionView => |action, translate| {
        action.localize(translate);
        rename_blocker(action.refusal.as_mut(), translate);
    },
    OfferView => |offer, translate| {
        offer.localize(translate);
        offer.items.iter_mut().for_each(|item| reword(item.refusal.as_mut(), translate));
    },
    CourseView => |course, translate| {
        course.localize(translate);
        course.options.iter_mut().for_each(|option| reword(option.refusal.as_mut(), translate));
    },
    DeckProblem => |problem, translate| problem.message = translate(&problem.message),
    DeckCard => |card, translate| {
        rename(&mut card.name, translate);
        card.problem.iter_mut().for_each(|problem| problem.translate(translate));
    },
    GroupView => |group, translate| {
        rename(&mut group.name, translate);
        group.cards.iter_mut().for_each(|card| card.translate(translate));
        for module in &mut group.modules {
            module.description.iter_mut().chain([&mut module.name]).for_each(|text| rename(text, translate));
        }
    },
    StatusView => |status, translate| status.localize(translate),
    UpgradeOption => |option, translate| {
        option.localize(translate);
        rename_blocker(option.card.as_mut().and_then(|card| card.refusal.as_mut()), translate);
        reword(option.refusal.as_mut(), translate);
    },
    CompartmentView => |compartment, translate| compartment.localize(translate),
    EncounterView => |encounter, translate| rename(&mut encounter.name, translate),
    RunView => |run, translate| rename(&mut run.name, translate),
    ZoneView => |zone, translate| rename_cards(&mut zone.cards, translate),
    ActorView => |actor, translate| {
        actor.localize(translate);
        reword(actor.intent.as_mut().and_then(|intent| intent.refusal.as_mut()), translate);
        actor.abilities.iter_mut().for_each(|ability| rename_blocker(ability.refusal.as_mut(), translate));
    },
    ResourceView => |resource, translate| {
        rename(&mut resource.name, translate);
        resource.short_name.iter_mut().for_each(|name| rename(name, translate));
    },
    ChoiceView => |choice, translate| {
        choice.prompt.iter_mut().for_each(|prompt| rename(prompt, translate));
        rename_cards(&mut choice.cards, translate);
        // The labels of the other kinds are ids and numbers.
        if choice.kind == "options" {
            choice.labels.iter_mut().for_each(|label| rename(label, translate));
        }
    },
    Event => |event, translate| {
        event.localize(translate);
        rename_within(event, translate);
    },
    Preview => |preview, translate| {
        preview.localize(translate);
        preview.events.iter_mut().for_each(|event| rename_within(event, translate));
        reword(preview.error.as_mut(), translate);
    },
}
