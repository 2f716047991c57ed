//! Asks for a description where generated text has a gap.

use super::Subject;
use crate::Problem;
use crate::definitions::kind;
use crate::package::Library;
use crate::problem::{Report, clip};
use crate::rules::*;

const MAX_NAMED_GAPS: usize = 3;

/// Whether the action is surely worded whole. Most are, and loading then need not word them.
fn is_simple(rules: &Rules, action: &Action) -> bool {
    let is_simple = |effect: &Effect| {
        let is_usual = match effect.mutation {
            Mutation::Resource { .. } | Mutation::Attach { holder: HolderRule::Target, .. } => true,
            Mutation::Flow { flow, instances: None, .. } => rules.zones.flows[flow].description.is_some(),
            _ => false,
        };
        let is_literal = |number: &Number| {
            number.base.formula.is_none()
                && number.calculation.fixed.iter().all(|(_, influence)| influence.source.kind != SourceKind::Card)
        };
        is_usual
            && effect.condition.is_none()
            && effect.count_formula.is_none()
            && effect.query.is_none()
            && effect.for_each.is_none()
            && matches!(effect.repeat, Repeat::Fixed(_))
            && effect.before.len() + effect.after.len() == 0
            && effect.numbers.iter().all(is_literal)
    };
    let costs = action.cost_options.iter().flat_map(|option| &option.costs);
    action.effects.iter().all(is_simple)
        && action.query.is_none()
        && action.select.is_none()
        && action.conditions.iter().all(|condition| condition.is_of_mode)
        && costs.clone().all(|cost| cost.amount.formula.is_none())
}

/// A warning for each definition whose text is generated and has a gap.
pub(crate) fn missing_descriptions(rules: &Rules, library: &Library) -> Vec<Problem> {
    let mut report = Report::default();
    let mut warn = |kind: &str, id: &str, text: Text| {
        let mut gaps: Vec<_> = text.gaps.iter().map(|gap| clip(gap)).collect();
        gaps.dedup();
        gaps.truncate(MAX_NAMED_GAPS);
        if gaps.is_empty() {
            return;
        }
        report.warn(|| {
            let message =
                format!("generated text has no words for {}; give `{id}` a `description`", gaps.join(", or for "));
            // A relic's `use` and a story's options are actions whose ids begin with their owner's.
            let is_part_of = |owner: &str| id.strip_prefix(owner).is_some_and(|rest| rest.starts_with('.'));
            let mut owners = library.stored(kind::RELICS).chain(library.stored(kind::STORIES));
            let own = library.stored(kind).find(|stored| *stored.id == *id);
            match own.or_else(|| owners.find(|stored| is_part_of(&stored.id))) {
                Some(stored) => stored.origin().problem(&[], "needs_description", message),
                None => Problem::in_file(kind, "needs_description", message),
            }
        });
    };
    for (_, card) in rules.cards.iter().filter(|(_, card)| card.action.description.is_none()) {
        let is_usual = card.triggers.is_empty()
            && card.rule_changes.is_empty()
            && rules.mode.disposition == Some(card.disposition);
        if !is_usual || !is_simple(rules, &card.action) {
            warn(kind::CARDS, &card.action.label.id, rules.word_action(Subject::card(card)));
        }
    }
    for (_, action) in rules.actions.iter().filter(|(_, action)| action.description.is_none()) {
        if !is_simple(rules, action) {
            warn(kind::ACTIONS, &action.label.id, rules.word_action(Subject::action(action, Voice::You)));
        }
    }
    for (id, rule) in rules.attachments.iter().filter(|(_, rule)| rule.description.is_none()) {
        let kind = [kind::STATUSES, kind::MODIFIERS, kind::RELICS][rule.store as usize];
        warn(kind, &rule.label.id, rules.word_status(id, Voice::You));
    }
    report.problems
}
