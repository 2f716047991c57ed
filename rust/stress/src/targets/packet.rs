//! A stream of tag packets, each after a byte that tells how far it is mended, and a byte of length.

use std::sync::LazyLock;

use cardwright_tags::{TagMask, TagReceiver, TagRegistry, TagSender};

/// Taken as it is.
const RAW: u8 = 0;
/// A head and a body, which get the right fingerprint and checksum.
const SEALED: u8 = 1;
/// Numbers of tags, which a real sender sends.
const HONEST: u8 = 2;

/// More tags than a mask holds inline, and not a multiple of eight.
static REGISTRY: LazyLock<TagRegistry> = LazyLock::new(|| {
    let mut registry = TagRegistry::default();
    (0..270).for_each(|index| _ = registry.register(&format!("t{}.u{}.v{index}", index % 3, index % 7)).unwrap());
    registry
});

fn sealed(head: u8, body: &[u8]) -> Vec<u8> {
    let mut packet = [&[head], &(REGISTRY.fingerprint() as u32).to_le_bytes()[..], body].concat();
    packet.extend_from_slice(&blake3::hash(&packet).as_bytes()[..4]);
    packet
}

pub(super) fn run(mut input: &[u8]) -> bool {
    let (mut sender, mut receiver) = (TagSender::default(), TagReceiver::default());
    let (mut sent, mut has_forged) = (TagMask::new(), false);
    while let [form, length, rest @ ..] = input {
        let bytes;
        (bytes, input) = rest.split_at(rest.len().min(usize::from(*length)));
        match (form % 3, bytes) {
            (HONEST, _) => {
                let tags = bytes.iter().filter_map(|byte| REGISTRY.id_at(usize::from(*byte) * 8 / 7));
                let (tags, was_in_step) = (REGISTRY.carrier_mask(tags), *receiver.mask() == sent);
                let is_taken = sender.delta_update(&REGISTRY, &tags).map(|delta| receive(&mut receiver, &delta));
                assert!(!was_in_step || is_taken != Some(false), "an honest delta is refused");
                if is_taken != Some(true) {
                    assert!(receive(&mut receiver, &sender.snapshot(&REGISTRY, &tags)), "a snapshot is refused");
                }
                assert_eq!(*receiver.mask(), tags);
                sent = tags;
            }
            (SEALED, [head, body @ ..]) => has_forged |= receive(&mut receiver, &sealed(*head, body)),
            _ => has_forged |= receive(&mut receiver, bytes),
        }
    }
    has_forged
}

fn receive(receiver: &mut TagReceiver, packet: &[u8]) -> bool {
    let mut expected = receiver.mask().clone();
    let flips = receiver.receive(&REGISTRY, packet);
    for flip in flips.iter().flatten() {
        if expected.contains(flip.tag) { expected.remove(flip.tag) } else { expected.insert(flip.tag) }
    }
    assert_eq!(*receiver.mask(), expected, "the changes that are told are not those that are made");
    assert_eq!(REGISTRY.carrier_mask(expected.iter()), expected, "a tag is held without what it implies");
    flips.is_ok()
}

pub(super) fn seeds(_: usize) -> Vec<Vec<u8>> {
    let frame = |form: u8, bytes: &[u8]| [&[form, bytes.len() as u8], bytes].concat();
    let (mut sender, mut seeds) = (TagSender::default(), vec![frame(HONEST, &[3, 200, 255])]);
    let mut stream = Vec::new();
    for held in [&[2, 40][..], &[2, 290], &[], &[5, 6, 7, 100, 280]] {
        let tags = REGISTRY.carrier_mask(held.iter().filter_map(|index| REGISTRY.id_at(*index)));
        for packet in sender.delta_update(&REGISTRY, &tags).into_iter().chain([sender.snapshot(&REGISTRY, &tags)]) {
            stream.extend(frame(SEALED, &[&packet[..1], &packet[5..packet.len() - 4]].concat()));
            seeds.extend([frame(RAW, &packet), stream.clone()]);
        }
    }
    seeds
}
