//! `CombatSession`: making one, saving it, and the doors that its other methods go through.

pub(crate) mod debugger;
mod deck;
mod history;
mod queries;
mod run;
mod seats;
mod state;
mod upgrades;

use std::sync::Arc;

use cardwright_core::record::Cause;
use cardwright_core::sim::{Settings, Steps};
use cardwright_core::view::Preview;
use cardwright_core::{Command, Error, Event, Name, Session};
use godot::prelude::*;
use parking_lot::Mutex;

pub(super) use self::seats::Link;
use self::state::State;
use super::arguments;
use super::content::CombatContent;
use super::fault::{Fault, OPENING, READING, guard};
use super::options::Options;
use super::player::Player;
use super::result::CombatResult;
use super::seat::CombatSeat;
use super::text::Localized;
use crate::convert::{to_dictionary, to_variant};
use crate::signals::{SignalQueue, emit_events};
use crate::tags::TagSet;

/// A whole run: what the player owns, and at most one encounter.
///
/// A command happens whole, or fails and changes nothing; its `CombatResult` says which. A reading that has no answer
/// returns null or an empty value, and `get_read_error()` says why. Any thread may call a session.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub(super) struct CombatSession {
    /// Shared with its seats, and with the debugger's list.
    state: Arc<Mutex<State>>,
    signals: SignalQueue<Notice>,
    /// Kept here, since a seat keeps the state.
    seats: Mutex<Vec<Gd<CombatSeat>>>,
    base: Base<RefCounted>,
}

enum Notice {
    /// Those of one command.
    Events(Arc<[Event]>),
    /// The `state_reset` of a migration, for which the core has no event.
    Reset,
    /// An actor's live tags may have signals waiting.
    Tags(Gd<TagSet>),
    /// A seat has signals waiting.
    Seat(Gd<CombatSeat>),
}

#[godot_api]
impl CombatSession {
    /// Something happened; `event.type` says what. The command is already complete when its first event is emitted.
    ///
    /// A handler may call the session. The events of a command that it gives come after those already waiting.
    #[signal]
    fn event_emitted(event: VarDictionary);

    /// Begins a run, or returns null. `seed` is any int, or decimal text up to 2^64 - 1. The same content, seed
    /// and commands always give the same run.
    ///
    /// `options` may have a `loadout` (a `DeckLoadout` or a deck code), such `decks` by hero id, a `difficulty`,
    /// `modifiers` (stacks by id), and the `excluded_cards` and `excluded_relics` that no reward gives. Any other key is
    /// an error.
    #[func]
    fn start(
        content: Option<Gd<CombatContent>>,
        run: StringName,
        seed: Variant,
        #[opt(default = Options::default())] options: Options,
    ) -> Option<Gd<CombatSession>> {
        Self::open(|| {
            let (content, path) = CombatContent::given(content)?;
            let session =
                Session::start_with(&content, &run.to_string(), arguments::seed(&seed)?, &options.for_start()?)?;
            Ok(State::new(session, path))
        })
    }

    /// Goes on from `save_text()`, under the content that the save carries, or returns null.
    #[func]
    fn restore(text: GString) -> Option<Gd<CombatSession>> {
        Self::open(|| Ok(State::new(Session::restore(&text.to_string())?, String::new())))
    }

    /// Why this thread's last call to make a session returned null, as `code: message`; otherwise empty.
    #[func]
    fn get_open_error() -> GString {
        OPENING.text()
    }

    /// Why this thread's last reading returned null or nothing, as `code: message`; empty if it had an answer.
    #[func]
    fn get_read_error() -> GString {
        READING.text()
    }

    /// An independent copy, with no listeners. It has the same future rolls, so use `preview()` for what a player sees.
    #[func]
    fn branch(&self) -> Option<Gd<CombatSession>> {
        Self::open(|| {
            let state = self.state.lock();
            Ok(State::new(state.session.clone(), state.content_path.clone()))
        })
    }

    /// The whole run as JSON text, with the content that it plays. It works at any moment, also in mid-choice.
    #[func]
    fn save_text(&self) -> GString {
        READING.attempt(|| Ok(self.snapshot().save_text().as_str().into()))
    }

    /// A hash, in hexadecimal, of the content and of everything that later play depends on.
    #[func]
    fn state_hash(&self) -> GString {
        self.read(|session| Ok(session.state_hash().as_str().into()))
    }

    /// A short code with which another player starts the same run. `CombatContent.read_share_code()` reads it.
    #[func]
    fn get_share_code(&self) -> GString {
        self.read(|session| Ok(session.share_code().as_str().into()))
    }

    /// The `id` and `version` of each mod in its content, whether or not that is still installed.
    #[func]
    fn get_mods(&self) -> Array<VarDictionary> {
        self.read(|session| Ok(session.mods().iter().map(to_dictionary).collect()))
    }

    /// The content that it plays.
    #[func]
    fn get_content(&self) -> Option<Gd<CombatContent>> {
        READING.attempt(|| {
            let state = self.state.lock();
            Ok(Some(CombatContent::over(state.session.content().clone(), &state.content_path)))
        })
    }
}

impl CombatSession {
    pub(super) fn over(session: Result<Session, Fault>) -> Option<Gd<Self>> {
        Self::open(|| Ok(State::new(session?, String::new())))
    }

    fn open(make: impl FnOnce() -> Result<State, Fault>) -> Option<Gd<Self>> {
        OPENING.attempt(|| {
            #[expect(clippy::arc_with_non_send_sync, reason = "Godot shares the session between threads")]
            let state = Arc::new(Mutex::new(make()?));
            debugger::note(&state);
            Ok(Some(Self::around(state)))
        })
    }

    fn around(state: Arc<Mutex<State>>) -> Gd<Self> {
        Gd::from_init_fn(|base| Self { state, signals: SignalQueue::default(), seats: Mutex::default(), base })
    }

    /// A copy for slow work, which must not hold the lock: a worker that did would stall the main thread's readings.
    pub(super) fn snapshot(&self) -> Session {
        self.state.lock().session.clone()
    }

    /// The one door through which scripts change a session. `this` keeps it alive if a handler drops it.
    fn change<T>(this: &Gd<Self>, work: impl FnOnce(&Self) -> Result<T, Fault>) -> Result<T, Fault> {
        let session = this.bind();
        debugger::note(&session.state);
        let outcome = guard(|| work(&session));
        session.signals.drain(|notice| {
            // The command has happened, so its result must say so. Godot's log shows a panic in here.
            _ = guard(|| {
                Self::announce(this, notice);
                Ok(())
            });
        });
        outcome
    }

    /// Queues under the lock, so that the signals' order is the commands' order.
    fn commit(&self, play: impl FnOnce(&mut State) -> Result<Vec<Event>, Fault>) -> Result<Arc<[Event]>, Fault> {
        let mut state = self.state.lock();
        let events: Arc<[Event]> = play(&mut state)?.into();
        self.signals.extend([Notice::Events(events.clone())].into_iter().chain(state.tag_sets().map(Notice::Tags)));
        self.signals.extend(state.seats.objects().map(Notice::Seat));
        Ok(events)
    }

    fn announce(this: &Gd<Self>, notice: Notice) {
        match notice {
            Notice::Events(events) => emit_events(this, events.iter().map(|event| event.clone().into_variant())),
            Notice::Reset => {
                let event = serde_json::json!({ "type": "state_reset", "cause": Cause::default() });
                emit_events(this, std::iter::once_with(|| to_variant(&event)));
            }
            Notice::Tags(set) => TagSet::emit_queued(&set),
            Notice::Seat(seat) => CombatSeat::emit_queued(&seat),
        }
    }
}

impl Player for CombatSession {
    fn look<V>(&self, take: impl FnOnce(&Session) -> V) -> V {
        take(&self.state.lock().session)
    }

    fn run(this: &Gd<Self>, command: impl FnOnce() -> Result<Command, Fault>) -> Gd<CombatResult> {
        CombatResult::of(Self::change(this, |session| {
            let command = command()?;
            session.commit(|state| Ok(state.submit(&command)?))
        }))
    }

    fn refusal(&self, command: &Command) -> Result<(), Error> {
        self.look(|session| session.check(command))
    }

    fn foresee(&self, command: &Command) -> Preview {
        self.snapshot().preview(command)
    }

    fn commands(&self) -> Vec<Command> {
        self.look(Session::legal_commands)
    }

    fn awaited(&self) -> Vec<Name> {
        self.look(Session::awaited_seats)
    }

    fn think(&self, bot: &Settings) -> Result<Steps<Option<Command>>, Error> {
        self.snapshot().suggest_in_steps(bot.bot, bot.effort, bot.seed)
    }
}
