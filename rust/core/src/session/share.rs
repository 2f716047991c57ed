//! Short codes with which another player starts the same run.

use data_encoding::{Encoding, Specification};
use serde::{Deserialize, Serialize};

use super::{Session, StartOptions};
use crate::rules::{Reward, Rules};
use crate::table::Id;
use crate::{Content, Error, ErrorCode};

/// Far above the longest code, which has a few letters for each unlock.
const MAX_CODE_BYTES: usize = 64 << 10;
const CHECK_BYTES: usize = 2;

/// What a share code stands for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SharedRun {
    /// The run's id.
    pub run: String,
    /// Its seed.
    pub seed: u64,
    /// Its difficulty, and what was still locked for the player who shared it.
    pub options: StartOptions,
    /// False if it was played with another revision or other mods, so that it may go differently.
    pub is_exact: bool,
}

#[derive(Serialize, Deserialize)]
struct Code {
    run: u32,
    difficulty: u32,
    seed: u64,
    /// The first bytes of the content's.
    revision: [u8; 2],
}

/// Crockford's letters, in either case. Those that look like digits are read as the digits.
fn alphabet() -> Encoding {
    let mut letters = Specification::new();
    letters.symbols = "0123456789ABCDEFGHJKMNPQRSTVWXYZ".into();
    letters.translate.from = "abcdefghjkmnpqrstvwxyzOoIiLl".into();
    letters.translate.to = "ABCDEFGHJKMNPQRSTVWXYZ001111".into();
    letters.encoding().expect("there are 32 different letters")
}

/// It covers the run's id too, so that a position which has come to mean another run is noticed.
fn check(bytes: &[u8], run: &str) -> [u8; CHECK_BYTES] {
    let hash = blake3::Hasher::new().update(bytes).update(run.as_bytes()).finalize();
    std::array::from_fn(|index| hash.as_bytes()[index])
}

/// What each unlock that holds cards or relics back holds.
fn lockable(rules: &Rules) -> impl Iterator<Item = &[Reward]> {
    rules.profile.unlocks.iter().map(|(_, unlock)| &unlock.rewards[..]).filter(|rewards| !rewards.is_empty())
}

impl Session {
    /// The run, its seed, its difficulty and the unlocks that it lacks, as a few groups of letters and digits.
    pub fn share_code(&self) -> String {
        let (rules, state) = (self.engine.rules(), self.engine.visible());
        let (run, seed, revision) = (state.head.run, state.head.streams.seed, [rules.revision[0], rules.revision[1]]);
        let code = Code { run: run.index() as u32, difficulty: state.difficulty(rules), seed, revision };
        let mut bytes = postcard::to_allocvec(&code).unwrap_or_default();
        let is_excluded = |reward| state.progress.excluded.binary_search(reward).is_ok();
        let locks: Vec<_> = lockable(rules).map(|rewards| rewards.iter().all(is_excluded)).collect();
        bytes.extend(locks.chunks(8).map(|eight| eight.iter().rfold(0, |bits, lock| bits << 1 | u8::from(*lock))));
        bytes.extend(check(&bytes, &rules.names.runs[run]));
        let letters: Vec<_> = alphabet().encode(&bytes).chars().collect();
        letters.chunks(5).map(String::from_iter).collect::<Vec<_>>().join("-")
    }
}

impl Content {
    /// Reads a [share code](Session::share_code). Letter case, spaces and dashes do not matter.
    pub fn read_share_code(&self, code: &str) -> Result<SharedRun, Error> {
        let rules = self.any_rules()?;
        let read = || {
            let code = Some(code).filter(|code| code.len() <= MAX_CODE_BYTES)?;
            let letters: String = code.chars().filter(|letter| letter.is_alphanumeric()).collect();
            let bytes = alphabet().decode(letters.as_bytes()).ok()?;
            let (body, sum) = bytes.split_last_chunk::<CHECK_BYTES>()?;
            let (Code { run, difficulty, seed, revision }, locks) = postcard::take_from_bytes(body).ok()?;
            let run = rules.names.runs.texts().nth(run as usize).filter(|run| check(body, run) == *sum)?;
            let is_locked = |index: usize| locks.get(index / 8).is_some_and(|bits| bits >> (index % 8) & 1 == 1);
            let locked = lockable(rules).enumerate().filter(|(index, _)| is_locked(*index)).flat_map(|(_, all)| all);
            let options = StartOptions { difficulty, ..StartOptions::excluding(rules, locked) };
            Some(SharedRun { run: run.to_owned(), seed, options, is_exact: rules.revision.starts_with(&revision) })
        };
        let message = "that code is mistyped, or is of a run that this game does not have";
        read().ok_or_else(|| Error::new(ErrorCode::InvalidShareCode, message))
    }
}
