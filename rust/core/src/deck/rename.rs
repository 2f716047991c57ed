//! Carries a loadout across the content's redirects.

use super::{Loadout, Planner};
use crate::definitions::kind;

impl<'a> Planner<'a> {
    /// The loadout with the present id of each group, module, card and upgrade.
    pub(crate) fn renamed(&self, loadout: Loadout) -> Loadout {
        let mut renamed = Loadout::default();
        for (id, mut group) in loadout.groups {
            for card in &mut group.cards {
                for upgrade in card.saved.iter_mut().flat_map(|saved| &mut saved.upgrades) {
                    *upgrade = self.current_upgrade(upgrade, &card.id);
                }
                card.id = self.current_card(&card.id).to_owned();
            }
            let module_exists = |id: &str| self.rules.names.modules.id(id).is_some();
            let module =
                group.module.map(|id| self.rules.redirects.follow(kind::DECK_MODULES, &id, module_exists).into());
            // Two groups may have become one.
            let merged = renamed.groups.entry(self.current_group(&id).to_owned()).or_default();
            merged.module = merged.module.take().or(module);
            merged.cards.append(&mut group.cards);
        }
        renamed
    }

    pub(super) fn current_card(&self, id: &'a str) -> &'a str {
        self.rules.redirects.follow(kind::CARDS, id, |id| self.rules.names.cards.id(id).is_some())
    }

    pub(super) fn current_group(&self, id: &'a str) -> &'a str {
        self.rules.redirects.follow("deck-groups", id, |id| self.policy.groups.iter().any(|group| *group.id == *id))
    }

    /// A card's own `+` upgrade follows the card, whose old id is `card`.
    pub(super) fn current_upgrade(&self, id: &str, card: &str) -> String {
        let exists = |id: &str| self.rules.names.upgrades.id(id).is_some();
        match self.rules.redirects.follow(kind::UPGRADES, id, exists) {
            current if !exists(current) && current.strip_suffix('+') == Some(card) => {
                format!("{}+", self.current_card(card))
            }
            current => current.to_owned(),
        }
    }
}
