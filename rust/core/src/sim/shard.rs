//! A part of a simulation, which can be played anywhere and merged with the others.

use serde::{Deserialize, Serialize};

use super::file::{FileError, decode, too_large};
use super::report::Report;
use super::subject::Subject;
use super::tally::Tally;
use crate::json::{MAX_FILE_BYTES, MAX_VALUES};

const FORMAT: &str = "cardwright-shard";
const VERSION: u32 = 2;

/// The exact sums of some fights or runs, with all that decided them.
#[derive(Clone, Debug)]
pub struct Shard(Fields);

/// The contents of a shard file. Only this private type can be deserialised, so no [`Shard`] skips its checks.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Fields {
    format: String,
    version: u32,
    subject: Subject,
    /// The numbers of the fights or runs that were played, as half-open ranges in rising order.
    ranges: Vec<[u64; 2]>,
    tally: Tally,
}

impl Shard {
    pub(super) fn new(subject: Subject, first: u64, tally: Tally) -> Self {
        let ranges = vec![[first, first.saturating_add(tally.count)]];
        Self(Fields { format: FORMAT.to_owned(), version: VERSION, subject, ranges, tally })
    }

    /// The text of its file.
    pub fn text(&self) -> String {
        // Every key is a text or a number, so this cannot fail.
        serde_json::to_string(&self.0).unwrap_or_default() + "\n"
    }

    /// Reads such a file, unless it is too large or contradicts itself. `name` is what an error calls it.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, FileError> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u32,
        }
        let damaged =
            |reason| FileError { code: "damaged_shard", message: format!("{name} is no whole shard: {reason}") };
        let text = decode(name, bytes, MAX_FILE_BYTES, damaged)?;
        // Count the values before parsing them: each but the outermost follows a comma or an opening bracket.
        if text.bytes().filter(|byte| b",[{".contains(byte)).count() > MAX_VALUES {
            return Err(too_large(name, &format!("{MAX_VALUES} values")));
        }
        let label = serde_json::from_str::<Label>(&text).map_err(|error| damaged(error.to_string()))?;
        if label.format != FORMAT {
            return Err(damaged(format!("its format is `{:.40}`", label.format)));
        } else if label.version > VERSION {
            let message = format!("{name} has version {}, and this release reads up to {VERSION}", label.version);
            return Err(FileError { code: "newer_shard", message });
        }
        let shard = Self(serde_json::from_str(&text).map_err(|error| damaged(error.to_string()))?);
        shard.flaw().map_or(Ok(shard), |flaw| Err(damaged(flaw.to_owned())))
    }

    fn flaw(&self) -> Option<&'static str> {
        let Fields { subject, ranges, tally, .. } = &self.0;
        let are_rising = ranges.as_flattened().is_sorted() && ranges.iter().all(|[first, end]| first < end);
        if ranges.is_empty() || !are_rising {
            Some("its ranges are empty, overlap or are out of order")
        } else if ranges.iter().map(|[first, end]| end - first).sum::<u64>() != tally.count {
            Some("its ranges do not match its count")
        } else if subject.encounter.is_none() != tally.is_of_runs || subject.rival.is_some() != tally.rivalry.is_some()
        {
            Some("its sums are of another simulation than its settings")
        } else {
            tally.flaw()
        }
    }

    /// Adds another part of the same simulation. `name` is what an error calls that one.
    pub fn merged(self, name: &str, other: Self) -> Result<Self, FileError> {
        let (Self(mut whole), Self(other)) = (self, other);
        let refused = |reason: String| Err(FileError { code: "cannot_merge", message: format!("{name} {reason}") });
        if let Some(key) = whole.subject.differing_key(&other.subject) {
            return refused(format!("has another `{key}` than the first shard"));
        } else if !whole.tally.is_like(&other.tally) {
            return refused("counts other things than the first shard, so one of them is damaged".to_owned());
        }
        whole.ranges.extend(other.ranges);
        whole.ranges.sort_unstable();
        if let Some(pair) = whole.ranges.windows(2).find(|pair| pair[1][0] < pair[0][1]) {
            return refused(format!("has number {}, which an earlier shard has too", pair[1][0]));
        }
        let ranges = whole
            .ranges
            .chunk_by(|a, b| a[1] == b[0])
            .map(|adjoining| [adjoining[0][0], adjoining[adjoining.len() - 1][1]])
            .collect();
        Ok(Self(Fields { ranges, tally: whole.tally.merged(other.tally), ..whole }))
    }

    /// Its figures, to be shown or written.
    pub fn report(&self) -> Report {
        Report { subject: self.0.subject.clone(), ranges: self.0.ranges.clone(), summary: self.0.tally.summary() }
    }
}
