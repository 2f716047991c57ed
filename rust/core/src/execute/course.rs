//! Following a run's course, one leg at a time.

use super::{Executor, Observer, Order, Reader, Run, Terms};
use crate::error::{Fault, fail};
use crate::random::Purpose;
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{Outcome, Price};

/// Something that `advance` can do next.
pub(crate) type Opening<'r> = (Option<&'r Way>, &'r Leg);

/// The opening without a way, which keeps a run from being stuck.
const PASS: Opening = (None, &Leg::Pass);

fn usual_terms() -> Terms {
    Terms { option: 0, targets: Default::default() }
}

impl<'r> Reader<'r, '_> {
    /// What `advance` numbers. The pass, if the engine allows it, comes after these.
    pub(crate) fn openings(&self) -> Vec<Opening<'r>> {
        let (course, journey) = (self.state.course(self.rules), &self.state.progress.journey);
        let Some(stop) = course.get(journey.stop()).filter(|_| self.state.fight().is_none()) else { return Vec::new() };
        match journey.next_leg(course) {
            Some((way, leg)) => vec![(Some(way), leg)],
            None => stop.ways.iter().map(|way| (Some(way), &way.legs[0])).collect(),
        }
    }

    pub(crate) fn check_leg(&self, leg: &Leg) -> Result<(), Fault> {
        self.ensure_between_encounters()?;
        match leg {
            Leg::Fight(_) => self.check_start(),
            Leg::Action(action) => {
                self.check_use(*action, &usual_terms(), &mut Price::new()).map(drop).map_err(|own| self.refused(own))
            }
            Leg::Pass => Ok(()),
        }
    }

    pub(super) fn check_advance(&self, option: u32, may_pass: bool) -> Result<Opening<'r>, Fault> {
        self.ensure_between_encounters()?;
        let openings = self.openings();
        match openings.get(option as usize) {
            Some(&(way, leg)) => self.check_leg(leg).map(|()| (way, leg)),
            None if self.state.course(self.rules).is_empty() => fail!(OffCourse, "the run has no `course`"),
            None if self.state.has_finished_course(self.rules) => fail!(OffCourse, "the course is complete"),
            None if may_pass && option as usize == openings.len() => Ok(PASS),
            None => fail!(OffCourse, "the course has no option {option} here"),
        }
    }

    pub(super) fn legal_advances(&self, orders: &mut Vec<Order>) {
        let open = self.openings().into_iter().zip(0..).filter(|((_, leg), _)| self.check_leg(leg).is_ok());
        orders.extend(open.map(|(_, option)| Order::Advance(option)));
    }
}

impl<O: Observer> Executor<'_, O> {
    pub(super) fn follow_course(&mut self, option: u32) -> Run {
        self.leave_field();
        let (way, leg) = self.reader().check_advance(option, true)?;
        if !matches!(leg, Leg::Action(_)) {
            self.work.take_denial();
        }
        self.close_all_offers();
        self.set_preparing(false);
        let (is_entering, is_first) =
            (self.state.progress.journey.leg.is_none(), self.state.progress.journey.is_unbegun());
        if is_entering {
            let rolled = match leg {
                Leg::Fight(all) if all.len() > 1 => {
                    self.work.dice.below(&mut self.state.head.streams, Purpose::Rewards, all.len())
                }
                _ => 0,
            };
            let journey = &mut self.state.progress_mut().journey;
            journey.taken.push(way.map(|_| option));
            (journey.leg, journey.rolled) = (Some(0), rolled as u32);
        }
        // An action is checked and paid for first, so that what the last stop's end takes away cannot refuse it.
        if let Leg::Action(action) = leg {
            let newest = self.state.head.last_attachment;
            self.use_action(*action, &usual_terms())?;
            self.leave_stop(is_entering && !is_first, newest)?;
        } else {
            self.leave_stop(is_entering && !is_first, u32::MAX)?;
        }
        let Leg::Fight(encounters) = leg else {
            self.finish_leg();
            return Ok(());
        };
        let journey = &mut self.state.progress_mut().journey;
        journey.is_fighting = true;
        let encounter = encounters[journey.rolled as usize];
        self.start_encounter(encounter)
    }

    /// Ends the node that the player has come from, sparing attachments after `newest`.
    fn leave_stop(&mut self, has_left: bool, newest: u32) -> Run {
        if !has_left {
            return Ok(());
        }
        self.pass_zone_boundary(EngineBoundary::NodeEnded.id(), None, &[])?;
        self.tick_modifiers(Tick::Node, newest)?;
        self.finish_order()
    }

    /// To be called as an encounter closes.
    #[inline]
    pub(super) fn settle_course(&mut self, outcome: Outcome) {
        if self.state.progress.journey.is_fighting {
            self.state.progress_mut().journey.is_fighting = false;
            if outcome == Outcome::Victory {
                self.finish_leg();
            }
        }
    }

    fn finish_leg(&mut self) {
        let course = self.state.course(self.rules);
        let journey = &mut self.state.progress_mut().journey;
        let way = journey.next_leg(course).map(|(way, _)| way);
        journey.leg =
            journey.leg.map(|leg| leg + 1).filter(|leg| way.is_some_and(|way| (*leg as usize) < way.legs.len()));
        journey.rolled = 0;
        let (stop, is_done) = (journey.stop(), journey.leg.is_none());
        if is_done {
            self.set_preparing(way.is_some_and(|way| way.opens_preparation));
            self.emit(|_| EventKind::CourseAdvanced { stop: stop as u32, is_complete: stop == course.len() });
        }
    }

    fn set_preparing(&mut self, open: bool) {
        if std::mem::replace(&mut self.state.head.is_preparing, open) != open {
            self.emit(|_| EventKind::PreparationChanged { open });
        }
    }
}
