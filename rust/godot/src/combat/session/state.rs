//! What a session's lock guards. Nothing here runs a script.

use std::collections::BTreeMap;
use std::sync::Arc;

use cardwright_core::record::Trace;
use cardwright_core::{Command, Error, Event, Session};
use cardwright_tags::TagCounts;
use godot::prelude::*;

use crate::tags::{TagRegistry, TagSet};

pub(super) struct State {
    pub(super) session: Session,
    pub(super) is_tracing: bool,
    /// Of the last command that succeeded, if it was traced.
    pub(super) trace: Option<Trace>,
    /// The live tags that scripts have asked for, by actor id.
    tag_sets: BTreeMap<String, Gd<TagSet>>,
}

impl State {
    pub(super) fn new(session: Session) -> Self {
        Self { session, is_tracing: false, trace: None, tag_sets: BTreeMap::new() }
    }

    pub(super) fn submit(&mut self, command: &Command) -> Result<Vec<Event>, Error> {
        let outcome = match self.is_tracing {
            true => self.session.submit_traced(command).map(|(events, trace)| (events, Some(trace))),
            false => self.session.submit(command).map(|events| (events, None)),
        };
        let (events, trace) = outcome?;
        self.trace = trace;
        for (actor, set) in &self.tag_sets {
            match self.session.actor_tags(actor) {
                Ok((_, counts)) => TagSet::update_view(set, counts),
                Err(_) => TagSet::update_view(set, &TagCounts::default()),
            }
        }
        Ok(events)
    }

    pub(super) fn tag_set(&mut self, actor: String) -> Result<Gd<TagSet>, Error> {
        let (registry, counts) = self.session.actor_tags(&actor)?;
        let create = || TagSet::create_view(&TagRegistry::of_content(registry.clone(), Arc::default()).bind(), counts);
        Ok(self.tag_sets.entry(actor).or_insert_with(create).clone())
    }

    pub(super) fn tag_sets(&self) -> impl Iterator<Item = Gd<TagSet>> {
        self.tag_sets.values().cloned()
    }
}
