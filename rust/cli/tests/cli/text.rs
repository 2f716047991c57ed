use crate::support::*;

const CARDS: (&str, &str) = ("cards.json", r#"{ "jab": { "effects": [{ "damage": 3, "repeat": 2 }] } }"#);
const ACTIONS: (&str, &str) = ("actions.json", r#"{ "curl": { "effects": [{ "block": 4 }] } }"#);

#[test]
fn every_text_is_listed_with_its_kind_and_id() {
    let (status, output) = text(folder(&[MANIFEST, CARDS, ACTIONS]), "text .");
    assert_eq!(status, 0);
    assert!(output.starts_with("actions.curl: Gain 4 Block.\ncards.jab: Deal 3 damage twice.\n"), "{output}");
    assert_says(&output, &["status-effects.strength: Attacks deal 1 more damage.\n"]);
    assert_eq!(json(folder(&[MANIFEST, CARDS]), "text .").1["texts"]["cards"]["jab"], "Deal 3 damage twice.");
}

#[test]
fn content_with_errors_has_no_texts() {
    let (status, output) = json(folder(&[MANIFEST, ("cards.json", r#"{ "jab": { "cots": 1 } }"#)]), "text .");
    assert_eq!((status, output["error"]["code"].as_str()), (1, Some("invalid_content")));
}
