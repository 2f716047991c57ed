//! Cards and actions. Both forms of a card lower to the same [`Action`].

use std::sync::Arc;

use super::compiler::{Compiler, label, name, shared};
use super::formula::Sees;
use super::place::Place;
use crate::definitions::*;
use crate::formula::{Expression, Unary};
use crate::rules::*;

/// Of an effect and those that inherit its target, the ones that need somebody to be chosen. Drawing a card or asking
/// a question does not, unless the effect says `TARGET` itself.
fn aimed_effects(effect: &EffectDefinition) -> Vec<&EffectDefinition> {
    match (effect.selector(), &effect.choice) {
        (Some(Selector::Target), _) => vec![effect],
        (Some(_), _) => Vec::new(),
        (None, _) if !effect.kind.concerns_performer() => vec![effect],
        (None, Some(choice)) if choice.kind == ChoiceType::Target => Vec::new(),
        (None, choice) => {
            let options = choice.iter().flat_map(|choice| &choice.options).flat_map(|option| &option.effects);
            options.chain(&effect.chained_effects).flat_map(aimed_effects).collect()
        }
    }
}

/// One target if a root effect needs one: an enemy, unless all that it gets is healing.
fn inferred_targeting<'a>(effects: impl Iterator<Item = &'a EffectDefinition> + Clone) -> Targeting {
    let mut selecting = effects.filter(|effect| effect.selector().unwrap_or_default() == Selector::Target).peekable();
    let selects = selecting.peek().is_some();
    let mut aimed = selecting.flat_map(aimed_effects).peekable();
    if aimed.peek().is_none() {
        return if selects { Targeting::Automatic(Aim::Owner) } else { Targeting::None };
    }
    let only_heals = aimed.all(|effect| effect.kind == EffectType::Heal);
    let side = if only_heals { TargetSide::Any } else { TargetSide::Enemies };
    Targeting::Chosen(TargetChoice { minimum: 1, maximum: 1, side, allows_self: only_heals })
}

/// What a card's components other than its effects come to.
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

impl Compiler {
    pub(super) fn card(&mut self, at: &Place, card: &CardDefinition) -> Option<CardRule> {
        let slots = card.transformation_slots.iter().map(|slot| Some(&slot.slot_id));
        self.ensure_distinct(at, ("transformationSlots", "slotId"), slots);
        if card.component_bundles.is_empty() {
            return self.whole_card(at, card);
        }
        self.each(at, "componentBundles", &card.component_bundles, |compiler, at, own| {
            compiler.check_bundle_use(at, (&own.bundle_id, own.namespace.as_ref()), &own.effect_bindings)
        })?;
        match super::draft::Draft::new(self, card).map(|draft| draft.card) {
            Ok(card) => self.whole_card(at, &card),
            Err(reason) => self.ensure(false, &at.field("componentBundles"), reason).and(None),
        }
    }

    /// The mode's constraints that concern these tags, as conditions.
    fn mode_conditions(&self, tags: &cardwright_tags::TagMask) -> impl Iterator<Item = Condition> {
        self.mode.constraints.iter().filter(|own| own.filter.passes(tags)).map(|own| {
            let formula = match own.condition.clone() {
                None => Formula { expression: Expression::Number(0.0), text: "false".into() },
                Some(Formula { expression, text }) => Formula {
                    expression: Expression::Unary(Unary::Not, Box::new(expression)),
                    text: format!("!({text})").into(),
                },
            };
            Condition { formula, reason: own.reason.clone() }
        })
    }

    fn whole_card(&mut self, at: &Place, card: &CardDefinition) -> Option<CardRule> {
        let label = label(SourceKind::Card, at.id(), &card.display_name);
        let tags = self.carried_tags(at, "tags", &card.tags);
        self.ensure_distinct(at, ("components", "componentId"), card.components.iter().map(CardComponent::id));
        let mut components: Vec<_> = card.components.iter().enumerate().collect();
        components.sort_by_key(|(_, component)| component.rank());

        let mut parts = Parts::new();
        parts.conditions.extend(self.mode_conditions(&tags));
        let mut is_whole = self
            .optional(at, "cost", card.cost.as_ref(), Self::short_cost)
            .map(|cost| parts.cost_options[0].costs.extend(cost));
        for (index, component) in &components {
            is_whole = is_whole.and(self.card_part(&at.item("components", *index), component, &label, &mut parts));
        }
        self.open_costs_to_changes(&tags, &mut parts.cost_options[0].costs);
        let effect_components = components.iter().filter_map(|(index, component)| match component {
            CardComponent::Effect(component) => Some((*index, &component.effect)),
            _ => None,
        });
        let roots = card.effects.iter().chain(effect_components.clone().map(|(_, effect)| effect));
        let targeting = parts.targeting.unwrap_or_else(|| inferred_targeting(roots));

        let mut scope = self.action_scope(tags.clone(), "card", Sees::PAID | Sees::CARD);
        scope.influences = parts.influences;
        let by_component = card.components.iter().filter_map(|component| match component {
            CardComponent::Effect(own) => Some((own.component_id.as_ref()?, &own.effect)),
            _ => None,
        });
        let by_id = card.effects.iter().filter_map(|effect| Some((effect.effect_id.as_ref()?, effect)));
        scope.named_effects = by_component.chain(by_id).map(|(id, effect)| (id.clone(), effect.clone())).collect();
        scope.has_several_targets = targeting.allows_several();
        let short = self.root_effects(at, &card.effects, &mut scope);
        let long: Vec<_> = effect_components
            .map(|(index, effect)| self.root_effect(&at.item("components", index).field("effect"), effect, &mut scope))
            .collect();
        let allowed =
            self.each(at, "allowedActorDefinitionIds", &card.allowed_actor_definition_ids, |compiler, at, id| {
                compiler.entity_id(at, id)
            });
        let base_prices = self.prices(&at.field("basePrices"), &card.base_prices);
        let decompose_rewards = self.prices(&at.field("decomposeRewards"), &card.decompose_rewards);
        let disposition = parts.disposition.or(self.mode.disposition);
        if !self.mode.is_broken && is_whole.is_some() {
            self.require(disposition, at, "the card needs a `disposition` component, since the mode has no default");
        }
        let effects: Vec<_> = short?.into_iter().map(Some).chain(long).collect::<Option<_>>()?;
        self.check_description(at, &card.description, &effects);
        is_whole?;
        let mut action = Action {
            plain_terms: None,
            label,
            description: name(&card.description),
            tags,
            tag_names: card.tags.iter().map(|tag| tag.as_str().into()).collect(),
            cost_options: parts.cost_options,
            conditions: parts.conditions,
            targeting,
            query: parts.query,
            effects,
            cooldown: 0,
            charges: None,
            is_for_run: false,
            channel: self.channel(at, &card.channel),
            metadata: shared(&card.metadata),
        };
        if card.allowed_actor_definition_ids.is_empty() {
            action.note_plainness();
        }
        Some(CardRule {
            action,
            rarity: card.rarity,
            base_prices,
            decompose_rewards,
            disposition: disposition?,
            triggers: parts.triggers,
            allowed_entities: allowed?,
            name_suffix: None,
            alterations: Box::default(),
        })
    }

    fn channel(&mut self, at: &Place, channel: &Option<ChannelDefinition>) -> Option<ChannelRule> {
        let ChannelDefinition { turns, each_turn, granted_tags } = channel.as_ref()?;
        Some(ChannelRule {
            turns: *turns,
            each_turn: *each_turn,
            granted_tags: self.tag_ids(&at.field("channel"), "grantedTags", granted_tags),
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
            CardComponent::Trigger(component) => parts.triggers.push(self.card_trigger(at, component)?),
            CardComponent::Cost(component) => {
                let costs = self.add_costs(at, component.costs.as_ref(), &mut parts.cost_options);
                let payments = &component.zone_payments;
                self.ensure_distinct(
                    at,
                    ("zonePayments", "paymentId"),
                    payments.iter().map(|own| Some(&own.payment_id)),
                );
                costs.and(self.each(at, "zonePayments", payments, |compiler, at, own| {
                    compiler.add_zone_payment(at, own, &mut parts.cost_options)
                }))?;
            }
            CardComponent::Condition(component) => parts.conditions.push(Condition {
                formula: self.formula(&at.field("expression"), &component.expression, Sees::TARGET)?,
                reason: name(&component.failure_reason),
            }),
            CardComponent::Targeting(component) => {
                self.ensure(parts.targeting.is_none(), at, "a card has at most one targeting component")?;
                parts.targeting = Some(self.targeting(at, component)?);
                if let Some(query) = &component.query {
                    self.target_by_query(at, component, query, parts)?;
                }
            }
            CardComponent::Disposition(component) => {
                self.ensure(parts.disposition.is_none(), at, "a card has at most one disposition component")?;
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
                parts.influences.push(Arc::new(self.influence(at, &influence, card, Sees::PAID)?));
            }
        }
        Some(())
    }

    fn card_trigger(&mut self, at: &Place, component: &TriggerComponent) -> Option<CardTrigger> {
        let TriggerComponent { zone_ids, this_card, trigger, .. } = component;
        let zones = self.each(at, "zoneIds", zone_ids, |compiler, at, id| compiler.zone_id(at, id));
        let unused =
            [("zoneIds", !zone_ids.is_empty() && *this_card), ("subject", trigger.subject.is_some() && *this_card)];
        self.refuse_unused(at, "a trigger with `thisCard`", &unused);
        let is_about_card = matches!(trigger.on, Some(On::CardPlayed | On::CardMoved));
        self.refuse_unused(at, "a trigger on no card's event", &[("thisCard", *this_card && !is_about_card)]);
        let trigger = self.trigger(at, None, trigger, &[])?;
        self.card_moments = self.card_moments.union([trigger.moment].into_iter().collect());
        Some(CardTrigger { trigger, zones: Some(zones?).filter(|_| !this_card) })
    }

    /// A query that only filters leaves the choice to the player.
    fn target_by_query(
        &mut self,
        at: &Place,
        component: &TargetingComponent,
        query: &ActorQueryUse,
        parts: &mut Parts,
    ) -> Option<()> {
        let rivals = [
            ("target", component.target != Selector::Target),
            ("side", component.side != TargetSide::default()),
            ("allowSelf", component.allow_self),
            ("relativeOffset", component.relative_offset.is_some()),
        ];
        self.refuse_unused(at, "a targeting by `query`", &rivals);
        let query = self.actor_query(&at.field("query"), query, Sees::GENERAL.into())?;
        if query.only_filters() {
            let (minimum, maximum) = (component.minimum_targets, component.maximum_targets);
            parts.targeting = Some(Targeting::Chosen(TargetChoice { minimum, maximum, ..query.choice }));
            parts.query = Some(query);
        } else {
            let counts = [
                ("minimumTargets", component.minimum_targets != 1),
                ("maximumTargets", component.maximum_targets != 1),
            ];
            self.refuse_unused(at, "a query that selects by itself", &counts);
            (parts.targeting, parts.query) = (Some(Targeting::Automatic(query.aim())), Some(query));
        }
        Some(())
    }

    fn targeting(&mut self, at: &Place, component: &TargetingComponent) -> Option<Targeting> {
        let TargetingComponent { target, minimum_targets: minimum, maximum_targets: maximum, side, allow_self, .. } =
            *component;
        let aim = self.aim(at, target, &component.selection_resource_id, Sees::GENERAL)?;
        let is_unranked = component.selection_resource_id.is_some() && !matches!(aim, Aim::Ranked { .. });
        self.refuse_unused(at, "a selector that does not rank", &[("selectionResourceId", is_unranked)]);
        self.ensure(minimum <= maximum, &at.field("minimumTargets"), "`minimumTargets` is above `maximumTargets`")?;
        match (aim, component.relative_offset) {
            (Aim::Selected, Some(offset)) => Some(Targeting::Automatic(Aim::SeatOffset(offset))),
            (Aim::Selected, None) => {
                Some(Targeting::Chosen(TargetChoice { minimum, maximum, side, allows_self: allow_self }))
            }
            (automatic, offset) => {
                let unused = [("relativeOffset", offset.is_some()), ("side", side != TargetSide::default())];
                self.refuse_unused(at, "an automatic selector", &unused);
                Some(Targeting::Automatic(automatic))
            }
        }
    }

    fn check_description(&mut self, at: &Place, description: &Option<String>, effects: &[Effect]) {
        let Some(description) = description else { return };
        let effects = flatten(effects);
        for placeholder in placeholders(description).filter(|own| find_placeholder(&effects, own).is_none()) {
            let nearest =
                crate::problem::nearest(placeholder, effects.iter().filter_map(|effect| effect.id.as_deref()));
            let message =
                format!("`{{{placeholder}}}` is neither an `effectId` nor an effect's number, counted from 0");
            let problem = at.field("description").problem("unknown_placeholder", message);
            self.problems.push(problem.suggesting(nearest).into_warning());
        }
    }

    pub(super) fn action(&mut self, at: &Place, action: &ActionDefinition) -> Option<Action> {
        let tags = self.carried_tags(at, "tags", &action.tags);
        let mut cost_options = vec![CostOption::default()];
        let costs = self.add_costs(at, action.costs.as_ref(), &mut cost_options);
        let condition = self.optional_formula(at, ("condition", &action.condition), Sees::TARGET);
        self.refuse_unused(
            at,
            "an action without a `condition`",
            &[("failureReason", action.failure_reason.is_some() && action.condition.is_none())],
        );
        let is_for_run = action.action_type == ActionType::Run;
        let unused = [("channel", action.channel.is_some()), ("requiresTarget", action.requires_target == Some(true))];
        self.refuse_unused(at, "a RUN action", &unused.map(|(field, is_given)| (field, is_given && is_for_run)));
        let mut targeting = match (
            if is_for_run { Some(false) } else { action.requires_target },
            inferred_targeting(action.effects.iter()),
        ) {
            (Some(true), Targeting::None | Targeting::Automatic(_)) => Targeting::Chosen(TargetChoice::ONE_ENEMY),
            (Some(false), Targeting::Chosen(_)) => Targeting::Automatic(Aim::Owner),
            (_, inferred) => inferred,
        };
        match &mut targeting {
            Targeting::Chosen(choice) if action.multi_target => choice.maximum = u32::MAX,
            _ => self.refuse_unused(at, "an action that takes no target", &[("multiTarget", action.multi_target)]),
        }
        let mut scope = self.action_scope(tags.clone(), "action", Sees::PAID);
        scope.has_several_targets = targeting.allows_several();
        let effects = self.root_effects(at, &action.effects, &mut scope)?;
        self.check_description(at, &action.description, &effects);
        costs?;
        let own_condition = condition?.map(|formula| Condition { formula, reason: name(&action.failure_reason) });
        let mut compiled = Action {
            plain_terms: None,
            label: label(SourceKind::Action, at.id(), &action.display_name),
            description: name(&action.description),
            conditions: self.mode_conditions(&tags).chain(own_condition).collect(),
            tags,
            tag_names: action.tags.iter().map(|tag| tag.as_str().into()).collect(),
            cost_options,
            query: None,
            targeting,
            effects,
            cooldown: action.cooldown,
            charges: action.charges,
            is_for_run,
            channel: self.channel(at, &action.channel),
            metadata: shared(&action.metadata),
        };
        compiled.note_plainness();
        Some(compiled)
    }
}
