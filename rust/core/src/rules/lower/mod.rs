//! Lowering: passes over the compiled rules that work out which steps each rule needs, so that play skips the others.
//!
//! No pass changes what a rule does. Every step is harmless where it is not needed, and tests check that by playing
//! with the passes switched off.

mod calculation;
mod effect;
mod hooks;
mod switch;
mod zone;

use std::sync::Arc;

pub(crate) use calculation::{Plan, Planned};
use cardwright_tags::{TagMask, TagReach, TagRules};
pub(crate) use effect::{LoweredEffect, Steps};
pub(crate) use hooks::{CardListening, Hooks, Listening, Topic};
pub(crate) use switch::are_passes_on;
#[cfg(debug_assertions)]
pub use switch::without_passes;

pub(crate) use zone::LoweredStep;

use super::{Action, AttachmentId, AttachmentRule, CardRule, Cost, ResourceId, Rules, Trigger, ZoneSystem};
use crate::Magnitude;
use crate::table::Table;

/// What the passes need to know of the other rules. It is kept for the cards that play transforms.
#[derive(Debug, Default)]
pub(crate) struct Lowering {
    tag_rules: Arc<TagRules>,
    /// See [`TagRules::key_tags`].
    pub key_tags: TagMask,
    attachment_tags: Table<AttachmentId, TagMask>,
    cost_multipliers: Table<ResourceId, Magnitude>,
}

impl Rules {
    /// Runs every pass.
    pub(crate) fn lowered(mut self) -> Self {
        let lowering = Lowering {
            tag_rules: self.tag_rules.clone(),
            key_tags: self.tag_rules.key_tags(),
            attachment_tags: self.attachments.iter().map(|(_, rule)| rule.tags.clone()).collect(),
            cost_multipliers: self.resources.iter().map(|(_, resource)| resource.cost_multiplier).collect(),
        };
        self.zones.lower(&self.cards, &self.names);
        self.cards.values_mut().for_each(|card| lowering.card(card, &self.zones));
        self.actions.values_mut().for_each(|action| lowering.action(action));
        self.attachments.values_mut().for_each(|rule| lowering.attachment(rule));
        Self { lowering: lowering.into(), ..self }
    }
}

impl Lowering {
    pub(crate) fn card(&self, card: &mut CardRule, zones: &ZoneSystem) {
        self.action(&mut card.action);
        card.triggers.iter_mut().for_each(|card_trigger| self.trigger(&mut card_trigger.trigger));
        card.listening = CardListening::of(&card.triggers, zones);
    }

    fn action(&self, action: &mut Action) {
        action.tag_reach = match action.channel {
            Some(_) => TagReach::Always,
            None => self.tag_rules.reach_over_action(&action.tags),
        };
        let listed = |cost: &Cost| {
            let price = Cost::scaled(cost.amount.flat, self.cost_multipliers[cost.resource]);
            (!cost.is_all && cost.amount.formula.is_none()).then_some((cost.resource, price))
        };
        for option in &mut action.cost_options {
            option.listed_price = option.costs.iter().map(listed).collect();
        }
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
