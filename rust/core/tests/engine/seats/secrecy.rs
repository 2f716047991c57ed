//! Two games that differ only in what a seat may not know look the same to that seat, and to a spectator.
//!
//! A stretch of a game is played at random. Its starting point is then altered in all that the seat has not learnt by
//! its end, and the same stretch is played from there.

use std::collections::BTreeSet;

use cardwright_core::network::PeerId;
use cardwright_core::seat::Seat;
use cardwright_core::sim::Bot;
use cardwright_core::{Command, Content, Session};
use cardwright_stress::Dice;
use serde_json::{Value, json};

use super::other_world::{Known, Renumbering, other_world};
use crate::run_support::{payload, variant};
use crate::seat_support::*;

/// Something more that the seat is told, as a leak would tell it.
type Spy = fn(&Session) -> String;

const NO_SPY: Spy = |_| String::new();

enum Step {
    /// The other seat's command, with real numbers. The flag says that its pick is a card.
    Host(Command, bool),
    /// The other seat's mulligan, by positions in its hand.
    Mulligan(Vec<usize>),
    /// The seat's own command, which its client does not check.
    Own(Command),
}

/// Where a stretch begins, and who watches it.
#[derive(Clone, Copy)]
struct Stretch {
    seed: u64,
    skipped: usize,
    length: usize,
}

impl Stretch {
    /// The seat and its peer, and then the other.
    fn seats(self) -> [(&'static str, PeerId); 2] {
        let mut seats = [("north", NORTH), ("south", SOUTH)];
        seats.rotate_left(self.seed as usize % 2);
        seats
    }

    fn start(self, content: &Content, dice: &mut Dice) -> String {
        // The other world's seed is this one with 8 for each 7.
        let mut table = Table::open(content, "match", 700 + self.seed, json!({})).seated();
        [NORTH, SOUTH].into_iter().for_each(|peer| table.host.disconnect(peer));
        let mut given = 0;
        while given < self.skipped || table.session().pending_choice().is_some() {
            table.host.submit(&any(table.session().legal_commands(), dice)).unwrap();
            given += 1;
        }
        table.host.save_text().unwrap()
    }

    fn sit_down(self, content: &Content, save: &str) -> Table {
        let (mut table, [(seat, peer), _]) = (restored(content, save), self.seats());
        table.join(peer, Table::ticket(seat)).and(table.join(WATCHER, watching())).unwrap();
        table
    }

    fn choose(self, table: &Table, dice: &mut Dice) -> Step {
        let (session, seat) = (table.session(), table.seat(self.seats()[0].1));
        if dice.one_in(6) && session.is_in_encounter() {
            // Most of these numbers are of no card that it knows.
            let card = dice.below(70) as u32;
            let strays = [Command::play(card, [""; 0]), Command::play(card, ["south"]), Command::Pick { pick: card }];
            Step::Own(dice.any(&strays).unwrap().clone())
        } else if seat.is_awaited() && session.is_in_encounter() && (seat.awaited_seats().len() == 1 || dice.one_in(2))
        {
            Step::Own(any(seat.legal_commands(), dice))
        } else if session.encounter().is_some_and(|fight| fight.round == 0) {
            Step::Mulligan((0..3).filter(|_| dice.one_in(2)).collect())
        } else {
            let picks_cards = session.pending_choice().is_some_and(|choice| choice.kind == "cards");
            Step::Host(any(session.legal_commands(), dice), picks_cards)
        }
    }

    /// Takes the step, and gives all that the seat and the spectator can tell after it.
    fn take(self, table: &mut Table, (index, step): (usize, &Step), numbers: &Renumbering, spy: Spy) -> Vec<String> {
        let [(_, peer), (other, other_peer)] = self.seats();
        let first = table.packets.len();
        match step {
            Step::Host(command, picks_cards) => {
                let command = numbers.of(command, *picks_cards);
                table.host.submit(&command).unwrap_or_else(|error| panic!("seed {}, {command:?}: {error}", self.seed));
                table.deliver();
            }
            Step::Mulligan(positions) => {
                table.join(other_peer, Table::ticket(other)).unwrap();
                let hand = table.seat(other_peer).view().pending_choice().unwrap().candidates;
                let picks = positions.iter().map(|position| hand[*position]).collect();
                table.give(other_peer, &Command::Choose { picks }).unwrap();
                table.host.disconnect(other_peer);
                table.deliver();
            }
            Step::Own(command) => {
                if table.give(peer, command).is_err() {
                    table.send(peer, &table.unchecked(peer, command)).unwrap_err();
                }
            }
        }
        let packets = table.packets[first..].iter().filter(|(to, _)| *to != other_peer);
        let mut told: Vec<_> = packets.map(|(_, packet)| String::from_utf8_lossy(packet).into_owned()).collect();
        told.push(spy(table.session()));
        if index % 8 == 3 {
            told.extend([peer, WATCHER].map(|peer| shown_to(table.seat(peer), index % 32 == 3).to_string()));
        }
        told
    }

    /// Gives the kinds of event that the seat was told of, or else the first difference between the worlds.
    fn compare(self, content: &Content, spy: Spy) -> Result<BTreeSet<String>, String> {
        let (dice, [(seat, peer), _]) = (&mut Dice::new(self.seed), self.seats());
        let save = self.start(content, dice);
        let (mut table, mut known, mut steps) = (self.sit_down(content, &save), Known::new(seat), Vec::new());
        let streams = |table: &Table| payload(&table.session().save_text())["state"]["streams"].take();
        let (first_streams, same) = (streams(&table), Renumbering::default());
        known.look(table.session());
        loop {
            let is_last = steps.len() >= self.length && table.session().pending_choice().is_none();
            let step = if is_last { Step::Own(Command::CONCEDE) } else { self.choose(&table, dice) };
            let told = self.take(&mut table, (steps.len(), &step), &same, spy);
            let is_over = !table.session().is_in_encounter();
            // The end puts all cards away, so those that its last command has shown cannot be told from the rest.
            steps.extend((is_last || !is_over).then_some((step, told)));
            if is_over {
                break;
            }
            known.look(table.session());
        }
        let mut ids = content.ids("cards");
        ids.retain(|id| !["face_down", "little_slime"].contains(id));
        let reseeds = streams(&table) == first_streams;
        let (other_save, numbers) = other_world(&save, &known, (&ids, reseeds), dice);
        let mut other = self.sit_down(content, &other_save);
        for (index, (step, told)) in steps.iter().enumerate() {
            let also_told = self.take(&mut other, (index, step), &numbers, spy);
            if *told != also_told {
                return Err(format!("seed {}, step {index}: {}", self.seed, difference(told, &also_told)));
            }
        }
        let kinds = table.events[&peer].iter().map(kind_of);
        Ok(kinds.chain(reseeds.then(|| "another seed".to_owned())).collect())
    }
}

/// A legal command, and seldom the end of the turn. Before the match, the one that begins it.
fn any(mut legal: Vec<Command>, dice: &mut Dice) -> Command {
    if legal.len() > 1 && !dice.one_in(5) {
        legal.retain(|command| *command != Command::EndTurn);
    }
    dice.any(&legal).cloned().unwrap_or(Command::start_encounter("match"))
}

fn shown_to(seat: &Seat, asks_bots: bool) -> Value {
    let (view, legal) = (seat.view(), seat.legal_commands());
    let cards: Vec<_> = (1..=60).step_by(4).map(|card| view.card(card, None)).collect();
    let refusals: Vec<_> = (1..=60).map(|card| seat.check(&Command::play(card, [""; 0])).err()).collect();
    let previews: Vec<_> = legal.first().into_iter().chain(legal.last()).map(|command| seat.preview(command)).collect();
    let advice = asks_bots.then(|| [Bot::Random, Bot::Greedy].map(|bot| seat.suggest(bot, 1, 0)));
    let views = json!([view.run_view(), view.encounter(), view.actors(), view.inspect_zones(), view.pending_choice()]);
    json!([views, cards, legal, refusals, previews, advice, view.state_hash()])
}

fn kind_of(event: &Value) -> String {
    match event["type"].as_str().unwrap() {
        "card_played" if event["card"].is_null() => "a face-down play".to_owned(),
        "card_moved" => format!("{} to {}", event["from"], event["to"]).replace('"', ""),
        kind => kind.to_owned(),
    }
}

pub(super) fn difference(one: &[String], other: &[String]) -> String {
    let texts = [one, other].map(|told| told.join("\n"));
    let same = texts[0].chars().zip(texts[1].chars()).take_while(|(a, b)| a == b).count();
    texts.map(|text| text.chars().skip(same.saturating_sub(200)).take(300).collect::<String>()).join("\nagainst\n")
}

/// `CARDWRIGHT_GAMES` asks for more games than the `usual` few.
fn compare_all(content: &Content, usual: u64, stretch: impl Fn(u64) -> Stretch, wanted: &[&str]) {
    let games = std::env::var("CARDWRIGHT_GAMES").map_or(usual, |games| games.parse().unwrap());
    let compare = |seed| stretch(seed).compare(content, NO_SPY).unwrap_or_else(|leak| panic!("{leak}"));
    let seen: BTreeSet<_> = (0..games).flat_map(compare).collect();
    let missing: Vec<_> = wanted.iter().filter(|kind| !seen.contains(**kind)).collect();
    assert!(missing.is_empty(), "the games never had {missing:?}");
}

#[test]
fn the_reference_match_keeps_its_secrets() {
    let stretch = |seed| Stretch { seed, skipped: 1 + seed as usize / 2 % 4 * 12, length: 16 };
    compare_all(&MATCH, 6, stretch, &["another seed", "actor_defeated", "draw to hand", "encounter_ended"]);
}

#[test]
fn mulligans_face_down_cards_and_choices_keep_their_secrets() {
    let stretch = |seed| Stretch { seed, skipped: seed as usize / 2 % 4 * 12, length: 20 };
    let wanted = ["a face-down play", "hand to draw", "board to hand", "secrets to discard", "choice_requested"];
    compare_all(&INTRIGUE, 8, stretch, &wanted);
}

#[test]
fn a_planted_leak_is_caught() {
    let stretch = Stretch { seed: 0, skipped: 1, length: 2 };
    let spies: [Spy; 2] = [
        |session| session.run_view().seed,
        |session| {
            session
                .inspect_zones()
                .iter()
                .flat_map(|zone| &zone.cards)
                .map(|card| card.instance)
                .sum::<u32>()
                .to_string()
        },
    ];
    assert!(stretch.compare(&MATCH, NO_SPY).is_ok());
    assert!(spies.into_iter().all(|spy| stretch.compare(&MATCH, spy).is_err()));

    for (zone, visibility) in [("hand", json!({ "contents": "All" })), ("draw", json!({ "order": "Visible" }))] {
        let leaky = variant("intrigue", |all| {
            let zone = json!({ "zoneId": zone, "ownerScope": "RunOwner", "ordering": "Ordered", "visibility": visibility,
                "allowsCardPlay": zone == "hand" });
            all["card-zone-systems"] = json!({ "leaky": { "extends": "board", "zones": [zone] } });
            all["modes"]["intrigue"]["cardZoneSystemId"] = json!("leaky");
        });
        assert!(stretch.compare(&leaky, NO_SPY).is_err(), "{zone}");
    }
}
