//! The odds of reward pools, and what a game sees of an offer.

use cardwright_core::{Command, Content, Session};
use serde_json::{Value, json};

use crate::arena::{card, content, fight, play};

fn stall(pool: Value, offer: Value) -> Content {
    content(json!({
        "resources": { "gold": { "persistent": true } },
        "entities": { "hero": { "resources": { "gold": 30 } } },
        "cards": { "a": { "basePrices": { "gold": 20 } }, "b": { "rarity": "Rare", "basePrices": { "gold": 100 } },
            "c": { "rarity": "Legendary" } },
        "reward-pools": { "pool": pool },
        "actions": { "open": { "actionType": "RUN", "effects": [{ "type": "OFFER", "offer": offer }] } } }))
}

fn opened(content: &Content, seed: u64) -> Session {
    let mut session = Session::start(content, "run", seed).unwrap();
    session.submit(&Command::use_action("open", [""; 0])).unwrap();
    session
}

#[test]
fn entries_and_rarities_are_drawn_in_proportion_to_their_weights() {
    for pool in [
        json!({ "entries": [{ "cardId": "a", "weight": 3 }, { "cardId": "b" }] }),
        json!({ "cards": { "rarityWeights": { "common": 6, "rare": 2 } } }),
    ] {
        let content = stall(pool, json!({ "offerId": "loot", "poolId": "pool" }));
        let drawn: Vec<_> = (0..2000).map(|seed| opened(&content, seed).offers()[0].items[0].id.clone()).collect();
        let count = |id: &str| drawn.iter().filter(|card| &***card == id).count();
        // 1,500 are expected, with a standard deviation of 19.4.
        assert!((1420..=1580).contains(&count("a")) && count("c") == 0, "{} of 2000", count("a"));
    }
}

#[test]
fn a_claim_after_a_fight_is_listed_whatever_statuses_that_fight_left() {
    let win = json!([{ "type": "APPLY_STATUS", "statusId": "weak", "target": "SELF" },
        { "type": "DAMAGE", "target": "ALL_ENEMIES", "flatValue": 10 },
        { "type": "OFFER", "offer": { "offerId": "loot", "poolId": "pool" } }]);
    let mut definitions = card(win);
    definitions["actions"] = json!({ "pray": { "condition": "!source.statuses.weak.stacks" } });
    definitions["reward-pools"] = json!({ "pool": { "entries": [{ "actionId": "pray" }] } });
    let mut session = fight(&content(definitions), 1);
    session.submit(&play(&session)).unwrap();
    let claim = Command::Claim { offer: "loot".into(), item: 0 };
    assert_eq!(session.legal_commands(), std::slice::from_ref(&claim));
    session.submit(&claim).unwrap();
}

#[test]
fn what_can_have_no_effect_is_neither_listed_nor_shown_as_available() {
    let heal = json!([{ "type": "HEAL", "flatValue": 5 }]);
    let offer = json!({ "type": "OFFER", "offer": { "offerId": "shop", "poolId": "pool" } });
    let session = opened(
        &content(json!({ "cards": {}, "reward-pools": { "pool": { "entries": [{ "actionId": "salve" }] } },
        "actions": { "open": { "actionType": "RUN", "effects": [offer] }, "salve": { "effects": heal },
            "inn": { "actionType": "RUN", "costs": [{ "resourceId": "energy", "amount": 1 }], "effects": heal } } })),
        1,
    );
    let refusals = [session.offers().remove(0).items.remove(0).refusal, session.action("inn", None).unwrap().refusal];
    assert_eq!(
        (refusals.map(|refusal| refusal.unwrap().code.as_str()), session.legal_commands()),
        (["no_effect"; 2], vec![])
    );
}

#[test]
fn a_shop_shows_its_prices_and_lists_only_what_can_be_paid_for() {
    let pool = json!({ "entries": [{ "cardId": "a" }, { "cardId": "b" }] });
    let session =
        opened(&stall(pool, json!({ "offerId": "shop", "poolId": "pool", "size": 2, "price": "list_price / 2" })), 1);
    let items = session.offers().remove(0).items;
    let [cheap, dear] = ["a", "b"].map(|id| items.iter().position(|item| &*item.id == id).unwrap());
    assert_eq!((items[cheap].price["gold"].get(), items[dear].price["gold"].get()), (10.0, 50.0));
    assert_eq!(items[dear].refusal.as_ref().unwrap().code.as_str(), "cannot_afford");
    assert_eq!(session.legal_commands(), [Command::Claim { offer: "shop".into(), item: cheap as u32 }]);
}
