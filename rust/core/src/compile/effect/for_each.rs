//! Effects that run once for each card or actor of a collection.

use super::default_target::KnownTarget;
use super::{ActionScope, Lineage};
use crate::compile::compiler::Compiler;
use crate::compile::formula::environment::{Environment, Visible};
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;

impl Compiler<'_> {
    /// Whether each actor of its `forEach` is the effect's `TARGET`.
    pub(super) fn loop_sets_target(&self, effect: &EffectDefinition) -> bool {
        effect.target.is_none()
            && matches!(&effect.for_each, Some(CardQueryUse::Named(text)) if self.is_of_actors(text))
    }

    /// Compiles the effect, and its children, as seen from within its loop.
    pub(super) fn looping_effect(
        &mut self,
        at: &Place,
        (definition, members): (&EffectDefinition, &CardQueryUse),
        action: &mut ActionScope,
        mut lineage: Lineage,
    ) -> Option<Effect> {
        let env = Environment {
            visible: lineage.visible(definition, action) | Visible::TARGET,
            outputs: Some(&action.outputs).filter(|_| action.fragment.is_none()),
            namespace: definition.provenance.as_deref().and_then(|provenance| provenance.namespace.as_deref()),
            ..Environment::default()
        };
        let collection = match members {
            CardQueryUse::Named(text) => self.collection(&at.field("forEach"), "zone or query", text, env)?,
            CardQueryUse::Written(_) => Collection::Cards(self.card_query(&at.field("forEach"), members, env)?),
        };
        let (around, sets_target) =
            ((action.visible, action.known_target, action.has_several_targets), self.loop_sets_target(definition));
        action.visible = action.visible.within(collection.member()) | Visible::EACH;
        if let (Collection::Actors(query), true) = (&collection, sets_target) {
            let known_target = KnownTarget::Unknown.of(query.aim(), Some(query));
            (action.known_target, action.has_several_targets) = (known_target, false);
            lineage.parent.iter_mut().for_each(|parent| parent.known_target = known_target);
        }
        let effect = self.single_effect(at, definition, action, lineage);
        (action.visible, action.known_target, action.has_several_targets) = around;
        effect.map(|effect| Effect { for_each: Some(Box::new(ForEach { collection, sets_target })), ..effect })
    }
}
