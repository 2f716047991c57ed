//! What a save holds, and how a run goes on from it.

use serde::{Deserialize, Serialize};

use super::Session;
use super::envelope::{MAX_SAVE_BYTES, RULES_VERSION, check_size, damaged, open_envelope, seal};
use super::journal::{Divergence, Journal, JournalEntry};
use super::stored::StoredState;
use crate::execute::Engine;
use crate::state::State;
use crate::{Content, Error, ErrorCode};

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
    ///
    /// If the journal would take the save past the limits of loading, it is left out.
    pub fn save_text(&self) -> String {
        let state = self.engine.committed();
        let (position, origin) =
            self.journal.checkpoints.first().map_or((0, state), |(position, origin)| (*position, origin));
        let whole = self.payload(&self.journal.entries, position, origin);
        let sealed = check_size(&whole).map(|()| seal(&whole)).ok().filter(|save| save.len() <= MAX_SAVE_BYTES);
        sealed.unwrap_or_else(|| seal(&self.payload(&self.journal.entries[self.journal.settled()..], 0, state)))
    }

    fn payload(&self, journal: &[JournalEntry], position: usize, origin: &State) -> String {
        let rules = self.engine.rules();
        let payload = Payload {
            rules_version: RULES_VERSION,
            revision: rules.revision_text(),
            content: self.content.canonical_text(),
            state: StoredState::of(rules, self.engine.committed()),
            journal: journal.to_vec(),
            origin: (position as u32, StoredState::of(rules, origin)),
        };
        // Every map here has text keys, so this cannot fail.
        serde_json::to_string(&payload).unwrap_or_default()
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
