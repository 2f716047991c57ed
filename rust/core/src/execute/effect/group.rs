//! An effect on several targets lands on all of them. Only then do they fall, its children run, and triggers react.

use std::ops::Range;

use super::Proc;
use crate::Magnitude;
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::{Change, Context};
use crate::state::ActorId;

/// An impact that has made its change, and waits for the rest of its group.
#[derive(Clone, Debug)]
pub(crate) struct Landed {
    pub target: ActorId,
    pub target_index: u32,
    pub change: Change,
    /// Where the workspace lists the reactions to it, and the falls that it began.
    pub reactions: Range<usize>,
    pub falls: Range<usize>,
}

impl<'a, O: Observer> Executor<'a, O> {
    /// Winds up the impacts that have landed from position `first` on.
    #[inline(never)]
    pub(crate) fn finish_group(&mut self, proc: &Proc<'a, '_>, context: &Context, first: usize) -> ExecResult {
        let Some(earliest) = self.work.landed.get(first) else { return Ok(()) };
        let (first_reaction, first_fall) = (earliest.reactions.start, earliest.falls.start);
        let landed = first..self.work.landed.len();
        for index in first_fall..self.work.falls.len() {
            self.intercept_fall(&self.work.falls[index].clone())?;
        }
        landed.clone().for_each(|index| self.finish_falls_of(index, proc, context));
        self.work.falls.truncate(first_fall);
        let children = &proc.sequence.effect.after;
        for index in landed.filter(|_| !children.is_empty()) {
            let Landed { target, target_index, change, .. } = self.work.landed[index];
            self.run_children(
                children,
                proc,
                &Context { target: Some(target), target_index, ..*context },
                Some(&change),
            )?;
        }
        self.work.landed.truncate(first);
        self.react(first_reaction)
    }

    /// Whatever has recorded the impact's change learns here that it caused a defeat.
    #[inline(never)]
    fn finish_falls_of(&mut self, index: usize, proc: &Proc, context: &Context) {
        let Landed { target, reactions, falls, .. } = self.work.landed[index].clone();
        for index_of_fall in falls {
            let fall = self.work.falls[index_of_fall];
            if !self.finish_fall(&fall) {
                continue;
            }
            let occurrences =
                self.writer.reactions_mut()[reactions.clone()].iter_mut().map(|reaction| &mut reaction.occurrence);
            for occurrence in occurrences
                .filter(|occurrence| (occurrence.target, occurrence.resource) == (fall.actor, Some(fall.resource)))
            {
                occurrence.change.defeats = Magnitude::ONE;
            }
            if fall.actor == target {
                self.work.landed[index].change.defeats = Magnitude::ONE;
                let outputs = self.work.memory.outputs[context.first_output as usize..].iter_mut();
                for output in
                    outputs.filter(|output| (Some(output.id), output.target) == (proc.sequence.effect.output, target))
                {
                    output.last.defeats = Magnitude::ONE;
                    output.total.defeats += Magnitude::ONE;
                }
            }
        }
    }
}
