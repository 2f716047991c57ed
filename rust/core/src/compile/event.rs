//! Content's own events, and the effect that raises one.

use super::compiler::{Compiler, is_identifier};
use super::formula::environment::Environment;
use super::place::Place;
use crate::definitions::*;
use crate::rules::*;
use crate::table::Id;

/// The names that `on` takes without a definition.
fn engine_events() -> Vec<String> {
    let schema = schemars::schema_for!(On).to_value();
    let variants = schema["oneOf"].as_array().into_iter().flatten();
    variants.filter_map(|variant| Some(variant["const"].as_str()?.to_owned())).collect()
}

impl<'c> Compiler<'c> {
    pub(super) fn event(&mut self, at: &Place, event: &EventDefinition) -> Option<EventRule> {
        let is_free = !engine_events().iter().any(|name| name.eq_ignore_ascii_case(at.id()));
        self.diagnostics.ensure(is_free, at, format_args!("`{}` is one of the engine's events", at.id()));
        for name in event.values.keys() {
            let message = "the name of a value has up to 64 letters, digits and `_`";
            self.diagnostics.ensure(is_identifier(name), &at.field("values").field(name), message);
        }
        Some(EventRule {
            description: super::compiler::name(&event.description),
            values: event.values.keys().map(|name| name.as_str().into()).collect(),
        })
    }

    /// Finds what a trigger is `on`, where that is none of the engine's events.
    pub(super) fn answered_event(&mut self, at: &Place, id: &str) -> Option<EventId> {
        self.names.events.id(id).or_else(|| {
            let boundaries =
                ["StartActivation", "EndActivation", "StartRound", "EndRound", "StartEncounter", "EndEncounter"];
            let meant = boundaries.into_iter().find(|name| name.eq_ignore_ascii_case(id));
            if let Some(boundary) = meant.or_else(|| crate::problem::guess(id, boundaries.into_iter())) {
                let message = format!("there is no event `{id}`; in place of `on`, write \"boundary\": \"{boundary}\"");
                self.diagnostics.add(|| at.problem("unknown_reference", message).suggesting(Some(boundary)));
                return None;
            }
            let (of_engine, own) = (engine_events(), self.catalog.events.iter().map(|event| &event.id));
            self.diagnostics.unknown(at, "event", id, of_engine.iter().chain(own).map(String::as_str))
        })
    }

    /// The event's values by name, each with its default.
    pub(super) fn event_values(&self, event: EventId) -> impl Iterator<Item = (&'c str, crate::Magnitude)> + use<'c> {
        let values = self.catalog.events[event.index()].value.iter().flat_map(|event| &event.values);
        values.map(|(name, default)| (name.as_str(), *default))
    }

    pub(super) fn raise_event(&mut self, at: &Place, fields: &RaiseEventEffect, env: Environment) -> Option<Mutation> {
        let cards = self
            .optional(at, "cards", fields.cards.as_deref(), |compiler, at, cards| compiler.card_query(at, cards, env));
        let id = self.diagnostics.require(fields.event_id.as_ref(), at, "RAISE_EVENT needs an `eventId`")?;
        let event = self.find(&at.field("eventId"), "event", |names| &names.events, id)?;
        let (at, declared) = (&at.field("eventValues"), self.event_values(event).collect::<Vec<_>>());
        for name in fields.event_values.keys().filter(|name| declared.iter().all(|(other, _)| other != name)) {
            let known = declared.iter().map(|(name, _)| *name);
            self.diagnostics.unknown::<()>(&at.field(name), &format!("`{id}` value"), name, known);
        }
        let values = declared.iter().map(|&(name, flat)| match fields.event_values.get(name) {
            Some(value) => self.number_or_formula(&at.field(name), value, env),
            None => Some(Amount { flat, formula: None }),
        });
        let values: Vec<_> = values.collect();
        Some(Mutation::Raise(Box::new(Raise {
            event,
            cards: cards?,
            values: values.into_iter().collect::<Option<_>>()?,
        })))
    }
}
