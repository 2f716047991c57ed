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
        if !self.frame.is_holding {
            self.intercept_falls(first_fall)?;
            landed.clone().try_for_each(|index| self.finish_falls_of(index, proc, context))?;
            self.work.falls.truncate(first_fall);
        }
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
        if self.frame.is_holding { Ok(()) } else { self.react(first_reaction) }
    }

    /// Runs `body`, whose effects all land before anyone falls or reacts.
    pub(super) fn all_at_once(&mut self, body: impl FnOnce(&mut Self) -> ExecResult) -> ExecResult {
        if self.frame.is_holding {
            return body(self);
        }
        let (first_reaction, first_fall) = (self.writer.reactions().len(), self.work.falls.len());
        self.frame.is_holding = true;
        body(self)?;
        self.frame.is_holding = false;
        let reactions = first_reaction..self.writer.reactions().len();
        self.intercept_falls(first_fall)?;
        (first_fall..self.work.falls.len())
            .try_for_each(|index| self.finish_listed_fall(index, reactions.clone()).map(drop))?;
        self.work.falls.truncate(first_fall);
        self.react(first_reaction)
    }

    fn intercept_falls(&mut self, first: usize) -> ExecResult {
        (first..self.work.falls.len()).try_for_each(|index| self.intercept_fall(&self.work.falls[index].clone()))
    }

    /// Returns whether the defeat stands, and if so tells the `reactions` to its cause.
    fn finish_listed_fall(&mut self, index: usize, reactions: Range<usize>) -> ExecResult<bool> {
        let fall = self.work.falls[index];
        let stands = self.finish_fall(&fall)?;
        let occurrences = self.writer.reactions_mut()[reactions].iter_mut().map(|reaction| &mut reaction.occurrence);
        for occurrence in occurrences.filter(|occurrence| {
            stands && (occurrence.target, occurrence.resource) == (fall.actor, Some(fall.resource))
        }) {
            occurrence.change.defeats = Magnitude::ONE;
        }
        Ok(stands)
    }

    /// Whatever has recorded the impact's change learns here that it caused a defeat.
    #[inline(never)]
    fn finish_falls_of(&mut self, index: usize, proc: &Proc, context: &Context) -> ExecResult {
        let Landed { target, reactions, falls, .. } = self.work.landed[index].clone();
        for index_of_fall in falls {
            if self.finish_listed_fall(index_of_fall, reactions.clone())?
                && self.work.falls[index_of_fall].actor == target
            {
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
        Ok(())
    }
}
