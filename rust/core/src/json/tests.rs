use std::collections::BTreeMap;

use proptest::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Step::{Field, Index};
use super::*;
use crate::problem::nearest;

#[derive(Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub(crate) struct Card {
    pub(crate) cost: u8,
    #[schemars(range(min = 0, max = 1))]
    chance: Option<f32>,
    weight: f32,
    seed: u64,
    offset: i32,
    name: Option<String>,
    rarity: Option<Rarity>,
    pub(crate) effects: Vec<Effect>,
    stats: BTreeMap<String, i32>,
    upgrade: Option<Box<Card>>,
    pair: Option<(u8, bool)>,
    metadata: Value,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
enum Rarity {
    Common,
    /// Documented, which changes the schema's form.
    #[serde(rename = "veryRare")]
    Rare,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE", rename_all_fields = "camelCase")]
pub(crate) enum Effect {
    Damage {
        flat_value: Amount,
    },
    /// A newtype variant.
    ApplyStatus(Status),
    Repeat {
        effects: Vec<Effect>,
    },
    Pass,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Status {
    status_id: String,
    #[serde(flatten)]
    shared: Shared,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
struct Shared {
    stacks: Option<u32>,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Amount {
    Flag(bool),
    Number(f32),
    Formula(String),
    Sum(Vec<Amount>),
    Long { expression: String },
}

const SAMPLE: &str = r#"{ "$schema": "x", // a comment
  "COST": 2.0, "chance": null, "weight": null, "seed": 18446744073709551615.0, "name": "Удар \u00e9😀", "rarity": "VERYRARE",
  "effects": [ { "Type": "damage", "flatvalue": [true, 1e0, "x", { "Expression": "y" }] }, /* another */
    { "type": "Repeat", "effects": [{ "type": "apply_status", "STATUSID": "Weak", "Stacks": 2e0 }, { "type": "pass" },] } ],
  "stats": { "a": 1, "A": 2 }, "upgrade": { "Cost": 1 }, "metadata": { "Key": [null, 0.5], "key": null },
}"#;

fn card(text: &str) -> Read<Card> {
    read("card.json", text.as_bytes())
}

fn faults(text: &str) -> Vec<String> {
    let line = |p: &Problem| format!("{} {} {}", p.code, p.path, p.suggestion.as_deref().unwrap_or("-"));
    card(text).problems.iter().map(line).collect()
}

#[test]
fn a_file_as_people_write_it_reads_like_a_clean_one() {
    let clean = json!({
        "cost": 2, "seed": u64::MAX, "name": "Удар é😀", "rarity": "veryRare",
        "effects": [
            { "type": "DAMAGE", "flatValue": [true, 1, "x", { "expression": "y" }] },
            { "type": "REPEAT", "effects": [{ "type": "APPLY_STATUS", "statusId": "Weak", "stacks": 2 }, { "type": "PASS" }] },
        ],
        "stats": { "a": 1, "A": 2 }, "upgrade": { "cost": 1 }, "metadata": { "Key": [null, 0.5], "key": null },
    });
    let read = card(SAMPLE);
    assert_eq!(read.problems, []);
    assert_eq!(read.value, Some(serde_json::from_value(clean).unwrap()));
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn every_encoding_and_line_ending_gives_the_same_text() {
    for ending in ["\n", "\r\n", "\r"] {
        let text = SAMPLE.replace('\n', ending);
        let marked = format!("\u{FEFF}{text}");
        for bytes in [utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), marked.into(), text.into()] {
            assert_eq!(decode_or_explain(&bytes).as_deref(), Ok(SAMPLE));
        }
    }
}

#[test]
fn bytes_that_are_not_text_are_refused_with_their_place_and_cause() {
    for (bytes, place, cause) in [
        (&b"{\r\n\"\xD0\xA3caf\xE9\""[..], (2, 6), "not valid UTF-8"),
        (b"\xFF\xFE{\0}", (1, 2), "not valid UTF-16"),
        (b"\xFF\xFE{\0\0\xD8", (1, 2), "not valid UTF-16"),
        (b"\xFF\xFE\0\0{\0\0\0", (1, 1), "UTF-32"),
        (&utf16(SAMPLE, u16::to_le_bytes), (1, 2), "UTF-16 without a byte-order mark, save it as UTF-8"),
        (&utf16(SAMPLE, u16::to_be_bytes), (1, 1), "UTF-16 without a byte-order mark, save it as UTF-8"),
        (b"{}\n\0", (2, 1), "zero byte"),
    ] {
        let problem = &read::<Card>("card.json", bytes).problems[0];
        assert_eq!((problem.code, (problem.line, problem.column)), ("invalid_encoding", place));
        assert!(problem.message.contains(cause), "{problem}");
    }
}

#[test]
fn a_syntax_error_gives_its_place_its_path_and_what_to_do() {
    for (text, place, path, message) in [
        ("{\"a\": [1,\n  2 3]}", (2, 5), "$.a[1]", "expected `,` or `]`, but found `3`"),
        ("{\"a\": 1 // one\n \"b\": 2}", (2, 2), "$.a", "expected `,` or `}`, but found `\"b\"`"),
        ("{\"a\": {\"b\" 1}}", (1, 12), "$.a.b", "expected `:`, but found `1`"),
        ("{\"a\": 1, b: 2}", (1, 10), "$", "expected a name in double quotes, or `}`, but found `b`"),
        ("{\"a\": [{}}", (1, 10), "$.a[0]", "expected `]`, but found `}`"),
        ("{\"a\": {}\n", (2, 1), "$.a", "expected `}`, but found the end of the file"),
        ("{\"a\": ", (1, 7), "$.a", "expected a value, but found the end of the file"),
        ("{} {}", (1, 4), "$", "expected the end of the file, but found `{`"),
        ("{\"a\": \"b,\n\"c\": 1}", (1, 7), "$.a", "lacks its closing quote"),
        ("[0, NaN]", (1, 5), "$[1]", "write a finite number"),
        ("{“a”: 1}", (1, 2), "$", "use straight quotes"),
        ("```json\n{}\n```", (1, 1), "$", "remove the Markdown fence"),
        ("// nothing\n", (2, 1), "$", "the file is empty"),
    ] {
        let problem = &read::<Value>("f", text.as_bytes()).problems[0];
        assert_eq!(((problem.line, problem.column), &*problem.path), (place, path), "{text}");
        assert!(problem.code == "invalid_json" && problem.message.contains(message), "{problem}");
    }
}

#[test]
fn the_limit_counts_values_and_not_keys_or_comments() {
    let parse_within =
        |values| parse("f", br#"{"a": [1, "b"], /* c */ "d": {}}"#, &mut Limits { values, ..Limits::file() });
    assert!(parse_within(5).is_ok());
    assert_eq!(parse_within(4).unwrap_err().code, "file_too_large");
}

#[test]
fn only_comments_and_trailing_commas_extend_json() {
    let values =
        ["'a'", "0x1", "+1", ".5", "1.", "01", "NaN", "{a:1}", "[1 2]", "[,]", "[1,,]", "[1}", "\"a\nb\"", "\"\\x41\""];
    for text in values.into_iter().chain(["", "{} {}", "{\"a\" 1}", "[", "/* open", "“a”", "\"\\ud800\""]) {
        let codes: Vec<_> = read::<Value>("f", text.as_bytes()).problems.iter().map(|p| p.code).collect();
        assert_eq!(codes, ["invalid_json"], "{text}");
    }
}

#[test]
fn every_problem_is_reported_at_once() {
    let text = r#"{ "cots": 1, "rarity": "comon", "name": 3, "weight": 1, "Weight": 2, "stats": { "a.b": 1, "a.b": 2 },
        "effects": [{ "type": "DAMGE" }, {}, { "type": "DAMAGE" }, { "type": "APPLY_STATUS", "statusid_": "x" },
                    { "type": "DAMAGE", "flatValue": null }, { "type": "PASS", "colour": 1 }] }"#;
    let expected = [
        "unknown_field $.cots cost",
        "unknown_value $.rarity Common",
        "wrong_type $.name -",
        "duplicate_key $.Weight -",
        "duplicate_key $.stats[\"a.b\"] -",
        "unknown_value $.effects[0].type DAMAGE",
        "missing_field $.effects[1] -",
        "missing_field $.effects[2] -",
        "unknown_field $.effects[3].statusid_ statusId",
        "wrong_type $.effects[4].flatValue -",
        "unknown_field $.effects[5].colour -",
    ];
    assert_eq!(faults(text), expected);
    assert_eq!(card(text).value.unwrap().effects, [Effect::Pass]);
}

#[test]
fn numbers_must_fit_their_type_and_range() {
    let too_far = [("cost", "256"), ("cost", "-1"), ("offset", "2147483648"), ("seed", "18446744073709551616")];
    for (field, number) in too_far.into_iter().chain([("weight", "-1e309"), ("chance", "1.01"), ("metadata", "1e999")])
    {
        assert_eq!(faults(&format!(r#"{{"{field}": {number}}}"#)), [format!("out_of_range $.{field} -")]);
    }
    assert!(faults(r#"{"cost": 255, "offset": -2147483648, "weight": 3.4028235e38, "chance": 1}"#).is_empty());
    assert_eq!(
        card(r#"{"cost": 2.5}"#).problems[0].to_string(),
        "card.json:1:10: error[wrong_type]: `cost` must be a whole number, not 2.5 (at $.cost)"
    );
}

#[test]
fn what_only_serde_refuses_is_still_reported() {
    assert_eq!(faults(r#"{"pair": [true, 1]}"#), ["invalid_value $ -"]);
    assert_eq!(faults(r#"{"pair": [1]}"#), ["out_of_range $.pair -"]);
}

#[test]
fn later_problems_find_their_place_past_dropped_elements() {
    let origin =
        card("{\"name\": \"я\", \"Effects\": [7,\n{\"type\": \"APPLY_STATUS\", \"statusId\": \"яд\", \"stacks\": 1}]}")
            .origin
            .unwrap();
    let place = |field| {
        let problem = origin.child(Field("effects")).problem(&[Index(0), Field(field)], "x", String::new());
        (problem.line, problem.column, problem.path)
    };
    assert_eq!(place("stacks"), (2, 54, "$.Effects[1].stacks".to_owned()));
    assert_eq!(place("absent"), (2, 1, "$.Effects[1].absent".to_owned()));
    assert_eq!(origin.keys().collect::<Vec<_>>(), ["name", "Effects"]);
}

#[test]
fn a_rendered_problem_marks_the_fault_even_far_along_a_line() {
    let text = card("{\n  \"cots\": 1\n}").problems[0].render();
    for part in [
        "error[unknown_field]",
        "--> card.json:2:3\n  |\n2 |",
        "2 |   \"cots\": 1",
        "|   ^^^^^^ $.cots",
        "did you mean `cost`?",
    ] {
        assert!(text.contains(part), "{text}");
    }
    let far = card(&format!(r#"{{"name":"{}","cots":1}}"#, "я".repeat(5000))).problems[0].render();
    assert!(far.contains("card.json:1:5012") && far.len() < 1000, "{far}");
}

#[test]
fn only_near_misses_are_suggested() {
    assert_eq!(nearest("status_effects", ["cards", "status-effects"]), Some("status-effects"));
    assert_eq!(nearest("удра", ["удар", "щит"]), Some("удар"));
    assert_eq!(nearest("art", ["cards", "runs"]), None);
    assert_eq!(nearest("x", ["y"]), None);
}

#[test]
fn the_deepest_allowed_file_fits_a_small_stack_and_a_deeper_one_is_refused() {
    let nest =
        |open: &str, core: &str, close: &str, times| format!("{}{core}{}", open.repeat(times), close.repeat(times));
    let run = move || {
        let effects = nest(r#"[{"type":"REPEAT","effects":"#, "[]", "}]", MAX_DEPTH / 2 - 1);
        assert!(faults(&format!(r#"{{"effects":{effects}}}"#)).is_empty());
        assert!(faults(&nest(r#"{"upgrade":"#, "{}", "}", MAX_DEPTH - 1)).is_empty());
        assert!(faults(&nest(r#"{"metadata":"#, "{}", "}", MAX_DEPTH - 1)).is_empty());
        assert_eq!(card(&nest("[", "", "]", MAX_DEPTH + 1)).problems[0].code, "nested_too_deep");
        assert_eq!(card(&"{\"a\":".repeat(100_000)).problems[0].code, "nested_too_deep");
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn size_and_the_number_of_problems_are_limited() {
    assert_eq!(card(&" ".repeat(MAX_FILE_BYTES + 1)).problems[0].code, "file_too_large");
    assert_eq!(card(&format!("[{}]", "0,".repeat(MAX_VALUES))).problems[0].code, "file_too_large");
    let problems = card(&format!(r#"{{"effects":[{}]}}"#, "0,".repeat(2000))).problems;
    assert_eq!((problems.len(), problems[1000].code), (1001, "too_many_problems"));
}

/// `SAMPLE` with a few stretches replaced by other pieces of JSON.
pub(crate) fn mutated_sample() -> impl Strategy<Value = String> {
    let pieces = vec![
        "", "null", "-1", "2.5", "1e99", "[]", "{}", "\"", "\\", ",", "\"я\"", "\"type\"", "\\u", "/*", "\t", "😀",
    ];
    prop::collection::vec((any::<prop::sample::Index>(), 0..2usize, prop::sample::select(pieces)), 1..4).prop_map(
        |edits| {
            let is_mark = |c| "{}[]:,".contains(c);
            let mut parts: Vec<&str> = SAMPLE
                .split_inclusive(is_mark)
                .flat_map(|part| <[&str; 2]>::from(part.split_at(part.len() - 1)))
                .collect();
            for (index, length, piece) in edits {
                let start = index.index(parts.len());
                parts.splice(start..start + length, [piece]);
            }
            parts.concat()
        },
    )
}

proptest! {
    #[test]
    fn any_input_gives_a_value_or_a_problem(
        bytes in prop_oneof![any::<Vec<u8>>(), any::<String>().prop_map(String::into_bytes), mutated_sample().prop_map(String::into_bytes)],
    ) {
        let read = read::<Card>("f", &bytes);
        prop_assert!(read.value.is_some() || !read.problems.is_empty());
        for problem in read.problems {
            prop_assert!(problem.line > 0 && problem.render().contains(problem.code) && !problem.to_string().contains('\n'));
        }
    }

    #[test]
    fn strings_and_numbers_read_as_serde_json_reads_them(text: String, float: f64, integer: i64) {
        let bytes = json!([text, float, integer]).to_string().into_bytes();
        prop_assert_eq!(read("f", &bytes).value, serde_json::from_slice::<(String, f64, i64)>(&bytes).ok());
    }
}
