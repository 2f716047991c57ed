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
        if self.state().head.in_play.has_auras {
            self.settle_auras()?;
        }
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
            let holds = self.reader().evaluate(condition, &Context::of(self.state().leader())).map_err(|fault| {
                Box::new(fault.at(&format!("encounters.{}.endings[{index}]", self.rules.names.encounters[fight.rule])))
            })?;
            ending = ending.or((holds > 0.0).then_some(*ruled));
        }
        let outcome = self.outcome(ending.map(|ruled| ruled.outcome));
        let ending = ending.filter(|ruled| outcome == Some(ruled.outcome.into()));
        if ending.is_some_and(|ruled| ruled.outcome == EndingOutcome::Defeat) {
            let home = self.state().home_side();
            self.writer.defeat_heroes(|hero| hero.side == home);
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
            let holds = || {
                self.reader().evaluate(condition, &Context::of(self.state().leader())).is_ok_and(|value| value > 0.0)
            };
            ruled.outcome == EndingOutcome::Victory && holds()
        });
        is_won
            || self.frame.ending.is_some()
            || (self.frame.has_field_changed && self.outcome(None).is_some() && !self.awaits_summon())
    }

    fn outcome(&self, ruled: Option<EndingOutcome>) -> Option<Outcome> {
        let (state, mode) = (self.state(), &self.rules.mode);
        let is_opponent = |actor: ActorId| state[actor].side != state.home_side();
        // Units fight for someone, and do not fight on alone.
        let standing = || state.living().filter(|actor| !state.is_unit(*actor));
        let has_lost = match mode.defeat_when {
            DefeatWhen::PlayerDefeated => !state.is_alive(state.leader()),
            DefeatWhen::SideDefeated => standing().all(is_opponent),
        };
        if has_lost && ruled.is_none() && self.are_heroes_at_odds() {
            return None;
        }
        // A rule decides how a fight ends that the player has survived, even if no enemy is left.
        let has_won = match ruled {
            Some(ruled) if !has_lost => return Some(ruled.into()),
            Some(ruled) => ruled == EndingOutcome::Victory,
            None => {
                let is_solo = state.head.encounter.is_some_and(|fight| self.rules.encounters[fight.rule].is_solo);
                (!is_solo || state.heroes().any(is_opponent)) && !standing().any(is_opponent)
            }
        };
        match (has_won, has_lost, mode.simultaneous_defeat) {
            (false, false, _) => None,
            (true, false, _) | (true, true, SimultaneousDefeat::Victory) => Some(Outcome::Victory),
            (false, true, _) | (true, true, SimultaneousDefeat::Defeat) => Some(Outcome::Defeat),
            (true, true, SimultaneousDefeat::Draw) => Some(Outcome::Draw),
        }
    }

    /// Whether the heroes who stand are on several sides.
    fn are_heroes_at_odds(&self) -> bool {
        let state = self.state();
        let mut sides = state.heroes().filter(|hero| state.is_alive(*hero)).map(|hero| state[hero].side);
        sides.next().is_some_and(|first| sides.any(|side| side != first))
    }

    /// The seat's heroes fall. If that is the last of the leader's side, no ally fights on.
    pub(crate) fn concede(&mut self, seat: crate::state::SeatId) {
        self.writer.defeat_heroes(|hero| hero.seat == seat);
        self.frame.has_field_changed = true;
        if !self.state().is_alive(self.state().leader()) && !self.are_heroes_at_odds() {
            self.writer.set_outcome(Outcome::Defeat, None);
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
        self.state()
            .heroes()
            .try_for_each(|hero| self.regenerate(hero, RegenerationTiming::OutOfCombat, false, &[]))?;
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
