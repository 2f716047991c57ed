//! An effect's children: its chained effects, its options' effects, or its recipe's.

use super::{ActionScope, Lineage, Parent};
use crate::compile::compiler::Compiler;
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;

impl Compiler<'_> {
    fn recipe_effects(
        &mut self,
        at: &Place,
        recipe: &RecipeDefinition,
        action: &mut ActionScope,
        lineage: Lineage,
    ) -> Option<Vec<(ChildTiming, Effect)>> {
        let outer_inputs = action.inputs.len();
        action.inputs.extend(recipe.inputs());
        action.is_in_recipe = true;
        let effects = self.each(at, "effects", &recipe.effects, |compiler, at, effect| {
            let is_late = effect.child_timing == ChildTiming::AfterParentImpact;
            compiler.diagnostics.ensure(
                is_late,
                &at.field("childTiming"),
                "a recipe's effects run after its consumption",
            );
            Some((effect.child_timing, compiler.effect(at, effect, action, lineage)?))
        });
        action.is_in_recipe = false;
        action.inputs.truncate(outer_inputs);
        effects
    }

    /// Checks every recipe, even one that nothing uses.
    pub(crate) fn check_recipes(&mut self) {
        for definition in self.catalog.recipes.iter() {
            let (at, Some(recipe)) = (&Place::of(kind::RECIPES, definition), &definition.value) else { continue };
            let mut scope =
                ActionScope { visible: Visible::PAID | Visible::HOLDER | Visible::EVENT, ..ActionScope::default() };
            let parent = Some(Parent::default());
            self.recipe(at, recipe);
            self.recipe_effects(at, recipe, &mut scope, Lineage { depth: 2, invocations: 1, parent });
        }
    }

    /// Compiles an effect's children. Those of a choice's options come before the chained effects.
    pub(crate) fn children(
        &mut self,
        at: &Place,
        definition: &EffectDefinition,
        action: &mut ActionScope,
        lineage: Lineage,
    ) -> Option<Vec<(ChildTiming, Effect)>> {
        if let EffectKind::CondenseStacks(CondenseStacksEffect { condensation_recipe_id: Some(id) }) = &definition.kind
        {
            self.diagnostics.ensure(!action.is_in_recipe, at, "a recipe's effects cannot condense again")?;
            let recipe = self.find_recipe(&at.field("condensationRecipeId"), id)?;
            let lineage = Lineage { invocations: 1, ..lineage };
            return self.recipe_effects(&Place::of(kind::RECIPES, recipe), recipe.value.as_ref()?, action, lineage);
        }
        if definition.choice().is_none() && definition.chained_effects.is_empty() {
            return Some(Vec::new());
        }
        let options = definition.choice().into_iter().flat_map(|choice| &choice.options).zip(0..);
        let of_options = self.each(&at.field("choice"), "options", options, |compiler, at, (option, index)| {
            compiler.each(at, "effects", &option.effects, |compiler, at, child| {
                let is_late = child.child_timing == ChildTiming::AfterParentImpact;
                compiler.diagnostics.ensure(
                    is_late,
                    &at.field("childTiming"),
                    "an option's effects cannot run before it is picked",
                );
                Some((
                    child.child_timing,
                    Effect { option: Some(index), ..compiler.effect(at, child, action, lineage)? },
                ))
            })
        });
        let chained = self.each(at, "chainedEffects", &definition.chained_effects, |compiler, at, child| {
            Some((child.child_timing, compiler.effect(at, child, action, lineage)?))
        });
        let mut children = chained?;
        children.splice(0..0, of_options?.into_iter().flatten());
        Some(children)
    }
}
