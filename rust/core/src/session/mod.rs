//! A run in progress. Its commands and views use the content's string ids.

mod command;
mod course_map;
mod data;
mod journal;
mod migrate;
mod options;
mod questions;
mod resolve;
mod rules_1;
mod save;
mod share;
mod stored;
mod trial;
mod views;

pub use command::{Command, Placement};
pub use journal::{Divergence, JournalEntry};
pub use migrate::Migration;
pub use options::StartOptions;
pub use questions::Record;
pub(crate) use questions::Seated;
pub use share::SharedRun;
pub(crate) use stored::StoredState;
pub(crate) use trial::try_runs;

use self::journal::Journal;
use crate::deck::DeckDraft;
use crate::engine::Engine;
use crate::execute::{Events, Log, Observer, Silent, Tracing};
use crate::package::ModName;
use crate::query::{Order, RunOrder};
use crate::record::{Event, Trace};
use crate::view::{DeckChange, Preview, preview};
use crate::{Content, Error};

/// A whole run: what the player owns, and at most one encounter.
///
/// A clone is an independent branch. It costs about a copy of the state, however long the run has been, so slow work
/// such as saving can be done on a clone in another thread.
#[derive(Clone, Debug)]
pub struct Session {
    content: Content,
    engine: Engine,
    journal: Journal,
    /// Those in its content. A save keeps them, also when it shares content that came about in another way.
    mods: std::sync::Arc<[ModName]>,
    /// The answers to simultaneous questions, until all are in.
    held: Vec<questions::Held>,
    /// Set for the copy that a seat has.
    seated: Option<std::sync::Arc<Seated>>,
}

impl Session {
    /// Begins a run, which may begin with a [choice](Self::pending_choice). The same content, seed and commands always
    /// give the same run.
    pub fn start(content: &Content, run: &str, seed: u64) -> Result<Self, Error> {
        Self::start_with(content, run, seed, &StartOptions::default())
    }

    /// As [`start`](Self::start), with a loadout, modifiers or exclusions.
    pub fn start_with(content: &Content, run: &str, seed: u64, options: &StartOptions) -> Result<Self, Error> {
        let (ref rules, run) = content.run(run)?;
        let engine = Engine::start(rules.clone(), run, seed, &options.resolve(rules, run)?)?;
        let start = engine.is_starting().then(|| options.clone());
        let mut session = Self::around(content, engine);
        session.journal.start = start;
        Ok(session)
    }

    pub(crate) fn around(content: &Content, engine: Engine) -> Self {
        let journal = Journal::starting_at(Default::default(), engine.committed());
        Self { content: content.clone(), journal, engine, mods: content.mod_names(), held: Vec::new(), seated: None }
    }

    pub(crate) fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The content that it plays.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// The mods that its content was made with, whether or not they are still installed.
    pub fn mods(&self) -> &[ModName] {
        &self.mods
    }

    /// Whether a command of the journal led to the state with this hash.
    pub(crate) fn has_been_at(&self, hash: &str) -> bool {
        self.journal.entries.iter().any(|entry| entry.hash == hash)
    }

    /// Carries out a command, whole or not at all.
    pub fn submit(&mut self, command: &Command) -> Result<Vec<Event>, Error> {
        self.submit_recorded(command).map(|record| self.events_of(record))
    }

    /// As [`submit`](Self::submit), and also records every step and calculation.
    pub fn submit_traced(&mut self, command: &Command) -> Result<(Vec<Event>, Trace), Error> {
        let (record, trace) = self.submit_recorded_and_traced(command)?;
        Ok((self.events_of(record), trace))
    }

    /// As [`submit`](Self::submit), for a caller that has [seats](crate::seat) to tell.
    pub fn submit_recorded(&mut self, command: &Command) -> Result<Record, Error> {
        self.run::<Events>(command).map(Record)
    }

    /// Likewise, for [`submit_traced`](Self::submit_traced).
    pub fn submit_recorded_and_traced(&mut self, command: &Command) -> Result<(Record, Trace), Error> {
        let mut log = self.run::<Tracing>(command)?;
        let trace = std::mem::take(&mut log.trace);
        Ok((Record(log), trace))
    }

    /// The last command's events as the session shows them, which is as the seat that must act now is told them.
    pub fn events_of(&self, record: Record) -> Vec<Event> {
        record.0.into_events(self.engine.visible().head.viewer)
    }

    /// As [`submit`](Self::submit), but faster, since it records nothing.
    pub fn submit_silently(&mut self, command: &Command) -> Result<(), Error> {
        self.run::<Silent>(command).map(drop)
    }

    fn run<O: Observer>(&mut self, command: &Command) -> Result<Log, Error> {
        self.engine.renew();
        let order = command.resolve(&self.engine)?;
        let key = if let Command::SetData { key, .. } = command { Some(key) } else { None };
        let earlier = key.and_then(|key| self.engine.committed().progress.data.get(key).cloned());
        self.engine.submit::<O>(&order)?;
        self.held.clear();
        self.journal.record(command, earlier.as_deref(), &self.engine);
        Ok(self.engine.take_log())
    }

    /// Each play, each use of an ability, then ending the turn; during a choice, each answer; between encounters, a
    /// repair of the deck if it needs one, each claim, then each way on along the course.
    ///
    /// A legal command can still fail as it runs, but not all of them do. Where all would, the list has a way out:
    /// cancelling, conceding, passing the stop or dismissing the offer.
    pub fn legal_commands(&self) -> Vec<Command> {
        let mut orders = Vec::new();
        self.engine.legal_orders(&mut orders);
        if let Some(way_out) = self.engine.way_out(&orders) {
            orders = vec![way_out];
        }
        orders.iter().filter_map(|order| Command::listed(order, &self.engine)).collect()
    }

    /// Why the command would be refused, without running it.
    pub fn check(&self, command: &Command) -> Result<(), Error> {
        Ok(self.engine.check(&command.resolve(&self.engine)?)?)
    }

    /// What the command would do, as far as the player can know. It changes nothing.
    pub fn preview(&self, command: &Command) -> Preview {
        match command.resolve(&self.engine).and_then(|order| Ok(self.engine.check(&order).map(|()| order)?)) {
            Ok(order) => Preview { deck: self.deck_change(&order), ..preview(&self.engine.renewed(), &order) },
            Err(error) => Preview::refused(error),
        }
    }

    #[cfg(test)]
    pub(crate) fn preview_without_merging(&self, command: &Command) -> Preview {
        let order = command.resolve(&self.engine).and_then(|order| Ok(self.engine.check(&order).map(|()| order)?));
        order.map_or_else(Preview::refused, |order| crate::view::preview_without_merging(&self.engine, &order))
    }

    fn deck_change(&self, order: &Order) -> Option<DeckChange> {
        let Order::Run(order) = order else { return None };
        let (RunOrder::SetDeck(composition), draft) = (&**order, self.deck().ok()?) else { return None };
        Some(DeckChange { before: draft.loadout().clone(), after: draft.loadout_of(composition) })
    }

    /// A draft of the deck as it is, to look at or to edit. [`Command::ApplyLoadout`] commits its loadout.
    pub fn deck(&self) -> Result<DeckDraft, Error> {
        DeckDraft::of_state(self.engine.rules(), self.engine.visible())
    }

    /// Why the deck cannot be changed now.
    pub fn check_deck_window(&self) -> Result<(), Error> {
        self.engine.check(&Order::Run(Box::new(RunOrder::SetDeck(Default::default())))).map_err(Error::from)
    }

    /// BLAKE3, in hexadecimal, of the content revision and everything that later play depends on.
    pub fn state_hash(&self) -> String {
        self.engine.hash().to_string()
    }
}
