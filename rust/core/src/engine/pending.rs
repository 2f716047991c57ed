//! A command that waits for an answer.

use std::sync::OnceLock;

use serde::Serialize;

use super::Engine;
use crate::execute::{Choice, Leniency};
use crate::message;
use crate::query::{Answer, Order};
use crate::state::State;
use crate::{Error, ErrorCode};

/// Only the first three fields are state; the rest follows from them.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Pending {
    pub order: Order,
    pub answers: Vec<Answer>,
    pub(super) leniency: Leniency,
    #[serde(skip)]
    pub choice: Choice,
    /// The state at the question.
    #[serde(skip)]
    pub(super) paused: Box<State>,
    #[serde(skip)]
    pub(super) has_revealed: bool,
    /// Found by playing on, so only when asked.
    #[serde(skip)]
    pub(super) is_dead_end: OnceLock<bool>,
}

impl Pending {
    /// What anything but an answer gets meanwhile.
    #[cold]
    pub(crate) fn refusal() -> Error {
        Error::refusal(ErrorCode::ChoicePending, message::CHOICE_PENDING)
    }

    fn new(order: Order) -> Self {
        let (answers, leniency, choice, paused, has_revealed, is_dead_end) = Default::default();
        Self { order, answers, leniency, choice, paused, has_revealed, is_dead_end }
    }
}

impl Engine {
    /// Keeps the question at which the last execution has paused. The buffers of earlier questions are used again.
    #[inline(never)]
    pub(super) fn pause(&mut self, order: &Order) {
        let mut pending = self.pending.take().unwrap_or_else(|| match self.spare_pending.take() {
            Some(mut spare) => {
                (spare.order, spare.has_revealed) = (order.clone(), false);
                spare
            }
            None => Box::new(Pending::new(order.clone())),
        });
        // What an earlier question showed stays seen, even if its action has since been skipped.
        pending.has_revealed |= self.has_revealed();
        pending.answers.clone_from(&self.space.work.answers);
        (pending.leniency, pending.is_dead_end) = (self.space.work.leniency.clone(), OnceLock::new());
        std::mem::swap(&mut pending.choice, &mut self.space.work.choice);
        std::mem::swap(&mut pending.paused, &mut self.candidate);
        self.pending = Some(pending);
    }

    #[inline]
    pub(super) fn drop_pending(&mut self) {
        if self.pending.is_some() {
            *self.spare_pending = self.pending.take();
        }
    }
}
