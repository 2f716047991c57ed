//! What is said of a faulty short form, and the limits on writing them out. Their play is in `tests/scenarios`.

use cardwright_core::{Content, Problem, Session};
use serde_json::{Map, Value, json};

use crate::content_support::{open, open_clean};

/// `»` stands before the fault, in one of the two texts.
#[track_caller]
fn only_problem(named: &str, effect: &str) -> Problem {
    let cards = format!(r#"{{ "jab": {{ "effects": [{{ "draw": 1 }}, {effect}] }} }}"#);
    let files = [("named-effects.json", named), ("cards.json", &cards)];
    let content = open(&files.map(|(name, text)| (name, text.replace('»', ""))));
    let [problem] = content.problems() else { panic!("{:#?}", content.problems()) };
    let marked = files.iter().find_map(|(name, text)| Some((format!("game/{name}"), text.find('»')? as u32 + 1)));
    assert_eq!(Some((problem.file.clone(), problem.column)), marked, "{problem}");
    problem.clone()
}

#[test]
fn a_faulty_use_is_told_in_its_own_words_at_its_own_place() {
    for (effect, path, words, meant) in [
        (r#"{ "apply": »"wek" }"#, ".apply", "there is no status `wek`", Some("weak")),
        (r#"{ "draw": »0 }"#, ".draw", "`draw` must be at least 1", None),
        (r#"{ "apply": "weak", "stacks": »1.5 }"#, ".stacks", "`stacks` must be a whole number", None),
        (r#"{ "damage": »true }"#, ".damage", "`damage` must be a number", None),
        (r#"{ "damage": »null }"#, ".damage", "`damage` needs a value", None),
        (r#"{ "loseHealth": »"2 +" }"#, ".loseHealth", "", None),
        (r#"{ "damage": 1, "chance": »2 }"#, ".chance", "`chance` must be at most 1", None),
        (r#"{ "endTurn": »1 }"#, ".endTurn", "`endTurn` takes no value", None),
        (r#"{ »"aply": "weak", "stacks": 2 }"#, ".aply", "no named effect or field `aply`", Some("apply")),
        (r#"{ "apply": "weak", »"amount": 2 }"#, ".amount", "`apply` has no argument or field", Some("stacks")),
        (r#"{ "damage": 1, »"tagret": "SELF" }"#, ".tagret", "`damage` has no", Some("target")),
        (r#"{ "damage": 1, »"block": 1 }"#, ".block", "`damage` and `block` are two effects", None),
        (r#"{ »"move": "THIS" }"#, ".move", "`move` needs `to`", None),
        (r#"{ "move": "THIS", "to": »[] }"#, ".to", "not a list", None),
        (r#"{ »"move": "THIS", "to": "hnad" }"#, ".move", "in `move`: there is no zone flow", Some("to-hand")),
        (r#"{ "if": "1", "then": [{ "block": 1 }, { "apply": »"wek" }] }"#, ".then[1].apply", "`wek`", Some("weak")),
        (r#"{ "flatValue": 1, »"$inner": true }"#, ".$inner", "or field `$inner`", None),
    ] {
        let problem = only_problem("{}", effect);
        assert_eq!(problem.path, format!("$.jab.effects[1]{path}"), "{problem}");
        assert!(problem.message.contains(words), "{problem}");
        assert_eq!(problem.suggestion.as_deref(), meant, "{problem}");
    }
}

#[test]
fn a_faulty_definition_is_reported_once_whether_or_not_it_is_used() {
    for (named, words) in [
        (r#"{ "zap": { "effects": [{ "damage": "$zap", »"tagret": "SELF" }] } }"#, "`tagret`"),
        (r#"{ "zap": { "effects": [{ "type": "HEAL", "flatValue": "$zap", "chance": »2 }] } }"#, "at most 1"),
        (r#"{ "zap": { "effects": [{ "damage": »"$zap + $zip" }] } }"#, "`zap` has no argument `zip`"),
        (r#"{ "zap": { "arguments": { »"n": 1 }, "effects": [{ "damage": "$zap" }] } }"#, "is not used"),
        (r#"{ "zap": { "effects": »[] } }"#, "at least 1"),
        (r#"{ "zap": { "effects": [{ »"zap": "$zap" }, { "zap": 1 }] } }"#, "`zap` uses itself"),
    ] {
        for effect in [r#"{ "zap": 1 }"#, r#"{ "block": 1 }"#] {
            let problem = only_problem(named, effect);
            assert!(problem.message.contains(words), "{problem}");
        }
    }
    for name in ["repeat", "two words"] {
        let problem = only_problem(&format!(r#"{{ »"{name}": {{ "effects": [{{ "block": 1 }}] }} }}"#), "{}");
        assert_eq!(problem.code, "invalid_id");
    }
}

/// `n0` is a cue, and each later one uses the one before it as `body` says.
fn chain(length: usize, body: impl Fn(&str, &str) -> Value) -> Content {
    let mut named = Map::from_iter([("n0".to_owned(), json!({ "effects": [{ "type": "CUE", "metadata": "$n0" }] }))]);
    for link in 1..length {
        named.insert(format!("n{link}"), json!({ "effects": body(&format!("n{}", link - 1), &format!("$n{link}")) }));
    }
    let cards = json!({ "jab": { "effects": [{ format!("n{}", length - 1): 1 }] } });
    open(&[("named-effects.json", json!(named).to_string()), ("cards.json", cards.to_string())])
}

#[test]
fn writing_out_is_limited_in_nesting_depth_and_size() {
    let says = |content: Content, words: &str| {
        assert!(content.problems().iter().any(|problem| problem.message.contains(words)), "{content:?}");
    };
    assert_eq!(chain(16, |inner, value| json!([{ inner: value }])).problems(), []);
    says(chain(17, |inner, value| json!([{ inner: value }])), "more than 16 deep");
    says(chain(16, |inner, value| json!([{ inner: [[[[[[{ "a": value }]]]]]] }])), "deeper than 84");
    says(chain(16, |inner, value| json!([{ inner: vec![value; 100] }])), "64 MiB");
    says(chain(16, |inner, value| json!([{ inner: format!("{value} ").repeat(100) }])), "64 MiB");
}

#[test]
fn a_definition_stays_as_it_was_written() {
    let card = json!({ "effects": [{ "apply": "weak", "stacks": 2 }] });
    let content = open_clean(&[("cards.json", json!({ "jab": card }).to_string())]);
    assert_eq!(content.definition("cards", "jab"), Some(&card));
}

#[test]
fn a_trace_names_the_named_effect() {
    let content = open_clean(&[
        ("named-effects.json", r#"{ "rest": { "effects": [{ "heal": 1 }, { "type": "CUE" }] } }"#),
        ("actions.json", r#"{ "camp": { "effects": [{ "block": 1 }, { "rest": true }] } }"#),
        ("entities.json", r#"{ "hero": { "abilities": ["camp"] }, "rat": {} }"#),
        ("encounters.json", r#"{ "fight": { "enemies": ["rat"] } }"#),
        ("runs.json", r#"{ "run": { "playerId": "hero" } }"#),
    ]);
    let command = |fields| serde_json::from_value(fields).unwrap();
    let mut session = Session::start(&content, "run", 1).unwrap();
    session.submit(&command(json!({ "type": "start_encounter", "encounter": "fight" }))).unwrap();
    let (_, trace) = session.submit_traced(&command(json!({ "type": "use_action", "action": "camp" }))).unwrap();
    let places = trace.steps.iter().map(|step| step.place.trim_start_matches("actions.camp.effects"));
    assert_eq!(places.collect::<Vec<_>>(), ["[0].block", "[1].rest", "[1].rest.heal", "[1].rest"]);
}

#[test]
fn long_and_short_forms_play_alike() {
    let flow = |id: &str, count: Value| json!({ "type": "CARD_ZONE_FLOW", "cardZoneFlowId": id, "cardCount": count });
    let pool = |id: &str| json!({ "type": "MODIFY_RESOURCE", "targetResource": id, "flatValue": 1 });
    let pairs = [
        (json!({ "type": "DAMAGE", "flatValue": 3, "repeat": 2 }), json!({ "damage": 3, "repeat": 2 })),
        (json!({ "formulaValue": "round", "chance": 0.5 }), json!({ "damage": "round", "chance": 0.5 })),
        (json!({ "type": "HEAL", "target": "SELF", "flatValue": 2 }), json!({ "heal": 2 })),
        (pool("block"), json!({ "block": 1 })),
        (pool("energy"), json!({ "energy": 1 })),
        (
            json!({ "type": "APPLY_STATUS", "statusId": "weak", "statusStacks": 2 }),
            json!({ "apply": "weak", "stacks": 2 }),
        ),
        (json!({ "type": "APPLY_STATUS", "statusId": "strength" }), json!({ "apply": "strength" })),
        (flow("draw", 2.into()), json!({ "draw": 2 })),
        (flow("discard", 1.into()), json!({ "discard": 1 })),
        (flow("discard-random", 1.into()), json!({ "discardRandom": 1 })),
    ];
    let (long, short): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    let [long, short] = [long, short].map(|effects| {
        let card =
            |(index, effect)| (format!("c{index}"), json!({ "cost": 1, "tags": ["attack"], "effects": [effect] }));
        let cards: Map<_, _> = effects.iter().enumerate().map(card).collect();
        open_clean(
            &[
                ("runs.json", json!({ "run": { "playerId": "hero", "startingCards": Vec::from_iter(cards.keys()) } })),
                ("cards.json", json!(cards)),
                ("actions.json", json!({ "bite": { "effects": effects[..4] } })),
                ("entities.json", json!({ "hero": {}, "rat": { "ai": { "moves": ["bite"] } } })),
                ("encounters.json", json!({ "fight": { "enemies": ["rat", "rat"] } })),
            ]
            .map(|(name, file)| (name, file.to_string())),
        )
    });
    let [mut long, mut short] = [long, short].map(|content| Session::start(&content, "run", 5).unwrap());
    let start = serde_json::from_value(json!({ "type": "start_encounter", "encounter": "fight" })).unwrap();
    assert_eq!(long.submit(&start).unwrap(), short.submit(&start).unwrap());
    let mut played = 0;
    for step in 0..150 {
        let legal = long.legal_commands();
        assert_eq!(legal, short.legal_commands());
        let Some(command) = legal.get(step * 7 % legal.len().max(1)) else { break };
        let events = long.submit(command).unwrap();
        assert_eq!(events, short.submit(command).unwrap());
        played += events.iter().filter(|event| json!(event)["type"] == "card_played").count();
    }
    assert!(played > 20, "{played}");
}
