use cardwright_core::json;
use cardwright_tags::{TagFile, TagLibrary, TagMask, TagReceiver, TagRegistry, TagSender};

use crate::{assert_refused, lines, many};

#[track_caller]
fn assert_tags_refused(what: &str, cause: &str, tags: &str) {
    let text = format!(r#"{{ "formatVersion": 1, "tags": {{ {tags} }} }}"#);
    assert_refused(what, cause, || match json::read::<TagFile>("tags.json", text.as_bytes()) {
        json::Read { value: Some(file), problems, .. } if problems.is_empty() => {
            let errors = TagLibrary::compile(file).unwrap_err();
            assert!(errors.len() <= 100);
            lines(errors)
        }
        read => lines(read.problems),
    });
}

#[test]
fn many_tags_and_long_names() {
    assert_tags_refused("16,385 tags", "at most 16384 entries", &many(16_385, r##""t#": {}"##));
    assert_tags_refused("18,000 tags with ancestors", "at most 16384 tags", &many(9000, r##""t#.leaf": {}"##));
    assert_tags_refused("a 1 MB tag", "at most 255 bytes", &format!(r#""{}": {{}}"#, "x".repeat(1 << 20)));
}

#[test]
fn a_fault_in_every_tag() {
    assert_tags_refused("5,000 unknown types", "not declared", &many(5000, r##""t#": { "inherits": ["gone#"] }"##));
    let ring = (0..5000).map(|index| format!(r#""t{index}": {{ "inherits": ["t{}", "t0"] }}"#, (index + 1) % 5000));
    assert_tags_refused("5,000 cycles", "lead back to themselves", &ring.collect::<Vec<_>>().join(","));
}

#[test]
fn the_longest_honest_packet_is_taken_and_a_longer_one_is_not() {
    let mut registry = TagRegistry::default();
    let all: TagMask =
        (0..TagRegistry::MAX_TAGS).map(|index| registry.register(&format!("t{index}")).unwrap()).collect();
    let (mut packet, mut receiver) =
        (TagSender::default().delta_update(&registry, &all).unwrap(), TagReceiver::default());
    assert_eq!(receiver.receive(&registry, &packet).unwrap().len(), TagRegistry::MAX_TAGS);
    for length in [packet.len() + 1, 64 << 20] {
        packet.resize(length, 0);
        let receive = || receiver.receive(&registry, &packet).unwrap_err().to_string();
        assert_refused(&format!("a packet of {length} bytes"), "limit of 32781 bytes", receive);
    }
}
