use std::num::NonZeroU32;

use cardwright_tags::{TagHolder, TagLibrary, TagSave};
use serde_json::{Value, json};

use crate::support::{busy_holder, file, later_file, parse, try_library};

fn save() -> Value {
    serde_json::from_str(include_str!("../../../../tests/fixtures/tags/save-v1.json")).unwrap()
}

fn count(library: &TagLibrary, holder: &TagHolder, name: &str) -> u32 {
    holder.counts().count(library.registry().require(name).unwrap())
}

#[test]
fn a_save_of_format_one_holds_all_that_it_did() {
    let (library, mut holder) = (&try_library(file()).unwrap(), TagHolder::default());
    let tag = |name| library.registry().require(name).unwrap();
    holder.add(library, tag("burn"), 3).unwrap();
    holder.grant(library, tag("no.move"), "boots", None).unwrap();
    holder.grant(library, tag("daze"), "trap", NonZeroU32::new(8)).unwrap();
    holder.apply_effect(library, library.track_id("ice").unwrap(), None, "mage").unwrap();
    holder.start_action(library, library.track_id("jab").unwrap(), None, "").unwrap();
    holder.advance(library, 6).unwrap();
    assert_eq!(holder.save(library), parse(save()));
}

#[test]
fn a_holder_is_saved_in_format_two() {
    let library = &try_library(later_file()).unwrap();
    let stored: Value = serde_json::from_str(include_str!("../../../../tests/fixtures/tags/save-v2.json")).unwrap();
    let (holder, mut restored) = (busy_holder(library), TagHolder::new(library));
    assert_eq!(serde_json::to_value(holder.save(library)).unwrap(), stored);
    restored.restore(library, &parse(stored.clone())).unwrap();
    assert_eq!((restored.view(), restored.playing()), (holder.view(), holder.playing()));
    for (pointer, expected) in
        [("/values/heat/base", "at values/heat: "), ("/tracks/0/pace/rate", "at tracks/0/pace: ")]
    {
        let mut bad = stored.clone();
        *bad.pointer_mut(pointer).unwrap() = json!(1e300);
        assert!(restored.restore(library, &parse(bad)).unwrap_err().to_string().starts_with(expected));
    }
}

#[test]
fn a_save_survives_inserted_and_renamed_tags_rules_and_tracks() {
    let mut file = file();
    (0..300).for_each(|i| file["tags"][format!("a{i}")] = json!({}));
    file["tags"].as_object_mut().unwrap().remove("burn");
    file["tags"]["state.fire"] = json!({ "renamedFrom": ["burn"] });
    file["rules"]["a"] = json!({ "cooldown": { "actions": "a1", "ticks": 1 } });
    file["tracks"]["a"] = json!({});
    let (library, mut holder) = (&try_library(file).unwrap(), TagHolder::default());
    holder.restore(library, &parse(save())).unwrap();
    assert_eq!(["state.fire", "control", "no.move"].map(|name| count(library, &holder, name)), [3, 2, 3]);
    let chain = library.rules().id("chain").unwrap();
    assert_eq!((holder.timers().cooldown(chain), holder.timers().combo_step(chain)), (24, 1));
    holder.advance(library, 9).unwrap();
    assert_eq!(count(library, &holder, "no.move"), 1);
}

#[test]
fn a_track_that_was_shortened_ends_on_the_next_tick() {
    let mut file = file();
    file["tracks"]["ice"] = json!({ "ticks": 2 });
    let (library, mut holder) = (&try_library(file).unwrap(), TagHolder::default());
    holder.restore(library, &parse(save())).unwrap();
    assert_eq!(holder.playing().len(), 1);
    holder.advance(library, 1).unwrap();
    assert!(holder.playing().is_empty());
}

#[test]
fn a_bad_save_is_refused_and_changes_nothing() {
    let (library, mut holder) = (&try_library(file()).unwrap(), TagHolder::default());
    holder.restore(library, &parse(save())).unwrap();
    for (pointer, value, expected) in [
        ("/grants/1/tag", json!("gone"), "at grants/1: the tag `gone` is not declared"),
        ("/tracks/0/track", json!("gone"), "at tracks/0: the track `gone` is not declared"),
        ("/timers/0/rule", json!("gone"), "at timers/0: the rule `gone` is not declared"),
        ("/added/burn", json!(u32::MAX), "at added/burn: the count of `burn` cannot pass 2147483647"),
        ("/lastHandle", json!(0), "at tracks/0/handle: handles must rise from 1 to at most `lastHandle`"),
        ("/lastHandle", json!(u64::MAX), "at lastHandle: handles end at 9007199254740992"),
    ] {
        let mut bad = save();
        *bad.pointer_mut(pointer).unwrap() = value;
        assert_eq!(holder.restore(library, &parse(bad)).unwrap_err().to_string(), expected);
        assert_eq!(holder.save(library), parse(save()));
    }
    let later = serde_json::from_str::<TagSave>(r#"{ "formatVersion": 3, "novelty": 1 }"#).unwrap_err();
    assert!(later.to_string().starts_with("this release reads format versions up to 2, not 3"));
}
