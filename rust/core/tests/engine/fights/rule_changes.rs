//! Changes to what the player sees, and to offers. Scenario files cover the other rules.

use std::collections::BTreeSet;

use cardwright_core::{Command, Content, ErrorCode, Session};
use serde_json::{Value, json};

use crate::arena::{card, content, fight, play};

/// The innate card `test` gains a relic with these `rules`. Nine others fill the hand and the draw pile.
fn gaining(rules: Value) -> Value {
    let mut all = card(json!([{ "type": "GAIN_RELIC", "relicId": "eye" }]));
    all["cards"]["test"]["tags"] = json!(["innate"]);
    (0..9).for_each(|index| all["cards"][format!("dud{index}")] = json!({}));
    all["relics"]["eye"] = json!({ "description": "Sees.", "rules": rules });
    all
}

fn ids(session: &Session, zone: &str) -> Vec<u32> {
    session.zone(zone, None).unwrap().cards.iter().map(|card| card.instance).collect()
}

#[test]
fn an_order_that_is_shown_is_the_order_of_the_draw_and_cannot_be_taken_back() {
    let content = content(gaining(json!({ "shows_order.draw": { "set": 1 } })));
    for seed in 0..8 {
        let mut session = fight(&content, seed);
        assert!(!session.zone("draw", None).unwrap().shows_order);
        session.submit(&play(&session)).unwrap();
        assert!(session.zone("draw", None).unwrap().shows_order);
        assert_eq!(session.check_undo(false).unwrap_err().code, ErrorCode::AlreadyRevealed);
        let shown = ids(&session, "draw");
        session.submit(&Command::EndTurn).unwrap();
        assert_eq!(ids(&session, "hand"), shown);
    }
}

#[test]
fn a_secret_pile_is_shown_while_the_relic_is_held() {
    let mut all = gaining(json!({ "shows_contents.draw": { "set": 1 } }));
    let draw = json!({ "zoneId": "draw", "ownerScope": "RunOwner", "ordering": "Ordered", "visibility": { "contents": "None" } });
    all["card-zone-systems"]["blind"] = json!({ "extends": "standard", "zones": [draw] });
    all["modes"]["blind"] = json!({ "extends": "standard", "cardZoneSystemId": "blind" });
    all["runs"]["run"]["modeId"] = json!("blind");
    let mut session = fight(&content(all), 1);
    assert_eq!(ids(&session, "draw").len(), 0);
    session.submit(&play(&session)).unwrap();
    assert_eq!(ids(&session, "draw").len(), 5);
    assert!(!session.zone("draw", None).unwrap().shows_order);
}

#[test]
fn a_hidden_pile_is_named_by_no_view_and_no_event() {
    let mut session = fight(
        &content(gaining(json!({ "shows_contents.draw": { "set": 0 }, "shows_contents.discard": { "set": 0 } }))),
        1,
    );
    session.submit(&play(&session)).unwrap();
    assert_eq!((ids(&session, "draw"), ids(&session, "discard")), (vec![], vec![]));
    session.submit(&Command::EndTurn).unwrap();
    let events = json!(session.submit(&Command::EndTurn).unwrap());
    let reshuffled: Vec<_> = events.as_array().unwrap().iter().filter(|event| event["from"] == "discard").collect();
    assert!(reshuffled.len() == 10 && reshuffled.iter().all(|event| event["card"].is_null()));
}

fn fogged() -> Content {
    let mut all = card(json!([{ "type": "ACT_NOW" }]));
    let hit = |amount| json!({ "effects": [{ "type": "DAMAGE", "flatValue": amount }] });
    all["actions"] = json!({ "nip": hit(1), "bite": hit(9) });
    all["status-effects"]["fog"] = json!({ "description": "Hides.", "rules": { "shows_intent": { "set": 0 } } });
    let ai = json!({ "strategy": "Weighted", "moves": ["nip", "bite"] });
    all["entities"] =
        json!({ "foe": { "ai": ai, "statuses": { "fog": 1 } }, "second": { "ai": { "moves": ["nip"] } } });
    content(all)
}

#[test]
fn no_view_event_or_preview_tells_of_a_hidden_intent() {
    let (content, mut told, mut outcomes) = (fogged(), BTreeSet::new(), BTreeSet::new());
    for seed in 0..16 {
        let mut session = Session::start(&content, "run", seed).unwrap();
        let events = session.submit(&Command::start_encounter("fight")).unwrap();
        assert!(session.actor("foe").unwrap().intent.is_none() && session.actor("second").unwrap().intent.is_some());
        let preview = session.preview(&play(&session));
        assert!(!preview.certain);
        told.insert(json!([events, session.actors(), preview]).to_string());
        session.submit(&play(&session)).unwrap();
        outcomes.insert(json!(session.actor("hero").unwrap().resources).to_string());
    }
    assert_eq!((told.len(), outcomes.len()), (1, 2));
}

#[test]
fn a_relic_changes_the_size_and_the_prices_of_an_offer() {
    let priced = json!({ "basePrices": { "energy": 5 } });
    let offer = json!({ "offerId": "shop", "poolId": "stock", "size": 1, "price": "list_price" });
    let content = content(json!({
        "cards": { "a": priced, "b": priced, "c": priced },
        "relics": { "pass": { "description": "Helps.", "rules": { "choices.stock": { "add": 1 }, "price.stock": { "multiply": 0.5 } } } },
        "reward-pools": { "stock": { "entries": [{ "cardId": "a" }, { "cardId": "b" }, { "cardId": "c" }] } },
        "actions": { "open": { "actionType": "RUN",
            "effects": [{ "type": "GAIN_RELIC", "relicId": "pass" }, { "type": "OFFER", "offer": offer }] } } }));
    let mut session = Session::start(&content, "run", 0).unwrap();
    session.submit(&Command::use_action("open", [""; 0])).unwrap();
    let prices: Vec<_> = session.offers()[0].items.iter().map(|item| json!(item.price)).collect();
    assert_eq!(prices, [json!({ "energy": 2.0 }), json!({ "energy": 2.0 })]);
}
