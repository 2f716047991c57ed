//! Lowering: passes over the compiled rules that work out which steps each rule needs, so that play skips the others.
//!
//! No pass changes what a rule does. Every step is harmless where it is not needed, and tests check that by playing
//! with the passes switched off.

mod calculation;
mod checks;
mod effect;
mod hooks;
mod switch;
mod zone;

use std::sync::Arc;

pub(crate) use calculation::{Plan, Planned};
use cardwright_tags::{TagMask, TagRules};
pub(crate) use checks::Checks;
pub(crate) use effect::{LoweredEffect, Steps};
pub(crate) use hooks::{CardListening, Hooks, Listening, Topic};
pub(crate) use switch::are_passes_on;
#[cfg(debug_assertions)]
pub use switch::without_passes;

pub(crate) use zone::{LoweredStep, MoveSteps, Route};

use super::{
    Action, AttachmentId, AttachmentRule, CardRule, CardRuleId, ResourceId, Rules, Trigger, UpgradeId, ZoneSystem,
};
use crate::Magnitude;
use crate::definitions::UpgradeCategory;
use crate::table::{Id, Table};

/// What the passes need to know of the other rules. It is kept for the cards that play transforms.
#[derive(Debug, Default)]
pub(crate) struct Lowering {
    tag_rules: Arc<TagRules>,
    /// See [`TagRules::key_tags`].
    pub key_tags: TagMask,
    /// For each card, the `Base` upgrades that list it.
    pub base_upgrades: Table<CardRuleId, Vec<UpgradeId>>,
    /// Above zero and below it.
    attachment_tags: Table<AttachmentId, [TagMask; 2]>,
    cost_multipliers: Table<ResourceId, Magnitude>,
}

impl Rules {
    /// Runs every pass.
    pub(crate) fn lowered(mut self) -> Self {
        let mut base_upgrades = vec![Vec::new(); self.cards.len()];
        for (id, upgrade) in self.upgrades.iter().filter(|(_, upgrade)| upgrade.category == UpgradeCategory::Base) {
            upgrade.cards.iter().for_each(|card| base_upgrades[card.index()].push(id));
        }
        let lowering = Lowering {
            base_upgrades: base_upgrades.into_iter().collect(),
            tag_rules: self.tag_rules.clone(),
            key_tags: self.tag_rules.key_tags(),
            attachment_tags: self
                .attachments
                .iter()
                .map(|(_, rule)| [1, -1].map(|stacks| rule.tags_at(stacks).clone()))
                .collect(),
            cost_multipliers: self.resources.iter().map(|(_, resource)| resource.cost_multiplier).collect(),
        };
        self.zones.lower(&self.cards, &self.names);
        self.cards.values_mut().for_each(|card| lowering.card(card, &self.zones));
        self.histories.listening = Listening::of_histories(&self.histories, Default::default());
        self.histories.of_actions =
            self.histories.series.iter().filter(|(_, series)| series.is_of_actions()).map(|(id, _)| id).collect();
        self.actions.values_mut().for_each(|action| lowering.action(action));
        self.attachments.values_mut().for_each(|rule| lowering.attachment(rule));
        Self { lowering: lowering.into(), ..self }
    }
}

impl Lowering {
    pub(crate) fn card(&self, card: &mut CardRule, zones: &ZoneSystem) {
        self.action(&mut card.action);
        card.action.checks.set(Checks::ENTITY, !card.allowed_entities.is_empty());
        card.triggers.iter_mut().for_each(|card_trigger| self.trigger(&mut card_trigger.trigger));
        card.listening = CardListening::of(card, zones);
    }

    fn action(&self, action: &mut Action) {
        self.checks(action);
        action.effects.iter_mut().for_each(|effect| self.effect(effect));
    }

    fn attachment(&self, rule: &mut AttachmentRule) {
        rule.triggers.iter_mut().for_each(|trigger| self.trigger(trigger));
        rule.listening = Listening::of_attachment(rule);
    }

    fn trigger(&self, trigger: &mut Trigger) {
        trigger.effects.iter_mut().for_each(|effect| self.effect(effect));
    }
}
