//! The deepest content that can be written loads and plays.

use cardwright_core::json::MAX_DEPTH;
use cardwright_core::{Content, Session};

use crate::content_support::{assert_plays, open};
use crate::support::on_a_small_stack;

fn nest(opening: &str, core: &str, closing: &str, times: usize) -> String {
    format!("{}{core}{}", opening.repeat(times), closing.repeat(times))
}

fn with_card(card: &str) -> Content {
    open(&[
        ("cards.json", format!(r#"{{ "deep": {card} }}"#).as_str()),
        ("entities.json", r#"{ "hero": {} }"#),
        ("runs.json", r#"{ "run": { "playerId": "hero", "startingCards": ["deep"] } }"#),
    ])
}

fn codes(content: &Content) -> Vec<&'static str> {
    content.problems().iter().map(|problem| problem.code).collect()
}

/// An effect with this many generations below it, each two levels deep.
fn chain(generations: usize, last: &str) -> String {
    nest(r#"{ "type": "DAMAGE", "flatValue": 1, "chainedEffects": ["#, last, "] }", generations)
}

#[test]
fn the_deepest_free_form_data_loads_saves_and_restores() {
    on_a_small_stack(|| {
        let card = |depth| format!(r#"{{ "metadata": {} }}"#, nest(r#"{ "a": "#, "1", "}", depth));
        assert_eq!(codes(&with_card(&card(MAX_DEPTH - 1))), ["nested_too_deep"]);
        let content = with_card(&card(MAX_DEPTH - 2));
        let session = Session::start(&content, "run", 1).unwrap();
        assert_eq!(Session::restore(&session.save_text()).unwrap().state_hash(), session.state_hash());
    });
}

#[test]
fn the_deepest_readable_chain_of_effects_is_refused_by_the_compiler() {
    on_a_small_stack(|| {
        let effect = |generations| chain(generations, r#"{ "type": "DAMAGE", "flatValue": 1 }"#);
        let short = |generations| format!(r#"{{ "effects": [{}] }}"#, effect(generations));
        let long =
            |generations| format!(r#"{{ "components": [{{ "type": "effect", "effect": {} }}] }}"#, effect(generations));
        // A root effect lies at level 4 in the short form, and at level 5 in the long.
        let forms: [(&dyn Fn(usize) -> String, usize); 2] =
            [(&short, (MAX_DEPTH - 4) / 2), (&long, (MAX_DEPTH - 5) / 2)];
        for (card, deepest) in forms {
            assert_eq!(codes(&with_card(&card(deepest + 1))), ["nested_too_deep"]);
            let content = with_card(&card(deepest));
            assert!(content.problems().iter().any(|problem| problem.message.contains("32")), "{:?}", codes(&content));
        }
    });
}

#[test]
fn the_deepest_formula_compiles_inside_the_deepest_effect() {
    on_a_small_stack(|| {
        let card = |brackets| {
            let formula = nest("(1 + ", "1", ")", brackets);
            let last = format!(r#"{{ "type": "DAMAGE", "formulaValue": "{formula}" }}"#);
            with_card(&format!(r#"{{ "effects": [{}] }}"#, chain(31, &last)))
        };
        let deepest = (0..600).collect::<Vec<_>>().partition_point(|brackets| card(*brackets).is_valid()) - 1;
        assert!(deepest >= 32, "{deepest}");
        assert_eq!(codes(&card(deepest + 1)), ["invalid_formula"]);
    });
}

#[test]
fn the_longest_legal_chain_fits_in_a_scenario_case_and_plays() {
    on_a_small_stack(|| {
        let effect = chain(31, r#"{ "type": "DAMAGE", "flatValue": 1 }"#);
        let effect: serde_json::Value = serde_json::from_str(&effect).unwrap();
        let case = serde_json::json!({
            "content": { "cards": { "deep": { "components": [{ "type": "effect", "effect": effect }] } } },
            "actors": { "hero": { "hand": ["deep"] }, "rat": {} },
            "steps": [{ "play": "deep", "targets": ["rat"], "expect": { "rat.resources.health.current": 68 } }],
        });
        assert_plays(&[], serde_json::json!({ "cases": [case] }));
    });
}

#[test]
fn the_deepest_chain_of_short_forms_loads_saves_and_restores() {
    on_a_small_stack(|| {
        for opening in [r#"{ "loseHealth": 1, "chainedEffects": ["#, r#"{ "if": "1", "then": ["#] {
            let card = |generations| {
                format!(r#"{{ "effects": [{}] }}"#, nest(opening, r#"{ "draw": 1 }"#, "] }", generations))
            };
            assert_eq!(codes(&with_card(&card(39))), ["limit_exceeded"]);
            let content = with_card(&card(31));
            let session = Session::start(&content, "run", 1).unwrap();
            assert_eq!(Session::restore(&session.save_text()).unwrap().state_hash(), session.state_hash());
        }
    });
}
