use cardwright_tags::{TagErrorCode, TagMask, TagReceiver, TagRegistry, TagSender};
use serde_json::json;

use crate::support::{declare, file, holding, padded, try_library};

fn refusal(registry: &TagRegistry, packet: &[u8]) -> TagErrorCode {
    let mut receiver = TagReceiver::default();
    let code = receiver.receive(registry, packet).unwrap_err().code;
    assert!(receiver.mask().is_empty());
    code
}

#[test]
fn packets_of_version_one_are_still_read() {
    let library = try_library(file()).unwrap();
    let (registry, mut receiver) = (library.registry(), TagReceiver::default());
    let packets: Vec<Vec<u8>> =
        serde_json::from_str(include_str!("../../../../tests/fixtures/tags/packets-v1.json")).unwrap();
    let mut receive = |packet: &[u8]| {
        let flips = receiver.receive(registry, packet).unwrap();
        Vec::from_iter(flips.iter().map(|flip| (registry.name(flip.tag), flip.gained)))
    };
    assert_eq!(receive(&packets[0]), [("burn", true), ("no", true), ("no.move", true)]);
    assert_eq!(receive(&packets[1]), [("burn", false), ("busy", true)]);
}

#[test]
fn nothing_is_sent_while_clean_and_a_delta_stays_small() {
    let mut registry = padded(4096);
    let (tags, mut sender) = (holding(&mut registry, &["pad04095"]), TagSender::default());
    assert!(sender.is_dirty(tags.mask()));
    assert_eq!(sender.delta_update(&registry, tags.mask()).unwrap().len(), 13 + 2);
    assert_eq!(sender.full_update(&registry, tags.mask()), None);
    assert_eq!(sender.snapshot(&registry, tags.mask()).len(), 9 + 512);
    assert!(!sender.is_dirty(tags.mask()));
}

#[test]
fn every_flipped_bit_and_every_cut_is_refused() {
    let mut registry = padded(70);
    let (tags, mut sender) = (holding(&mut registry, &["a.b", "pad00003"]), TagSender::default());
    for packet in [sender.snapshot(&registry, tags.mask()), sender.delta_update(&registry, tags.mask()).unwrap()] {
        for bit in 0..packet.len() * 8 {
            let mut altered = packet.clone();
            altered[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(refusal(&registry, &altered), TagErrorCode::DamagedPacket);
            assert_eq!(refusal(&registry, &packet[..bit / 8]), TagErrorCode::DamagedPacket);
        }
    }
}

#[test]
fn a_packet_with_a_good_checksum_must_still_make_sense() {
    let registry = declare(json!({ "a.b": {} })).unwrap();
    let packet = |head: u8, body: &[u8]| {
        let content = [&[head], &registry.fingerprint().to_le_bytes()[..4], body].concat();
        [&content, &blake3::hash(&content).as_bytes()[..4]].concat()
    };
    assert!(TagReceiver::default().receive(&registry, &packet(0x10, &[0b11])).is_ok());
    let orphan_child = (0x10, &[0b10][..]);
    for (head, body) in [orphan_child, (0x10, &[0b100]), (0x10, &[1, 0]), (0x11, &[0; 5]), (0x11, &[9; 6]), (0x12, &[])]
    {
        assert_eq!(refusal(&registry, &packet(head, body)), TagErrorCode::DamagedPacket);
    }
    assert_eq!(refusal(&registry, &packet(0x20, &[])), TagErrorCode::UnsupportedVersion);
}

#[test]
fn a_registry_with_other_names_or_other_types_is_refused() {
    let ours = declare(json!({ "a": {}, "b": {} })).unwrap();
    let packet = TagSender::default().snapshot(&ours, &TagMask::new());
    for theirs in [json!({ "a": {}, "c": {} }), json!({ "a": { "includes": ["b"] }, "b": {} })] {
        assert_eq!(refusal(&declare(theirs).unwrap(), &packet), TagErrorCode::RegistryMismatch);
    }
    let described = declare(json!({ "b": {}, "a": { "description": "Words do not count." } })).unwrap();
    assert!(TagReceiver::default().receive(&described, &packet).is_ok());
}

#[test]
fn a_delta_after_a_lost_one_is_refused() {
    let (mut registry, mut sender) = (padded(2), TagSender::default());
    let (one, both) = (holding(&mut registry, &["pad00000"]), holding(&mut registry, &["pad00000", "pad00001"]));
    sender.delta_update(&registry, one.mask());
    assert_eq!(refusal(&registry, &sender.delta_update(&registry, both.mask()).unwrap()), TagErrorCode::OutOfSync);
}
