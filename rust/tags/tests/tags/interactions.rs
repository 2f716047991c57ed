//! The interactions of an action game, as data. Godot plays the same cases on a `TagSet`.

use std::collections::BTreeMap;

use cardwright_tags::TagHolder;
use serde::Deserialize;

use crate::support::action_game;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct Step {
    advance: u32,
    start: Option<String>,
    apply: Option<String>,
    refused_by: Option<String>,
    has: Vec<String>,
    lacks: Vec<String>,
    playing: Option<Vec<String>>,
}

#[test]
fn every_interaction_follows_from_the_tag_file() {
    let text = include_str!("../../../../godot_project/tests/tags/interactions.json");
    let cases: BTreeMap<String, Vec<Step>> = serde_json::from_str(text).unwrap();
    assert!(cases.len() >= 16);
    let library = &action_game();
    for (title, steps) in cases {
        let mut holder = TagHolder::default();
        for (position, step) in steps.into_iter().enumerate() {
            let place = format!("{title}, step {position}");
            holder.advance(library, step.advance).unwrap();
            let started =
                step.start.map(|name| holder.start_action(library, library.track_id(&name).unwrap(), None, ""));
            let applied =
                step.apply.map(|name| holder.apply_effect(library, library.track_id(&name).unwrap(), None, ""));
            let refusal = started.or(applied).and_then(Result::err);
            assert_eq!(
                refusal.map(|refusal| library.rules().name(refusal.rule)),
                step.refused_by.as_deref(),
                "{place}"
            );
            let has = |name: &String| holder.counts().has(library.registry().require(name).unwrap());
            assert!(step.has.iter().all(has) && !step.lacks.iter().any(has), "{place}");
            if let Some(expected) = step.playing {
                let playing = Vec::from_iter(holder.playing().iter().map(|each| library.track(each.track).name()));
                assert_eq!(playing, expected, "{place}");
            }
        }
    }
}
