//! Generated flows, checked against a model that is built from their events alone.

use std::collections::BTreeMap;

use cardwright_core::{Command, Session};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::arena::{content, fight};

const ZONES: [&str; 3] = ["deep", "narrow", "mine"];
const NARROW_CAPACITY: u32 = 3;
const FLOWS: usize = 4;

/// A step of flow number `flow`. It calls only earlier flows, so nothing loops.
fn step(flow: usize) -> impl Strategy<Value = Value> {
    let operation =
        select(&["Move", "Move", "Move", "Create", "Create", "Destroy", "Shuffle", "ForEachParticipant"][..]);
    let selection = (0..8usize, 0..4u32).prop_map(|(kind, count)| match kind {
        0..4 => json!({ "strategy": (["Top", "Bottom", "Random", "Choice"][kind]), "count": count }),
        4 => json!({ "strategy": "All" }),
        5 => json!({ "strategy": "Explicit" }),
        6 => json!({ "strategy": "ByTags", "requiredTags": ["odd"], "count": count }),
        _ => json!({ "strategy": "ByDefinition", "definitionIds": ["b"], "selectAllMatches": true }),
    });
    let insertion = select(&["Bottom", "Top", "AtIndex", "RandomPosition", "ShuffleAfterInsert", "CreationOrder"][..]);
    let choices = (operation, 0..3usize, 1..3usize, selection, insertion, 0..4usize, 0..3usize, 0..flow.max(1));
    choices.prop_map(move |(operation, from, offset, selection, insertion, shortage, overflow, callee)| {
        let (callee, calls) = (format!("f{callee}"), flow > 0);
        let mut step = match operation {
            "ForEachParticipant" if calls => {
                return json!({ "operation": operation, "nestedFlowId": callee, "participants": {} });
            }
            "Shuffle" | "ForEachParticipant" => return json!({ "operation": "Shuffle", "sourceZoneId": ZONES[from] }),
            "Create" => json!({ "cardDefinitionId": (["a", "b"][shortage % 2]), "selection": { "count": offset } }),
            _ => json!({ "sourceZoneId": ZONES[from], "selection": selection }),
        };
        step["operation"] = operation.into();
        if operation != "Destroy" {
            step["targetZoneId"] = ZONES[(from + offset) % 3].into();
            step["insertion"] = json!({ "strategy": insertion, "index": (insertion == "AtIndex").then_some(1) });
        }
        if operation != "Create" && shortage > 1 && calls {
            step["moveAvailableBeforeFallback"] = (shortage == 3 && step["selection"]["count"].is_number()).into();
            (step["onInsufficient"], step["fallbackFlowId"]) =
                ("ExecuteFallbackAndRetry".into(), callee.clone().into());
        } else if operation != "Create" && shortage > 0 {
            step["onInsufficient"] = "AllowPartial".into();
        }
        if operation == "Move" && overflow > 1 && calls {
            (step["onOverflow"], step["overflowFlowId"]) = ("RedirectOverflow".into(), callee.into());
        } else if operation == "Move" && overflow > 0 {
            step["onOverflow"] = "AllowPartial".into();
        }
        step
    })
}

fn flow(index: usize) -> impl Strategy<Value = Value> {
    prop::collection::vec(step(index), 1..4).prop_map(move |mut steps| {
        steps.iter_mut().enumerate().for_each(|(id, step)| step["stepId"] = format!("s{id}").into());
        json!({ "flowId": format!("f{index}"), "allowedInvocations": ["Tool"], "steps": steps })
    })
}

fn start(flows: Vec<Value>, seed: u64) -> Session {
    let zone = |id: &str, scope: &str, capacity: Option<u32>| json!({ "zoneId": id, "ownerScope": scope, "ordering": "Ordered", "capacity": capacity, "visibility": { "contents": "All" } });
    let zones =
        [zone("deep", "RunOwner", None), zone("narrow", "Global", Some(NARROW_CAPACITY)), zone("mine", "Actor", None)];
    let definitions = json!({ "modes": { "standard": { "$override": "patch", "cardZoneSystemId": "own" } },
        "card-zone-systems": { "own": { "extends": "standard", "startingZoneId": "deep", "zones": zones, "flows": flows } },
        "cards": { "a": { "tags": ["odd"] }, "b": {}, "c": { "tags": ["odd"] }, "d": {}, "e": { "tags": ["odd"] } } });
    fight(&content(definitions), seed)
}

/// Each card's zone, by the views.
fn places(session: &Session) -> BTreeMap<u64, Value> {
    let mut places = BTreeMap::new();
    for zone in session.zones() {
        assert!(zone.capacity.is_none_or(|capacity| zone.count <= capacity), "{} is overfull", zone.id);
        for card in &zone.cards {
            assert_eq!(
                places.insert(card.instance.into(), json!(zone.id)),
                None,
                "card {} is in two places",
                card.instance
            );
        }
    }
    places
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_card_is_in_exactly_one_zone_and_a_refused_flow_changes_nothing(
        flows in (0..FLOWS).map(flow).collect::<Vec<_>>(),
        calls in prop::collection::vec((0..FLOWS, prop::collection::vec(1..8u32, 0..3)), 24),
        seed: u64,
    ) {
        let mut session = start(flows, seed);
        let mut model = places(&session);
        for (flow, cards) in calls {
            let command = match session.pending_choice() {
                Some(_) => session.legal_commands().pop().unwrap(),
                None => Command::from_json(&json!({ "type": "run_flow", "flow": format!("f{flow}"), "cards": cards, "as_tool": true })).unwrap(),
            };
            let before = session.state_hash();
            let Ok(events) = session.submit(&command) else {
                prop_assert_eq!(session.state_hash(), before);
                prop_assert_eq!(&places(&session), &model);
                continue;
            };
            for event in events.iter().map(|event| json!(event)) {
                if event["type"] == "state_reset" {
                    model = places(&session);
                } else if let Some(card) = event["card"]["instance"].as_u64() {
                    prop_assert_eq!(&model.remove(&card).unwrap_or_default(), &event["from"]);
                    model.extend((!event["to"].is_null()).then(|| (card, event["to"].clone())));
                }
            }
            prop_assert_eq!(&places(&session), &model);
        }
    }
}
