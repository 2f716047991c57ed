use cardwright_core::package::MemoryFiles;
use cardwright_core::{Command, Content, Error, ErrorCode, Session};
use serde_json::{Value, json};

use crate::support::repository_path;

/// A fight in which the hero holds one `bolt`, and each side starts with these statuses.
fn fight(hero: Value, foe: Value) -> Session {
    let entity = |statuses| json!({ "resources": { "health": 6 }, "statuses": statuses });
    let bolt = json!({ "tags": ["spell.fire"], "effects": [{ "type": "DAMAGE", "flatValue": 6 }] });
    let mend = json!({ "actionType": "RUN", "tags": ["spell"], "effects": [{ "type": "HEAL", "flatValue": 1 }] });
    let files = [
        ("package", json!({ "packageId": "tags", "version": "1.0.0", "dependencies": ["standard"] })),
        ("tags", json!({ "no.spell": {}, "gagged": { "includes": ["no.spell"] } })),
        (
            "tag-rules",
            json!({
                "silence": { "block": { "actions": "spell", "actor": "no.spell" } },
                "stealth": { "block": { "actions": "spell", "target": "hidden" } },
                "numb": { "threshold": { "when": { "tag": "chill", "atLeast": 2 }, "grants": ["no.spell"] } },
                "spells": { "cooldown": { "actions": "spell", "ticks": 3 } },
            }),
        ),
        (
            "status-effects",
            json!({
                "gag": { "displayName": "Iron Gag", "grantedTags": ["gagged"] },
                "smoke": { "grantedTags": ["hidden"] },
                "chill": { "grantedTags": ["chill"], "grantsPerStack": true },
            }),
        ),
        ("cards", json!({ "bolt": bolt })),
        ("actions", json!({ "mend": mend })),
        ("entities", json!({ "hero": entity(hero), "foe": entity(foe) })),
        ("encounters", json!({ "fight": { "enemies": ["foe"] } })),
        ("runs", json!({ "run": { "playerId": "hero", "startingCards": ["bolt"] } })),
    ];
    let files = MemoryFiles::new(files.map(|(kind, file)| (format!("game/{kind}.json"), file.to_string())));
    let content = Content::open(&files, "game");
    assert_eq!(content.problems(), []);
    let mut session = Session::start(&content, "run", 1).unwrap();
    session.submit(&Command::start_encounter("fight")).unwrap();
    session
}

fn bolt(session: &Session) -> u32 {
    session.zone("hand", None).unwrap().cards[0].instance
}

/// Why the bolt is refused, which its view, its check and its play must all agree on.
fn refusal(mut session: Session) -> Error {
    let (command, view) = (Command::play(bolt(&session), ["foe"]), session.card(bolt(&session), None).unwrap());
    let error = session.submit(&command).unwrap_err();
    assert_eq!((error.code, view.is_playable), (ErrorCode::ActionBlocked, false));
    assert_eq!((view.refusal.as_ref(), session.check(&command).err().as_ref()), (Some(&error), Some(&error)));
    assert_eq!(session.legal_commands(), [Command::EndTurn]);
    error
}

/// The rule, the tag, who has it and what granted it.
fn blame(error: &Error) -> [Option<&str>; 4] {
    let blocker = error.blocker.as_ref().unwrap();
    [blocker.rule.as_deref(), blocker.tag.as_deref(), Some(&blocker.actor), blocker.source.as_deref()]
}

#[test]
fn a_blocked_card_names_the_tag_and_the_status_that_granted_it() {
    let error = refusal(fight(json!({ "chill": 1, "gag": 1 }), json!({})));
    assert_eq!(blame(&error), ["silence", "no.spell", "hero", "gag"].map(Some));
    assert_eq!(error.message, "rule `silence`: on the actor, `no.spell` is present, granted by Iron Gag");
}

#[test]
fn a_card_that_its_target_blocks_names_the_targets_status() {
    let error = refusal(fight(json!({}), json!({ "smoke": 1 })));
    assert_eq!(blame(&error), ["stealth", "hidden", "foe", "smoke"].map(Some));
}

#[test]
fn a_tag_from_a_threshold_is_blamed_on_that_rule() {
    let error = refusal(fight(json!({ "chill": 2 }), json!({})));
    assert_eq!(blame(&error), ["silence", "no.spell", "hero", "numb"].map(Some));
}

#[test]
fn a_constraint_names_its_status_and_the_tag_that_it_grants() {
    let error = refusal(fight(json!({ "stun": 1 }), json!({})));
    assert_eq!(blame(&error), [None, Some("state.stun"), Some("hero"), Some("stun")]);
}

#[test]
fn a_shared_cooldown_ends_with_its_encounter() {
    let mut session = fight(json!({}), json!({}));
    session.submit(&Command::play(bolt(&session), ["foe"])).unwrap();
    assert!(!session.is_in_encounter());
    let mend = Command::use_action("mend", [""; 0]);
    for _ in 0..2 {
        session.submit(&mend).unwrap();
    }
}

#[test]
fn the_card_scenarios_use_the_tags_and_rules_of_the_real_time_demo() {
    let read = |path| {
        let text = std::fs::read_to_string(repository_path(path)).unwrap();
        serde_json::from_str::<Value>(&text[text.find('{').unwrap()..]).unwrap()
    };
    let (mut demo, cards) = (read("godot_project/tag_demo/tags.json"), read("tests/scenarios/tags/interactions.json"));
    // A tick is a frame there and a turn here.
    demo["rules"]["one-two"]["combo"]["window"] = json!(1);
    demo["rules"]["potions"]["cooldown"]["ticks"] = json!(2);
    // These work on tracks.
    demo["rules"].as_object_mut().unwrap().retain(|id, _| !["footing", "poison"].contains(&id.as_str()));
    assert_eq!((&cards["content"]["tags"], &cards["content"]["tag-rules"]), (&demo["tags"], &demo["rules"]));
}

#[test]
fn a_tag_rule_field_that_needs_tracks_is_refused_in_card_content() {
    let immunity = |defender| json!({ "immunity": { "defender": defender } });
    for (rule, expected) in [
        (json!({ "downgrade": { "grades": ["a", "b"], "steps": 1 } }), "`downgrade` works on tracks"),
        (json!({ "suspend": { "effects": "a", "when": "b" } }), "`suspend` works on tracks"),
        (json!({ "cleanse": { "effects": "a", "by": "b", "limit": 1 } }), "`limit` works on tracks"),
        (json!({ "replace": { "effects": "a", "keep": "longer" } }), "`keep` works on tracks"),
        (json!({ "replace": { "effects": "a", "renew": "extend" } }), "`renew` works on tracks"),
        (immunity(json!({ "value": "health", "above": "effect.impact" })), "`effect.impact` works on tracks"),
        (immunity(json!({ "value": "helth", "above": 1 })), "did you mean `health`?"),
    ] {
        let files = [
            ("package", json!({ "packageId": "tags", "version": "1.0.0", "dependencies": ["standard"] })),
            ("tag-rules", json!({ "rule": rule })),
        ];
        let files = MemoryFiles::new(files.map(|(kind, file)| (format!("game/{kind}.json"), file.to_string())));
        let content = Content::open(&files, "game");
        let problems = Vec::from_iter(content.problems().iter().map(ToString::to_string)).join("\n");
        assert!(problems.contains(expected) && problems.contains("tag-rules.json"), "{problems}");
    }
}
