//! A match's host with its clients, joined by a wire that loses nothing.

use std::collections::BTreeMap;

use cardwright_core::network::{Client, Match, Notice, PeerId};
use cardwright_core::seat::Seat;
use cardwright_core::{Command, Content, ErrorCode, Session};
use serde_json::{Value, json};

use crate::Dice;

/// A host and its peers. Every packet of the host must be one that its client can read.
pub struct Table {
    /// After a direct call, [`Table::deliver`] passes on its packets.
    pub host: Match,
    /// All that the host has sent.
    pub packets: Vec<(PeerId, Vec<u8>)>,
    /// What each peer has been told.
    pub events: BTreeMap<PeerId, Vec<Value>>,
    content: Content,
    clients: BTreeMap<PeerId, Client>,
}

impl Table {
    /// With no peer yet.
    pub fn around(content: &Content, host: Match) -> Self {
        let (packets, events, clients) = Default::default();
        Self { host, packets, events, content: content.clone(), clients }
    }

    /// A match that waits for its players. `options` are laid over the default ones, which here allow any rate.
    pub fn open(content: &Content, run: &str, seed: u64, options: Value) -> Self {
        let mut all = json!(cardwright_core::network::MatchOptions::default());
        all["packetsPerSecond"] = json!(1e6);
        options.as_object().into_iter().flatten().for_each(|(key, value)| all[key] = value.clone());
        Self::around(content, Match::new(content, run, seed, serde_json::from_value(all).unwrap()).unwrap())
    }

    /// The request of the player whose ticket is made from `name`.
    pub fn ticket(name: &str) -> Value {
        json!({ "ticket": format!("the ticket of {name}") })
    }

    /// Seats the players `north` and `south`, as the peers 1 and 2.
    #[must_use]
    pub fn seated(mut self) -> Self {
        self.join(1, Self::ticket("north")).and(self.join(2, Self::ticket("south"))).unwrap();
        self
    }

    /// Gives the peer a new client, which asks to join.
    pub fn join(&mut self, peer: PeerId, request: Value) -> Result<(), ErrorCode> {
        let mut client = Client::new(&self.content, serde_json::from_value(request).unwrap());
        let packet = client.join();
        self.clients.insert(peer, client);
        self.send(peer, &packet)
    }

    /// Gives the host a packet, and delivers what follows.
    pub fn send(&mut self, peer: PeerId, packet: &[u8]) -> Result<(), ErrorCode> {
        let outcome = self.host.receive(peer, packet);
        self.deliver();
        outcome.map_err(|error| error.code)
    }

    /// Gives a command through the peer's client.
    pub fn give(&mut self, peer: PeerId, command: &Command) -> Result<(), ErrorCode> {
        let packet = self.client(peer).submit(command).map_err(|error| error.code)?;
        self.send(peer, &packet)
    }

    /// The packet of a client that is up to date and does not check its commands.
    pub fn unchecked(&self, peer: PeerId, command: &Command) -> Vec<u8> {
        let mut packets = self.packets.iter().rev().filter(|(to, _)| *to == peer);
        let seen = packets.find_map(|(_, packet)| {
            serde_json::from_slice::<Value>(packet).unwrap().pointer("/update/number").cloned()
        });
        json!({ "command": { "seen": seen.unwrap_or(json!(1)), "command": command } }).to_string().into_bytes()
    }

    /// Passes the host's packets to the clients.
    pub fn deliver(&mut self) {
        for (peer, packet) in self.host.take_packets() {
            if let Some(Notice::Updated(events)) = self.clients.get_mut(&peer).map(|to| to.receive(&packet).unwrap()) {
                self.events.entry(peer).or_default().extend(events.into_iter().map(|event| event.0));
            }
            self.packets.push((peer, packet));
        }
    }

    /// Lets time pass at the host.
    pub fn tick(&mut self, seconds: f64) {
        self.host.tick(seconds);
        self.deliver();
    }

    /// Has the first awaited peer give one of its legal commands, and seldom the end of its turn. None if no peer can.
    pub fn play_any(&mut self, dice: &mut Dice) -> Option<(Command, Result<(), ErrorCode>)> {
        let legal = |(peer, client): (&PeerId, &Client)| Some((*peer, client.seat()?.legal_commands()));
        let (peer, mut legal) = self.clients.iter().filter_map(legal).find(|(_, legal)| !legal.is_empty())?;
        if legal.len() > 1 && !dice.one_in(5) {
            legal.retain(|command| *command != Command::EndTurn);
        }
        let command = legal.swap_remove(dice.below(legal.len()));
        let outcome = self.give(peer, &command);
        Some((command, outcome))
    }

    /// The peer's client.
    pub fn client(&mut self, peer: PeerId) -> &mut Client {
        self.clients.get_mut(&peer).unwrap()
    }

    /// What the peer knows.
    pub fn seat(&self, peer: PeerId) -> &Seat {
        self.clients[&peer].seat().unwrap()
    }

    /// The host's own.
    pub fn session(&self) -> &Session {
        self.host.session().unwrap()
    }
}
