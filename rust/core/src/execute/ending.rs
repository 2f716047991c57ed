//! How a fight ends.

use super::{Executor, Observer, Origin, Run, Scene};
use crate::definitions::{Boundary, DefeatWhen, EndingOutcome, RegenerationTiming, SimultaneousDefeat};
use crate::record::EventKind;
use crate::state::{ActorId, Encounter, Life, Outcome};

impl<O: Observer> Executor<'_, O> {
    /// Called between actions, never within one, so that a card always finishes.
    #[inline(always)]
    pub(super) fn decide_outcome(&mut self) -> Run {
        if self.has_field_changed || self.rules.has_endings { self.consider_outcome() } else { Ok(()) }
    }

    #[inline(never)]
    fn consider_outcome(&mut self) -> Run {
        self.has_field_changed = false;
        let (mut ending, Some(fight)) = (self.ending.take(), self.state.fight()) else { return Ok(()) };
        for (index, (condition, own)) in self.rules.encounters[fight.rule].endings.iter().enumerate() {
            let holds = self.reader().evaluate(condition, &Scene::of(ActorId::RUN_OWNER)).map_err(|fault| {
                Box::new(fault.at(&format!("encounters.{}.endings[{index}]", self.rules.names.encounters[fight.rule])))
            })?;
            ending = ending.or((holds > 0.0).then_some(*own));
        }
        let outcome = self.outcome(ending.map(|own| own.outcome));
        let ending = ending.filter(|own| outcome == Some(own.outcome.into()));
        if ending.is_some_and(|own| own.outcome == EndingOutcome::Defeat) {
            self.fell_player();
        }
        if let Some(fight) = &mut self.state.head.encounter {
            (fight.outcome, fight.ending) = (outcome, ending.and_then(|own| own.name));
        }
        Ok(())
    }

    /// Whether the fight will end with the present action. A condition of defeat may hold for just a moment within one.
    pub(super) fn is_decided(&self) -> bool {
        let Some(fight) = self.state.fight() else { return false };
        let is_won = self.rules.encounters[fight.rule].endings.iter().any(|(condition, own)| {
            let holds =
                || self.reader().evaluate(condition, &Scene::of(ActorId::RUN_OWNER)).is_ok_and(|value| value > 0.0);
            own.outcome == EndingOutcome::Victory && holds()
        });
        is_won
            || self.ending.is_some()
            || (self.has_field_changed && self.outcome(None).is_some() && !self.awaits_summon())
    }

    pub(super) fn fell_player(&mut self) {
        if self.state.is_alive(ActorId::RUN_OWNER) {
            self.state[ActorId::RUN_OWNER].life = Life::Defeated;
            self.emit(|executor| EventKind::ActorDefeated { actor: executor.name(ActorId::RUN_OWNER) });
        }
    }

    fn outcome(&self, ruled: Option<EndingOutcome>) -> Option<Outcome> {
        let (state, mode) = (&*self.state, &self.rules.mode);
        let has_lost = match mode.defeat_when {
            DefeatWhen::PlayerDefeated => !state.is_alive(ActorId::RUN_OWNER),
            DefeatWhen::SideDefeated => state.living().all(|actor| state.are_enemies(ActorId::RUN_OWNER, actor)),
        };
        // A rule decides how a fight ends that the player has survived, even if no enemy is left.
        let has_won = match ruled {
            Some(ruled) if !has_lost => return Some(ruled.into()),
            Some(ruled) => ruled == EndingOutcome::Victory,
            None => {
                let is_solo = state.head.encounter.is_some_and(|own| self.rules.encounters[own.rule].is_solo);
                !is_solo && state.living_enemies(ActorId::RUN_OWNER).next().is_none()
            }
        };
        match (has_won, has_lost, mode.simultaneous_defeat) {
            (false, false, _) => None,
            (true, false, _) | (true, true, SimultaneousDefeat::Victory) => Some(Outcome::Victory),
            (false, true, _) | (true, true, SimultaneousDefeat::Defeat) => Some(Outcome::Defeat),
            (true, true, SimultaneousDefeat::Draw) => Some(Outcome::Draw),
        }
    }

    /// Winds up an encounter that this command decided.
    pub(super) fn finish_encounter(&mut self) -> Run {
        if !(self.state.channels.is_empty() && self.state.timers.is_empty()) {
            self.guarded(Origin::default(), Self::end_tag_timing)?;
        }
        self.pass_boundary(Boundary::EndEncounter, None)?;
        self.regenerate(ActorId::RUN_OWNER, RegenerationTiming::OutOfCombat, false, &[])?;
        self.put_cards_away()?;
        self.leave_encounter();
        Ok(())
    }

    /// The part of that which a retry has too.
    pub(super) fn leave_encounter(&mut self) {
        let Some(Encounter { rule, outcome: Some(outcome), ending, .. }) = self.state.head.encounter else { return };
        self.settle_course(outcome);
        self.emit(|executor| EventKind::EncounterEnded {
            encounter: executor.rules.names.encounters[rule].clone(),
            outcome,
            ending: ending.map(|id| executor.rules.names.endings[id].clone()),
        });
    }
}

impl From<EndingOutcome> for Outcome {
    fn from(outcome: EndingOutcome) -> Self {
        match outcome {
            EndingOutcome::Victory => Self::Victory,
            EndingOutcome::Defeat => Self::Defeat,
            EndingOutcome::Draw => Self::Draw,
        }
    }
}
