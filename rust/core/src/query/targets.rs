//! Whom an action may be aimed at.

use super::{Checked, Context, Reader, Refusal};
use crate::definitions::SlotKind;
use crate::definitions::TargetSide;
use crate::error::Fault;
use crate::message;
use crate::rules::*;
use crate::state::{ActorId, Actors, Life};

/// How many sets of targets are listed in order, for one way of playing one card. Others can still be submitted.
const MAX_TARGET_SETS: usize = 256;

/// The targets that were last found while listing. A row of units asks the same query about the same enemies.
#[derive(Default)]
pub(super) struct TargetMemo<'r> {
    asked: Option<(&'r ActorQuery, ActorId)>,
    found: Actors,
}

impl<'r> Reader<'r, '_> {
    #[inline(always)]
    pub(crate) fn can_target(&self, actor: ActorId, choice: &TargetChoice, target: ActorId) -> bool {
        let aimed_at = &self.state[target];
        let is_on_side = || match choice.side {
            TargetSide::Enemies => aimed_at.side != self.state[actor].side,
            TargetSide::Allies => aimed_at.side == self.state[actor].side,
            TargetSide::Any => true,
        };
        (if target == actor { choice.allows_self } else { is_on_side() }) && aimed_at.is_alive()
    }

    #[inline(always)]
    pub(crate) fn check_target(&self, actor: ActorId, choice: &TargetChoice, target: ActorId) -> Checked<'r> {
        let reason = match choice.side {
            _ if self.can_target(actor, choice, target) => return Ok(()),
            _ if self.state[target].life == Life::Gone => message::TARGET_LEFT,
            _ if !self.state.is_alive(target) => message::TARGET_DEFEATED,
            _ if target == actor => message::TARGET_IS_SELF,
            TargetSide::Allies => message::NOT_AN_ALLY,
            TargetSide::Enemies | TargetSide::Any => message::NOT_AN_ENEMY,
        };
        Err(Refusal::BadTarget(target, reason))
    }

    #[inline]
    pub(crate) fn check_targets(
        &self,
        actor: ActorId,
        (action, checks): (&'r Action, Checks),
        targets: &[ActorId],
    ) -> Checked<'r> {
        match &action.targeting {
            Targeting::Chosen(choice)
                if (choice.minimum as usize..=choice.maximum as usize).contains(&targets.len()) =>
            {
                for (index, target) in targets.iter().enumerate() {
                    self.check_target(actor, choice, *target)?;
                    if targets[..index].contains(target) {
                        return Err(Refusal::BadTarget(*target, message::TARGET_REPEATED));
                    }
                }
            }
            // Dropping a card on oneself is a natural way to play one that takes no target.
            Targeting::None | Targeting::Automatic(_) if targets.is_empty() || targets == [actor] => {}
            _ if targets.is_empty() && self.arrives_unaimed(actor, action) => return Ok(()),
            _ => return Err(Refusal::TargetCount(action, targets.len())),
        }
        if let (Some(query), Targeting::Chosen(_), [_, ..]) = (&action.query, action.targeting, targets) {
            self.check_query(actor, query, targets)?;
        } else if let Some(&slot) = targets.iter().find(|target| self.state[**target].entity.is_none()) {
            return Err(Refusal::BadTarget(slot, message::TARGET_UNSUITABLE));
        }
        self.check_conditions(actor, (action, checks), targets)
    }

    #[inline(never)]
    fn check_query(&self, actor: ActorId, query: &ActorQuery, targets: &[ActorId]) -> Checked<'r> {
        let mut matching = self.choosable(actor, query)?;
        let outside = |matching: &Actors| targets.iter().copied().find(|target| !matching.contains(target));
        if let Some(target) = outside(&matching) {
            return Err(Refusal::BadTarget(target, message::TARGET_UNSUITABLE));
        }
        self.keep_preferred(query, &mut matching);
        outside(&matching).map_or(Ok(()), |target| Err(Refusal::BadTarget(target, message::TARGET_GUARDED)))
    }

    /// Those who pass all of the query that needs no formula, apart from its preferred tags.
    #[inline]
    fn of_kind(&self, query: &ActorQuery, asker: ActorId) -> Actors {
        let (state, mut found, slots) = (self.state, Actors::new(), query.slots.map(|slots| self.slots_of_kind(slots)));
        let (has_tags, hides_enemies) = (!query.tags.is_empty(), !query.excluded_enemy_tags.is_empty());
        for &actor in slots.as_deref().unwrap_or(&state.lineup) {
            let tags = || state.tags_of(actor).mask();
            if self.can_target(asker, &query.choice, actor)
                && (!has_tags || query.tags.passes(tags()))
                && !(hides_enemies && state.are_enemies(asker, actor) && tags().intersects(&query.excluded_enemy_tags))
            {
                found.push(actor);
            }
        }
        found
    }

    #[inline(never)]
    pub(crate) fn slots_of_kind(&self, (kind, row): (SlotKind, Option<u8>)) -> Actors {
        let state = self.state;
        let is_meant = |slot: &ActorId| {
            state[*slot].cell.is_some_and(|cell| {
                row.is_none_or(|row| row == cell.row)
                    && (kind == SlotKind::All || state.occupant(state[*slot].side, cell).is_none())
            })
        };
        state.slots().filter(is_meant).collect()
    }

    #[inline]
    fn keep_preferred(&self, query: &ActorQuery, found: &mut Actors) {
        let is_preferred = |actor: &ActorId| self.state.tags_of(*actor).mask().intersects(&query.preferred_tags);
        if !query.preferred_tags.is_empty() && found.iter().any(is_preferred) {
            found.retain(|actor| is_preferred(actor));
        }
    }

    /// Those who pass the query's filters, as far as the player can tell.
    #[inline]
    fn choosable(&self, actor: ActorId, query: &ActorQuery) -> Result<Actors, Fault> {
        let Some(condition) = &query.condition else { return Ok(self.of_kind(query, actor)) };
        let mut found = Actors::new();
        for target in self.of_kind(query, actor) {
            let context = &Context { candidate: Some(target), ..Context::of(actor) };
            found.extend((self.holds_as_known(Some(condition), context)? != Some(false)).then_some(target));
        }
        Ok(found)
    }

    /// Those among whom the actor chooses the targets of an action with this query.
    #[inline]
    pub(crate) fn eligible_targets(&self, actor: ActorId, query: &ActorQuery) -> Result<Actors, Fault> {
        let mut found = self.choosable(actor, query)?;
        self.keep_preferred(query, &mut found);
        Ok(found)
    }

    /// Tag rules and conditions must hold for each chosen target.
    #[inline(always)]
    pub(crate) fn check_conditions(
        &self,
        actor: ActorId,
        (action, checks): (&'r Action, Checks),
        targets: &[ActorId],
    ) -> Checked<'r> {
        match checks.needs(Checks::CONDITIONS.union(Checks::ANY_TAG_RULES)) {
            true => self.check_each_condition(actor, (action, checks), targets),
            false => Ok(()),
        }
    }

    #[inline(never)]
    fn check_each_condition(
        &self,
        actor: ActorId,
        (action, checks): (&'r Action, Checks),
        targets: &[ActorId],
    ) -> Checked<'r> {
        for &target in targets.iter().filter(|_| checks.needs(Checks::ANY_TAG_RULES)) {
            let [acting, aimed_at] = [actor, target].map(|party| self.state.as_tag_subject(self.rules, party));
            let checked = self.rules.tag_rules.check_target(&action.tags, &acting, &aimed_at);
            checked.map_err(|refusal| Refusal::TagRule(refusal, [actor, target]))?;
        }
        for condition in &action.conditions {
            for target in targets.iter().copied().map(Some).chain(targets.is_empty().then_some(None)) {
                if self.holds_as_known(Some(&condition.formula), &Context::of(actor).aimed(target))? == Some(false)
                    && !self.is_lifted(condition.constraint, actor, action)?
                {
                    return Err(Refusal::Condition(condition));
                }
            }
        }
        Ok(())
    }

    /// Calls `found` with each legal set of targets, smaller sets first.
    pub(crate) fn target_sets(&self, actor: ActorId, action: &'r Action, found: impl FnMut(&[ActorId])) {
        self.each_target_set(actor, self.with_checks(actor, action), &mut TargetMemo::default(), found);
    }

    /// Whether it is a unit's card that has nobody to aim at. The unit comes all the same, and its aimed effects pass.
    #[inline(never)]
    fn arrives_unaimed(&self, actor: ActorId, action: &'r Action) -> bool {
        let holds = |condition: &Condition| {
            condition.formula.reads_target()
                || self
                    .holds_as_known(Some(&condition.formula), &Context::of(actor))
                    .is_ok_and(|holds| holds != Some(false))
        };
        let mut is_aimless = action.board.as_ref().is_some_and(|play| play.unit.is_some())
            && matches!(action.targeting, Targeting::Chosen(_))
            && action.conditions.iter().all(holds);
        if is_aimless {
            let memo = &mut TargetMemo::default();
            self.each_aimed_set(actor, self.with_checks(actor, action), memo, |_| is_aimless = false);
        }
        is_aimless
    }

    #[inline(always)]
    pub(super) fn each_target_set(
        &self,
        actor: ActorId,
        (action, checks): (&'r Action, Checks),
        memo: &mut TargetMemo<'r>,
        mut found: impl FnMut(&[ActorId]),
    ) {
        let mut has_none = true;
        self.each_aimed_set(
            actor,
            (action, checks),
            memo,
            #[inline(always)]
            |set| {
                has_none = false;
                found(set);
            },
        );
        if checks.needs(Checks::BOARD) && has_none && self.arrives_unaimed(actor, action) {
            found(&[]);
        }
    }

    #[inline(never)]
    fn remembered_targets<'m>(
        &self,
        actor: ActorId,
        query: &'r ActorQuery,
        memo: &'m mut TargetMemo<'r>,
    ) -> &'m [ActorId] {
        let is_of_enemies = query.choice.side == TargetSide::Enemies && !query.choice.allows_self;
        let is_known = memo.asked.is_some_and(|(asked, asker)| {
            std::ptr::eq(asked, query) && (asker == actor || (is_of_enemies && !self.state.are_enemies(asker, actor)))
        });
        if !is_known || query.condition.is_some() || !are_passes_on() {
            (memo.asked, memo.found) = (Some((query, actor)), self.eligible_targets(actor, query).unwrap_or_default());
        }
        &memo.found
    }

    #[inline(always)]
    fn each_aimed_set(
        &self,
        actor: ActorId,
        (action, checks): (&'r Action, Checks),
        memo: &mut TargetMemo<'r>,
        mut found: impl FnMut(&[ActorId]),
    ) {
        let choice = if let Targeting::Chosen(choice) = &action.targeting { Some(choice) } else { None };
        let takes_sets = checks.needs(Checks::TARGET_SETS);
        if choice.is_none_or(|choice| takes_sets && choice.minimum == 0)
            && self.check_conditions(actor, (action, checks), &[]).is_ok()
        {
            found(&[]);
        }
        let Some(choice) = choice else { return };
        let mut candidates = (takes_sets && choice.maximum != 1).then(Actors::new);
        // A condition that reads no target is asked just once.
        let checks = match checks.contains(Checks::CONDITIONS) && !checks.needs(Checks::TARGET_CONDITIONS) {
            true if self.check_conditions(actor, (action, checks), &[]).is_err() => return,
            true => checks - Checks::CONDITIONS,
            false => checks,
        };
        let query = action.query.as_deref().filter(|_| checks.needs(Checks::QUERY));
        let eligible = query.map(|query| self.remembered_targets(actor, query, memo));
        for &target in eligible.unwrap_or(&self.state.lineup) {
            // Conditions hold for a set if they hold for each of its targets.
            if (eligible.is_some() || self.can_target(actor, choice, target))
                && self.check_conditions(actor, (action, checks), &[target]).is_ok()
            {
                match &mut candidates {
                    Some(candidates) => candidates.push(target),
                    None => found(&[target]),
                }
            }
        }
        if let Some(candidates) = candidates {
            sets_of_several(&candidates, choice, &mut found);
        }
    }

    /// The living actors that pass, in their order on the field, with the query's side seen from `asker`.
    pub(crate) fn qualifying_actors(
        &self,
        query: &ActorQuery,
        asker: ActorId,
        context: &Context,
    ) -> Result<Actors, Fault> {
        self.count_work(|| self.state.living().count() * super::FORMULA_WORK);
        let mut on_side = self.of_kind(query, asker);
        let Some(condition) = &query.condition else {
            self.keep_preferred(query, &mut on_side);
            return Ok(on_side);
        };
        let (scope, mut found) = (&super::CollectionScope::of_query(context, on_side.len())?, Actors::new());
        for actor in on_side {
            if self.evaluate(condition, &Context { candidate: Some(actor), ..context.in_scope(scope) })? > 0.0 {
                found.push(actor);
            }
        }
        self.keep_preferred(query, &mut found);
        Ok(found)
    }
}

/// Where the sets are too many to list, it ends with enough of the largest that every candidate is in one.
#[inline(never)]
fn sets_of_several(candidates: &[ActorId], choice: &TargetChoice, found: &mut dyn FnMut(&[ActorId])) {
    let (largest, mut covered, mut left) =
        (candidates.len().min(choice.maximum as usize), Actors::new(), MAX_TARGET_SETS);
    for size in choice.minimum.max(1) as usize..=largest {
        subsets(candidates, size, &mut Actors::new(), &mut left, &mut |set| {
            for target in set.iter().filter(|_| size == largest) {
                covered.extend((!covered.contains(target)).then_some(*target));
            }
            found(set);
        });
    }
    for index in (0..candidates.len()).filter(|_| left == 0) {
        if !covered.contains(&candidates[index]) {
            let set = &candidates[index.min(candidates.len() - largest)..][..largest];
            covered.extend_from_slice(set);
            found(set);
        }
    }
}

fn subsets(
    candidates: &[ActorId],
    size: usize,
    chosen: &mut Actors,
    left: &mut usize,
    found: &mut impl FnMut(&[ActorId]),
) {
    if size == 0 && *left > 0 {
        *left -= 1;
        return found(chosen);
    }
    for first in 0..(candidates.len() + 1).saturating_sub(size) {
        if *left == 0 {
            return;
        }
        chosen.push(candidates[first]);
        subsets(&candidates[first + 1..], size - 1, chosen, left, found);
        chosen.pop();
    }
}
