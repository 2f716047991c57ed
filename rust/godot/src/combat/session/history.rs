//! The journal, undo, save files and migration.

use cardwright_core::{Migration, Session};
use godot::prelude::*;

use super::state::State;
use super::{CombatSession, Notice};
use crate::combat::content::CombatContent;
use crate::combat::fault::{Fault, READING, guard};
use crate::combat::player::Player;
use crate::combat::result::CombatResult;
use crate::combat::saving::{self, CombatSaveTask, Outcome, save_path};
use crate::combat::views::{CombatMigration, View};
use crate::convert::to_dictionary;

#[godot_api(secondary)]
impl CombatSession {
    /// Each command that went through and was not taken back: its `command`, the state `hash` after it, whether it
    /// `revealed` a roll or a hidden card, and whether it `asked` for a choice.
    #[func]
    fn get_journal(&self) -> Array<VarDictionary> {
        READING.attempt(|| Ok(self.snapshot().journal().iter().map(to_dictionary).collect()))
    }

    /// Whether `undo()` would be refused, and why.
    #[func(gd_self)]
    fn check_undo(this: Gd<Self>, #[opt(default = false)] even_if_revealed: bool) -> Gd<CombatResult> {
        CombatResult::of_work(|| Ok(Self::with_session(&this, |session| session.check_undo(even_if_revealed))?))
    }

    /// Takes back the last command, with its choices, and emits `state_reset`. One that showed a roll or a hidden card
    /// is taken back only `even_if_revealed`.
    #[func(gd_self)]
    fn undo(this: Gd<Self>, #[opt(default = false)] even_if_revealed: bool) -> Gd<CombatResult> {
        CombatResult::of(Self::change(&this, |session| session.commit(|state| Ok(state.undo(even_if_revealed)?))))
    }

    /// Writes the save to a `user://` or absolute path, whole or not at all. The good save that was there is kept as
    /// `<path>.bak`, and a damaged one as `<path>.damaged`. A save from a later release is not overwritten.
    #[func(gd_self)]
    fn save_file(this: Gd<Self>, path: GString) -> Gd<CombatResult> {
        CombatResult::of_work(|| this.bind().begin_save(&path).wait().clone())
    }

    /// As `save_file()`, but it only takes a copy of the run, and the file is written in the background. Saves are
    /// written in the order asked for. One that has not begun gives way to a newer one for the same path.
    #[func]
    fn save_file_async(&self, path: GString) -> Gd<CombatSaveTask> {
        CombatSaveTask::watching(self.begin_save(&path))
    }

    /// Goes on from `save_file()`, or returns null. It waits for saves that are still being written, and never changes
    /// the file.
    #[func]
    fn load_file(path: GString) -> Option<Gd<CombatSession>> {
        saving::flush();
        Self::open(|| Ok(State::new(Session::load_file(save_path(&path)?, None)?, String::new())))
    }

    /// A dry run of `migrate()`, which lists what would be lost or renamed.
    #[func(gd_self)]
    fn plan_migration(this: Gd<Self>, content: Option<Gd<CombatContent>>) -> Gd<CombatMigration> {
        report(guard(|| {
            let (content, _) = CombatContent::given(content)?;
            Ok(this.bind().snapshot().plan_migration(&content)?)
        }))
    }

    /// Moves the run to other content, between encounters, and emits `state_reset`. Unless `accept_losses`, it refuses
    /// to drop anything. Earlier commands can no longer be undone, and sets from `get_tags()` stay empty: ask again.
    #[func(gd_self)]
    fn migrate(
        this: Gd<Self>,
        content: Option<Gd<CombatContent>>,
        #[opt(default = false)] accept_losses: bool,
    ) -> Gd<CombatMigration> {
        report(Self::change(&this, |session| {
            let mut state = session.state.lock();
            let (migration, retired) = state.migrate(CombatContent::given(content)?, accept_losses)?;
            session.signals.extend([Notice::Reset].into_iter().chain(retired.into_iter().map(Notice::Tags)));
            session.signals.extend(state.seats.objects().map(Notice::Seat));
            Ok(migration)
        }))
    }
}

impl CombatSession {
    fn begin_save(&self, path: &GString) -> Outcome {
        match save_path(path) {
            // It joins the queue under the lock, so that saves from several threads are written in the order of play.
            Ok(path) => saving::begin(&self.state.lock().session, path),
            Err(error) => Outcome::new(Err(error.into()).into()),
        }
    }
}

fn report(outcome: Result<Migration, Fault>) -> Gd<CombatMigration> {
    let (code, message) = outcome.as_ref().err().map(|fault| (fault.code, fault.translated())).unwrap_or_default();
    let mut fields = vdict! { "ok" => outcome.is_ok(), "code" => code, "message" => message };
    fields.extend_dictionary(&to_dictionary(&outcome.unwrap_or_default()), true);
    View::from_fields(fields)
}
