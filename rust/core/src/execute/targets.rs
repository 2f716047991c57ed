//! Turns an aim into actors.

use smallvec::SmallVec;

use super::{Executor, Observer, Reader, Run, Scene};
use crate::Magnitude;
use crate::error::Fault;
use crate::random::Purpose;
use crate::rules::{ActorQuery, Aim};
use crate::state::{ActorId, Actors};

#[inline(always)]
fn one(actor: ActorId) -> Actors {
    Actors::from_buf_and_len([actor; 8], 1)
}

impl Reader<'_, '_> {
    /// In seat order, with the query's side seen from `viewer`.
    pub(super) fn qualifying_actors(
        &self,
        query: &ActorQuery,
        viewer: ActorId,
        scene: &Scene,
    ) -> Result<Actors, Fault> {
        let mut found = Actors::new();
        for actor in self.state.living().filter(|actor| self.can_target(viewer, &query.choice, *actor)) {
            found.extend(self.holds(&query.condition, &Scene { candidate: Some(actor), ..*scene })?.then_some(actor));
        }
        Ok(found)
    }
}

impl<O: Observer> Executor<'_, O> {
    /// Automatic aims find only the living; the others may give the defeated.
    #[inline]
    pub(super) fn select(&mut self, aim: Aim, scene: &Scene, selected: &[ActorId]) -> Run<Actors> {
        let (state, owner) = (&*self.state, scene.owner);
        Ok(match aim {
            Aim::Owner => one(owner),
            Aim::Selected => Actors::from_slice(selected),
            Aim::EventSource => scene.event.iter().map(|event| event.source).collect(),
            Aim::EventTarget => scene.event.iter().map(|event| event.target).collect(),
            Aim::AllEnemies => state.living_enemies(owner).collect(),
            Aim::AllAllies => state.living().filter(|actor| !state.are_enemies(owner, *actor)).collect(),
            Aim::FirstEnemy => state.living_enemies(owner).next().map_or_else(Actors::new, one),
            Aim::RandomEnemy | Aim::Ranked { .. } => self.pick_enemy(aim, owner, &[])?.into_iter().collect(),
            Aim::SeatOffset(offset) => {
                let (count, own) = (state.living().count() as i64, state.living().position(|actor| actor == owner));
                let seat = own.map(|own| (own as i64 + i64::from(offset)).rem_euclid(count) as usize);
                seat.and_then(|seat| state.living().nth(seat)).into_iter().collect()
            }
            // Its holder asks `query_actors` instead.
            Aim::Query { .. } => Actors::new(),
        })
    }

    #[inline(never)]
    pub(super) fn query_actors(&mut self, query: &ActorQuery, scene: &Scene) -> Run<Actors> {
        let mut found = self.reader().qualifying_actors(query, scene.owner, scene)?;
        let count = found.len().min(query.choice.maximum as usize);
        if let Some(formula) = &query.order_by {
            let rank = |(seat, actor): (usize, ActorId)| {
                let value = self.reader().evaluate(formula, &Scene { candidate: Some(actor), ..*scene })?;
                Ok((if query.is_descending { -value } else { value }, seat, actor))
            };
            let mut ranked = found.into_iter().enumerate().map(rank).collect::<Run<SmallVec<[_; 8]>>>()?;
            ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            found = ranked.into_iter().map(|(.., actor)| actor).collect();
        }
        if query.is_random {
            self.work.dice.draw_to_front(&mut self.state.head.streams, &mut found, count);
        }
        found.truncate(count);
        Ok(found)
    }

    /// One living enemy of `owner` that is not in `except`: by rank if the aim has one, and otherwise at random.
    pub(super) fn pick_enemy(&mut self, aim: Aim, owner: ActorId, except: &[ActorId]) -> Run<Option<ActorId>> {
        let enemies: Actors = self.state.living_enemies(owner).filter(|enemy| !except.contains(enemy)).collect();
        let Aim::Ranked { resource, highest } = aim else {
            let (dice, streams) = (&mut self.work.dice, &mut self.state.head.streams);
            return Ok((!enemies.is_empty()).then(|| enemies[dice.below(streams, Purpose::Targeting, enemies.len())]));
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
