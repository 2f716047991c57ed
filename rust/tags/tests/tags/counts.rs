use cardwright_tags::{TagCounts, TagErrorCode, TagRegistry};

use crate::support::{holding, padded};

#[test]
fn nested_tags_removed_in_either_order_leave_nothing_wherever_their_bits_fall() {
    for padding in [0, 61, 62, 63, 253, 254, 255, 4094] {
        let mut registry = padded(padding);
        let full = holding(&mut registry, &["state.stun", "state.stun.heavy"]);
        let [stun, heavy] = ["state.stun", "state.stun.heavy"].map(|name| registry.id(name).unwrap());
        assert_eq!((full.count(stun), full.exact_count(stun)), (2, 1));
        for (first, second) in [(stun, heavy), (heavy, stun)] {
            let mut counts = full.clone();
            counts.remove(&registry, first).unwrap();
            assert!(counts.has(stun) && !counts.has_exact(first));
            counts.remove(&registry, second).unwrap();
            assert_eq!(counts, TagCounts::default());
        }
        assert!(!holding(&mut registry, &["state.stunned"]).has(stun));
    }
}

#[test]
fn counts_never_wrap_or_go_below_zero() {
    let mut registry = TagRegistry::default();
    let mut counts = holding(&mut registry, &vec!["a.b"; 65_536]);
    let [a, b, c] = ["a", "a.b", "a.c"].map(|name| registry.register(name).unwrap());
    assert_eq!(counts.count(b), 65_536);
    counts.add_many(&registry, b, u32::MAX - 65_536).unwrap();
    let before = counts.clone();
    assert_eq!(counts.add(&registry, c).unwrap_err().code, TagErrorCode::CountOverflow);
    assert_eq!(counts.remove(&registry, a).unwrap_err().code, TagErrorCode::NotHeld);
    assert_eq!(counts.add(&TagRegistry::default(), a).unwrap_err().code, TagErrorCode::UnknownTag);
    assert_eq!(counts, before);
}
