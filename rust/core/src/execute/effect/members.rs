//! A `GROUP` has no impact of its own. Its members run in its place.

use super::Proc;
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::Context;

impl<'a, O: Observer> Executor<'a, O> {
    /// A step is open. The members see the group's own parent.
    #[inline(never)]
    pub(super) fn run_members(&mut self, proc: &Proc<'a, '_>, context: &Context) -> ExecResult {
        self.close_step(proc, None);
        self.run_children(&proc.sequence.effect.after, proc, context, context.parent)
    }
}
