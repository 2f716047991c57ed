//! What bounds the work of an action, and of a command.

use super::halt::ExecResult;
use super::writer::Link;
use super::{Executor, Halt, Observer};
use crate::ErrorCode;
use crate::error::fault;
use crate::rules::*;

/// Effects within effects within reactions. It bounds the executor's recursion.
const MAX_NESTING: u32 = 72;
/// For the steps of all its actions, with one for each guarded action and each trigger that an event wakes.
pub(crate) const MAX_COMMAND_STEPS: u64 = 500_000;

#[cold]
fn too_long(last: Option<&str>) -> Halt {
    let last = last.map(|name| format!(", and had come to `{name}`")).unwrap_or_default();
    let message = format_args!("the command took more than {MAX_COMMAND_STEPS} steps{last}");
    Halt::Refused(fault(ErrorCode::LimitExceeded, message))
}

impl<'a, O: Observer> Executor<'a, O> {
    #[inline]
    pub(crate) fn spend(&mut self, steps: u32) -> ExecResult {
        self.frame.steps += steps;
        self.work.steps_taken += u64::from(steps);
        if self.frame.steps > MAX_STEPS { Err(self.too_many_steps()) } else { Ok(()) }
    }

    /// For work that does not count against the action. `name` tells the error what that work is.
    #[inline]
    pub(crate) fn spend_of_command(&mut self, steps: usize, name: impl FnOnce(&Self) -> Option<&'a str>) -> ExecResult {
        self.work.steps_taken += steps as u64;
        if self.work.steps_taken > self.last_step { Err(too_long(name(self))) } else { Ok(()) }
    }

    /// Whether the command has used half of its steps, which leaves enough to close a fight.
    #[inline]
    pub(crate) fn is_running_long(&self) -> bool {
        self.work.steps_taken + MAX_COMMAND_STEPS / 2 > self.last_step
    }

    /// Runs `body` one level deeper.
    #[inline(always)]
    pub(crate) fn nested(&mut self, body: impl FnOnce(&mut Self) -> ExecResult) -> ExecResult {
        if self.frame.nesting >= MAX_NESTING {
            return Err(self.too_deep());
        }
        self.frame.nesting += 1;
        let result = body(self);
        self.frame.nesting -= 1;
        result
    }

    /// Runs a card or an action within another's effect, with its reactions. It takes the stack of two effects.
    pub(crate) fn nested_action(&mut self, body: impl FnOnce(&mut Self) -> ExecResult) -> ExecResult {
        let (origin, first_reaction) = (self.writer.origin(), self.writer.reactions().len());
        self.frame.nested_actions += 1;
        let was_holding = std::mem::take(&mut self.frame.is_holding);
        self.nested(|executor| {
            executor.nested(|executor| body(executor).and_then(|()| executor.react(first_reaction)))
        })?;
        self.frame.is_holding = was_holding;
        self.frame.nested_actions -= 1;
        self.writer.set_origin(origin);
        Ok(())
    }

    #[cold]
    fn too_many_steps(&self) -> Halt {
        self.limit_reached(format_args!("the action took more than {MAX_STEPS} steps"))
    }

    #[cold]
    fn too_deep(&self) -> Halt {
        self.limit_reached(format_args!("effects and reactions nest more than {MAX_NESTING} deep"))
    }

    /// Blames a loop of triggers if there is one.
    fn limit_reached(&self, limit: std::fmt::Arguments) -> Halt {
        let chain = self.work.chain.links();
        // By definition, not by instance: a status can loop by applying itself afresh.
        let is_same = |a: &Link, b: &Link| (a.host, a.trigger, a.bearer) == (b.host, b.trigger, b.bearer);
        let mut looping: Vec<_> = (chain.clone())
            .filter(|link| chain.clone().filter(|other| is_same(link, other)).count() > 1)
            .map(|link| format!("`{}`", link.trigger(self.rules).place))
            .collect();
        looping.sort();
        looping.dedup();
        Halt::Failed(match looping.is_empty() {
            true => fault(ErrorCode::LimitExceeded, limit),
            false => fault(
                ErrorCode::TriggerLoop,
                format_args!("{limit}, in a loop of the triggers {}", looping.join(" and ")),
            ),
        })
    }
}
