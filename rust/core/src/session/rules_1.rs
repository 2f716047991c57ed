//! Brings a run that was saved under rules version 1 to the present rules.
//!
//! A save embeds `standard` as it was then, and several right defaults are declared there. So each such declaration is
//! brought up to date, unless the game had put something of its own in its place.

use serde_json::{Value, json};

use crate::rules::{Pool, Rules};
use crate::state::{ActorId, State};
use crate::table::Id;

const PIPELINE: &str = "/calculation-pipelines/standard_amount";

/// A field of one of `standard`'s definitions: the object that has it, its name, what it was, and what it became.
/// Null stands for its absence.
type Change = (String, &'static str, Value, Value);

fn changes() -> Vec<Change> {
    let weak = "/status-effects/weak";
    let whole = ["effect.resource.health", "effect.resource.block", "effect.resource.energy"];
    let describe_weak = |end| json!(format!("Attacks deal 25% less damage. One stack goes at the end of {end}."));
    let rounded = [&["effect.damage"], &whole[..], &["resource.tag.whole"]].concat();
    let helpful = [["buff", "resource.tag.buff", "effect.heal"], whole].concat();
    let mut changes = vec![
        (PIPELINE.into(), "keepsSign", Value::Null, json!(true)),
        (PIPELINE.into(), "roundsOnly", Value::Null, json!(rounded)),
        ("/modes/standard/defaults".into(), "helpfulTags", Value::Null, json!(helpful)),
        ("/modes/standard/defaults".into(), "harmfulTags", Value::Null, json!(["debuff"])),
        (weak.into(), "description", describe_weak("each round"), describe_weak("its turn")),
        (weak.into(), "stackDecay", json!({ "boundary": "EndRound" }), json!({ "boundary": "EndActivation" })),
    ];
    let statuses = ["strength", "dexterity", "weak", "vulnerable", "poison", "thorns", "stun"];
    changes.extend(statuses.map(|id| (format!("/status-effects/{id}"), "maxStacks", json!(9999), Value::Null)));
    changes
}

/// The canonical text of a save's content, with `standard` brought up to date. None if it has no `standard`.
pub(super) fn update_content(text: &str) -> Option<String> {
    let mut content: Value = serde_json::from_str(text).ok()?;
    // Content that does not rest on `standard` may use its other ids for definitions of its own.
    content.pointer("/deck-composition-policies/standard.deck")?;
    for (object, field, was, now) in changes() {
        let Some(Value::Object(object)) = content.pointer_mut(&object) else { continue };
        if *object.get(field).unwrap_or(&Value::Null) == was {
            if now.is_null() {
                object.remove(field)
            } else {
                object.insert(field.into(), now)
            };
        }
    }
    if let Some(Value::Array(buckets)) = content.pointer_mut(&format!("{PIPELINE}/buckets")) {
        let cap = json!({ "bucketId": "at_most", "stageId": "impact", "order": 60, "operation": "Minimum" });
        buckets.iter_mut().filter(|bucket| **bucket == cap).for_each(|bucket| bucket["rounding"] = json!("Floor"));
    }
    // `keepsSign` has taken its place.
    if let Some(Value::Array(bindings)) = content.pointer_mut(&format!("{PIPELINE}/resourceInfluenceBindings")) {
        bindings.retain(|binding| binding["bindingId"] != "no_negative_damage");
    }
    Some(content.to_string())
}

/// Lifts the cap from each pool that still has the maximum which nothing had stated.
pub(super) fn update_state(rules: &Rules, state: &mut State) {
    for actor in state.actor_ids() {
        let of_entity = state.entity_of(rules, actor).map_or(&[][..], |entity| &entity.pools);
        let defined =
            if actor == ActorId::FIRST_HERO { &rules.runs[state.head.run].heroes[0].pools[..] } else { of_entity };
        for ((resource, _), defined) in rules.resources.iter().zip(defined) {
            let Some(defined) = defined.filter(|defined| defined.is_open) else { continue };
            // A bare number in the entity was the maximum too.
            let open = |pool: &mut Pool| pool.is_open = [defined.maximum, defined.current].contains(&pool.maximum);
            state.pool_slot(actor, resource).iter_mut().for_each(open);
            if actor == ActorId::FIRST_HERO {
                state.entry.pools.get_mut(resource.index()).into_iter().flatten().for_each(open);
            }
        }
    }
}
