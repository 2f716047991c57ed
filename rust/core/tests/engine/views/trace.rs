use cardwright_core::record::{SkipReason, Trace};
use cardwright_core::{Content, EventKind, Rounding, StageScope};
use serde_json::{Value, json};

use crate::arena::{budget, card, content, fight, play};

fn trace(content: &Content, seed: u64) -> Trace {
    let mut session = fight(content, seed);
    session.submit_traced(&play(&session)).unwrap().1
}

/// A budget of 10 + 2 over three hits, each after a child and with a roll, against 3 health and then a new target.
fn flurry() -> Content {
    let mut definitions = card(json!([{
        "type": "DAMAGE", "repeat": 3, "parameters": [budget(10)], "tags": ["attack"],
        "targetLoss": { "policy": "Retarget", "retarget": "RANDOM_ENEMY" },
        "randomInputs": [{ "inputId": "luck", "chance": 0.5 }],
        "chainedEffects": [{ "type": "APPLY_STATUS", "statusId": "weak", "childTiming": "BeforeParentImpact" }] }]));
    definitions["entities"] = json!({ "hero": { "statuses": { "strength": 2 } }, "foe": { "resources": { "health": 3, "block": { "current": 1 } } } });
    content(definitions)
}

fn hash(record: &impl serde::Serialize) -> String {
    blake3::hash(&serde_json::to_vec(record).unwrap()).to_string()
}

#[test]
fn steps_form_a_hash_chain_from_the_state_before() {
    let mut session = fight(&flurry(), 1);
    let before = session.state_hash();
    let (_, mut trace) = session.submit_traced(&play(&session)).unwrap();
    assert_eq!((&trace.state_hash_before, &trace.state_hash_after), (&before, &session.state_hash()));
    assert_eq!(trace.steps.len(), 8);
    let (mut previous, mut state) = (before.clone(), before);
    for mut step in trace.steps.clone() {
        assert_eq!(step.previous_fingerprint, previous);
        assert!(step.skip_reason.is_some() || step.state_hash != state);
        previous = std::mem::take(&mut step.fingerprint);
        assert_eq!(previous, hash(&step));
        state = step.state_hash;
    }
    for mut calculation in trace.calculations.clone() {
        assert_eq!(std::mem::take(&mut calculation.quantity.calculation_fingerprint), hash(&calculation));
    }
    assert_eq!(std::mem::take(&mut trace.fingerprint), hash(&trace));
}

#[test]
fn ten_runs_give_one_trace_and_another_seed_another() {
    let first = trace(&flurry(), 1);
    (1..10).for_each(|_| assert_eq!(trace(&flurry(), 1), first));
    assert_ne!(trace(&flurry(), 2).fingerprint, first.fingerprint);
}

#[test]
fn a_budget_is_recorded_once_and_each_step_names_its_slot_even_when_the_target_is_lost() {
    let trace = trace(&flurry(), 1);
    let hits: Vec<_> = trace.steps.iter().filter(|step| step.effect == "DAMAGE").collect();
    let budgets: Vec<_> = hits.iter().map(|step| step.sequence_budgets.len()).collect();
    assert_eq!(budgets, [1, 0, 0, 0, 0]);
    let budget = &hits[0].sequence_budgets[0];
    assert_eq!(budget.total, 12.0);
    assert_eq!(budget.shares, [4.0; 3]);
    assert!(hits.iter().all(|step| step.impact_shares[0].budget_id == budget.budget_id));
    let slots: Vec<_> = hits.iter().map(|step| (step.impact_shares[0].slot, step.skip_reason)).collect();
    let lost = Some(SkipReason::TargetDefeated);
    assert_eq!(slots, [(0, None), (1, lost), (1, None), (2, lost), (2, None)]);
    let captures: Vec<_> = trace.calculations.iter().map(|calculation| calculation.capture_only).collect();
    assert_eq!((budget.calculation, captures), (0, vec![true, false, false, false]));
}

#[test]
fn a_share_carries_the_receipts_of_its_budget_and_gains_those_of_its_target() {
    let content = flurry();
    let trace = trace(&content, 1);
    let receipts = |index: usize| -> Vec<_> {
        let quantity = &trace.calculations[index].quantity;
        assert_eq!((&*quantity.unit_id, &quantity.content_revision), ("scalar", &content.revision()));
        quantity.incorporated_stages.iter().map(|stage| (&*stage.stage_id, stage.scope, &*stage.context_id)).collect()
    };
    let origin = ("origin", StageScope::Actor, "hero");
    assert_eq!(receipts(0), [origin]);
    assert_eq!(receipts(1), [origin, ("impact", StageScope::Target, "foe")]);
    assert_eq!(receipts(2), [origin, ("impact", StageScope::Target, "second")]);
    assert_eq!(json!(trace.calculations[0].checkpoints), json!({ "origin": 12.0 }));
    assert_eq!(json!(trace.calculations[1].checkpoints), json!({ "impact": 3.0 }));
}

#[test]
fn a_step_records_its_settlement_before_its_change() {
    let trace = trace(&flurry(), 1);
    let changes: Vec<_> = (trace.steps[1].records.iter())
        .filter_map(|record| match record {
            EventKind::ResourceChanged { resource, after, .. } => Some((&**resource, after.get())),
            _ => None,
        })
        .collect();
    assert_eq!(changes, [("block", 0.0), ("health", 0.0)]);
}

#[test]
fn a_shared_roll_is_recorded_in_each_step_with_one_draw_and_one_identity() {
    // The chance stream of seed 42 begins with this draw.
    let trace = trace(&flurry(), 42);
    let rolls: Vec<_> = trace.steps.iter().flat_map(|step| &step.random_inputs).collect();
    assert_eq!(rolls, [rolls[0]; 3]);
    assert_eq!((rolls[0].draw, rolls[0].success, &*rolls[0].scope), (Some(0.7768638380587397), false, "Action"));
}

#[test]
fn a_conversion_records_its_policy_and_a_signed_remainder() {
    for (conversion, rounding, value) in [
        (json!({ "rounding": "Floor" }), Rounding::Floor, 2.0),
        (json!({ "rounding": "Ceiling" }), Rounding::Ceiling, 3.0),
        (json!({ "rounding": "Round" }), Rounding::Round, 3.0),
        (json!({ "maximum": 1 }), Rounding::None, 1.0),
    ] {
        let content =
            content(card(json!([{ "type": "DAMAGE", "parameters": [{ "parameter": "Amount", "flatValue": 2.7,
            "channel": "effect_amount", "unitId": "scalar", "stageIds": ["origin"], "conversion": conversion }] }])));
        let calculation = trace(&content, 1).calculations.remove(0);
        assert_eq!(
            (calculation.unconverted_value.get(), calculation.value_policy.rounding, calculation.value.get()),
            (2.7, rounding, value)
        );
        assert_eq!(calculation.remainder, (27.0 - 10.0 * value) / 10.0);
    }
}

#[test]
fn an_account_gives_its_terms_as_data_and_translates_its_text() {
    let mut account = trace(&flurry(), 1).calculations.remove(1).account;
    let terms: Vec<_> =
        account.terms.iter().map(|term| (&*term.source_id, term.value.get(), term.after.get())).collect();
    assert_eq!(terms, [("strength", 2.0, 12.0), ("", 3.0, 4.0), ("block", 1.0, 3.0)]);
    account.localize(cardwright_core::record::Translate::new(&|text| {
        text.replace("Strength", "Força").replace("split {value} ways", "em {value}")
    }));
    assert_eq!(account.text, "10 base, +2 Força, em 3, -1 Block = 3");
}

#[test]
fn a_trace_serialises_under_the_names_that_content_uses() {
    let written: Value = serde_json::from_str(&serde_json::to_string(&trace(&flurry(), 1)).unwrap()).unwrap();
    for (pointer, expected) in [
        ("/steps/1/sequenceBudgets/0/allocation/remainderAllocation", json!("Earliest")),
        ("/steps/1/impactShares/0/value", json!(4.0)),
        ("/steps/1/randomInputs/0/inputId", json!("luck")),
        ("/steps/2/skipReason", json!("target_defeated")),
        ("/calculations/1/unconvertedValue", json!(3.0)),
        ("/calculations/1/valuePolicy/requireInteger", json!(false)),
        ("/calculations/1/remainder", json!(0.0)),
        ("/calculations/1/quantity/incorporatedStages/1/contextId", json!("foe")),
    ] {
        assert_eq!(written.pointer(pointer), Some(&expected), "{pointer}");
    }
}
