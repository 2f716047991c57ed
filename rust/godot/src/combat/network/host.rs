//! `CombatMatch`: the host's end of a match.

use cardwright_core::network::{self, Match, MatchOptions, PeerId};
use godot::prelude::*;
use parking_lot::Mutex;

use crate::combat::arguments;
use crate::combat::content::CombatContent;
use crate::combat::fault::{Fault, OPENING, READING, guard};
use crate::combat::options::{Keys, Options};
use crate::combat::result::CombatResult;
use crate::combat::session::CombatSession;
use crate::convert::to_dictionary;
use crate::signals::SignalQueue;

/// The host's end of a match: it holds the game, and tells each peer only what its seat may know. It takes packets and
/// emits them, so any reliable, ordered connection can carry it. It begins when all seats are taken.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
struct CombatMatch {
    game: Mutex<Match>,
    packets: SignalQueue<(PeerId, Vec<u8>)>,
    base: Base<RefCounted>,
}

#[godot_api]
impl CombatMatch {
    /// The longest packet that a match reads.
    #[constant]
    const MAX_PACKET_BYTES: i64 = network::MAX_PACKET_BYTES as i64;

    /// This packet must go to this peer's `CombatClient`.
    #[signal]
    fn packet_ready(peer: i64, packet: PackedByteArray);

    /// A match that waits for its players, or null, and then `CombatSession.get_open_error()` says why. The `seed` must
    /// be one that they cannot guess.
    ///
    /// `options` may have the `encounter` to begin with, `turn_seconds` (0, for no limit), `packets_per_second` (30),
    /// `max_spectators` (16), `allows_decks` (true), and the options of `CombatSession.start()`.
    #[func]
    fn create(
        content: Option<Gd<CombatContent>>,
        run: StringName,
        seed: Variant,
        #[opt(default = Options::default())] options: Options,
    ) -> Option<Gd<CombatMatch>> {
        Self::open(|| {
            let ((content, _), seed) = (CombatContent::given(content)?, arguments::seed(&seed)?);
            Ok(Match::new(&content, &run.to_string(), seed, match_options(&options)?)?)
        })
    }

    /// Goes on from `save_text()` with every player away, or returns null. `content` may be null; if it is the
    /// save's, it is shared, which spares time and memory.
    #[func]
    fn restore(text: GString, content: Option<Gd<CombatContent>>) -> Option<Gd<CombatMatch>> {
        Self::open(|| {
            let loaded = CombatContent::given(content).ok().map(|(content, _)| content);
            Ok(Match::restore(&text.to_string(), loaded.as_ref())?)
        })
    }

    /// What to send a peer that asks for a match which the host does not have.
    #[func]
    fn get_no_such_match_packet() -> PackedByteArray {
        network::no_such_match().into()
    }

    /// Takes a peer's packet. One that is refused changes nothing, and the peer is told why.
    #[func(gd_self)]
    fn receive(this: Gd<Self>, peer: i64, packet: PackedByteArray) -> Gd<CombatResult> {
        CombatResult::of_work(|| Self::change(&this, |game| Ok(game.receive(peer, packet.as_slice())?)))
    }

    /// Call it when the connection to a peer is lost. Once the match has begun, its seat is kept for its ticket.
    #[func(gd_self)]
    fn disconnect_peer(this: Gd<Self>, peer: i64) {
        _ = Self::change(&this, |game| {
            game.disconnect(peer);
            Ok(())
        });
    }

    /// Lets time pass, for the turn's clock and the limit on packets. Call it in every frame, or at least each second.
    #[func(gd_self)]
    fn tick(this: Gd<Self>, seconds: f64) {
        _ = Self::change(&this, |game| {
            game.tick(seconds);
            Ok(())
        });
    }

    /// Gives a command as the host, such as one that starts the next fight. The result has no events.
    #[func(gd_self)]
    fn submit(this: Gd<Self>, command: Variant) -> Gd<CombatResult> {
        CombatResult::of_work(|| {
            let command = arguments::command(&command)?;
            Self::change(&this, |game| Ok(game.submit(&command)?))
        })
    }

    /// The match with its content, its clocks and who may take each seat back; empty before it has begun. It holds every
    /// secret, so it is for the host alone.
    #[func]
    fn save_text(&self) -> GString {
        READING.attempt(|| Ok(self.game.lock().save_text()?.as_str().into()))
    }

    /// All `seats` by id, each `free`, `present` or `away`.
    #[func]
    fn get_roster(&self) -> VarDictionary {
        to_dictionary(&self.game.lock().roster())
    }

    /// A copy of the whole game, for the host's eyes only; null before it has begun.
    #[func]
    fn get_session(&self) -> Option<Gd<CombatSession>> {
        let session = self.game.lock().session().cloned()?;
        CombatSession::over(Ok(session))
    }

    /// Whether it has begun, and no seat has anything left to do.
    #[func]
    fn is_over(&self) -> bool {
        READING.attempt(|| Ok(self.game.lock().session().is_some_and(|session| session.awaited_seats().is_empty())))
    }
}

impl CombatMatch {
    fn open(make: impl FnOnce() -> Result<Match, Fault>) -> Option<Gd<Self>> {
        OPENING.attempt(|| {
            let game = Mutex::new(make()?);
            Ok(Some(Gd::from_init_fn(|base| Self { game, packets: SignalQueue::default(), base })))
        })
    }

    /// Packets go out whether or not the work succeeds, since a refusal is one.
    fn change(this: &Gd<Self>, work: impl FnOnce(&mut Match) -> Result<(), Fault>) -> Result<(), Fault> {
        let bound = this.bind();
        let outcome = guard(|| {
            let mut game = bound.game.lock();
            let outcome = work(&mut game);
            bound.packets.extend(game.take_packets());
            outcome
        });
        bound.packets.drain(|(peer, bytes)| {
            this.clone().upcast::<Object>().emit_signal("packet_ready", vslice![peer, PackedByteArray::from(bytes)]);
        });
        outcome
    }
}

fn match_options(given: &Options) -> Result<MatchOptions, Fault> {
    let own = ["encounter", "turn_seconds", "packets_per_second", "max_spectators", "allows_decks"];
    let mut keys = Keys::of(&given.to_godot(), &[&own[..], &Options::START_KEYS].concat())?;
    let mut options = MatchOptions::default();
    options.encounter = keys.text("encounter")?.filter(|id| !id.is_empty());
    options.turn_seconds = keys.number("turn_seconds")?.unwrap_or(options.turn_seconds);
    options.packets_per_second = keys.number("packets_per_second")?.unwrap_or(options.packets_per_second);
    options.max_spectators = keys.whole("max_spectators", 0..=4096)?.map_or(options.max_spectators, |most| most as u32);
    options.allows_decks = keys.take("allows_decks", "a bool")?.unwrap_or(options.allows_decks);
    options.start = keys.start_options()?;
    Ok(options)
}
