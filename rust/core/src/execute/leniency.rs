//! Running a command again so that it goes through, where refusing it would strand the player or tell a secret.

use serde::Serialize;

use super::secrecy::Insight;
use super::{Executor, Observer, Order, Run, RunOrder, Workspace};
use crate::error::Fault;
use crate::record::EventKind;
use crate::rules::Label;
use crate::state::{ActorId, Price};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(super) enum Leniency {
    /// The mode decides what becomes of a rule that fails.
    #[default]
    Usual,
    /// Whatever the player did not ask for is skipped if it fails, in any mode.
    Skipping,
    /// As that, and the player's own action, which failed so, is paid for and has no effect.
    Denying(Fault),
}

impl Order {
    /// Whether it may run an action that the player has asked for.
    pub(super) fn can_be_denied(&self) -> bool {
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
    pub(super) fn begin_leniently(&mut self) {
        self.denial = if let Leniency::Denying(fault) = &self.leniency { Some(fault.clone()) } else { None };
        // The action that is to be denied must get past its checks, as it did when the player asked for them.
        self.memory.secrecy.insight = if self.denial.is_some() { Insight::Player } else { Insight::Full };
    }

    pub(super) fn take_denial(&mut self) -> Option<Fault> {
        self.memory.secrecy.insight = Insight::Full;
        self.denial.take()
    }
}

impl<O: Observer> Executor<'_, O> {
    /// Takes the price of the action that is denied, in place of running it.
    #[cold]
    pub(super) fn deny(&mut self, actor: ActorId, action: &Label, price: &Price) -> Run {
        let Some(fault) = self.work.take_denial() else { return Ok(()) };
        self.emit(|executor| EventKind::ActionDenied {
            actor: executor.name(actor),
            action: action.id.clone(),
            error: (*fault).clone(),
        });
        self.pay(actor, price)
    }
}
