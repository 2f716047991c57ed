//! Taking an action, with a card or without: pay, then run the effects.

use crate::definitions::{On, ResourceOperation};
use crate::execute::halt::ExecResult;
use crate::execute::turn::Falls;
use crate::execute::writer::{Happening, PoolEdit};
use crate::execute::{Executor, Observer};
use crate::query::{Context, Occurrence};
use crate::record::{ChangeReason, EventKind};
use crate::rules::*;
use crate::state::{ActorId, Actors, Card};

/// One playing of a card, or taking of an action.
#[derive(Clone, Copy)]
pub(crate) struct Performance<'p> {
    pub actor: ActorId,
    pub card: Option<&'p Card>,
    pub price: &'p Amounts,
    /// Formulas still read the price as paid.
    pub is_free: bool,
    pub targets: &'p [ActorId],
    /// The ids of the cards that its `select` is given.
    pub selection: &'p [u32],
}

impl<'p> Performance<'p> {
    /// As triggers and histories see it. Its amount is the price.
    #[inline]
    pub(crate) fn occurrence(&self, targets: &[ActorId]) -> Occurrence {
        let amount = self.price.iter().map(|(_, amount)| *amount).sum();
        Occurrence { amount, ..Occurrence::between(self.actor, targets.first().copied().unwrap_or(self.actor)) }
    }

    #[inline]
    pub(crate) fn new(actor: ActorId, price: &'p Amounts, targets: &'p [ActorId]) -> Self {
        Self { actor, card: None, price, is_free: false, targets, selection: &[] }
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    pub(crate) fn take_action(
        &mut self,
        actor: ActorId,
        id: ActionId,
        price: &Amounts,
        (chosen, selection): (&[ActorId], &[u32]),
    ) -> ExecResult {
        let action = &self.rules.actions[id];
        let mut selected = None;
        let targets = self.targets_of(action, &actor, chosen, &mut selected)?;
        self.writer.emit_selecting(selection, |writer| EventKind::ActionTaken {
            actor: writer.name(actor),
            action: action.label.id.clone(),
            targets: writer.names(targets),
            selection: writer.card_refs(selection),
        });
        self.writer.count_action(actor, id, action);
        let (performance, tags) = (&Performance { selection, ..Performance::new(actor, price, targets) }, &action.tags);
        if self.writer.is_awaited(On::ActionTaken, None, actor) {
            self.writer.raise(On::ActionTaken, actor, &performance.occurrence(targets), tags);
        }
        self.begin((ActionRef::Action(id), action), performance)?;
        if self.state().counts_actions(self.rules) {
            let occurrence = &performance.occurrence(targets);
            self.writer.count_in_history(&Happening {
                event: On::ActionTaken,
                subject: actor,
                occurrence,
                tags,
                action: Some(id),
            });
        }
        Ok(())
    }

    /// Whom the effects' `TARGET` means. `selected` holds those that had to be found.
    #[inline(always)]
    pub(super) fn targets_of<'t>(
        &mut self,
        action: &Action,
        actor: &'t ActorId,
        chosen: &'t [ActorId],
        selected: &'t mut Option<Actors>,
    ) -> ExecResult<&'t [ActorId]> {
        Ok(match (action.targeting, &action.query) {
            (Targeting::None, _) => &[],
            (Targeting::Chosen(_), _) => chosen,
            (Targeting::Automatic(Aim::Owner), _) => std::slice::from_ref(actor),
            (Targeting::Automatic(aim), None) => selected.insert(self.select(aim, &Context::of(*actor))?),
            (Targeting::Automatic(_), Some(query)) => selected.insert(self.query_actors(query, &Context::of(*actor))?),
        })
    }

    /// Pays for an action, then runs its effects or starts to channel them.
    #[inline(always)]
    pub(super) fn begin(&mut self, (id, action): (ActionRef, &'a Action), performance: &Performance) -> ExecResult {
        match action.checks.needs(Checks::TAG_RULES) {
            _ if self.work.denial.is_some() => self.deny(performance.actor, &action.label, performance.price),
            true => self.begin_under_tag_rules(id, action, performance),
            false => self.perform(action, performance),
        }
    }

    #[inline(always)]
    pub(crate) fn pay(&mut self, actor: ActorId, price: &Amounts) -> ExecResult {
        let first_reaction = self.writer.reactions().len();
        for &(resource, amount) in price.iter().filter(|(_, amount)| *amount > 0.0) {
            let edit = PoolEdit::current(resource, ResourceOperation::Subtract, amount);
            self.change_resource([actor; 2], edit, ChangeReason::Cost, Falls::AtOnce)?;
        }
        self.react(first_reaction)
    }

    pub(crate) fn perform(&mut self, action: &'a Action, performance: &Performance) -> ExecResult {
        let Performance { actor, card, price, is_free, targets, selection } = *performance;
        let first_deferred = self.work.chain.deferred.len();
        self.frame.performances += 1;
        self.pay(actor, if is_free { &[] } else { price })?;
        let (targets, unit) = match (&action.board, card) {
            (Some(play), Some(card)) => self.play_onto_board((action, play), card, (&performance.actor, targets))?,
            _ => (targets, None),
        };
        let has_found_nobody = targets.is_empty()
            && (unit.is_some() || matches!(action.targeting, Targeting::Automatic(Aim::Query { .. })));
        let context = &mut Context {
            source: unit.unwrap_or(actor),
            is_performed: true,
            has_found_nobody,
            paid: price,
            this_card: card,
            card,
            ..Context::of(actor)
        };
        match selection.is_empty() {
            true => self.run_effects(&action.effects, context, targets)?,
            false => self.run_on_selection((action, selection), context, targets)?,
        }
        self.frame.performances -= 1;
        if self.work.chain.deferred.len() > first_deferred { self.run_deferred(first_deferred) } else { Ok(()) }
    }
}
