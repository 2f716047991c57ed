//! Checks upgrades, bundles and compartments by themselves, before any card has them.

use std::collections::BTreeMap;

use super::draft::MAX_NAMESPACE_CHARS;
use crate::compile::card::Parts;
use crate::compile::compiler::{Compiler, is_identifier, label, name, shared};
use crate::compile::effect::{Lineage, Parent};
use crate::compile::formula::environment::Visible;
use crate::compile::place::Place;
use crate::compile::sources::Sources;
use crate::definitions::*;
use crate::rules::*;
use crate::table::Table;

const MAX_RULES: usize = 32;
const MAX_MEMBERS: usize = 64;
impl Compiler<'_> {
    /// Compiles a component apart from any card, which also declares every name that it uses.
    fn check_component(&mut self, at: &Place, component: &CardComponent, parameters: &[String]) {
        let mut scope =
            self.action_scope(Default::default(), "card", Visible::SELECTION | Visible::PAID | Visible::CARD);
        scope.fragment = Some(parameters.to_vec());
        self.with_values((at, SourceKind::Upgrade, &Default::default()), |compiler| {
            if let Some(effect) = component.effect() {
                let parent = Some(Parent { changes_resource: true, ..Parent::default() });
                compiler.effect(&at.field("effect"), effect, &mut scope, Lineage { depth: 1, invocations: 1, parent });
            }
            compiler.card_part(at, component, &Label { kind: SourceKind::Card, ..Label::default() }, &mut Parts::new());
        });
    }

    pub(crate) fn check_bundle(&mut self, at: &Place, bundle: &BundleDefinition) -> Option<()> {
        let (members, parameters) = (&bundle.components, &bundle.effect_component_parameters);
        self.diagnostics.require(members.first(), &at.field("components"), "a bundle needs a component");
        self.diagnostics.ensure(
            members.len() <= MAX_MEMBERS,
            &at.field("components"),
            "a bundle has at most 64 components",
        );
        self.diagnostics.ensure_distinct(at, ("components", "componentId"), members.iter().map(CardComponent::id));
        self.diagnostics.ensure_unrepeated(at, "effectComponentParameters", parameters);
        for (index, member) in members.iter().enumerate() {
            self.check_component(&at.item("components", index), member, parameters);
        }
        Some(())
    }

    fn check_namespace(&mut self, at: &Place, namespace: &str) -> Option<()> {
        let is_valid = is_identifier(namespace) && namespace.len() <= MAX_NAMESPACE_CHARS;
        self.diagnostics.ensure(
            is_valid,
            at,
            format_args!("the namespace `{namespace}` is not 1 to 47 letters, digits and underscores"),
        )
    }

    /// Checks a bundle's id, namespace and bindings where it is used. Returns whether the bundle holds only effects.
    pub(crate) fn check_bundle_use(
        &mut self,
        at: &Place,
        (id, namespace): (&str, Option<&String>),
        bindings: &BTreeMap<String, String>,
    ) -> Option<bool> {
        let is_named = namespace.map_or(Some(()), |namespace| self.check_namespace(at, namespace));

        let bundle = self
            .diagnostics
            .find_definition(&at.field("bundleId"), "bundle", &self.catalog.bundles, id)?
            .value
            .as_ref()?;
        let parameters = &bundle.effect_component_parameters;
        let agree = bindings.len() == parameters.len() && parameters.iter().all(|name| bindings.contains_key(name));
        let listed = crate::problem::some_of(parameters.iter().map(String::as_str));
        let message = format_args!("`effectBindings` must bind exactly the parameters of `{id}`: [{listed}]");
        self.diagnostics.ensure(agree, &at.field("effectBindings"), message).and(is_named)?;
        Some(bundle.components.iter().all(|member| member.effect().is_some()))
    }

    fn check_requirements(&mut self, at: &Place, requirements: &CardRequirements) {
        self.tag_filter(at, &requirements.required_tags, &requirements.excluded_tags);
    }

    /// Declares tags that a card can gain or lose.
    pub(crate) fn card_tags(&mut self, at: &Place, list: &str, names: &[String]) -> Vec<CardTag> {
        self.tag_ids(at, list, names);
        names.iter().map(|name| self.names.card_tags.intern(name)).collect()
    }

    fn check_patch(&mut self, at: &Place, patch: &Patch) -> Option<()> {
        match patch {
            Patch::CostAmount(patch) => {
                self.resource_or(at, ("resourceId", &patch.resource_id), self.mode.cost_resource)?;
            }
            Patch::Disposition(patch) => {
                let at = &at.field("cardZoneResolutionFlowId");
                self.invocable_flow(at, &patch.card_zone_resolution_flow_id, Invocation::CardResolution)?;
            }
            Patch::EffectContinuation(ContinuationPatch { continuation: Some(overflow), .. }) => {
                let at = &at.field("continuation");
                self.optional(
                    at,
                    "overflowPipelineId",
                    overflow.overflow_pipeline_id.as_deref(),
                    |compiler, at, id| compiler.find(at, "pipeline", |names| &names.pipelines, id),
                )?;
            }
            Patch::Tags(TagsPatch { add, remove }) => {
                self.card_tags(at, "add", add);
                self.card_tags(at, "remove", remove);
            }
            Patch::Component(ComponentPatch { operation, component_id, component }) => {
                component.iter().for_each(|component| self.check_component(&at.field("component"), component, &[]));
                let pairs = (*operation == PartOperation::Remove) == component.is_none();
                self.diagnostics.ensure(pairs, at, "Add and Replace need a `component`, and Remove takes none")?;
                let is_named =
                    component_id.is_some() || component.as_ref().is_some_and(|component| component.id().is_some());
                self.diagnostics.ensure(
                    is_named || *operation == PartOperation::Add,
                    at,
                    "the patch needs a `componentId`",
                )?;
            }
            Patch::Bundle(BundlePatch { operation, namespace, bundle_id, effect_bindings }) => {
                let pairs = (*operation == PartOperation::Remove) == bundle_id.is_none();
                self.diagnostics.ensure(pairs, at, "Add and Replace need a `bundleId`, and Remove takes none")?;
                let is_unbound = bundle_id.is_none() && !effect_bindings.is_empty();
                self.diagnostics.refuse_unused(at, "Remove", &[("effectBindings", is_unbound)]);
                self.check_bundle_use(at, (bundle_id.as_ref()?, Some(namespace)), effect_bindings)?;
            }
            _ => {}
        }
        Some(())
    }

    pub(crate) fn upgrade(&mut self, at: &Place, upgrade: &UpgradeDefinition) -> Option<Upgrade> {
        let cards = self.card_list(at, "cardDefinitionIds", &upgrade.card_definition_ids);
        self.check_requirements(&at.field("requirements"), &upgrade.requirements);
        self.check_value_names(at, &upgrade.values);
        self.with_values((at, SourceKind::Upgrade, &Default::default()), |compiler| {
            for (name, value) in &upgrade.values {
                let visible = Visible::SELECTION | Visible::PAID | Visible::CARD | Visible::TARGET;
                compiler.rolled_amount(&at.field("values").field(name), value, visible.into());
            }
        });
        self.each(at, "patches", &upgrade.patches, Self::check_patch);
        let rules = &upgrade.composition_rules;
        self.diagnostics.ensure(
            rules.len() <= MAX_RULES,
            &at.field("compositionRules"),
            "an upgrade has at most 32 rules",
        );
        self.diagnostics.ensure_distinct(
            at,
            ("compositionRules", "ruleId"),
            rules.iter().map(|rule| Some(&rule.rule_id)),
        );
        self.each(at, "compositionRules", rules, |compiler, at, rule| {
            compiler.check_requirements(&at.field("when"), &rule.when);
            compiler.tag_ids(&at.field("selector"), "requiredEffectTags", &rule.selector.required_effect_tags);
            let namespace = rule.namespace.as_ref();
            let only_effects = compiler.check_bundle_use(at, (&rule.bundle_id, namespace), &rule.effect_bindings)?;
            compiler.diagnostics.ensure(only_effects, &at.field("bundleId"), "a rule's bundle holds only effects")
        });
        Some(Upgrade {
            label: label(SourceKind::Upgrade, at.id(), &upgrade.display_name),
            description: name(&upgrade.description),
            category: upgrade.category,
            slot: name(&upgrade.slot_id),
            cards: cards?,
            metadata: shared(&upgrade.metadata),
        })
    }

    /// Applies each upgrade to the cards that it lists, and reports those that cannot take it. One with required tags
    /// or capabilities is skipped, since another upgrade may supply them.
    pub(crate) fn try_upgrades(&mut self, sources: &Sources, upgrades: &Table<UpgradeId, Option<Upgrade>>) {
        if self.diagnostics.has_error_since(0) {
            return;
        }
        for ((id, upgrade), definition) in upgrades.iter().zip(sources.upgrades.iter()) {
            let Some((upgrade, written)) = upgrade.as_ref().zip(definition.value.as_ref()) else { continue };
            let CardRequirements { required_tags, required_capabilities, .. } = &written.requirements;
            for card in upgrade.cards.iter().filter(|_| required_tags.is_empty() && required_capabilities.is_empty()) {
                let card = &sources.cards[crate::table::Id::index(*card)];
                if let Err(reason) = self.altered_card(card, &[Alteration::Upgrade(id)]) {
                    let at = &Place::of(kind::UPGRADES, definition);
                    self.diagnostics.report(
                        at,
                        "invalid_definition",
                        format_args!("card `{}` cannot take it: {reason}", card.id),
                    );
                }
            }
        }
    }

    pub(crate) fn compartments(&mut self, sources: &Sources) -> Table<CompartmentId, Compartment> {
        let mut compartments = Vec::new();
        for profile in &sources.compartment_profiles {
            let (at, Some(written)) = (&Place::of(kind::COMPARTMENT_PROFILES, profile), &profile.value) else {
                continue;
            };
            let ids = written.compartments.iter().map(|compartment| Some(&compartment.compartment_id));
            self.diagnostics.ensure_distinct(at, ("compartments", "compartmentId"), ids);
            for (index, compartment) in written.compartments.iter().enumerate() {
                let at = &at.item("compartments", index);
                self.card_tags(at, "grantedTags", &compartment.granted_tags);
                self.tag_filter(at, &compartment.required_tags, &compartment.excluded_tags);
                self.diagnostics.ensure_distinct(
                    at,
                    ("grants", "grantId"),
                    compartment.grants.iter().map(|grant| Some(&grant.grant_id)),
                );
                self.each(at, "grants", &compartment.grants, |compiler, at, grant| {
                    compiler.check_bundle_use(at, (&grant.bundle_id, None), &grant.effect_bindings)
                });

                compartments.push(Compartment {
                    profile: profile.id.as_str().into(),
                    id: compartment.compartment_id.as_str().into(),
                    name: compartment.display_name.as_deref().unwrap_or(&compartment.compartment_id).into(),
                    capacity: compartment.capacity as usize,
                });
            }
        }
        compartments.into_iter().collect()
    }
}
