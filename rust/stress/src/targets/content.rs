//! Scenario files with inline content and, written as `{"files": {<path>: <JSON>}}`, whole packages.
//! The bot plays whatever compiles.

use std::collections::BTreeMap;

use cardwright_core::json::{Origin, Step};
use cardwright_core::package::{Entry, Files, MemoryFiles};
use cardwright_core::{Content, Session, scenario};
use serde_json::{Value, json};

use super::{parsed, show};
use crate::repository::{FILES, TEXTS, below};
use crate::{Dice, Generator, History, play_checked};

/// As deep as the repository's scenarios lie, so that their paths to packages hold.
const INPUT: &str = "tests/scenarios/fuzz/input.json";
const PACKAGES: [&str; 6] = [
    "content/duel",
    "tests/fixtures/expedition",
    "tests/fixtures/run",
    "tests/fixtures/decks",
    "tests/fixtures/journey",
    "tests/fixtures/content/v1",
];
const COMMANDS: u32 = 8;

struct WithInput<'a>(&'a [u8]);

impl Files for WithInput<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        if path == INPUT { Ok(self.0.to_vec()) } else { FILES.read(path) }
    }

    fn list(&self, dir: &str) -> Result<Vec<Entry>, String> {
        FILES.list(dir)
    }
}

pub(super) fn run(input: &[u8]) -> bool {
    let mut has_played = false;
    let mut play = |session| {
        play_checked(session, History::Played, COMMANDS, &mut Dice::new(input.len() as u64));
        has_played = true;
    };
    match open_package(input) {
        Some(content) => {
            content.ids("runs").iter().take(2).flat_map(|run| Session::start(&content, run, 1)).for_each(&mut play);
        }
        None => play_scenario(input, play),
    }
    has_played
}

pub(super) fn play_scenario(input: &[u8], go_on: impl FnMut(Session)) {
    scenario::run_then(&WithInput(input), INPUT, go_on).iter().for_each(|report| show(&report.problems));
}

fn open_package(input: &[u8]) -> Option<Content> {
    let mut bundle: BTreeMap<String, BTreeMap<String, Value>> = serde_json::from_slice(input).ok()?;
    let files: MemoryFiles = bundle.remove("files")?.into_iter().map(|(path, own)| (path, own.to_string())).collect();
    let content = Content::open(&files, "game");
    show(content.problems());
    content.ids("cards").iter().for_each(|card| _ = content.describe_card(card));
    Some(content)
}

pub(super) fn seeds(one_in: usize) -> Vec<Vec<u8>> {
    let packages = PACKAGES.map(|folder| {
        let files = below(&TEXTS, folder).map(|(path, text)| {
            let path = &path[folder.len() + 1..];
            (if path.contains('/') { path.to_owned() } else { format!("game/{path}") }, parsed(text).0)
        });
        json!({ "files": files.collect::<BTreeMap<_, _>>() })
    });
    let dialect = (0..8).step_by(one_in).map(|seed| in_dialect(&Generator::new(seed).campaign()));
    let generated = (0..8).step_by(one_in).map(|seed| {
        let game = Generator::new(seed).campaign();
        json!({ "content": game, "run": "run", "steps": [{ "startEncounter": "brawl" }] })
    });
    let commented = below(&TEXTS, "tests/scenarios").map(|(_, text)| text).filter(|text| text.len() < 1500);
    let documents = packages.into_iter().chain(dialect).chain(generated).chain(cases().into_iter().step_by(one_in));
    documents.map(|document| document.to_string()).chain(commented.map(str::to_owned)).map(String::into_bytes).collect()
}

/// The definitions as a package in the `heroscript` dialect, which no inline content can be.
fn in_dialect(game: &Value) -> Value {
    let manifest =
        json!({ "packageId": "game", "version": "1", "dialect": "heroscript", "dependencies": ["standard"] });
    let mut files = json!({ "game/package.json": manifest });
    game.as_object().into_iter().flatten().for_each(|(kind, all)| files[format!("game/{kind}.json")] = all.clone());
    json!({ "files": files })
}

/// Each case of each of the repository's scenario files, as a file of its own.
pub(super) fn cases() -> Vec<Value> {
    let mut all = Vec::new();
    for (mut shared, origin) in below(&TEXTS, "tests/scenarios").map(|(_, text)| parsed(text)) {
        name_the_player(&mut shared, &origin);
        match shared.as_object_mut().and_then(|file| file.remove("cases")) {
            Some(Value::Array(cases)) => all.extend(cases.into_iter().enumerate().map(|(index, mut case)| {
                name_the_player(&mut case, &origin.child(Step::Field("cases")).child(Step::Index(index)));
                joined(shared.clone(), &case)
            })),
            _ => all.push(shared),
        }
    }
    all
}

/// The first actor is the player unless one says so, and a `Value` forgets which was first.
fn name_the_player(case: &mut Value, origin: &Origin) {
    let mut actors = case["actors"].as_object().into_iter().flat_map(|actors| actors.values());
    if !actors.any(|actor| actor["side"] == "player")
        && let Some(first) = origin.child(Step::Field("actors")).keys().next()
    {
        case["actors"][first]["side"] = "player".into();
    }
}

fn joined(mut whole: Value, case: &Value) -> Value {
    for (field, value) in case.as_object().into_iter().flatten() {
        match (field.as_str(), &mut whole[field], value) {
            ("steps", Value::Array(steps), Value::Array(more)) => steps.extend_from_slice(more),
            ("content", content, Value::Object(kinds)) => {
                for (kind, definitions) in kinds {
                    definitions
                        .as_object()
                        .into_iter()
                        .flatten()
                        .for_each(|(id, definition)| content[kind][id] = definition.clone());
                }
            }
            (_, place, _) => place.clone_from(value),
        }
    }
    whole.as_object_mut().map(|file| file.remove("name"));
    whole
}
