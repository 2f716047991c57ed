//! The commands of a run, each with the hash that it led to. Undo and replay both play them again.

use std::ops::Range;
use std::sync::Arc;

use rpds::VectorSync;
use serde::{Deserialize, Serialize};

use super::data::Patch;
use super::{Command, Session, StartOptions};
use crate::engine::Engine;
use crate::execute::Silent;
use crate::message;
use crate::query::Order;
use crate::record::{Event, EventKind};
use crate::state::{GameData, State};
use crate::{Error, ErrorCode};

/// Undo plays again at most about this many commands.
const CHECKPOINT_INTERVAL: usize = 32;
/// What earlier values of the game's data may weigh, before the oldest commands are forgotten.
const DATA_BUDGET: u64 = 256 << 10;
/// The most data that a journal can hold. It is above the budget, since the last write is kept whatever its size.
const MAX_DATA_WEIGHT: u64 = 8 * DATA_BUDGET;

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
    /// For a write of data, which the journal keeps without its value: what the key held before, if anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    earlier: Option<Patch>,
}

impl JournalEntry {
    /// Shrinks an entry that writes game data: drops the value `later`, and keeps a patch that turns it back into
    /// `earlier`.
    fn pack(&mut self, earlier: Option<&str>, later: Option<&str>) {
        if let Command::SetData { value, .. } = &mut self.command {
            *value = serde_json::Value::Null;
            self.earlier = earlier.map(|earlier| Patch::between(earlier, later.unwrap_or_default()));
        }
    }

    /// Undoes the entry's write of game data, if it is one, in `data`. Returns the text that it had written.
    fn take_back(&self, data: &mut GameData) -> Option<Arc<str>> {
        let Command::SetData { key, .. } = &self.command else { return None };
        let later = data.remove(key);
        let earlier = self.earlier.as_ref().map(|patch| patch.apply(later.as_deref().unwrap_or_default()));
        data.extend(earlier.map(|earlier| (key.clone(), earlier.into())));
        later
    }

    fn weight(&self) -> u64 {
        self.earlier.as_ref().map_or(0, Patch::weight)
    }
}

fn weight<'a>(entries: impl IntoIterator<Item = &'a JournalEntry>) -> u64 {
    entries.into_iter().map(JournalEntry::weight).sum()
}

/// The game's data as it was before `entries`, worked out from the data after them.
pub(super) fn data_before<'a>(
    entries: impl DoubleEndedIterator<Item = &'a JournalEntry>,
    after: &GameData,
) -> GameData {
    let mut data = after.clone();
    entries.rev().for_each(|entry| _ = entry.take_back(&mut data));
    data
}

/// The entries with the values that they wrote, given the data after them.
fn unpacked<'a>(entries: impl Iterator<Item = &'a JournalEntry>, after: &GameData) -> Vec<JournalEntry> {
    let mut data = after.clone();
    let mut entries: Vec<_> = entries.cloned().collect();
    for entry in entries.iter_mut().rev() {
        let written = entry.take_back(&mut data);
        entry.earlier = None;
        if let (Command::SetData { value, .. }, Some(text)) = (&mut entry.command, written) {
            *value = serde_json::from_str(&text).unwrap_or_default();
        }
    }
    entries
}

/// Packs entries that still hold their values, given the data before them.
pub(super) fn pack_all(entries: &mut [JournalEntry], mut data: GameData) {
    for entry in entries {
        let Command::SetData { key, value } = &entry.command else { continue };
        let (key, later) = (key.clone(), (!value.is_null()).then(|| Arc::<str>::from(value.to_string())));
        entry.pack(data.remove(&key).as_deref(), later.as_deref());
        data.extend(later.map(|later| (key, later)));
    }
}

/// Whether the entries hold more game data than a journal ever keeps.
pub(super) fn is_overweight(entries: &[JournalEntry]) -> bool {
    weight(entries) > MAX_DATA_WEIGHT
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

/// How many of `entries` precede the command that is still waiting for answers; all, if there is none.
pub(super) fn settled_count<'a>(
    mut entries: impl DoubleEndedIterator<Item = &'a JournalEntry> + ExactSizeIterator,
) -> usize {
    entries.rposition(|entry| !entry.asked).map_or(0, |last| last + 1)
}

/// Its lists share their elements with its clones, so neither cloning nor recording afterwards copies the history.
#[derive(Clone, Debug)]
pub(super) struct Journal {
    pub entries: VectorSync<JournalEntry>,
    /// The state after that many entries. The first is as far back as play can be reproduced: the run's start, or
    /// its last change of revision or rules version.
    pub checkpoints: VectorSync<(usize, State)>,
    /// The options that the run started with, if its start asked a question. The first checkpoint is then the state
    /// before the start.
    pub start: Option<StartOptions>,
}

impl Journal {
    /// A journal that can be replayed only from `state`, which `entries` led to.
    pub(super) fn starting_at(entries: VectorSync<JournalEntry>, state: &State) -> Self {
        Self { checkpoints: [(entries.len(), state.clone())].into_iter().collect(), entries, start: None }
    }

    fn between(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = &JournalEntry> + ExactSizeIterator {
        range.map(|index| &self.entries[index])
    }

    /// Where the command that is still waiting for answers begins; the end if there is none.
    pub(super) fn settled(&self) -> usize {
        let last_checkpoint = self.checkpoints.last().map_or(0, |(position, _)| *position);
        settled_count(self.between(0..self.entries.len())).max(last_checkpoint)
    }

    /// Keeps the first `length` entries, and the checkpoints among them.
    fn truncate(&mut self, length: usize) {
        while self.entries.len() > length {
            self.entries.drop_last_mut();
        }
        while self.checkpoints.last().is_some_and(|(position, _)| *position > length) {
            self.checkpoints.drop_last_mut();
        }
    }

    /// Adds a command that went through. For a write of game data, `earlier` is the value that it replaced.
    pub(super) fn record(&mut self, command: &Command, earlier: Option<&str>, engine: &Engine) {
        if *command == Command::Cancel {
            return self.truncate(self.settled());
        }
        let (revealed, asked, hash) = (engine.has_revealed(), engine.pending().is_some(), engine.hash().to_string());
        let mut entry = JournalEntry { command: command.clone(), hash, revealed, asked, earlier: None };
        if let Command::SetData { key, .. } = command {
            entry.pack(earlier, engine.committed().progress.data.get(key).map(|text| &**text));
        }
        self.entries.push_back_mut(entry);
        if earlier.is_some() {
            self.forget_old_data();
        }
        self.note_checkpoint(self.entries.len(), engine);
    }

    fn note_checkpoint(&mut self, position: usize, engine: &Engine) {
        let is_due = |(last, _): &(usize, _)| {
            position >= last + CHECKPOINT_INTERVAL || weight(self.between(*last..position)) >= DATA_BUDGET / 4
        };
        if engine.pending().is_none() && self.checkpoints.last().is_some_and(is_due) {
            self.checkpoints.push_back_mut((position, engine.committed().clone()));
        }
    }

    /// Once the budget is spent, drops the entries before a checkpoint, so that about half of it is left.
    fn forget_old_data(&mut self) {
        if weight(&self.entries) <= DATA_BUDGET {
            return;
        }
        let sums = self.entries.iter().rev().scan(0, |sum, entry| {
            *sum += entry.weight();
            Some(*sum)
        });
        let light = self.entries.len() - sums.take_while(|sum| *sum <= DATA_BUDGET / 2).count();
        let first = self.checkpoints.iter().take_while(|(position, _)| *position < light).count();
        let first = first.min(self.checkpoints.len() - 1);
        let cut = self.checkpoints[first].0;
        if first > 0 || cut > 0 {
            let kept = self.checkpoints.iter().skip(first);
            self.checkpoints = kept.map(|(position, state)| (position - cut, state.clone())).collect();
            self.entries = self.entries.iter().skip(cut).cloned().collect();
        }
        self.start = self.start.take().filter(|_| cut == 0);
    }

    /// Puts the engine where it was at the last checkpoint, and gives that one's position.
    pub(super) fn go_to_checkpoint(&self, engine: &mut Engine) -> Result<usize, Error> {
        let Some((position, state)) = self.checkpoints.last() else { return Ok(0) };
        engine.reset(state);
        engine.relink();
        if let Some(options) = self.start.as_ref().filter(|_| *position == 0) {
            engine.submit::<Silent>(&Order::Start(options.resolve(engine.rules(), state.head.run)?))?;
        }
        Ok(*position)
    }

    /// Plays from the last checkpoint to the end, checking each hash. `data` is the game's, as the last entry left it.
    fn play_out(&mut self, engine: &mut Engine, data: &GameData) -> Result<(), Box<Divergence>> {
        let first = self.go_to_checkpoint(engine).map_err(|error| {
            Box::new(Divergence { index: 0, command: None, expected: String::new(), actual: None, error: Some(error) })
        })?;
        let entries = unpacked(self.between(first..self.entries.len()), data);
        for (index, JournalEntry { command, hash, .. }) in (first..).zip(entries) {
            engine.renew();
            let played = command.resolve(engine).and_then(|order| Ok(engine.submit_in_place(&order)?));
            let actual = played.is_ok().then(|| engine.hash().to_string());
            if actual.as_ref() != Some(&hash) {
                let (command, expected) = (Some(command), hash);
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
    /// Every command of the run that went through and was not taken back. The oldest are forgotten if the game
    /// keeps replacing much of its data.
    pub fn journal(&self) -> Vec<JournalEntry> {
        unpacked(self.journal.entries.iter(), &self.engine.committed().progress.data)
    }

    /// The journal's commands, without the values of its writes.
    pub(crate) fn commands(&self) -> impl DoubleEndedIterator<Item = &Command> + ExactSizeIterator {
        self.journal.between(0..self.journal.entries.len()).map(|entry| &entry.command)
    }

    /// Where the last command begins, if it may be taken back.
    fn undo_point(&self, even_if_revealed: bool) -> Result<usize, Error> {
        let journal = &self.journal;
        let earliest = journal.checkpoints.first().map_or(0, |(first, _)| *first);
        let Some(last) = journal.entries.len().checked_sub(1).filter(|last| *last >= earliest) else {
            return Err(Error::refusal(ErrorCode::NothingToUndo, message::NOTHING_TO_UNDO));
        };
        let point = settled_count(journal.between(0..last)).max(earliest);
        if !even_if_revealed && journal.between(point..last + 1).any(|entry| entry.revealed) {
            return Err(Error::refusal(ErrorCode::AlreadyRevealed, message::UNDO_REVEALED));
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
        let (mut journal, mut engine) = (self.journal.clone(), self.engine.clone());
        journal.truncate(point);
        let undone = self.journal.between(point..self.journal.entries.len());
        let data = data_before(undone, &engine.committed().progress.data);
        if let Err(divergence) = journal.play_out(&mut engine, &data) {
            return Err(Error::new(
                ErrorCode::CannotReplay,
                format!("the journal diverges at command {}", divergence.index),
            ));
        }
        (self.journal, self.engine, self.held) = (journal, engine, Vec::new());
        Ok(vec![Event { kind: EventKind::StateReset, cause: Default::default() }])
    }

    /// Plays the journal again from as far back as it can be, and gives how many commands that was.
    pub fn verify_journal(&self) -> Result<u64, Box<Divergence>> {
        let (mut journal, mut engine) = (self.journal.clone(), self.engine.clone());
        while journal.checkpoints.len() > 1 {
            journal.checkpoints.drop_last_mut();
        }
        journal.play_out(&mut engine, &self.engine.committed().progress.data)?;
        let (index, expected, actual) = (journal.entries.len() as u64, self.state_hash(), engine.hash().to_string());
        if actual != expected {
            return Err(Box::new(Divergence { index, command: None, expected, actual: Some(actual), error: None }));
        }
        Ok(index - journal.checkpoints.first().map_or(0, |(first, _)| *first as u64))
    }
}
