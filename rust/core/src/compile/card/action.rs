//! Actions, and what cards have in common with them.

use crate::compile::compiler::{Compiler, art, label, name, shared};
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;

use crate::Magnitude;
use crate::definitions::*;
use crate::formula::{Expression, Unary};
use crate::problem::{clip, nearest};
use crate::rules::*;
use crate::template::placeholders;

impl Compiler<'_> {
    /// The mode's constraints that concern these tags, as conditions.
    pub(crate) fn mode_conditions(&self, tags: &cardwright_tags::TagMask) -> impl Iterator<Item = Condition> {
        self.mode.constraints.iter().filter(|constraint| constraint.filter.passes(tags)).map(|constraint| {
            let formula = match constraint.condition.clone() {
                None => {
                    Formula { expression: Expression::Number(Magnitude::ZERO), text: "false".into(), has_draws: false }
                }
                Some(Formula { expression, text, has_draws }) => Formula {
                    has_draws,
                    expression: Expression::Unary(Unary::Not, Box::new(expression)),
                    text: format!("!({text})").into(),
                },
            };
            Condition { formula, reason: constraint.reason.clone(), is_of_mode: true, constraint: constraint.id }
        })
    }

    pub(crate) fn channel(&mut self, at: &Place, channel: &Option<ChannelDefinition>) -> Option<ChannelRule> {
        let ChannelDefinition { turns, each_turn, granted_tags } = channel.as_ref()?;
        Some(ChannelRule {
            turns: *turns,
            each_turn: *each_turn,
            granted_tags: self.tag_ids(&at.field("channel"), "grantedTags", granted_tags),
        })
    }

    pub(crate) fn check_description(&mut self, at: &Place, description: &Option<String>, effects: &[Effect]) {
        let Some(description) = description else { return };
        let effects = flatten(effects);
        for placeholder in placeholders(description)
            .map(|found| found.name)
            .filter(|placeholder| find_placeholder(&effects, placeholder).is_none())
        {
            if self.is_own_value(placeholder) {
                continue;
            }
            self.diagnostics.add_warning(|| {
                let message = format!(
                    "`{{{}}}` is not one of the `values`, an `effectId` or an effect's number, counted from 0",
                    clip(placeholder)
                );
                let meant = nearest(placeholder, effects.iter().filter_map(|effect| effect.id.as_deref()));
                at.field("description").problem("unknown_placeholder", message).suggesting(meant)
            });
        }
    }

    pub(crate) fn action(&mut self, at: &Place, action: &ActionDefinition) -> Option<Action> {
        self.with_values((at, SourceKind::Action, &action.values), |compiler| compiler.whole_action(at, action))
    }

    fn whole_action(&mut self, at: &Place, action: &ActionDefinition) -> Option<Action> {
        let tags = self.carried_tags(at, "tags", &action.tags);
        let mut cost_options = vec![CostOption::default()];
        let costs = self.add_costs(at, action.costs.as_ref(), &mut cost_options);
        let condition = self.optional_formula(at, ("condition", &action.condition), Visible::TARGET);
        self.diagnostics.refuse_unused(
            at,
            "an action without a `condition`",
            &[("failureReason", action.failure_reason.is_some() && action.condition.is_none())],
        );
        let is_for_run = action.action_type == ActionType::Run;
        let unused = [("channel", action.channel.is_some()), ("requiresTarget", action.requires_target == Some(true))];
        self.diagnostics.refuse_unused(
            at,
            "a RUN action",
            &unused.map(|(field, is_given)| (field, is_given && is_for_run)),
        );
        let needs = self.target_needs(action.effects.iter());
        let speaks_of_target = action.multi_target || condition.iter().flatten().any(Formula::reads_target);
        let mut targeting = match (
            if is_for_run { Some(false) } else { action.requires_target },
            if speaks_of_target { needs.targeting_with_target() } else { needs.targeting() },
        ) {
            (Some(true), Targeting::None | Targeting::Automatic(_)) => Targeting::Chosen(TargetChoice::ONE_ENEMY),
            (Some(false), Targeting::Chosen(_)) => Targeting::Automatic(Aim::Owner),
            (_, inferred) => inferred,
        };
        let mut query = None;
        if let Some(written) = &action.targets {
            let unused = [("requiresTarget", action.requires_target.is_some()), ("targets", is_for_run)];
            self.diagnostics.refuse_unused(
                at,
                if is_for_run { "a RUN action" } else { "an action with `targets`" },
                &unused,
            );
            let (chosen, found) = self.one_target_by_query(&at.field("targets"), written)?;
            (targeting, query) = (chosen, Some(found));
        }
        match &mut targeting {
            Targeting::Chosen(choice) if action.multi_target => choice.maximum = u32::MAX,
            _ => self.diagnostics.refuse_unused(
                at,
                "an action that takes no target",
                &[("multiTarget", action.multi_target)],
            ),
        }
        let select = self.select(at, (&action.select, &action.channel), Visible::GENERAL);
        let mut scope =
            self.action_scope(tags.clone(), "action", super::select::seen_with(&action.select) | Visible::PAID);
        scope.aim_at(targeting, query.as_deref(), needs);
        let of_values = self.value_effects(at, &mut scope);
        let mut effects = self.root_effects(at, &action.effects, &mut scope)?;
        effects.splice(..0, of_values?);
        self.check_description(at, &action.description, &effects);
        costs?;
        let written_condition = condition?.map(|formula| Condition {
            formula,
            reason: name(&action.failure_reason),
            is_of_mode: false,
            constraint: None,
        });
        Some(Action {
            checks: Default::default(),
            label: label(SourceKind::Action, at.id(), &action.display_name),
            description: name(&action.description),
            text: TextCache::default(),
            conditions: self.mode_conditions(&tags).chain(written_condition).collect(),
            tags,
            tag_names: self.tag_names(&action.tags),
            values: self.named_values(at, &action.values),
            cost_options,
            query,
            board: None,
            select: select?,
            targeting,
            effects,
            cooldown: action.cooldown,
            charges: action.charges,
            is_for_run,
            channel: self.channel(at, &action.channel),
            art: art(&action.art, &action.metadata),
            metadata: shared(&action.metadata),
        })
    }
}
