//! Which statuses a player must know by name, because other rules speak of them.

use super::sentence::formulas;
use crate::rules::*;

impl Rules {
    pub(super) fn is_known_by_name(&self, status: AttachmentId) -> bool {
        self.vocabulary.named_statuses.get_or_init(|| self.named_statuses()).binary_search(&status).is_ok()
    }

    fn named_statuses(&self) -> Vec<AttachmentId> {
        let mut named = Vec::new();
        let actions =
            self.cards.iter().map(|(_, card)| &card.action).chain(self.actions.iter().map(|(_, action)| action));
        for action in actions {
            note_effects(&action.effects, &mut named);
            action.conditions.iter().for_each(|condition| note_formula(&condition.formula, &mut named));
        }
        self.cards.iter().flat_map(|(_, card)| &card.triggers).for_each(|card| note_trigger(&card.trigger, &mut named));
        for (id, rule) in self.attachments.iter() {
            let mut own = Vec::new();
            own.extend(rule.rule_changes.iter().filter_map(|change| match change.key {
                RuleKey::Influence(status) => Some(status),
                _ => None,
            }));
            rule.triggers.iter().for_each(|trigger| note_trigger(trigger, &mut own));
            named.extend(own.into_iter().filter(|other| *other != id));
        }
        named.sort_unstable();
        named.dedup();
        named
    }
}

fn note_trigger(trigger: &Trigger, named: &mut Vec<AttachmentId>) {
    named.extend(trigger.status);
    trigger.condition.iter().for_each(|condition| note_formula(condition, named));
    note_effects(&trigger.effects, named);
}

fn note_effects(effects: &[Effect], named: &mut Vec<AttachmentId>) {
    for effect in effects {
        match &effect.mutation {
            Mutation::Detach { attachment, .. } => named.push(*attachment),
            Mutation::Dispel(rule) => named.extend(&rule.statuses),
            Mutation::Condense(recipe) => named.extend(&recipe.eligible),
            _ => {}
        }
        let repeats = if let Repeat::Computed(formula) = &effect.repeat { Some(formula) } else { None };
        formulas(effect).chain(repeats).for_each(|formula| note_formula(formula, named));
        [&effect.before, &effect.after].into_iter().for_each(|children| note_effects(children, named));
    }
}

fn note_formula(formula: &Formula, named: &mut Vec<AttachmentId>) {
    use ActorValue::{Duration, Instances, Stacks};
    formula.expression.reads(|variable| {
        if let Variable::Actor(_, Stacks(status) | Duration(status) | Instances(status)) = variable {
            named.push(*status);
        }
        false
    });
}
