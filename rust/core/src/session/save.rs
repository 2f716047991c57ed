//! Saves: a versioned envelope around one checksummed string, so that any JSON tool can carry them unharmed.

use serde::{Deserialize, Serialize};

use super::stored::StoredState;
use super::{Command, Session};
use crate::execute::{Answer, Engine, Order, Silent};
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
    checksum: String,
    #[serde(default)]
    payload: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Payload {
    rules_version: u32,
    revision: String,
    /// The canonical text of every definition.
    content: String,
    state: StoredState,
    /// The command that waits for a choice, and the answers so far.
    pending: Option<(Command, Vec<Answer>)>,
}

fn damaged(reason: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::DamagedSave, format!("the save is damaged: {reason}"))
}

fn newer(what: &str, version: impl std::fmt::Display, known: u32) -> Error {
    Error::new(
        ErrorCode::NewerSave,
        format!("the save has {what} version {version}, and this release knows up to {known}"),
    )
}

impl Payload {
    fn open(text: &str) -> Result<Self, Error> {
        let envelope: Envelope = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(damaged)?;
        if envelope.format != FORMAT || envelope.version < 1.0 || envelope.version.fract() != 0.0 {
            return Err(damaged("it is not a Cardwright save"));
        } else if envelope.version > f64::from(FORMAT_VERSION) {
            return Err(newer("format", envelope.version, FORMAT_VERSION));
        } else if blake3::hash(envelope.payload.as_bytes()).to_string() != envelope.checksum {
            return Err(damaged("its checksum does not match"));
        }
        let payload: Self = serde_json::from_str(&envelope.payload).map_err(damaged)?;
        if payload.rules_version > RULES_VERSION {
            return Err(newer("rules", payload.rules_version, RULES_VERSION));
        }
        Ok(payload)
    }
}

impl Session {
    /// The whole run as JSON text, with the content that it plays. It works at any moment, also in mid-choice.
    pub fn save_text(&self) -> String {
        let engine = &self.engine;
        let payload = Payload {
            rules_version: RULES_VERSION,
            revision: engine.rules().revision_text(),
            content: self.content.canonical_text(),
            state: StoredState::of(engine.rules(), engine.committed()),
            pending: engine.pending().map(|pending| (Command::of(&pending.order, engine), pending.answers.clone())),
        };
        // Every map here has text keys, so this cannot fail.
        let payload = serde_json::to_string(&payload).unwrap_or_default();
        let checksum = blake3::hash(payload.as_bytes()).to_string();
        serde_json::json!({ "format": FORMAT, "version": FORMAT_VERSION, "checksum": checksum, "payload": payload })
            .to_string()
    }

    /// Goes on from a save, under the content that it carries.
    pub fn restore(text: &str) -> Result<Self, Error> {
        Self::restore_sharing(text, None)
    }

    /// As [`restore`](Self::restore). If `loaded` is the save's revision, it is shared instead of compiled again.
    pub fn restore_sharing(text: &str, loaded: Option<&Content>) -> Result<Self, Error> {
        let payload = Payload::open(text)?;
        let content = match loaded.filter(|loaded| loaded.revision() == payload.revision) {
            Some(loaded) => loaded.clone(),
            None => Content::compile(Content::loader().add_canonical(&payload.content).finish()),
        };
        let (rules, _) = content.run(&payload.state.run).map_err(damaged)?;
        let mut engine = Engine::resume(rules.clone(), payload.state.restore(rules).map_err(damaged)?);
        if let Some((command, answers)) = payload.pending {
            engine.submit::<Silent>(&command.resolve(&engine).map_err(damaged)?).map_err(damaged)?;
            if !answers.is_empty() {
                engine.submit::<Silent>(&Order::Answers(answers)).map_err(damaged)?;
            }
        }
        Ok(Self::around(&content, engine))
    }
}
