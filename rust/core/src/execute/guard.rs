//! What the player did not ask for runs as an action of its own, which `SkipAction` can drop if it fails.

use super::{Executor, Observer, Origin, Run, Stop};
use crate::definitions::OnRuleError;
use crate::error::{ErrorCode, Fault};
use crate::record::EventKind;

/// An action that failed, and how far the inputs that it used had been read by then.
#[derive(Clone, Debug)]
pub(super) struct Skipped {
    action: u32,
    pub error: Fault,
    answers_used: usize,
    surprises: usize,
}

impl<'a, O: Observer> Executor<'a, O> {
    /// Runs something that the player did not ask for, with its reactions, as an action of its own.
    #[inline(always)]
    pub(super) fn guarded(&mut self, origin: Origin<'a>, body: impl FnOnce(&mut Self) -> Run) -> Run {
        let action = self.guarded_actions;
        self.guarded_actions += 1;
        self.set_origin(origin);
        (self.steps, self.flow_steps) = (0, 0);
        if self.work.skipped.is_empty() || !self.skip(action) {
            let done = body(self).and_then(|()| self.react(0)).and_then(|()| self.decide_outcome());
            done.map_err(|stop| self.guard_failed(action, stop))?;
        }
        self.set_origin(Origin::default());
        Ok(())
    }

    #[cold]
    fn skip(&mut self, action: u32) -> bool {
        let Some(skipped) = self.work.skipped.iter().find(|skipped| skipped.action == action).cloned() else {
            return false;
        };
        self.work.reactions.clear();
        // The player was shown the start of this action, up to a choice within it, and that is now untrue.
        if self.work.known_answers.is_some_and(|known| (self.answers_used..skipped.answers_used).contains(&known)) {
            self.reach_present(&[]);
            self.emit(|_| EventKind::StateReset);
        }
        (self.answers_used, self.work.dice.surprises) = (skipped.answers_used, skipped.surprises);
        self.emit(|_| EventKind::RuleFault { error: *skipped.error });
        true
    }

    #[cold]
    fn guard_failed(&mut self, action: u32, stop: Stop) -> Stop {
        match stop {
            // A wrong answer is the player's mistake, not the rule's.
            Stop::Failed(error) if error.code == ErrorCode::InvalidChoice => Stop::Failed(error),
            Stop::Failed(error) if self.rules.mode.on_rule_error == OnRuleError::SkipAction => {
                let (answers_used, surprises) = (self.answers_used, self.work.dice.surprises);
                self.work.skipped.push(Skipped { action, error, answers_used, surprises });
                Stop::Restart
            }
            other => other,
        }
    }
}
