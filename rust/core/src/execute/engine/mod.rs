//! Makes each command a transaction: run on a candidate, and commit only if all went well.

mod allowed;
mod dead_end;
mod force;
mod in_place;
mod renew;
mod start;
mod way_out;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::leniency::Leniency;
use super::{Answer, Choice, ChoiceKind, Executor, Log, Observer, Order, Stop, Workspace};
use crate::error::{Fault, fail};
use crate::random::{Fork, Source};
use crate::record::{Event, EventKind, fingerprint};
use crate::rules::Rules;
use crate::state::{Deal, State};
use crate::{Error, ErrorCode};

/// A command that waits for an answer. Only the first three fields are state; the rest follows from them.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Pending {
    pub order: Order,
    pub answers: Vec<Answer>,
    leniency: Leniency,
    #[serde(skip)]
    pub choice: Choice,
    /// The state at the question.
    #[serde(skip)]
    paused: State,
    #[serde(skip)]
    has_revealed: bool,
    /// Found by playing on, so only when asked.
    #[serde(skip)]
    is_dead_end: OnceLock<bool>,
}

impl Pending {
    /// What anything but an answer gets meanwhile.
    #[cold]
    pub(crate) fn refusal() -> Error {
        Error::new(ErrorCode::ChoicePending, "answer or cancel the pending choice first")
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Engine {
    rules: Arc<Rules>,
    // Boxed, so that a commit swaps two pointers.
    committed: Box<State>,
    candidate: Box<State>,
    pending: Option<Box<Pending>>,
    /// While there are any, the candidate is the state before these orders, which ran in place.
    in_place: Vec<Order>,
    work: Workspace,
}

/// Where an execution got to.
pub(crate) enum Reached {
    End,
    Choice(Box<Choice>),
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
        self.pending.as_ref().map_or(&*self.committed, |pending| &pending.paused)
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
        std::mem::take(&mut self.work.log)
    }

    pub(crate) fn steps_taken(&self) -> u64 {
        self.work.steps_taken
    }

    /// The failures that the last command skipped.
    pub(crate) fn rule_faults(&self) -> impl Iterator<Item = &Error> {
        self.work.skipped.iter().map(|fault| &**fault)
    }

    /// Whether the last command showed the player a roll or a hidden card.
    pub(crate) fn has_revealed(&self) -> bool {
        self.work.dice.has_revealed || self.has_read_secret()
    }

    /// Whether the last execution, since its last answer, told one card of a secret pile from another.
    pub(crate) fn has_read_secret(&self) -> bool {
        self.work.memory.secrecy.has_read()
    }

    /// Has what is supposed of `order` from now on happen in this invented division of the secret cards.
    pub(crate) fn suppose_deal(&mut self, number: u64, order: &Order) {
        let asked = self.pending().filter(|own| matches!(own.choice.kind, ChoiceKind::Cards { .. }));
        let mut known = asked.map_or_else(Vec::new, |own| own.choice.candidates.clone());
        if let Order::Play(play) = self.pending().map_or(order, |own| &own.order) {
            known.push(play.card);
        }
        self.work.deal = Some(Deal { number, known });
    }

    /// The pending command and the answers that `order` gives it. Only answers are allowed while there is one.
    #[inline]
    fn answered<'o>(&self, order: &'o Order) -> Result<Option<(&Pending, &'o [Answer])>, Fault> {
        match (self.pending(), order.answers()) {
            (None, Some(_)) => fail!(NoChoicePending, "nothing is waiting for an answer"),
            (Some(_), None) => Err(Box::new(Pending::refusal())),
            (pending, answers) => Ok(pending.zip(answers)),
        }
    }

    #[inline]
    pub(crate) fn submit<O: Observer>(&mut self, order: &Order) -> Result<(), Fault> {
        if self.needs_own_check(order) {
            self.check(order)?;
        }
        let reached = match self.execute::<O>(order, None, None) {
            Ok(reached) => reached,
            Err(fault) if self.must_go_through(order) => self.force::<O>(order, fault)?,
            Err(fault) => return Err(fault),
        };
        self.commit::<O>(order, reached);
        Ok(())
    }

    /// Keeps what the last execution has left in the candidate.
    #[inline]
    fn commit<O: Observer>(&mut self, order: &Order, reached: Reached) {
        let earlier = self.pending.take();
        match reached {
            Reached::End => std::mem::swap(&mut self.committed, &mut self.candidate),
            Reached::Choice(choice) => {
                // What an earlier question showed stays seen, even if its action has since been skipped.
                let has_revealed = self.has_revealed() || earlier.as_ref().is_some_and(|own| own.has_revealed);
                let order = earlier.map_or_else(|| order.clone(), |earlier| earlier.order);
                self.pending = Some(Box::new(Pending {
                    order,
                    answers: self.work.answers.clone(),
                    leniency: self.work.leniency.clone(),
                    choice: *choice,
                    paused: (*self.candidate).clone(),
                    has_revealed,
                    is_dead_end: OnceLock::new(),
                }));
            }
        }
        if O::TRACE {
            self.work.log.trace.state_hash_after = self.hash().to_string();
            self.work.log.trace.fingerprint = fingerprint(&self.work.log.trace);
        }
    }

    /// Runs `order` with outcomes from `source`, and commits nothing. Also gives the forks that a script went through.
    pub(crate) fn suppose<O: Observer>(
        &mut self,
        order: &Order,
        source: Source,
    ) -> (Result<(Reached, &State), Fault>, Vec<Fork>) {
        let result = self.execute::<O>(order, Some(source), None);
        let mut forks =
            if let Source::Script(forks) = std::mem::take(&mut self.work.dice.source) { forks } else { Vec::new() };
        forks.truncate(self.work.dice.surprises);
        (result.map(|reached| (reached, &*self.candidate)), forks)
    }

    /// Leaves the result in the candidate, and the new events in the log. Unless it is `raised`, a command keeps the
    /// leniency that it had at its last question.
    #[inline]
    fn execute<O: Observer>(
        &mut self,
        order: &Order,
        hypothesis: Option<Source>,
        raised: Option<Leniency>,
    ) -> Result<Reached, Fault> {
        let answers = self.answered(order)?.map(|(_, answers)| answers);
        self.in_place.clear();
        let hash_before = if O::TRACE { self.hash().to_string() } else { String::new() };
        let work = &mut self.work;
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
        work.hypothesis = hypothesis;
        let mut checkpoint = None;
        let reached = loop {
            self.candidate.clone_from(&self.committed);
            work.begin_leniently();
            let mut executor = Executor::<O>::new(&self.rules, &mut self.candidate, work);
            executor.checkpoint = checkpoint;
            if O::TRACE {
                executor.work.log.trace.state_hash_before.clone_from(&hash_before);
            }
            match (executor.run_order(order), work.choice.take()) {
                (Ok(()), _) => break Reached::End,
                (Err(Stop::Paused), Some(choice)) => break Reached::Choice(choice),
                (Err(Stop::Failed(fault) | Stop::Refused(fault)), _) => return Err(fault),
                (Err(_), _) => work.rewind_hypothesis(),
            }
            checkpoint = Some(Box::default());
        };
        if O::EVENTS && matches!(reached, Reached::Choice(_)) {
            work.log.events.push(Event { kind: EventKind::ChoiceRequested, cause: Default::default() });
        }
        Ok(reached)
    }
}
