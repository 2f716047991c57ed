//! The effects on cards, on turns and on who is on the field.

use crate::compile::MAX_ACTORS;
use crate::compile::compiler::Compiler;
use crate::compile::formula::sight::{Sees, Sight};
use crate::compile::place::Place;
use crate::definitions::EffectType::*;
use crate::definitions::*;
use crate::rules::*;

impl Compiler {
    pub(crate) fn card_work(&mut self, at: &Place, effect: &EffectDefinition, sight: Sight) -> Option<Mutation> {
        let cards = self.require(effect.cards.as_ref(), at, format_args!("{} needs `cards`", effect.kind.as_str()));
        let query = cards.and_then(|cards| self.card_query(&at.field("cards"), cards, sight));
        let task = match effect.kind {
            UpgradeCard => CardTask::Upgrade {
                upgrade: self.optional(at, "upgradeId", effect.upgrade_id.as_deref(), |compiler, at, id| {
                    compiler.find(at, "upgrade", |names| &names.upgrades, id)
                })?,
                replaces: effect.replaces_in_slot,
            },
            ModifyCard => {
                let change = self.require(effect.card_change.as_ref(), at, "MODIFY_CARD needs a `cardChange`")?;
                self.card_change(&at.field("cardChange"), change, sight)?
            }
            PlayCard => CardTask::Play(self.play_rule(&at.field("play"), effect.play.as_deref())?),
            _ => {
                let rivals = [
                    ("cardDefinitionId", effect.card_definition_id.is_some()),
                    ("cardInstanceIds", effect.card_instance_ids.is_some()),
                ];
                self.refuse_unused(at, "a flow that is given `cards`", &rivals);
                CardTask::Flow(self.effect_flow(at, effect)?)
            }
        };
        Some(Mutation::Cards(Box::new(CardWork { query: query?, task, lifetime: effect.lifetime })))
    }

    fn card_change(&mut self, at: &Place, change: &CardChangeDefinition, sight: Sight) -> Option<CardTask> {
        let removed = self.card_tags(at, "removeTags", &change.remove_tags).into_iter().map(|tag| (tag, false));
        let added = self.card_tags(at, "addTags", &change.add_tags).into_iter().map(|tag| (tag, true));
        let tags: Vec<_> = removed.chain(added).collect();
        self.ensure(!tags.is_empty() || change.cost.is_some(), at, "it changes nothing")?;
        let cost = self.optional(at, "cost", change.cost.as_ref(), |compiler, at, cost| {
            let sight = Sight { sees: sight.sees | Sees::CARD, ..sight };
            compiler.recost(at, (&cost.resource_id, cost.operation, &cost.value), sight)
        })?;
        Some(CardTask::Modify { tags, cost })
    }

    pub(crate) fn recost(
        &mut self,
        at: &Place,
        (resource, operation, value): (&Option<String>, CostOperation, &NumberOrFormula),
        sight: Sight,
    ) -> Option<Recost> {
        let resource = self.resource_or(at, ("resourceId", resource), self.mode.cost_resource);
        Some(Recost {
            value: self.number_or_formula(&at.field("value"), value, sight)?,
            resource: resource?,
            operation,
        })
    }

    fn play_rule(&mut self, at: &Place, play: Option<&PlayDefinition>) -> Option<PlayRule> {
        let Some(play) = play else { return Some(PlayRule { is_copy: false, is_free: true, disposition: None }) };
        let (field, flow) = ("cardZoneResolutionFlowId", play.card_zone_resolution_flow_id.as_deref());
        self.refuse_unused(at, "a copy, which goes nowhere", &[(field, flow.is_some() && play.as_copy)]);
        let disposition = self.optional(at, field, flow, |compiler, at, id| {
            compiler.invocable_flow(at, id, Invocation::CardResolution)
        })?;
        Some(PlayRule { is_copy: play.as_copy, is_free: play.free, disposition })
    }

    pub(crate) fn field_change(&mut self, at: &Place, effect: &EffectDefinition, sight: Sight) -> Option<Mutation> {
        let action = self.optional(at, "actionId", effect.action_id.as_deref(), Self::action_id);
        let position = self.optional(at, "position", effect.position.as_ref(), |compiler, at, position| {
            compiler.number_or_formula(at, position, sight)
        })?;
        let change = match effect.kind {
            EndTurn => FieldChange::EndTurn,
            GrantTurn => FieldChange::GrantTurn,
            ActNow => FieldChange::ActNow(action?),
            SetIntent => FieldChange::SetIntent(action?),
            RemoveActor => FieldChange::Remove,
            MoveActor => FieldChange::Move(self.require(position, at, "MOVE_ACTOR needs a `position`")?),
            EndEncounter => {
                let ending = self.require(effect.ending.as_ref(), at, "END_ENCOUNTER needs an `ending`")?;
                FieldChange::End(self.ending(ending.outcome, &ending.ending_id))
            }
            _ => {
                let summon = self.require(effect.summon.as_ref(), at, "SUMMON needs a `summon`")?;
                let SummonDefinition { ref entity_id, controller, acts_this_round } = **summon;
                let entity = self.entity_id(&at.field("summon").field("entityId"), entity_id)?;
                let names = (1..=MAX_ACTORS).map(|number| self.names.actors.intern(&format!("{entity_id}_{number}")));
                let names = names.collect();
                FieldChange::Summon(crate::rules::Summon { entity, names, controller, acts_this_round, position })
            }
        };
        Some(Mutation::Field(Box::new(change)))
    }

    pub(crate) fn ending(&mut self, outcome: EndingOutcome, id: &Option<String>) -> Ending {
        Ending { outcome, name: id.as_ref().map(|id| self.names.endings.intern(id)) }
    }
}
