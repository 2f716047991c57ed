//! An upgrade's patches, applied to a draft.

use super::draft::{Draft, DraftResult, ensure};
use crate::Magnitude;
use crate::compile::Compiler;
use crate::compile::effect::kinds::LiteralsMut;
use crate::definitions::*;
use crate::rules::X_COST;
use crate::rules::{PERMANENT, Targeting};

/// What a numeric patch does to a number.
#[derive(Clone, Copy)]
struct Edit(AttributeOperation, Magnitude);

impl Edit {
    fn within(self, base: Magnitude, least: Magnitude, most: Magnitude) -> DraftResult<Magnitude> {
        let result = self.0.apply(base, self.1);
        ensure((least..=most).contains(&result), format_args!("the result, {result}, is out of range")).map(|()| result)
    }

    fn real(self, base: Option<Magnitude>) -> DraftResult<Option<Magnitude>> {
        self.within(base.unwrap_or(Magnitude::ZERO), Magnitude::MIN, Magnitude::MAX).map(Some)
    }

    fn whole(self, base: i32, least: i32, most: i32) -> DraftResult<i32> {
        let result = self.0.apply(Magnitude::from(base), self.1).round();
        Self(AttributeOperation::Set, result)
            .within(Magnitude::ZERO, Magnitude::from(least), Magnitude::from(most))
            .map(|result| result.get() as i32)
    }

    /// Edits a count of stacks or turns, which is `usual` if it is absent. Only `Set` changes an unlimited one.
    fn count(self, count: &mut Option<i32>, usual: Option<i32>, least: i32) -> DraftResult {
        let base = count.or(usual).filter(|base| *base != PERMANENT || least != PERMANENT);
        if base.is_some() || self.0 == AttributeOperation::Set {
            *count = Some(self.whole(base.unwrap_or(0), least, i32::MAX)?);
        }
        Ok(())
    }
}

impl EffectAttribute {
    /// The effect's field, and the parameter that would override it.
    fn field(self) -> (&'static str, Option<Parameter>) {
        match self {
            Self::Chance => ("chance", None),
            Self::Repeat => ("repeat", None),
            Self::FlatValue => ("flatValue", Some(Parameter::Amount)),
            Self::StatusStacks => ("statusStacks", Some(Parameter::StatusStacks)),
            Self::StatusDuration => ("statusDuration", Some(Parameter::StatusDuration)),
            Self::ModifierStacks => ("modifierStacks", Some(Parameter::ModifierStacks)),
            Self::ModifierDuration => ("modifierDuration", Some(Parameter::ModifierDuration)),
            Self::CardCount => ("cardCount", Some(Parameter::CardCount)),
        }
    }

    fn edit(self, effect: &mut EffectDefinition, edit: Edit, compiler: &Compiler) -> DraftResult {
        let (effect_type, (field, parameter)) = (effect.effect_type(), self.field());
        let is_overridden = parameter.is_some_and(|parameter| has_parameter(effect, parameter));
        ensure(!is_overridden, format_args!("a parameter overrides {self:?}; use `effect_parameter_numeric`"))?;
        let (stacks, duration) = usual_counts(effect, compiler);
        let card_count = effect.choice().map_or(1, |choice| cards_shown(choice.random));
        // Where the effect's type lacks the number, the edit goes to one of these.
        let (mut stray_amount, mut stray_count) = (None, None);
        let LiteralsMut { amount, counts, .. } = effect.kind.literals_mut();
        let amount = amount.map_or(&mut stray_amount, |amount| &mut amount.flat_value);
        let count = counts.into_iter().find(|(count, _)| Some(*count) == parameter);
        let count = count.map_or(&mut stray_count, |(_, value)| value);
        match self {
            Self::FlatValue => *amount = edit.real(*amount)?,
            Self::Chance => effect.chance = edit.within(effect.chance, Magnitude::ZERO, Magnitude::ONE)?,
            Self::Repeat => {
                let repeat = edit.whole(effect.repeat.unwrap_or(1) as i32, 1, crate::rules::MAX_REPEAT as i32)?;
                effect.repeat = Some(repeat as u32);
            }
            // The card is checked afterwards, which finds whether its status allows the result.
            Self::StatusStacks if effect_type == EffectType::ApplyStatus => edit.count(count, stacks, -i32::MAX)?,
            Self::StatusStacks | Self::ModifierStacks => edit.count(count, stacks, 1)?,
            Self::StatusDuration | Self::ModifierDuration => edit.count(count, duration, -1)?,
            Self::CardCount => {
                *count = Some(edit.whole(count.unwrap_or(card_count), 1, crate::rules::MAX_CARD_COUNT)?)
            }
        }
        let is_stray = stray_amount.is_some() || stray_count.is_some();
        ensure(!is_stray, format_args!("`{field}` means nothing to {}", effect_type.as_str()))
    }
}

/// The stacks and the duration that the effect has if it states none. `None` is a count without end.
fn usual_counts(effect: &EffectDefinition, compiler: &Compiler) -> (Option<i32>, Option<i32>) {
    let applied = effect.kind.literals().applied;
    if let Some(id) = applied.and_then(|(store, id)| compiler.names.require_attachment(store, id).ok()) {
        let outline = &compiler.catalog.outlines[id];
        return (Some(outline.default_stacks), Some(outline.default_duration));
    }
    let removes_all = matches!(effect.effect_type(), EffectType::RemoveStatus | EffectType::RemoveModifier);
    ((!removes_all).then_some(0), Some(0))
}

fn has_parameter(effect: &EffectDefinition, parameter: Parameter) -> bool {
    effect.parameters.iter().any(|written| written.parameter == parameter)
}

fn lacking(noun: &str, id: &Option<String>) -> String {
    id.as_ref().map_or_else(|| format!("the card has no such {noun}"), |id| format!("the card has no {noun} `{id}`"))
}

/// Of the components that the patch can mean, those of one kind.
macro_rules! of_kind {
    ($draft:expr, $id:expr, $kind:ident) => {
        $draft
            .named($id)
            .filter_map(|component| if let CardComponent::$kind(fields) = component { Some(fields) } else { None })
    };
}

impl Draft<'_> {
    /// The component with this id, or all of them.
    fn named(&mut self, id: &Option<String>) -> impl Iterator<Item = &mut CardComponent> {
        self.card.components.iter_mut().filter(move |component| id.is_none() || component.id() == id.as_deref())
    }

    /// The effect with this component or effect id, or else the first root effect that `fits`. For a group, it is the
    /// first member that fits.
    fn effect(
        &mut self,
        id: &Option<String>,
        fits: impl Fn(&EffectDefinition) -> bool,
    ) -> DraftResult<&mut EffectDefinition> {
        let components = &mut self.card.components;
        let is_meant = |component: &CardComponent| {
            component.effect().is_some_and(|effect| {
                if id.is_some() { component.id() == id.as_deref() } else { effect.has_fitting(&fits) }
            })
        };
        let found = match (components.iter().position(is_meant), id) {
            (Some(root), _) => components[root].effects_mut().first_mut(),
            (None, Some(id)) => components
                .iter_mut()
                .flat_map(|component| component.effects_mut())
                .find_map(|component| component.find_mut(id)),
            (None, None) => None,
        };
        found.map(|effect| effect.fitting_mut(&fits)).ok_or_else(|| lacking("effect", id))
    }

    /// Applies one patch. A component that it adds gets `provenance`.
    pub(crate) fn patch(&mut self, patch: &Patch, provenance: Provenance) -> DraftResult {
        match patch {
            Patch::EffectNumeric(EffectPatch { component_id, operation, value, attribute }) => {
                let fits = |effect: &EffectDefinition| {
                    attribute.field().1.is_none_or(|parameter| effect.effect_type().takes(parameter))
                };
                let compiler = self.compiler;
                attribute.edit(self.effect(component_id, fits)?, Edit(*operation, *value), compiler)?;
            }
            Patch::EffectParameterNumeric(ParameterPatch { component_id, operation, value, parameter }) => {
                let effect = self.effect(component_id, |effect| has_parameter(effect, *parameter))?;
                let written = effect.parameters.iter_mut().find(|written| written.parameter == *parameter);
                let written = written.ok_or_else(|| format!("the effect has no {parameter:?} parameter"))?;
                ensure(written.input_quantity_id.is_none(), "the parameter takes an input, and has no base to change")?;
                written.flat_value = Edit(*operation, *value).real(written.flat_value)?;
            }
            Patch::CostAmount(patch) => self.patch_cost(patch)?,
            Patch::InfluenceNumeric(InfluencePatch { component_id: id, operation, value }) => {
                let influence = of_kind!(self, id, Influence).next().ok_or_else(|| lacking("influence", id))?;
                ensure(influence.formula.is_none(), "the influence is a formula")?;
                influence.value = Edit(*operation, *value).real(influence.value)?;
            }
            Patch::TargetingNumeric(TargetingPatch { component_id: id, operation, value, attribute }) => {
                if id.is_none() {
                    self.spell_out_targeting();
                }
                let targeting =
                    of_kind!(self, id, Targeting).next().ok_or_else(|| lacking("targeting component", id))?;
                let count = match attribute {
                    TargetingAttribute::MinimumTargets => &mut targeting.minimum_targets,
                    TargetingAttribute::MaximumTargets => &mut targeting.maximum_targets,
                };
                *count = Edit(*operation, *value).whole((*count).try_into().unwrap_or(i32::MAX), 0, i32::MAX)? as u32;
            }
            Patch::EffectContinuation(ContinuationPatch { component_id, continuation }) => {
                let effect = self.effect(component_id, |effect| has_parameter(effect, Parameter::Amount))?;
                match effect.kind.literals_mut().amount {
                    Some(amount) => amount.continuation = continuation.clone().map(Box::new),
                    None => ensure(continuation.is_none(), "only an effect that changes a resource can overflow")?,
                }
            }
            Patch::Disposition(patch) => self.patch_disposition(patch)?,
            Patch::Tags(TagsPatch { add, remove }) => {
                let tags = &mut self.card.tags;
                for tag in remove {
                    ensure(tags.contains(tag), format_args!("the card lacks the tag `{tag}`"))?;
                    tags.retain(|held| held != tag);
                }
                for tag in add {
                    ensure(!tags.contains(tag), format_args!("the card already has the tag `{tag}`"))?;
                    tags.push(tag.clone());
                }
            }
            Patch::Component(patch) => self.patch_component(patch, provenance)?,
            Patch::Bundle(BundlePatch { operation, namespace, bundle_id, effect_bindings }) => {
                if *operation != PartOperation::Add {
                    ensure(self.namespaces.contains(namespace), format_args!("the card has no bundle `{namespace}`"))?;
                    let prefix = format!("{namespace}.");
                    self.namespaces.retain(|taken| taken != namespace);
                    self.card.components.retain(|component| !component.id().is_some_and(|id| id.starts_with(&prefix)));
                }
                if let Some(id) = bundle_id {
                    let is_undescribed = provenance.is_undescribed && *operation == PartOperation::Add;
                    self.add_bundle(id, namespace, effect_bindings, is_undescribed)?;
                }
            }
        }
        Ok(())
    }

    /// Writes out the card's default targeting as a component, so that a patch has something to change.
    fn spell_out_targeting(&mut self) {
        if of_kind!(self, &None, Targeting).next().is_some() {
            return;
        }
        let roots = self.card.components.iter().filter_map(CardComponent::effect);
        if let Targeting::Chosen(choice) = self.compiler.target_needs(roots).targeting() {
            let written = serde_json::json!({ "type": "targeting", "side": format!("{:?}", choice.side), "allowSelf": choice.allows_self });
            self.card.components.extend(serde_json::from_value::<CardComponent>(written).ok());
        }
    }

    pub(super) fn patch_cost(
        &mut self,
        CostPatch { component_id, operation, value, resource_id }: &CostPatch,
    ) -> DraftResult {
        let usual = self.compiler.mode.cost_resource.map(|id| &*self.compiler.names.resources[id]);
        // A card that states no cost counts as costing zero.
        if component_id.is_none() && of_kind!(self, &None, Cost).next().is_none() {
            self.card
                .components
                .push(super::draft::short_cost(resource_id.clone(), NumberOrFormula::Number(Magnitude::ZERO)));
        }
        let lists = of_kind!(self, component_id, Cost).filter_map(|component| component.costs.as_mut());
        let costs = lists
            .flat_map(|(CostsDefinition::List(costs) | CostsDefinition::Options(CostOptions { costs, .. }))| costs);
        let wanted = resource_id.as_deref().or(usual);
        let mut matching = costs.filter(|cost| cost.resource_id.as_deref().or(usual) == wanted);
        let (Some(cost), None) = (matching.next(), matching.next()) else {
            return Err(format!("the card must have exactly one cost in `{}` there", wanted.unwrap_or_default()));
        };
        ensure(!cost.formula.as_ref().is_some_and(|text| text.eq_ignore_ascii_case(X_COST)), "the cost is X")?;
        Edit(*operation, *value).within(cost.amount, Magnitude::ZERO, Magnitude::MAX).map(|amount| cost.amount = amount)
    }

    fn patch_disposition(&mut self, patch: &DispositionPatch) -> DraftResult {
        let (id, flow) = (&patch.component_id, patch.card_zone_resolution_flow_id.clone());
        if let Some(disposition) = of_kind!(self, id, Disposition).next() {
            disposition.card_zone_resolution_flow_id = flow;
            return Ok(());
        }
        ensure(id.is_none(), lacking("disposition", id))?;
        self.card.components.push(CardComponent::Disposition(DispositionComponent {
            component_id: None,
            order: 0,
            capability_ids: Vec::new(),
            card_zone_resolution_flow_id: flow,
        }));
        Ok(())
    }

    fn patch_component(&mut self, patch: &ComponentPatch, provenance: Provenance) -> DraftResult {
        let id = patch.component_id.as_deref().or(patch.component.as_ref().and_then(CardComponent::id));
        let components = &mut self.card.components;
        let old = components
            .iter()
            .position(|component| id.is_some() && component.id() == id)
            .map(|index| components.remove(index));
        match (patch.operation, &old) {
            (PartOperation::Add, Some(_)) => return Err(format!("the card already has `{}`", id.unwrap_or_default())),
            (PartOperation::Remove | PartOperation::Replace, None) => {
                return Err(lacking("component", &id.map(str::to_owned)));
            }
            _ => {}
        }
        if let Some(mut new) = patch.component.clone() {
            new.set_provenance(&Provenance {
                is_undescribed: provenance.is_undescribed && old.is_none(),
                ..provenance
            });
            *new.id_mut() = new.id().or(id).map(str::to_owned);
            // A replacement that states no order of its own keeps the place.
            old.filter(|_| new.rank().0 == 0).into_iter().for_each(|old| new.set_order(old.rank().0));
            components.push(new);
        }
        Ok(())
    }
}
