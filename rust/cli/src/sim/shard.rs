//! Shard files, and `cardwright merge`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use cardwright_core::sim::Tally;
use serde::{Deserialize, Serialize};

use super::report::{Files, Report, Subject, read_text};
use crate::failure::Failure;

const FORMAT: &str = "cardwright-shard";
const VERSION: u32 = 1;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Files that `cardwright sim --shard` wrote
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    files: Files,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Shard {
    format: String,
    version: u32,
    pub subject: Subject,
    pub ranges: Vec<[u64; 2]>,
    pub tally: Tally,
}

impl Shard {
    pub(super) fn new(subject: Subject, numbers: Range<u64>, tally: Tally) -> Self {
        Self { format: FORMAT.to_owned(), version: VERSION, subject, ranges: vec![[numbers.start, numbers.end]], tally }
    }

    pub(super) fn text(&self) -> String {
        // Every key is a text or a number, so this cannot fail.
        serde_json::to_string(self).unwrap_or_default() + "\n"
    }

    fn read(path: &Path) -> Result<Self, Failure> {
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u32,
        }
        let (text, name) = (read_text(path)?, path.display());
        let damaged = |reason: String| Failure::new("damaged_shard", format!("{name} is no whole shard: {reason}"));
        let label = serde_json::from_str::<Label>(&text).map_err(|error| damaged(error.to_string()))?;
        if label.format != FORMAT {
            return Err(damaged(format!("its format is `{}`", label.format)));
        } else if label.version > VERSION {
            let message = format!("{name} has version {}, and this release reads up to {VERSION}", label.version);
            return Err(Failure::new("newer_shard", message));
        }
        let shard: Self = serde_json::from_str(&text).map_err(|error| damaged(error.to_string()))?;
        let count = shard
            .ranges
            .iter()
            .try_fold(0u64, |sum, [first, end]| sum.checked_add(end.checked_sub(*first).filter(|size| *size > 0)?));
        if count != Some(shard.tally.count()) {
            return Err(damaged("its ranges do not match its count".to_owned()));
        }
        Ok(shard)
    }
}

pub(crate) fn merge(arguments: &Arguments) -> Result<Report, Failure> {
    let (first, others) = (&arguments.shards[0], &arguments.shards[1..]);
    let mut whole = Shard::read(first)?;
    for path in others {
        let shard = Shard::read(path)?;
        let refused = |reason| Failure::new("cannot_merge", format!("{} {reason}", path.display()));
        if let Some(key) = differing_key(&whole.subject, &shard.subject) {
            return Err(refused(format!("has another `{key}` than {}", first.display())));
        }
        whole.ranges.extend(shard.ranges);
        whole.ranges.sort_unstable();
        if let Some(pair) = whole.ranges.windows(2).find(|pair| pair[1][0] < pair[0][1]) {
            return Err(refused(format!("has number {}, which an earlier shard has too", pair[1][0])));
        }
        whole.ranges =
            whole.ranges.chunk_by(|a, b| a[1] == b[0]).map(|own| [own[0][0], own[own.len() - 1][1]]).collect();
        whole.tally = whole.tally.merged(shard.tally);
    }
    arguments.files.check()?;
    arguments.files.write(whole, None)
}

fn differing_key(ours: &Subject, theirs: &Subject) -> Option<String> {
    let (ours, theirs) = (serde_json::to_value(ours).ok()?, serde_json::to_value(theirs).ok()?);
    ours.as_object()?.iter().find(|(key, value)| theirs[key] != **value).map(|(key, _)| key.clone())
}
