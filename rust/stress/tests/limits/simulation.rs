use cardwright_core::sim::{Shard, read_loadout};
use cardwright_core::{Content, Session, StartOptions};
use cardwright_stress::repository::{FILES, TEXTS};

use crate::assert_refused;

#[test]
fn large_wide_and_deep_shards() {
    let with = |field: &str| {
        TEXTS["tests/fixtures/shard/v1.json"].replace(r#""subject":{"#, &format!(r#""subject":{{{field},"#))
    };
    for (what, cause, text) in [
        ("a 17 MiB shard", "limit of 16 MiB", " ".repeat(17 << 20)),
        (
            "8,000,000 values in a shard",
            "limit of 1000000 values",
            with(&format!(r#""x":[{}0]"#, "0,".repeat(8_000_000))),
        ),
        (
            "10,000 levels in a shard",
            "recursion limit",
            with(&format!(r#""x":{}{}"#, "[".repeat(10_000), "]".repeat(10_000))),
        ),
    ] {
        assert_refused(what, cause, || Shard::read("shard", text.as_bytes()).unwrap_err().message);
    }
}

#[test]
fn large_loadouts() {
    let resource = |cards| format!("[gd_resource]\nselection = \"[deck]\n{}\"", "a\n".repeat(cards));
    let (past, within) = (resource(600_000), resource(500_000));
    assert_refused("a 1.2 MB loadout", "limit of 1 MiB", || read_loadout("deck", past.as_bytes()).unwrap_err().message);
    let content = Content::open(&*FILES, "content/demo");
    let group = Session::start(&content, "crossing", 1)
        .unwrap()
        .deck()
        .unwrap()
        .loadout()
        .groups
        .clone()
        .pop_first()
        .unwrap()
        .0;
    assert_refused("500,000 unknown cards in a loadout", "`a`", || {
        let mut options = StartOptions::default();
        options.loadout =
            Some(read_loadout("deck", within.replace("[deck]", &format!("[{group}]")).as_bytes()).unwrap());
        Session::start_with(&content, "crossing", 1, &options).unwrap_err().to_string()
    });
}
