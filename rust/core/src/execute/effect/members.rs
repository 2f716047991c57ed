//! A `GROUP` has no impact of its own. Its members run in its place.

use super::Proc;
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::Context;
use crate::record::SkipReason;

impl<'a, O: Observer> Executor<'a, O> {
    /// A step is open. The members see the group's own parent.
    #[inline(never)]
    pub(super) fn run_members(&mut self, proc: &Proc<'a, '_>, context: &Context) -> ExecResult {
        self.close_step(proc, None);
        let effect = proc.sequence.effect;
        let run = |executor: &mut Self| executor.run_children(effect.branches().0, proc, context, context.parent);
        if effect.is_simultaneous { self.all_at_once(run) } else { run(self) }
    }

    /// Ends the open step of an effect that has not qualified, and runs what a group has for that case.
    #[inline(never)]
    pub(super) fn run_otherwise(&mut self, proc: &Proc<'a, '_>, context: &Context, reason: SkipReason) -> ExecResult {
        self.miss(proc, context, reason)?;
        match proc.sequence.effect.branches().1 {
            members if members.is_empty() || reason == SkipReason::Tags => Ok(()),
            members => self.run_children(members, proc, context, context.parent),
        }
    }
}
