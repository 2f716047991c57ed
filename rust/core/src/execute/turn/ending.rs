//! How a fight ends.

use crate::definitions::{Boundary, DefeatWhen, EndingOutcome, RegenerationTiming, SimultaneousDefeat};
use crate::execute::halt::ExecResult;
use crate::execute::writer::Origin;
use crate::execute::{Executor, Observer};
use crate::query::Context;
use crate::state::{ActorId, Outcome};

impl<O: Observer> Executor<'_, O> {
    /// Called between actions, never within one, so that a card always finishes.
    #[inline(always)]
    pub(crate) fn decide_outcome(&mut self) -> ExecResult {
        if self.frame.has_field_changed || self.state().head.in_play.has_endings {
            self.consider_outcome()
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn consider_outcome(&mut self) -> ExecResult {
        self.frame.has_field_changed = false;
        let (mut ending, Some(fight)) = (self.frame.ending.take(), self.state().fight()) else { return Ok(()) };
        for (index, (condition, ruled)) in self.rules.encounters[fight.rule].endings.iter().enumerate() {
            let holds = self.reader().evaluate(condition, &Context::of(ActorId::RUN_OWNER)).map_err(|fault| {
                Box::new(fault.at(&format!("encounters.{}.endings[{index}]", self.rules.names.encounters[fight.rule])))
            })?;
            ending = ending.or((holds > 0.0).then_some(*ruled));
        }
        let outcome = self.outcome(ending.map(|ruled| ruled.outcome));
        let ending = ending.filter(|ruled| outcome == Some(ruled.outcome.into()));
        if ending.is_some_and(|ruled| ruled.outcome == EndingOutcome::Defeat) {
            self.writer.defeat_unheard(ActorId::RUN_OWNER);
        }
        if let Some(outcome) = outcome {
            self.writer.set_outcome(outcome, ending.and_then(|ending| ending.name));
        }
        Ok(())
    }

    /// Whether the fight will end with the present action. A condition of defeat may hold for just a moment within one.
    pub(crate) fn is_decided(&self) -> bool {
        let Some(fight) = self.state().fight() else { return false };
        let is_won = self.rules.encounters[fight.rule].endings.iter().any(|(condition, ruled)| {
            let holds =
                || self.reader().evaluate(condition, &Context::of(ActorId::RUN_OWNER)).is_ok_and(|value| value > 0.0);
            ruled.outcome == EndingOutcome::Victory && holds()
        });
        is_won
            || self.frame.ending.is_some()
            || (self.frame.has_field_changed && self.outcome(None).is_some() && !self.awaits_summon())
    }

    fn outcome(&self, ruled: Option<EndingOutcome>) -> Option<Outcome> {
        let (state, mode) = (self.state(), &self.rules.mode);
        let is_opponent = |actor: ActorId| state[actor].side != state.home_side();
        let has_lost = match mode.defeat_when {
            DefeatWhen::PlayerDefeated => !state.is_alive(ActorId::RUN_OWNER),
            DefeatWhen::SideDefeated => state.living().all(is_opponent),
        };
        // A rule decides how a fight ends that the player has survived, even if no enemy is left.
        let has_won = match ruled {
            Some(ruled) if !has_lost => return Some(ruled.into()),
            Some(ruled) => ruled == EndingOutcome::Victory,
            None => {
                let is_solo = state.head.encounter.is_some_and(|fight| self.rules.encounters[fight.rule].is_solo);
                !is_solo && !state.living().any(is_opponent)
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
    pub(crate) fn finish_encounter(&mut self) -> ExecResult {
        if !(self.state().channels.is_empty() && self.state().timers.is_empty()) {
            self.guarded(Origin::default(), |executor| {
                executor.writer.end_tag_timing();
                Ok(())
            })?;
        }
        self.pass_boundary(Boundary::EndEncounter, None)?;
        self.regenerate(ActorId::RUN_OWNER, RegenerationTiming::OutOfCombat, false, &[])?;
        self.put_cards_away()?;
        self.writer.close_fight_offers();
        self.writer.end_encounter();
        Ok(())
    }
}

impl From<EndingOutcome> for Outcome {
    fn from(outcome: EndingOutcome) -> Self {
        match outcome {
            EndingOutcome::Victory => Self::Victory,
            EndingOutcome::Defeat => Self::Defeat,
            EndingOutcome::Draw => Self::Draw,
            EndingOutcome::Escape => Self::Escape,
        }
    }
}
