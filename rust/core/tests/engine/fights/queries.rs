//! A card query must not give a hidden order away. Its other rules are in `tests/scenarios/queries`.

use cardwright_core::Session;
use serde_json::{Value, json};

use crate::arena::{content, fight, play};

/// Fights that differ only in what is hidden: `test` and four `dud` in hand, and cards that cost 1 to 4 to draw.
fn twins(effect: Value) -> Vec<Session> {
    let mut cards = json!({ "test": { "tags": ["innate"], "effects": [effect] } });
    for cost in 1..=4 {
        cards[format!("dud{cost}")] = json!({ "tags": ["innate"] });
        let hit = json!({ "type": "DAMAGE", "target": "SELF", "flatValue": cost });
        cards[format!("hit{cost}")] = json!({ "cost": cost, "effects": [hit] });
    }
    let content = content(json!({ "cards": cards }));
    (1..=6).map(|seed| fight(&content, seed)).collect()
}

fn fetch(query: Value) -> Value {
    json!({ "type": "CARD_ZONE_FLOW", "cardZoneFlowId": "to-hand", "cards": query })
}

#[test]
fn taking_all_or_choosing_shows_the_same_whatever_the_order() {
    let draw = json!({ "zoneIds": ["draw"] });
    let choice = json!({ "zoneIds": ["draw"], "pick": "Choice" });
    for effect in [fetch(draw.clone()), fetch(choice), json!({ "type": "PLAY_CARD", "cards": draw })] {
        let shown = |mut session: Session| (session.submit(&play(&session)).unwrap(), session.pending_choice());
        let all: Vec<_> = twins(effect.clone()).into_iter().map(shown).collect();
        assert!(all.iter().all(|other| *other == all[0]), "{effect}");
    }
}

#[test]
fn a_pick_is_previewed_by_its_odds_and_cannot_be_taken_back() {
    for pick in ["Top", "Bottom", "Random"] {
        let query = json!({ "zoneIds": ["draw"], "pick": pick, "condition": "card.cost > 1" });
        let (mut sessions, mut outcomes) = (twins(json!({ "type": "PLAY_CARD", "cards": query })), Vec::new());
        let shown = |session: &Session| (session.preview(&play(session)), session.zone("hand", None));
        let first = shown(&sessions[0]);
        let health = &first.0.actors["hero"].resources["health"];
        assert_eq!((health.minimum.get(), health.maximum.get(), first.0.certain), (96.0, 98.0, false));
        assert!((health.mean - 97.0).abs() < 1e-4);
        for session in &mut sessions {
            assert_eq!(shown(session), first);
            outcomes.push(session.submit(&play(session)).unwrap());
            assert!(session.check_undo(false).is_err());
        }
        assert!(outcomes.iter().any(|other| *other != outcomes[0]), "the twins must differ in what is hidden");
    }
}

#[test]
fn changing_the_top_card_counts_as_seeing_it() {
    let query = json!({ "zoneIds": ["draw"], "pick": "Top" });
    for mut session in twins(json!({ "type": "MODIFY_CARD", "cards": query, "cardChange": { "addTags": ["retain"] } }))
    {
        session.submit(&play(&session)).unwrap();
        assert!(session.check_undo(false).is_err());
    }
}
