//! Cards. Their short form and their components lower to the same [`Action`].

mod action;
mod cost;
mod select;
mod variant;

use std::sync::Arc;

use super::compiler::{Compiler, art, label, name, shared};
use super::formula::environment::Visible;
use super::place::Place;

use crate::definitions::*;
use crate::package::Stored;
use crate::rules::*;

/// A card's compiled components, other than its effects.
#[derive(Default)]
pub(super) struct Parts {
    cost_options: Vec<CostOption>,
    conditions: Vec<Condition>,
    targeting: Option<Targeting>,
    query: Option<Arc<ActorQuery>>,
    disposition: Option<FlowId>,
    triggers: Vec<CardTrigger>,
    influences: Vec<Arc<Influence>>,
}

impl Parts {
    pub(super) fn new() -> Self {
        Self { cost_options: vec![CostOption::default()], ..Self::default() }
    }
}

impl Compiler<'_> {
    pub(super) fn stored_card(&mut self, card: &Stored) -> Option<CardRule> {
        let definition = card.read(&mut self.diagnostics.problems);
        self.card(&Place::of_card(card), definition.as_ref()?)
    }

    pub(super) fn card(&mut self, at: &Place, card: &CardDefinition) -> Option<CardRule> {
        let slots = card.transformation_slots.iter().map(|slot| Some(&slot.slot_id));
        self.diagnostics.ensure_distinct(at, ("transformationSlots", "slotId"), slots);
        let whole_card = |compiler: &mut Self, card: &CardDefinition| {
            compiler.with_values((at, SourceKind::Card, &card.values), |compiler| compiler.whole_card(at, card))
        };
        if card.component_bundles.is_empty() {
            return whole_card(self, card);
        }
        self.each(at, "componentBundles", &card.component_bundles, |compiler, at, usage| {
            compiler.check_bundle_use(at, (&usage.bundle_id, usage.namespace.as_ref()), &usage.effect_bindings)
        })?;
        match self::variant::draft::Draft::new(self, card).map(|draft| draft.card) {
            Ok(card) => whole_card(self, &card),
            Err(reason) => self.diagnostics.refuse(&at.field("componentBundles"), reason),
        }
    }

    fn whole_card(&mut self, at: &Place, card: &CardDefinition) -> Option<CardRule> {
        let label = label(SourceKind::Card, at.id(), &card.display_name);
        let tags = self.carried_tags(at, "tags", &card.tags);
        self.diagnostics.ensure_distinct(
            at,
            ("components", "componentId"),
            card.components.iter().map(CardComponent::id),
        );
        let mut components: smallvec::SmallVec<[_; 8]> = card.components.iter().enumerate().collect();
        components.sort_by_key(|(_, component)| component.rank());

        let mut parts = Parts::new();
        parts.conditions.extend(self.mode_conditions(&tags));
        let mut is_whole = self
            .optional(at, "cost", card.cost.as_ref(), Self::short_cost)
            .map(|cost| parts.cost_options[0].costs = cost.map_or_else(Vec::new, |cost| vec![cost]));
        let triggers = self.each(at, "triggers", &card.triggers, |compiler, at, written| {
            compiler.card_trigger(at, (&written.zone_ids, written.this_card), &written.trigger)
        });
        is_whole = is_whole.and(triggers.map(|triggers| parts.triggers = triggers));
        for (index, component) in &components {
            is_whole = is_whole.and(self.card_part(&at.item("components", *index), component, &label, &mut parts));
        }
        if let Some(query) = &card.targets {
            let at = &at.field("targets");
            self.diagnostics.ensure(parts.targeting.is_none(), at, "give `targets` or a targeting component, not both");
            (parts.targeting, parts.query) = self.one_target_by_query(at, query).unzip();
            is_whole = is_whole.and(parts.targeting.map(drop));
        }
        let board = self.board_play(at, card);
        self.open_costs_to_changes(&tags, &mut parts.cost_options[0].costs);
        let effect_components = components.iter().filter_map(|(index, component)| match component {
            CardComponent::Effect(component) => Some((*index, &component.effect)),
            _ => None,
        });
        let roots = card.effects.iter().chain(effect_components.clone().map(|(_, effect)| effect));
        let (needs, speaks_of_target) =
            (self.target_needs(roots), parts.conditions.iter().any(|condition| condition.formula.reads_target()));
        let is_for_slot = card.unit.is_some() && parts.query.as_ref().is_some_and(|query| query.slots.is_some());
        if card.targets.is_some() && !(needs.selects || speaks_of_target || is_for_slot || card.effects.is_empty()) {
            let message = "the card asks for a target, but no effect is aimed at it; give one `\"target\": \"TARGET\"`";
            self.diagnostics.warn(&at.field("targets"), "unused_target", message);
        }
        let mut targeting =
            parts.targeting.unwrap_or(if speaks_of_target { needs.targeting_with_target() } else { needs.targeting() });
        let in_slot = self.slot_targeting(board.as_ref().and_then(|(play, _)| play.as_deref()));
        let mut takes_slot = None;
        if parts.targeting.is_none() && !matches!(targeting, Targeting::Chosen(_)) {
            takes_slot = in_slot;
        }

        let select = self.select(at, (&card.select, &card.channel), Visible::CARD);
        let mut scope =
            self.action_scope(tags.clone(), "card", select::seen_with(&card.select) | Visible::PAID | Visible::CARD);
        scope.influences = parts.influences;
        let by_component = card.components.iter().filter_map(|component| match component {
            CardComponent::Effect(fields) => Some((fields.component_id.as_ref()?, &fields.effect)),
            _ => None,
        });
        let by_id = card.effects.iter().filter_map(|effect| Some((effect.effect_id.as_ref()?, effect)));
        scope.named_effects = by_component.chain(by_id).map(|(id, effect)| (id.clone(), effect.clone())).collect();
        scope.aim_at(targeting, parts.query.as_deref(), needs);
        let of_values = self.value_effects(at, &mut scope);
        let mut effects = self.root_effects(at, &card.effects, &mut scope);
        effects.iter_mut().for_each(|effects| effects.reserve_exact(effect_components.clone().count()));
        for (index, effect) in effect_components {
            match (self.root_effect(&at.item("components", index).field("effect"), effect, &mut scope), &mut effects) {
                (Some(effect), Some(effects)) => effects.push(effect),
                _ => effects = None,
            }
        }
        let allowed =
            self.each(at, "allowedActorDefinitionIds", &card.allowed_actor_definition_ids, |compiler, at, id| {
                compiler.entity_id(at, id)
            });
        let rule_changes = self.rule_changes(at, &card.rules, Visible::CARD);
        let base_prices = self.prices(&at.field("basePrices"), &card.base_prices);
        let decompose_rewards = self.prices(&at.field("decomposeRewards"), &card.decompose_rewards);
        let (mut board, board_flow) = board?;
        if let Some(((chosen, query), play)) = takes_slot.zip(board.as_mut()) {
            (targeting, parts.query, play.takes_slot) = (chosen, Some(query), true);
        }
        let disposition = parts.disposition.or(board_flow).or(self.mode.disposition);
        if !self.mode.is_broken && is_whole.is_some() {
            self.diagnostics.require(
                disposition,
                at,
                "the card needs a `disposition` component, since the mode has no default",
            );
        }
        let mut effects = effects?;
        effects.splice(..0, of_values?);
        self.check_description(at, &card.description, &effects);
        is_whole?;
        let action = Action {
            checks: Default::default(),
            label,
            description: name(&card.description),
            text: TextCache::default(),
            tags,
            tag_names: self.tag_names(&card.tags),
            values: self.named_values(at, &card.values),
            cost_options: parts.cost_options,
            conditions: parts.conditions,
            targeting,
            query: parts.query,
            select: select?,
            board,
            effects,
            cooldown: 0,
            charges: None,
            is_for_run: false,
            channel: self.channel(at, &card.channel),
            art: art(&card.art, &card.metadata),
            metadata: shared(&card.metadata),
        };

        Some(CardRule {
            action,
            rarity: card.rarity,
            base_prices,
            decompose_rewards,
            disposition: disposition?,
            triggers: parts.triggers,
            rule_changes: rule_changes?,
            listening: Default::default(),
            allowed_entities: allowed?,
            name_suffix: None,
            alterations: Arc::default(),
        })
    }

    pub(super) fn card_part(
        &mut self,
        at: &Place,
        component: &CardComponent,
        card: &Label,
        parts: &mut Parts,
    ) -> Option<()> {
        match component {
            CardComponent::Effect(_) => {}
            CardComponent::Trigger(component) => {
                let TriggerComponent { zone_ids, this_card, trigger, .. } = &**component;
                parts.triggers.push(self.card_trigger(at, (zone_ids, *this_card), trigger)?);
            }
            CardComponent::Cost(component) => {
                let costs = self.add_costs(at, component.costs.as_ref(), &mut parts.cost_options);
                let payments = &component.zone_payments;
                self.diagnostics.ensure_distinct(
                    at,
                    ("zonePayments", "paymentId"),
                    payments.iter().map(|payment| Some(&payment.payment_id)),
                );
                costs.and(self.each(at, "zonePayments", payments, |compiler, at, payment| {
                    compiler.add_zone_payment(at, payment, &mut parts.cost_options)
                }))?;
            }
            CardComponent::Condition(component) => parts.conditions.push(Condition {
                formula: self.formula(&at.field("expression"), &component.expression, Visible::TARGET)?,
                reason: name(&component.failure_reason),
                is_of_mode: false,
                constraint: None,
            }),
            CardComponent::Targeting(component) => {
                self.diagnostics.ensure(parts.targeting.is_none(), at, "a card has at most one targeting component")?;
                parts.targeting = Some(self.targeting(at, component)?);
                if let Some(query) = &component.query {
                    let (targeting, query) = self.target_by_query(at, component, query)?;
                    (parts.targeting, parts.query) = (Some(targeting), Some(query));
                }
            }
            CardComponent::Disposition(component) => {
                self.diagnostics.ensure(
                    parts.disposition.is_none(),
                    at,
                    "a card has at most one disposition component",
                )?;
                let (at, id) = (&at.field("cardZoneResolutionFlowId"), &component.card_zone_resolution_flow_id);
                parts.disposition = Some(self.invocable_flow(at, id, Invocation::CardResolution)?);
            }
            CardComponent::Influence(component) => {
                let InfluenceComponent {
                    component_id,
                    channel,
                    bucket,
                    priority,
                    required_tags,
                    excluded_tags,
                    value,
                    formula,
                    ..
                } = component.clone();
                let (influence_id, scope, per_stack) = (component_id, InfluenceScope::Actor, false);
                let influence = InfluenceDefinition {
                    influence_id,
                    channel,
                    bucket,
                    priority,
                    required_tags,
                    excluded_tags,
                    scope,
                    value,
                    formula,
                    per_stack,
                };
                parts.influences.push(Arc::new(self.influence(at, &influence, card, Visible::PAID)?));
            }
        }
        Some(())
    }

    fn card_trigger(
        &mut self,
        at: &Place,
        (zone_ids, this_card): (&[String], bool),
        trigger: &TriggerDefinition,
    ) -> Option<CardTrigger> {
        let zones = self.each(at, "zoneIds", zone_ids, |compiler, at, id| compiler.zone_id(at, id));
        let unused =
            [("zoneIds", !zone_ids.is_empty() && this_card), ("subject", trigger.subject.is_some() && this_card)];
        self.diagnostics.refuse_unused(at, "a trigger with `thisCard`", &unused);
        let is_about_card = trigger.on.as_ref().is_some_and(|on| {
            matches!(
                on.kind(),
                On::BeforePlay
                    | On::CardPlayed
                    | On::CardMoved
                    | On::BeforeMove
                    | On::CardGained
                    | On::CardCreated
                    | On::Own
            )
        });
        self.diagnostics.refuse_unused(
            at,
            "a trigger on no card's event",
            &[("thisCard", this_card && !is_about_card)],
        );
        let trigger = self.trigger(at, None, trigger, &[])?;
        self.cards_hear_moves |= trigger.hears_moves();
        Some(CardTrigger { trigger, zones: Some(zones?).filter(|_| !this_card) })
    }
}
