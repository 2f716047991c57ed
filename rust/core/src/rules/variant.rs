//! Transformed cards. Each is compiled when an instance first needs it, and kept outside the state.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError, RwLock};

use serde::Serialize;

use super::{
    Amount, BoundBase, CardRule, CardRuleId, CardTag, CompartmentId, Cost, Label, Metadata, ResourceId, Rules,
    UpgradeId,
};
use crate::Magnitude;
use crate::definitions::{CostOperation, UpgradeCategory};
use crate::table::{Id, Name, typed_ids};

typed_ids! {
    /// A card as it plays: a definition, or a transformation of one. The numbers of the latter depend on the order in
    /// which they were first needed, so they are never hashed, saved or sorted by.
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

#[derive(Debug)]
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

/// The part of the compiler that play still needs.
pub(crate) trait RuntimeCompiler: Send + Sync {
    /// None of the alterations is of a cost.
    fn card(&self, base: CardRuleId, alterations: &[Alteration]) -> Result<CardRule, String>;
    fn bound_base(&self, key: &str) -> Option<Arc<BoundBase>>;
    /// A formula that is rooted at actor ids, as a scenario's expectations are.
    fn query(&self, text: &str, origin: &crate::json::Origin) -> Result<super::Formula, Vec<crate::Problem>>;
}

type Known = HashMap<Box<[Alteration]>, Result<VariantId, Name>>;

pub(crate) struct Variants {
    pub compiler: Box<dyn RuntimeCompiler>,
    compiled: boxcar::Vec<CardRule>,
    known: RwLock<HashMap<CardRuleId, Known>>,
}

impl Variants {
    pub(crate) fn new(compiler: Box<dyn RuntimeCompiler>) -> Self {
        Self { compiler, compiled: boxcar::Vec::new(), known: RwLock::default() }
    }
}

impl std::fmt::Debug for Variants {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} variants", self.compiled.count())
    }
}

impl Rules {
    #[inline]
    pub(crate) fn variant(&self, id: VariantId) -> &CardRule {
        self.cards.get(CardRuleId::from_index(id.index())).unwrap_or_else(|| self.transformed(id))
    }

    #[inline(never)]
    fn transformed(&self, id: VariantId) -> &CardRule {
        &self.variants.compiled[id.index() - self.cards.len()]
    }

    /// The card with these alterations, or why it cannot have them.
    pub(crate) fn alter(&self, base: CardRuleId, alterations: &[Alteration]) -> Result<VariantId, Name> {
        let Some((last, earlier)) = alterations.split_last() else { return Ok(base.into()) };
        let Variants { compiler, compiled, known } = &self.variants;
        let found = known
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&base)
            .and_then(|variants| variants.get(alterations).cloned());
        found.unwrap_or_else(|| {
            let card = match *last {
                Alteration::Cost(resource, operation, bits) => self.alter(base, earlier).map(|plain| {
                    self.variant(plain).repriced(resource, operation, Magnitude::new(f64::from_bits(bits)))
                }),
                _ => compiler.card(base, alterations).map_err(Name::from),
            };
            let keep = |card| {
                let index = compiled.push(CardRule { alterations: alterations.into(), ..card });
                VariantId::from_index(self.cards.len() + index)
            };
            let mut known = known.write().unwrap_or_else(PoisonError::into_inner);
            known.entry(base).or_default().entry(alterations.into()).or_insert_with(|| card.map(keep)).clone()
        })
    }
}

impl CardRule {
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
        if card.allowed_entities.is_empty() {
            card.action.note_plainness();
        }
        card
    }

    pub(crate) fn upgrades(&self) -> impl Iterator<Item = UpgradeId> {
        self.alterations
            .iter()
            .filter_map(|alteration| if let Alteration::Upgrade(id) = alteration { Some(*id) } else { None })
    }
}
