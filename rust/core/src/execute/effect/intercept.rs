//! What interceptors do to an impact that is about to apply.

use super::Resolved;
use super::numbers::absorbed;
use crate::Magnitude;
use crate::definitions::On;
use crate::execute::halt::ExecResult;
use crate::execute::triggers::Verdict;
use crate::execute::{Executor, Observer};
use crate::query::{Context, Occurrence};
use crate::record::{Account, Term, TermKind};
use crate::rules::*;
use crate::state::ActorId;

fn note_change(account: &mut Account, amount: Magnitude, source: &Label) {
    if std::mem::replace(&mut account.value, amount) != amount {
        let Label { kind: source_kind, id: source_id, name: label } = source.clone();
        account.terms.push(Term { kind: TermKind::Set, value: amount, after: amount, source_kind, source_id, label });
    }
    account.localize(crate::record::Translate::NONE);
}

impl Effect {
    /// What an interceptor's `wanted` amount comes to. It does not pass zero, and it stays whole where that matters.
    fn admitted(&self, amount: Magnitude, wanted: Magnitude) -> Magnitude {
        let is_rounded = |number: &Number| number.calculation.rounds && amount.is_whole();
        let size = if amount < 0.0 { -wanted } else { wanted }.max(Magnitude::ZERO);
        let is_whole = !self.kind.changes_resource() || self.numbers.iter().any(is_rounded);
        let size = if is_whole { size.floor() } else { size };
        if amount < 0.0 { -size } else { size }
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    fn impending(&self, effect: &Effect, parties: [ActorId; 2], resolved: &Resolved) -> Occurrence {
        let mut occurrence = self.occurrence(effect, parties, &resolved.values, None);
        occurrence.change.absorbed = absorbed(&resolved.settlements);
        occurrence
    }

    #[inline(never)]
    pub(super) fn intercept_impact(
        &mut self,
        effect: &Effect,
        parties: [ActorId; 2],
        resolved: &Resolved,
    ) -> ExecResult<Verdict> {
        let occurrence = self.impending(effect, parties, resolved);
        self.intercept(On::BeforeApplication, parties[1], &occurrence, &effect.lowered.event_tags)
    }

    /// Lets each trigger that has an `amount` replace the effect's in turn. Returns whether the effect still applies.
    #[inline(never)]
    pub(super) fn intercept_amount(
        &mut self,
        effect: &Effect,
        context: &Context,
        resolved: &mut Resolved,
    ) -> ExecResult<bool> {
        if !matches!(effect.mutation, Mutation::Resource { .. } | Mutation::Attach { .. }) {
            return Ok(true);
        }
        let (target, first) = (context.target.unwrap_or(context.owner), self.writer.reactions().len());
        let occurrence = self.impending(effect, [context.source, target], resolved);
        self.writer.raise(On::BeforeAmount, target, &occurrence, &effect.lowered.event_tags);
        let mut is_void = false;
        for index in self.order_reactions(first)? {
            let occurrence = self.impending(effect, [context.source, target], resolved);
            let link = self.writer.reactions()[index].link;
            let Some(wanted) = self.ask_for_amount(link, &occurrence)? else { continue };
            let amount = effect.admitted(occurrence.amount, wanted);
            match effect.kind.changes_resource() {
                true => resolved.values.amount = amount,
                false => resolved.values.stacks = Some(amount.get() as i32),
            }
            if let Some(label) = link.origin(self.rules).label.filter(|_| O::EVENTS) {
                note_change(
                    resolved.account.get_or_insert_with(|| Account::starting_at(occurrence.amount)),
                    amount,
                    label,
                );
            }
            is_void = resolved.values.stacks == Some(0) || !self.is_present(effect, target);
            if is_void {
                break;
            }
        }
        self.writer.reactions_mut().truncate(first);
        Ok(!is_void)
    }
}
