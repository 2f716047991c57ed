//! Compiled statistics and unlocks.

use super::{Formula, Metadata, Reward, RunId, StatisticId, UnlockId};
use crate::definitions::Combine;
use crate::table::{Name, Table};

/// Formulas read a profile's numbers as captures whose names begin so.
pub(crate) const PROFILE: &str = "profile.";
/// What every profile counts.
pub(crate) const RUNS_PLAYED: &str = "runs";
pub(crate) const RUNS_WON: &str = "wins";

#[derive(Clone, Debug, Default)]
pub(crate) struct ProfileRules {
    pub statistics: Table<StatisticId, Statistic>,
    pub unlocks: Table<UnlockId, Unlock>,
}

#[derive(Clone, Debug)]
pub(crate) struct Statistic {
    pub name: Name,
    pub value: Formula,
    pub combine: Combine,
    /// Empty for all.
    pub runs: Vec<RunId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Unlock {
    pub name: Name,
    pub description: Option<Name>,
    pub condition: Formula,
    pub rewards: Vec<Reward>,
    pub runs: Vec<RunId>,
    pub metadata: Metadata,
}
