//! Decides whether a card can be added to a draft, without going through its loadout again for each question.

use foldhash::{HashMap, HashSet};

use super::check::problem;
use super::plan::{Claims, Planner};
use super::{DeckProblem, Loadout, LoadoutCard};
use crate::Name;
use crate::message::{self, Message};

/// What a loadout holds and leaves in the reserve, indexed by card. A deck screen asks about every card in turn.
#[derive(Debug)]
pub(super) struct Vacancies {
    claims: Claims,
    /// For each card in the reserve, the position of its oldest copy among the owned.
    oldest_spare: HashMap<Name, usize>,
    /// For each group, the ids of its entries.
    held_ids: Vec<HashSet<String>>,
    /// How many copies of each card all groups hold, if the policy limits that.
    copies: HashMap<String, usize>,
}

impl Vacancies {
    pub(super) fn of(planner: Planner, loadout: &Loadout) -> Self {
        let claims = planner.claim(loadout);
        let spares = (0..planner.owned.len()).filter(|position| claims.holders[*position].is_none());
        let id_of = |position: usize| planner.rules.cards[planner.owned[position].card].action.label.id.clone();
        // Newest first, so that an older copy replaces a newer one.
        let oldest_spare = spares.rev().map(|position| (id_of(position), position)).collect();
        let ids_in = |group| Planner::entries(loadout, group).iter().map(|entry| entry.id.clone()).collect();
        let mut copies = HashMap::default();
        for entry in loadout.groups.values().filter(|_| planner.policy.limits_copies()).flat_map(|group| &group.cards) {
            *copies.entry(entry.id.clone()).or_default() += 1;
        }
        Self { oldest_spare, copies, held_ids: planner.policy.groups.iter().map(ids_in).collect(), claims }
    }

    /// The position among the owned of the copy that would join the group with this index, or why none can.
    pub(super) fn admit(&self, planner: Planner, index: usize, card: &LoadoutCard) -> Result<usize, DeckProblem> {
        let group = &planner.policy.groups[index];
        let refusal = |code, message| problem(code, &group.id, Some(&card.id), message);
        let spare = self.spare(planner, card);
        let is_repeat = self.held_ids[index].contains(&card.id);
        planner.check_fit(index, &card.id, spare, is_repeat, &self.claims)?;
        if self.copies.get(&card.id).copied().unwrap_or(0) >= planner.copy_limit(&card.id) {
            return Err(planner.too_many_copies(group, &card.id));
        }
        let Some(spare) = spare else {
            return Err(refusal(
                "not_owned",
                Message::new(message::NOT_IN_RESERVE).name("card", planner.card_name(&card.id)),
            ));
        };
        if self.claims.groups[index].len() >= group.maximum {
            return Err(refusal(
                "too_many",
                Message::new(message::GROUP_FULL).name("group", &group.name).value("count", group.maximum),
            ));
        }
        Ok(spare)
    }

    /// The copy that `card` names, or else the oldest, if it is in the reserve.
    fn spare(&self, planner: Planner, card: &LoadoutCard) -> Option<usize> {
        let Some(instance) = card.instance else { return self.oldest_spare.get(card.id.as_str()).copied() };
        planner.position_of(instance, &card.id).filter(|position| self.claims.holders[*position].is_none())
    }
}
