//! What a screen that names no id is told: pictures, and what each resource and zone is for.

use cardwright_core::package::DiskFiles;
use cardwright_core::view::LayoutView;
use cardwright_core::{Content, Session, Store};

use crate::content_support::open_clean;
use crate::support::repository_path;

fn layout_of(package: &str, run: &str) -> LayoutView {
    Session::start(&Content::open(&DiskFiles, &repository_path(package)), run, 1).unwrap().layout()
}

/// As `id role`, sorted.
fn roles(layout: &LayoutView) -> [String; 2] {
    let resources: Vec<_> = layout.resources.iter().map(|resource| (&resource.id, resource.role)).collect();
    [resources, layout.zones.iter().map(|zone| (&zone.id, zone.role)).collect()].map(|mut roles| {
        roles.sort();
        roles.iter().map(|(id, role)| format!("{id} {role}")).collect::<Vec<_>>().join(", ")
    })
}

#[test]
fn a_deckbuilder_has_the_usual_parts() {
    let layout = layout_of("content/demo", "crossing");
    let resources = "block guard, energy cost, health health, pearls lasting";
    assert_eq!(roles(&layout), [resources, "collection deck, discard discard, draw draw, exhaust discard, hand hand"]);
    assert!(layout.has_enemies && layout.flows.is_empty());
}

#[test]
fn the_score_game_has_no_energy_and_a_hand_that_plays_no_card() {
    let layout = layout_of("content/score", "score");
    let resources = "block guard, coins lasting, discards cost, health health, plays cost, points other";
    let zones = "charms table, collection deck, discard discard, draw draw, exhaust discard, hand hand, played table";
    assert_eq!(roles(&layout), [resources, zones]);
    let mut flows: Vec<_> = layout.flows.iter().map(|flow| (&*flow.id, flow.zone.as_deref(), flow.reorders)).collect();
    flows.sort();
    assert_eq!(flows, [("arrange", Some("charms"), true), ("sell", Some("charms"), false)]);
    assert!(!layout.has_enemies);
}

#[test]
fn art_comes_before_an_icon_path_and_the_metadata() {
    let content = open_clean(&[
        (
            "cards.json",
            r#"{ "new": { "art": "a.png", "metadata": { "art": "b.png" },
                   "effects": [{ "block": "values.n" }], "upgrade": { "values": { "n": 2 } }, "values": { "n": 1 } },
                 "old": { "metadata": { "art": "b.png" } }, "odd": { "metadata": { "art": 7 } } }"#,
        ),
        ("relics.json", r#"{ "new": { "art": "a.png", "iconPath": "c.png" }, "old": { "iconPath": "c.png" } }"#),
        ("entities.json", r#"{ "rat": { "art": "rat.png" }, "dog": {} }"#),
        ("encounters.json", r#"{ "den": { "art": "den.png", "enemies": ["rat"], "allies": ["dog"] } }"#),
    ]);
    let cards = ["new", "old", "odd"].map(|id| content.describe_card(id).unwrap().art);
    assert_eq!(cards, [Some("a.png".into()), Some("b.png".into()), None]);
    assert_eq!(content.describe_upgraded_card("new", &["new+"]).unwrap().art, cards[0]);
    let relics = ["new", "old"].map(|id| content.describe_status(Store::Relic, id).unwrap().art);
    assert_eq!(relics, [Some("a.png".into()), Some("c.png".into())]);
    let den = content.describe_encounter("den").unwrap();
    assert_eq!((den.art, den.enemies.len()), (Some("den.png".into()), 1));
    assert_eq!(den.enemies[0].art.as_deref(), Some("rat.png"));
}

#[test]
fn a_card_tells_its_type_and_what_its_numbers_are_about() {
    let cards =
        r#"{ "dart": { "tags": ["attack", "exhaust", "plain"], "effects": [{ "block": 2 }, { "apply": "poison" }] } }"#;
    let dart = open_clean(&[("cards.json", cards)]).describe_card("dart").unwrap();
    assert_eq!(dart.labels.iter().map(|label| &*label.name).collect::<Vec<_>>(), ["Attack"]);
    let subjects: Vec<_> = dart.description.numbers.iter().map(|number| number.subject.as_deref()).collect();
    assert_eq!(subjects, [Some("block"), Some("poison")]);
}
