//! The packages `tests/fixtures/decks` and `tests/fixtures/run`, and ways to play them.

use std::sync::LazyLock;

use cardwright_core::package::MemoryFiles;
use cardwright_core::{Command, Content, ErrorCode, Event, Session};
use serde_json::{Value, json};

use crate::support::repository_path;

pub(crate) static DECKS: LazyLock<Content> = LazyLock::new(|| variant("decks", |_| ()));
pub(crate) static RUN: LazyLock<Content> = LazyLock::new(|| variant("run", |_| ()));

/// A fixture package, after `edit` has changed its definitions, by kind and id.
pub(crate) fn edited(name: &str, edit: impl FnOnce(&mut Value)) -> Content {
    let mut all = json!({});
    for entry in std::fs::read_dir(repository_path(&format!("tests/fixtures/{name}"))).unwrap() {
        let path = entry.unwrap().path();
        all[path.file_stem().unwrap().to_str().unwrap()] =
            serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    }
    edit(&mut all);
    let files = all.as_object().unwrap().iter().map(|(kind, own)| (format!("game/{kind}.json"), own.to_string()));
    Content::open(&MemoryFiles::new(files), "game")
}

#[track_caller]
pub(crate) fn variant(name: &str, edit: impl FnOnce(&mut Value)) -> Content {
    let content = edited(name, edit);
    assert!(content.is_valid(), "{:#?}", content.problems());
    content
}

/// Definitions, by kind and id, over a run `run` in which `hero` owns three of `jab`, which kills the `rat` of the
/// encounter `cellar`. What is given replaces the definition of the same id, but adds to the run.
pub(crate) fn small_game(definitions: Value) -> Content {
    let mut all = json!({
        "cards": { "jab": { "effects": [{ "type": "DAMAGE", "flatValue": 6 }] } },
        "entities": { "hero": {}, "rat": { "resources": { "health": 5 } } },
        "encounters": { "cellar": { "enemies": ["rat"] } },
        "runs": { "run": { "playerId": "hero", "startingCards": ["jab", "jab", "jab"] } } });
    for (kind, given) in definitions.as_object().unwrap() {
        let place = if kind == "run" { &mut all["runs"]["run"] } else { &mut all[kind] };
        *place = if place.is_null() { json!({}) } else { place.take() };
        given.as_object().unwrap().iter().for_each(|(id, definition)| place[id] = definition.clone());
    }
    cardwright_stress::package(all)
}

pub(crate) fn policy(all: &mut Value) -> &mut Value {
    &mut all["deck-composition-policies"]["policy"]
}

pub(crate) fn start(content: &Content) -> Session {
    Session::start(content, "run", 1).unwrap()
}

pub(crate) fn command(written: Value) -> Command {
    Command::from_json(&written).unwrap()
}

pub(crate) fn act(action: &str) -> Command {
    Command::use_action(action, [""; 0])
}

pub(crate) fn advance(option: u32) -> Command {
    Command::Advance { option }
}

pub(crate) fn destroy(card: u32) -> Command {
    command(json!({ "type": "run_flow", "flow": "destroy", "cards": [card] }))
}

#[track_caller]
pub(crate) fn submit_all(session: &mut Session, commands: impl IntoIterator<Item = Command>) -> Vec<Event> {
    let mut events = Vec::new();
    for command in commands {
        events.extend(session.submit(&command).unwrap_or_else(|error| panic!("{command:?}: {error}")));
    }
    events
}

#[track_caller]
pub(crate) fn assert_refused(session: &mut Session, command: &Command, code: ErrorCode) {
    let before = (session.state_hash(), session.journal().len());
    assert_eq!(session.submit(command).map_err(|error| error.code), Err(code), "{command:?}");
    assert_eq!((session.state_hash(), session.journal().len()), before);
}

/// Each group's instances, in the policy's order.
pub(crate) fn groups(session: &Session) -> Vec<Vec<u32>> {
    let groups = session.deck().unwrap().view().groups;
    groups.iter().map(|group| group.cards.iter().map(|card| card.instance.unwrap()).collect()).collect()
}

/// Sorted.
pub(crate) fn instances(session: &Session, zone: &str) -> Vec<u32> {
    let mut cards: Vec<_> = session.zone(zone, None).unwrap().cards.iter().map(|card| card.instance).collect();
    cards.sort_unstable();
    cards
}

pub(crate) fn resource(session: &Session, actor: &str, id: &str) -> f64 {
    session.actor(actor).unwrap().resources[id].current.get()
}

/// The run against the rat, with a hand of three strikes (1 to 3), `sift` (4) and `stance` (5).
pub(crate) fn known_hand(content: &Content) -> Session {
    let mut session = start(content);
    let loadout = json!({ "groups": { "deck": { "cards": ["strike", "strike", "strike", "sift", "stance"] } } });
    let apply = command(json!({ "type": "apply_loadout", "loadout": loadout }));
    submit_all(&mut session, [apply, Command::start_encounter("rat")]);
    session
}

pub(crate) fn strike(card: u32) -> Command {
    Command::play(card, ["rat"])
}

pub(crate) fn stance() -> Command {
    Command::play(5, [""; 0])
}

/// Answers the pending choice with its candidate at this position.
pub(crate) fn answer(session: &mut Session, position: usize) {
    let pick = session.pending_choice().unwrap().candidates[position];
    session.submit(&Command::Pick { pick }).unwrap();
}

pub(crate) fn payload(save: &str) -> Value {
    serde_json::from_str(serde_json::from_str::<Value>(save).unwrap()["payload"].as_str().unwrap()).unwrap()
}

pub(crate) fn sealed(payload: &Value) -> String {
    let payload = payload.to_string();
    let checksum = blake3::hash(payload.as_bytes()).to_string();
    json!({ "format": "cardwright-save", "version": 2, "checksum": checksum, "payload": payload }).to_string()
}

/// The save with its payload edited, and a checksum to match.
pub(crate) fn tampered(save: &str, edit: impl FnOnce(&mut Value)) -> String {
    let mut payload = payload(save);
    edit(&mut payload);
    sealed(&payload)
}

pub(crate) fn reloaded(session: &Session) -> Session {
    Session::restore_sharing(&session.save_text(), Some(session.content())).unwrap()
}

/// Plays whole runs of the `run` package. The field is its randomness.
pub(crate) struct Wanderer(pub u64);

impl Wanderer {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    /// It may be one that the session refuses.
    pub(crate) fn decide(&mut self, session: &Session) -> Command {
        let mut options = session.legal_commands();
        if session.run_view().is_over {
            return Command::Retry;
        } else if session.is_in_encounter() && self.below(30) == 0 {
            options = vec![Command::CONCEDE, Command::Retry, Command::Cancel];
        } else if options.len() > 1 && self.below(4) > 0 {
            options.retain(|option| *option != Command::EndTurn);
        } else if options.is_empty() {
            let mut draft = session.deck().unwrap();
            if let Some(card) = draft.loadout().groups["deck"].cards.first().cloned() {
                _ = draft.remove("deck", &card);
            }
            draft.view().reserve.last().inspect(|card| _ = draft.add("deck", &(&*card.id).into()));
            options = vec![
                Command::start_encounter(["rat", "pond"][self.below(2)]),
                Command::ApplyLoadout { loadout: draft.loadout().clone() },
                act("loot"),
                act(["rest", "purge"][self.below(2)]),
                [
                    Command::Roll { minimum: 1, maximum: 6 },
                    Command::SetData { key: "at".into(), value: json!([self.0, 0.1]) },
                    Command::RaiseBoundary { boundary: "node.ended".into() },
                ][self.below(3)]
                .clone(),
            ];
        }
        options.swap_remove(self.below(options.len()))
    }
}
