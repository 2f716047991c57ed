//! What the player did not ask for runs as an action of its own, which `SkipAction` can drop if it fails.

use super::leniency::Leniency;
use super::observe::LogLength;
use super::{Executor, Observer, Origin, Run, Stop};
use crate::definitions::OnRuleError;
use crate::error::{ErrorCode, Fault};
use crate::random::{Source, Streams};
use crate::record::EventKind;
use crate::rules::Ending;
use crate::state::State;

/// How things stood before the present action. Nothing else is running then, so no stack needs keeping.
#[derive(Default)]
pub(super) struct Checkpoint {
    state: State,
    log: LogLength,
    sample: Option<Streams>,
    has_revealed: bool,
    is_in_turn: bool,
    is_turn_over: bool,
    ending: Option<Ending>,
    has_field_changed: bool,
    changes_made: u32,
    last_serial: u32,
    answers_used: usize,
}

impl<'a, O: Observer> Executor<'a, O> {
    /// Runs something that the player did not ask for, with its reactions, as an action of its own.
    #[inline(always)]
    pub(super) fn guarded(&mut self, origin: Origin<'a>, body: impl FnOnce(&mut Self) -> Run) -> Run {
        debug_assert!(self.is_between_actions(), "a guarded action lies within another");
        if self.is_running_long() && self.work.leniency != Leniency::Usual {
            // The steps that are left are for finishing the command.
            self.work.reactions.clear();
            return Ok(());
        }
        self.set_origin(origin);
        self.spend_of_command(1, |_| Some(&origin.label?.id))?;
        (self.steps, self.flow_steps) = (0, 0);
        if self.checkpoint.is_some() {
            self.renew_checkpoint();
        }
        if let Err(stop) = body(self).and_then(|()| self.react(0)).and_then(|()| self.decide_outcome()) {
            self.set_origin(origin);
            self.skip(stop)?;
        }
        self.set_origin(Origin::default());
        Ok(())
    }

    fn is_between_actions(&self) -> bool {
        (self.guests, self.nesting, self.snapshots_used) == (0, 0, 0)
            && (self.work.budgets.len(), self.work.resolving.len()) == (0, 0)
            && self.work.chain.is_empty()
    }

    #[cold]
    fn renew_checkpoint(&mut self) {
        let Some(checkpoint) = self.checkpoint.as_deref_mut() else { return };
        checkpoint.state.clone_from(self.state);
        *checkpoint = Checkpoint {
            state: std::mem::take(&mut checkpoint.state),
            log: self.work.log.length(),
            sample: if let Source::Sample(streams) = self.work.dice.source { Some(streams) } else { None },
            has_revealed: self.work.dice.has_revealed,
            is_in_turn: self.is_in_turn,
            is_turn_over: self.is_turn_over,
            ending: self.ending,
            has_field_changed: self.has_field_changed,
            changes_made: self.changes_made,
            last_serial: self.last_serial,
            answers_used: self.answers_used,
        };
    }

    /// Drops the action that has stopped, if it is one to drop.
    #[cold]
    fn skip(&mut self, stop: Stop) -> Run {
        let is_lenient = self.work.leniency != Leniency::Usual;
        let fault = match stop {
            Stop::Failed(fault) if is_lenient || self.rules.mode.on_rule_error == OnRuleError::SkipAction => fault,
            Stop::Refused(fault) if is_lenient && fault.code == ErrorCode::LimitExceeded => fault,
            other => return Err(other),
        };
        let Some(checkpoint) = self.checkpoint.take() else { return Err(Stop::Restart(fault)) };
        self.roll_back(&checkpoint);
        self.checkpoint = Some(checkpoint);
        self.report(fault);
        Ok(())
    }

    /// The answers and the scripted outcomes that the action used stay used.
    fn roll_back(&mut self, to: &Checkpoint) {
        self.state.clone_from(&to.state);
        (self.is_in_turn, self.is_turn_over, self.ending) = (to.is_in_turn, to.is_turn_over, to.ending);
        (self.has_field_changed, self.changes_made) = (to.has_field_changed, to.changes_made);
        (self.steps, self.flow_steps, self.last_serial) = (0, 0, to.last_serial);
        (self.guests, self.nesting, self.snapshots_used, self.flow_step, self.is_effect_move) = (0, 0, 0, None, false);

        self.holds_falls = false;
        let work = &mut *self.work;
        work.clear_stacks();
        work.log.truncate(to.log);
        work.dice.has_revealed = to.has_revealed;
        // The player was shown the start of this action, up to a choice within it, and that is now untrue.
        if work.known_answers.is_some_and(|known| (to.answers_used..self.answers_used).contains(&known)) {
            let surprises = work.dice.surprises;
            work.rewind_hypothesis();
            let has_read_secret = self.work.memory.secrecy.has_read();
            self.reach_present(&[]);
            if has_read_secret {
                self.work.memory.secrecy.note_read();
            }
            self.work.dice.surprises = surprises;
            self.emit(|_| EventKind::StateReset);
        } else if let Some(streams) = to.sample {
            work.dice.source = Source::Sample(streams);
        }
    }

    fn report(&mut self, fault: Fault) {
        self.emit(|_| EventKind::RuleFault { error: (*fault).clone() });
        self.work.skipped.push(fault);
    }
}
