//! The commands of a run, each with the hash that it led to. Undo and replay both play them again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Command, Session};
use crate::execute::Engine;
use crate::record::{Event, EventKind};
use crate::state::State;
use crate::{Error, ErrorCode};

/// Undo plays again at most about this many commands.
const CHECKPOINT_INTERVAL: usize = 32;

/// One command that went through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct JournalEntry {
    /// As it was submitted.
    pub command: Command,
    /// The state hash after it.
    pub hash: String,
    /// It showed the player a roll or a hidden card.
    pub revealed: bool,
    /// It left a choice pending, so the next entry belongs with it.
    pub asked: bool,
}

/// The first command that a replay does not reproduce.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Divergence {
    /// Its position in the journal, from 0. One past the end means that the saved state is not the journal's.
    pub index: u64,
    /// The command.
    pub command: Option<Command>,
    /// The hash that was recorded.
    pub expected: String,
    /// The hash that the replay reached, unless the command was refused.
    pub actual: Option<String>,
    /// Why it was refused.
    pub error: Option<Error>,
}

#[derive(Clone, Debug)]
pub(super) struct Journal {
    pub entries: Vec<JournalEntry>,
    /// The state after that many entries. The first is as far back as play can be reproduced: the run's start, or
    /// its last change of revision or rules version.
    pub checkpoints: Vec<(usize, Arc<State>)>,
}

impl Journal {
    pub(super) fn starting_at(entries: Vec<JournalEntry>, state: &State) -> Self {
        Self { checkpoints: vec![(entries.len(), Arc::new(state.clone()))], entries }
    }

    /// Where the command that is still waiting for answers begins; the end if there is none.
    pub(super) fn settled(&self) -> usize {
        self.entries.iter().rposition(|entry| !entry.asked).map_or(0, |last| last + 1)
    }

    pub(super) fn record(&mut self, command: &Command, engine: &Engine) {
        if *command == Command::Cancel {
            return self.entries.truncate(self.settled());
        }
        let (revealed, asked) = (engine.has_revealed(), engine.pending().is_some());
        self.entries.push(JournalEntry { command: command.clone(), hash: engine.hash().to_string(), revealed, asked });
        self.note_checkpoint(self.entries.len(), engine);
    }

    fn note_checkpoint(&mut self, position: usize, engine: &Engine) {
        if engine.pending().is_none()
            && self.checkpoints.last().is_some_and(|(last, _)| position >= last + CHECKPOINT_INTERVAL)
        {
            self.checkpoints.push((position, Arc::new(engine.committed().clone())));
        }
    }

    /// Plays from the last checkpoint to the end, checking each hash.
    fn play_out(&mut self, engine: &mut Engine) -> Result<(), Box<Divergence>> {
        let Some((first, state)) = self.checkpoints.last().cloned() else { return Ok(()) };
        engine.reset(&state);
        for index in first..self.entries.len() {
            let JournalEntry { command, hash, .. } = &self.entries[index];
            let played = command.resolve(engine).and_then(|order| Ok(engine.submit_in_place(&order)?));
            let actual = played.is_ok().then(|| engine.hash().to_string());
            if actual.as_ref() != Some(hash) {
                let (command, expected) = (Some(command.clone()), hash.clone());
                return Err(Box::new(Divergence {
                    index: index as u64,
                    command,
                    expected,
                    actual,
                    error: played.err(),
                }));
            }
            self.note_checkpoint(index + 1, engine);
        }
        Ok(())
    }
}

impl Session {
    /// Every command of the run that went through and was not taken back.
    pub fn journal(&self) -> &[JournalEntry] {
        &self.journal.entries
    }

    /// Where the last command begins, if it may be taken back.
    fn undo_point(&self, even_if_revealed: bool) -> Result<usize, Error> {
        let (entries, earliest) =
            (&self.journal.entries, self.journal.checkpoints.first().map_or(0, |(first, _)| *first));
        let Some(last) = entries.len().checked_sub(1).filter(|last| *last >= earliest) else {
            return Err(Error::new(ErrorCode::NothingToUndo, "there is no command to take back"));
        };
        let point = entries[..last].iter().rposition(|entry| !entry.asked).map_or(0, |before| before + 1).max(earliest);
        if !even_if_revealed && entries[point..].iter().any(|entry| entry.revealed) {
            return Err(Error::new(ErrorCode::AlreadyRevealed, "the last command revealed a roll or a hidden card"));
        }
        Ok(point)
    }

    /// Why [`undo`](Self::undo) would be refused.
    pub fn check_undo(&self, even_if_revealed: bool) -> Result<(), Error> {
        self.undo_point(even_if_revealed).map(drop)
    }

    /// Takes back the last command, with its choices. Its one event tells scenes to rebuild.
    pub fn undo(&mut self, even_if_revealed: bool) -> Result<Vec<Event>, Error> {
        let point = self.undo_point(even_if_revealed)?;
        let (journal, mut engine) = (&mut self.journal, self.engine.clone());
        let undone = journal.entries.split_off(point);
        journal.checkpoints.retain(|(position, _)| *position <= point);
        if let Err(divergence) = journal.play_out(&mut engine) {
            journal.entries.extend(undone);
            return Err(Error::new(
                ErrorCode::CannotReplay,
                format!("the journal diverges at command {}", divergence.index),
            ));
        }
        self.engine = engine;
        Ok(vec![Event { kind: EventKind::StateReset, cause: Default::default() }])
    }

    /// Plays the journal again from as far back as it can be, and gives how many commands that was.
    pub fn verify_journal(&self) -> Result<u64, Box<Divergence>> {
        let (mut journal, mut engine) = (self.journal.clone(), self.engine.clone());
        journal.checkpoints.truncate(1);
        journal.play_out(&mut engine)?;
        let (index, expected, actual) = (journal.entries.len() as u64, self.state_hash(), engine.hash().to_string());
        if actual != expected {
            return Err(Box::new(Divergence { index, command: None, expected, actual: Some(actual), error: None }));
        }
        Ok(index - journal.checkpoints.first().map_or(0, |(first, _)| *first as u64))
    }
}
