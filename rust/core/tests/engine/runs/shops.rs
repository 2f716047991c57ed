//! Odds, slots, prices, restocking, selling and potions.

use std::collections::BTreeSet;

use cardwright_core::{Command, Content, ErrorCode, Session};
use serde_json::{Value, json};

use super::voyage::{unchecked_voyage, voyage};
use crate::run_support::*;

/// The shop has this `offer` over its id.
fn shop_of(offer: Value, edit: impl FnOnce(&mut Value)) -> Content {
    voyage(|all| {
        all["actions"]["shop"]["effects"][0]["offer"] = offer;
        all["actions"]["shop"]["effects"][0]["offer"]["offerId"] = json!("shop");
        edit(all);
    })
}

fn visit(content: &Content, seed: u64) -> Session {
    let mut session = Session::start(content, "run", seed).unwrap();
    submit_all(&mut session, [act("shop")]);
    session
}

fn items(session: &Session) -> Vec<(String, f64)> {
    let price = |item: &cardwright_core::view::OfferItemView| item.price.values().map(|amount| amount.get()).sum();
    session.offers()[0].items.iter().map(|item| (item.id.to_string(), price(item))).collect()
}

fn claim(item: u32) -> Command {
    Command::Claim { offer: "shop".into(), item }
}

#[test]
fn rarity_odds_ignore_how_many_cards_a_rarity_has() {
    let content = shop_of(json!({ "poolId": "cards" }), |all| {
        all["reward-pools"]["cards"] = json!({ "cards": {}, "rarityOdds": { "common": 1, "rare": 1 } });
    });
    let rares = (0..600).filter(|seed| items(&visit(&content, *seed))[0].0 == "maul").count();
    assert!(rares.abs_diff(300) < 40, "{rares}");
}

/// With 9 for common and 9 more for rare after each miss, a rare never comes first, and comes second half the time.
#[test]
fn pity_grows_with_each_miss_and_ends_with_a_hit() {
    let content = shop_of(json!({ "poolId": "cards" }), |all| {
        all["reward-pools"]["cards"] = json!({ "cards": {}, "rarityOdds": { "common": 9 }, "pity": { "rare": 9 } });
    });
    let mut seconds = 0usize;
    for seed in 0..300 {
        let mut session = visit(&content, seed);
        let mut is_rare = vec![items(&session)[0].0 == "maul"];
        for _ in 0..2 {
            submit_all(&mut session, [act("shop")]);
            is_rare.push(items(&session)[0].0 == "maul");
        }
        assert!(!is_rare[0] && is_rare[1..] != [true, true]);
        seconds += usize::from(is_rare[1]);
    }
    assert!(seconds.abs_diff(150) < 30, "{seconds}");
}

#[test]
fn slots_keep_their_order_and_share_nothing_and_prices_vary_within_their_spread() {
    let slots = json!([{ "poolId": "potions" }, { "poolId": "cards", "size": 2 }, { "poolId": "cards", "size": 2 }]);
    let content =
        shop_of(json!({ "slots": slots, "price": "list_price * 10", "priceSpread": 0.1, "sales": 1 }), |_| ());
    let mut prices = BTreeSet::new();
    for seed in 0..100 {
        let session = visit(&content, seed);
        let (items, shown) = (items(&session), session.offers().remove(0).items);
        assert_eq!(
            (&*items[0].0, items.iter().map(|item| &item.0).collect::<BTreeSet<_>>().len(), items.len()),
            ("smoke", 4, 4)
        );
        assert_eq!(shown.iter().filter(|item| item.is_on_sale).count(), 1);
        for ((_, price), item) in items.iter().zip(&shown).skip(1) {
            assert!(price.fract() == 0.0 && if item.is_on_sale { 45.0..=55.0 } else { 90.0..=110.0 }.contains(price));
            prices.insert(*price as u32);
        }
    }
    assert!(prices.len() > 25, "{prices:?}");
}

#[test]
fn a_relic_bought_in_the_shop_cuts_its_prices_and_has_it_restock() {
    let slots = json!([{ "poolId": "badge" }, { "poolId": "cards" }]);
    let content =
        shop_of(json!({ "slots": slots, "price": "list_price", "restocks": "owner.relics.badge.stacks" }), |all| {
            all["relics"]["badge"] =
                json!({ "basePrices": { "gold": 30 }, "rules": { "price": { "multiply": 0.75 } } });
            all["reward-pools"]["badge"] = json!({ "relics": {}, "excludeOwned": true });
        });
    let (mut with, mut without) = (visit(&content, 1), visit(&content, 1));
    submit_all(&mut without, [claim(1)]);
    assert_refused(&mut without, &claim(1), ErrorCode::OfferUnavailable);
    submit_all(&mut with, [claim(0)]);
    assert_eq!(items(&with)[1].1, 7.0);
    submit_all(&mut with, [claim(1), claim(1), claim(1)]);
    assert_eq!((resource(&with, "hero", "gold"), instances(&with, "collection").len()), (90.0 - 30.0 - 21.0, 5));
}

#[test]
fn cards_and_relics_are_sold_for_the_shops_share() {
    let mut session = visit(&shop_of(json!({ "poolId": "cards", "buys": "list_price / 2" }), |_| ()), 1);
    let sales: Vec<_> = session.offers()[0].sales.iter().map(|sale| json!([sale.id, sale.card, sale.price])).collect();
    assert_eq!(
        json!(sales),
        json!([["jab", 1, { "gold": 5.0 }], ["jab", 2, { "gold": 5.0 }], ["smoke", 0, { "gold": 2.0 }]])
    );
    let [card, relic] = [
        json!({ "type": "sell", "offer": "shop", "card": 2 }),
        json!({ "type": "sell", "offer": "shop", "relic": "smoke" }),
    ]
    .map(command);
    submit_all(&mut session, [card.clone(), relic.clone()]);
    assert_eq!((resource(&session, "hero", "gold"), instances(&session, "collection")), (97.0, vec![1]));
    assert_refused(&mut session, &card, ErrorCode::UnknownId);
    assert_refused(&mut session, &relic, ErrorCode::ActionUnavailable);
    let mut session = visit(&shop_of(json!({ "poolId": "cards" }), |_| ()), 1);
    assert_refused(&mut session, &card, ErrorCode::OfferUnavailable);
}

#[test]
fn a_forgotten_price_and_a_potion_without_words_are_reported_where_they_are_written() {
    let content = unchecked_voyage(|all| {
        all["cards"]["maul"]["basePrices"] = json!({});
        all["relics"]["smoke"]["use"] = json!({ "condition": "course.can_escape", "effects": [{ "escape": true }] });
    });
    let found: BTreeSet<_> = content.problems().iter().map(|problem| (problem.code, &*problem.path)).collect();
    assert_eq!(found, [("free_item", "$.cards"), ("needs_description", "$.smoke")].into());
}

#[test]
fn potions_fill_their_slots() {
    let content = shop_of(json!({ "poolId": "potions", "price": "list_price", "restocks": true }), |all| {
        let gain = json!({ "type": "GAIN_RELIC", "relicId": "smoke" });
        all["actions"]["gift"] = json!({ "actionType": "RUN", "effects": [gain, gain, gain] });
    });
    let held = |session: &Session| session.actor("hero").unwrap().statuses[0].stacks;
    let mut session = visit(&content, 1);
    submit_all(&mut session, [claim(0), claim(0)]);
    assert_refused(&mut session, &claim(0), ErrorCode::OfferUnavailable);
    submit_all(&mut session, [Command::DiscardRelic { relic: "smoke".into() }]);
    assert_eq!((held(&session), session.run_view().slots["belt"]), (2, 3));
    submit_all(&mut session, [act("gift")]);
    assert_eq!(held(&session), 3);
}

#[test]
fn a_shop_that_a_fight_opens_sells_into_that_fight() {
    let content = voyage(|all| {
        let offer = json!({ "offerId": "shop", "poolId": "cards", "price": "list_price", "restocks": true,
            "duringFight": true, "cardZoneFlowId": "add-to-hand" });
        all["actions"]["shop"]["effects"] = json!([]);
        all["relics"]["market"] =
            json!({ "triggers": [{ "boundary": "StartEncounter", "effects": [{ "type": "OFFER", "offer": offer }] }] });
        all["runs"]["run"]["startingRelics"] = json!(["market"]);
    });
    let mut session = start(&content);
    submit_all(&mut session, [Command::start_encounter("attic")]);
    assert!(session.legal_commands().contains(&claim(0)));
    session = reloaded(&session);
    submit_all(&mut session, [claim(0)]);
    assert_eq!((instances(&session, "hand"), resource(&session, "hero", "gold")), (vec![1, 2, 3], 80.0));
    submit_all(&mut session, [Command::play(3, ["bat"])]);
    assert_eq!(session.offers(), []);
}
