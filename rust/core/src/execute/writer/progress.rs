//! What lasts through the run: offers, the way along the course, and the game's own data.

use super::Writer;
use crate::execute::Observer;
use crate::query::Opening;
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{Node, Offer, OfferItem, Outcome};
use crate::table::Id;

impl<O: Observer> Writer<'_, O> {
    /// Bars these rewards from every pool.
    pub(crate) fn exclude(&mut self, rewards: &[Reward]) {
        if !rewards.is_empty() {
            let excluded = &mut self.state.progress_mut().excluded;
            excluded.extend(rewards);
            excluded.sort_unstable();
            excluded.dedup();
        }
    }

    /// Notes a draw from a pool with pity.
    pub(crate) fn count_misses(&mut self, pool: PoolId, drawn_rarity: usize) {
        let all = &mut self.state.progress_mut().misses;
        let index = all.iter().position(|(id, _)| *id == pool).unwrap_or_else(|| {
            all.push((pool, [0; 4]));
            all.len() - 1
        });
        all[index].1 =
            std::array::from_fn(
                |rarity| if rarity == drawn_rarity { 0 } else { all[index].1[rarity].saturating_add(1) },
            );
    }

    /// With no value, it removes the key.
    pub(crate) fn set_data(&mut self, key: &str, value: Option<&str>) {
        let data = &mut self.state.progress_mut().data;
        match value {
            Some(value) => data.insert(key.to_owned(), value.into()),
            None => data.remove(key),
        };
        self.emit(|_| EventKind::DataChanged { key: key.into() });
    }

    pub(crate) fn set_preparing(&mut self, open: bool) {
        self.state.head.is_preparing = open;
        self.emit(|_| EventKind::PreparationChanged { open });
    }

    /// As that, but it tells of nothing if nothing changes.
    pub(crate) fn ensure_preparing(&mut self, open: bool) {
        if self.state.head.is_preparing != open {
            self.set_preparing(open);
        }
    }

    pub(crate) fn open_offer(&mut self, offer: Offer) {
        let name = offer.name;
        self.state.progress_mut().offers.push(offer);
        self.emit(|writer| EventKind::OfferOpened { offer: writer.rules.names.offers[name].clone() });
    }

    /// Marks an item as taken, and closes the offer if that was its last pick.
    pub(crate) fn claim_item(&mut self, name: OfferName, item: u32, reward: &Label) {
        let (kind, id) = (reward.kind, reward.id.clone());
        self.emit(|writer| EventKind::OfferClaimed { offer: writer.rules.names.offers[name].clone(), item, kind, id });
        if let Some(offer) = self.state.progress_mut().offers.iter_mut().find(|offer| offer.name == name) {
            offer.items[item as usize].is_claimed = true;
            offer.picks_left -= u32::from(offer.picks_left != u32::MAX);
            if offer.picks_left == 0 {
                self.close_offer(name);
            }
        }
    }

    pub(crate) fn restock(&mut self, name: OfferName, index: u32, item: OfferItem) {
        if let Some(offer) = self.state.progress_mut().offers.iter_mut().find(|offer| offer.name == name) {
            offer.items[index as usize] = item;
        }
        self.emit(|writer| EventKind::OfferRestocked { offer: writer.rules.names.offers[name].clone(), item: index });
    }

    #[inline]
    pub(crate) fn close_fight_offers(&mut self) {
        while let Some(offer) = self.state.progress.offers.iter().find(|offer| offer.is_for_fight) {
            self.close_offer(offer.name);
        }
    }

    pub(crate) fn close_offer(&mut self, name: OfferName) {
        if self.state.offer(name).is_some() {
            self.state.progress_mut().offers.retain(|offer| offer.name != name);
            self.emit(|writer| EventKind::OfferClosed { offer: writer.rules.names.offers[name].clone() });
        }
    }

    #[inline]
    pub(crate) fn close_all_offers(&mut self) {
        while let Some(offer) = self.state.progress.offers.first() {
            self.close_offer(offer.name);
        }
    }

    pub(crate) fn set_maps(&mut self, floors: Vec<Vec<Node>>) {
        if !floors.is_empty() {
            self.state.progress_mut().journey.floors = floors.into();
        }
    }

    /// Puts an opening's legs on the agenda: at a new stop, or in place of the page or the leg that was next.
    pub(crate) fn take_opening(&mut self, opening: &Opening) {
        let journey = &mut self.state.progress_mut().journey;
        if journey.agenda.pop().is_none() {
            journey.taken.push(opening.position);
            journey.free_moves = journey.free_moves.saturating_add(opening.is_free_move.into());
        }
        journey.agenda.extend(opening.way.map_or(std::slice::from_ref(&opening.leg), |way| &way.legs).iter().rev());
    }

    /// Puts what a table has given in its place on the agenda.
    pub(crate) fn take_draw(&mut self, table: TableId, legs: &[Leg]) {
        let journey = &mut self.state.progress_mut().journey;
        journey.agenda.pop();
        journey.agenda.extend(legs.iter().rev());
        journey.drawn.extend((table.index() < self.rules.names.tables.len()).then_some((table, legs[0])));
    }

    /// Makes the coming encounter the present leg of the course.
    pub(crate) fn fight_on_course(&mut self) {
        self.state.progress_mut().journey.is_fighting = true;
    }

    /// To be called as an encounter closes.
    #[inline]
    pub(crate) fn settle_course(&mut self, outcome: Outcome) {
        if self.state.progress.journey.is_fighting {
            let journey = &mut self.state.progress_mut().journey;
            journey.is_fighting = false;
            if outcome == Outcome::Escape {
                journey.agenda.truncate(1);
            }
            if outcome.goes_on() {
                self.finish_leg();
            }
        }
    }

    pub(crate) fn finish_leg(&mut self) {
        let journey = &mut self.state.progress_mut().journey;
        journey.agenda.pop();
        if journey.agenda.is_empty() {
            let (stop, is_complete) = (journey.stop() as u32, self.state.has_finished_course(self.rules));
            self.ensure_preparing(self.state.last_way(self.rules).is_some_and(|way| way.opens_preparation));
            self.emit(|_| EventKind::CourseAdvanced { stop, is_complete });
        }
    }
}
