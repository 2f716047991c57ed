//! Condensation recipes. Their effects are compiled into each effect that uses them, so they carry its action's tags.

use crate::compile::compiler::Compiler;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::package::Definition;
use crate::rules::*;

const MAX_AGGREGATES: usize = 16;
const DEFAULT_MAXIMUM_INSTANCES: u32 = 1024;
pub(crate) const STACKS_UNIT: &str = "stacks";

/// An input that effects may name, and whether it is a bare count of stacks.
pub(crate) type NamedInput = (String, Input, bool);

impl RecipeDefinition {
    pub(crate) fn inputs(&self) -> Vec<NamedInput> {
        let named = |(index, aggregate): (usize, &AggregateDefinition)| {
            (
                format!("condensation.{}", aggregate.parameter_id),
                Input::Aggregate(index),
                aggregate.kind == AggregateKind::StackCount,
            )
        };
        self.aggregates.iter().enumerate().map(named).collect()
    }
}

impl<'c> Compiler<'c> {
    pub(crate) fn find_recipe(&mut self, at: &Place, id: &str) -> Option<&'c Definition<RecipeDefinition>> {
        self.diagnostics.find_definition(at, "condensation recipe", &self.catalog.recipes, id)
    }

    pub(crate) fn recipe(&mut self, at: &Place, recipe: &RecipeDefinition) -> Option<Recipe> {
        self.diagnostics.require(recipe.effects.first(), &at.field("effects"), "a recipe needs at least one effect");
        self.diagnostics.ensure(
            recipe.aggregates.len() <= MAX_AGGREGATES,
            &at.field("aggregates"),
            "a recipe has at most 16 aggregates",
        );
        self.diagnostics.ensure_distinct(
            at,
            ("aggregates", "parameterId"),
            recipe.aggregates.iter().map(|aggregate| Some(&aggregate.parameter_id)),
        );
        let aggregates = self.each(at, "aggregates", &recipe.aggregates, |compiler, at, aggregate| {
            let pairs = (aggregate.kind == AggregateKind::Payload) == aggregate.payload_parameter_id.is_some();
            compiler.diagnostics.ensure(pairs, at, "the kind Payload and a `payloadParameterId` go together")?;
            compiler.optional(
                at,
                "payloadParameterId",
                aggregate.payload_parameter_id.as_deref(),
                |compiler, at, id| compiler.find(at, "payload", |names| &names.payloads, id),
            )
        });
        let (selection, in_selection) = (&recipe.selection, &at.field("selection"));
        let pairs = (recipe.owner_binding == RecipeOwner::Explicit) == selection.owner.is_some();
        self.diagnostics.ensure(pairs, at, "the `ownerBinding` Explicit and `selection.owner` go together");
        let source =
            self.optional(in_selection, "sourceEntityId", selection.source_entity_id.as_deref(), Self::actor_name);
        let eligible = self.eligible(in_selection, at.id(), selection);
        Some(Recipe {
            id: at.id().into(),
            holder: match recipe.owner_binding {
                RecipeOwner::SourceEntity => RecipeHolder::Source,
                RecipeOwner::Any => RecipeHolder::Any,
                RecipeOwner::Run => RecipeHolder::Fixed(HolderRule::Run),
                RecipeOwner::TargetEntity | RecipeOwner::Explicit => {
                    RecipeHolder::Fixed(self.holder(&in_selection.field("owner"), selection.owner.as_ref())?)
                }
            },
            eligible,
            source: source?,
            maximum_instances: selection.maximum_instances.unwrap_or(DEFAULT_MAXIMUM_INSTANCES) as usize,
            selection_timing: recipe
                .selection_timing
                .or(recipe.conflict.map(|_| SelectionTiming::ActionStart))
                .unwrap_or(SelectionTiming::Current),
            evaluation_timing: recipe.evaluation_timing,
            on_empty: recipe.empty_selection.unwrap_or(SkipOrFail::Skip),
            on_conflict: recipe.conflict.unwrap_or(SkipOrFail::Fail),
            on_no_change: recipe.zero_application,
            aggregates: aggregates?,
        })
    }

    fn eligible(&mut self, at: &Place, recipe: &str, selection: &RecipeSelection) -> Vec<AttachmentId> {
        let (outlines, filter) =
            (&self.catalog.outlines, self.tag_filter(at, &selection.required_tags, &selection.excluded_tags));
        let known = || {
            outlines.iter().filter(|(_, outline)| outline.store != Store::Relic).map(|(_, outline)| outline.id.as_str())
        };
        for (index, id) in selection.definition_ids.iter().enumerate().filter(|(_, id)| known().all(|name| name != *id))
        {
            self.diagnostics.unknown::<()>(&at.item("definitionIds", index), "status or modifier", id, known());
        }
        let allowing = outlines.iter().filter(|(_, outline)| outline.recipes.iter().any(|allowed| allowed == recipe));
        let selected = allowing.filter(|(_, outline)| {
            let store = if outline.store == Store::Status { RecipeStore::Status } else { RecipeStore::Modifier };
            let mut tags = cardwright_tags::TagMask::default();
            outline.tags.iter().for_each(|tag| self.imply_tag(&mut tags, tag));
            (selection.stores.is_empty() || selection.stores.contains(&store))
                && (selection.definition_ids.is_empty() || selection.definition_ids.contains(&outline.id))
                && filter.passes(&tags)
        });
        selected.map(|(id, _)| id).collect()
    }
}
