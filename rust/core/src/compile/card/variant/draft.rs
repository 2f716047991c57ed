//! A card on its way from its definition to a variant: upgrades first, then their rules, then what is lent to it.
//!
//! An error here is a sentence that says why the card cannot be transformed so.

use std::collections::BTreeMap;

use crate::Magnitude;
use crate::compile::compiler::Compiler;
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;
use crate::table::Id;

/// The most components and children that bundles may add to one card.
const MAX_EXPANSIONS: usize = 256;
/// The id that a card's short `cost` goes by.
const SHORT_COST: &str = "cost";

pub(crate) const MAX_NAMESPACE_CHARS: usize = 47;

pub(crate) type DraftResult<T = ()> = Result<T, String>;

pub(crate) struct Draft<'c> {
    pub compiler: &'c Compiler<'c>,
    pub card: CardDefinition,
    /// The namespaces that bundles have taken.
    pub namespaces: Vec<String>,
    expansions: usize,
}

pub(crate) fn ensure(holds: bool, reason: impl std::fmt::Display) -> DraftResult {
    if holds { Ok(()) } else { Err(reason.to_string()) }
}

/// The namespace that is given, or else the id with underscores for what an output's name cannot hold.
pub(crate) fn namespace_or(given: Option<&String>, id: &str) -> String {
    let plain = id.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' });
    given.cloned().unwrap_or_else(|| plain.take(MAX_NAMESPACE_CHARS).collect())
}

impl<'c> Draft<'c> {
    /// The card with its own bundles written out.
    pub(crate) fn new(compiler: &'c Compiler<'c>, card: &CardDefinition) -> DraftResult<Self> {
        let bare = CardDefinition { component_bundles: Vec::new(), upgrade: None, ..card.clone() };
        let mut draft = Self { compiler, card: bare, namespaces: Vec::new(), expansions: 0 };
        for BundleUse { bundle_id, namespace, effect_bindings } in &card.component_bundles {
            draft.add_bundle(bundle_id, &namespace_or(namespace.as_ref(), bundle_id), effect_bindings, false)?;
        }
        Ok(draft)
    }

    /// Applies `alterations` to the card at `at`. Returns the new definition, and the suffix of its name.
    pub(crate) fn altered(
        compiler: &'c Compiler<'c>,
        at: &Place,
        card: &CardDefinition,
        alterations: &[Alteration],
    ) -> DraftResult<(CardDefinition, String)> {
        let mut draft = Self::new(compiler, card)?;
        draft.lower(at, card.components.len());
        let mut upgrades = Vec::new();
        for alteration in alterations {
            if let Alteration::Upgrade(id) = alteration {
                let upgrade = &compiler.catalog.upgrades[id.index()];
                upgrades.push((upgrade.id.as_str(), upgrade.value.as_ref().ok_or("the upgrade is unreadable")?));
                draft.upgrade(at.id(), &upgrades).map_err(|reason| format!("upgrade `{}`: {reason}", upgrade.id))?;
            }
        }
        draft.compose(&upgrades)?;
        for alteration in alterations {
            match *alteration {
                Alteration::Lend(id) => draft.lend(&compiler.catalog.compartments[id])?,
                Alteration::Tag(tag, is_held) => draft.set_tag(&compiler.names.card_tags[tag], is_held),
                Alteration::Upgrade(_) | Alteration::Cost(..) => {}
            }
        }
        (0..).zip(&mut draft.card.components).for_each(|(order, component)| component.set_order(order));
        Ok((draft.card, upgrades.iter().filter_map(|(_, upgrade)| upgrade.name_suffix.as_deref()).collect()))
    }

    /// Turns the short forms into components. A short effect goes by its `effectId`, or else its position.
    fn lower(&mut self, at: &Place, written: usize) {
        let provenance = |list, index| Provenance { place: at.item(list, index).text(), ..Provenance::default() };
        let CardDefinition { components, effects, cost, .. } = &mut self.card;
        components[..written]
            .iter_mut()
            .enumerate()
            .for_each(|(index, component)| component.set_provenance(&provenance("components", index)));
        for (index, mut effect) in std::mem::take(effects).into_iter().enumerate() {
            effect.set_provenance(provenance("effects", index));
            components.push(CardComponent::Effect(Box::new(EffectComponent {
                component_id: Some(effect.effect_id.clone().unwrap_or_else(|| index.to_string())),
                order: i32::MIN + index as i32,
                capability_ids: Vec::new(),
                effect,
            })));
        }
        components.extend(cost.take().map(|cost| short_cost(None, cost)));
        self.sort();
    }

    pub(crate) fn sort(&mut self) {
        self.card.components.sort_by(|a, b| a.rank().cmp(&b.rank()));
    }

    /// Applies the last of `upgrades`.
    fn upgrade(&mut self, card: &str, upgrades: &[(&str, &UpgradeDefinition)]) -> DraftResult {
        let Some(&(id, upgrade)) = upgrades.last() else { return Ok(()) };
        let (listed, most) = (&upgrade.card_definition_ids, upgrade.max_applications as usize);
        ensure(listed.is_empty() || listed.iter().any(|listed| listed == card), "it is for other cards")?;
        let count = upgrades.iter().filter(|(applied, _)| *applied == id).count();
        ensure(
            count <= most,
            format_args!("a card can have it at most {most} time{}", if most == 1 { "" } else { "s" }),
        )?;
        if let Some(name) = &upgrade.slot_id {
            let slot = self.card.transformation_slots.iter().find(|slot| slot.slot_id == *name);
            let SlotDefinition { capacity, allowed_categories: allowed, .. } =
                slot.ok_or_else(|| format!("the card has no slot `{name}`"))?;
            let category = upgrade.category;
            ensure(
                allowed.is_empty() || allowed.contains(&category),
                format_args!("slot `{name}` takes no {category:?}"),
            )?;
            let taken = upgrades.iter().filter(|(_, applied)| applied.slot_id == upgrade.slot_id).count();
            ensure(taken <= *capacity as usize, format_args!("slot `{name}` is full"))?;
        }
        self.check(&upgrade.requirements)?;
        self.set_values(upgrade)?;
        if let Some(value) = upgrade.cost {
            self.patch_cost(&CostPatch {
                component_id: None,
                operation: AttributeOperation::Set,
                value,
                resource_id: None,
            })?;
        }
        for (index, patch) in upgrade.patches.iter().enumerate() {
            let place = format!("{}.{id}.patches[{index}].component", kind::UPGRADES);
            let provenance = Provenance { place, namespace: None, is_undescribed: upgrade.card_description.is_none() };
            self.patch(patch, provenance).map_err(|reason| format!("patch {index}: {reason}"))?;
            self.sort();
        }
        self.card.description = upgrade.card_description.clone().or(self.card.description.take());
        Ok(())
    }

    fn set_values(&mut self, upgrade: &UpgradeDefinition) -> DraftResult {
        // Nothing that such an upgrade brings could read a new value, so one that the card lacks is a slip.
        let only_sets = !upgrade.card_definition_ids.is_empty()
            && upgrade.patches.is_empty()
            && upgrade.composition_rules.is_empty();
        for (name, value) in &upgrade.values {
            let is_new = self.card.values.insert(name.clone(), value.clone()).is_none();
            ensure(!(is_new && only_sets), format_args!("the card has no value `{name}`"))?;
        }
        Ok(())
    }

    /// Whether one of `carried` is `tag`, or descends from it.
    pub(crate) fn carries(&self, carried: &[String], tag: &str) -> bool {
        let tags = &self.compiler.names.tags;
        let mut carried = carried.iter().filter_map(|name| tags.id(name));
        tags.id(tag).is_some_and(|tag| carried.any(|held| tags.closure(held).contains(tag)))
    }

    fn check_tags(&self, required: &[String], excluded: &[String]) -> DraftResult {
        check_names("tag", required, excluded, |tag| self.carries(&self.card.tags, tag))
    }

    pub(crate) fn check(&self, wanted: &CardRequirements) -> DraftResult {
        self.check_tags(&wanted.required_tags, &wanted.excluded_tags)?;
        check_names("capability", &wanted.required_capabilities, &wanted.excluded_capabilities, |name| {
            self.card.components.iter().any(|component| {
                let kind = component.effect().map(|effect| effect.effect_type().as_str());
                component.capabilities().iter().any(|capability| capability == name)
                    || (kind.is_some() && name.strip_prefix("effect.") == kind)
            })
        })
    }

    /// Adds or removes a tag. Removing one also removes its descendants, since each of them implies it.
    fn set_tag(&mut self, tag: &str, is_held: bool) {
        let mut tags = std::mem::take(&mut self.card.tags);
        if !is_held {
            tags.retain(|held| !self.carries(std::slice::from_ref(held), tag));
        } else if tags.iter().all(|held| held != tag) {
            tags.push(tag.to_owned());
        }
        self.card.tags = tags;
    }

    fn lend(&mut self, compartment: &CompartmentDefinition) -> DraftResult {
        let refused = |reason| format!("compartment `{}`: {reason}", compartment.compartment_id);
        self.check_tags(&compartment.required_tags, &compartment.excluded_tags).map_err(refused)?;
        let mut grants: Vec<_> = compartment.grants.iter().collect();
        grants.sort_by_key(|grant| (grant.priority, &grant.grant_id));
        for grant in grants {
            let namespace = self.free_namespace(&namespace_or(None, &grant.grant_id));
            self.add_bundle(&grant.bundle_id, &namespace, &grant.effect_bindings, true).map_err(refused)?;
        }
        compartment.granted_tags.iter().for_each(|tag| self.set_tag(tag, true));
        Ok(())
    }

    /// `wanted` or, if that is taken, the first of `wanted_2`, `wanted_3` and so on that is not.
    pub(crate) fn free_namespace(&self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        [wanted.to_owned()].into_iter().chain(numbered).find(|name| !self.namespaces.contains(name)).unwrap_or_default()
    }

    pub(crate) fn add_bundle(
        &mut self,
        id: &str,
        namespace: &str,
        bindings: &BTreeMap<String, String>,
        is_undescribed: bool,
    ) -> DraftResult {
        let members = self.members(id, namespace, bindings, is_undescribed)?;
        self.card.components.extend(members);
        Ok(())
    }

    /// A bundle's components under a namespace, in their order.
    pub(crate) fn members(
        &mut self,
        id: &str,
        namespace: &str,
        bindings: &BTreeMap<String, String>,
        is_undescribed: bool,
    ) -> DraftResult<Vec<CardComponent>> {
        let bundle = self
            .compiler
            .catalog
            .bundles
            .iter()
            .find(|bundle| bundle.id == id)
            .and_then(|bundle| bundle.value.as_ref());
        let mut members = bundle.ok_or_else(|| format!("there is no bundle `{id}`"))?.components.clone();
        ensure(
            self.namespaces.iter().all(|taken| taken != namespace),
            format_args!("the namespace `{namespace}` is taken"),
        )?;
        self.namespaces.push(namespace.to_owned());
        self.expansions += members.len();
        ensure(
            self.expansions <= MAX_EXPANSIONS,
            format_args!("bundles add at most {MAX_EXPANSIONS} parts to a card"),
        )?;
        let siblings =
            members.iter().filter_map(|member| member.id()).map(|id| (id.to_owned(), format!("{namespace}.{id}")));
        let renamed = siblings.chain(bindings.iter().map(|(name, id)| (format!("${name}"), id.clone()))).collect();
        for (index, member) in members.iter_mut().enumerate() {
            let place = format!("{}.{id}.components[{index}]", kind::BUNDLES);
            member.set_provenance(&Provenance { place, namespace: Some(namespace.to_owned()), is_undescribed });
            member.effects_mut().iter_mut().for_each(|effect| effect.rebind(&renamed));
            *member.id_mut() = Some(format!("{namespace}.{}", member.id().map_or(index.to_string(), str::to_owned)));
        }
        members.sort_by(|a, b| a.rank().cmp(&b.rank()));
        Ok(members)
    }
}

fn check_names(noun: &str, required: &[String], excluded: &[String], has: impl Fn(&str) -> bool) -> DraftResult {
    required.iter().try_for_each(|name| ensure(has(name), format_args!("the card lacks the {noun} `{name}`")))?;
    excluded.iter().try_for_each(|name| ensure(!has(name), format_args!("the card has the {noun} `{name}`")))
}

/// A card's short `cost` as a component.
pub(crate) fn short_cost(resource_id: Option<String>, cost: NumberOrFormula) -> CardComponent {
    let (amount, formula) = match cost {
        NumberOrFormula::Number(amount) => (amount, None),
        NumberOrFormula::Formula(formula) => (Magnitude::ZERO, Some(formula)),
    };
    let cost = CostDefinition { resource_id, amount, formula, allow_overdraft: false };
    CardComponent::Cost(CostComponent {
        component_id: Some(SHORT_COST.to_owned()),
        order: i32::MIN,
        capability_ids: Vec::new(),
        costs: Some(CostsDefinition::List(vec![cost])),
        zone_payments: Vec::new(),
    })
}
