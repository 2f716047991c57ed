//! Who sits where: joining a match, leaving it, and coming back.

use serde::{Deserialize, Serialize};

use super::host::{Match, Member, PeerId};
use super::packet::{JoinRequest, PROTOCOL, Roster, ToClient};
use crate::deck::Loadout;
use crate::state::SeatId;
use crate::{Command, Error, ErrorCode, Name, Record, Session, StartOptions, message};

/// A seat, and the player who has taken it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Place {
    pub seat: Name,
    /// The hash of the player's ticket, so that a saved match gives none away.
    ticket: Option<String>,
    #[serde(skip)]
    deck: Option<Loadout>,
    /// In this turn.
    pub seconds_used: f64,
    /// The number of its last update. It outlasts connections, so that a command from an earlier one is stale.
    pub sent: u64,
}

impl Place {
    pub(super) fn free(seat: &Name) -> Self {
        Self { seat: seat.clone(), ticket: None, deck: None, seconds_used: 0.0, sent: 0 }
    }
}

fn unavailable(reason: &'static str) -> Error {
    Error::refusal(ErrorCode::SeatUnavailable, reason)
}

impl Match {
    pub(super) fn join(
        &mut self,
        peer: PeerId,
        (protocol, revision): (u32, &str),
        request: JoinRequest,
    ) -> Result<(), Error> {
        if protocol != PROTOCOL || revision != self.content.revision() {
            return Err(Error::refusal(ErrorCode::ContentMismatch, message::OTHER_CONTENT));
        }
        let seat = if request.is_spectator { self.admit_spectator(peer)? } else { self.take_seat(peer, request)? };
        let is_ousted =
            |(other, member): &(&PeerId, &Member)| **other != peer && member.seat == seat && seat != SeatId::SPECTATOR;
        if let Some(ousted) = self.members.iter().find(is_ousted).map(|(other, _)| *other) {
            self.members.remove(&ousted);
            self.send(ousted, &ToClient::refusal(&unavailable(message::SEAT_MOVED)));
        }
        let sent = self.places.get(usize::from(seat.0)).map_or(0, |place| place.sent);
        self.members.insert(peer, Member { seat, feed: None, sent, latest_change: sent + 1, fight_start: sent + 1 });
        if seat == SeatId::SPECTATOR {
            self.send_roster(peer)
        } else {
            self.send_rosters()
        }
        match self.session {
            Some(_) => self.tell(peer, &Record::default(), false),
            None if self.places.iter().all(|place| place.ticket.is_some()) => return self.begin(),
            None => {}
        }
        Ok(())
    }

    fn admit_spectator(&self, peer: PeerId) -> Result<SeatId, Error> {
        let others = self.members.iter().filter(|(other, member)| **other != peer && member.seat == SeatId::SPECTATOR);
        if self.members.get(&peer).is_some_and(|member| member.seat != SeatId::SPECTATOR) {
            return Err(unavailable(message::ALREADY_SEATED));
        }
        if others.count() < self.options.max_spectators as usize {
            Ok(SeatId::SPECTATOR)
        } else {
            Err(unavailable(message::MATCH_FULL))
        }
    }

    fn take_seat(&mut self, peer: PeerId, request: JoinRequest) -> Result<SeatId, Error> {
        if !(16..=256).contains(&request.ticket.len()) {
            return Err(Error::new(ErrorCode::InvalidPacket, "a ticket has 16 to 256 bytes"));
        }
        let ticket = Some(blake3::hash(request.ticket.as_bytes()).to_string());
        let own = self.places.iter().position(|place| place.ticket == ticket);
        let is_wanted = |place: &Place| request.seat.as_ref().is_none_or(|seat| **seat == *place.seat);
        let index = own.or_else(|| self.places.iter().position(|place| place.ticket.is_none() && is_wanted(place)));
        let index = index.ok_or_else(|| match &request.seat {
            None => unavailable(message::MATCH_FULL),
            Some(_) => {
                unavailable(if self.places.iter().any(is_wanted) { message::SEAT_TAKEN } else { message::NO_SUCH_SEAT })
            }
        })?;
        let seat = SeatId(index as u8);
        // A second seat would show it another's hand.
        if self.members.get(&peer).is_some_and(|member| ![seat, SeatId::SPECTATOR].contains(&member.seat)) {
            return Err(unavailable(message::ALREADY_SEATED));
        }
        if self.session.is_none() {
            if request.deck.is_some() && !self.options.allows_decks {
                return Err(Error::refusal(ErrorCode::InvalidDeck, message::NO_OWN_DECKS));
            }
            let (rules, run) = self.content.run(&self.run)?;
            self.start_options([(seat, request.deck.as_ref())].into_iter())?.resolve(&rules, run)?;
            (self.places[index].ticket, self.places[index].deck) = (ticket, request.deck);
        }
        Ok(seat)
    }

    fn start_options<'d>(
        &self,
        decks: impl Iterator<Item = (SeatId, Option<&'d Loadout>)>,
    ) -> Result<StartOptions, Error> {
        let ((rules, run), mut options) = (self.content.run(&self.run)?, self.options.start.clone());
        for (seat, deck) in decks.filter_map(|(seat, deck)| Some((seat, deck?))) {
            let hero = rules.runs[run].heroes.iter().find(|hero| hero.seat == seat.0);
            options
                .decks
                .extend(hero.map(|hero| (rules.names.actors[hero.participant.name].to_string(), deck.clone())));
        }
        Ok(options)
    }

    fn begin(&mut self) -> Result<(), Error> {
        let options = self.start_options((0..).map(SeatId).zip(self.places.iter().map(|place| place.deck.as_ref())))?;
        let mut session = Session::start_with(&self.content, &self.run, self.seed, &options)?;
        let start = self
            .options
            .encounter
            .as_ref()
            .map(|encounter| session.submit_recorded(&Command::start_encounter(encounter)));
        let record = start.transpose()?.unwrap_or_default();
        self.session = Some(session);
        self.tell_all(&record, None);
        Ok(())
    }

    /// To be called when the transport loses a peer. Its seat is kept for it once the match has begun.
    pub fn disconnect(&mut self, peer: PeerId) {
        let Some(member) = self.members.remove(&peer).filter(|member| member.seat != SeatId::SPECTATOR) else { return };
        if self.session.is_none() {
            let place = &mut self.places[usize::from(member.seat.0)];
            *place = Place::free(&place.seat);
        }
        self.send_rosters();
    }

    /// Who is there. Its own `seat` is empty.
    pub fn roster(&self) -> Roster {
        let presence = |(place, seat): (&Place, u8)| {
            let is_present = self.members.values().any(|member| member.seat == SeatId(seat));
            (
                place.seat.clone(),
                if is_present {
                    "present"
                } else if place.ticket.is_some() {
                    "away"
                } else {
                    "free"
                }
                .into(),
            )
        };
        Roster { seat: Name::default(), seats: self.places.iter().zip(0..).map(presence).collect() }
    }

    fn send_roster(&mut self, peer: PeerId) {
        let place = self.members.get(&peer).and_then(|member| self.places.get(usize::from(member.seat.0)));
        let roster = Roster { seat: place.map(|place| place.seat.clone()).unwrap_or_default(), ..self.roster() };
        self.send(peer, &ToClient::Roster(roster));
    }

    fn send_rosters(&mut self) {
        self.members.keys().copied().collect::<Vec<_>>().into_iter().for_each(|peer| self.send_roster(peer));
    }
}
