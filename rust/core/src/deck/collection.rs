//! The cards that a session owned, as a loadout takes them along into a file.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::plan::{Owned, locks};
use super::{DeckDraft, Loadout, SavedCopy};
use crate::rules::Alteration;

/// Every copy that was owned, with its upgrades and its group. [`DeckDraft::collection`] makes one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Collection {
    /// By instance.
    pub(super) copies: BTreeMap<u32, Collected>,
    /// The groups that had lost cards, and so needed no more than the player could put into them.
    pub(super) waived: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Collected {
    pub id: String,
    pub upgrades: Vec<String>,
    /// None in the reserve.
    pub group: Option<String>,
}

impl Collection {
    /// Records in each entry of the loadout which copy it stood for, where its group held a copy of that card.
    pub fn mark(&self, mut loadout: Loadout) -> Loadout {
        let mut unmarked = BTreeMap::<_, VecDeque<_>>::new();
        for (&instance, copy) in &self.copies {
            let saved = SavedCopy { instance, upgrades: copy.upgrades.clone() };
            unmarked.entry((copy.group.clone(), copy.id.clone())).or_default().push_back(saved);
        }
        for (id, group) in &mut loadout.groups {
            for card in &mut group.cards {
                card.saved = unmarked.get_mut(&(Some(id.clone()), card.id.clone())).and_then(VecDeque::pop_front);
            }
        }
        loadout
    }

    /// Adds the copies and upgrades of `earlier` that the present content lacks, since a later patch may bring them
    /// back.
    #[must_use]
    pub fn keeping(mut self, earlier: Self) -> Self {
        for (instance, copy) in earlier.copies {
            let now = self.copies.entry(instance).or_insert_with(|| copy.clone());
            if now.upgrades.len() < copy.upgrades.len() {
                now.upgrades = copy.upgrades;
            }
        }
        self
    }
}

impl DeckDraft {
    /// The cards that it is checked against, each in the group that it now has.
    pub fn collection(&self) -> Collection {
        let planner = self.planner();
        let copies = planner.owned.iter().zip(planner.claim(self.loadout()).holders).map(|(owned, holder)| {
            let copy = Collected {
                id: planner.card_id(owned.card).to_owned(),
                upgrades: planner.upgrade_ids(owned).map(str::to_owned).collect(),
                group: holder.map(|group| planner.policy.groups[group].id.to_string()),
            };
            (owned.instance, copy)
        });
        let written = planner.rules.deck.iter().flat_map(|policy| &policy.groups);
        let waived = planner
            .policy
            .groups
            .iter()
            .zip(written)
            .filter(|(group, written)| group.waives_minimum && !written.waives_minimum);
        Collection { copies: copies.collect(), waived: waived.map(|(group, _)| group.id.to_string()).collect() }
    }

    /// The same draft, checked against those cards instead of its own. Cards that the content no longer has are left out.
    #[must_use]
    pub fn owning(self, collection: &Collection) -> Self {
        let planner = self.planner();
        let (rules, policy) = (planner.rules, planner.policy);
        let owned = collection.copies.iter().filter_map(|(&instance, copy)| {
            let card = rules.names.cards.id(planner.current_card(&copy.id))?;
            let upgrades = copy.upgrades.iter().map(|upgrade| planner.current_upgrade(upgrade, &copy.id));
            let upgrades: Vec<_> =
                upgrades.filter_map(|id| rules.names.upgrades.id(&id)).map(Alteration::Upgrade).collect();
            let group = copy.group.as_ref().map(|id| planner.current_group(id));
            let group =
                policy.groups.iter().position(|candidate| Some(&*candidate.id) == group).map(|group| group as u32);
            Some(Owned {
                instance,
                card,
                variant: rules.alter(card, &upgrades).unwrap_or(card.into()),
                locked_in: group.filter(|group| locks(rules, policy, *group, card)),
            })
        });
        let waived: Vec<_> = collection.waived.iter().map(|id| planner.current_group(id).to_owned()).collect();
        let owned = owned.collect();
        self.with_owned(owned, true).waiving(&waived)
    }

    /// The same draft, supposing that whatever its loadout holds was owned, and that a locked card which it lacks
    /// was destroyed. That is all there is to know of a session's loadout that was saved without its collection.
    #[must_use]
    pub fn owning_its_cards(self) -> Self {
        let planner = self.planner();
        let claims = planner.claim(self.loadout());
        let kept = planner.owned.iter().zip(&claims.holders);
        let kept = kept.filter(|(copy, holder)| copy.locked_in.is_none_or(|group| **holder == Some(group as usize)));
        let entries = planner.policy.groups.iter().flat_map(|group| super::Planner::entries(self.loadout(), group));
        let unclaimed = entries.zip(claims.groups.iter().flatten()).filter(|(_, claim)| claim.is_none());
        let gained = unclaimed.filter_map(|(entry, _)| planner.rules.names.cards.id(&entry.id));
        let first = planner.owned.last().map_or(1, |copy| copy.instance + 1);
        let gained = gained.zip(first..).map(|(card, instance)| Owned::plain(instance, card));
        let owned = kept.map(|(copy, _)| *copy).chain(gained).collect();
        self.with_owned(owned, false)
    }
}
