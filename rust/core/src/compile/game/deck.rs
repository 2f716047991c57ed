//! Deck policies and modules.

use std::collections::BTreeSet;

use crate::compile::compiler::{Compiler, art, name, shared};
use crate::compile::place::Place;
use crate::definitions::*;
use crate::rules::*;
use crate::table::Table;

const MAX_GROUPS: usize = 32;
const MAX_DECK_SIZE: u32 = 512;

pub(crate) type Cards = Table<CardRuleId, Option<CardRule>>;
type Modules = Table<ModuleId, Option<Module>>;

impl Compiler<'_> {
    pub(crate) fn card_list(&mut self, at: &Place, list: &str, ids: &[String]) -> Option<Vec<CardRuleId>> {
        self.each(at, list, ids, |compiler, at, id| compiler.card_id(at, id))
    }

    /// Reports each of the `startingCardIds` below `at` that the catalog does not list.
    fn ensure_drawn_from(&mut self, at: &Place, starting: &[CardRuleId], is_listed: impl Fn(CardRuleId) -> bool) {
        for (index, card) in starting.iter().enumerate().filter(|(_, card)| !is_listed(**card)) {
            let card = self.names.cards[*card].clone();
            self.diagnostics.ensure(
                false,
                &at.item("startingCardIds", index),
                format_args!("`{card}` is not in the catalog"),
            );
        }
    }

    pub(crate) fn module(&mut self, at: &Place, module: &ModuleDefinition) -> Option<Module> {
        self.diagnostics.ensure_unrepeated(at, "cardIds", &module.card_ids);
        self.diagnostics.require(
            module.starting_card_ids.first(),
            &at.field("startingCardIds"),
            "a module needs a starting card",
        );
        let cards = self.card_list(at, "cardIds", &module.card_ids);
        let (starting, cards) = (self.card_list(at, "startingCardIds", &module.starting_card_ids)?, cards?);
        self.ensure_drawn_from(at, &starting, |card| cards.contains(&card));
        Some(Module {
            id: at.id().into(),
            name: module.display_name.as_deref().unwrap_or(at.id()).into(),
            description: name(&module.description),
            catalog: cards.iter().copied().collect(),
            cards,
            starting,
            art: art(&module.art, &module.metadata),
            metadata: shared(&module.metadata),
        })
    }

    pub(crate) fn deck_policy(
        &mut self,
        at: &Place,
        policy: &DeckPolicyDefinition,
        modules: &Modules,
        cards: &Cards,
    ) -> Option<DeckPolicy> {
        let (groups, in_groups) = (&policy.groups, &at.field("groups"));
        self.diagnostics.require(groups.first(), in_groups, "a policy needs at least one group");
        self.diagnostics.ensure(
            groups.len() <= MAX_GROUPS,
            in_groups,
            format_args!("a policy has at most {MAX_GROUPS} groups"),
        );
        let total: u64 = groups.iter().map(|group| u64::from(group.maximum)).sum();
        self.diagnostics.ensure(
            total <= MAX_DECK_SIZE.into(),
            in_groups,
            format_args!("the maxima total {total}, and the most is {MAX_DECK_SIZE}"),
        );
        self.diagnostics.ensure_distinct(at, ("groups", "groupId"), groups.iter().map(|group| Some(&group.group_id)));
        self.diagnostics.require(
            policy.edit_windows.first(),
            &at.field("editWindows"),
            "a policy needs at least one edit window",
        );
        self.diagnostics.ensure_unrepeated(at, "editWindows", &policy.edit_windows);
        Some(DeckPolicy {
            id: at.id().into(),
            groups: self.each(at, "groups", groups, |compiler, at, group| compiler.group(at, group, modules, cards))?,
            modules: modules.clone().complete()?,
            windows: policy.edit_windows.clone(),
            max_copies: policy.max_copies.map(|most| most as usize),
            max_copies_by_tag: (policy.max_copies_by_tag.iter())
                .filter_map(|(tag, most)| {
                    Some((self.written_tag(&at.field("maxCopiesByTag").field(tag), tag)?, *most as usize))
                })
                .collect(),
            allows_rebinding: policy.revision_migration == Some(RevisionMigration::RebindCompatible),
        })
    }

    fn catalog(&mut self, at: &Place, group: &GroupDefinition) -> Option<Catalog> {
        let is_modular = group.module_ids.is_some();
        let unused = [
            ("startingCardIds", group.starting_card_ids.is_some() && is_modular),
            ("startingModuleId", group.starting_module_id.is_some() && !is_modular),
        ];
        self.diagnostics.refuse_unused(at, "this form of group", &unused);
        match (&group.card_ids, &group.catalog, &group.module_ids) {
            (Some(ids), None, None) => {
                self.diagnostics.ensure_unrepeated(at, "cardIds", ids);
                self.card_list(at, "cardIds", ids).map(|cards| Catalog::Cards(cards.into_iter().collect()))
            }
            (None, Some(query), None) => {
                Some(Catalog::Tags(self.tag_filter(&at.field("catalog"), &query.required_tags, &query.excluded_tags)))
            }
            (None, None, Some(ids)) => {
                self.diagnostics.ensure_unrepeated(at, "moduleIds", ids);
                let choices = self.each(at, "moduleIds", ids, |compiler, at, id| {
                    compiler.find(at, "deck module", |names| &names.modules, id)
                });
                let starting = self.diagnostics.require(
                    group.starting_module_id.as_ref(),
                    at,
                    "a module group needs a `startingModuleId`",
                )?;
                self.diagnostics.ensure(
                    ids.contains(starting),
                    &at.field("startingModuleId"),
                    "it must be among `moduleIds`",
                )?;
                Some(Catalog::Modules { choices: choices?, starting: self.names.modules.id(starting)? })
            }
            _ => self.diagnostics.refuse(at, "a group takes exactly one of `cardIds`, `moduleIds` and `catalog`"),
        }
    }

    fn group(&mut self, at: &Place, definition: &GroupDefinition, modules: &Modules, cards: &Cards) -> Option<Group> {
        let id = definition.group_id.as_str();
        self.diagnostics.ensure(
            !id.trim().is_empty() && id.chars().count() <= 128,
            &at.field("groupId"),
            "an id is 1 to 128 characters, not all blank",
        );
        self.diagnostics.ensure(
            definition.minimum <= definition.maximum,
            &at.field("minimum"),
            "`minimum` is above `maximum`",
        );
        let starting = definition.starting_card_ids.as_ref().map(|ids| self.card_list(at, "startingCardIds", ids));
        let group = Group {
            id: id.into(),
            name: definition.display_name.as_deref().unwrap_or(id).into(),
            minimum: definition.minimum as usize,
            maximum: definition.maximum as usize,
            allows_duplicates: definition.allow_duplicate_definitions,
            locked_tags: self.asked_tags(at, "lockedTags", &definition.locked_tags),
            catalog: self.catalog(at, definition)?,
            starting: starting.map_or(Some(None), |starting| starting.map(Some))?,
            adds_gained_cards: definition.adds_gained_cards,
            is_sideboard: definition.is_sideboard,
            waives_minimum: definition.waives_minimum,
        };
        let starting = group.starting.as_deref().unwrap_or_default();
        match &group.catalog {
            Catalog::Cards(listed) => self.ensure_drawn_from(at, starting, |card| listed.contains(&card)),
            Catalog::Tags(filter) => self.ensure_drawn_from(at, starting, |card| {
                cards[card].as_ref().is_none_or(|rule| filter.passes(&rule.action.tags))
            }),
            Catalog::Modules { choices, .. } => {
                for (index, module) in choices.iter().enumerate() {
                    modules[*module].iter().for_each(|module| {
                        self.ensure_starts_valid(&at.item("moduleIds", index), &group, &module.starting)
                    });
                }
                return Some(group);
            }
        }
        if group.starting.is_some() || !group.adds_gained_cards {
            self.ensure_starts_valid(&at.field("startingCardIds"), &group, starting);
        }
        Some(group)
    }

    fn ensure_starts_valid(&mut self, at: &Place, group: &Group, starting: &[CardRuleId]) {
        let (count, Group { minimum, maximum, .. }) = (starting.len(), group);
        let fits = count <= *maximum && (count >= *minimum || group.waives_minimum);
        self.diagnostics.ensure(
            fits,
            at,
            format_args!("the starting list has {count} cards, and the group takes {minimum} to {maximum}"),
        );
        let is_distinct = starting.iter().collect::<BTreeSet<_>>().len() == count;
        self.diagnostics.ensure(
            is_distinct || group.allows_duplicates,
            at,
            "the starting list repeats a card, which the group forbids",
        );
    }

    pub(crate) fn instance_set(&mut self, at: &Place, id: &str) -> Option<InstanceSet> {
        self.mode.to_mut().reads_deck = true;
        let groups = match &self.mode.deck_groups {
            _ if self.mode.is_detached => return Some(InstanceSet::Active),
            Some(groups) => groups,
            None => {
                return self
                    .diagnostics
                    .refuse(at, format_args!("the set `{id}` needs a mode with a `deckCompositionPolicyId`"));
            }
        };
        let of_groups = groups
            .iter()
            .enumerate()
            .map(|(index, group)| (format!("deck.group.{group}"), InstanceSet::Group(index as u32)));
        let whole =
            [("deck.active".to_owned(), InstanceSet::Active), ("deck.reserve".to_owned(), InstanceSet::Reserve)];
        let sets: Vec<_> = whole.into_iter().chain(of_groups).collect();
        sets.iter()
            .find(|(name, _)| name == id)
            .map(|(_, set)| *set)
            .or_else(|| self.diagnostics.unknown(at, "instance set", id, sets.iter().map(|(name, _)| name.as_str())))
    }
}
