//! Makes each command a transaction: run on a candidate, and commit only if all went well.

mod allowed;
mod dead_end;
mod force;
mod in_place;
mod pending;
mod renew;
mod start;
mod suppose;
mod way_out;

pub(crate) use pending::Pending;
pub(crate) use suppose::Reached;

use std::borrow::Cow;
use std::sync::Arc;

use crate::Error;
use crate::error::{Fault, refuse};
use crate::execute::{Halt, Leniency, Log, Observer, Spare, Workspace, run_order};
use crate::message;
use crate::query::{Answer, Order, PackedOrders};
use crate::random::Source;
use crate::record::{EventKind, fingerprint};
use crate::rules::*;
use crate::state::State;

#[derive(Clone, Debug)]
pub(crate) struct Engine {
    rules: Arc<Rules>,
    // Boxed, so that a commit swaps two pointers.
    committed: Box<State>,
    candidate: Box<State>,
    pending: Option<Box<Pending>>,
    /// While there are any, the candidate is the state before these orders, which ran in place.
    in_place: PackedOrders,
    askers: in_place::Askers,
    space: Workspace,
    spare_pending: Spare<Option<Box<Pending>>>,
}

impl Engine {
    pub(crate) fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub(crate) fn committed(&self) -> &State {
        &self.committed
    }

    /// What the player sees: during a choice, the state at the question.
    #[inline]
    pub(crate) fn visible(&self) -> &State {
        self.pending.as_ref().map_or(&*self.committed, |pending| &*pending.paused)
    }

    /// The visible state as the next step of the run will find it: without a finished fight's statuses and pools.
    pub(crate) fn onward(&self) -> Cow<'_, State> {
        if self.pending.is_some() { Cow::Borrowed(self.visible()) } else { self.committed.onward(&self.rules) }
    }

    pub(crate) fn pending(&self) -> Option<&Pending> {
        self.pending.as_deref()
    }

    pub(crate) fn hash(&self) -> blake3::Hash {
        match &self.pending {
            None => self.committed.hash(&self.rules, &()),
            Some(pending) => self.committed.hash(&self.rules, pending),
        }
    }

    /// What the last command recorded, less the events that were delivered before its last choice.
    pub(crate) fn take_log(&mut self) -> Log {
        self.space.writing.recorder.deliver()
    }

    pub(crate) fn steps_taken(&self) -> u64 {
        self.space.work.steps_taken
    }

    /// The failures that the last command skipped.
    pub(crate) fn rule_faults(&self) -> impl Iterator<Item = &Error> {
        self.space.work.skipped.iter().map(|fault| &**fault)
    }

    /// Whether the last command showed the player a roll or a hidden card.
    pub(crate) fn has_revealed(&self) -> bool {
        self.space.writing.knowledge.has_learnt()
    }

    /// Whether the last execution, since its last answer, told one card of a secret pile from another.
    pub(crate) fn has_read_secret(&self) -> bool {
        self.space.writing.knowledge.has_read_secret()
    }

    /// The pending command and the answers that `order` gives it. Only answers are allowed while there is one.
    #[inline]
    fn answered<'o>(&self, order: &'o Order) -> Result<Option<(&Pending, &'o [Answer])>, Fault> {
        match (self.pending(), order.answers()) {
            (None, Some(_)) => refuse!(NoChoicePending, message::NO_CHOICE_PENDING),
            (Some(_), None) => Err(Box::new(Pending::refusal())),
            (pending, answers) => Ok(pending.zip(answers)),
        }
    }

    #[inline]
    pub(crate) fn submit<O: Observer>(&mut self, order: &Order) -> Result<(), Fault> {
        if self.needs_own_check(order) {
            self.check(order)?;
        }
        let has_paused = match self.execute::<O>(order, None, None) {
            Ok(has_paused) => has_paused,
            Err(fault) if self.must_go_through(order) => self.force::<O>(order, fault)?,
            Err(fault) => return Err(fault),
        };
        self.commit::<O>(order, has_paused);
        Ok(())
    }

    /// Keeps what the last execution has left in the candidate.
    #[inline]
    fn commit<O: Observer>(&mut self, order: &Order, has_paused: bool) {
        if has_paused {
            self.pause(order);
        } else {
            self.drop_pending();
            std::mem::swap(&mut self.committed, &mut self.candidate);
        }

        if O::TRACE {
            self.space.writing.recorder.trace.state_hash_after = self.hash().to_string();
            self.space.writing.recorder.trace.fingerprint = fingerprint(&self.space.writing.recorder.trace);
        }
    }

    /// Leaves the result in the candidate, and returns whether it has paused at a question. Unless it is `raised`, a
    /// command keeps the leniency that it had at its last question.
    #[inline]
    fn execute<O: Observer>(
        &mut self,
        order: &Order,
        hypothesis: Option<Source>,
        raised: Option<Leniency>,
    ) -> Result<bool, Fault> {
        let answers = self.answered(order)?.map(|(_, answers)| answers);
        self.in_place.clear();
        if O::TRACE {
            self.space.writing.recorder.trace.state_hash_before = self.hash().to_string();
        }
        let work = &mut self.space.work;
        work.answers.clear();
        work.skipped.clear();
        work.known_answers = self.pending.as_ref().map(|pending| pending.answers.len());
        let order = match (&self.pending, answers) {
            (Some(pending), Some(answers)) if *order != Order::Cancel => {
                work.answers.extend(pending.answers.iter().chain(answers));
                &pending.order
            }
            _ => order,
        };
        if let Some(Leniency::Denying(_)) = raised {
            // The action that asked the questions no longer runs.
            work.answers.clear();
            work.known_answers = None;
        }
        work.leniency = raised.or_else(|| Some(self.pending.as_ref()?.leniency.clone())).unwrap_or_default();
        self.space.writing.what_if.hypothesis = hypothesis;
        let mut keeps_checkpoints = false;
        loop {
            self.candidate.clone_from(&self.committed);
            self.space.begin_leniently();
            match run_order::<O>(&self.rules, &mut self.candidate, &mut self.space, order, keeps_checkpoints) {
                Ok(()) => return Ok(false),
                Err(Halt::Paused) => break,
                Err(Halt::Failed(fault) | Halt::Refused(fault)) => return Err(fault),
                Err(Halt::Restart(_)) => self.space.writing.rewind_hypothesis(),
            }
            keeps_checkpoints = true;
        }
        if O::EVENTS {
            self.space.writing.recorder.insert(None, EventKind::ChoiceRequested);
        }
        Ok(true)
    }

    fn is_determinized(&self) -> bool {
        self.space.writing.what_if.is_determinized
    }
}
