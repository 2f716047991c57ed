use cardwright_tags::{TagErrorCode, TagRegistry};
use serde_json::json;

use crate::support::{declare, padded, parse};

fn closure<'a>(registry: &'a TagRegistry, name: &str) -> Vec<&'a str> {
    registry.closure(registry.id(name).unwrap()).iter().map(|tag| registry.name(tag)).collect()
}

#[test]
fn the_three_kinds_of_type_resolve_to_plain_tags() {
    let mut registry = declare(json!({
        "no.move": {}, "no.cast": {}, "no.hit": {},
        "control": { "members": ["stun"] },
        "stun": { "includes": ["no.move", "no.cast"] },
        "freeze": { "inherits": ["stun"], "includes": ["no.hit"] },
    }))
    .unwrap();
    assert_eq!(closure(&registry, "control"), ["control"]);
    assert_eq!(closure(&registry, "stun"), ["control", "no", "no.cast", "no.move", "stun"]);
    let deep = registry.register("freeze.deep").unwrap();
    let expected = ["control", "freeze", "no", "no.cast", "no.hit", "no.move", "stun", "freeze.deep"];
    assert_eq!(closure(&registry, "freeze.deep"), expected);
    assert!(registry.is_a(deep, registry.id("control").unwrap()));
    assert!(!registry.is_a(deep, registry.id("no.move").unwrap()));
}

#[test]
fn a_cycle_is_refused_with_its_place_and_its_ring() {
    let errors = declare(json!({ "a": { "includes": ["b"] }, "b": { "inherits": ["a.x"] }, "a.x": {} })).unwrap_err();
    assert_eq!(errors.len(), 1);
    assert_eq!(errors[0].to_string(), "`a`, at includes/0: types cannot lead back to themselves: a -> b -> a.x -> a");
    assert_eq!(declare(json!({ "a": { "members": ["a"] } })).unwrap_err()[0].code, TagErrorCode::Cycle);
}

#[test]
fn every_fault_is_reported_with_its_definition_and_field() {
    let tags = json!({ "a b": {}, "stun": { "renamedFrom": ["x"] }, "x": { "includes": ["stun", "stnu"] } });
    let errors: Vec<_> = declare(tags).unwrap_err().iter().map(ToString::to_string).collect();
    let expected = [
        "`a b`: the tag name `a b` cannot contain ' '",
        "`stun`, at renamedFrom/0: `x` is still a tag, or the ancestor of one",
        "`x`, at includes/1: the tag `stnu` is not declared; did you mean `stun`?",
    ];
    assert_eq!(errors, expected);
}

#[test]
fn a_name_that_only_looks_declared_is_told_apart() {
    let registry = declare(json!({ "caf\u{e9}": {}, "state.stun": {} })).unwrap();
    let message = |name| registry.require(name).unwrap_err().message;
    assert!(message("STATE.STUN").ends_with("is not declared; did you mean `state.stun`?"));
    assert!(message("cafe\u{301}").ends_with("how an accent is encoded); did you mean `caf\u{e9}`?"));
    assert_eq!(message("state.poison"), "the tag `state.poison` is not declared");
}

#[test]
fn an_old_name_leads_to_the_new_tag_and_so_do_its_descendants() {
    let mut registry = declare(json!({ "state.stun": { "renamedFrom": ["daze"] }, "state.stun.heavy": {} })).unwrap();
    assert_eq!(registry.name(registry.id("daze").unwrap()), "state.stun");
    assert_eq!(registry.name(registry.id("daze.heavy").unwrap()), "state.stun.heavy");
    let light = registry.register("daze.light").unwrap();
    assert_eq!(registry.name(light), "state.stun.light");
    assert_eq!(registry.id("dazed"), None);
}

#[test]
fn names_may_use_any_script_but_no_empty_part() {
    let mut registry = TagRegistry::default();
    for name in ["状态.眩晕", "multi-hit", "स्तब्ध"] {
        let tag = registry.register(name).unwrap();
        assert_eq!((registry.name(tag).to_owned(), registry.register(name)), (name.to_owned(), Ok(tag)));
    }
    for name in ["", ".", "a.", ".a", "a..b", "a\n", "a.*", &"x".repeat(256)] {
        assert_eq!(registry.register(name).unwrap_err().code, TagErrorCode::InvalidName, "{name}");
    }
    assert_eq!(registry.len(), 4);
}

#[test]
fn a_full_registry_refuses_a_name_whole() {
    let mut registry = padded(TagRegistry::MAX_TAGS - 1);
    assert_eq!(registry.register("a.b").unwrap_err().code, TagErrorCode::TooManyTags);
    assert_eq!(registry.register("c").unwrap().index(), TagRegistry::MAX_TAGS - 1);
}

#[test]
fn thousands_of_levels_of_inheritance_resolve() {
    let level = |i: usize| (format!("t{i:04}"), parse(json!({ "inherits": [format!("t{:04}", i + 1)] })));
    let registry = TagRegistry::new((0..2000).map(level).chain([("t2000".into(), parse(json!({})))])).unwrap();
    assert_eq!(closure(&registry, "t0000").len(), 2001);
}
