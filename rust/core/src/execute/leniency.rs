//! Running a command again so that it goes through, where refusing it would strand the player or tell a secret.

use serde::Serialize;

use super::halt::ExecResult;
use super::{Executor, Observer, Workspace};
use crate::error::Fault;
use crate::query::{Insight, Order, RunOrder};
use crate::record::EventKind;
use crate::rules::*;
use crate::state::ActorId;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) enum Leniency {
    /// The mode decides what becomes of a rule that fails.
    #[default]
    Usual,
    /// Whatever the player did not ask for is skipped if it fails, in any mode.
    Skipping,
    /// As that, and the player's own action, which failed so, is paid for and has no effect.
    Denying(Fault),
}

impl Leniency {
    pub(crate) fn is_lenient(&self) -> bool {
        !matches!(self, Self::Usual)
    }
}

impl Order {
    /// Whether it may run an action that the player has asked for.
    pub(crate) fn can_be_denied(&self) -> bool {
        match self {
            Self::Play(_) | Self::Use(..) | Self::Advance(_) => true,
            Self::Run(order) => matches!(**order, RunOrder::Claim(..) | RunOrder::Flow { .. }),
            _ => false,
        }
    }
}

impl Workspace {
    /// To be called before each execution.
    #[inline]
    pub(crate) fn begin_leniently(&mut self) {
        let work = &mut self.work;
        work.denial = if let Leniency::Denying(fault) = &work.leniency { Some(fault.clone()) } else { None };
        // The action that is to be denied must get past its checks, as it did when the player asked for them.
        self.writing.knowledge.insight = if work.denial.is_some() { Insight::Player } else { Insight::Full };
    }
}

impl<O: Observer> Executor<'_, O> {
    pub(crate) fn take_denial(&mut self) -> Option<Fault> {
        self.writer.space.knowledge.insight = Insight::Full;
        self.work.denial.take()
    }

    /// Takes the price of the action that is denied, in place of running it.
    #[cold]
    pub(crate) fn deny(&mut self, actor: ActorId, action: &Label, price: &Amounts) -> ExecResult {
        let Some(fault) = self.take_denial() else { return Ok(()) };
        self.writer.emit(|writer| EventKind::ActionDenied {
            actor: writer.name(actor),
            action: action.id.clone(),
            error: (*fault).clone(),
        });
        self.pay(actor, price)
    }
}
