//! Card variants: what upgrades and other changes make of a card. Each is compiled when an instance first needs it.

use std::sync::Arc;

use serde::Serialize;

use super::{
    Amount, BoundBase, CardRule, CardRuleId, CardTag, CompartmentId, Cost, Label, Metadata, ResourceId, Rules,
    UpgradeId,
};
use crate::Magnitude;
use crate::definitions::{CostOperation, UpgradeCategory};
use crate::table::{Id, Name, typed_ids};

typed_ids! {
    /// A card as it plays: a definition, or a transformation of one. The numbers of the latter hold only within one
    /// generation of [`Variants`](super::Variants), so they are never hashed, saved or sorted by.
    VariantId,
}

impl From<CardRuleId> for VariantId {
    #[inline]
    fn from(card: CardRuleId) -> Self {
        Self::from_index(card.index())
    }
}

/// One step from a card's definition to a variant. A variant's steps come in the order of these kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) enum Alteration {
    Upgrade(UpgradeId),
    Lend(CompartmentId),
    /// Whether the card has the tag.
    Tag(CardTag, bool),
    /// With the bits of the value.
    Cost(ResourceId, CostOperation, u64),
}

#[derive(Clone, Debug)]
pub(crate) struct Upgrade {
    pub label: Label,
    pub description: Option<Name>,
    pub category: UpgradeCategory,
    pub slot: Option<Name>,
    /// Any if empty.
    pub cards: Vec<CardRuleId>,
    pub metadata: Metadata,
}

impl Upgrade {
    pub(crate) fn is_for(&self, card: CardRuleId) -> bool {
        self.cards.is_empty() || self.cards.contains(&card)
    }
}

#[derive(Debug)]
pub(crate) struct Compartment {
    pub profile: Name,
    pub id: Name,
    pub name: Name,
    pub capacity: usize,
}

/// The part of the compiler that play still needs. It is a trait because the compiler depends on this module.
pub(crate) trait RuntimeCompiler: Send + Sync {
    /// Compiles a variant, or says why the card cannot be altered so. None of the alterations is of a cost.
    fn card(&self, base: CardRuleId, alterations: &[Alteration]) -> Result<CardRule, String>;
    /// Recompiles the base of a dynamic payload from the key by which a save names it.
    fn bound_base(&self, key: &str) -> Option<Arc<BoundBase>>;
    /// A formula that is rooted at actor ids, as a scenario's expectations are.
    fn query(&self, text: &str, origin: &crate::json::Origin) -> Result<super::Formula, Vec<crate::Problem>>;
    /// The problems of a definition that is being edited. Those of its formula alone have no line.
    fn try_formula(&self, trial: FormulaTrial) -> Vec<crate::Problem>;
}

/// A formula that is being typed, in the definition that it would belong to.
pub(crate) struct FormulaTrial<'a> {
    pub kind: &'static str,
    pub definition: &'a crate::package::Stored,
    pub text: &'a str,
    pub is_collection: bool,
}

impl Rules {
    #[inline]
    pub(crate) fn variant(&self, id: VariantId) -> &CardRule {
        self.cards.get(CardRuleId::from_index(id.index())).unwrap_or_else(|| self.transformed(id))
    }

    #[inline(never)]
    fn transformed(&self, id: VariantId) -> &CardRule {
        self.variants.get(id.index() - self.cards.len())
    }

    /// The card with these alterations, or why it cannot have them.
    pub(crate) fn alter(&self, base: CardRuleId, alterations: &[Alteration]) -> Result<VariantId, Name> {
        let Some((last, earlier)) = alterations.split_last() else { return Ok(base.into()) };
        let index = self.variants.find_or_add(base, alterations, || {
            let mut card = match *last {
                Alteration::Cost(resource, operation, bits) => {
                    let unpriced = self.variant(self.alter(base, earlier)?);
                    unpriced.repriced(resource, operation, Magnitude::new(f64::from_bits(bits)))
                }
                Alteration::Upgrade(_) | Alteration::Lend(_) | Alteration::Tag(..) => {
                    self.variants.compiler().card(base, alterations)?.sharing_with(&self.cards[base])
                }
            };
            self.lowering.card(&mut card, &self.zones);
            Ok(card)
        })?;
        Ok(VariantId::from_index(self.cards.len() + index))
    }
}

impl CardRule {
    /// Drops a variant's copies of what it has in common with its definition.
    fn sharing_with(mut self, base: &Self) -> Self {
        let (action, original) = (&mut self.action, &base.action);
        (action.label, action.metadata) = (original.label.clone(), original.metadata.clone());
        action.art.clone_from(&original.art);
        if action.description == original.description {
            action.description.clone_from(&original.description);
        }
        self
    }

    fn repriced(&self, resource: ResourceId, operation: CostOperation, value: Magnitude) -> Self {
        let mut card = self.clone();
        let costs = &mut card.action.cost_options[0].costs;
        if costs.iter().all(|cost| cost.resource != resource) {
            costs.push(Cost { resource, amount: Amount::default(), is_all: false, allows_overdraft: false });
        }
        // Where several components cost the resource, the first carries the change.
        let mut value = value;
        for cost in costs.iter_mut().filter(|cost| cost.resource == resource && !cost.is_all) {
            match operation {
                CostOperation::Add => cost.amount.flat += std::mem::take(&mut value),
                CostOperation::Set => cost.amount = Amount { flat: std::mem::take(&mut value), formula: None },
            }
        }

        card
    }

    pub(crate) fn upgrades(&self) -> impl Iterator<Item = UpgradeId> {
        self.alterations
            .iter()
            .filter_map(|alteration| if let Alteration::Upgrade(id) = alteration { Some(*id) } else { None })
    }
}
