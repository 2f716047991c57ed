//! A packet of a match, which is given both to a host and to a client.

use std::sync::LazyLock;

use cardwright_core::network::{Client, JoinRequest};
use cardwright_core::seat::Seat;
use cardwright_core::sim::Bot;
use cardwright_core::{Command, Content};
use serde_json::json;

use crate::repository::FILES;
use crate::{Dice, Table};

static CONTENT: LazyLock<Content> = LazyLock::new(|| Content::open(&*FILES, "tests/fixtures/intrigue"));
/// Only updates are longer, and a host is costly to set up.
const LONGEST_FOR_HOST: usize = 2000;

fn lobby() -> Table {
    Table::open(&CONTENT, "match", 1, json!({ "encounter": "match" }))
}

/// The mulligan is still to be answered, or else north's first turn has begun.
fn opening(is_asking: bool) -> Table {
    let mut table = lobby().seated();
    [1, 2].into_iter().filter(|_| !is_asking).for_each(|peer| table.give(peer, &Command::Confirm).unwrap());
    table
}

pub(super) fn run(input: &[u8]) -> bool {
    let mut client = Client::new(&CONTENT, JoinRequest::default());
    let is_read = client.receive(input).is_ok();
    client.seat().into_iter().for_each(look_around);
    is_read || (input.len() <= LONGEST_FOR_HOST && is_taken_by_host(input))
}

fn look_around(seat: &Seat) {
    let view = seat.view();
    _ = (view.actors(), view.slots(), view.encounter(), view.run_view(), view.pending_choice(), seat.awaited_seats());
    for card in view.zones().iter().filter_map(|zone| zone.cards.first()) {
        _ = view.card(card.instance, None);
    }
    let legal = seat.legal_commands();
    legal.first().into_iter().chain(legal.last()).for_each(|command| _ = seat.preview(command));
    _ = (seat.default_command(), seat.suggest(Bot::Random, 1, 0));
}

fn is_taken_by_host(input: &[u8]) -> bool {
    let mentions = |word: &str| String::from_utf8_lossy(input).contains(word);
    if mentions("join") {
        let mut table = lobby();
        table.join(2, Table::ticket("south")).unwrap();
        let is_taken = table.send(1, input).is_ok();
        assert!(
            is_taken || table.host.roster().seats.values().any(|seat| &**seat == "free"),
            "a refused peer is seated"
        );
        return is_taken;
    }
    let mut table = opening(mentions("pick") || mentions("confirm"));
    let before = table.session().state_hash();
    let is_taken = table.send(1, input).is_ok();
    assert!(is_taken || table.session().state_hash() == before, "a refused packet changes the match");
    is_taken
}

pub(super) fn seeds(one_in: usize) -> Vec<Vec<u8>> {
    let deck =
        json!({ "groups": { "deck": { "cards": ["king", "soldier", "snare"] }, "side": { "cards": ["fetch"] } } });
    let request = json!({ "ticket": "the ticket of a guest", "seat": "south", "deck": deck });
    let mut seeds = vec![Client::new(&CONTENT, serde_json::from_value(request).unwrap()).join()];
    for table in [opening(true), opening(false)] {
        let commands = table.seat(1).legal_commands().into_iter().chain([Command::CONCEDE]);
        seeds.extend(commands.map(|command| table.unchecked(1, &command)));
    }
    let (mut table, mut dice) = (opening(true), Dice::new(1));
    (0..60).for_each(|_| _ = table.play_any(&mut dice));
    seeds.extend(table.packets.into_iter().step_by(one_in).map(|(_, packet)| packet));
    seeds
}
