//! Keeps the statuses that auras lend in step with who bears an aura, and whom it reaches.

use smallvec::SmallVec;

use crate::error::fail;
use crate::execute::halt::ExecResult;
use crate::execute::writer::Application;
use crate::execute::{Executor, Observer};
use crate::query::Context;
use crate::rules::AttachmentId;
use crate::state::{ActorId, Holder};

/// A lent status can grant a tag or an aura, which changes what is lent. This many passes must settle that.
const MAX_PASSES: usize = 16;

/// The stacks of one status that an actor should have on loan, and the first bearer who lends them.
struct Loan {
    actor: ActorId,
    status: AttachmentId,
    stacks: i32,
    source: ActorId,
}

impl<O: Observer> Executor<'_, O> {
    /// Queues the reactions to what it changes.
    #[inline(always)]
    pub(crate) fn update_auras(&mut self) -> ExecResult {
        let in_play = &self.state().head.in_play;
        if in_play.has_auras && (in_play.are_auras_due || in_play.has_conditional_auras) {
            self.lend_statuses()
        } else {
            Ok(())
        }
    }

    /// Between actions: also runs those reactions.
    #[inline(never)]
    pub(crate) fn settle_auras(&mut self) -> ExecResult {
        let first = self.writer.reactions().len();
        for _ in 0..MAX_PASSES {
            self.update_auras()?;
            if self.writer.reactions().len() == first {
                break;
            }
            self.react(first)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn lend_statuses(&mut self) -> ExecResult {
        if self.state().fight().is_none() {
            return Ok(());
        }
        for _ in 0..MAX_PASSES {
            self.writer.begin_aura_pass();
            let mut loans = self.wanted_loans()?;
            let (mut has_changed, mut index) = (false, 0);
            // What is taken back goes first, so that a maximum never rises only to fall again.
            while let Some(&held) = self.state().attachments.get(index) {
                let is_its = |loan: &&mut Loan| (Holder::Actor(loan.actor), loan.status) == (held.holder, held.rule);
                let is_kept =
                    !held.is_lent || self.state().bearers(held.holder).all(|actor| !self.state().is_alive(actor));
                let wanted = loans.iter_mut().filter(|_| held.is_lent).find(is_its).map_or(0, |loan| {
                    let wanted = loan.stacks;
                    loan.stacks -= held.stacks;
                    wanted
                });
                if !is_kept && wanted < held.stacks {
                    self.writer.lessen(index, held.stacks - wanted, 0, held.source.unwrap_or_default());
                    has_changed = true;
                }
                index += usize::from(is_kept || wanted > 0);
            }
            for &Loan { actor, status, stacks, source } in loans.iter().filter(|loan| loan.stacks > 0) {
                let application = Application {
                    rule: status,
                    holder: Holder::Actor(actor),
                    source,
                    stacks: Some(stacks),
                    duration: Some(crate::rules::PERMANENT),
                };
                self.writer.lend(application)?;
                if self.rules.attachments[status].lowers_a_pool(stacks.into()) {
                    self.fell_if_spent(source, actor)?;
                }
                has_changed = true;
            }
            let in_play = &self.state().head.in_play;
            if !(has_changed && (in_play.are_auras_due || in_play.has_conditional_auras)) {
                return Ok(());
            }
        }
        fail!(TriggerLoop, "auras keep changing whom they reach")
    }

    fn wanted_loans(&mut self) -> ExecResult<SmallVec<[Loan; 16]>> {
        let (state, mut loans, mut is_in_use) = (self.state(), SmallVec::<[Loan; 16]>::new(), false);
        for held in &state.attachments {
            let auras = &self.rules.attachments[held.rule].auras;
            is_in_use |= held.is_lent || !auras.is_empty();
            for aura in auras {
                let most = self.rules.attachments[aura.status].max_stacks.unwrap_or(crate::rules::MAX_STACKS);
                for source in state.bearers(held.holder).filter(|bearer| state.is_alive(*bearer)) {
                    let (context, stacks) = (
                        &Context::of(source).within(held, source),
                        aura.stacks.saturating_mul(held.stacks).clamp(0, most),
                    );
                    for actor in self.reader().qualifying_actors(&aura.targets, source, context)? {
                        match loans.iter_mut().find(|loan| (loan.actor, loan.status) == (actor, aura.status)) {
                            Some(loan) => loan.stacks = loan.stacks.saturating_add(stacks).min(most),
                            None => loans.push(Loan { actor, status: aura.status, stacks, source }),
                        }
                    }
                }
            }
        }
        if !is_in_use {
            self.writer.forget_auras();
        }
        Ok(loans)
    }
}
