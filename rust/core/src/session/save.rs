//! Saves: a versioned envelope around one checksummed string, so that any JSON tool can carry them unharmed.

use serde::{Deserialize, Serialize};

use super::Session;
use super::journal::{Divergence, Journal, JournalEntry};
use super::stored::StoredState;
use crate::execute::Engine;
use crate::{Content, Error, ErrorCode};

const FORMAT: &str = "cardwright-save";
/// Rises when the layout of a save changes.
const FORMAT_VERSION: u32 = 1;
/// Rises when the same content, seed and commands would play out differently.
const RULES_VERSION: u32 = 1;

#[derive(Deserialize)]
struct Envelope {
    format: String,
    /// A float, because Godot's JSON writes whole numbers back as such.
    version: f64,
    #[serde(default)]
    checksum: serde_json::Value,
    /// Any shape, so that a later format is recognised as such.
    #[serde(default)]
    payload: serde_json::Value,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Payload {
    rules_version: u32,
    revision: String,
    /// The canonical text of every definition.
    content: String,
    state: StoredState,
    /// It ends with the command that waits for a choice, if one does, and the answers so far.
    journal: Vec<JournalEntry>,
    /// The state from which the journal can be replayed, and how many entries precede it.
    origin: (u32, StoredState),
}

pub(super) fn damaged(reason: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::DamagedSave, format!("the save is damaged: {reason}"))
}

fn newer(what: &str, version: impl std::fmt::Display, known: u32) -> Error {
    Error::new(
        ErrorCode::NewerSave,
        format!("the save has {what} version {version}, and this release knows up to {known}"),
    )
}

/// Returns the payload's text.
pub(super) fn open_envelope(text: &str) -> Result<String, Error> {
    /// Read first, since later rules may come with a payload that this release cannot parse.
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Versioned {
        rules_version: u32,
    }
    let envelope: Envelope = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(damaged)?;
    if envelope.format != FORMAT || envelope.version < 1.0 || envelope.version.fract() != 0.0 {
        return Err(damaged("it is not a Cardwright save"));
    } else if envelope.version > f64::from(FORMAT_VERSION) {
        return Err(newer("format", envelope.version, FORMAT_VERSION));
    }
    let (Some(payload), Some(checksum)) = (envelope.payload.as_str(), envelope.checksum.as_str()) else {
        return Err(damaged("it lacks its payload or its checksum"));
    };
    if blake3::hash(payload.as_bytes()).to_string() != checksum {
        return Err(damaged("its checksum does not match"));
    }
    match serde_json::from_str(payload).map_err(damaged)? {
        Versioned { rules_version } if rules_version > RULES_VERSION => {
            Err(newer("rules", rules_version, RULES_VERSION))
        }
        _ => Ok(payload.to_owned()),
    }
}

impl Payload {
    fn open(text: &str) -> Result<Self, Error> {
        serde_json::from_str(&open_envelope(text)?).map_err(damaged)
    }

    fn into_session(self, loaded: Option<&Content>) -> Result<Session, Error> {
        let content = match loaded.filter(|loaded| loaded.revision() == self.revision) {
            Some(loaded) => loaded.clone(),
            None => Content::compile(Content::loader().add_canonical(&self.content).finish()),
        };
        let (rules, _) = content.run(&self.state.run).map_err(damaged)?;
        let state = self.state.restore(rules).map_err(damaged)?;
        let mut journal = Journal { entries: self.journal, checkpoints: Vec::new() };
        let mut unfinished = journal.entries.split_off(journal.settled());
        let (position, origin) = (self.origin.0 as usize, self.origin.1);
        let is_current = self.rules_version == RULES_VERSION;
        if !is_current {
            // Other rules may ask other questions, so the old answers mean nothing, and the old hashes neither.
            unfinished.truncate(1);
            journal = Journal::starting_at(journal.entries, &state);
        } else if position <= journal.entries.len() {
            journal.checkpoints.push((position, origin.restore(rules).map_err(damaged)?.into()));
        } else {
            return Err(damaged("its journal is cut short"));
        }
        let mut session = Session { engine: Engine::resume(rules.clone(), state), content, journal };
        match unfinished.iter().try_for_each(|entry| session.submit_silently(&entry.command)) {
            Err(error) if is_current => Err(damaged(error)),
            _ => Ok(session),
        }
    }
}

impl Session {
    /// The whole run as JSON text, with the content that it plays. It works at any moment, also in mid-choice.
    pub fn save_text(&self) -> String {
        let (rules, state) = (self.engine.rules(), self.engine.committed());
        let (position, origin) =
            self.journal.checkpoints.first().map_or((0, state), |(position, origin)| (*position, origin));
        let payload = Payload {
            rules_version: RULES_VERSION,
            revision: rules.revision_text(),
            content: self.content.canonical_text(),
            state: StoredState::of(rules, state),
            journal: self.journal.entries.clone(),
            origin: (position as u32, StoredState::of(rules, origin)),
        };
        // Every map here has text keys, so this cannot fail.
        let payload = serde_json::to_string(&payload).unwrap_or_default();
        let checksum = blake3::hash(payload.as_bytes()).to_string();
        serde_json::json!({ "format": FORMAT, "version": FORMAT_VERSION, "checksum": checksum, "payload": payload })
            .to_string()
    }

    /// Goes on from a save, under the content that it carries. The journal is not replayed.
    pub fn restore(text: &str) -> Result<Self, Error> {
        Self::restore_sharing(text, None)
    }

    /// As [`restore`](Self::restore). If `loaded` is the save's revision, it is shared instead of compiled again.
    pub fn restore_sharing(text: &str, loaded: Option<&Content>) -> Result<Self, Error> {
        Payload::open(text)?.into_session(loaded)
    }

    /// Replays a save's journal. Gives how many commands were reproduced, or the first that was not.
    pub fn replay(text: &str) -> Result<Result<u64, Box<Divergence>>, Error> {
        let payload = Payload::open(text)?;
        if payload.rules_version != RULES_VERSION {
            let message = format!(
                "the journal was recorded under rules version {}, and this is {RULES_VERSION}",
                payload.rules_version
            );
            return Err(Error::new(ErrorCode::CannotReplay, message));
        }
        // Restoring records a waiting command afresh, and it is the saved hashes that are to be checked.
        let recorded = payload.journal.clone();
        let mut session = payload.into_session(None)?;
        session.journal.entries = recorded;
        Ok(session.verify_journal())
    }
}
