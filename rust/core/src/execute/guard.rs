//! What the player did not ask for runs as an action of its own, which `SkipAction` can drop if it fails.

use super::frame::Frame;
use super::halt::ExecResult;
use super::writer::{Origin, Savepoint};
use super::{Executor, Halt, Observer};
use crate::ErrorCode;
use crate::definitions::OnRuleError;
use crate::record::EventKind;

/// How things stood before the present action. Nothing else is running then, so no stack needs keeping.
#[derive(Default)]
pub(crate) struct Checkpoint {
    written: Savepoint,
    frame: Frame,
    answers_used: usize,
}

impl<'a, O: Observer> Executor<'a, O> {
    /// Runs something that the player did not ask for, with its reactions, as an action of its own.
    #[inline(always)]
    pub(crate) fn guarded(&mut self, origin: Origin<'a>, body: impl FnOnce(&mut Self) -> ExecResult) -> ExecResult {
        debug_assert!(self.is_between_actions(), "a guarded action lies within another");
        if self.is_running_long() && self.work.leniency.is_lenient() {
            // The steps that are left are for finishing the command.
            self.writer.reactions_mut().clear();
            return Ok(());
        }
        self.writer.set_origin(origin);
        self.spend_of_command(1, |_| Some(&origin.label?.id))?;
        (self.frame.steps, self.frame.flow_steps) = (0, 0);
        if let Some(checkpoint) = &mut self.checkpoint {
            self.writer.save(&mut checkpoint.written);
            (checkpoint.frame, checkpoint.answers_used) = (self.frame, self.answers_used);
        }
        if let Err(halt) = body(self).and_then(|()| self.react(0)).and_then(|()| self.decide_outcome()) {
            self.writer.set_origin(origin);
            self.skip(halt)?;
        }
        self.writer.set_origin(Origin::default());
        Ok(())
    }

    /// Runs the reactions that are queued as an action of their own, so that their failure undoes nothing else.
    #[inline]
    pub(crate) fn react_guarded(&mut self, origin: Origin<'a>) -> ExecResult {
        self.guarded(origin, |_| Ok(()))
    }

    fn is_between_actions(&self) -> bool {
        (self.frame.nested_actions, self.frame.nesting, self.frame.snapshots) == (0, 0, 0)
            && (self.work.budgets.len(), self.work.resolving.len()) == (0, 0)
            && self.work.chain.is_empty()
    }

    /// Drops the action that has halted, if it is one to drop.
    #[cold]
    fn skip(&mut self, halt: Halt) -> ExecResult {
        let is_lenient = self.work.leniency.is_lenient();
        let fault = match halt {
            Halt::Failed(fault) if is_lenient || self.rules.mode.on_rule_error == OnRuleError::SkipAction => fault,
            Halt::Refused(fault) if is_lenient && fault.code == ErrorCode::LimitExceeded => fault,
            other => return Err(other),
        };
        let Some(checkpoint) = &self.checkpoint else { return Err(Halt::Restart(fault)) };
        self.frame = checkpoint.frame;
        self.work.clear_stacks();
        // The answers and the scripted outcomes that the action used stay used.
        let asked = checkpoint.answers_used..self.answers_used;
        self.writer.roll_back(&checkpoint.written, self.work.known_answers.is_some_and(|known| asked.contains(&known)));
        self.writer.emit(|_| EventKind::RuleFault { error: (*fault).clone() });
        self.work.skipped.push(fault);
        Ok(())
    }
}
