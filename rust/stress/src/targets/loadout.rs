//! A loadout file, as a resource or in JSON. A run starts with it, and the bot plays on.

use std::sync::LazyLock;

use cardwright_core::deck::Loadout;
use cardwright_core::sim::read_loadout;
use cardwright_core::{Content, Session, StartOptions};
use serde_json::json;

use crate::repository::{FILES, path};
use crate::{Dice, History, play_checked};

/// A run whose deck has modules, with its start.
static DEMO: LazyLock<Session> = LazyLock::new(|| {
    let content = Content::open(&*FILES, "content/demo");
    Session::start(&content, content.ids("runs")[0], 1).unwrap()
});

pub(super) fn run(input: &[u8]) -> bool {
    let Ok(loadout) = read_loadout("input", input) else { return false };
    let text = loadout.to_text();
    assert_eq!(Loadout::from_text(&text).map(|own| own.to_text()), Ok(text), "its own text reads as another deck");
    _ = DEMO.deck().unwrap().with_loadout(loadout.clone()).view();
    let (content, mut options) = (DEMO.content(), StartOptions::default());
    options.loadout = Some(loadout);
    if let Ok(session) = Session::start_with(content, content.ids("runs")[0], 1, &options) {
        // A forged history's saves share their content, which has a target of its own and is slow to compile.
        play_checked(session, History::Forged, 2, &mut Dice::new(input.len() as u64));
    }
    true
}

pub(super) fn seeds(_: usize) -> Vec<Vec<u8>> {
    let loadout = DEMO.deck().unwrap().loadout().clone();
    let resource = format!("[gd_resource]\n\n[resource]\nformat_version = 1\nselection = \"{}\"\n", loadout.to_text());
    let quoted = resource.replace("]\n", "]\r\n").replace("\n\"\n", "\\n\\\"two\\\\\\\\words\\\"\"");
    let wide = format!("\u{feff}{resource}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [json!(loadout).to_string(), format!("// Mine\n{:#}", json!(loadout)), resource, quoted];
    let fixture = std::fs::read(path("tests/fixtures/loadout/v1.tres")).unwrap();
    texts.into_iter().map(String::into_bytes).chain([wide, fixture]).collect()
}
