//! Matches a loadout's references to owned cards, and checks the result against the policy.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{DeckProblem, Loadout, LoadoutCard, LoadoutGroup};
use crate::error::{Fault, fail};
use crate::rules::*;
use crate::state::{Composition, Member, State, group_of};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Owned {
    pub instance: u32,
    pub card: CardRuleId,
    /// The group that it is in and may not leave.
    pub locked_in: Option<u32>,
}

pub(crate) fn policy_of(rules: &Rules) -> Result<&Arc<DeckPolicy>, Fault> {
    let Some(policy) = &rules.deck else { fail!(NoDeckPolicy, "the run's mode has no `deckCompositionPolicyId`") };
    Ok(policy)
}

/// Oldest first.
pub(crate) fn owned_in(rules: &Rules, policy: &DeckPolicy, state: &State) -> Vec<Owned> {
    let owned = state.owned_cards(rules).map(|card| {
        let is_locked = |group: &u32| locks(rules, policy, *group, card.rule);
        Owned {
            instance: card.id,
            card: card.rule,
            locked_in: group_of(&state.deck.members, card.id).filter(is_locked),
        }
    });
    let mut owned: Vec<_> = owned.collect();
    owned.sort_unstable_by_key(|own| own.instance);
    owned
}

/// Locks what the policy's starting selection would, so that a loadout cannot leave a starting curse behind.
pub(crate) fn lock_starting(rules: &Rules, policy: &DeckPolicy, owned: &mut [Owned]) {
    let planner = Planner { rules, policy, owned };
    let holders = planner.claim(&planner.starting()).holders;
    for (own, holder) in owned.iter_mut().zip(holders) {
        own.locked_in = holder.map(|group| group as u32).filter(|group| locks(rules, policy, *group, own.card));
    }
}

fn locks(rules: &Rules, policy: &DeckPolicy, group: u32, card: CardRuleId) -> bool {
    rules.cards[card].action.tags.intersects(&policy.groups[group as usize].locked_tags)
}

/// Whether the card is in the group's catalog.
pub(crate) fn accepts(
    rules: &Rules,
    policy: &DeckPolicy,
    group: &Group,
    module: Option<ModuleId>,
    card: CardRuleId,
) -> bool {
    match &group.catalog {
        Catalog::Cards(cards) => cards.contains(&card),
        Catalog::Tags(filter) => filter.passes(&rules.cards[card].action.tags),
        Catalog::Modules { .. } => module.is_some_and(|module| policy.modules[module].cards.contains(&card)),
    }
}

/// Refuses a state whose deck breaks the policy, as after a card was destroyed.
pub(crate) fn check_composition(rules: &Rules, state: &State) -> Result<(), Fault> {
    let Some(policy) = &rules.deck else { return Ok(()) };
    // Membership only ever changes within the rules, so a deck that has its numbers has the rest.
    let count = |group: usize| state.deck.members.iter().filter(|member| member.group as usize == group).count();
    if policy.groups.iter().enumerate().all(|(index, group)| count(index) >= group.minimum) {
        return Ok(());
    }
    let planner = Planner { rules, policy, owned: &owned_in(rules, policy, state) };
    planner.commit(&planner.loadout(&state.deck)).map(drop)
}

#[derive(Clone, Copy)]
pub(crate) struct Planner<'a> {
    pub rules: &'a Rules,
    pub policy: &'a DeckPolicy,
    pub owned: &'a [Owned],
}

/// What a loadout's references come to.
pub(super) struct Claims {
    /// For each group and each of its entries, the position of its card among the owned.
    pub groups: Vec<Vec<Option<usize>>>,
    pub modules: Vec<Option<ModuleId>>,
    /// For each owned card, the group that has it.
    pub holders: Vec<Option<usize>>,
}

pub(super) fn problem(code: &'static str, group: &str, card: Option<&str>, message: String) -> DeckProblem {
    DeckProblem { code, message, group: group.to_owned(), card: card.map(str::to_owned) }
}

impl<'a> Planner<'a> {
    pub(super) fn entries<'l>(loadout: &'l Loadout, group: &Group) -> &'l [LoadoutCard] {
        loadout.groups.get(&*group.id).map_or(&[], |own| &own.cards)
    }

    pub(super) fn card_id(&self, card: CardRuleId) -> &'a str {
        &self.rules.cards[card].action.label.id
    }

    pub(super) fn card_name<'i>(&'i self, id: &'i str) -> &'i str {
        self.rules.names.cards.id(id).map_or(id, |card| &self.rules.cards[card].action.label.name)
    }

    pub(super) fn references(&self, cards: &[CardRuleId]) -> Vec<LoadoutCard> {
        cards.iter().map(|card| self.card_id(*card).into()).collect()
    }

    /// The policy's starting selection.
    pub(crate) fn starting(&self) -> Loadout {
        let mut loadout = Loadout::default();
        for group in &self.policy.groups {
            let module = group.starting_module().map(|module| &self.policy.modules[module]);
            let cards =
                module.map(|module| &module.starting).or(group.starting.as_ref()).map(|cards| self.references(cards));
            loadout.groups.insert(
                group.id.to_string(),
                LoadoutGroup { module: module.map(|own| own.id.to_string()), cards: cards.unwrap_or_default() },
            );
        }
        let mut holders = self.claim(&loadout).holders;
        for (index, group) in self.policy.groups.iter().enumerate() {
            let is_open = group.adds_gained_cards
                && group.starting.is_none()
                && !matches!(group.catalog, Catalog::Modules { .. });
            let Some(own) = loadout.groups.get_mut(&*group.id).filter(|_| is_open) else { continue };
            for (owned, holder) in self.owned.iter().zip(&mut holders).filter(|(_, holder)| holder.is_none()) {
                let id = self.card_id(owned.card);
                let has_room = own.cards.len() < group.maximum
                    && (group.allows_duplicates || own.cards.iter().all(|card| card.id != id));
                if has_room && accepts(self.rules, self.policy, group, None, owned.card) {
                    own.cards.push(id.into());
                    *holder = Some(index);
                }
            }
        }
        loadout
    }

    /// A composition, with its instances named.
    pub(crate) fn loadout(&self, composition: &Composition) -> Loadout {
        let groups = self.policy.groups.iter().zip(&composition.modules).enumerate().map(|(index, (group, module))| {
            let held =
                self.owned.iter().filter(|own| group_of(&composition.members, own.instance) == Some(index as u32));
            let cards = held.map(|own| LoadoutCard::new(self.card_id(own.card), Some(own.instance))).collect();
            (
                group.id.to_string(),
                LoadoutGroup { module: module.map(|module| self.policy.modules[module].id.to_string()), cards },
            )
        });
        Loadout { groups: groups.collect() }
    }

    /// Named instances are claimed first, then each other entry takes the oldest unused copy, group by group.
    pub(super) fn claim(&self, loadout: &Loadout) -> Claims {
        let mut holders = vec![None; self.owned.len()];
        let mut groups = Vec::new();
        for (index, group) in self.policy.groups.iter().enumerate() {
            let named = Self::entries(loadout, group).iter().map(|entry| {
                let position = self.owned.binary_search_by_key(&entry.instance?, |own| own.instance).ok()?;
                let is_free = holders[position].is_none() && self.card_id(self.owned[position].card) == entry.id;
                is_free.then(|| holders[position] = Some(index)).map(|()| position)
            });
            groups.push(named.collect::<Vec<_>>());
        }
        let mut unused = BTreeMap::<&str, Vec<usize>>::new();
        for (position, own) in self.owned.iter().enumerate().rev().filter(|(position, _)| holders[*position].is_none())
        {
            unused.entry(self.card_id(own.card)).or_default().push(position);
        }
        for (index, (group, claims)) in self.policy.groups.iter().zip(&mut groups).enumerate() {
            for (entry, claim) in
                Self::entries(loadout, group).iter().zip(claims).filter(|(entry, _)| entry.instance.is_none())
            {
                *claim = unused.get_mut(entry.id.as_str()).and_then(Vec::pop);
                claim.iter().for_each(|position| holders[*position] = Some(index));
            }
        }
        let module = |group: &Group| {
            let chosen = self.rules.names.modules.id(loadout.groups.get(&*group.id)?.module.as_ref()?)?;
            matches!(&group.catalog, Catalog::Modules { choices, .. } if choices.contains(&chosen)).then_some(chosen)
        };
        Claims { groups, modules: self.policy.groups.iter().map(module).collect(), holders }
    }

    /// The group's minimum, less what it waives.
    pub(super) fn minimum(&self, index: usize, claims: &Claims) -> usize {
        let group = &self.policy.groups[index];
        if !group.waives_minimum {
            return group.minimum;
        }
        let within_reach =
            self.owned.iter().zip(&claims.holders).filter(|(_, holder)| holder.is_none_or(|own| own == index));
        let fitting = within_reach
            .map(|(own, _)| own.card)
            .filter(|card| accepts(self.rules, self.policy, group, claims.modules[index], *card));
        let ids = fitting.map(|card| self.card_id(card));
        group.minimum.min(if group.allows_duplicates { ids.count() } else { ids.collect::<BTreeSet<_>>().len() })
    }

    /// What is wrong with one entry, given the entries before it.
    pub(super) fn entry_problem(
        &self,
        index: usize,
        entries: &[LoadoutCard],
        position: usize,
        claims: &Claims,
    ) -> Option<DeckProblem> {
        let (group, entry) = (&self.policy.groups[index], &entries[position]);
        let (name, card) = (&group.name, self.card_name(&entry.id));
        let (code, message) = match (self.rules.names.cards.id(&entry.id), claims.groups[index][position]) {
            (None, _) => ("unknown_card", format!("the content has no card `{card}`")),
            (Some(base), claim)
                if !accepts(
                    self.rules,
                    self.policy,
                    group,
                    claims.modules[index],
                    claim.map_or(base, |own| self.owned[own].card),
                ) =>
            {
                ("not_in_catalog", format!("{card} is not among the cards that {name} takes"))
            }
            _ if !group.allows_duplicates && entries[..position].iter().any(|other| other.id == entry.id) => {
                ("duplicate_card", format!("{name} takes only one copy of {card}"))
            }
            (_, None) if entry.instance.is_some() => {
                ("not_owned", format!("that copy of {card} is not owned, or is used twice"))
            }
            (_, None) => ("not_owned", format!("no spare copy of {card} is owned")),
            _ => return None,
        };
        Some(problem(code, &group.id, Some(&entry.id), message))
    }

    pub(super) fn problems(&self, loadout: &Loadout, claims: &Claims) -> Vec<DeckProblem> {
        let strangers = loadout.groups.keys().filter(|id| self.policy.groups.iter().all(|group| *group.id != ***id));
        let mut problems: Vec<_> =
            strangers.map(|id| problem("unknown_group", id, None, format!("the policy has no group `{id}`"))).collect();
        for (index, group) in self.policy.groups.iter().enumerate() {
            let (entries, name) = (Self::entries(loadout, group), &group.name);
            match (
                loadout.groups.get(&*group.id).and_then(|own| own.module.as_ref()),
                claims.modules[index],
                &group.catalog,
            ) {
                (Some(module), None, _) => problems.push(problem(
                    "unknown_module",
                    &group.id,
                    None,
                    format!("{name} has no module `{module}`"),
                )),
                (None, _, Catalog::Modules { .. }) => {
                    problems.push(problem("unknown_module", &group.id, None, format!("{name} needs a module")))
                }
                _ => {}
            }
            problems
                .extend((0..entries.len()).filter_map(|position| self.entry_problem(index, entries, position, claims)));
            let (count, minimum, maximum) = (entries.len(), self.minimum(index, claims), group.maximum);
            if count < minimum {
                problems.push(problem(
                    "too_few",
                    &group.id,
                    None,
                    format!("{name} needs at least {minimum} cards, and has {count}"),
                ));
            } else if count > maximum {
                problems.push(problem(
                    "too_many",
                    &group.id,
                    None,
                    format!("{name} takes at most {maximum} cards, and has {count}"),
                ));
            }
        }
        let unlocked = self
            .owned
            .iter()
            .zip(&claims.holders)
            .filter(|(own, holder)| own.locked_in.is_some_and(|group| **holder != Some(group as usize)));
        problems.extend(unlocked.filter_map(|(own, _)| self.lock_problem(own)));
        problems
    }

    pub(super) fn lock_problem(&self, owned: &Owned) -> Option<DeckProblem> {
        let (group, id) = (&self.policy.groups[owned.locked_in? as usize], self.card_id(owned.card));
        Some(problem(
            "locked_card",
            &group.id,
            Some(id),
            format!("{} cannot be taken out of {}", self.card_name(id), group.name),
        ))
    }

    /// The composition that a valid loadout stands for.
    pub(crate) fn commit(&self, loadout: &Loadout) -> Result<Composition, Fault> {
        let claims = self.claim(loadout);
        let problems: Vec<_> = self.problems(loadout, &claims).into_iter().map(|problem| problem.message).collect();
        if !problems.is_empty() {
            fail!(InvalidDeck, "the deck is not valid: {}", problems.join("; "));
        }
        let members = self
            .owned
            .iter()
            .zip(claims.holders)
            .filter_map(|(own, group)| Some(Member { card: own.instance, group: group? as u32 }));
        Ok(Composition { members: members.collect(), modules: claims.modules })
    }
}
