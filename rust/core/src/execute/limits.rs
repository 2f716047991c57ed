//! What bounds the work of an action, and of a command.

use super::{Executor, Observer, Run, Stop};
use crate::error::{ErrorCode, fault};
use crate::rules::MAX_STEPS;

/// Effects within effects within reactions. It bounds the executor's recursion.
const MAX_NESTING: u32 = 72;
/// For the steps of all its actions, with one for each guarded action and each trigger that an event wakes.
pub(super) const MAX_COMMAND_STEPS: u64 = 500_000;

#[cold]
fn too_long(last: Option<&str>) -> Stop {
    let last = last.map(|name| format!(", and had come to `{name}`")).unwrap_or_default();
    let message = format_args!("the command took more than {MAX_COMMAND_STEPS} steps{last}");
    Stop::Refused(fault(ErrorCode::LimitExceeded, message))
}

impl<'a, O: Observer> Executor<'a, O> {
    #[inline]
    pub(super) fn spend(&mut self, steps: u32) -> Run {
        self.steps += steps;
        self.work.steps_taken += u64::from(steps);
        if self.steps > MAX_STEPS {
            return Err(self.limit_reached(format_args!("the action took more than {MAX_STEPS} steps")));
        }
        Ok(())
    }

    /// For work that does not count against the action. `name` tells the error what that work is.
    #[inline]
    pub(super) fn spend_of_command(&mut self, steps: usize, name: impl FnOnce(&Self) -> Option<&'a str>) -> Run {
        self.work.steps_taken += steps as u64;
        if self.work.steps_taken > self.last_step { Err(too_long(name(self))) } else { Ok(()) }
    }

    /// Whether the command has used half of its steps, which leaves enough to close a fight.
    #[inline]
    pub(super) fn is_running_long(&self) -> bool {
        self.work.steps_taken + MAX_COMMAND_STEPS / 2 > self.last_step
    }

    #[inline]
    pub(super) fn nested<T>(&mut self, body: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        if self.nesting >= MAX_NESTING {
            return Err(self.limit_reached(format_args!("effects and reactions nest more than {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        let result = body(self);
        self.nesting -= 1;
        result
    }
}
