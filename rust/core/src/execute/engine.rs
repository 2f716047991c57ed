//! Makes each command a transaction: run on a candidate, and commit only if all went well.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;

use super::{Answer, Choice, Executor, Log, Observer, Order, Reader, Run, RunOrder, Setup, Silent, Stop, Workspace};
use crate::Error;
use crate::error::{Fault, fail};
use crate::random::{Fork, Source, Streams};
use crate::record::{Event, EventKind, fingerprint};
use crate::rules::{EncounterId, Rules, RunId};
use crate::state::{ActorId, Price, State};

/// How many executions may be spent on finding out whether a choice has an answer that succeeds.
const MAX_DEAD_END_PROBES: usize = 256;

/// How many orders a rollback may have to play again.
const MAX_ORDERS_IN_PLACE: usize = 32;

/// A command that waits for an answer. Only the first two fields are state; the rest follows from them.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Pending {
    pub order: Order,
    pub answers: Vec<Answer>,
    #[serde(skip)]
    pub choice: Choice,
    /// The state at the question.
    #[serde(skip)]
    paused: State,
    #[serde(skip)]
    has_revealed: bool,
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
    pub(crate) fn resume(rules: Arc<Rules>, state: State) -> Self {
        Self {
            rules,
            committed: Box::new(state),
            candidate: Box::default(),
            pending: None,
            in_place: Vec::new(),
            work: Workspace::default(),
        }
    }

    /// For states that a bot makes up. Its shuffles are as fair as those of play, but are not the same.
    pub(crate) fn imagined(rules: Arc<Rules>) -> Self {
        Self { work: Workspace { is_imagined: true, ..Workspace::default() }, ..Self::resume(rules, State::default()) }
    }

    pub(crate) fn start(rules: Arc<Rules>, run: RunId, seed: u64, setup: &Setup) -> Result<Self, Error> {
        let empty = State::empty(&rules, run, seed);
        let mut engine = Self::resume(rules, empty);
        engine.set_up(|executor| executor.start_run(setup))?;
        Ok(engine)
    }

    /// An encounter in the player's first turn, with nothing drawn or triggered, after `arrange` has had its way.
    pub(crate) fn staged(
        rules: Arc<Rules>,
        run: RunId,
        encounter: EncounterId,
        seed: u64,
        arrange: impl FnOnce(&Rules, &mut State),
    ) -> Result<Self, Error> {
        let empty = State::empty(&rules, run, seed);
        let mut engine = Self::resume(rules, empty);
        engine.set_up(|executor| executor.stage(encounter, arrange))?;
        Ok(engine)
    }

    /// Runs what comes before the first command. Nothing is skipped here: a run that cannot start says so.
    fn set_up(&mut self, body: impl FnOnce(&mut Executor<Silent>) -> Run) -> Result<(), Fault> {
        match body(&mut Executor::new(&self.rules, &mut self.committed, &mut self.work)) {
            Ok(()) => Ok(()),
            Err(Stop::Failed(fault)) => Err(fault),
            Err(Stop::Restart) => self.work.skipped.pop().map_or(Ok(()), |skipped| Err(skipped.error)),
            Err(Stop::Paused) => fail!(FlowFailed, "a flow or trigger cannot ask the player to choose as a run starts"),
        }
    }

    /// Goes back to `state`, keeping the warm buffers.
    pub(crate) fn reset(&mut self, state: &State) {
        (*self.committed).clone_from(state);
        self.in_place.clear();
        self.pending = None;
    }

    pub(crate) fn reset_with_seed(&mut self, state: &State, seed: u64) {
        self.reset(state);
        self.committed.head.streams = Streams::new(seed);
    }

    /// Starts the run afresh with another seed, keeping the warm buffers.
    pub(crate) fn restart(&mut self, empty: &State, seed: u64, setup: &Setup) -> Result<(), Fault> {
        self.reset_with_seed(empty, seed);
        self.work.skipped.clear();
        self.work.answers.clear();
        self.set_up(|executor| executor.start_run(setup))
    }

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
        self.work.skipped.iter().map(|skipped| &*skipped.error)
    }

    /// Whether the last command showed the player a roll or a hidden card.
    pub(crate) fn has_revealed(&self) -> bool {
        self.work.dice.has_revealed
    }

    /// Whether the last execution brought a card of a secret pile into sight.
    pub(crate) fn has_shown_secret(&self) -> bool {
        self.work.has_shown_secret
    }

    /// Plays, abilities, then ending the turn; the answers to a pending choice; or, between fights, claims and
    /// the course's openings.
    #[inline]
    pub(crate) fn legal_orders(&self, orders: &mut Vec<Order>) {
        orders.clear();
        let reader = Reader::new(&self.rules, &self.committed);
        if let Some(pending) = &self.pending {
            orders.extend(pending.choice.answers().map(Order::Answer));
        } else if let Ok(actor) = reader.active_actor() {
            reader.legal_plays(actor, orders);
            reader.legal_uses(actor, orders);
            orders.push(Order::EndTurn);
        } else if !self.committed.progress.offers.is_empty() || !self.committed.course(&self.rules).is_empty() {
            let onward = self.onward();
            Reader::new(&self.rules, &onward).legal_claims(orders);
            Reader::new(&self.rules, &onward).legal_advances(orders);
        }
    }

    /// Why `order` would be refused, without running it.
    pub(crate) fn check(&self, order: &Order) -> Result<(), Fault> {
        let is_retry = matches!(order, Order::Run(order) if **order == RunOrder::Retry);
        let state = if is_retry { Cow::Borrowed(&*self.committed) } else { self.onward() };
        let reader = Reader::new(&self.rules, &state);
        let checked = match (order, self.answered(order)?) {
            (Order::Cancel, _) if !self.can_cancel() => {
                fail!(AlreadyRevealed, "the command has already revealed something, so it must be finished")
            }
            (_, Some((pending, answers))) => return pending.choice.clone().check_all(answers),
            (Order::StartEncounter(_), _) => return reader.check_start(),
            (Order::Advance(option), _) => return reader.check_advance(*option).map(drop),
            (Order::Run(order), _) => return reader.check_run_order(order),
            (Order::Play(play), _) => reader.check_play(play, &mut Price::new()).map(drop),
            (Order::Use(action, terms), _) => reader.check_use(*action, terms, &mut Price::new()).map(drop),
            (_, None) => reader.active_actor().map(drop),
        };
        checked.map_err(|refusal| reader.refused(refusal))
    }

    /// The pending command and the answers that `order` gives it. Only answers are allowed while there is one.
    #[inline]
    fn answered<'o>(&self, order: &'o Order) -> Result<Option<(&Pending, &'o [Answer])>, Fault> {
        match (self.pending(), order.answers()) {
            (None, Some(_)) => fail!(NoChoicePending, "nothing is waiting for an answer"),
            (Some(_), None) => fail!(ChoicePending, "answer or cancel the pending choice first"),
            (pending, answers) => Ok(pending.zip(answers)),
        }
    }

    #[inline]
    pub(crate) fn submit<O: Observer>(&mut self, order: &Order) -> Result<(), Fault> {
        if let Order::Cancel = order {
            self.check(order)?;
        }
        let reached = self.execute::<O>(order, None)?;
        let earlier = self.pending.take();
        match reached {
            Reached::End => std::mem::swap(&mut self.committed, &mut self.candidate),
            Reached::Choice(choice) => {
                let order = earlier.map_or_else(|| order.clone(), |earlier| earlier.order);
                let (answers, has_revealed) = (self.work.answers.clone(), self.work.dice.has_revealed);
                self.pending = Some(Box::new(Pending {
                    order,
                    answers,
                    choice: *choice,
                    paused: (*self.candidate).clone(),
                    has_revealed,
                }));
            }
        }
        if O::TRACE {
            self.work.log.trace.state_hash_after = self.hash().to_string();
            self.work.log.trace.fingerprint = fingerprint(&self.work.log.trace);
        }
        Ok(())
    }

    /// As a silent [`submit`](Self::submit), for a caller whose orders seldom fail or ask. It copies the state only
    /// now and then, and rolls an order back by playing those before it again.
    #[inline]
    pub(crate) fn submit_in_place(&mut self, order: &Order) -> Result<(), Fault> {
        if self.pending.is_some() || order.answers().is_some() {
            return self.submit::<Silent>(order);
        }
        if self.in_place.is_empty() || self.in_place.len() == MAX_ORDERS_IN_PLACE {
            self.in_place.clear();
            self.candidate.clone_from(&self.committed);
            self.work.answers.clear();
            self.work.skipped.clear();
            (self.work.known_answers, self.work.hypothesis) = (None, None);
        }
        if run_in_place(&self.rules, &mut self.committed, &mut self.work, order) {
            self.in_place.push(order.copied());
            return Ok(());
        }
        self.roll_back();
        self.submit::<Silent>(order)
    }

    #[cold]
    fn roll_back(&mut self) {
        (*self.committed).clone_from(&self.candidate);
        self.work.skipped.clear();
        for order in self.in_place.drain(..) {
            run_in_place(&self.rules, &mut self.committed, &mut self.work, &order);
        }
    }

    /// Runs `order` with outcomes from `source`, and commits nothing. Also gives the forks that a script went through.
    pub(crate) fn suppose<O: Observer>(
        &mut self,
        order: &Order,
        source: Source,
    ) -> (Result<(Reached, &State), Fault>, Vec<Fork>) {
        let result = self.execute::<O>(order, Some(source));
        let mut forks =
            if let Source::Script(forks) = std::mem::take(&mut self.work.dice.source) { forks } else { Vec::new() };
        forks.truncate(self.work.dice.surprises);
        (result.map(|reached| (reached, &*self.candidate)), forks)
    }

    /// Leaves the result in the candidate, and the new events in the log.
    #[inline]
    fn execute<O: Observer>(&mut self, order: &Order, hypothesis: Option<Source>) -> Result<Reached, Fault> {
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
        work.hypothesis = hypothesis;
        let reached = loop {
            self.candidate.clone_from(&self.committed);
            let mut executor = Executor::<O>::new(&self.rules, &mut self.candidate, work);
            if O::TRACE {
                executor.work.log.trace.state_hash_before.clone_from(&hash_before);
            }
            match (executor.run_order(order), work.choice.take()) {
                (Ok(()), _) => break Reached::End,
                (Err(Stop::Paused), Some(choice)) => break Reached::Choice(choice),
                (Err(Stop::Failed(fault)), _) => return Err(fault),
                (Err(_), _) => match std::mem::take(&mut work.dice.source) {
                    Source::Streams => {}
                    Source::Sample(streams) => work.hypothesis = Some(Source::Sample(Streams::new(streams.seed))),
                    script => work.hypothesis = Some(script),
                },
            }
        };
        if O::EVENTS && matches!(reached, Reached::Choice(_)) {
            work.log.events.push(Event { kind: EventKind::ChoiceRequested, cause: Default::default() });
        }
        Ok(reached)
    }

    /// Whether the pending command may be taken back: it has revealed nothing, or no answer can finish it.
    pub(crate) fn can_cancel(&self) -> bool {
        let Some(pending) = &self.pending else { return false };
        !pending.has_revealed || self.is_at_dead_end()
    }

    /// Whether a choice is pending that no answers were found to finish.
    pub(crate) fn is_at_dead_end(&self) -> bool {
        !self.can_finish(&mut { MAX_DEAD_END_PROBES })
    }

    fn can_finish(&self, probes: &mut usize) -> bool {
        let Some(pending) = &self.pending else { return true };
        pending.choice.answers().any(|answer| {
            let Some(left) = probes.checked_sub(1) else { return false };
            *probes = left;
            let mut probe = self.clone();
            probe.submit::<Silent>(&Order::Answer(answer)).is_ok() && probe.can_finish(probes)
        })
    }
}

/// Returns whether the order went through. If not, the state is spoilt.
fn run_in_place(rules: &Rules, state: &mut State, work: &mut Workspace, order: &Order) -> bool {
    Executor::<Silent>::new(rules, state, work).run_order(order).is_ok()
}
