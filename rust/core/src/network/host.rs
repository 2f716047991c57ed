//! The host's end of a match: it takes commands, keeps time, and tells each peer what it may know.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::lobby::Place;
use super::packet::{MAX_PACKET_BYTES, ToClient, ToHost, decode, encode};
use crate::seat::{Feed, StoredUpdate};
use crate::state::SeatId;
use crate::{Command, Content, Error, ErrorCode, Record, Session, StartOptions, message};

/// The transport's number for a peer.
pub type PeerId = i64;

/// A peer may send this many seconds' worth of packets at once.
const BURST_SECONDS: f64 = 2.0;
/// A seat whose time has run out is given no more commands than this in one tick.
const MAX_DEFAULT_COMMANDS: usize = 16;

/// How a match is played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct MatchOptions {
    /// The fight that begins once all seats are taken. Without one, the seats follow the run's course.
    pub encounter: Option<String>,
    /// How the run starts. A player's own deck takes the place of one that is given here.
    pub start: StartOptions,
    /// How long a seat may keep the game waiting in each turn, or 0 for no limit.
    pub turn_seconds: f64,
    /// How many packets a peer may send in a second.
    pub packets_per_second: f64,
    /// How many may watch at once.
    pub max_spectators: u32,
    /// Whether players may bring decks.
    pub allows_decks: bool,
}

impl Default for MatchOptions {
    fn default() -> Self {
        let (encounter, start) = Default::default();
        Self { encounter, start, turn_seconds: 0.0, packets_per_second: 30.0, max_spectators: 16, allows_decks: true }
    }
}

/// A peer that has joined.
#[derive(Debug)]
pub(super) struct Member {
    pub seat: SeatId,
    /// Once the match has begun.
    pub feed: Option<Feed>,
    /// The number of the last update that it was sent.
    pub sent: u64,
    /// A command must have seen this one, which is the last that changed anything for the seat.
    pub latest_change: u64,
    /// A concession must have seen this one, which is its first of the present fight.
    pub fight_start: u64,
}

/// One game, with its seats and those who watch.
#[derive(Debug)]
pub struct Match {
    pub(super) content: Content,
    pub(super) run: String,
    pub(super) seed: u64,
    pub(super) options: MatchOptions,
    pub(super) session: Option<Session>,
    /// One for each seat.
    pub(super) places: Vec<Place>,
    pub(super) members: BTreeMap<PeerId, Member>,
    /// How many packets each peer has sent beyond what the time since has paid for.
    debts: BTreeMap<PeerId, f64>,
    pub(super) awaited: Vec<SeatId>,
    /// The encounter and the turn that the seats' times are of.
    pub(super) turn: (u32, u32),
    outbox: Vec<(PeerId, Vec<u8>)>,
}

impl Match {
    /// A match that waits for its players. The seed must be one that they cannot guess.
    pub fn new(content: &Content, run: &str, seed: u64, options: MatchOptions) -> Result<Self, Error> {
        let is_sound = (0.0..=1e9).contains(&options.turn_seconds) && (1.0..=1e9).contains(&options.packets_per_second);
        if !is_sound {
            let message = "the seconds of a turn are not negative, and a peer may send at least one packet a second";
            return Err(Error::new(ErrorCode::InvalidCommand, message));
        }
        let (rules, id) = content.run(run)?;
        options.start.resolve(&rules, id)?;
        options.encounter.iter().try_for_each(|id| rules.names.encounters.require("encounter", id).map(drop))?;
        let places = rules.runs[id].seats.iter().map(Place::free).collect();
        let (session, members, debts, awaited, turn, outbox) = Default::default();
        Ok(Self {
            content: content.clone(),
            run: run.to_owned(),
            seed,
            options,
            session,
            places,
            members,
            debts,
            awaited,
            turn,
            outbox,
        })
    }

    /// None until every seat has been taken. It is for the host's eyes only.
    pub fn session(&self) -> Option<&Session> {
        self.session.as_ref()
    }

    /// The packets to send, in order, which must arrive reliably.
    pub fn take_packets(&mut self) -> Vec<(PeerId, Vec<u8>)> {
        std::mem::take(&mut self.outbox)
    }

    pub(super) fn send(&mut self, peer: PeerId, packet: &ToClient) {
        self.outbox.push((peer, encode(packet)));
    }

    /// Takes a packet. One that is refused changes nothing, and its peer is told why, unless it is flooding the match.
    pub fn receive(&mut self, peer: PeerId, bytes: &[u8]) -> Result<(), Error> {
        let (debt, most) = (self.debts.entry(peer).or_default(), self.options.packets_per_second * BURST_SECONDS);
        let is_flood = *debt >= 2.0 * most;
        *debt += f64::from(!is_flood);
        let outcome = match *debt > most {
            true => Err(Error::refusal(ErrorCode::TooFrequent, message::TOO_FREQUENT)),
            false => decode(bytes, MAX_PACKET_BYTES).and_then(|packet| match packet {
                ToHost::Join { protocol, revision, request } => self.join(peer, (protocol, &revision), request),
                ToHost::Command { seen, command } => self.obey(peer, seen, &command),
                ToHost::Leave => {
                    self.disconnect(peer);
                    Ok(())
                }
            }),
        };
        if let (Err(error), false) = (&outcome, is_flood) {
            self.send(peer, &ToClient::refusal(error));
        }
        outcome
    }

    fn obey(&mut self, peer: PeerId, seen: u64, command: &Command) -> Result<(), Error> {
        let unseated = |reason| Error::refusal(ErrorCode::SeatUnavailable, reason);
        let member = self.members.get_mut(&peer).ok_or_else(|| unseated(message::NOT_SEATED))?;
        let (feed, session) =
            member.feed.as_mut().zip(self.session.as_mut()).ok_or_else(|| unseated(message::NOT_STARTED))?;
        // Giving up means the same whatever has happened since in that fight.
        let oldest = if let Command::Concede { .. } = command { member.fight_start } else { member.latest_change };
        if !(oldest..=member.sent).contains(&seen) {
            return Err(Error::refusal(ErrorCode::StaleCommand, message::STALE));
        }
        let record = feed.submit(session, command)?;
        self.tell_all(&record, Some(peer));
        Ok(())
    }

    /// Gives a command as the host, such as one that starts the next fight.
    pub fn submit(&mut self, command: &Command) -> Result<(), Error> {
        let not_started = || Error::refusal(ErrorCode::SeatUnavailable, message::NOT_STARTED);
        let record = self.session.as_mut().ok_or_else(not_started)?.submit_recorded(command)?;
        self.tell_all(&record, None);
        Ok(())
    }

    pub(super) fn tell_all(&mut self, record: &Record, sender: Option<PeerId>) {
        let (awaited, fight) = (std::mem::take(&mut self.awaited), self.turn.0);
        self.follow_session();
        if self.turn.0 != fight {
            self.members.values_mut().for_each(|member| member.fight_start = member.sent + 1);
        }
        // A packet for each pick that is held would let the others count them.
        let is_private = awaited == self.awaited && self.session.as_ref().is_some_and(Session::holds_answers);
        for peer in self.members.keys().copied().filter(|peer| !is_private || Some(*peer) == sender).collect::<Vec<_>>()
        {
            self.tell(peer, record, Some(peer) == sender);
        }
    }

    /// Notes whom the session waits for, and starts the clocks afresh in a new turn, and between fights.
    pub(super) fn follow_session(&mut self) {
        let Some(session) = &self.session else { return };
        let (head, is_paused) = (&session.engine().visible().head, session.engine().pending().is_some());
        let turn = (head.encounters, head.encounter.map_or(0, |fight| fight.activations));
        let is_timed = is_paused || session.is_in_encounter();
        if std::mem::replace(&mut self.turn, turn) != turn || !is_timed {
            self.places.iter_mut().for_each(|place| place.seconds_used = 0.0);
        }
        self.awaited = if is_timed { session.awaited(&session.open_questions()) } else { Vec::new() };
    }

    pub(super) fn tell(&mut self, peer: PeerId, record: &Record, is_reply: bool) {
        let seconds_left = self.seconds_left();
        let (Some(session), Some(member)) = (&self.session, self.members.get_mut(&peer)) else { return };
        let is_new = member.feed.is_none();
        let update = member.feed.get_or_insert_with(|| Feed::of(member.seat)).update(session, record);
        member.sent += 1;
        if let Some(place) = self.places.get_mut(usize::from(member.seat.0)) {
            place.sent = member.sent;
        }
        if is_new || is_reply || update.has_events() {
            member.latest_change = member.sent;
        }
        let (number, update) = (member.sent, Box::new(StoredUpdate::of(update)));
        self.send(peer, &ToClient::Update { number, is_reply, seconds_left, update });
    }

    /// Until the first of the awaited seats runs out of time; none if nobody's time is running.
    pub fn seconds_left(&self) -> Option<f64> {
        let used = self.awaited.iter().map(|seat| self.places[usize::from(seat.0)].seconds_used).reduce(f64::max)?;
        (self.options.turn_seconds > 0.0).then_some((self.options.turn_seconds - used).max(0.0))
    }

    /// Lets time pass. A seat that has used up its turn is given its [default](crate::seat::Seat::default_command)
    /// commands, whether or not its player is there.
    pub fn tick(&mut self, seconds: f64) {
        let seconds = if seconds > 0.0 { seconds } else { 0.0 };
        self.debts.retain(|_, debt| {
            *debt -= seconds * self.options.packets_per_second;
            *debt > 0.0
        });
        if self.options.turn_seconds == 0.0 {
            return;
        }
        self.awaited.iter().for_each(|seat| self.places[usize::from(seat.0)].seconds_used += seconds);
        for _ in 0..MAX_DEFAULT_COMMANDS {
            let is_late = |seat: &&SeatId| self.places[usize::from(seat.0)].seconds_used >= self.options.turn_seconds;
            let (Some(&seat), Some(session)) = (self.awaited.iter().find(is_late), &mut self.session) else { return };
            let mut feed = Feed::of(seat);
            let Some(command) = feed.seat(session).default_command() else { return };
            let Ok(record) = feed.submit(session, &command).or_else(|_| feed.submit(session, &Command::CONCEDE)) else {
                return;
            };
            self.tell_all(&record, None);
        }
    }
}
