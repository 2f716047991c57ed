//! Checks a loadout against the policy.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::plan::{Claims, Owned, Planner, accepts, owned_in, policy_in, repair};
use super::{DeckProblem, Loadout, LoadoutCard};
use crate::error::{Fault, refuse};
use crate::message::{self, Message};
use crate::rules::*;
use crate::state::{Composition, Member, State};
use crate::template::Translate;

/// How many faulty entries of one group a refusal names. It is a single message, so it must stay short.
const MAX_TOLD_ENTRIES: usize = 20;

pub(super) fn problem(code: &'static str, group: &str, card: Option<&str>, wording: Message) -> DeckProblem {
    DeckProblem {
        code,
        message: wording.text(Translate::NONE),
        wording: Box::new(wording),
        group: group.to_owned(),
        card: card.map(str::to_owned),
    }
}

/// For a loadout that names what the content lacks, which a player cannot bring about.
fn fault(details: String) -> Message {
    Message::new(message::RULE_FAILED).detailed(details)
}

pub(super) fn unknown_group(id: &str) -> DeckProblem {
    problem("unknown_group", id, None, fault(format!("the policy has no group `{id}`")))
}

pub(super) fn unknown_module(group: &Group, module: &str) -> DeckProblem {
    problem("unknown_module", &group.id, None, fault(format!("{} has no module `{module}`", group.name)))
}

/// Refuses a state whose deck has fallen short, as after a card was destroyed, while the reserve can make up for it.
pub(crate) fn check_composition(rules: &Rules, state: &State) -> Result<(), Fault> {
    // Only the groups' sizes need checking: every change of membership has already passed the policy's other rules.
    if repair(rules, state).is_none() {
        return Ok(());
    }
    let policy = &policy_in(rules, state)?;
    let planner = Planner { rules, policy, owned: &owned_in(rules, policy, state) };
    planner.commit(&planner.loadout(&state.deck)).map(drop)
}

impl Planner<'_> {
    /// The fewest cards that the group needs. One that waives its minimum needs no more than the player can put into
    /// it.
    pub(super) fn minimum(&self, index: usize, claims: &Claims) -> usize {
        let group = &self.policy.groups[index];
        if !group.waives_minimum {
            return group.minimum;
        }
        let within_reach =
            self.owned.iter().zip(&claims.holders).filter(|(_, holder)| holder.is_none_or(|holder| holder == index));
        let fitting = within_reach
            .map(|(copy, _)| copy.card)
            .filter(|card| accepts(self.rules, self.policy, group, claims.modules[index], *card));
        let ids = fitting.map(|card| self.card_id(card));
        group.minimum.min(if group.allows_duplicates { ids.count() } else { ids.collect::<BTreeSet<_>>().len() })
    }

    /// Whether the group with this index takes a card. `copy` is its position among the owned, if it is owned, and
    /// `is_repeat` says that the group has that card already.
    pub(super) fn check_fit(
        &self,
        index: usize,
        id: &str,
        copy: Option<usize>,
        is_repeat: bool,
        claims: &Claims,
    ) -> Result<(), DeckProblem> {
        let (group, card) = (&self.policy.groups[index], self.card_name(id));
        let copy = copy.map(|position| &self.owned[position]);
        let is_accepted = |rule| accepts(self.rules, self.policy, group, claims.modules[index], rule);
        let is_locked_in = copy.is_some_and(|copy| copy.locked_in == Some(index as u32));
        let about = |key| Message::new(key).name("card", card).name("group", &group.name);
        let (code, message) = match self.rules.names.cards.id(id) {
            None => ("unknown_card", fault(format!("the content has no card `{card}`"))),
            Some(rule) if !is_accepted(copy.map_or(rule, |copy| copy.card)) => {
                ("not_in_catalog", about(message::NOT_IN_CATALOG))
            }
            _ if is_repeat && !group.allows_duplicates && !is_locked_in => {
                ("duplicate_card", about(message::DUPLICATE_CARD))
            }
            _ => return Ok(()),
        };
        Err(problem(code, &group.id, Some(id), message))
    }

    /// For each entry of the group with this index, what is wrong with it.
    pub(super) fn entry_problems(
        &self,
        index: usize,
        entries: &[LoadoutCard],
        claims: &Claims,
    ) -> impl Iterator<Item = Option<DeckProblem>> {
        let (group, mut seen) = (&self.policy.groups[index], HashSet::default());
        entries.iter().zip(&claims.groups[index]).map(move |(entry, &copy)| {
            let is_repeat = !group.allows_duplicates && !seen.insert(&entry.id);
            let not_owned = || {
                let card = self.card_name(&entry.id);
                let key = if entry.instance.is_some() { message::COPY_NOT_OWNED } else { message::NO_SPARE_COPY };
                let message = Message::new(key).name("card", card);
                problem("not_owned", &group.id, Some(&entry.id), message)
            };
            self.check_fit(index, &entry.id, copy, is_repeat, claims).err().or_else(|| copy.is_none().then(not_owned))
        })
    }

    pub(super) fn problems(&self, loadout: &Loadout, claims: &Claims) -> Vec<DeckProblem> {
        self.some_problems(loadout, claims, usize::MAX)
    }

    /// The loadout's problems, listing at most `most` faulty entries of each group.
    fn some_problems(&self, loadout: &Loadout, claims: &Claims, most: usize) -> Vec<DeckProblem> {
        let strangers = loadout.groups.keys().filter(|id| self.policy.groups.iter().all(|group| *group.id != ***id));
        let mut problems: Vec<_> = strangers.map(|id| unknown_group(id)).collect();
        for (index, group) in self.policy.groups.iter().enumerate() {
            let (entries, name) = (Self::entries(loadout, group), &group.name);
            match (
                loadout.groups.get(&*group.id).and_then(|written| written.module.as_ref()),
                claims.modules[index],
                &group.catalog,
            ) {
                (Some(module), None, _) => problems.push(unknown_module(group, module)),
                (None, _, Catalog::Modules { .. }) => problems.push(problem(
                    "unknown_module",
                    &group.id,
                    None,
                    Message::new(message::NEEDS_MODULE).name("group", name),
                )),
                _ => {}
            }
            problems.extend(self.entry_problems(index, entries, claims).flatten().take(most));
            let locked = self.owned.iter().filter(|copy| copy.locked_in == Some(index as u32)).count();
            let (count, minimum, maximum) = (entries.len(), self.minimum(index, claims), group.maximum.max(locked));
            if count < minimum {
                problems.push(problem(
                    "too_few",
                    &group.id,
                    None,
                    Message::new(message::GROUP_TOO_SMALL)
                        .name("group", name)
                        .value("least", minimum)
                        .value("count", count),
                ));
            } else if count > maximum {
                problems.push(problem(
                    "too_many",
                    &group.id,
                    None,
                    Message::new(message::GROUP_TOO_LARGE)
                        .name("group", name)
                        .value("most", maximum)
                        .value("count", count),
                ));
            }
        }
        let mut copies = std::collections::BTreeMap::<&str, usize>::new();
        for group in self.policy.groups.iter().filter(|_| self.policy.limits_copies()) {
            for entry in Self::entries(loadout, group) {
                let count = copies.entry(&entry.id).or_default();
                let is_first_too_many = *count == self.copy_limit(&entry.id);
                problems.extend(is_first_too_many.then(|| self.too_many_copies(group, &entry.id)));
                *count += 1;
            }
        }
        let unlocked = self
            .owned
            .iter()
            .zip(&claims.holders)
            .filter(|(copy, holder)| copy.locked_in.is_some_and(|group| **holder != Some(group as usize)));
        problems.extend(unlocked.filter_map(|(copy, _)| self.lock_problem(copy)));
        problems
    }

    /// A card that a group locks cannot be dodged, so it has no limit.
    pub(super) fn copy_limit(&self, id: &str) -> usize {
        let card = self.rules.names.cards.id(id).map(|card| &self.rules.cards[card]);
        let is_locked = |card: &&crate::rules::CardRule| {
            self.policy.groups.iter().any(|group| card.action.tags.intersects(&group.locked_tags))
        };
        card.filter(|card| !is_locked(card)).map_or(usize::MAX, |card| self.policy.copy_limit(card))
    }

    pub(super) fn too_many_copies(&self, group: &Group, id: &str) -> DeckProblem {
        let wording =
            Message::new(message::TOO_MANY_COPIES).name("card", self.card_name(id)).value("count", self.copy_limit(id));
        problem("too_many_copies", &group.id, Some(id), wording)
    }

    pub(super) fn lock_problem(&self, owned: &Owned) -> Option<DeckProblem> {
        let (group, id) = (&self.policy.groups[owned.locked_in? as usize], self.card_id(owned.card));
        Some(problem(
            "locked_card",
            &group.id,
            Some(id),
            Message::new(message::CARD_LOCKED).name("card", self.card_name(id)).name("group", &group.name),
        ))
    }

    /// The composition that a valid loadout stands for.
    pub(crate) fn commit(&self, loadout: &Loadout) -> Result<Composition, Fault> {
        let claims = self.claim(loadout);
        let problems = self.some_problems(loadout, &claims, MAX_TOLD_ENTRIES);
        let mut problems: Vec<_> = problems.into_iter().map(|problem| *problem.wording).collect();
        problems.dedup();
        if !problems.is_empty() {
            refuse!(InvalidDeck, Message::new(message::INVALID_DECK).list("problems", problems));
        }
        let members = self
            .owned
            .iter()
            .zip(claims.holders)
            .filter_map(|(copy, group)| Some(Member { card: copy.instance, group: group? as u32 }));
        Ok(Composition { members: members.collect(), modules: claims.modules })
    }
}
