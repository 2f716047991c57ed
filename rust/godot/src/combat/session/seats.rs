//! The seats of a session, and how they are kept up to date.

use std::sync::Arc;

use cardwright_core::seat::{Feed, Seat};
use cardwright_core::{Command, Record, Session};
use godot::prelude::*;
use parking_lot::Mutex;

use super::CombatSession;
use super::state::State;
use crate::combat::arguments::optional;
use crate::combat::fault::{Fault, READING};
use crate::combat::seat::{CombatSeat, Route, Told};

#[godot_api(secondary)]
impl CombatSession {
    /// The game as one seat may play and know it, or null. Without an `id`, it is a spectator. The same id always
    /// gives the same object.
    #[func(gd_self)]
    fn get_seat(this: Gd<Self>, #[opt(default = "")] id: StringName) -> Option<Gd<CombatSeat>> {
        READING.attempt(|| {
            let (session, id) = (this.bind(), optional(&id));
            let mut state = session.state.lock();
            if let Some(known) = state.seats.0.iter().find(|seat| seat.id == id).and_then(Followed::object) {
                return Ok(Some(known));
            }
            let mut feed = Feed::new(&state.session, id.as_deref())?;
            let link = Link { state: session.state.clone(), session: this.instance_id() };
            let seat = CombatSeat::over(feed.seat(&state.session), Route::Local(link));
            state.seats.0.push(Followed { id, feed, object: seat.instance_id() });
            session.seats.lock().push(seat.clone());
            Ok(Some(seat))
        })
    }
}

/// A seat's way to its session. A seat keeps the game alive, but not the `CombatSession`, which keeps the seat.
pub(in crate::combat) struct Link {
    state: Arc<Mutex<State>>,
    session: InstanceId,
}

impl Link {
    pub(in crate::combat) fn submit(&self, seat: InstanceId, command: &Command) -> Result<Told, Fault> {
        let session = Gd::try_from_instance_id(self.session);
        CombatSession::change(&session.unwrap_or_else(|_| CombatSession::around(self.state.clone())), |session| {
            let mut told = Told::default();
            session.commit(|state| {
                let events;
                (events, told) = state.submit_as(seat, command)?;
                Ok(events)
            })?;
            Ok(told)
        })
    }

    pub(in crate::combat) fn content_path(&self) -> String {
        self.state.lock().content_path.clone()
    }
}

struct Followed {
    id: Option<String>,
    feed: Feed,
    object: InstanceId,
}

impl Followed {
    fn object(&self) -> Option<Gd<CombatSeat>> {
        Gd::try_from_instance_id(self.object).ok()
    }
}

/// One for each seat that a script has asked for.
#[derive(Default)]
pub(super) struct Feeds(Vec<Followed>);

impl Feeds {
    pub(super) fn objects(&self) -> impl Iterator<Item = Gd<CombatSeat>> {
        self.0.iter().filter_map(Followed::object)
    }

    pub(super) fn feed(&mut self, seat: InstanceId) -> &mut Feed {
        &mut self.0.iter_mut().find(|followed| followed.object == seat).expect("no feed is ever removed").feed
    }

    /// Moves every seat on. If the command was a seat's `own`, it gives that seat's events.
    pub(super) fn tell(
        &mut self,
        session: &Session,
        record: &Record,
        own: Option<(InstanceId, &Command)>,
    ) -> Option<Told> {
        let mut own_events = None;
        for followed in &mut self.0 {
            let Some(object) = followed.object() else { continue };
            let command = own.filter(|(seat, _)| *seat == followed.object).map(|(_, command)| command);
            let update = followed.feed.update(session, record);
            let told = object.bind().move_on(|seat| seat.apply(update, command));
            own_events = command.map(|_| told).or(own_events);
        }
        own_events
    }

    /// After an undo or a migration. A seat that the new content lacks becomes a spectator.
    pub(super) fn reset(&mut self, session: &Session) {
        for followed in &mut self.0 {
            let feed = Feed::new(session, followed.id.as_deref()).or_else(|_| Feed::new(session, None));
            let (Some(object), Ok(feed)) = (followed.object(), feed) else { continue };
            followed.feed = feed;
            let update = followed.feed.update(session, &Record::reset());
            object.bind().move_on(|seat| {
                *seat = Seat::new(session.content(), update.clone());
                seat.apply(update, None)
            });
        }
    }
}
