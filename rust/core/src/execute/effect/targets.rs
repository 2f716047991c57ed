//! Turns an aim into actors.

use smallvec::SmallVec;

use crate::Magnitude;
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::{CollectionScope, Context};
use crate::random::Purpose;
use crate::rules::*;
use crate::state::{ActorId, Actors};

#[inline(always)]
fn one(actor: ActorId) -> Actors {
    Actors::from_buf_and_len([actor; 8], 1)
}

/// Quicker than `collect`, for a few.
#[inline(always)]
fn all_of(actors: impl Iterator<Item = ActorId>) -> Actors {
    let mut all = Actors::new();
    actors.for_each(|actor| all.push(actor));
    all
}

impl<O: Observer> Executor<'_, O> {
    /// Automatic aims find only the living; the others may give the defeated.
    pub(crate) fn select(&mut self, aim: Aim, context: &Context) -> ExecResult<Actors> {
        let (state, owner) = (self.state(), context.owner);
        Ok(match aim {
            Aim::Owner => one(owner),
            Aim::Hero => one(state.master_of(owner)),
            Aim::Unit => context.this_card.and_then(|card| state.unit_of(card.id)).into_iter().collect(),

            Aim::EventSource => context.event.map_or_else(Actors::new, |event| one(event.source)),
            Aim::EventTarget => context.event.map_or_else(Actors::new, |event| one(event.target)),
            Aim::AllEnemies => all_of(state.living_enemies(owner)),
            Aim::AllAllies => all_of(state.living().filter(|actor| !state.are_enemies(owner, *actor))),
            Aim::FirstEnemy => state.living_enemies(owner).next().map_or_else(Actors::new, one),
            Aim::RandomEnemy | Aim::Ranked { .. } => self.pick_enemy(aim, owner, &[])?.map_or_else(Actors::new, one),
            Aim::SeatOffset(offset) => {
                let (count, position) =
                    (state.living().count() as i64, state.living().position(|actor| actor == owner));
                let found = position.map(|position| (position as i64 + i64::from(offset)).rem_euclid(count) as usize);
                found.and_then(|found| state.living().nth(found)).into_iter().collect()
            }
            // The caller has the selected targets, and asks `query_actors` for those of a query.
            Aim::Selected | Aim::Query { .. } => Actors::new(),
        })
    }

    #[inline(never)]
    pub(crate) fn query_actors(&mut self, query: &ActorQuery, context: &Context) -> ExecResult<Actors> {
        let mut found = self.reader().qualifying_actors(query, context.owner, context)?;
        let count = found.len().min(query.choice.maximum as usize);
        if let Some(formula) = &query.order_by {
            let scope = &CollectionScope::of_query(context, found.len())?;
            let context = &context.in_scope(scope);
            let rank = |(position, actor): (usize, ActorId)| {
                let value = self.reader().evaluate(formula, &Context { candidate: Some(actor), ..*context })?;
                Ok((if query.is_descending { -value } else { value }, position, actor))
            };
            let mut ranked = found.into_iter().enumerate().map(rank).collect::<ExecResult<SmallVec<[_; 8]>>>()?;
            ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            found = ranked.into_iter().map(|(.., actor)| actor).collect();
        }
        if query.is_random {
            self.writer.roll(|dice, streams| dice.draw_to_front(streams, &mut found, count));
        }
        found.truncate(count);
        Ok(found)
    }

    /// One living enemy of `owner` that is not in `except`: by rank if the aim has one, and otherwise at random.
    pub(crate) fn pick_enemy(&mut self, aim: Aim, owner: ActorId, except: &[ActorId]) -> ExecResult<Option<ActorId>> {
        let enemies = all_of(self.state().living_enemies(owner).filter(|enemy| !except.contains(enemy)));
        let Aim::Ranked { resource, highest } = aim else {
            return Ok(
                (!enemies.is_empty()).then(|| enemies[self.writer.roll_below(Purpose::Targeting, enemies.len())])
            );
        };
        let mut best: Option<(ActorId, Magnitude)> = None;
        for actor in enemies {
            let value = self.reader().pool(actor, resource)?.current;
            if best.is_none_or(|(_, best)| if highest { value > best } else { value < best }) {
                best = Some((actor, value));
            }
        }
        Ok(best.map(|(actor, _)| actor))
    }
}
