//! Commands over the wire, and the packets that a host refuses.

use cardwright_core::network::{MAX_PACKET_BYTES, PeerId};
use cardwright_core::{Command, ErrorCode, Outcome};
use cardwright_stress::Dice;
use serde_json::json;

use crate::run_support::resource;
use crate::seat_support::*;

/// The peer alone is told, and the match stays as it was.
#[track_caller]
fn assert_refused(table: &mut Table, peer: PeerId, packet: &[u8], code: ErrorCode) {
    let (hash, sent) = (table.session().state_hash(), table.packets.len());
    assert_eq!(table.send(peer, packet), Err(code), "{}", packet[..packet.len().min(200)].escape_ascii());
    assert_eq!(table.session().state_hash(), hash);
    assert_eq!(table.packets[sent..].iter().map(|(to, _)| *to).collect::<Vec<_>>(), [peer]);
}

#[track_caller]
fn assert_command_refused(table: &mut Table, peer: PeerId, command: &Command, code: ErrorCode) {
    assert_refused(table, peer, &table.unchecked(peer, command), code);
}

fn outcomes(table: &Table) -> [Option<Outcome>; 2] {
    [NORTH, SOUTH].map(|peer| table.seat(peer).view().encounter().unwrap().outcome)
}

#[test]
fn two_clients_play_a_whole_match() {
    let (mut table, mut dice) = (lobby(&MATCH, json!({})).seated(), Dice::new(1));
    let hands = |peer| ["north", "south"].map(|owner| cards(table.seat(peer).view(), "hand", owner).len());
    assert_eq!([hands(NORTH), hands(SOUTH)], [[4, 0], [0, 4]]);
    while let Some((command, outcome)) = table.play_any(&mut dice) {
        assert_eq!(outcome, Ok(()), "{command:?}");
    }
    let stands = ["north", "south"].map(|hero| resource(table.session(), hero, "health") > 0.0);
    assert_ne!(stands[0], stands[1]);
    assert_eq!(outcomes(&table), stands.map(|stands| Some(if stands { Outcome::Victory } else { Outcome::Defeat })));
    for (peer, stands) in [NORTH, SOUTH].into_iter().zip(stands) {
        let last = table.events[&peer].last().unwrap();
        assert_eq!(last["outcome"], if stands { "victory" } else { "defeat" });
        assert_eq!(table.seat(peer).view().run_view().seed, "");
    }
    assert_eq!(table.session().verify_journal(), Ok(table.session().journal().len() as u64));
}

#[test]
fn only_the_awaited_seat_gives_commands() {
    let table = &mut begun(&MATCH, json!({}));
    assert_command_refused(table, SOUTH, &Command::EndTurn, ErrorCode::NotYourTurn);
    assert_command_refused(table, SOUTH, &Command::Concede { seat: Some("north".into()) }, ErrorCode::NotYourTurn);
    for command in [Command::EndTurn, Command::CONCEDE] {
        assert_command_refused(table, WATCHER, &command, ErrorCode::NotYourTurn);
        assert_command_refused(table, 99, &command, ErrorCode::SeatUnavailable);
    }
    assert_eq!([SOUTH, WATCHER].map(|peer| table.seat(peer).legal_commands()), [[], []]);
    assert_eq!(table.give(NORTH, &Command::EndTurn), Ok(()));
}

#[test]
fn the_hosts_own_commands_are_not_for_a_seat() {
    let table = &mut begun(&MATCH, json!({}));
    for command in [
        json!({ "type": "retry" }),
        json!({ "type": "start_encounter", "encounter": "match" }),
        json!({ "type": "roll", "minimum": 1, "maximum": 6 }),
        json!({ "type": "set_data", "key": "note", "value": 1 }),
        json!({ "type": "raise_boundary", "boundary": "node.ended" }),
        json!({ "type": "set_leader", "hero": "south" }),
        json!({ "type": "run_flow", "flow": "draw", "as_tool": true }),
        json!({ "type": "run_flow", "flow": "gain", "card_id": "ogre" }),
    ] {
        assert_command_refused(table, NORTH, &Command::from_json(&command).unwrap(), ErrorCode::NotYourTurn);
    }
}

#[test]
fn a_seat_cannot_use_the_others_units() {
    let table = &mut with_hands(["soldier", "snare", "snare"], ["soldier", "soldier", "king"]);
    play(table, NORTH, "soldier");
    table.give(NORTH, &Command::EndTurn).and(table.give(SOUTH, &Command::EndTurn)).unwrap();
    let unit = table.session().actors().into_iter().find(|actor| !actor.is_hero).unwrap().id;
    let attack = Command::use_action("attack", ["south"]).by(&*unit);
    assert_eq!(table.seat(NORTH).check(&attack), Ok(()));
    table.give(NORTH, &Command::EndTurn).unwrap();
    let hash = table.session().state_hash();
    for peer in [NORTH, SOUTH] {
        assert!(table.send(peer, &table.unchecked(peer, &attack)).is_err());
    }
    assert_eq!(table.session().state_hash(), hash);
}

#[test]
fn a_repeated_or_stale_command_is_refused() {
    let table = &mut begun(&MATCH, json!({}));
    let (first, early) = (table.unchecked(NORTH, &Command::EndTurn), table.unchecked(SOUTH, &Command::EndTurn));
    table.send(NORTH, &first).unwrap();
    assert_refused(table, SOUTH, &early, ErrorCode::StaleCommand);
    table.give(SOUTH, &Command::EndTurn).unwrap();
    assert_refused(table, NORTH, &first, ErrorCode::StaleCommand);
    let ahead = json!({ "command": { "seen": 1000, "command": Command::EndTurn } }).to_string();
    assert_refused(table, NORTH, ahead.as_bytes(), ErrorCode::StaleCommand);

    table.host.disconnect(NORTH);
    table.join(NORTH, Table::ticket("north")).unwrap();
    assert_refused(table, NORTH, &first, ErrorCode::StaleCommand);
    assert_eq!(table.give(NORTH, &Command::EndTurn), Ok(()));
}

#[test]
fn a_client_gives_one_command_at_a_time() {
    let table = &mut begun(&MATCH, json!({}));
    let packet = table.client(NORTH).submit(&Command::EndTurn).unwrap();
    assert_eq!(table.give(NORTH, &Command::EndTurn), Err(ErrorCode::StaleCommand));
    table.send(NORTH, &packet).unwrap();
    assert!(!table.client(NORTH).is_waiting());
}

#[test]
fn a_malformed_or_oversized_packet_is_refused() {
    let table = &mut begun(&MATCH, json!({}));
    let sound = table.unchecked(NORTH, &Command::EndTurn);
    let padded = |length: usize| [sound.clone(), vec![b' '; length - sound.len()]].concat();
    for packet in [
        Vec::new(),
        vec![0xff; 8],
        sound[..sound.len() - 1].to_vec(),
        [&sound[..], &sound].concat(),
        br#"{"command":{"seen":-1,"command":{"type":"end_turn"}}}"#.to_vec(),
        br#"{"command":{"seen":1,"command":{"type":"win"}}}"#.to_vec(),
        [&br#"{"command":{"seen":1,"command":{"type":"set_data","key":"a","value":"#[..], &[b'['; 50_000]].concat(),
        padded(MAX_PACKET_BYTES + 1),
    ] {
        assert_refused(table, NORTH, &packet, ErrorCode::InvalidPacket);
        assert_eq!(table.client(NORTH).receive(&packet).unwrap_err().code, ErrorCode::InvalidPacket);
    }
    assert_eq!(table.send(NORTH, &padded(MAX_PACKET_BYTES)), Ok(()));
}

#[test]
fn a_peer_that_sends_too_often_is_refused_and_then_ignored() {
    let table = &mut begun(&MATCH, json!({ "packetsPerSecond": 2 }));
    table.tick(1.0);
    // It may send two seconds' worth at once, and is answered for as many again.
    (0..4).for_each(|_| assert_refused(table, NORTH, b"?", ErrorCode::InvalidPacket));
    let sound = table.unchecked(NORTH, &Command::EndTurn);
    (0..4).for_each(|_| assert_refused(table, NORTH, &sound, ErrorCode::TooFrequent));
    let sent = table.packets.len();
    (0..100).for_each(|_| assert_eq!(table.send(NORTH, &sound), Err(ErrorCode::TooFrequent)));
    assert_eq!((table.packets.len(), active(table.session())), (sent, "north".to_owned()));
    assert_command_refused(table, SOUTH, &Command::EndTurn, ErrorCode::NotYourTurn);
    table.tick(2.5);
    assert_eq!(table.send(NORTH, &sound), Ok(()));
}

#[test]
fn a_seat_concedes_out_of_turn_whatever_it_has_seen() {
    let table = &mut begun(&MATCH, json!({}));
    let concession = table.unchecked(NORTH, &Command::CONCEDE);
    table.give(NORTH, &Command::EndTurn).unwrap();
    table.send(NORTH, &concession).unwrap();
    assert_eq!(outcomes(table), [Some(Outcome::Defeat), Some(Outcome::Victory)]);
    assert_eq!(table.seat(WATCHER).view().encounter().unwrap().winner.as_deref(), Some("south"));
    assert!(table.give(SOUTH, &Command::CONCEDE).is_err());

    table.host.submit(&Command::Retry).and(table.host.submit(&Command::start_encounter("match"))).unwrap();
    table.deliver();
    assert_refused(table, NORTH, &concession, ErrorCode::StaleCommand);
    table.give(SOUTH, &Command::CONCEDE).unwrap();
    assert_eq!(outcomes(table), [Some(Outcome::Victory), Some(Outcome::Defeat)]);
}

#[test]
fn a_seat_concedes_while_a_question_is_open() {
    for (peer, expected) in [(NORTH, [Outcome::Defeat, Outcome::Victory]), (SOUTH, [Outcome::Victory, Outcome::Defeat])]
    {
        let table = &mut begun(&INTRIGUE, json!({}));
        table.give(NORTH, &Command::Confirm).and(table.give(peer, &Command::CONCEDE)).unwrap();
        assert_eq!((outcomes(table), table.session().pending_choice()), (expected.map(Some), None));
    }
}
