//! What becomes of the cards as a fight ends. The system's flows put them away, and what those miss goes home.

use super::transfer::Destination;
use super::{Executor, Observer, Origin, Run};
use crate::definitions::ChangeLifetime;
use crate::rules::*;
use crate::state::{ActorId, Card, Pile, Spot};

impl<O: Observer> Executor<'_, O> {
    pub(super) fn put_cards_away(&mut self) -> Run {
        // The turn or round that a card was to last for is over too.
        let is_spent = |card: &Card| {
            !card.outlasts_fight() && card.lifetime != CardLifetime::Until(EngineBoundary::EncounterStarted.id())
        };
        if self.state.piles.iter().flatten().any(is_spent) {
            self.sweep(None, |_, card| is_spent(card))?;
        }
        self.pass_zone_boundary(EngineBoundary::EncounterEnded.id(), None, &[])?;
        self.bring_strays_home()?;
        self.unmark("expired", |_, mark| mark.lifetime != ChangeLifetime::Run);
        self.drop_lost_members();
        self.state.prune_unseen(self.rules);
        Ok(())
    }

    /// Whether the cards come home from a fight. A capacity does not keep them out, unless the step has another place
    /// for those that do not fit.
    #[inline]
    pub(super) fn is_homecoming(&self, destination: &Destination) -> bool {
        self.state.has_finished_fight()
            && self.rules.zones.after_fight[destination.pile.zone] == AfterFight::Home
            && !matches!(destination.overflow, Overflow::Redirect(_))
    }

    fn bring_strays_home(&mut self) -> Run {
        let zones = &self.rules.zones;
        let is_home = |pile: &Pile| {
            zones.after_fight[pile.zone] == AfterFight::Home
                && pile.owner.is_none_or(|owner| owner == ActorId::RUN_OWNER)
        };
        let is_away = |pile: &Pile| !is_home(pile) && zones.after_fight[pile.zone] != AfterFight::Kept;
        if self.state.all_piles(self.rules).filter(is_away).all(|pile| self.state.cards(pile).is_empty()) {
            return Ok(());
        }
        let homes: Vec<Pile> = self.state.all_piles(self.rules).filter(is_home).collect();
        let from_home = self
            .state
            .entry
            .cards
            .iter()
            .filter_map(|(pile, card)| Some((card.id, *homes.iter().find(|home| home.index == *pile as usize)?)));
        let origins: std::collections::BTreeMap<u32, Pile> = from_home.collect();
        homes.into_iter().try_for_each(|home| {
            self.sweep(Some(home), |pile, card| {
                is_away(&pile) && origins.get(&card.id).copied().or_else(|| zones.collects_into(pile)) == Some(home)
            })
        })
    }

    /// Moves the cards that are meant to a pile, or destroys them. A reaction that fails does not bring them back.
    fn sweep(&mut self, to: Option<Pile>, is_meant: impl Fn(Pile, &Card) -> bool) -> Run {
        let mut spots = self.work.spare_spots.pop().unwrap_or_default();
        spots.clear();
        for pile in self.state.all_piles(self.rules) {
            let meant = self.state.cards(pile).iter().enumerate().filter(|(_, card)| is_meant(pile, card));
            spots.extend(meant.map(|(position, _)| Spot { pile, position }));
        }
        let origin = Origin { label: Some(&self.rules.zones.lifetime_label), actor: None };
        self.set_origin(origin);
        (self.flow_step, self.is_effect_move) = (None, false);
        self.transfer(&spots, to.map(|pile| (pile, Default::default())), ActorId::RUN_OWNER, true)?;
        self.work.spare_spots.push(spots);
        self.guarded(origin, |_| Ok(()))
    }
}
