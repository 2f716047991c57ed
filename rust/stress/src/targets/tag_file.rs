//! `{"file": <a tag file>, "save": <a holder's save>}`. A holder is restored, and then plays the file's tracks.

use std::num::NonZeroU32;

use cardwright_core::json;
use cardwright_tags::{TagFile, TagHolder, TagLibrary, TagSave};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{parsed, show};
use crate::Dice;
use crate::repository::TEXTS;

fn compile(file: &Value) -> Option<TagLibrary> {
    let read = json::read::<TagFile>("tags.json", file.to_string().as_bytes());
    show(&read.problems);
    TagLibrary::compile(read.value.filter(|_| read.problems.is_empty())?).ok()
}

pub(super) fn run(input: &[u8]) -> bool {
    let Ok(both) = serde_json::from_slice::<Value>(input) else { return false };
    let Some(library) = compile(&both["file"]) else { return false };
    let mut holder = TagHolder::default();
    if let Ok(save) = TagSave::deserialize(&both["save"]) {
        let is_refused = holder.restore(&library, &save).is_err();
        assert!(!is_refused || holder.counts().is_empty(), "a refused save leaves tags behind");
    }
    act(&mut holder, &library, &mut Dice::new(input.len() as u64));

    let (mut twin, save) = (TagHolder::new(&library), holder.save(&library));
    if twin.restore(&library, &save).is_ok() {
        holder.advance(&library, 12).unwrap();
        (0..12).for_each(|_| twin.advance(&library, 1).unwrap());
        assert_eq!(twin.save(&library), holder.save(&library), "a restored holder in small steps goes another way");
        assert_eq!(twin.counts().mask(), holder.counts().mask());
    }
    true
}

fn act(holder: &mut TagHolder, library: &TagLibrary, dice: &mut Dice) {
    for _ in 0..24 {
        let tag = library.registry().id_at(dice.below(library.registry().len().max(1)));
        let track = dice.any(library.tracks()).map(|track| library.track_id(track.name()).unwrap());
        let amount = dice.pick(&[1, 1, 2, 3, 7, 40, u32::MAX]);
        match (dice.below(9), tag, track) {
            (0, Some(tag), _) => _ = holder.add(library, tag, amount),
            (1, Some(tag), _) => _ = holder.remove(library, tag, amount),
            (2, Some(tag), _) => _ = holder.grant(library, tag, "source", NonZeroU32::new(amount)),
            (3 | 4, _, Some(track)) => _ = holder.start_action(library, track, None, "source"),
            (5 | 6, _, Some(track)) => _ = holder.apply_effect(library, track, None, "other"),
            _ => _ = holder.advance(library, amount),
        }
        for held in holder.counts().mask().iter() {
            assert!(!holder.origins(library, held).is_empty(), "a tag is held for no reason");
        }
    }
}

pub(super) fn seeds(_: usize) -> Vec<Vec<u8>> {
    let files = [
        "tests/fixtures/tags/file-v1.json",
        "tests/fixtures/tags/file-v1-values.json",
        "godot_project/tag_demo/tags.json",
    ]
    .map(|path| parsed(&TEXTS[path]).0);
    let seeds = files.iter().cycle().zip(0..8).map(|(file, seed)| {
        let (library, mut holder) = (compile(file).unwrap(), TagHolder::default());
        act(&mut holder, &library, &mut Dice::new(seed));
        json!({ "file": file, "save": holder.save(&library) }).to_string().into_bytes()
    });
    seeds.collect()
}
