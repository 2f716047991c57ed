//! What becomes of the cards as a fight ends. The system's flows put them away, and what those miss goes home.

use smallvec::SmallVec;

use crate::definitions::ChangeLifetime;
use crate::execute::halt::ExecResult;
use crate::execute::writer::Origin;
use crate::execute::{Executor, Observer};
use crate::rules::*;
use crate::state::{Card, Pile, ValueKey};

impl<O: Observer> Executor<'_, O> {
    pub(crate) fn put_cards_away(&mut self) -> ExecResult {
        // The turn or round that a card was to last for is over too.
        let is_spent = |card: &Card| {
            !card.outlasts_fight() && card.lifetime != CardLifetime::Until(EngineBoundary::EncounterStarted.id())
        };
        if self.state().piles.iter().flatten().any(is_spent) {
            self.sweep_and_react(None, |_, card| is_spent(card))?;
        }
        self.pass_zone_boundary(EngineBoundary::EncounterEnded.id(), None, &[])?;
        self.bring_strays_home()?;
        self.writer.undo_edits("expired", |_, edit| edit.lifetime != ChangeLifetime::Run);
        // Stats go back with the rest of the field, once the fight is no longer on view.
        self.writer.expire_values(|_, change| {
            change.lifetime != ChangeLifetime::Run && !matches!(change.key, ValueKey::Stat(..))
        });
        self.writer.drop_lost_members();
        self.writer.prune_unseen();
        Ok(())
    }

    /// Whether the cards come home from a fight. A capacity does not keep them out, unless the step has another place
    /// for those that do not fit.
    #[inline]
    pub(crate) fn is_homecoming(&self, to: Pile, overflow: Overflow) -> bool {
        self.state().has_finished_fight()
            && self.rules.zones.after_fight[to.zone] == AfterFight::Home
            && overflow.flow().is_none()
    }

    fn bring_strays_home(&mut self) -> ExecResult {
        let zones = &self.rules.zones;
        let is_home = |state: &crate::state::State, pile: &Pile| {
            zones.after_fight[pile.zone] == AfterFight::Home && pile.owner.is_none_or(|owner| state.is_hero(owner))
        };
        let is_away = |state: &crate::state::State, pile: &Pile| {
            !is_home(state, pile) && zones.after_fight[pile.zone] != AfterFight::Kept
        };
        if self
            .state()
            .all_piles(self.rules)
            .filter(|pile| is_away(self.state(), pile))
            .all(|pile| self.state().cards(pile).is_empty())
        {
            return Ok(());
        }
        let homes: SmallVec<[Pile; 4]> =
            self.state().all_piles(self.rules).filter(|pile| is_home(self.state(), pile)).collect();
        let from_home = self
            .state()
            .entry
            .cards
            .iter()
            .filter_map(|(pile, card)| Some((card.id, *homes.iter().find(|home| home.index == *pile as usize)?)));
        let origins: std::collections::BTreeMap<u32, Pile> = from_home.collect();
        homes.into_iter().try_for_each(|home| {
            let state = self.state();
            let collected: SmallVec<[Pile; 8]> =
                state.all_piles(self.rules).filter(|pile| state.collects_into(zones, *pile) == Some(home)).collect();
            let stays: SmallVec<[Pile; 8]> = state.all_piles(self.rules).filter(|pile| !is_away(state, pile)).collect();
            self.sweep_and_react(Some(home), |pile, card| {
                !stays.contains(&pile)
                    && origins.get(&card.id).map_or(collected.contains(&pile), |origin| *origin == home)
            })
        })
    }

    /// A reaction that fails does not bring the cards back.
    fn sweep_and_react(&mut self, to: Option<Pile>, is_meant: impl Fn(Pile, &Card) -> bool) -> ExecResult {
        let origin = Origin { label: Some(&self.rules.zones.lifetime_label), ..Origin::default() };
        self.writer.set_origin(origin);
        self.sweep(to, is_meant)?;
        self.react_guarded(origin)
    }
}
