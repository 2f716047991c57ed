//! The effects that move, change or play cards.

use std::sync::Arc;

use crate::compile::compiler::Compiler;
use crate::compile::formula::environment::{Environment, Visible};
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;

fn on_cards(query: Arc<CardQuery>, task: CardTask, lifetime: Option<ChangeLifetime>) -> Mutation {
    Mutation::Cards(Box::new(CardWork { query, task, lifetime }))
}

impl Compiler<'_> {
    pub(super) fn card_zone_flow(
        &mut self,
        at: &Place,
        fields: &CardZoneFlowEffect,
        env: Environment,
    ) -> Option<Mutation> {
        let Some(cards) = &fields.cards else {
            let card = self.optional(at, "cardDefinitionId", fields.card_definition_id.as_deref(), Self::card_id);
            let flow = self.effect_flow(at, &fields.card_zone_flow_id)?;
            return Some(Mutation::Flow { flow, card: card?, instances: fields.card_instance_ids.clone() });
        };
        let query = self.card_query(&at.field("cards"), cards, env);
        let rivals = [
            ("cardDefinitionId", fields.card_definition_id.is_some()),
            ("cardInstanceIds", fields.card_instance_ids.is_some()),
        ];
        self.diagnostics.refuse_unused(at, "a flow that is given `cards`", &rivals);
        let flow = self.effect_flow(at, &fields.card_zone_flow_id)?;
        Some(on_cards(query?, CardTask::Flow(flow), None))
    }

    pub(super) fn draw_from_pool(&mut self, at: &Place, fields: &DrawFromPoolEffect) -> Option<Mutation> {
        let flow = self.optional(at, "cardZoneFlowId", fields.card_zone_flow_id.as_deref(), |compiler, at, id| {
            compiler.invocable_flow(at, id, Invocation::Effect)
        });
        let pool = self.diagnostics.require(fields.pool_id.as_ref(), at, "DRAW_FROM_POOL needs a `poolId`")?;
        Some(Mutation::DrawFromPool(self.pool_id(&at.field("poolId"), pool)?, flow?))
    }

    pub(super) fn upgrade_card(
        &mut self,
        at: &Place,
        fields: &UpgradeCardEffect,
        env: Environment,
    ) -> Option<Mutation> {
        let query = self.needed_cards(at, EffectType::UpgradeCard, fields.cards.as_deref(), env);
        let upgrade = self.optional(at, "upgradeId", fields.upgrade_id.as_deref(), |compiler, at, id| {
            compiler.find(at, "upgrade", |names| &names.upgrades, id)
        })?;
        Some(on_cards(query?, CardTask::Upgrade { upgrade, replaces: fields.replaces_in_slot }, fields.lifetime))
    }

    pub(super) fn modify_card(&mut self, at: &Place, fields: &ModifyCardEffect, env: Environment) -> Option<Mutation> {
        let query = self.needed_cards(at, EffectType::ModifyCard, fields.cards.as_deref(), env);
        let change = self.diagnostics.require(fields.card_change.as_ref(), at, "MODIFY_CARD needs a `cardChange`")?;
        let task = self.card_change(&at.field("cardChange"), change, env)?;
        Some(on_cards(query?, task, fields.lifetime))
    }

    pub(super) fn play_card(&mut self, at: &Place, fields: &PlayCardEffect, env: Environment) -> Option<Mutation> {
        let query = self.needed_cards(at, EffectType::PlayCard, fields.cards.as_deref(), env);
        let play = self.play_rule(&at.field("play"), fields.play.as_ref())?;
        Some(on_cards(query?, CardTask::Play(play), None))
    }

    fn needed_cards(
        &mut self,
        at: &Place,
        effect_type: EffectType,
        cards: Option<&CardQueryUse>,
        env: Environment,
    ) -> Option<Arc<CardQuery>> {
        let cards = self.diagnostics.require(cards, at, format_args!("{} needs `cards`", effect_type.as_str()))?;
        self.card_query(&at.field("cards"), cards, env)
    }

    pub(super) fn effect_flow(&mut self, at: &Place, id: &Option<String>) -> Option<FlowId> {
        let id = self.diagnostics.require(id.as_ref(), at, "the effect needs a `cardZoneFlowId`")?;
        self.invocable_flow(&at.field("cardZoneFlowId"), id, Invocation::Effect)
    }

    fn card_change(&mut self, at: &Place, change: &CardChangeDefinition, env: Environment) -> Option<CardTask> {
        let removed = self.card_tags(at, "removeTags", &change.remove_tags).into_iter().map(|tag| (tag, false));
        let added = self.card_tags(at, "addTags", &change.add_tags).into_iter().map(|tag| (tag, true));
        let tags: Vec<_> = removed.chain(added).collect();
        self.diagnostics.ensure(!tags.is_empty() || change.cost.is_some(), at, "it changes nothing")?;
        let cost = self.optional(at, "cost", change.cost.as_ref(), |compiler, at, cost| {
            let env = Environment { visible: env.visible | Visible::CARD, ..env };
            let value = compiler.rolled_amount(&at.field("value"), &cost.value, env);
            compiler.recost(at, (&cost.resource_id, cost.operation), value)
        })?;
        Some(CardTask::Modify { tags, cost })
    }

    pub(crate) fn recost(
        &mut self,
        at: &Place,
        (resource, operation): (&Option<String>, CostOperation),
        value: Option<Amount>,
    ) -> Option<Recost> {
        let resource = self.resource_or(at, ("resourceId", resource), self.mode.cost_resource);
        Some(Recost { value: value?, resource: resource?, operation })
    }

    fn play_rule(&mut self, at: &Place, play: Option<&PlayDefinition>) -> Option<PlayRule> {
        let Some(play) = play else { return Some(PlayRule { is_copy: false, is_free: true, disposition: None }) };
        let (field, flow) = ("cardZoneResolutionFlowId", play.card_zone_resolution_flow_id.as_deref());
        self.diagnostics.refuse_unused(at, "a copy, which goes nowhere", &[(field, flow.is_some() && play.as_copy)]);
        let disposition = self.optional(at, field, flow, |compiler, at, id| {
            compiler.invocable_flow(at, id, Invocation::CardResolution)
        })?;
        Some(PlayRule { is_copy: play.as_copy, is_free: play.free, disposition })
    }
}
