//! What one more copy of a card is worth.

use cardwright_core::Content;
use cardwright_core::sim::{Bot, CardWorth, Settings, Shard, Simulation};
use serde_json::{Value, json};

use crate::run_support::small_game;
use crate::simulation::bots::settings;

/// A fight that the starting deck wins only sometimes.
fn close_fight(starting: &[&str], more: Value) -> Content {
    let mut game = json!({
        "cards": { "jab": { "cost": 1, "effects": [{ "damage": "random(1, 6)" }] }, "junk": { "cost": 3 },
                   "axe": { "cost": 1, "tags": ["heavy"], "effects": [{ "damage": 9 }] } },
        "actions": { "bite": { "effects": [{ "damage": 4 }] } },
        "entities": { "hero": { "resources": { "health": 20 } },
                      "rat": { "resources": { "health": 30 }, "ai": { "moves": ["bite"] } } },
        "run": { "startingCards": starting } });
    for (kind, definitions) in more.as_object().unwrap() {
        definitions.as_object().unwrap().iter().for_each(|(id, definition)| game[kind][id] = definition.clone());
    }
    small_game(game)
}

fn measuring(cards: &[&str]) -> Settings {
    let mut settings = settings(Some("cellar"), Bot::Random, 1);
    settings.worth = cards.iter().map(|id| id.to_string()).collect();
    settings
}

fn worth(content: &Content, cards: &[&str], count: u64) -> Vec<CardWorth> {
    Simulation::with(content, "run", &measuring(cards)).unwrap().fights(0..count).worth()
}

#[test]
fn it_is_the_mean_difference_from_a_run_that_starts_with_the_card() {
    let plain = close_fight(&["jab"; 5], json!({}));
    let measured = worth(&plain, &["junk", "axe", "axe"], 121);
    assert_eq!(measured.iter().map(|card| (&*card.id, &*card.cost)).collect::<Vec<_>>(), [("axe", "1"), ("junk", "3")]);
    for card in measured {
        // Each seed by itself, under content that has the card written into the run.
        let richer = close_fight(&["jab", "jab", "jab", "jab", "jab", &card.id], json!({}));
        let [without, with] = [&plain, &richer].map(|content| {
            let simulation = Simulation::with(content, "run", &measuring(&[])).unwrap();
            (0..121).map(|index| simulation.fights(index..index + 1).summary()).collect::<Vec<_>>()
        });
        let gains: Vec<_> = with.iter().zip(&without).map(|(a, b)| a.mean_health - b.mean_health).collect();
        let mean = gains.iter().sum::<f64>() / 121.0;
        let variance = gains.iter().map(|gain| (gain - mean).powi(2)).sum::<f64>() / 120.0;
        // Student's t for 120 degrees of freedom.
        let reach = 1.979_93 * (variance / 121.0).sqrt();
        let (health, interval) = card.health.map(|own| (own.estimate.value, own.estimate.interval.unwrap())).unwrap();
        assert!(variance > 0.0 && (health - mean).abs() < 1e-9, "{health} is not {mean}");
        assert!((interval.low - (mean - reach)).abs() < 1e-4 && (interval.high - (mean + reach)).abs() < 1e-4);
        let wins = with.iter().zip(&without).map(|(a, b)| a.win_rate - b.win_rate).sum::<f64>();
        assert!((card.win_rate.unwrap().estimate.value - wins / 121.0).abs() < 1e-9);
        assert_eq!((mean > 0.0, card.objective), (&*card.id == "axe", None));
    }
}

#[test]
fn a_card_joins_a_group_that_takes_it_or_is_refused_with_the_reason() {
    let with_group = |maximum: u32| {
        let group = json!({ "groupId": "light", "minimum": 1, "maximum": maximum, "allowDuplicateDefinitions": true,
            "catalog": { "excludedTags": ["heavy"] }, "startingCardIds": ["jab", "jab"] });
        let policy =
            json!({ "editWindows": ["Preparation"], "revisionMigration": "RebindCompatible", "groups": [group] });
        let more = json!({ "deck-composition-policies": { "p": policy }, "run": { "modeId": "m" },
            "modes": { "m": { "extends": "standard.composed", "deckCompositionPolicyId": "p" } } });
        worth(&close_fight(&["jab"; 2], more), &["axe", "jab"], 200)
    };
    let (roomy, full) = (with_group(3), with_group(2));
    assert!(roomy[0].health.unwrap().estimate.value > 0.0 && roomy[0].refusal.is_none(), "{roomy:?}");
    assert_eq!((roomy[1].count, roomy[1].health), (0, None));
    assert_eq!(roomy[1].refusal.as_deref(), Some("no group of the deck takes it"));
    let jab = full.iter().find(|card| &*card.id == "jab").unwrap();
    assert!(jab.count == 0 && jab.refusal.as_ref().is_some_and(|reason| reason.contains("is full")), "{jab:?}");
}

#[test]
fn it_follows_the_objective_and_reports_a_rule_that_only_the_card_breaks() {
    let cards = json!({ "loot": { "tags": ["exhaust"], "effects": [{ "type": "MODIFY_RESOURCE", "target": "SELF",
        "targetResource": "gold", "flatValue": 7 }] }, "bug": { "effects": [{ "damage": "1 / owner.resources.gold.current" }] } });
    let run = json!({ "resources": { "gold": { "current": 0 } }, "objective": "owner.resources.gold.current" });
    let content = close_fight(&["jab"; 4], json!({ "cards": cards, "resources": { "gold": {} }, "run": run }));
    let mut settings = measuring(&["loot"]);
    settings.bot = Bot::Greedy;
    let loot = &Simulation::with(&content, "run", &settings).unwrap().fights(0..5).worth()[0];
    assert_eq!(loot.main_change().unwrap().estimate.value, 7.0);
    let simulation = Simulation::with(&content, "run", &measuring(&["bug"])).unwrap();
    let report = simulation.shard(0, simulation.fights(0..20)).report();
    assert!(report.has_faults() && report.summary().faulty_fights == 0 && report.summary().worth[0].fault.is_some());
}

#[test]
fn shards_add_up_and_the_plain_deck_plays_as_it_would_alone() {
    let content = close_fight(&["jab"; 5], json!({}));
    let [plain, axe, both] = [&[][..], &["axe"], &["axe", "junk"]].map(|cards| {
        let mut settings = measuring(cards);
        settings.counts_cards = true;
        Simulation::with(&content, "run", &settings).unwrap()
    });
    let carried = |simulation: &Simulation, first, end| {
        Shard::read("part", simulation.shard(first, simulation.fights(first..end)).text().as_bytes()).unwrap()
    };
    let merged = carried(&both, 4, 9).merged("part", carried(&both, 0, 4)).unwrap();
    let mut whole = both.fights(0..9).summary();
    assert_eq!(merged.report().summary(), &whole);
    assert!(carried(&both, 4, 9).merged("part", carried(&axe, 0, 4)).is_err());
    whole.worth.clear();
    assert_eq!(whole, plain.fights(0..9).summary());
}
