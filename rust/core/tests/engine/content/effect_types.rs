//! An effect has the fields of its own type, and no others.

use cardwright_core::{Content, Problem};
use serde_json::{Value, json};

use crate::content_support::open;

fn with_card(card: Value) -> Content {
    open(&[("cards.json", json!({ "jab": card }).to_string())])
}

fn only_problem(card: Value) -> Problem {
    let content = with_card(card);
    let [problem] = content.problems() else { panic!("{content:?}") };
    problem.clone()
}

#[test]
fn a_field_of_another_type_is_refused_with_the_types_that_have_it() {
    let problem = only_problem(json!({ "effects": [{ "type": "heal", "StatusId": "weak" }] }));
    assert_eq!((problem.code, problem.path.as_str()), ("unused_field", "$.jab.effects[0].StatusId"));
    assert_eq!(problem.message, "`statusId` means nothing to HEAL; it is a field of APPLY_STATUS, REMOVE_STATUS");
}

#[test]
fn an_effect_without_a_type_is_damage() {
    for effect in [json!({ "flatValue": 3 }), json!({ "type": null, "flatValue": 3 })] {
        let card = with_card(json!({ "effects": [effect] })).describe_card("jab").unwrap();
        assert_eq!(card.description.text, "Deal 3 damage.");
    }
    let problem = only_problem(json!({ "effects": [{ "relicId": "anchor" }] }));
    assert!(problem.message.starts_with("`relicId` means nothing to DAMAGE"), "{problem}");
}

#[test]
fn an_unknown_field_lists_only_the_fields_of_the_type() {
    let problem = only_problem(json!({ "effects": [{ "type": "APPLY_STATUS", "statusId": "weak", "zzz": 1 }] }));
    let lists = |field| problem.message.contains(field);
    assert_eq!(problem.code, "unknown_field");
    assert_eq!(["statusStacks", "flatValue", "relicId"].map(lists), [true, false, false]);
}

#[test]
fn a_misspelt_type_hides_no_fault_of_a_common_field_and_invents_none() {
    let content = with_card(json!({ "effects": [{ "type": "APLY_STATUS", "statusId": "weak", "chance": 2 }] }));
    let codes: Vec<_> = content.problems().iter().map(|problem| problem.code).collect();
    assert_eq!(codes, ["out_of_range", "unknown_value"]);
}

#[test]
fn the_empty_fields_of_other_types_that_a_serialiser_writes_are_accepted() {
    let effect = json!({ "flatValue": 3, "statusId": null, "payloadBindings": [], "replacesInSlot": false });
    let content = with_card(json!({ "effects": [effect] }));
    assert_eq!(content.problems(), []);
    // The revision is the hash of this, so only the null may go, and the type is not filled in.
    let kept = json!({ "effects": [{ "flatValue": 3, "payloadBindings": [], "replacesInSlot": false }] });
    assert_eq!(content.definition("cards", "jab"), Some(&kept));
}

#[test]
fn an_upgrade_cannot_give_an_effect_a_number_of_another_type() {
    let patch = json!({ "type": "effect_numeric", "componentId": "0", "attribute": "StatusStacks", "value": 2 });
    let problem = only_problem(json!({ "effects": [{ "flatValue": 3 }], "upgrade": { "patches": [patch] } }));
    assert!(problem.message.ends_with("`statusStacks` means nothing to DAMAGE"), "{problem}");
}
