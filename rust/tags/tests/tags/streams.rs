use cardwright_tags::{TagCall, TagDetail, TagErrorCode, TagHolder, TagLibrary, TagReplica, TagStream};
use serde_json::json;

use crate::support::{action_game, busy_holder, file, later_file, try_library};
use crate::unit::Unit;

const EVERYTHING: TagDetail = TagDetail { counts: true, values: true };

fn update(stream: &mut TagStream, library: &TagLibrary, holder: &TagHolder) -> Option<Vec<u8>> {
    stream.update(library, holder.view(), Some(holder))
}

fn stored(text: &str) -> Vec<Vec<u8>> {
    serde_json::from_str(text).unwrap()
}

#[test]
fn packets_of_both_versions_are_read() {
    let (library, mut replica) = (&try_library(file()).unwrap(), TagReplica::default());
    for packet in stored(include_str!("../../../../tests/fixtures/tags/packets-v1.json")) {
        replica.receive(library, &packet).unwrap();
    }
    let names = replica.view().counts.mask().iter().map(|tag| library.registry().name(tag));
    assert_eq!(Vec::from_iter(names), ["busy", "no", "no.move"]);

    let library = &try_library(later_file()).unwrap();
    let (mut holder, mut stream) = (busy_holder(library), TagStream::new(EVERYTHING));
    update(&mut stream, library, &holder);
    let snapshot = stream.snapshot(library);
    holder.advance(library, 5).unwrap();
    let packets = [snapshot, update(&mut stream, library, &holder).unwrap()];
    assert_eq!(packets.to_vec(), stored(include_str!("../../../../tests/fixtures/tags/packets-v2.json")));
    packets.iter().for_each(|packet| _ = replica.receive(library, packet).unwrap());
    assert_eq!(replica.view(), holder.view());
}

#[test]
fn a_replica_knows_cooldowns_and_combos_with_no_packet_for_each_tick() {
    let (library, mut stream, mut replica) = (&action_game(), TagStream::default(), TagReplica::default());
    let (mut holder, track, mut packets) = (TagHolder::new(library), |name| library.track_id(name).unwrap(), 0);
    for name in ["red-potion", "slash"] {
        holder.start_action(library, track(name), None, "").unwrap();
    }
    let potions = library.rule_id("potions").unwrap();
    for _ in 0..310 {
        holder.advance(library, 1).unwrap();
        replica.advance(1);
        if let Some(delta) = update(&mut stream, library, &holder) {
            replica.receive(library, &delta).unwrap();
            packets += 1;
        }
        assert_eq!(replica.timers().cooldown(potions), holder.timers().cooldown(potions));
        let call = &TagCall::default();
        for action in ["blue-potion", "uppercut", "move"].map(track) {
            assert_eq!(
                replica.check_action(library, action, None, call),
                holder.check_action(library, action, None, call)
            );
        }
    }
    // The start, the window's two edges, the recovery, the end, the combo's window and the cooldown.
    assert_eq!(packets, 7);
    assert_eq!(replica.view().values.iter().count(), 0, "values were not asked for");
}

#[test]
fn a_replica_learns_unasked_only_the_counts_and_values_that_decide_on_actions() {
    let needs = json!([{ "value": "mana", "atLeast": 5 }, { "tag": "charge", "atLeast": 2 }, "ready"]);
    let file = json!({ "rules": { "r": { "require": { "actor": needs } } }, "tracks": { "cast": {} } });
    let (mut unit, mut replica) = (Unit::new("mana gold charge ready", file), TagReplica::default());
    ["charge", "charge", "ready", "ready"].into_iter().for_each(|name| unit.add(name));
    ["mana", "gold"].into_iter().for_each(|name| unit.set(name, 7.0));
    let library = &unit.library;
    replica.receive(library, &update(&mut TagStream::default(), library, &unit.holder).unwrap()).unwrap();
    assert_eq!(replica.check_action(library, library.track_id("cast").unwrap(), None, &TagCall::default()), Ok(()));
    assert_eq!(
        (replica.view().counts.count(unit.tag("ready")), replica.view().values.get(unit.tag("gold")).get()),
        (1, 0.0)
    );
}

#[test]
fn a_missed_a_damaged_or_a_foreign_packet_is_refused_and_changes_nothing() {
    let library = &try_library(later_file()).unwrap();
    let (mut holder, mut stream) = (busy_holder(library), TagStream::new(EVERYTHING));
    update(&mut stream, library, &holder);
    holder.advance(library, 5).unwrap();
    let refusal = |library, packet: &[u8]| {
        let mut replica = TagReplica::default();
        let code = replica.receive(library, packet).unwrap_err().code;
        assert_eq!(*replica.view(), Default::default());
        code
    };
    assert_eq!(refusal(library, &update(&mut stream, library, &holder).unwrap()), TagErrorCode::OutOfSync);
    let (snapshot, mut other) = (stream.snapshot(library), later_file());
    other["rules"]["a"] = json!({ "exclusive": {} });
    let other = try_library(other).unwrap();
    assert_eq!(refusal(&other, &snapshot), TagErrorCode::RegistryMismatch);
    for length in 5..snapshot.len() - 4 {
        let resealed = [&snapshot[..length], &blake3::hash(&snapshot[..length]).as_bytes()[..4]].concat();
        assert_eq!(
            [refusal(library, &resealed), refusal(library, &snapshot[..length])],
            [TagErrorCode::DamagedPacket; 2]
        );
    }
}
