//! `CombatClient`: a player's or a spectator's end of a match.

use std::sync::Arc;

use cardwright_core::network::{Client, JoinRequest, Notice};
use cardwright_core::{Command, ErrorCode};
use godot::builtin::AnyDictionary;
use godot::prelude::*;
use parking_lot::Mutex;

use crate::combat::content::CombatContent;
use crate::combat::fault::{Fault, OPENING, guard};
use crate::combat::options::{self, Keys};
use crate::combat::result::CombatResult;
use crate::combat::seat::{CombatSeat, Route};
use crate::convert::to_dictionary;
use crate::signals::SignalQueue;

/// A player's or a spectator's end of a `CombatMatch`. It takes the host's packets and emits its own, so any reliable,
/// ordered connection can carry it.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
struct CombatClient {
    client: Arc<Mutex<Client>>,
    content_path: String,
    /// Locked after `client`, if both are.
    seat: Mutex<Option<Gd<CombatSeat>>>,
    signals: SignalQueue<Waiting>,
    base: Base<RefCounted>,
}

enum Waiting {
    Packet(Vec<u8>),
    Roster,
    Refused(Fault),
    Seated(Gd<CombatSeat>),
    Events(Gd<CombatSeat>),
}

#[godot_api]
impl CombatClient {
    /// This packet must go to the host.
    #[signal]
    fn packet_ready(packet: PackedByteArray);

    /// The match has begun. It is emitted once, before the seat's first events.
    #[signal]
    fn seated(seat: Gd<CombatSeat>);

    /// Someone has come or gone.
    #[signal]
    fn roster_changed();

    /// The host has refused to seat the player, or has refused its command.
    #[signal]
    fn refused(result: Gd<CombatResult>);

    /// One that has yet to `join()`, or null, and then `CombatSession.get_open_error()` says why.
    ///
    /// `request` has the `ticket`, a secret of 16 to 256 bytes, without which the seat cannot be taken back. It may have
    /// the `seat` that it wants and a `deck` (a `DeckLoadout` or a deck code), or else `is_spectator`.
    #[func]
    fn create(content: Option<Gd<CombatContent>>, request: AnyDictionary) -> Option<Gd<CombatClient>> {
        OPENING.attempt(|| {
            let (content, content_path) = CombatContent::given(content)?;
            let mut keys = Keys::of(&request, &["ticket", "seat", "deck", "is_spectator"])?;
            let mut request = JoinRequest::default();
            request.ticket = keys.text("ticket")?.unwrap_or_default();
            request.seat = keys.text("seat")?.filter(|seat| !seat.is_empty());
            request.deck = keys.value("deck").map(|deck| options::loadout("deck", &deck)).transpose()?;
            request.is_spectator = keys.take("is_spectator", "a bool")?.unwrap_or_default();
            let (client, (seat, signals)) = (Arc::new(Mutex::new(Client::new(&content, request))), Default::default());
            Ok(Some(Gd::from_init_fn(|base| Self { client, content_path, seat, signals, base })))
        })
    }

    /// Asks for its seat: at first, and again after each loss of the connection.
    #[func(gd_self)]
    fn join(this: Gd<Self>) {
        _ = Self::send(&this, |client| Ok(client.join()));
    }

    /// Gets up. Once the match has begun, the seat is kept for its ticket.
    #[func(gd_self)]
    fn leave(this: Gd<Self>) {
        _ = Self::send(&this, |client| Ok(client.leave()));
    }

    /// Takes a packet from the host. One that cannot be read changes nothing.
    #[func(gd_self)]
    fn receive(this: Gd<Self>, packet: PackedByteArray) -> Gd<CombatResult> {
        CombatResult::of_work(|| {
            this.bind().take(packet.as_slice(), this.instance_id())?;
            Self::emit_queued(&this);
            Ok(())
        })
    }

    /// Null until the match has begun, and from then on always the same object.
    #[func]
    fn get_seat(&self) -> Option<Gd<CombatSeat>> {
        self.seat.lock().clone()
    }

    /// Its own `seat`, and all `seats` by id, each `free`, `present` or `away`.
    #[func]
    fn get_roster(&self) -> VarDictionary {
        to_dictionary(self.client.lock().roster())
    }

    /// What the turn's clock showed at the host's last update; -1 if it was not running.
    #[func]
    fn get_seconds_left(&self) -> f64 {
        self.client.lock().seconds_left().unwrap_or(-1.0)
    }
}

impl CombatClient {
    fn take(&self, packet: &[u8], object: InstanceId) -> Result<(), Fault> {
        let mut client = self.client.lock();
        match (client.receive(packet)?, client.seat()) {
            (Notice::Updated(events), Some(known)) => {
                let mut seat = self.seat.lock();
                let seat = seat.get_or_insert_with(|| {
                    let link = Link { client: self.client.clone(), object, content_path: self.content_path.clone() };
                    let seat = CombatSeat::over(known.clone(), Route::Remote(link));
                    self.signals.extend([Waiting::Seated(seat.clone())]);
                    seat
                });
                seat.bind().move_on(|seat| {
                    seat.clone_from(known);
                    events
                });
                self.signals.extend([Waiting::Events(seat.clone())]);
            }
            (Notice::Refused(error), _) => self.signals.extend([Waiting::Refused(error.into())]),
            _ => self.signals.extend([Waiting::Roster]),
        }
        Ok(())
    }

    fn send(this: &Gd<Self>, packet: impl FnOnce(&mut Client) -> Result<Vec<u8>, Fault>) -> Result<(), Fault> {
        guard(|| {
            let bound = this.bind();
            let mut client = bound.client.lock();
            bound.signals.extend([Waiting::Packet(packet(&mut client)?)]);
            drop(client);
            Self::emit_queued(this);
            Ok(())
        })
    }

    fn emit_queued(this: &Gd<Self>) {
        let mut object = this.clone().upcast::<Object>();
        this.bind().signals.drain(|signal| match signal {
            Waiting::Packet(bytes) => _ = object.emit_signal("packet_ready", vslice![PackedByteArray::from(bytes)]),
            Waiting::Roster => _ = object.emit_signal("roster_changed", &[]),
            Waiting::Refused(fault) => _ = object.emit_signal("refused", vslice![CombatResult::of_work(|| Err(fault))]),
            Waiting::Seated(seat) => _ = object.emit_signal("seated", vslice![seat]),
            Waiting::Events(seat) => CombatSeat::emit_queued(&seat),
        });
    }
}

/// A seat's way to its client, which keeps the seat.
pub(in crate::combat) struct Link {
    client: Arc<Mutex<Client>>,
    object: InstanceId,
    pub(in crate::combat) content_path: String,
}

impl Link {
    pub(in crate::combat) fn submit(&self, command: &Command) -> Result<(), Fault> {
        let gone =
            |_| Fault::new(ErrorCode::SeatUnavailable.as_str(), "the seat's `CombatClient` has been freed".to_owned());
        CombatClient::send(&Gd::try_from_instance_id(self.object).map_err(gone)?, |client| Ok(client.submit(command)?))
    }

    pub(in crate::combat) fn is_waiting(&self) -> bool {
        self.client.lock().is_waiting()
    }
}
