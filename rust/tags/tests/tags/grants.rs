use std::num::NonZeroU32;

use cardwright_tags::{TagErrorCode, TagHolder, TagLibrary, TagOrigin};

use crate::support::{action_game, story};

#[test]
fn a_tag_from_two_sources_stays_until_both_go() {
    let mut library = TagLibrary::default();
    let (stun, mut holder) = (library.registry_mut().register("stun").unwrap(), TagHolder::default());
    holder.grant(&library, stun, "trap", None).unwrap();
    holder.grant(&library, stun, "mace", None).unwrap();
    assert_eq!(holder.remove(&library, stun, 1).unwrap_err().code, TagErrorCode::NotHeld);
    assert_eq!(holder.remove_source(&library, "trap"), 1);
    assert_eq!(story(&library, &holder), ["stun 2>1"]);
    assert!(!holder.revoke(&library, stun, "trap"));
    assert!(holder.revoke(&library, stun, "mace"));
    assert_eq!(story(&library, &holder), ["stun 1>0"]);
    assert!(!holder.revoke(&library, stun, "mace"));
}

#[test]
fn timed_grants_expire_in_order_within_one_large_step() {
    let mut library = TagLibrary::default();
    let mut holder = TagHolder::default();
    for (name, ticks) in [("a", 9), ("b", 3), ("c", 10)] {
        let tag = library.registry_mut().register(name).unwrap();
        holder.grant(&library, tag, "", NonZeroU32::new(ticks)).unwrap();
    }
    holder.advance(&library, 9).unwrap();
    assert_eq!(story(&library, &holder), ["b 1>0", "a 1>0"]);
}

#[test]
fn an_effect_cleanses_grants_but_not_plain_additions() {
    let (library, mut holder) = (&action_game(), TagHolder::default());
    let debuff = library.registry().require("effect.debuff").unwrap();
    holder.add(library, debuff, 1).unwrap();
    holder.grant(library, debuff, "curse", None).unwrap();
    holder.apply_effect(library, library.track_id("purify").unwrap(), None, "").unwrap();
    assert_eq!(holder.origins(library, debuff), [TagOrigin::Added]);
}

#[test]
fn a_holder_names_every_origin_of_a_tag() {
    let (library, mut holder) = (&action_game(), TagHolder::default());
    let tag = |name| library.registry().require(name).unwrap();
    holder.add(library, tag("state.chill"), 3).unwrap();
    holder.grant(library, tag("state.root"), "vine", NonZeroU32::new(5)).unwrap();
    holder.apply_effect(library, library.track_id("lantern").unwrap(), None, "monk").unwrap();
    let expected = [
        TagOrigin::Grant { source: "vine", remaining: Some(5) },
        TagOrigin::Track(&holder.playing()[0]),
        TagOrigin::Threshold(library.rules().id("frostbite").unwrap()),
    ];
    assert_eq!(holder.origins(library, tag("no.move")), expected);
}

#[test]
fn tracks_still_run_when_a_count_is_at_its_limit() {
    let (library, mut holder) = (&action_game(), TagHolder::default());
    let chill = library.registry().require("state.chill").unwrap();
    holder.add(library, chill, TagHolder::MAX_COUNT).unwrap();
    assert_eq!(holder.grant(library, chill, "", None).unwrap_err().code, TagErrorCode::CountOverflow);
    holder.apply_effect(library, library.track_id("chill").unwrap(), None, "").unwrap();
    assert_eq!(holder.counts().count(chill), 1 << 31);
    holder.clear(library);
    assert!(holder.counts().is_empty() && holder.playing().is_empty());
}
