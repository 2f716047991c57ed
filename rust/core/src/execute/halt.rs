//! Why an execution ends early.

use super::{Executor, Observer};
use crate::error::Fault;
use crate::query::Refusal;

#[derive(Debug)]
pub(crate) enum Halt {
    Failed(Fault),
    /// A wrong answer, or a command that is too long. No one rule is to blame, so it has no place and is never skipped.
    Refused(Fault),
    /// It needs an answer; the workspace says to what.
    Paused,
    /// An action failed under `SkipAction`, with no checkpoint to go back to. The command runs again, keeping them.
    Restart(Fault),
}

impl From<Fault> for Halt {
    #[inline]
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

impl Halt {
    /// Names the rule that failed, unless one within it has been named.
    #[cold]
    pub(crate) fn at(mut self, place: &str) -> Self {
        if let Self::Failed(fault) = &mut self {
            fault.place.get_or_insert_with(|| place.to_owned());
        }
        self
    }
}

pub(crate) type ExecResult<T = ()> = Result<T, Halt>;

impl<O: Observer> Executor<'_, O> {
    #[cold]
    pub(crate) fn refuse(&self, refusal: Refusal) -> Halt {
        Halt::Failed(self.reader().refused(refusal))
    }
}
