//! `CombatProfile`: what a player keeps from run to run.

use cardwright_core::Content;
use cardwright_core::profile::Profile;
use godot::classes::Time;
use godot::prelude::*;
use parking_lot::Mutex;

use super::content::CombatContent;
use super::fault::{Fault, OPENING, READING};
use super::result::CombatResult;
use super::saving::{make_lasting, save_path};
use super::session::CombatSession;
use super::views::{CombatRunOutline, CombatStatistic, CombatUnlock, all};
use crate::convert::to_dictionary;

/// One player's unlocks, statistics and history of runs. `CombatProfile.new()` is that of a new player.
///
/// A reading that has no answer returns an empty value, and `CombatSession.get_read_error()` says why.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
struct CombatProfile {
    profile: Mutex<Profile>,
}

#[godot_api]
impl CombatProfile {
    /// Reads the profile at a `user://` or absolute path, or makes a new one if there is no such file. If the file is
    /// damaged or from a later release it returns null, and `CombatSession.get_open_error()` says why.
    #[func]
    fn load_file(path: GString) -> Option<Gd<CombatProfile>> {
        Self::open(|| {
            let path = save_path(&path)?;
            Ok(if matches!(path.try_exists(), Ok(false)) { Profile::default() } else { Profile::load_file(path)? })
        })
    }

    /// Reads what `save_text()` wrote, or returns null.
    #[func]
    fn restore(text: GString) -> Option<Gd<CombatProfile>> {
        Self::open(|| Ok(Profile::restore(&text.to_string())?))
    }

    /// Writes it whole or not at all, as `CombatSession.save_file()` does, and keeps the one before as `<path>.bak`.
    #[func]
    fn save_file(&self, path: GString) -> Gd<CombatResult> {
        CombatResult::of_work(|| {
            let saved = self.profile.lock().save_file(save_path(&path)?);
            make_lasting();
            Ok(saved?)
        })
    }

    /// The whole profile as JSON text.
    #[func]
    fn save_text(&self) -> GString {
        READING.attempt(|| Ok(self.profile.lock().save_text().as_str().into()))
    }

    /// Adds a run that has ended or is being given up, and returns what that unlocks. A run counts once, however often it
    /// is recorded, also if it has gone on after a retry.
    #[func]
    fn record(&self, session: Option<Gd<CombatSession>>) -> Array<Gd<CombatUnlock>> {
        READING.attempt(|| {
            let session = session.ok_or_else(|| Fault::argument("`session` is null".to_owned()))?.bind().snapshot();
            let unlocks = self.profile.lock().record(&session, Time::singleton().get_unix_time_from_system() as i64)?;
            Ok(all(unlocks))
        })
    }

    /// Grants an unlock whatever its condition.
    #[func]
    fn unlock(&self, content: Option<Gd<CombatContent>>, id: StringName) -> Gd<CombatResult> {
        CombatResult::of_work(|| Ok(self.profile.lock().unlock(&CombatContent::given(content)?.0, &id.to_string())?))
    }

    /// The `options` for `CombatSession.start()` that keep the locked cards and relics out of a run.
    #[func]
    fn get_start_options(&self, content: Option<Gd<CombatContent>>) -> VarDictionary {
        READING.attempt(|| Ok(to_dictionary(&self.read(content, Profile::start_options)?)))
    }

    /// Each of the content's runs, with whether it can be chosen and up to which difficulty.
    #[func]
    fn get_runs(&self, content: Option<Gd<CombatContent>>) -> Array<Gd<CombatRunOutline>> {
        READING.attempt(|| Ok(all(self.read(content, Profile::runs)?)))
    }

    /// Each of the content's unlocks, earned or not.
    #[func]
    fn get_unlocks(&self, content: Option<Gd<CombatContent>>) -> Array<Gd<CombatUnlock>> {
        READING.attempt(|| Ok(all(self.read(content, Profile::unlocks)?)))
    }

    /// `runs`, `wins`, and then each of the content's statistics.
    #[func]
    fn get_statistics(&self, content: Option<Gd<CombatContent>>) -> Array<Gd<CombatStatistic>> {
        READING.attempt(|| Ok(all(self.read(content, Profile::statistics)?)))
    }

    /// The last 500 runs, the oldest first. Each has its `run`, `seed`, `share_code`, `difficulty`, `result`, `stops`,
    /// `lost_to`, `cards`, `relics`, `statistics`, `mods` and `time`.
    #[func]
    fn get_history(&self) -> Array<VarDictionary> {
        READING.attempt(|| Ok(self.profile.lock().history().iter().map(to_dictionary).collect()))
    }
}

impl CombatProfile {
    fn open(make: impl FnOnce() -> Result<Profile, Fault>) -> Option<Gd<Self>> {
        OPENING.attempt(|| Ok(Some(Gd::from_object(Self { profile: Mutex::new(make()?) }))))
    }

    /// The lock is let go before anything is translated.
    fn read<T>(
        &self,
        content: Option<Gd<CombatContent>>,
        read: fn(&Profile, &Content) -> Result<T, cardwright_core::Error>,
    ) -> Result<T, Fault> {
        Ok(read(&self.profile.lock(), &CombatContent::given(content)?.0)?)
    }
}
