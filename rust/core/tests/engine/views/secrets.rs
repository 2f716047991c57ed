//! Neither a bot nor a preview sees which card was dealt face down.

use cardwright_core::sim::Bot;
use cardwright_core::{Command, Content, Session};
use serde_json::{Value, json};

use crate::run_support::*;
use crate::simulation::bots::{settings, summary};

const DIG: u32 = 1;
const JAB: u32 = 3;

/// The hero has one turn. `flip` wins half the time, and `dig` wins if the `winner` was dealt from a stock of two.
fn table(stock_scope: &str, asks_first: bool) -> Content {
    let kill = |chance: f64| json!({ "type": "DAMAGE", "flatValue": 99, "chance": chance });
    let zone = |id, scope| json!({ "zoneId": id, "ownerScope": scope, "ordering": "Ordered", "visibility": { "contents": "None" } });
    let create = |id| json!({ "stepId": id, "operation": "Create", "cardDefinitionId": id, "targetZoneId": "stock", "targetOwner": stock_scope });
    let steps = json!([
        create("winner"),
        create("dud"),
        { "stepId": "mix", "operation": "Shuffle", "sourceZoneId": "stock", "sourceOwner": stock_scope },
        { "stepId": "deal", "operation": "Move", "sourceZoneId": "stock", "sourceOwner": stock_scope,
            "targetZoneId": "facedown", "targetOwner": "RunOwner" },
    ]);
    let setup = json!({ "flowId": "setup", "triggers": ["encounter.started"], "allowedInvocations": ["Boundary"], "steps": steps });
    let mut dig = vec![json!({ "type": "DAMAGE", "flatValue": 99, "condition": "card_count(owner, 'winners') > 0" })];
    if asks_first {
        let options = ["Left", "Right"].map(|label| json!({ "label": label, "effects": [] }));
        dig.insert(
            0,
            json!({ "type": "CHOOSE", "target": "SELF", "choice": { "kind": "Option", "options": options } }),
        );
    }
    variant("expedition", |all| {
        let zones = [zone("stock", stock_scope), zone("facedown", "RunOwner")];
        all["card-zone-systems"] = json!({ "table": { "extends": "standard", "zones": zones, "flows": [setup] } });
        all["modes"] = json!({ "table": { "extends": "standard", "cardZoneSystemId": "table" } });
        all["card-queries"] = json!({ "winners": { "zoneIds": ["facedown"], "definitionIds": ["winner"] } });
        let cards: [(&str, Value); 5] = [
            ("dig", json!({ "cost": 3, "effects": dig })),
            ("flip", json!({ "cost": 3, "effects": [kill(0.5)] })),
            ("jab", json!({ "cost": 3, "effects": [{ "type": "DAMAGE", "flatValue": 1 }] })),
            ("winner", json!({})),
            ("dud", json!({})),
        ];
        cards.into_iter().for_each(|(id, card)| all["cards"][id] = card);
        all["runs"]["run"] = json!({ "playerId": "hero", "modeId": "table", "startingCards": ["dig", "flip", "jab"] });
        all["entities"]["hero"]["resources"]["health"] = json!(1);
        all["entities"]["wolf"]["ai"] = json!({ "moves": ["bite"] });
    })
}

#[test]
fn no_bot_wins_more_often_than_the_best_blind_choice() {
    for (scope, bot) in [("Global", Bot::Search), ("Global", Bot::Greedy), ("RunOwner", Bot::Search)] {
        // Whoever saw the card would win three times in four.
        let win_rate = summary(&table(scope, false), &settings(Some("wolf"), bot, 2), 400).win_rate;
        assert!(win_rate < 0.57, "{bot}, {scope}: {win_rate}");
    }
}

#[test]
fn a_preview_gives_the_odds_of_a_secret_card_and_stays_certain_where_none_matters() {
    for (scope, asks_first) in [("Global", false), ("RunOwner", false), ("Global", true)] {
        let (content, mut wins) = (table(scope, asks_first), 0);
        for seed in 0..8 {
            let mut session = Session::start(&content, "run", seed).unwrap();
            submit_all(&mut session, [Command::start_encounter("wolf")]);
            let play = |card: u32| Command::play(card, ["wolf"]);
            assert!(session.preview(&play(JAB)).certain);
            let mut dig = play(DIG);
            if asks_first {
                submit_all(&mut session, [std::mem::replace(&mut dig, Command::Pick { pick: 0 })]);
            }
            let preview = session.preview(&dig);
            assert_eq!((preview.victory_chance, preview.certain), (0.5, false), "{scope}, {asks_first}, {seed}");
            submit_all(&mut session, [dig]);
            wins += u32::from(session.submit(&Command::EndTurn).is_err());
        }
        assert!((1..8).contains(&wins), "both cards must have been dealt");
    }
}
