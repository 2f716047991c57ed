//! What zones show, and to whom.

use cardwright_core::{Command, Session};
use serde_json::{Value, json};

use crate::arena::{content, fight, play};

/// The pile `vault` starts as `c`, `b`, `a` from the top. The card `test` moves its first card to `target`.
fn vault(zone: Value, target: &str) -> Session {
    let mut vault = json!({ "zoneId": "vault", "ownerScope": "RunOwner", "ordering": "Ordered" });
    vault.as_object_mut().unwrap().extend(zone.as_object().unwrap().clone());
    let insertion = json!({ "strategy": if vault["ordering"] == "Ordered" { "Top" } else { "Bottom" } });
    let stock = ["a", "b", "c"].map(|card| {
        json!({ "stepId": card, "operation": "Create", "cardDefinitionId": card, "targetZoneId": "vault",
            "targetOwner": if vault["ownerScope"] == "Actor" { "Explicit" } else { "FlowOwner" },
            "targetOwnerId": (vault["ownerScope"] == "Actor").then_some("foe"), "insertion": insertion })
    });
    let definitions = json!({
        "modes": { "standard": { "$override": "patch", "cardZoneSystemId": "own" } },
        "card-zone-systems": { "own": { "extends": "standard",
            "zones": [vault,
                { "zoneId": "void", "ownerScope": "Global", "ordering": "Unordered", "visibility": { "contents": "None" } }],
            "flows": [
                { "flowId": "stock", "triggers": ["encounter.started"], "allowedInvocations": ["Boundary"], "steps": stock },
                { "flowId": "take", "allowedInvocations": ["Effect"], "steps": [{ "stepId": "take", "operation": "Move",
                    "sourceZoneId": "vault", "targetZoneId": target, "selection": { "strategy": "First" } }] }] } },
        "cards": { "a": {}, "b": {}, "c": {}, "test": { "effects": [
            { "type": "CARD_ZONE_FLOW", "cardZoneFlowId": "take" },
            { "type": "CARD_ZONE_FLOW", "cardZoneFlowId": "discard" }] } } });
    fight(&content(definitions), 1)
}

fn listed(zones: Vec<cardwright_core::view::ZoneView>) -> String {
    let vault = zones.into_iter().find(|zone| &*zone.id == "vault" && zone.count == 3).unwrap();
    vault.cards.iter().map(|card| &*card.id).collect()
}

#[test]
fn views_show_contents_and_order_only_as_the_zone_allows() {
    for (scope, contents, order, to_player, to_tool) in [
        ("RunOwner", "Owner", "Visible", "cba", "cba"),
        ("RunOwner", "Owner", "Hidden", "abc", "abc"),
        ("RunOwner", "Owner", "ToolCapability", "abc", "cba"),
        ("RunOwner", "None", "Visible", "", ""),
        ("RunOwner", "ToolCapability", "Visible", "", "cba"),
        ("Actor", "Owner", "Visible", "", "cba"),
        ("Actor", "All", "Visible", "cba", "cba"),
        ("Global", "Owner", "Hidden", "abc", "abc"),
    ] {
        let session =
            vault(json!({ "ownerScope": scope, "visibility": { "contents": contents, "order": order } }), "hand");
        let seen = (listed(session.zones()), listed(session.inspect_zones()));
        assert_eq!(seen, (to_player.into(), to_tool.into()), "{scope} {contents} {order}");
        // The hero's own four cards come first, so this is the vault's `a`.
        assert_eq!(session.card(5, None).is_ok(), !to_player.is_empty());
    }
}

#[test]
fn an_event_names_a_card_only_if_one_of_its_zones_can_be_seen() {
    for (target, card) in [("void", Value::Null), ("hand", json!("c"))] {
        let mut session = vault(json!({ "visibility": { "contents": "None" } }), target);
        let events = session.submit(&play(&session)).unwrap();
        let moved = events.iter().map(|event| json!(event)).find(|event| event["from"] == "vault").unwrap();
        assert_eq!(moved["card"]["id"], card);
    }
}

#[test]
fn a_card_from_a_secret_pile_is_revealed_even_if_the_pile_has_no_order() {
    let mut session = vault(json!({ "ordering": "Unordered", "visibility": { "contents": "None" } }), "hand");
    let preview = session.preview(&play(&session));
    assert!(preview.ok && !preview.certain && preview.events.is_empty());
    session.submit(&play(&session)).unwrap();
    assert_eq!(session.submit(&Command::Cancel).unwrap_err().code.as_str(), "already_revealed");
}

#[test]
fn a_step_that_changes_nothing_leaves_no_event() {
    let flow = json!({ "flowId": "idle", "allowedInvocations": ["Tool"], "steps": [
        { "stepId": "move", "operation": "Move", "sourceZoneId": "exhaust", "targetZoneId": "hand", "selection": { "strategy": "All" } },
        { "stepId": "shuffle", "operation": "Shuffle", "sourceZoneId": "hand" },
        { "stepId": "reorder", "operation": "Reorder", "sourceZoneId": "hand", "selection": { "strategy": "Explicit", "instanceIds": [1] } },
        { "stepId": "create", "operation": "Create", "cardDefinitionId": "test", "targetZoneId": "hand",
            "selection": { "count": 0 }, "insertion": { "strategy": "CreationOrder" } }] });
    let definitions = json!({ "modes": { "standard": { "$override": "patch", "cardZoneSystemId": "own" } }, "cards": { "test": {} },
        "card-zone-systems": { "own": { "extends": "standard", "flows": [flow] } } });
    let command = Command::from_json(&json!({ "type": "run_flow", "flow": "idle", "as_tool": true })).unwrap();
    assert_eq!(fight(&content(definitions), 1).submit(&command).unwrap(), []);
}
