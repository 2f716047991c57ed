//! What lasts through the run: offers, the way along the course, and the game's own data.

use super::Writer;
use crate::execute::Observer;
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{Offer, Outcome};

impl<O: Observer> Writer<'_, O> {
    /// Bars these rewards, which are sorted, from every pool.
    pub(crate) fn exclude(&mut self, rewards: &[Reward]) {
        if !rewards.is_empty() {
            self.state.progress_mut().excluded = rewards.to_vec();
        }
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
            (offer.items[item as usize].is_claimed, offer.picks_left) = (true, offer.picks_left - 1);
            if offer.picks_left == 0 {
                self.close_offer(name);
            }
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

    /// Takes a way through the next stop, or with none passes it. `rolled` picks among its first leg's encounters.
    pub(crate) fn enter_stop(&mut self, way: Option<u32>, rolled: u32) {
        let journey = &mut self.state.progress_mut().journey;
        journey.taken.push(way);
        (journey.leg, journey.rolled) = (Some(0), rolled);
    }

    /// Makes the coming encounter the present leg of the course.
    pub(crate) fn fight_on_course(&mut self) {
        self.state.progress_mut().journey.is_fighting = true;
    }

    /// To be called as an encounter closes.
    #[inline]
    pub(crate) fn settle_course(&mut self, outcome: Outcome) {
        if self.state.progress.journey.is_fighting {
            self.state.progress_mut().journey.is_fighting = false;
            if outcome == Outcome::Victory {
                self.finish_leg();
            }
        }
    }

    pub(crate) fn finish_leg(&mut self) {
        let course = self.state.course(self.rules);
        let journey = &mut self.state.progress_mut().journey;
        let way = journey.next_leg(course).map(|(way, _)| way);
        journey.leg =
            journey.leg.map(|leg| leg + 1).filter(|leg| way.is_some_and(|way| (*leg as usize) < way.legs.len()));
        journey.rolled = 0;
        let (stop, is_done) = (journey.stop(), journey.leg.is_none());
        if is_done {
            self.ensure_preparing(way.is_some_and(|way| way.opens_preparation));
            self.emit(|_| EventKind::CourseAdvanced { stop: stop as u32, is_complete: stop == course.len() });
        }
    }
}
