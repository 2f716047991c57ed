//! Packets of version 2: a sorted list of facts, each a key and a number that is not 0.
//!
//! The body is a [`Body`] in postcard's encoding. In a delta, the number 0 takes a fact away.

use serde::{Deserialize, Serialize};

use super::packet::{Envelope, checksum};
use crate::TagLibrary;

pub(super) const VERSION: u8 = 2;

/// What a fact is about: the number of a tag, a rule or a track.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub(super) enum Key {
    Count(u16),
    ExactCount(u16),
    /// The bits of the float with their bytes reversed, which makes round numbers short.
    Value(u16),
    /// The sender's clock when the cooldown ends, which stays the same while it runs down.
    CooldownEnd(u32),
    /// The step that is under way, counted from 1.
    ComboPerforming(u32),
    /// The step that may come next.
    ComboAwaiting(u32),
    /// The number is 1.
    Running(u32),
}

pub(super) type Picture = Vec<(Key, u64)>;

#[derive(Deserialize, Serialize)]
pub(super) struct Body {
    pub(super) clock: u64,
    /// Of the picture that results.
    pub(super) digest: [u8; 4],
    pub(super) facts: Picture,
}

pub(super) fn envelope(library: &TagLibrary) -> Envelope {
    Envelope { version: VERSION, fingerprint: library.fingerprint(), max_bytes: 1 << 20 }
}

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    // Writing plain numbers to a vector cannot fail.
    postcard::to_allocvec(value).unwrap_or_default()
}

pub(super) fn digest(picture: &Picture) -> [u8; 4] {
    checksum(&encode(picture))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::packet::FULL;
    use super::*;
    use crate::{TagCall, TagReplica, TagRuleId, TagTrackId};

    fn key() -> impl Strategy<Value = Key> {
        let index = prop_oneof![9 => 0..8u16, 1 => any::<u16>()];
        (0..7, index).prop_map(|(kind, index)| match kind {
            0 => Key::Count(index),
            1 => Key::ExactCount(index),
            2 => Key::Value(index),
            3 => Key::CooldownEnd(index.into()),
            4 => Key::ComboPerforming(index.into()),
            5 => Key::ComboAwaiting(index.into()),
            _ => Key::Running(index.into()),
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(2000))]

        /// The checksum and the digest are right, so only the checks on the facts stand in the way.
        #[test]
        fn a_forged_snapshot_is_refused_whole_or_leaves_a_sound_replica(
            facts in prop::collection::btree_map(key(), prop_oneof![1..4u64, Just(u32::MAX.into()), 1..=u64::MAX], 0..4),
            clock in prop_oneof![0..3u64, any::<u64>()],
        ) {
            static LIBRARY: std::sync::LazyLock<TagLibrary> = std::sync::LazyLock::new(|| {
                let text = include_str!("../../../../godot_project/tag_demo/tags.json");
                TagLibrary::compile(serde_json::from_str(text).unwrap()).unwrap()
            });
            let (library, facts, mut replica) = (&*LIBRARY, Vec::from_iter(facts), TagReplica::default());
            let packet = envelope(library).seal(FULL, &encode(&Body { clock, digest: digest(&facts), facts }));
            if replica.receive(library, &packet).is_err() {
                prop_assert_eq!(replica.view(), &Default::default());
                prop_assert!(replica.timers().is_empty() && replica.running_actions().is_empty());
            }
            let held = replica.view().counts.mask();
            prop_assert_eq!(&library.registry().carrier_mask(held.iter()), held);
            replica.advance(3);
            for track in 0..library.tracks().len() as u32 {
                _ = replica.check_action(library, TagTrackId(track), None, &TagCall::default());
            }
            for rule in 0..library.rules().names().len() as u32 {
                library.rules().next_combo_step(replica.timers(), TagRuleId(rule));
            }
        }
    }
}
