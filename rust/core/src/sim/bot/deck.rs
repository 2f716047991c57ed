//! How bots edit a composed deck.

use super::scout::Scout;
use crate::deck::{DeckDraft, LoadoutCard, accepts, owned_in};
use crate::engine::Engine;
use crate::query::{Order, Reader, RunOrder};
use crate::random::SplitMix;
use crate::rules::Rules;
use crate::sim::steps::pause;
use crate::state::{Member, State, group_of};

const TRIALS_PER_EFFORT: u64 = 6;
/// In a trial fight, each change is made once in this many times.
const RARITY: usize = 4;
/// The changes that are made before one fight.
const MAX_EDITS: usize = 2;

/// Taking one card out of its group, or putting one in.
#[derive(Clone, Copy)]
struct Change {
    member: Member,
    is_addition: bool,
}

pub(super) fn is_edit(order: &Order) -> bool {
    matches!(order, Order::Run(order) if matches!(**order, RunOrder::SetDeck(_)))
}

/// Closes an offer that is not wanted, where no course does.
pub(super) fn dismissal(real: &Engine) -> Option<Order> {
    Some(Order::Run(Box::new(RunOrder::Dismiss(real.committed().progress.offers.first()?.name))))
}

pub(super) fn faces_fight(real: &Engine) -> bool {
    Reader::new(real.rules(), &real.onward()).faces_fight()
}

fn is_window_open(real: &Engine) -> bool {
    real.rules().deck.is_some() && Reader::new(real.rules(), real.committed()).check_edit_window().is_ok()
}

/// The first fight is fought with the loadout as it was given.
pub(super) fn is_time_to_edit(real: &Engine) -> bool {
    let head = &real.committed().head;
    is_window_open(real) && head.encounters > 0 && (head.is_preparing || faces_fight(real))
}

/// One for each different card in each group, and in the reserve.
fn changes(rules: &Rules, state: &State) -> Vec<Change> {
    let Some(policy) = &rules.deck else { return Vec::new() };
    let (mut seen, mut changes) = (Vec::new(), Vec::new());
    for owned in owned_in(rules, policy, state).into_iter().rev().filter(|owned| owned.locked_in.is_none()) {
        let held = group_of(&state.deck.members, owned.instance);
        let takes =
            |group: &usize| accepts(rules, policy, &policy.groups[*group], state.deck.modules[*group], owned.card);
        let group = held.or_else(|| (0..policy.groups.len()).find(takes).map(|group| group as u32));
        let kind = (state.find_card(rules, owned.instance).map(|spot| state.kind_of(state.card(spot))), held);
        if let Some(group) = group.filter(|_| !seen.contains(&kind)) {
            seen.push(kind);
            changes.push(Change { member: Member { card: owned.instance, group }, is_addition: held.is_none() });
        }
    }
    changes
}

impl Change {
    /// For trial fights: it heeds no quota.
    fn force(self, state: &mut State) {
        match state.deck.members.binary_search_by_key(&self.member.card, |member| member.card) {
            Ok(index) => _ = state.deck.members.remove(index),
            Err(index) => state.deck.members.insert(index, self.member),
        }
    }

    fn make(self, rules: &Rules, draft: &mut DeckDraft) -> Option<()> {
        let group = &rules.deck.as_ref()?.groups[self.member.group as usize].id;
        let card: LoadoutCard = draft.owned_card(self.member.card)?;
        if self.is_addition { draft.add(group, &card).ok() } else { draft.remove(group, &card).ok() }
    }
}

/// Puts the newest cards into the deck, so that a reward which lands in the reserve is judged too.
pub(super) fn admit_after(rules: &Rules, state: &mut State, last_card: u32) {
    if state.head.last_card > last_card {
        let gained =
            changes(rules, state).into_iter().filter(|change| change.is_addition && change.member.card > last_card);
        gained.for_each(|change| change.force(state));
    }
}

fn committed(draft: &DeckDraft) -> Option<Order> {
    draft.commit().ok().map(|deck| Order::Run(Box::new(RunOrder::SetDeck(deck))))
}

/// Whether a legal order is a step in filling the groups that have fallen short.
pub(super) fn is_repair(order: &Order) -> bool {
    matches!(order, Order::Run(order) if matches!(**order, RunOrder::SetDeck(_) | RunOrder::SetPreparation(_)))
}

/// Makes the additions, removals and swaps that clearly lower the cost of the fights ahead.
pub(super) async fn improve(scout: &mut Scout<'_>, real: &Engine) -> Option<Order> {
    let (rules, state) = (real.rules(), real.committed());
    let mut draft = DeckDraft::of_state(rules, state).ok()?;
    let edited = |draft: &DeckDraft, edit: &[Change]| {
        let mut draft = draft.clone();
        edit.iter().try_for_each(|change| change.make(rules, &mut draft))?;
        draft.problems().is_empty().then_some(draft)
    };
    let all = changes(rules, state);
    let spare = |group: u32| {
        let size = state.deck.size_of(group as usize);
        rules.deck.as_ref().is_some_and(|policy| size > policy.groups[group as usize].minimum)
            || all.iter().any(|change| change.is_addition && change.member.group == group)
    };
    let changes: Vec<_> = all.iter().copied().filter(|change| spare(change.member.group)).collect();
    if changes.is_empty() {
        return None;
    }
    let gains = measure(scout, &changes).await;
    let mut edits: Vec<(f64, Vec<Change>)> = Vec::new();
    for (change, (gain, error)) in changes.iter().zip(&gains) {
        edits.push((gain - error, vec![*change]));
        let partners = changes
            .iter()
            .zip(&gains)
            .filter(|(other, _)| other.is_addition && !change.is_addition && other.member.group == change.member.group);
        edits.extend(partners.map(|(other, (more, noise))| {
            (gain + more - (error * error + noise * noise).sqrt(), vec![*change, *other])
        }));
    }
    edits.sort_by(|a, b| b.0.total_cmp(&a.0));
    let made = edits.iter().take_while(|(gain, _)| *gain > 0.0).filter_map(|(_, edit)| {
        draft = edited(&draft, edit)?;
        Some(())
    });
    (made.take(MAX_EDITS).count() > 0).then(|| committed(&draft)).flatten()
}

/// What each change saves, with its standard error. A world is fought as it is and with several changes at once, so
/// that every fight tells of them all.
async fn measure(scout: &mut Scout<'_>, changes: &[Change]) -> Vec<(f64, f64)> {
    let mut trials: Vec<(Vec<bool>, f64)> = Vec::new();
    for world in 0..TRIALS_PER_EFFORT * scout.effort as u64 {
        let seed = SplitMix::nth(scout.seed, world);
        let mut random = SplitMix(!seed);
        let mut made = vec![false; changes.len()];
        scout.world.enter(seed, &[]);
        let usual = scout.cost_of_fight(world);
        scout.world.enter(seed, &[]);
        scout.world.alter(|rules, state| {
            let (added, removed): (Vec<_>, Vec<_>) =
                changes.iter().zip(&mut made).partition(|(change, _)| change.is_addition);
            for (change, is_made) in added.into_iter().chain(removed) {
                let size = state.deck.size_of(change.member.group as usize);
                let least = rules.deck.as_ref().map_or(0, |policy| policy.groups[change.member.group as usize].minimum);
                *is_made = random.below(RARITY) == 0 && (change.is_addition || size > least);
                if *is_made {
                    change.force(state);
                }
            }
        });
        trials.push((made, usual - scout.cost_of_fight(world)));
        pause().await;
    }
    let mean = |savings: &[f64]| savings.iter().sum::<f64>() / savings.len().max(1) as f64;
    let savings: Vec<f64> = trials.iter().map(|(_, saving)| *saving).collect();
    let overall = mean(&savings);
    let variance = mean(&savings.iter().map(|saving| (saving - overall) * (saving - overall)).collect::<Vec<_>>());
    let estimate = |index: usize| {
        let [with, without] = [true, false].map(|is_made| {
            trials.iter().filter(|(made, _)| made[index] == is_made).map(|(_, saving)| *saving).collect::<Vec<_>>()
        });
        if with.is_empty() || without.is_empty() {
            return (0.0, f64::MAX.sqrt());
        }
        (mean(&with) - mean(&without), (variance / with.len() as f64 + variance / without.len() as f64).sqrt())
    };
    (0..changes.len()).map(estimate).collect()
}
