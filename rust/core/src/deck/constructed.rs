//! Decks for a match. They are built from any of the content's cards, and not from cards that a player owns.

use super::plan::{Owned, Planner, accepts, policy_of};
use super::{Loadout, LoadoutCard};
use crate::error::Fault;
use crate::rules::{CardRuleId, Catalog, DeckPolicy, Rules};

/// As many copies of each card as some deck could hold.
pub(super) fn card_pool(rules: &Rules, policy: &DeckPolicy) -> Vec<Owned> {
    let copies = rules.cards.iter().flat_map(|(card, rule)| {
        let takers = policy.groups.iter().filter(|group| match &group.catalog {
            Catalog::Modules { choices, .. } => {
                choices.iter().any(|module| accepts(rules, policy, group, Some(*module), card))
            }
            Catalog::Cards(_) | Catalog::Tags(_) => accepts(rules, policy, group, None, card),
        });
        let room: usize = takers.map(|group| if group.allows_duplicates { group.maximum } else { 1 }).sum();
        std::iter::repeat_n(card, room.min(policy.copy_limit(rule)))
    });
    copies.zip(1..).map(|(card, instance)| Owned::plain(instance, card)).collect()
}

/// The cards of a legal deck that are dealt, in the content's order, whatever that of the loadout.
pub(crate) fn constructed(rules: &Rules, loadout: &Loadout) -> Result<Vec<CardRuleId>, Fault> {
    let policy = policy_of(rules)?;
    let mut loadout = Planner { rules, policy, owned: &[] }.renamed(loadout.clone());
    let entries = loadout.groups.values_mut().flat_map(|group| &mut group.cards);
    let named = entries.filter_map(|entry| {
        *entry = LoadoutCard::new(std::mem::take(&mut entry.id), None);
        rules.names.cards.id(&entry.id)
    });
    let owned: Vec<Owned> = named.zip(1..).map(|(card, instance)| Owned::plain(instance, card)).collect();
    // It owns just what it names, so a waived minimum would let any deck pass.
    let mut strict = DeckPolicy::clone(policy);
    strict.groups.iter_mut().for_each(|group| group.waives_minimum = false);
    let composition = Planner { rules, policy: &strict, owned: &owned }.commit(&loadout)?;
    let dealt = composition.members.iter().filter(|member| !policy.groups[member.group as usize].is_sideboard);
    let mut cards: Vec<_> = dealt.map(|member| owned[member.card as usize - 1].card).collect();
    cards.sort_unstable();
    Ok(cards)
}
