//! What a session's lock guards. Nothing here runs a script.

use std::collections::BTreeMap;

use cardwright_core::record::Trace;
use cardwright_core::{Command, Content, Error, Event, Migration, Record, Session};
use cardwright_tags::TagView;
use godot::prelude::*;

use super::seats::Feeds;
use crate::combat::seat::Told;
use crate::tags::{TagRegistry, TagSet};

pub(super) struct State {
    pub(super) session: Session,
    /// Where its content was opened from; empty if that came from a save.
    pub(super) content_path: String,
    pub(super) is_tracing: bool,
    /// Of the last command that succeeded, if it was traced.
    pub(super) trace: Option<Trace>,
    pub(super) seats: Feeds,
    /// The live tags that scripts have asked for, by actor id.
    tag_sets: BTreeMap<String, Gd<TagSet>>,
}

impl State {
    pub(super) fn new(session: Session, content_path: String) -> Self {
        Self {
            session,
            content_path,
            is_tracing: false,
            trace: None,
            seats: Feeds::default(),
            tag_sets: BTreeMap::new(),
        }
    }

    pub(super) fn submit(&mut self, command: &Command) -> Result<Vec<Event>, Error> {
        let (record, trace) = match self.is_tracing {
            true => self.session.submit_recorded_and_traced(command).map(|(record, trace)| (record, Some(trace)))?,
            false => (self.session.submit_recorded(command)?, None),
        };
        self.trace = trace;
        self.seats.tell(&self.session, &record, None);
        Ok(self.events_of(record))
    }

    /// Carries out a seat's command. It gives the session's events, and the seat's own.
    pub(super) fn submit_as(&mut self, seat: InstanceId, command: &Command) -> Result<(Vec<Event>, Told), Error> {
        let record = self.seats.feed(seat).submit(&mut self.session, command)?;
        self.trace = None;
        let told = self.seats.tell(&self.session, &record, Some((seat, command)));
        Ok((self.events_of(record), told.unwrap_or_default()))
    }

    fn events_of(&self, record: Record) -> Vec<Event> {
        self.update_tag_sets();
        self.session.events_of(record)
    }

    pub(super) fn undo(&mut self, even_if_revealed: bool) -> Result<Vec<Event>, Error> {
        let events = self.session.undo(even_if_revealed)?;
        self.trace = None;
        self.seats.reset(&self.session);
        self.update_tag_sets();
        Ok(events)
    }

    /// Moves the session to other content. It also returns the live tag sets, emptied, since they belong to the old
    /// content's registry.
    pub(super) fn migrate(
        &mut self,
        (content, path): (Content, String),
        accept_losses: bool,
    ) -> Result<(Migration, Vec<Gd<TagSet>>), Error> {
        let report = self.session.migrate(&content, accept_losses)?;
        (self.content_path, self.trace) = (path, None);
        self.seats.reset(&self.session);
        let retired: Vec<_> = std::mem::take(&mut self.tag_sets).into_values().collect();
        retired.iter().for_each(|set| TagSet::update_view(set, TagView::default()));
        Ok((report, retired))
    }

    fn update_tag_sets(&self) {
        for (actor, set) in &self.tag_sets {
            TagSet::update_view(set, self.session.actor_tag_view(actor).unwrap_or_default());
        }
    }

    pub(super) fn tag_set(&mut self, actor: String) -> Result<Gd<TagSet>, Error> {
        let ((registry, _), view) = (self.session.actor_tags(&actor)?, self.session.actor_tag_view(&actor)?);
        let rules = self.session.content().tag_rules()?;
        let create = || TagRegistry::of_content(registry.clone(), rules).bind().create_view(view);
        Ok(self.tag_sets.entry(actor).or_insert_with(create).clone())
    }

    pub(super) fn tag_sets(&self) -> impl Iterator<Item = Gd<TagSet>> {
        self.tag_sets.values().cloned()
    }
}
