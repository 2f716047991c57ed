//! The targets that cards, actions and effects state.

use std::sync::Arc;

use crate::compile::compiler::Compiler;
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;

use crate::definitions::*;
use crate::rules::*;

impl Compiler<'_> {
    pub(crate) fn aim(
        &mut self,
        at: &Place,
        selector: Selector,
        resource: &Option<String>,
        visible: Visible,
    ) -> Option<Aim> {
        if matches!(selector, Selector::EventSource | Selector::EventTarget) {
            self.diagnostics.ensure(
                visible.has(Visible::EVENT),
                at,
                "only a reaction's effects can target the event's source or target",
            )?;
        }
        Some(match selector {
            Selector::Owner | Selector::OwnerAside => Aim::Owner,
            Selector::Hero => Aim::Hero,
            Selector::Unit => {
                self.diagnostics.ensure(
                    visible.has(Visible::CARD),
                    at,
                    "only the effects of a card can target its UNIT",
                )?;
                Aim::Unit
            }
            Selector::Target => Aim::Selected,
            Selector::AllEnemies => Aim::AllEnemies,
            Selector::AllAllies => Aim::AllAllies,
            Selector::RandomEnemy => Aim::RandomEnemy,
            Selector::EventSource => Aim::EventSource,
            Selector::EventTarget => Aim::EventTarget,
            Selector::LowestResourceEnemy | Selector::HighestResourceEnemy => Aim::Ranked {
                resource: self.resource_or(at, ("selectionResourceId", resource), self.mode.target_resource)?,
                highest: selector == Selector::HighestResourceEnemy,
            },
        })
    }

    pub(crate) fn target_loss(
        &mut self,
        at: &Place,
        definition: &EffectDefinition,
        visible: Visible,
    ) -> Option<(LossPolicy, Option<Aim>)> {
        let (policy, selector) =
            definition.target_loss.as_ref().map_or((None, None), |loss| (loss.policy, loss.retarget));
        let policy = policy.unwrap_or_default();
        let is_ranked = |selector| matches!(selector, Selector::LowestResourceEnemy | Selector::HighestResourceEnemy);
        let ranks = is_ranked(definition.selector().unwrap_or_default()) || selector.is_some_and(is_ranked);
        self.diagnostics.refuse_unused(
            at,
            "a selector that does not rank",
            &[("selectionResourceId", definition.selection_resource_id.is_some() && !ranks)],
        );
        let in_loss = &at.field("targetLoss");
        let pairs = (policy == LossPolicy::Retarget) == selector.is_some();
        self.diagnostics.ensure(pairs, in_loss, "the policy Retarget and a `retarget` selector go together")?;
        let Some(selector) = selector else { return Some((policy, None)) };
        let is_automatic = !matches!(
            selector,
            Selector::Owner
                | Selector::OwnerAside
                | Selector::Hero
                | Selector::Unit
                | Selector::Target
                | Selector::EventSource
                | Selector::EventTarget
        );
        self.diagnostics.ensure(
            is_automatic,
            &in_loss.field("retarget"),
            "`retarget` must be an automatic selector, such as RANDOM_ENEMY",
        )?;
        Some((policy, Some(self.aim(at, selector, &definition.selection_resource_id, visible)?)))
    }

    /// The player chooses one of those that the query finds, unless it selects by itself.
    pub(crate) fn one_target_by_query(
        &mut self,
        at: &Place,
        query: &ActorQueryUse,
    ) -> Option<(Targeting, Arc<ActorQuery>)> {
        let query = self.actor_query(at, query, Visible::GENERAL.into())?;
        let chosen = Targeting::Chosen(TargetChoice { minimum: 1, maximum: 1, ..query.choice });
        Some((if query.only_filters() { chosen } else { Targeting::Automatic(query.aim()) }, query))
    }

    /// Compiles a targeting by `query`. One that only filters leaves the choice to the player.
    pub(crate) fn target_by_query(
        &mut self,
        at: &Place,
        component: &TargetingComponent,
        query: &ActorQueryUse,
    ) -> Option<(Targeting, Arc<ActorQuery>)> {
        let rivals = [
            ("target", component.target != Selector::Target),
            ("side", component.side != TargetSide::default()),
            ("allowSelf", component.allow_self),
            ("relativeOffset", component.relative_offset.is_some()),
        ];
        self.diagnostics.refuse_unused(at, "a targeting by `query`", &rivals);
        let query = self.actor_query(&at.field("query"), query, Visible::GENERAL.into())?;
        if query.only_filters() {
            let (minimum, maximum) = (component.minimum_targets, component.maximum_targets);
            Some((Targeting::Chosen(TargetChoice { minimum, maximum, ..query.choice }), query))
        } else {
            let counts = [
                ("minimumTargets", component.minimum_targets != 1),
                ("maximumTargets", component.maximum_targets != 1),
            ];
            self.diagnostics.refuse_unused(at, "a query that selects by itself", &counts);
            Some((Targeting::Automatic(query.aim()), query))
        }
    }

    pub(crate) fn targeting(&mut self, at: &Place, component: &TargetingComponent) -> Option<Targeting> {
        let TargetingComponent { target, minimum_targets: minimum, maximum_targets: maximum, side, allow_self, .. } =
            *component;
        let aim = self.aim(at, target, &component.selection_resource_id, Visible::GENERAL)?;
        let is_unranked = component.selection_resource_id.is_some() && !matches!(aim, Aim::Ranked { .. });
        self.diagnostics.refuse_unused(at, "a selector that does not rank", &[("selectionResourceId", is_unranked)]);
        self.diagnostics.ensure(
            minimum <= maximum,
            &at.field("minimumTargets"),
            "`minimumTargets` is above `maximumTargets`",
        )?;
        match (aim, component.relative_offset) {
            (Aim::Selected, Some(offset)) => Some(Targeting::Automatic(Aim::SeatOffset(offset))),
            (Aim::Selected, None) => {
                Some(Targeting::Chosen(TargetChoice { minimum, maximum, side, allows_self: allow_self }))
            }
            (automatic, offset) => {
                let unused = [("relativeOffset", offset.is_some()), ("side", side != TargetSide::default())];
                self.diagnostics.refuse_unused(at, "an automatic selector", &unused);
                Some(Targeting::Automatic(automatic))
            }
        }
    }
}
