use crate::content_support::{MANIFEST, open_clean};

const JAB: &str = r#""jab": { "cost": 2, "displayName": "Удар",
  "effects": [{ "type": "DAMAGE", "flatValue": 4, "repeat": 2 }] }"#;
const WARD: &str = r#""ward": { "rarity": "Rare", "metadata": { "a": 1, "b": 2 } }"#;

fn clean() -> String {
    format!("{{\n{JAB},\n{WARD}\n}}\n")
}

fn revision(cards: impl AsRef<[u8]>) -> String {
    open_clean(&[("cards.json", cards)]).revision()
}

fn edited(from: &str, to: &str) -> String {
    assert!(clean().contains(from), "{from}");
    revision(clean().replace(from, to))
}

#[test]
fn spelling_and_layout_keep_the_revision() {
    let expected = revision(clean());
    for (from, to) in [
        (": 2", ": 2.0"),
        (": 4", ": 0.4e1"),
        (r#""flatValue": 4, "repeat": 2"#, r#""repeat": 2, "flatValue": 4"#),
        (r#""a": 1, "b": 2"#, r#""b": 2, "a": 1"#),
        ("\n", " // a note\n/* and\nanother */"),
        (" }", ", }"),
        ("flatValue", "FLATVALUE"),
        ("DAMAGE", "damage"),
        ("Rare", "rARE"),
        ("У", r"\u0423"),
        (r#""cost""#, r#""cardId": "jab", "description": null, "cost""#),
        ("\n", "\r\n"),
        ("\n", "\r"),
    ] {
        assert_eq!(edited(from, to), expected, "{to:?} for {from:?}");
    }
    assert_eq!(revision(format!("{{{WARD},{JAB}}}")), expected);
}

#[test]
fn the_split_into_files_keeps_the_revision() {
    let files = [("cards/z.json", format!("{{{JAB}}}")), ("cards/skills/a.json", format!("{{{WARD}}}"))];
    assert_eq!(open_clean(&files).revision(), revision(clean()));
}

#[test]
fn the_encoding_keeps_the_revision() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let expected = revision(clean());
    for encode in encodings {
        let save = |text: &str| encode(&text.replace('\n', "\r\n"));
        let files = [("package.json", save(MANIFEST)), ("cards.json", save(&clean()))];
        assert_eq!(open_clean(&files).revision(), expected);
    }
}

#[test]
fn a_change_of_meaning_changes_the_revision() {
    let changes =
        [(": 4", ": 5"), (": 4", ": 4.001"), ("DAMAGE", "HEAL"), ("jab", "Jab"), ("Удар", "удар"), ("\"a\"", "\"A\"")];
    let revisions = changes.iter().map(|(from, to)| edited(from, to)).chain([revision(clean())]);
    assert_eq!(revisions.collect::<std::collections::BTreeSet<_>>().len(), changes.len() + 1);
}
