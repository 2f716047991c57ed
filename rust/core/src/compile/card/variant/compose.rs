//! Composition rules: they add a bundle's effects around the root effects that all patches have left.

use super::draft::{Draft, DraftResult, ensure, namespace_or};
use crate::definitions::*;

/// What the rules add, kept apart until all have run so that none sees another's work.
#[derive(Default)]
struct Additions {
    first: Vec<CardComponent>,
    last: Vec<CardComponent>,
    /// Each with the position of its anchor.
    children: Vec<(usize, EffectDefinition)>,
}

impl Draft<'_> {
    pub(crate) fn compose(&mut self, upgrades: &[(&str, &UpgradeDefinition)]) -> DraftResult {
        let mut additions = Additions::default();
        for (id, upgrade) in upgrades.iter().filter(|(_, upgrade)| !upgrade.composition_rules.is_empty()) {
            let mut rules: Vec<_> = upgrade.composition_rules.iter().collect();
            rules.sort_by_key(|rule| (rule.priority, &rule.rule_id));
            let mut has_matched = false;
            for rule in rules {
                let anchors = self.anchors(rule);
                has_matched |= !anchors.is_empty();
                self.expand(rule, &anchors, upgrade.card_description.is_none(), &mut additions)
                    .map_err(|reason| format!("upgrade `{id}`: rule `{}`: {reason}", rule.rule_id))?;
            }
            ensure(has_matched, format_args!("upgrade `{id}`: none of its rules matches an effect of the card"))?;
        }
        let components = &mut self.card.components;
        for (anchor, child) in additions.children {
            components[anchor].effects_mut()[0].chained_effects.push(child);
        }
        components.splice(0..0, additions.first);
        components.extend(additions.last);
        Ok(())
    }

    fn anchors(&self, rule: &CompositionRule) -> Vec<usize> {
        let AnchorSelector { effect_types, component_ids, required_effect_tags } = &rule.selector;
        let is_anchor = |component: &CardComponent| {
            component.effect().is_some_and(|effect| {
                (effect_types.is_empty() || effect_types.contains(&effect.effect_type()))
                    && (component_ids.is_empty() || component_ids.iter().any(|id| component.id() == Some(id)))
                    && required_effect_tags.iter().all(|tag| self.carries(&effect.tags, tag))
            })
        };
        let components = self.card.components.iter().enumerate().filter(|_| self.check(&rule.when).is_ok());
        components.filter(|(_, component)| is_anchor(component)).map(|(index, _)| index).collect()
    }

    fn expand(
        &mut self,
        rule: &CompositionRule,
        anchors: &[usize],
        is_undescribed: bool,
        to: &mut Additions,
    ) -> DraftResult {
        let is_for_card = matches!(rule.scope, CompositionScope::BeforeSequence | CompositionScope::AfterSequence);
        let binds_anchor = rule.effect_bindings.values().any(|id| id == ANCHOR);
        ensure(!is_for_card || !binds_anchor || anchors.len() < 2, "`$anchor` could mean several effects")?;
        for &anchor in anchors.iter().take(if is_for_card { 1 } else { usize::MAX }) {
            let id = self.card.components[anchor].id_mut().get_or_insert_with(|| format!("${anchor}")).clone();
            let mut bindings = rule.effect_bindings.clone();
            bindings.values_mut().filter(|bound| *bound == ANCHOR).for_each(|bound| bound.clone_from(&id));
            let namespace = self.free_namespace(&namespace_or(rule.namespace.as_ref(), &rule.rule_id));
            let members = self.members(&rule.bundle_id, &namespace, &bindings, is_undescribed)?;
            match rule.scope {
                CompositionScope::BeforeSequence => to.first.extend(members),
                CompositionScope::AfterSequence => to.last.extend(members),
                scope => {
                    let effects = members.iter().filter_map(|member| member.effect().cloned());
                    to.children.extend(effects.map(|effect| (anchor, as_child(effect, scope))));
                }
            }
        }
        Ok(())
    }
}

fn as_child(mut effect: EffectDefinition, scope: CompositionScope) -> EffectDefinition {
    effect.child_timing = match scope {
        CompositionScope::BeforeImpact => ChildTiming::BeforeParentImpact,
        _ => ChildTiming::AfterParentImpact,
    };
    if scope == CompositionScope::OncePerProc {
        effect.execution_scope = ExecutionScope::OncePerParentProc;
    }
    effect
}
