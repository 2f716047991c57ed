//! A compiled deck policy.

use std::collections::BTreeSet;

use cardwright_tags::TagMask;

use super::{CardRuleId, Metadata, ModuleId, TagFilter};
use crate::definitions::EditWindow;
use crate::table::{Name, Table};

#[derive(Clone, Debug)]
pub(crate) struct DeckPolicy {
    pub id: Name,
    pub groups: Vec<Group>,
    pub modules: Table<ModuleId, Module>,
    pub windows: Vec<EditWindow>,
    pub allows_rebinding: bool,
    pub max_copies: Option<usize>,
    pub max_copies_by_tag: Vec<(cardwright_tags::TagId, usize)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub id: Name,
    pub name: Name,
    pub minimum: usize,
    pub maximum: usize,
    pub allows_duplicates: bool,
    pub catalog: Catalog,
    /// None where the module, or the run's starting cards, decide.
    pub starting: Option<Vec<CardRuleId>>,
    pub adds_gained_cards: bool,
    pub locked_tags: TagMask,
    pub waives_minimum: bool,
    pub is_sideboard: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Catalog {
    Cards(BTreeSet<CardRuleId>),
    Tags(TagFilter),
    Modules { choices: Vec<ModuleId>, starting: ModuleId },
}

#[derive(Clone, Debug)]
pub(crate) struct Module {
    pub id: Name,
    pub name: Name,
    pub description: Option<Name>,
    /// In written order.
    pub cards: Vec<CardRuleId>,
    /// The same cards, for looking one up.
    pub catalog: BTreeSet<CardRuleId>,
    pub starting: Vec<CardRuleId>,
    pub art: Option<Name>,
    pub metadata: Metadata,
}

/// A set of card instances that follows from the composition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum InstanceSet {
    Active,
    Reserve,
    Group(u32),
}

impl Group {
    pub(crate) fn starting_module(&self) -> Option<ModuleId> {
        if let Catalog::Modules { starting, .. } = self.catalog { Some(starting) } else { None }
    }
}

impl DeckPolicy {
    pub(crate) fn limits_copies(&self) -> bool {
        self.max_copies.is_some() || !self.max_copies_by_tag.is_empty()
    }

    /// The most copies of the card in all groups together.
    pub(crate) fn copy_limit(&self, card: &super::CardRule) -> usize {
        let by_tag = self.max_copies_by_tag.iter().filter(|(tag, _)| card.action.tags.contains(*tag));
        by_tag.map(|(_, most)| *most).min().or(self.max_copies).unwrap_or(usize::MAX)
    }
}
