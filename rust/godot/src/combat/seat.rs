//! `CombatSeat`: one player's side of a game, wherever that game runs.

use std::sync::Arc;

use cardwright_core::seat::{Seat, SeatEvent};
use cardwright_core::sim::{Settings, Steps};
use cardwright_core::view::Preview;
use cardwright_core::{Command, Error, Name, Session};
use godot::prelude::*;
use parking_lot::Mutex;

use super::content::CombatContent;
use super::fault::{Fault, READING, guard};
use super::player::Player;
use super::result::CombatResult;
use super::text::Localized;
use super::{network, session};
use crate::signals::{SignalQueue, emit_events};

/// The events of one command, as a seat is told them.
pub(super) type Told = Arc<[SeatEvent]>;

/// A game as one seat may play and know it. `CombatSession.get_seat()` gives one, and so does a `CombatClient`.
///
/// Its commands and readings are those of a session. It holds no seed and no hidden card, and has its own numbers for
/// cards. Over a network, a command's result says that it was sent, and its events come later by the signal.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub(super) struct CombatSeat {
    known: Mutex<Seat>,
    route: Route,
    signals: SignalQueue<Told>,
    base: Base<RefCounted>,
}

/// Where a seat's commands go.
pub(super) enum Route {
    Local(session::Link),
    Remote(network::Link),
}

#[godot_api]
impl CombatSeat {
    /// Something happened that this seat may know of. It is as `CombatSession.event_emitted`.
    #[signal]
    fn event_emitted(event: VarDictionary);

    /// The game has moved on, by anyone's command. It comes after that command's events, even if there were none.
    #[signal]
    fn changed();

    /// The seat's id; empty for a spectator.
    #[func]
    fn get_id(&self) -> StringName {
        READING.attempt(|| Ok(StringName::from(&*self.known.lock().id())))
    }

    /// Whether the game is waiting for this seat.
    #[func]
    fn is_awaited(&self) -> bool {
        self.known.lock().is_awaited()
    }

    /// Whether the host has yet to answer its last command, or to seat it again. Until then it takes no other.
    #[func]
    fn is_waiting(&self) -> bool {
        matches!(&self.route, Route::Remote(link) if link.is_waiting())
    }

    /// The content that it plays.
    #[func]
    fn get_content(&self) -> Option<Gd<CombatContent>> {
        let path = match &self.route {
            Route::Local(link) => link.content_path(),
            Route::Remote(link) => link.content_path.clone(),
        };
        self.read(|session| Ok(Some(CombatContent::over(session.content().clone(), &path))))
    }
}

impl CombatSeat {
    pub(super) fn over(seat: Seat, route: Route) -> Gd<Self> {
        Gd::from_init_fn(|base| Self { known: Mutex::new(seat), route, signals: SignalQueue::default(), base })
    }

    /// Changes what it knows, and queues the events that `step` gives for [`Self::emit_queued`].
    pub(super) fn move_on(&self, step: impl FnOnce(&mut Seat) -> Vec<SeatEvent>) -> Told {
        let told: Told = step(&mut self.known.lock()).into();
        self.signals.extend([told.clone()]);
        told
    }

    /// The caller must hold no lock.
    pub(super) fn emit_queued(this: &Gd<Self>) {
        this.bind().signals.drain(|told| {
            emit_events(this, told.iter().map(|event| event.clone().into_variant()));
            this.clone().upcast::<Object>().emit_signal("changed", &[]);
        });
    }

    fn snapshot(&self) -> Seat {
        self.known.lock().clone()
    }
}

impl Player for CombatSeat {
    fn look<V>(&self, take: impl FnOnce(&Session) -> V) -> V {
        take(self.known.lock().view())
    }

    fn run(this: &Gd<Self>, command: impl FnOnce() -> Result<Command, Fault>) -> Gd<CombatResult> {
        CombatResult::of(guard(|| match &this.bind().route {
            Route::Local(link) => link.submit(this.instance_id(), &command()?),
            Route::Remote(link) => link.submit(&command()?).map(|()| Told::default()),
        }))
    }

    fn refusal(&self, command: &Command) -> Result<(), Error> {
        self.known.lock().check(command)
    }

    fn foresee(&self, command: &Command) -> Preview {
        self.snapshot().preview(command)
    }

    fn commands(&self) -> Vec<Command> {
        self.known.lock().legal_commands()
    }

    fn awaited(&self) -> Vec<Name> {
        self.known.lock().awaited_seats()
    }

    fn think(&self, bot: &Settings) -> Result<Steps<Option<Command>>, Error> {
        self.snapshot().suggest_in_steps(bot.bot, bot.effort, bot.seed)
    }
}
