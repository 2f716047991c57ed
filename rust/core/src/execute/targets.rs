//! Turns an aim into actors.

use smallvec::smallvec;

use super::{Executor, Observer, Run, Scene};
use crate::random::Purpose;
use crate::rules::Aim;
use crate::state::{ActorId, Actors};

impl<O: Observer> Executor<'_, O> {
    /// Automatic aims find only the living; the others may give the defeated.
    #[inline]
    pub(super) fn select(&mut self, aim: Aim, scene: &Scene, selected: &[ActorId]) -> Run<Actors> {
        let (state, owner) = (&*self.state, scene.owner);
        Ok(match aim {
            Aim::Owner => smallvec![owner],
            Aim::Selected => Actors::from_slice(selected),
            Aim::EventSource => scene.event.iter().map(|event| event.source).collect(),
            Aim::EventTarget => scene.event.iter().map(|event| event.target).collect(),
            Aim::AllEnemies => state.living_enemies(owner).collect(),
            Aim::AllAllies => state.living().filter(|actor| !state.are_enemies(owner, *actor)).collect(),
            Aim::FirstEnemy => state.living_enemies(owner).take(1).collect(),
            Aim::RandomEnemy | Aim::Ranked { .. } => self.pick_enemy(aim, owner, &[])?.into_iter().collect(),
            Aim::SeatOffset(offset) => {
                let (count, own) = (state.living().count() as i64, state.living().position(|actor| actor == owner));
                let seat = own.map(|own| (own as i64 + i64::from(offset)).rem_euclid(count) as usize);
                seat.and_then(|seat| state.living().nth(seat)).into_iter().collect()
            }
        })
    }

    /// One living enemy of `owner` that is not in `except`: by rank if the aim has one, and otherwise at random.
    pub(super) fn pick_enemy(&mut self, aim: Aim, owner: ActorId, except: &[ActorId]) -> Run<Option<ActorId>> {
        let enemies: Actors = self.state.living_enemies(owner).filter(|enemy| !except.contains(enemy)).collect();
        let Aim::Ranked { resource, highest } = aim else {
            let (dice, streams) = (&mut self.work.dice, &mut self.state.head.streams);
            return Ok((!enemies.is_empty()).then(|| enemies[dice.below(streams, Purpose::Targeting, enemies.len())]));
        };
        let mut best: Option<(ActorId, f32)> = None;
        for actor in enemies {
            let value = self.reader().pool(actor, resource)?.current;
            if best.is_none_or(|(_, best)| if highest { value > best } else { value < best }) {
                best = Some((actor, value));
            }
        }
        Ok(best.map(|(actor, _)| actor))
    }
}
