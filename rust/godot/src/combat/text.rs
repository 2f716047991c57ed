//! Passes every text for players through Godot's translations.

use cardwright_core::deck::{DeckCard, DeckProblem, GroupView};
use cardwright_core::profile::{RunOutline, StatisticView, UnlockView};
use cardwright_core::record::{CardRef, Translate};
use cardwright_core::seat::SeatEvent;
use cardwright_core::view::*;
use cardwright_core::{Blocker, Event, Name};
use godot::classes::Engine;
use godot::prelude::*;
use serde::Serialize;

use super::{mods, plurals, pseudolocalization};
use crate::convert::to_variant;

/// Translates a text. A `Translation` may be a script, so the caller must hold no lock.
pub(super) fn translate(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    if let Some(translated) = mods::translate(text) {
        return translated;
    }
    let translated = Engine::singleton().tr(text).to_string();
    let may_be_garbled = translated != text && text.contains('{');
    may_be_garbled.then(|| pseudolocalization::around_placeholders(text)).flatten().unwrap_or(translated)
}

/// The language that is set now. The caller must hold no lock while it translates.
pub(super) fn language() -> Translate<'static> {
    Translate::new(&translate).with_plurals(&plurals::pick)
}

/// A value with texts in it.
pub(super) trait Localized: Serialize + Clone + Send + Sync + 'static {
    fn translate(&mut self, translate: Translate);

    /// The value as a script gets it. The caller must hold no lock.
    fn into_dictionary(self) -> VarDictionary {
        self.into_variant().to()
    }

    /// The same dictionary, for a caller that only passes it on.
    fn into_variant(self) -> Variant {
        self.into_language(language())
    }

    fn into_language(mut self, language: Translate) -> Variant {
        self.translate(language);
        to_variant(&self)
    }
}

fn rename(name: &mut Name, translate: Translate) {
    *name = translate(name).into();
}

fn rename_cards<'a>(cards: impl IntoIterator<Item = &'a mut CardRef>, translate: Translate) {
    cards.into_iter().for_each(|card| card.localize(translate));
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
    CardView => |card, translate| card.localize(translate),
    ActionView => |action, translate| action.localize(translate),
    OfferView => |offer, translate| offer.localize(translate),
    CourseView => |course, translate| course.localize(translate),
    DeckProblem => |problem, translate| problem.message = problem.wording.text(translate),
    DeckCard => |card, translate| card.localize(translate),
    GroupView => |group, translate| {
        rename(&mut group.name, translate);
        group.cards.iter_mut().for_each(|card| card.translate(translate));
        for module in &mut group.modules {
            module.description.iter_mut().chain([&mut module.name]).for_each(|text| rename(text, translate));
        }
    },
    StatusView => |status, translate| status.localize(translate),
    UpgradeOption => |option, translate| option.localize(translate),
    CompartmentView => |compartment, translate| compartment.localize(translate),
    EncounterView => |encounter, translate| {
        encounter.description.iter_mut().chain([&mut encounter.name]).for_each(|text| rename(text, translate));
    },
    EncounterOutline => |encounter, translate| encounter.localize(translate),
    EntityView => |entity, translate| rename(&mut entity.name, translate),
    LayoutView => |layout, translate| layout.localize(translate),
    RunView => |run, translate| rename(&mut run.name, translate),
    ZoneView => |zone, translate| rename_cards(&mut zone.cards, translate),
    ActorView => |actor, translate| actor.localize(translate),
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
    RunOutline => |run, translate| run.localize(translate),
    StatisticView => |statistic, translate| statistic.localize(translate),
    UnlockView => |unlock, translate| unlock.localize(translate),
    Event => |event, translate| event.localize(translate),
    SeatEvent => |event, translate| event.localize(translate),
    Preview => |preview, translate| preview.localize(translate),
}
