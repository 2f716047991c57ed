//! A player's or a spectator's end of a match.

use super::packet::{
    JoinRequest, MAX_PACKET_BYTES, MAX_UPDATE_BYTES, PROTOCOL, Roster, ToClient, ToHost, decode, encode, refusal_of,
};
use crate::seat::{Seat, SeatEvent};
use crate::{Command, Content, Error, ErrorCode, message};

/// What a packet from the host has said.
#[derive(Debug)]
pub enum Notice {
    /// Someone has come or gone.
    Roster,
    /// The host has refused to seat the player, or has refused its command.
    Refused(Error),
    /// The seat has moved on, by these events.
    Updated(Vec<SeatEvent>),
}

/// It has the content, and whatever the host tells its seat.
#[derive(Debug)]
pub struct Client {
    content: Content,
    request: JoinRequest,
    seat: Option<Seat>,
    roster: Roster,
    seen: u64,
    /// The command that the host has yet to answer.
    unanswered: Option<Command>,
    /// It has asked to join, and has had no update since.
    is_joining: bool,
    seconds_left: Option<f64>,
}

impl Client {
    /// One that has yet to [join](Self::join).
    pub fn new(content: &Content, request: JoinRequest) -> Self {
        let (seat, roster, seen, unanswered, seconds_left) = Default::default();
        Self { content: content.clone(), request, seat, roster, seen, unanswered, is_joining: true, seconds_left }
    }

    /// The packet that asks for its seat, at first and after each loss of the connection.
    pub fn join(&mut self) -> Vec<u8> {
        (self.unanswered, self.is_joining) = (None, true);
        encode(&ToHost::Join {
            protocol: PROTOCOL,
            revision: self.content.revision().to_string(),
            request: self.request.clone(),
        })
    }

    /// The packet with which it gets up.
    pub fn leave(&self) -> Vec<u8> {
        encode(&ToHost::Leave)
    }

    /// None until the match has begun.
    pub fn seat(&self) -> Option<&Seat> {
        self.seat.as_ref()
    }

    /// Who is there.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// What the turn's clock showed at the last update, if it was running.
    pub fn seconds_left(&self) -> Option<f64> {
        self.seconds_left
    }

    /// Whether it is waiting for the host to answer a command, or to seat it again.
    pub fn is_waiting(&self) -> bool {
        self.unanswered.is_some() || self.is_joining
    }

    /// The packet that gives a command, unless the seat can tell that it would be refused.
    pub fn submit(&mut self, command: &Command) -> Result<Vec<u8>, Error> {
        let seat =
            self.seat.as_ref().ok_or_else(|| Error::refusal(ErrorCode::SeatUnavailable, message::NOT_STARTED))?;
        if self.is_waiting() {
            return Err(Error::refusal(ErrorCode::StaleCommand, message::UNANSWERED));
        }
        seat.check(command)?;
        let packet = encode(&ToHost::Command { seen: self.seen, command: command.clone() });
        if packet.len() > MAX_PACKET_BYTES {
            return Err(Error::new(
                ErrorCode::InvalidPacket,
                format!("a command takes at most {MAX_PACKET_BYTES} bytes"),
            ));
        }
        self.unanswered = Some(command.clone());
        Ok(packet)
    }

    /// Takes a packet from the host. One that cannot be read changes nothing.
    pub fn receive(&mut self, bytes: &[u8]) -> Result<Notice, Error> {
        Ok(match decode(bytes, MAX_UPDATE_BYTES)? {
            ToClient::Roster(roster) => {
                self.roster = roster;
                Notice::Roster
            }
            ToClient::Refused { code, message } => {
                self.unanswered = None;
                Notice::Refused(refusal_of(&code, &message))
            }
            ToClient::Update { number, is_reply, seconds_left, update } => {
                let unreadable =
                    |error: Error| Error::new(ErrorCode::InvalidPacket, format!("the update is damaged: {error}"));
                let update = update.restore(&self.content).map_err(unreadable)?;
                let own = self.unanswered.take_if(|_| is_reply);
                let is_back = std::mem::take(&mut self.is_joining) && !update.has_events();
                let seat = self.seat.get_or_insert_with(|| Seat::new(&self.content, update.clone()));
                let mut events = seat.apply(update, own.as_ref());
                events.extend(is_back.then(SeatEvent::reset));
                (self.seen, self.seconds_left) = (number, seconds_left);
                Notice::Updated(events)
            }
        })
    }
}
