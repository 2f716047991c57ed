//! Generated text, its keywords, plurals and the keys for translators.

use std::cell::RefCell;
use std::collections::BTreeSet;

use cardwright_core::package::DiskFiles;
use cardwright_core::record::{Plural, Translate};
use cardwright_core::view::Description;
use cardwright_core::{Command, Content, Session, Store};
use serde_json::{Value, json};

use crate::content_support::{assert_plays, open, open_clean};
use crate::support::repository_path;

fn examples() -> Content {
    let content = Content::open(&DiskFiles, &repository_path("tests/text"));
    assert_eq!(content.problems(), []);
    content
}

fn with_card(card: Value) -> Content {
    open(&[("cards.json", json!({ "test": card }).to_string())])
}

fn translated(content: &Content, card: &str, translate: Translate) -> Description {
    let mut description = content.describe_card(card).unwrap().description;
    description.localize(translate);
    description
}

#[test]
fn every_example_reads_as_it_expects() {
    let (content, mut wrong, mut count) = (examples(), Vec::new(), 0);
    for (kind, store) in [("cards", None), ("status-effects", Some(Store::Status)), ("relics", Some(Store::Relic))] {
        for id in content.ids(kind) {
            let Some(expected) = content.definition(kind, id).unwrap()["metadata"]["text"].as_str() else { continue };
            let text = match store {
                None => content.describe_card(id).unwrap().description.text,
                Some(store) => content.describe_status(store, id).unwrap().description,
            };
            wrong.extend((text != expected).then(|| format!("{id}: {text}\n  expected {expected}")));
            count += 1;
        }
    }
    assert!(wrong.is_empty() && count > 80, "{}", wrong.join("\n"));
}

#[test]
fn what_has_no_words_is_admitted_in_the_text_and_is_a_warning() {
    for (effect, text, cause) in [
        (json!({ "block": 3, "condition": "sqrt(round) > 2" }), "If a certain condition is met, gain 3 Block.", "sqrt"),
        (json!({ "block": "pow(2, round + 2)" }), "Gain some Block.", "pow(2"),
        (json!({ "block": 3, "repeat": "round % 2" }), "Gain 3 Block a varying number of times.", "round % 2"),
        (
            json!({ "upgrade": { "condition": "card.cost % 2" } }),
            "Upgrade all suitable cards in your deck.",
            "card query",
        ),
        (
            json!({ "damage": 3, "targets": { "orderBy": "sqrt(round)", "count": 2 } }),
            "Deal 3 damage to certain targets.",
            "actor query",
        ),
    ] {
        let content = with_card(json!({ "effects": [effect] }));
        assert_eq!(content.describe_card("test").unwrap().description.text, text);
        let [problem] = content.problems() else { panic!("{:?}", content.problems()) };
        assert_eq!((problem.code, problem.is_error(), &*problem.path), ("needs_description", false, "$.test"));
        assert!(problem.message.contains(cause), "{}", problem.message);
        assert_eq!(with_card(json!({ "description": "Mine.", "effects": [effect] })).problems(), []);
    }
}

#[test]
fn a_status_that_another_rule_names_is_not_spelled_out() {
    let status = json!({ "hum": { "displayName": "Hum", "tags": ["buff"],
        "triggers": [{ "on": "CardPlayed", "effects": [{ "block": "stacks" }] }] } });
    for (amount, text) in
        [(json!(1), "Whenever you play a card, gain 2 Block."), (json!("owner.statuses.hum.stacks"), "Gain 2 Hum.")]
    {
        let cards = json!({ "sing": { "effects": [{ "apply": "hum", "stacks": 2 }] }, "shout": { "effects": [{ "damage": amount }] } });
        let content = open_clean(&[("cards.json", cards.to_string()), ("status-effects.json", status.to_string())]);
        assert_eq!(content.describe_card("sing").unwrap().description.text, text);
    }
}

#[test]
fn in_a_fight_a_varying_amount_is_followed_by_what_it_comes_to() {
    let cards = r#"{ "shove": { "tags": ["attack"], "effects": [{ "damage": "owner.resources.block.current" }] },
        "darts": { "tags": ["attack"], "effects": [{ "damage": 4, "repeat": "owner.zones.hand.count" }] } }"#;
    let scenario = json!({
        "actors": { "hero": { "resources": { "block": 7 }, "statuses": { "strength": 2 }, "hand": ["shove", "darts"] }, "rat": {} },
        "steps": [
            { "expectText": { "card": "shove", "text": "Deal damage equal to your Block (9)." } },
            { "expectText": { "card": "darts", "text": "Deal 6 damage for each card in your hand (1 time)." } } ] });
    assert_plays(&[("cards.json", cards)], scenario);
}

#[test]
fn an_amount_that_rests_on_a_choice_is_not_followed_by_a_number() {
    let cards = r#"{ "offer": { "select": { "from": "hand", "count": 1 }, "effects": [{ "block": "count(selection)" }] },
        "sift": { "effects": [{ "discard": 1, "chainedEffects": [{ "block": "3 * parent.cards" }] }] } }"#;
    let scenario = json!({ "actors": { "hero": { "hand": ["offer", "sift"] }, "rat": {} }, "steps": [
        { "expectText": { "card": "offer", "text": "Select a card in your hand. Gain 1 Block for each selected card." } },
        { "expectText": { "card": "sift", "text": "Discard 1 card. Gain 3 Block for each card affected." } } ] });
    assert_plays(&[("cards.json", cards)], scenario);
}

#[test]
fn an_enemys_intent_and_statuses_speak_of_it_and_not_of_you() {
    let content = open_clean(&[
        (
            "status-effects.json",
            r#"{ "rot": { "triggers": [{ "boundary": "EndActivation", "effects": [{ "damage": "stacks" }] }] } }"#,
        ),
        (
            "actions.json",
            r#"{ "ram": { "effects": [{ "block": 4 }, { "damage": "owner.resources.block.current" }, { "loseHealth": 2 }] } }"#,
        ),
        (
            "entities.json",
            r#"{ "hero": { "statuses": { "rot": 2 } }, "rat": { "statuses": { "rot": 3 }, "ai": { "moves": ["ram"] } } }"#,
        ),
        ("encounters.json", r#"{ "cellar": { "enemies": ["rat"] } }"#),
        ("runs.json", r#"{ "game": { "playerId": "hero" } }"#),
    ]);
    let mut session = Session::start(&content, "game", 1).unwrap();
    session.submit(&Command::start_encounter("cellar")).unwrap();
    let (hero, rat) = (session.actor("hero").unwrap(), session.actor("rat").unwrap());
    assert_eq!(hero.statuses[0].description, "At the end of your turn, take 2 damage.");
    assert_eq!(rat.statuses[0].description, "At the end of its turn, it takes 3 damage.");
    let intent = rat.intent.unwrap().description.text;
    assert_eq!(intent, "Gain 4 Block. Deal damage equal to its Block (4). It loses 2 Health.");
}

#[test]
fn a_move_tells_whose_piles_it_concerns_and_whether_it_may_be_declined() {
    let zone =
        |id, scope| json!({ "zoneId": id, "ownerScope": scope, "ordering": "Ordered", "allowsCardPlay": id == "hand" });
    let zones = [zone("draw", "Actor"), zone("hand", "Actor"), zone("discard", "Actor"), zone("market", "Global")];
    let sell = json!({ "flowId": "to-market", "allowedInvocations": ["Effect"], "steps": [
        { "stepId": "move", "operation": "Move", "targetZoneId": "market", "selection": { "strategy": "Explicit" } } ] });
    let system = json!({ "table": { "extends": "standard", "flowOwnerBinding": "ActiveActor", "zones": zones, "flows": [sell] } });
    let modes = json!({ "table": { "extends": "standard", "cardZoneSystemId": "table" } });
    let one = |from| json!({ "from": from, "pick": "Choice" });
    let keep = json!({ "move": { "from": "THIS", "pick": "Choice", "minimum": 0 }, "to": "top" });
    let options = json!([{ "label": "Yes", "effects": [{ "discard": 1, "chainedEffects": [{ "block": 2, "condition": "parent.cards" }] }] },
        { "label": "No", "effects": [] }]);
    let watch = |subject| json!({ "triggers": [{ "on": "CardMoved", "sourceZoneId": "market", "subject": subject, "effects": [{ "block": 1 }] }] });
    let effect = |effect| json!({ "effects": [effect] });
    for (card, text) in [
        (effect(keep), "You may put this card on top of your draw pile."),
        (
            effect(json!({ "move": one("market"), "to": "discard" })),
            "Put a card from the market into your discard pile.",
        ),
        (effect(json!({ "move": one("hand"), "to": "market" })), "Put a card from your hand into the market."),
        (
            effect(json!({ "move": one("hand"), "to": "top", "target": "TARGET" })),
            "Put a card from the enemy's hand on top of the enemy's draw pile.",
        ),
        (effect(json!({ "draw": 1, "target": "ALL_ENEMIES" })), "Have each enemy draw 1 card."),
        (
            effect(json!({ "discard": "max(0, target.zones.hand.count - 3)", "target": "ALL_ENEMIES" })),
            "Have each enemy discard enough cards to have 3 in its hand.",
        ),
        (
            effect(json!({ "move": { "from": "hand", "pick": "Choice", "count": 99, "minimum": 0 }, "to": "discard" })),
            "Discard any number of cards from your hand.",
        ),
        (
            effect(json!({ "type": "CHOOSE", "choice": { "kind": "Option", "options": options } })),
            "You may discard 1 card and if you do, gain 2 Block.",
        ),
        (
            effect(json!({ "draw": 1, "repeat": 5, "condition": "count(hand) < 7" })),
            "Draw 1 card 5 times, each time only if you have fewer than 7 cards in your hand.",
        ),
        (watch("Self"), "While this card is in your hand, whenever a card leaves the market for you, gain 1 Block."),
        (watch("Anyone"), "While this card is in your hand, whenever a card leaves the market, gain 1 Block."),
    ] {
        let files = [
            ("cards.json", json!({ "test": card })),
            ("card-zone-systems.json", system.clone()),
            ("modes.json", modes.clone()),
        ];
        let content = open_clean(&files.map(|(name, file)| (name, file.to_string())));
        assert_eq!(content.describe_card("test").unwrap().description.text, text);
    }
}

#[test]
fn a_tooltip_explains_keywords_and_statuses_and_what_those_mention() {
    let content = examples();
    let explained = |card| {
        let keywords = translated(&content, card, Translate::NONE.with_keywords()).keywords;
        keywords.iter().map(|keyword| format!("{} {}", keyword.kind, keyword.id)).collect::<Vec<_>>()
    };
    assert_eq!(explained("follow"), ["status weak", "status poison"]);
    assert_eq!(explained("keywords"), ["keyword ethereal", "keyword exhaust", "keyword innate"]);
    assert_eq!(explained("own_keyword"), ["keyword brittle", "keyword exhaust"]);
    assert_eq!(explained("grow"), ["status strength"]);
    assert_eq!(explained("sweep"), [""; 0]);
    let poison = &translated(&content, "maybe", Translate::NONE.with_keywords()).keywords[0];
    assert_eq!(
        (&*poison.name, &*poison.description),
        ("Poison", "Loses 2 Health as its turn starts. Then one stack goes.")
    );
    assert_eq!(translated(&content, "maybe", Translate::NONE).keywords, []);
}

#[test]
fn a_plural_agrees_with_its_number_by_the_rule_of_the_language() {
    let description = "Draw {0} {0:plural:card|cards}, {1} {1:plural:coin|coins}. {{0}} {9:plural:a|b}";
    let content = with_card(json!({ "description": description, "effects": [{ "draw": 1 }, { "draw": 22 }] }));
    assert_eq!(translated(&content, "test", Translate::NONE).text, "Draw 1 card, 22 coins. {1} {9:plural:a|b}");
    assert_eq!(content.problems().iter().map(|problem| problem.code).collect::<Vec<_>>(), ["unknown_placeholder"]);

    let polish = |_: &str| "{1} {1:plural:moneta|monety|monet}, {0} {0:plural:card|cards}".to_owned();
    let rule = |plural: Plural| match (plural.is_translated, plural.count % 10) {
        (false, _) => format!("<{}>", plural.in_english()),
        (true, 2..=4) => plural.form(1).to_owned(),
        (true, _) => plural.form(2).to_owned(),
    };
    assert_eq!(translated(&content, "test", Translate::new(&polish).with_plurals(&rule)).text, "22 monety, 1 <card>");
}

#[test]
fn a_translation_can_reorder_nested_phrases_and_the_spans_follow() {
    let german = |key: &str| {
        match key {
            "At the start of your turn" | "at the start of your turn" => "zu Beginn deines Zuges",
            "{moment}, {effect}" => "{effect}, und zwar {moment}",
            "Gain {amount} {name}" => "Erhalte {name} ×{amount}",
            "Strength" => "Stärke",
            other => other,
        }
        .to_owned()
    };
    let description = translated(&examples(), "grow", Translate::new(&german));
    assert_eq!(description.text, "Erhalte Stärke ×2, und zwar zu Beginn deines Zuges.");
    assert_eq!(description.spans.iter().map(|span| (span.start, span.length)).collect::<Vec<_>>(), [(16, 1)]);
}

#[test]
fn every_key_that_a_view_asks_for_is_listed_for_translators() {
    let (content, asked) = (examples(), RefCell::new(BTreeSet::new()));
    let note = |key: &str| {
        asked.borrow_mut().insert(key.to_owned());
        key.to_owned()
    };
    let translate = Translate::new(&note).with_keywords();
    content.ids("cards").into_iter().for_each(|id| content.describe_card(id).unwrap().localize(translate));
    for (kind, store) in [("status-effects", Store::Status), ("relics", Store::Relic)] {
        content.ids(kind).into_iter().for_each(|id| content.describe_status(store, id).unwrap().localize(translate));
    }
    let (asked, listed) = (asked.into_inner(), content.translatable_texts().unwrap());
    assert_eq!(asked.difference(&listed).filter(|key| !key.is_empty()).collect::<Vec<_>>(), [""; 0]);
    assert!(asked.contains("Deal {amount} damage to {target}"));
}
