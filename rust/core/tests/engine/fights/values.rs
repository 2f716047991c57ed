//! Values and chance in formulas, where a scenario cannot look: views, previews and many seeds.

use std::collections::BTreeSet;

use cardwright_core::Command;
use cardwright_core::sim::Bot;
use serde_json::json;

use crate::arena::{card, content, fight, play};
use crate::run_support::{act, answer, resource, small_game, start, submit_all};

#[test]
fn views_show_values_as_they_are_now() {
    let mut definitions = card(json!([{ "change": "values.hit", "by": 2 }, { "apply": "seed", "target": "SELF" }]));
    definitions["cards"]["test"]["values"] = json!({ "hit": 3, "rank": 9 });
    definitions["status-effects"]["seed"] =
        json!({ "description": "Size {values.size}", "values": { "size": "round + 4" } });
    let mut session = fight(&content(definitions), 1);
    let instance = session.zone("hand", None).unwrap().cards[0].instance;
    session.submit(&play(&session)).unwrap();
    let values = session.card(instance, None).unwrap().values;
    assert_eq!((values["hit"].get(), values["rank"].get()), (5.0, 9.0));
    let seed = &session.actor("hero").unwrap().statuses[0];
    assert_eq!((seed.values["size"].get(), &*seed.description), (5.0, "Size 5"));
}

#[test]
fn a_run_that_moves_to_new_content_keeps_its_changes_and_counts_over_the_new_numbers() {
    let game = |hit: i32| {
        let effects = json!([{ "block": "values.hit + 100 * history.cards_played.run" }, { "damage": 5 },
            { "change": "values.hit", "by": 3, "lifetime": "Run" }]);
        // The new names come first, so the old ones are numbered anew.
        let other = json!({ "values": { "age": 1 }, "effects": [{ "block": "history.moves.run" }] });
        small_game(json!({ "cards": { "jab": { "values": { "hit": hit }, "effects": effects },
            "aardvark": if hit > 1 { other } else { json!({}) } } }))
    };
    let mut session = start(&game(1));
    submit_all(&mut session, [Command::start_encounter("cellar"), Command::play(1, ["rat"])]);
    assert_eq!(session.migrate(&game(20), false), Ok(Default::default()));
    submit_all(&mut session, [Command::start_encounter("cellar"), Command::play(1, ["rat"])]);
    assert_eq!(resource(&session, "hero", "block"), 123.0);
}

#[test]
fn a_preview_weighs_every_outcome_of_two_dice() {
    let session = fight(&content(card(json!([{ "damage": "random(1, 6) + random(1, 6)" }]))), 1);
    let preview = session.preview(&play(&session));
    assert!(preview.exact && !preview.certain);
    // Six of the 36 throws come to 10 or more.
    assert_eq!((preview.paths, preview.actors["foe"].resources["health"].maximum.get()), (36, 8.0));
    assert!((preview.actors["foe"].defeat_chance - 6.0 / 36.0).abs() < 1e-12);
}

#[test]
fn rolled_health_takes_every_number_of_its_range_and_follows_the_seed() {
    let mut definitions = card(json!([]));
    definitions["entities"]["foe"] = json!({ "resources": { "health": "random(40, 44)" } });
    let content = content(definitions);
    let health = |seed| {
        let pool = &fight(&content, seed).actor("foe").unwrap().resources["health"];
        assert_eq!(pool.current, pool.maximum);
        pool.current.get() as i32
    };
    assert_eq!((0..100).map(health).collect::<BTreeSet<_>>(), (40..=44).collect());
    assert!((0..10).all(|seed| health(seed) == health(seed)));
}

#[test]
fn each_target_each_card_and_each_firing_rolls_anew() {
    let mut definitions = card(json!([{ "damage": "random(1, 5)", "target": "ALL_ENEMIES" },
        { "setCost": "random(0, 3)", "cards": { "zoneIds": ["hand"] } }]));
    (definitions["cards"]["a"], definitions["cards"]["b"]) = (json!({}), json!({}));
    definitions["entities"]["hero"] = json!({ "statuses": { "coin": 1 } });
    definitions["status-effects"]["coin"] =
        json!({ "triggers": [{ "on": "CardPlayed", "condition": "random(0, 1)", "effects": [{ "block": 1 }] }] });
    let content = content(definitions);
    let outcomes = (0..60).map(|seed| {
        let mut session = fight(&content, seed);
        session.submit(&play(&session)).unwrap();
        let number = |actor, resource| session.actor(actor).unwrap().resources[resource].current;
        let hand = session.zone("hand", None).unwrap().cards;
        let cost = |index: usize| session.card(hand[index].instance, None).unwrap().cost_text;
        [number("foe", "health") == number("second", "health"), cost(0) == cost(1), number("hero", "block") == 1.0]
    });
    let outcomes: Vec<_> = outcomes.collect();
    for part in 0..3 {
        assert_eq!(outcomes.iter().map(|outcome| outcome[part]).collect::<BTreeSet<_>>().len(), 2, "part {part}");
    }
}

#[test]
fn moves_are_picked_by_their_formula_weights_and_never_thrice_running() {
    let mut definitions = card(json!([]));
    definitions["actions"] = json!({ "often": {}, "seldom": {} });
    definitions["entities"]["foe"] = json!({ "values": { "zeal": 3 }, "ai": { "strategy": "Weighted",
        "moves": [{ "actionId": "often", "weight": "values.zeal * 3", "maxConsecutive": 2 }, "seldom"] } });
    let (content, mut openings) = (content(definitions), 0);
    for seed in 0..200 {
        let mut session = fight(&content, seed);
        let picks = [(); 3].map(|()| {
            let is_often = &*session.actor("foe").unwrap().intent.unwrap().action == "often";
            session.submit_silently(&Command::EndTurn).unwrap();
            is_often
        });
        assert_ne!(picks, [true; 3]);
        openings += i32::from(picks[0]);
    }
    // Nine in ten, within four standard deviations.
    assert!((163..=197).contains(&openings), "{openings}");
}

#[test]
fn a_bot_plays_the_copy_that_has_grown() {
    for grown in 1..=3 {
        let whet = json!({ "actionType": "RUN", "effects": [{ "change": "card.values.hit", "by": 4, "cards": { "pick": "Choice" } }] });
        let content = small_game(json!({ "actions": { "whet": whet },
            "cards": { "jab": { "cost": 3, "values": { "hit": 1 }, "effects": [{ "damage": "values.hit" }] } } }));
        let mut session = start(&content);
        submit_all(&mut session, [act("whet")]);
        answer(&mut session, grown as usize - 1);
        submit_all(&mut session, [Command::start_encounter("cellar")]);
        for bot in [Bot::Greedy, Bot::Search] {
            assert_eq!(session.suggest(bot, 10, 0).unwrap(), Some(Command::play(grown, ["rat"])), "{bot}");
        }
    }
}
