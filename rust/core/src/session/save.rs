//! What a save holds, and how a run goes on from it.

use serde::{Deserialize, Serialize};

use super::journal::{Divergence, Journal, JournalEntry, data_before, is_overweight, pack_all, settled_count};
use super::stored::{StoredState, complete_format_1};
use super::{Session, StartOptions, rules_1};
use crate::engine::Engine;
use crate::package::ModName;
use crate::state::{GameData, State};
use crate::storage::{Format, MAX_BYTES};
use crate::{Content, Error, ErrorCode};

const SAVE: Format = Format { noun: "save", version: 2, check_payload: check_rules_version };
/// Rises when the same content, seed and commands would play out differently.
const RULES_VERSION: u32 = 2;

fn damaged(reason: impl std::fmt::Display) -> Error {
    SAVE.damaged(reason)
}

/// It is read by itself, since later rules may come with a payload that this release cannot parse.
fn check_rules_version(payload: &str) -> Result<(), Error> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Versioned {
        rules_version: u32,
    }
    let Versioned { rules_version } = serde_json::from_str(payload).map_err(damaged)?;
    if rules_version > RULES_VERSION { Err(SAVE.newer("rules", rules_version, RULES_VERSION)) } else { Ok(()) }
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
    /// The state from which the journal can be replayed, and how many entries precede it. Its data follows from the
    /// journal, and is left out.
    origin: (u32, StoredState),
    /// If the journal begins with answers to the run's start: how it started.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    start: Option<StartOptions>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    mods: Vec<ModName>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    held: Vec<super::questions::Held>,
    #[serde(skip)]
    format_version: u32,
}

impl Payload {
    fn open(text: &str) -> Result<Self, Error> {
        let (format_version, text) = SAVE.open(text)?;
        let mut payload = Self { format_version, ..serde_json::from_str(&text).map_err(damaged)? };
        if format_version == 1 {
            let (position, origin) = &payload.origin;
            pack_all(&mut payload.journal, if *position == 0 { origin.data().clone() } else { GameData::new() });
        }
        if let Some(updated) = (payload.rules_version == 1).then(|| rules_1::update_content(&payload.content)).flatten()
        {
            (payload.revision, payload.content) = (blake3::hash(updated.as_bytes()).to_string(), updated);
        }
        Ok(payload)
    }

    fn into_session(self, loaded: Option<&Content>) -> Result<Session, Error> {
        let content = match loaded.filter(|loaded| loaded.revision() == self.revision) {
            Some(loaded) => loaded.clone(),
            None => Content::compile(Content::loader().add_canonical(&self.content).finish()),
        };
        let (ref rules, run) = content.run(&self.state.run).map_err(damaged)?;
        let restore = |stored: &StoredState| {
            let mut state = stored.restore(rules).map_err(damaged)?;
            if self.format_version == 1 {
                complete_format_1(rules, &mut state);
            }
            if self.rules_version == 1 {
                rules_1::update_state(rules, &mut state);
            }
            Ok::<_, Error>(state)
        };
        let (mut entries, mut start, mut checkpoints) = (self.journal, self.start, Vec::new());
        let mut unfinished = entries.split_off(settled_count(entries.iter()));
        let is_starting = start.is_some() && entries.is_empty();
        let unstarted = || State::unstarted(rules, run, self.state.seed());
        let state = if is_starting { unstarted() } else { restore(&self.state)? };
        let is_current = self.rules_version == RULES_VERSION;
        if !is_current {
            // Other rules may ask other questions, so the old answers mean nothing, and the old hashes neither.
            unfinished.truncate(usize::from(!is_starting));
        }
        let is_overweight = is_overweight(&entries);
        if is_overweight {
            entries.clear();
        }
        if is_current && !is_overweight && !is_starting {
            let position = self.origin.0 as usize;
            let since = entries.get(position..).ok_or_else(|| damaged("its journal is cut short"))?;
            let mut origin = if start.is_some() && position == 0 { unstarted() } else { restore(&self.origin.1)? };
            origin.progress_mut().data = data_before(since.iter(), &state.progress.data);
            checkpoints.extend((!since.is_empty()).then_some((position, origin)));
        } else if !is_starting {
            start = None;
        }
        checkpoints.push((entries.len(), state));
        let mut journal =
            Journal { entries: entries.into_iter().collect(), checkpoints: checkpoints.into_iter().collect(), start };
        let mut engine = Engine::resume(rules.clone(), State::default());
        journal.go_to_checkpoint(&mut engine).map_err(damaged)?;
        // Later rules may start without a question.
        if is_starting && !engine.is_starting() {
            journal = Journal::starting_at(Default::default(), engine.committed());
        }
        let mut session = Session { engine, content, journal, mods: self.mods.into(), held: Vec::new(), seated: None };
        match unfinished.iter().try_for_each(|entry| session.submit_silently(&entry.command)) {
            Err(error) if is_current => Err(damaged(error)),
            _ => Ok(session.holding(self.held)),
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
        let whole = self.payload(0, (position, origin));
        let sealed = SAVE.check_size(&whole).map(|()| SAVE.seal(&whole)).ok().filter(|save| save.len() <= MAX_BYTES);
        sealed.unwrap_or_else(|| SAVE.seal(&self.payload(self.journal.settled(), (0, state))))
    }

    /// The JSON of the save's payload, with the journal from its entry `first` on.
    fn payload(&self, first: usize, (position, origin): (usize, &State)) -> String {
        let rules = self.engine.rules();
        let payload = Payload {
            rules_version: RULES_VERSION,
            revision: rules.revision_text(),
            content: self.content.canonical_text(),
            state: StoredState::of(rules, self.engine.committed()),
            journal: self.journal.entries.iter().skip(first).cloned().collect(),
            origin: (position as u32, StoredState::of(rules, origin).without_data()),
            start: self.journal.start.clone().filter(|_| first == 0),
            mods: self.mods.to_vec(),
            held: self.held.clone(),
            format_version: SAVE.version,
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
        let waiting = payload.journal.iter().rev().take_while(|entry| entry.asked).cloned().collect::<Vec<_>>();
        let mut session = payload.into_session(None)?;
        for (index, recorded) in (0..session.journal.entries.len()).rev().zip(waiting) {
            session.journal.entries[index].hash = recorded.hash;
        }
        Ok(session.verify_journal())
    }
}

#[cfg(feature = "fs")]
impl Session {
    /// Writes the save to `path`. The good save that was there is kept as `<path>.bak`, and a damaged one as
    /// `<path>.damaged`. A save from a later release is not overwritten. If the save cannot be written, no file changes.
    pub fn save_file(&self, path: impl AsRef<std::path::Path>) -> Result<(), Error> {
        SAVE.write(path.as_ref(), &self.save_text())
    }

    /// Goes on from the save at `path`, which it never changes. See [`restore_sharing`](Self::restore_sharing).
    pub fn load_file(path: impl AsRef<std::path::Path>, loaded: Option<&Content>) -> Result<Self, Error> {
        Self::restore_sharing(&Self::read_save(path)?, loaded)
    }

    /// The text of the save at `path`.
    pub fn read_save(path: impl AsRef<std::path::Path>) -> Result<String, Error> {
        SAVE.read(path.as_ref())
    }
}
