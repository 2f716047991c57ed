//! A preview branches only on what can change its figures, and its work is bounded.

use allocation_counter::measure;
use cardwright_core::view::{MAX_PREVIEW_PATHS, Preview};
use cardwright_core::{Command, Session};
use cardwright_stress::package;
use serde_json::{Value, json};

use crate::arena::{fight, play};

fn flow(id: &str, count: u32) -> Value {
    json!({ "type": "CARD_ZONE_FLOW", "cardZoneFlowId": id, "cardCount": count })
}

fn hurt(formula: &str) -> Value {
    json!({ "type": "DAMAGE", "target": "SELF", "formulaValue": formula })
}

/// The hand holds `test` and four other cards, and the draw pile so many of `plain` and of `curse`.
fn game(effects: Value, plain: u32, curses: u32) -> Value {
    let counts = [("test", 1), ("held", 4), ("plain", plain), ("curse", curses)];
    let deck: Vec<_> =
        counts.iter().filter(|(_, count)| *count > 0).map(|(id, n)| json!({ "cardId": id, "count": n })).collect();
    json!({
        "cards": { "test": { "tags": ["innate"], "effects": effects }, "held": { "tags": ["innate"] },
            "plain": {}, "curse": { "tags": ["curse"] } },
        "card-queries": { "held_curses": { "zoneIds": ["hand"], "requiredTags": ["curse"] } },
        "entities": { "hero": {}, "foe": { "resources": { "health": { "max": 9999 } } } },
        "encounters": { "fight": { "enemies": ["foe"] } },
        "runs": { "run": { "playerId": "hero", "startingCards": deck } } })
}

fn start(game: Value) -> Session {
    let content = package(game);
    assert_eq!(content.problems(), []);
    fight(&content, 1)
}

fn preview(game: Value) -> Preview {
    let session = start(game);
    session.preview(&play(&session))
}

/// The preview is exact, with so many paths, and the hero loses this much: at least, at most and on average.
#[track_caller]
fn assert_loss(preview: &Preview, paths: u32, (least, most, mean): (f64, f64, f64)) {
    assert_eq!((preview.ok, preview.exact, preview.certain, preview.paths), (true, true, false, paths));
    let health = preview.actors["hero"].resources["health"];
    assert_eq!((100.0 - health.maximum.get(), 100.0 - health.minimum.get()), (least, most));
    assert!((100.0 - health.mean - mean).abs() < 1e-9, "the mean is {}, not {mean}", 100.0 - health.mean);
}

const NO_LOSS: (f64, f64, f64) = (0.0, 0.0, 0.0);

#[test]
fn chance_that_only_moves_cards_is_one_path() {
    let shuffled_in = json!({ "type": "CARD_ZONE_FLOW", "cardZoneFlowId": "add-to-draw", "cardDefinitionId": "curse",
        "cardCount": 4 });
    for effect in [flow("draw", 3), flow("discard-random", 3), shuffled_in] {
        assert_loss(&preview(game(json!([effect]), 12, 3)), 1, NO_LOSS);
    }
}

#[test]
fn a_draw_branches_on_the_tags_that_a_rule_then_asks_for() {
    let counted = game(json!([flow("draw", 3), hurt("card_count(owner, 'held_curses')")]), 12, 3);
    let mut watched = game(json!([flow("draw", 3)]), 12, 3);
    watched["entities"]["hero"]["statuses"] = json!({ "hexed": 1 });
    watched["status-effects"]["hexed"] = json!({ "triggers": [{ "on": "CardMoved", "requiredTags": ["curse"],
        "targetZoneId": "hand", "effects": [hurt("1")] }] });
    let mut biting = game(json!([flow("draw", 3)]), 12, 3);
    biting["cards"]["curse"]["components"] = json!([{ "type": "trigger", "on": "CardMoved", "thisCard": true, "targetZoneId": "hand", "effects": [hurt("1")] }]);
    for game in [counted, watched, biting] {
        // Each of three draws is a curse or not, and a curse one time in five.
        assert_loss(&preview(game), 8, (0.0, 3.0, 0.6));
    }
}

#[test]
fn a_held_cards_trigger_matters_only_once_its_boundary_comes() {
    let with_effects = |effects| {
        let mut game = game(effects, 12, 3);
        game["cards"]["curse"]["components"] =
            json!([{ "type": "trigger", "boundary": "EndActivation", "effects": [hurt("5")] }]);
        preview(game)
    };
    assert_loss(&with_effects(json!([flow("draw", 1)])), 1, NO_LOSS);
    // The next hand is then told apart too: it has up to two curses in 16 orders, or up to three in 26.
    assert_loss(&with_effects(json!([flow("draw", 1), { "type": "END_TURN" }])), 16 + 26, (0.0, 5.0, 1.0));
}

#[test]
fn copies_of_a_card_are_one_path_even_if_it_is_read() {
    let mut game = game(json!([flow("draw", 3), hurt("card_cost(owner, 'hand')")]), 15, 0);
    game["card-queries"]["hand"] = json!({ "zoneIds": ["hand"] });
    game["cards"]["plain"]["cost"] = json!(2);
    assert_loss(&preview(game), 1, (6.0, 6.0, 6.0));
}

#[test]
fn the_next_intents_branch_only_if_a_rule_reads_them() {
    let mut game = game(json!([]), 15, 0);
    game["actions"] = json!({ "growl": { "tags": ["threat"] }, "yawn": {} });
    game["entities"]["foe"]["ai"] =
        json!({ "strategy": "Weighted", "moves": ["growl", { "actionId": "yawn", "weight": 3 }] });
    game["encounters"]["fight"]["enemies"] = json!(["foe", "foe", "foe"]);
    assert_loss(&start(game.clone()).preview(&Command::EndTurn), 1, NO_LOSS);

    game["actor-queries"]["threats"] = json!({ "condition": "has_intent(candidate, 'threat')" });
    game["entities"]["hero"]["statuses"] = json!({ "timid": 1 });
    game["status-effects"]["timid"] = json!({ "triggers": [{ "boundary": "StartActivation", "condition": "round > 1",
        "effects": [hurt("actor_count(owner, 'threats')")] }] });
    assert_loss(&start(game).preview(&Command::EndTurn), 8, (0.0, 3.0, 0.75));
}

/// Discovers one of 2,000 cards, of which every fourth is a curse and weighs three times as much.
fn discovery(is_random: bool, then: &str) -> Preview {
    let choice = json!({ "kind": "Card", "poolId": "all", "random": is_random });
    let mut game =
        game(json!([{ "type": "CHOOSE", "cardZoneFlowId": "add-to-hand", "choice": choice }, hurt(then)]), 5, 0);
    let entries = (0..2000).map(|index| {
        let (id, is_curse) = (format!("card{index}"), index % 4 == 0);
        game["cards"][&id] = json!({ "tags": [if is_curse { "curse" } else { "boon" }] });
        json!({ "cardId": id, "weight": if is_curse { 3 } else { 1 } })
    });
    let pool = json!({ "entries": entries.collect::<Vec<_>>() });
    game["reward-pools"]["all"] = pool;
    preview(game)
}

#[test]
fn a_discovery_branches_only_on_what_is_then_read_of_the_card() {
    let asking = discovery(false, "1");
    assert!(asking.asks);
    assert_loss(&asking, 1, NO_LOSS);
    assert_loss(&discovery(true, "1"), 1, (1.0, 1.0, 1.0));
    assert_loss(&discovery(true, "card_count(owner, 'held_curses')"), 2, (0.0, 1.0, 0.5));
}

#[test]
fn queries_count_towards_the_cap_on_work() {
    let samples = |formula: &str| {
        let hits = json!([{ "type": "DAMAGE", "target": "RANDOM_ENEMY", "repeat": 256, "formulaValue": formula }]);
        let mut game = game(hits, 295, 0);
        game["card-queries"]["curses"] = json!({ "requiredTags": ["curse"] });
        game["encounters"]["fight"]["enemies"] = json!(["foe", "foe", "foe"]);
        let preview = preview(game);
        assert!(preview.ok && !preview.exact);
        preview.paths
    };
    assert!((16..MAX_PREVIEW_PATHS).contains(&samples("0")));
    assert_eq!(samples("card_count(owner, 'curses')"), 4);
}

/// One secret card lies face down, and `count` more in a secret pile. One of them all is `odd`.
fn game_with_secrets(count: u32, odd: Value) -> Session {
    let mut game = game(json!([{ "type": "DAMAGE", "flatValue": 1 }]), 5, 0);
    let zone = |id| json!({ "zoneId": id, "ownerScope": "Global", "ordering": "Ordered", "visibility": { "contents": "None" } });
    let create = |card, count| {
        json!({ "stepId": card, "operation": "Create", "cardDefinitionId": card,
        "targetZoneId": "stock", "selection": { "count": count } })
    };
    let steps = json!([create("plain", count), create("odd", 1),
        { "stepId": "mix", "operation": "Shuffle", "sourceZoneId": "stock" },
        { "stepId": "deal", "operation": "Move", "sourceZoneId": "stock", "targetZoneId": "facedown" }]);
    game["cards"]["odd"] = odd;
    game["card-zone-systems"]["table"] = json!({ "extends": "standard", "zones": [zone("stock"), zone("facedown")],
        "flows": [{ "flowId": "setup", "triggers": ["encounter.started"], "allowedInvocations": ["Boundary"], "steps": steps }] });
    game["modes"]["table"] = json!({ "extends": "standard", "cardZoneSystemId": "table" });
    game["runs"]["run"]["modeId"] = json!("table");
    start(game)
}

#[test]
fn a_preview_that_reads_no_secret_card_takes_work_in_proportion_to_them() {
    let trap = json!({ "components": [{ "type": "trigger", "on": "Defeat", "zoneIds": ["facedown"], "effects": [hurt("9")] }] });
    for odd in [json!({}), trap] {
        let [few, many] = [100, 1000].map(|count| {
            let session = game_with_secrets(count, odd.clone());
            let command = play(&session);
            measure(|| assert!(session.preview(&command).certain)).bytes_total
        });
        assert!(many < 12 * few, "{few} bytes, then {many}");
    }
}

#[test]
fn one_secret_trap_among_hundreds_of_cards_makes_a_preview_uncertain() {
    let trap = json!({ "components": [{ "type": "trigger", "on": "CardPlayed", "zoneIds": ["facedown"], "effects": [hurt("9")] }] });
    let session = game_with_secrets(300, trap);
    let preview = session.preview(&play(&session));
    assert_eq!((preview.ok, preview.exact, preview.certain), (true, false, false));
}
