//! What a player keeps from run to run: unlocks, statistics and a history.

mod record;
mod view;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use self::record::{RunRecord, RunResult};
pub use self::view::{RunOutline, StatisticView, UnlockView};
use crate::definitions::kind;
use crate::rules::{Rules, UnlockId};
use crate::storage::Format;
use crate::{Content, Error, Magnitude, Name, StartOptions};

const PROFILE: Format = Format { noun: "profile", version: 1, check_payload: |_| Ok(()) };

/// One player's progress. It names everything by id, and keeps what the present content does not define.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile(Payload);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Payload {
    totals: Totals,
    /// As they were before the last run, which counts only once if it goes on after a retry.
    earlier_totals: Totals,
    unlocks: BTreeSet<Name>,
    /// The highest difficulty at which each run has been won.
    beaten: BTreeMap<Name, u32>,
    /// The oldest first.
    history: Vec<RunRecord>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Totals {
    runs: u32,
    wins: u32,
    statistics: BTreeMap<Name, Magnitude>,
}

impl Profile {
    /// The whole profile as JSON text.
    pub fn save_text(&self) -> String {
        // Every map here has text keys, so this cannot fail.
        PROFILE.seal(&serde_json::to_string(&self.0).unwrap_or_default())
    }

    /// Reads what [`save_text`](Self::save_text) wrote.
    pub fn restore(text: &str) -> Result<Self, Error> {
        serde_json::from_str(&PROFILE.open(text)?.1).map(Self).map_err(|error| PROFILE.damaged(error))
    }

    /// Writes it to `path`, with the care of [`Session::save_file`](crate::Session::save_file).
    #[cfg(feature = "fs")]
    pub fn save_file(&self, path: impl AsRef<std::path::Path>) -> Result<(), Error> {
        PROFILE.write(path.as_ref(), &self.save_text())
    }

    /// Reads the profile at `path`, which it never changes.
    #[cfg(feature = "fs")]
    pub fn load_file(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        Self::restore(&PROFILE.read(path.as_ref())?)
    }

    /// The runs that are remembered, the oldest first.
    pub fn history(&self) -> &[RunRecord] {
        &self.0.history
    }

    /// Grants an unlock whatever its condition.
    pub fn unlock(&mut self, content: &Content, id: &str) -> Result<(), Error> {
        let names = &content.any_rules()?.names.unlocks;
        self.0.unlocks.insert(names[names.require("unlock", id)?].clone());
        Ok(())
    }

    /// Options that keep the locked cards and relics out of a run.
    pub fn start_options(&self, content: &Content) -> Result<StartOptions, Error> {
        let (rules, earned) = (content.any_rules()?, self.earned(content)?);
        let locked = rules.profile.unlocks.iter().filter(|(id, _)| !earned.contains(id));
        Ok(StartOptions::excluding(rules, locked.flat_map(|(_, unlock)| &unlock.rewards)))
    }

    fn earned(&self, content: &Content) -> Result<BTreeSet<UnlockId>, Error> {
        let names = &content.any_rules()?.names.unlocks;
        Ok(self.0.unlocks.iter().filter_map(|id| names.id(content.current_id(kind::UNLOCKS, id))).collect())
    }
}

/// With the ids that the content's redirects give.
fn renamed<T: Copy>(entries: &BTreeMap<Name, T>, content: &Content, kind: &str) -> BTreeMap<Name, T> {
    entries.iter().map(|(id, value)| (content.current_id(kind, id).into(), *value)).collect()
}

impl Totals {
    /// What formulas read as `profile.<id>`, and what players see.
    fn values<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = (&'a str, Magnitude)> {
        use crate::rules::{RUNS_PLAYED, RUNS_WON};
        let own = rules.names.statistics.texts().map(|id| (id, self.statistics.get(id).copied().unwrap_or_default()));
        [(RUNS_PLAYED, self.runs.into()), (RUNS_WON, self.wins.into())].into_iter().chain(own)
    }
}
