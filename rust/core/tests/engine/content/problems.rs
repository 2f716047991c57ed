use cardwright_core::Problem;

use crate::content_support::open;

/// `»` stands before each fault, and is taken out of the file.
const FILES: [(&str, &str); 5] = [
    (
        "cards/attacks.json",
        r#"{
  "jab": { »"cots": 1, "effects": [{ "type": "DAMAGE", "formulaValue": »"2 * (3 +" }] },
  "twice": { "cost": 1, »"Cost": 2 },
  /* заклятие */ "hex": { "effects": [
    { "type": "APPLY_STATUS", "statusId": »"vulnerabel" },
    { "type": "APPLY_STATUS", "statusId": "weak", "statusStacks": »2.5 },
    { "type": »"DAMGE" },
    { "type": "HEAL", "flatValue": 1, "targetResource": »"helth" } ] },
  "dig": { "effects": [{ "type": "CARD_ZONE_FLOW", "cardZoneFlowId": »"drwa" }] },
  "never": { "effects": [{ "type": "DAMAGE", "flatValue": 1, "chance": 0, "chainedEffects": [
    { "type": "DAMAGE", "formulaValue": »"source.statuses.strenght.stacks" } ] }] }
}"#,
    ),
    ("cards/more.json", "{\r\n\t»\"jab\": {},\r\n\t\"luck\": { \"rarity\": »\"Rar\" }\r\n}"),
    ("encounters.json", r#"{ "cellar": { "enemies": ["rat", »"ratt"] }, "void": »{} }"#),
    ("entities.json", r#"{ "hero": {}, "rat": { "ai": { "moves": [»"gnaw"] } } }"#),
    ("runs.json", r#"{ "run": { "playerId": "hero", "startingCards": ["hex", »"jabb"] } }"#),
];

/// In the order of the marks.
const EXPECTED: [(&str, &str, Option<&str>); 15] = [
    ("unknown_field", "$.jab.cots", Some("cost")),
    ("invalid_formula", "$.jab.effects[0].formulaValue", None),
    ("duplicate_key", "$.twice.Cost", None),
    ("unknown_reference", "$.hex.effects[0].statusId", Some("vulnerable")),
    ("wrong_type", "$.hex.effects[1].statusStacks", None),
    ("unknown_value", "$.hex.effects[2].type", Some("DAMAGE")),
    ("unknown_reference", "$.hex.effects[3].targetResource", Some("health")),
    ("unknown_reference", "$.dig.effects[0].cardZoneFlowId", Some("draw")),
    ("invalid_formula", "$.never.effects[0].chainedEffects[0].formulaValue", Some("strength")),
    ("duplicate_id", "$.jab", None),
    ("unknown_value", "$.luck.rarity", Some("Rare")),
    ("unknown_reference", "$.cellar.enemies[1]", Some("rat")),
    ("missing_field", "$.void", None),
    ("unknown_reference", "$.rat.ai.moves[0]", None),
    ("unknown_reference", "$.run.startingCards[1]", Some("jab")),
];

fn marks(name: &str, text: &str) -> Vec<String> {
    let in_line = |(index, line): (usize, &str)| {
        let columns = line.chars().enumerate().filter(|(_, c)| *c == '»').enumerate();
        columns.map(|(before, (at, _))| format!("game/{name}:{}:{}", index + 1, at - before + 1)).collect::<Vec<_>>()
    };
    text.lines().enumerate().flat_map(in_line).collect()
}

fn describe(Problem { file, line, column, code, path, suggestion, .. }: &Problem) -> String {
    format!("{file}:{line}:{column} {code} {path} {suggestion:?}")
}

#[test]
fn every_fault_in_a_package_is_reported_at_once_at_its_place() {
    let content = open(&FILES.map(|(name, text)| (name, text.replace('»', ""))));
    let places: Vec<_> = FILES.iter().flat_map(|(name, text)| marks(name, text)).collect();
    assert_eq!(places.len(), EXPECTED.len());
    let expected =
        places.iter().zip(EXPECTED).map(|(place, (code, path, hint))| format!("{place} {code} {path} {hint:?}"));
    let (expected, actual): (Vec<_>, Vec<_>) = (expected.collect(), content.problems().iter().map(describe).collect());
    assert!(actual == expected, "found:\n{}\nexpected:\n{}", actual.join("\n"), expected.join("\n"));
    assert!(!content.is_valid());
}

#[test]
fn a_file_that_is_not_json_hides_no_other_fault_and_invents_none() {
    let content = open(&[
        ("cards.json", "{ \"jab\": { \"cost\": 1\n  \"tags\": [] } }"),
        ("entities.json", r#"{ "hero": { "resorces": {} } }"#),
        ("runs.json", r#"{ "run": { "playerId": "hero", "startingCards": ["jab"] } }"#),
    ]);
    let found: Vec<_> = content.problems().iter().map(|problem| (problem.file.as_str(), problem.code)).collect();
    assert_eq!(found, [("game/cards.json", "invalid_json"), ("game/entities.json", "unknown_field")]);
}

#[test]
fn a_slip_from_pasting_or_exporting_is_named_with_its_cure() {
    for (text, advice) in [
        ("```json\n{}\n```", "Markdown fence"),
        ("# cards\n{}", "start a comment with //"),
        ("{ “jab”: {} }", "straight quotes"),
        ("{\n<<<<<<< HEAD\n}", "merge conflict"),
        ("{}\0\0", "invisible control character"),
        ("{}\n\u{1a}", "invisible control character"),
        (r#"{ "jab": { "cost": NaN } }"#, "write a finite number"),
        (r#"{ "jab": { "cost": -Infinity } }"#, "write a finite number"),
    ] {
        let content = open(&[("cards.json", text)]);
        assert!(matches!(content.problems(), [only] if only.message.contains(advice)), "{text}: {content:?}");
    }
}

#[test]
fn no_number_of_warnings_refuses_content_or_hides_an_error() {
    let cards = |last: &str| {
        format!(r#"{{ "a": {{ "description": "{}" }}, "z": {{ "cost": "{last}" }} }}"#, unknown_placeholders(3000))
    };
    let notes: Vec<_> = (0..3000).map(|index| (format!("notes/{index}.json"), "{}".to_owned())).collect();
    let with = |cards: String| {
        let notes = notes.iter().map(|(name, text)| (name.as_str(), text.clone()));
        open(&notes.chain([("cards.json", cards)]).collect::<Vec<_>>())
    };
    let sound = with(cards("1 + 1"));
    assert!(sound.is_valid() && sound.describe_card("z").is_ok());
    let count = |code| sound.problems().iter().filter(|problem| problem.code == code).count();
    assert_eq!(["unread_file", "unknown_placeholder", "too_many_problems"].map(count), [500, 500, 2]);

    let faulty = with(cards("1 +"));
    let errors: Vec<_> =
        faulty.problems().iter().filter(|problem| problem.is_error()).map(|problem| problem.code).collect();
    assert_eq!(errors, ["invalid_formula"]);
}

fn unknown_placeholders(count: usize) -> String {
    (0..count).map(|index| format!("{{no_{index}}}")).collect()
}
