//! A save's payload, which is sealed with the right checksum so that it reaches the decoder; or else a whole save.

use std::collections::BTreeMap;

use cardwright_core::{Content, ErrorCode, Session};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::content::{cases, play_scenario};
use crate::repository::{FILES, TEXTS, below};
use crate::{Dice, Generator, History, decide, package, play_checked};

/// The seeds leave out their content, which has a target of its own. It is found here, by revision.
static CONTENTS: Mutex<BTreeMap<String, Content>> = Mutex::new(BTreeMap::new());

pub(super) fn run(input: &[u8]) -> bool {
    #[derive(Deserialize)]
    struct Payload {
        revision: String,
    }
    let text = String::from_utf8_lossy(input);
    let opened = match serde_json::from_str(&text) {
        Ok(Payload { revision }) => {
            let checksum = blake3::hash(text.as_bytes()).to_string();
            let save = json!({ "format": "cardwright-save", "version": 2, "checksum": checksum, "payload": text });
            let content = CONTENTS.lock().get(&revision).cloned();
            Session::restore_sharing(&save.to_string(), content.as_ref())
        }
        Err(_) => Session::restore(&text),
    };
    match opened {
        Ok(session) => {
            _ = session.plan_migration(session.content());
            play_checked(session, History::Forged, 5, &mut Dice::new(input.len() as u64));
            true
        }
        Err(error) => {
            assert!(matches!(error.code, ErrorCode::DamagedSave | ErrorCode::NewerSave), "{error:?}");
            false
        }
    }
}

fn payload(session: &Session) -> Vec<u8> {
    CONTENTS.lock().insert(session.content().revision(), session.content().clone());
    let save: Value = serde_json::from_str(&session.save_text()).unwrap();
    let mut payload: Value = serde_json::from_str(save["payload"].as_str().unwrap()).unwrap();
    payload["content"] = "".into();
    payload.to_string().into_bytes()
}

/// The fixtures, the ends of the scenarios, and moments of whole runs.
pub(super) fn seeds(one_in: usize) -> Vec<Vec<u8>> {
    let mut seeds: Vec<_> = below(&TEXTS, "tests/fixtures/saves").map(|(_, text)| text.as_bytes().to_vec()).collect();
    for case in cases().iter().step_by(one_in) {
        play_scenario(case.to_string().as_bytes(), |session| seeds.push(payload(&session)));
    }
    let written = ["run", "decks", "expedition"].map(|name| Content::open(&*FILES, &format!("tests/fixtures/{name}")));
    let generated = (0..12).step_by(one_in).map(|seed| package(Generator::new(seed).campaign()));
    for (content, seed) in written.into_iter().chain(generated).zip(0..) {
        let mut dice = Dice::new(seed);
        let mut session = Session::start(&content, "run", seed).unwrap();
        for step in 0..36 {
            _ = session.submit(&decide(&session, &mut dice));
            seeds.extend((step % 4 == 0).then(|| payload(&session)));
        }
    }
    seeds
}
