//! Matches a loadout's references to owned cards.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Loadout, LoadoutCard, LoadoutGroup};
use crate::error::{Fault, fail};
use crate::rules::*;
use crate::state::{Composition, Member, State, group_of};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Owned {
    pub instance: u32,
    pub card: CardRuleId,
    pub variant: VariantId,
    /// The group that it is in and may not leave.
    pub locked_in: Option<u32>,
}

impl Owned {
    pub(super) fn plain(instance: u32, card: CardRuleId) -> Self {
        Self { instance, card, variant: card.into(), locked_in: None }
    }
}

pub(crate) fn policy_of(rules: &Rules) -> Result<&Arc<DeckPolicy>, Fault> {
    let Some(policy) = &rules.deck else { fail!(NoDeckPolicy, "the run's mode has no `deckCompositionPolicyId`") };
    Ok(policy)
}

/// The policy as it binds a run: a group that has lost cards needs no more than the player can put into it.
pub(crate) fn policy_in(rules: &Rules, state: &State) -> Result<Arc<DeckPolicy>, Fault> {
    let mut policy = policy_of(rules)?.clone();
    for index in 0..policy.groups.len() {
        if state.deck.size_of(index) < policy.groups[index].minimum && !policy.groups[index].waives_minimum {
            Arc::make_mut(&mut policy).groups[index].waives_minimum = true;
        }
    }
    Ok(policy)
}

/// The deck with its short groups filled from the reserve, oldest card first; none if there is nothing to add.
pub(crate) fn repair(rules: &Rules, state: &State) -> Option<Composition> {
    let policy = rules.deck.as_ref().filter(|_| !state.has_several_heroes())?;
    let is_short = |(index, group): &(usize, &Group)| state.deck.size_of(*index) < group.minimum;
    policy.groups.iter().enumerate().find(is_short)?;
    let (mut deck, mut owned) = (state.deck.clone(), owned_in(rules, policy, state));
    for (index, group) in policy.groups.iter().enumerate().filter(is_short) {
        let is_member = |copy: &&Owned| group_of(&deck.members, copy.instance) == Some(index as u32);
        let mut held: Vec<_> = owned.iter().filter(is_member).map(|copy| copy.card).collect();
        // Cards that the group would lock are the last to be added, since they could never be taken out again.
        owned.sort_by_key(|copy| (locks(rules, policy, index as u32, copy.card), copy.instance));
        for copy in &owned {
            let fits = held.len() < group.minimum
                && accepts(rules, policy, group, deck.modules[index], copy.card)
                && (group.allows_duplicates || !held.contains(&copy.card))
                && (!policy.limits_copies() || {
                    let is_copy =
                        |other: &&Owned| other.card == copy.card && group_of(&deck.members, other.instance).is_some();
                    owned.iter().filter(is_copy).count() < policy.copy_limit(&rules.cards[copy.card])
                });
            if let (true, Err(position)) =
                (fits, deck.members.binary_search_by_key(&copy.instance, |member| member.card))
            {
                deck.members.insert(position, Member { card: copy.instance, group: index as u32 });
                held.push(copy.card);
            }
        }
    }
    Some(deck).filter(|deck| *deck != state.deck)
}

/// Oldest first.
pub(crate) fn owned_in(rules: &Rules, policy: &DeckPolicy, state: &State) -> Vec<Owned> {
    let owned = state.owned_cards(rules).map(|card| {
        let is_locked = |group: &u32| locks(rules, policy, *group, card.rule);
        Owned {
            instance: card.id,
            card: card.rule,
            variant: card.variant,
            locked_in: group_of(&state.deck.members, card.id).filter(is_locked),
        }
    });
    let mut owned: Vec<_> = owned.collect();
    owned.sort_unstable_by_key(|copy| copy.instance);
    owned
}

/// Locks what the policy's starting selection would, so that a loadout cannot leave a starting curse behind.
pub(crate) fn lock_starting(rules: &Rules, policy: &DeckPolicy, owned: &mut [Owned]) {
    let starting = Planner { rules, policy, owned }.starting();
    lock_selected(rules, policy, owned, &starting);
}

/// Locks the cards that would be locked once `loadout` is the deck.
pub(crate) fn lock_selected(rules: &Rules, policy: &DeckPolicy, owned: &mut [Owned], loadout: &Loadout) {
    let holders = Planner { rules, policy, owned }.claim(loadout).holders;
    for (copy, holder) in owned.iter_mut().zip(holders) {
        copy.locked_in = holder.map(|group| group as u32).filter(|group| locks(rules, policy, *group, copy.card));
    }
}

pub(crate) fn locks(rules: &Rules, policy: &DeckPolicy, group: u32, card: CardRuleId) -> bool {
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
        Catalog::Modules { .. } => module.is_some_and(|module| policy.modules[module].catalog.contains(&card)),
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Planner<'a> {
    pub rules: &'a Rules,
    pub policy: &'a DeckPolicy,
    pub owned: &'a [Owned],
}

/// Which owned copy each entry of a loadout stands for.
#[derive(Debug)]
pub(super) struct Claims {
    /// For each group and each of its entries, the position of its card among the owned.
    pub groups: Vec<Vec<Option<usize>>>,
    pub modules: Vec<Option<ModuleId>>,
    /// For each owned card, the group that has it.
    pub holders: Vec<Option<usize>>,
}

/// The ways in which an owned copy can match a saved one. The instance alone does not settle it: in another run, that
/// number may belong to a copy without the upgrades.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Unchanged,
    UpgradedAlike,
    ChangedSince,
    Alike,
    Any,
}

impl Likeness {
    /// The best comes first.
    const ALL: [Self; 5] = [Self::Unchanged, Self::UpgradedAlike, Self::ChangedSince, Self::Alike, Self::Any];
}

impl<'a> Planner<'a> {
    pub(super) fn entries<'l>(loadout: &'l Loadout, group: &Group) -> &'l [LoadoutCard] {
        loadout.groups.get(&*group.id).map_or(&[], |written| &written.cards)
    }

    pub(super) fn card_id(&self, card: CardRuleId) -> &'a str {
        &self.rules.cards[card].action.label.id
    }

    pub(super) fn card_name<'i>(&'i self, id: &'i str) -> &'i str {
        self.rules.names.cards.id(id).map_or(id, |card| &self.rules.cards[card].action.label.name)
    }

    pub(super) fn upgrade_ids(&self, copy: &Owned) -> impl Iterator<Item = &'a str> {
        let rules = self.rules;
        rules.variant(copy.variant).upgrades().map(|upgrade| &*rules.upgrades[upgrade].label.id)
    }

    /// Where a copy is among the owned, if it is a copy of the card `id`.
    pub(super) fn position_of(&self, instance: u32, id: &str) -> Option<usize> {
        let position = self.owned.binary_search_by_key(&instance, |copy| copy.instance).ok()?;
        (self.card_id(self.owned[position].card) == id).then_some(position)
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
                LoadoutGroup { module: module.map(|module| module.id.to_string()), cards: cards.unwrap_or_default() },
            );
        }
        let mut holders = self.claim(&loadout).holders;
        let mut copies = BTreeMap::<CardRuleId, usize>::new();
        self.owned
            .iter()
            .zip(&holders)
            .filter(|(_, holder)| holder.is_some())
            .for_each(|(owned, _)| *copies.entry(owned.card).or_default() += 1);
        for (index, group) in self.policy.groups.iter().enumerate() {
            let is_open = group.adds_gained_cards
                && group.starting.is_none()
                && !matches!(group.catalog, Catalog::Modules { .. });
            let Some(written) = loadout.groups.get_mut(&*group.id).filter(|_| is_open) else { continue };
            let is_locked = |owned: &Owned| locks(self.rules, self.policy, index as u32, owned.card);
            let spare = self.owned.iter().zip(&mut holders).filter(|(owned, holder)| {
                holder.is_none() && accepts(self.rules, self.policy, group, None, owned.card)
            });
            let spare: Vec<_> = spare.collect();
            // Reserve room for the locked cards first, so that older unlocked cards cannot crowd them out.
            let mut room = group.maximum.saturating_sub(spare.iter().filter(|(owned, _)| is_locked(owned)).count());
            for (owned, holder) in spare {
                let id = self.card_id(owned.card);
                let is_new = || group.allows_duplicates || written.cards.iter().all(|card| card.id != id);
                let count = copies.entry(owned.card).or_default();
                if is_locked(owned) || (room > 0 && is_new() && *count < self.copy_limit(id)) {
                    *count += 1;
                    room -= usize::from(!is_locked(owned));
                    written.cards.push(id.into());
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
                self.owned.iter().filter(|copy| group_of(&composition.members, copy.instance) == Some(index as u32));
            let cards = held.map(|copy| LoadoutCard::new(self.card_id(copy.card), Some(copy.instance))).collect();
            (
                group.id.to_string(),
                LoadoutGroup { module: module.map(|module| self.policy.modules[module].id.to_string()), cards },
            )
        });
        Loadout { groups: groups.collect() }
    }

    /// Named instances are claimed first, and then the copies that are like saved ones. Each other entry takes the
    /// oldest unused copy, group by group.
    pub(super) fn claim(&self, loadout: &Loadout) -> Claims {
        let mut holders = vec![None; self.owned.len()];
        let mut groups = Vec::new();
        for (index, group) in self.policy.groups.iter().enumerate() {
            let named = Self::entries(loadout, group).iter().map(|entry| {
                let position = self.position_of(entry.instance?, &entry.id)?;
                holders[position].is_none().then(|| holders[position] = Some(index)).map(|()| position)
            });
            groups.push(named.collect::<Vec<_>>());
        }
        let mut unused = BTreeMap::<&str, Vec<usize>>::new();
        for (position, copy) in self.owned.iter().enumerate().rev().filter(|(position, _)| holders[*position].is_none())
        {
            unused.entry(self.card_id(copy.card)).or_default().push(position);
        }
        let has_saved = loadout.groups.values().flat_map(|group| &group.cards).any(|entry| entry.saved.is_some());
        for &likeness in if has_saved { &Likeness::ALL[..] } else { &[Likeness::Any] } {
            for (index, (group, claims)) in self.policy.groups.iter().zip(&mut groups).enumerate() {
                let entries = Self::entries(loadout, group).iter().zip(claims);
                for (entry, claim) in entries.filter(|(entry, claim)| entry.instance.is_none() && claim.is_none()) {
                    let Some(copies) = unused.get_mut(entry.id.as_str()) else { continue };
                    let oldest =
                        copies.iter().rposition(|position| self.is_like(entry, &self.owned[*position], likeness));
                    *claim = oldest.map(|oldest| copies.remove(oldest));
                    claim.iter().for_each(|position| holders[*position] = Some(index));
                }
            }
        }
        let module = |group: &Group| {
            let chosen = self.rules.names.modules.id(loadout.groups.get(&*group.id)?.module.as_ref()?)?;
            matches!(&group.catalog, Catalog::Modules { choices, .. } if choices.contains(&chosen)).then_some(chosen)
        };
        Claims { groups, modules: self.policy.groups.iter().map(module).collect(), holders }
    }

    fn is_like(&self, entry: &LoadoutCard, copy: &Owned, likeness: Likeness) -> bool {
        let Some(saved) = &entry.saved else { return likeness == Likeness::Any };
        let has_its_upgrades = || self.upgrade_ids(copy).eq(saved.upgrades.iter().map(String::as_str));
        match likeness {
            Likeness::Unchanged => copy.instance == saved.instance && has_its_upgrades(),
            Likeness::UpgradedAlike => !saved.upgrades.is_empty() && has_its_upgrades(),
            Likeness::ChangedSince => copy.instance == saved.instance,
            Likeness::Alike => has_its_upgrades(),
            Likeness::Any => true,
        }
    }
}
