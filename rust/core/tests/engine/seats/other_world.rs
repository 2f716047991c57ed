//! Alters a match's save in all that one seat is not going to learn.

use std::collections::{BTreeMap, BTreeSet};

use cardwright_core::{Command, Session};
use cardwright_stress::Dice;
use serde_json::{Value, json};

use crate::run_support::tampered;
use crate::seat_support::tampered_match;

/// Is added to every instance number, so that none of them is as it was.
const SHIFT: u64 = 100;
/// Cards that look alike from outside while they are played face down.
const LOOKALIKES: [[&str; 2]; 2] = [["ambusher", "lurker"], ["snare", "refuge"]];

/// The real cards that a seat has come to know, by what the zones are meant to show and not by what the engine tells it.
pub(super) struct Known {
    pub seat: &'static str,
    cards: BTreeSet<u64>,
}

impl Known {
    pub(super) fn new(seat: &'static str) -> Self {
        Self { seat, cards: BTreeSet::new() }
    }

    /// A card of its own deck counts only once it has been drawn, or shown on top.
    pub(super) fn look(&mut self, session: &Session) {
        let is_open = |zone: &str, owner: Option<&str>| {
            matches!(zone, "board" | "discard") || (owner == Some(self.seat) && !matches!(zone, "draw" | "collection"))
        };
        let zones = session.inspect_zones().into_iter().filter(|zone| is_open(&zone.id, zone.owner.as_deref()));
        let choice = session.pending_choice().filter(|choice| &*choice.seat == self.seat);
        let on_top = choice.filter(|choice| choice.prompt.as_deref() == Some("Discard")).map(|choice| choice.cards);
        let cards: Vec<_> = zones.flat_map(|zone| zone.cards).chain(on_top.into_iter().flatten()).collect();
        self.cards.extend(cards.iter().map(|card| u64::from(card.instance)));
    }
}

/// The number that the card in each place has in the other world.
#[derive(Default)]
pub(super) struct Renumbering {
    moved: BTreeMap<u64, u64>,
    shift: u64,
}

impl Renumbering {
    /// The same command of the host's, for the other world.
    pub(super) fn of(&self, command: &Command, picks_cards: bool) -> Command {
        let mut command = json!(command);
        for (key, value) in command.as_object_mut().unwrap() {
            let cards = match (key.as_str(), value) {
                ("cards", Value::Array(cards)) => cards.as_mut_slice(),
                ("card", card) => std::slice::from_mut(card),
                ("pick", card) if picks_cards => std::slice::from_mut(card),
                _ => continue,
            };
            cards.iter_mut().for_each(|card| self.renumber(card));
        }
        Command::from_json(&command).unwrap()
    }

    fn renumber(&self, card: &mut Value) {
        let old = card.as_u64().unwrap();
        *card = json!(self.moved.get(&old).unwrap_or(&old) + self.shift);
    }
}

fn shuffle<T>(items: &mut [T], dice: &mut Dice) {
    (1..items.len()).for_each(|index| items.swap(index, dice.below(index + 1)));
}

fn cards_of(piles: &mut Value, is_meant: impl Fn(&Value) -> bool) -> impl Iterator<Item = &mut Value> {
    let piles = piles.as_array_mut().unwrap().iter_mut().filter(move |pile| is_meant(pile));
    piles.flat_map(|pile| pile["cards"].as_array_mut().unwrap())
}

/// The other's unseen cards become any of `ids` and change numbers, the seat's own deck is shuffled, and all cards get
/// new numbers. With `reseeds`, so does the seed.
pub(super) fn other_world(
    save: &str,
    known: &Known,
    (ids, reseeds): (&[&str], bool),
    dice: &mut Dice,
) -> (String, Renumbering) {
    let mut numbers = Renumbering { shift: SHIFT, ..Renumbering::default() };
    let is_unknown = |card: &&mut Value| !known.cards.contains(&card["instance"].as_u64().unwrap());
    let alter = |payload: &mut Value| {
        let state = &mut payload["state"];
        let is_own_deck = |pile: &Value| pile["owner"] == known.seat && pile["zone"] == "draw";
        let mut places: Vec<_> = cards_of(&mut state["piles"], is_own_deck).filter(is_unknown).collect();
        let mut own: Vec<_> = places.iter_mut().map(|place| place.take()).collect();
        shuffle(&mut own, dice);
        places.into_iter().zip(own).for_each(|(place, card)| *place = card);

        let mut secret = Vec::new();
        for card in cards_of(&mut state["piles"], |pile| pile["owner"] != known.seat).filter(is_unknown) {
            let lookalikes = LOOKALIKES.iter().find(|pair| pair.iter().any(|id| card["id"] == *id));
            card["id"] = json!(dice.pick(lookalikes.map_or(ids, |pair| &pair[..])));
            secret.push(card["instance"].as_u64().unwrap());
        }
        let mut shuffled = secret.clone();
        shuffle(&mut shuffled, dice);
        numbers.moved = secret.into_iter().zip(shuffled).collect();

        for piles in ["piles", "entryPiles"] {
            cards_of(&mut state[piles], |_| true).for_each(|card| numbers.renumber(&mut card["instance"]));
        }
        let units = state["actors"].as_array_mut().unwrap().iter_mut().filter_map(|actor| actor.get_mut("card"));
        units.for_each(|card| numbers.renumber(card));
        state["lastCard"] = json!(state["lastCard"].as_u64().unwrap() + SHIFT);
        if reseeds {
            state["streams"]["seed"] =
                serde_json::from_str(&state["streams"]["seed"].to_string().replace('7', "8")).unwrap();
        }
    };
    let save = tampered_match(save, |payload| {
        payload["session"] = tampered(payload["session"].as_str().unwrap(), alter).into();
    });
    (save, numbers)
}
