use cardwright_tags::{TagHolder, TagLibrary};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{action_game, story, try_library};

fn with_track(track: Value) -> Result<TagLibrary, Vec<String>> {
    try_library(json!({ "tags": { "armour": {}, "busy": {} }, "tracks": { "swing": track } }))
}

fn swinging() -> (TagLibrary, TagHolder) {
    let phase = |name, ticks| json!({ "name": name, "ticks": ticks, "grants": ["busy"] });
    let library = with_track(json!({
        "phases": [phase("wind-up", 10), phase("strike", 10), { "name": "recovery", "ticks": 10 }],
        "windows": [{ "from": 12, "ticks": 5, "grants": ["armour"] }],
    }))
    .unwrap();
    let mut holder = TagHolder::default();
    holder.start_action(&library, library.track_id("swing").unwrap(), None, "").unwrap();
    (library, holder)
}

#[test]
fn one_large_step_opens_and_closes_every_window_in_order() {
    let (library, mut holder) = swinging();
    assert_eq!(story(&library, &holder), ["swing:wind-up", "busy 0>1"]);
    holder.advance(&library, u32::MAX).unwrap();
    let expected = ["swing:strike", "armour 0>1", "armour 1>0", "swing:recovery", "busy 1>0", "swing finished"];
    assert_eq!(story(&library, &holder), expected);
}

#[test]
fn stopping_a_track_releases_everything() {
    let (library, mut holder) = swinging();
    holder.advance(&library, 12).unwrap();
    let handle = holder.playing()[0].handle;
    assert!(holder.stop(&library, handle));
    assert_eq!(story(&library, &holder), ["swing stopped", "armour 1>0", "busy 1>0"]);
    assert!(!holder.stop(&library, handle));
}

#[test]
fn replacing_an_effect_does_not_flicker_its_tags() {
    let (library, mut holder) = (&action_game(), TagHolder::default());
    for _ in 0..2 {
        holder.apply_effect(library, library.track_id("shield").unwrap(), None, "").unwrap();
    }
    assert_eq!(story(library, &holder), ["shield replaced"]);
}

#[test]
fn a_track_with_no_stated_length_takes_it_from_what_it_grants() {
    let length = |track| with_track(track).unwrap().tracks()[0].duration();
    assert_eq!(length(json!({})), Some(0));
    assert_eq!(length(json!({ "grants": ["busy"] })), None);
    assert_eq!(length(json!({ "windows": [{ "from": 2, "ticks": 3, "grants": ["busy"] }] })), Some(5));
}

#[test]
fn a_track_that_contradicts_itself_is_refused() {
    let error = |track| with_track(track).unwrap_err().remove(0);
    let late = json!({ "ticks": 4, "windows": [{ "from": 2, "ticks": 3, "grants": [] }] });
    assert_eq!(error(late), "at tracks/swing/windows/0: this window closes at tick 5, but the track ends at 4");
    let endless = json!({ "windows": [{ "from": u32::MAX, "ticks": 1, "grants": [] }] });
    assert_eq!(error(endless), "at tracks/swing/windows/0/ticks: a track ends by tick 4294967295");
    assert!(error(json!({ "ticks": 1, "phases": [{ "name": "a", "ticks": 1 }] })).contains("already give"));
    assert!(error(json!({ "ticks": 0, "grants": ["busy"] })).contains("never hold"));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn large_steps_single_ticks_and_saving_in_between_all_agree(
        script in prop::collection::vec((any::<prop::sample::Index>(), any::<bool>(), 0..90_u32), 1..25),
    ) {
        let library = &action_game();
        let (mut leaping, mut ticking) = (TagHolder::new(library), TagHolder::new(library));
        for (track, is_action, ticks) in script {
            let track = library.track_id(track.get(library.tracks()).name()).unwrap();
            let play = if is_action { TagHolder::start_action } else { TagHolder::apply_effect };
            prop_assert_eq!(play(&mut leaping, library, track, None, ""), play(&mut ticking, library, track, None, ""));
            leaping.advance(library, ticks).unwrap();
            let mut events = Vec::new();
            for _ in 0..ticks {
                ticking.advance(library, 1).unwrap();
                events.extend_from_slice(ticking.events());
            }
            prop_assert_eq!(leaping.events(), events);
            let save = std::mem::take(&mut ticking).save(library);
            ticking.restore(library, &save).unwrap();
            prop_assert_eq!((leaping.save(library), leaping.view()), (save, ticking.view()));
        }
    }
}
