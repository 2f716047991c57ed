use cardwright_tags::{TagQuery, TagQueryDefinition, TagRegistry};
use serde_json::{Value, json};

use crate::support::{holding, parse};

fn why_not(query: Value, held: &[&str]) -> String {
    let mut registry = TagRegistry::default();
    let query = TagQuery::compile_registering(&parse(query), &mut registry).unwrap();
    let counts = holding(&mut registry, held);
    assert_eq!(query.matches(&counts), query.explain(&counts).is_none());
    query.explain(&counts).map(|failure| failure.describe(&registry)).unwrap_or_default()
}

#[test]
fn a_query_says_why_it_failed() {
    assert_eq!(why_not(json!(["a", "b"]), &["a.x", "b"]), "");
    assert_eq!(why_not(json!(["a", "b"]), &["a.x"]), "`b` is missing");
    assert_eq!(why_not(json!({ "none": ["a"] }), &["a.x"]), "`a` is present");
    assert_eq!(why_not(json!({ "any": ["a", "b"] }), &[]), "one of `a`, `b` is needed");
    assert_eq!(why_not(json!({ "none": [["a", "b"]] }), &["a"]), "");
    assert_eq!(why_not(json!({ "none": [{ "none": ["a"] }] }), &[]), "`a` is missing");
}

#[test]
fn a_query_compares_counts() {
    let two = json!({ "tag": "a", "atLeast": 2 });
    assert_eq!(why_not(two.clone(), &["a", "a.x"]), "");
    assert_eq!(why_not(two.clone(), &["a"]), "the count of `a` is 1 and must be at least 2");
    assert_eq!(why_not(json!({ "none": [two] }), &["a", "a"]), "the count of `a` is 2 and must be below 2");
    assert_eq!(why_not(json!({ "tag": "a", "atMost": 1 }), &[]), "");
    let exact = json!({ "tag": "a", "exact": true });
    assert_eq!(why_not(exact, &["a.x"]), "the exact count of `a` is 0 and must be at least 1");
}

#[test]
fn a_senseless_query_is_refused_with_its_place() {
    let error = |query| TagQuery::compile(&parse(query), &TagRegistry::default()).unwrap_err().to_string();
    assert_eq!(error(json!({ "any": [{ "tag": "a" }] })), "at any/0/tag: the tag `a` is not declared");
    assert_eq!(error(json!({ "none": [{}] })), "at none/0: this part of the query asks nothing");
    assert_eq!(
        error(json!({ "atLeast": 1 })),
        "`exact` needs a `tag`, and `atLeast` and `atMost` a `tag` or a `value`"
    );
    let misspelt = serde_json::from_value::<TagQueryDefinition>(json!([{ "nnoe": [] }])).unwrap_err();
    assert!(misspelt.to_string().contains("unknown field `nnoe`"));
}
