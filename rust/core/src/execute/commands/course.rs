//! Following a run's course, one leg at a time.

use crate::error::{Fault, fail, refuse};
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::message::{self, Message};
use crate::query::{Listing, Order, Reader, Terms};
use crate::random::Purpose;
use crate::rules::*;
use crate::state::Price;

/// Something that `advance` can do next.
pub(crate) type Opening<'r> = (Option<&'r Way>, &'r Leg);

/// The opening without a way, which keeps a run from being stuck.
const PASS: Opening = (None, &Leg::Pass);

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
            Leg::Action(action) => self
                .check_use(*action, &Terms::default(), &mut Price::new())
                .map(drop)
                .map_err(|refusal| self.refused(refusal)),
            Leg::Pass => Ok(()),
        }
    }

    pub(crate) fn check_advance(&self, option: u32, may_pass: bool) -> Result<Opening<'r>, Fault> {
        self.ensure_between_encounters()?;
        let openings = self.openings();
        match openings.get(option as usize) {
            Some(&(way, leg)) => self.check_leg(leg).map(|()| (way, leg)),
            None if self.state.course(self.rules).is_empty() => fail!(OffCourse, "the run has no `course`"),
            None if self.state.has_finished_course(self.rules) => refuse!(OffCourse, message::COURSE_COMPLETE),
            None if may_pass && option as usize == openings.len() => Ok(PASS),
            None => refuse!(OffCourse, Message::new(message::NO_SUCH_OPTION).value("option", option)),
        }
    }

    pub(crate) fn legal_advances(&self, orders: &mut impl Listing) {
        let open = self.openings().into_iter().zip(0..).filter(|((_, leg), _)| self.check_leg(leg).is_ok());
        open.for_each(|(_, option)| orders.add(Order::Advance(option)));
    }
}

impl<O: Observer> Executor<'_, O> {
    pub(crate) fn follow_course(&mut self, option: u32) -> ExecResult {
        self.writer.leave_field();
        let (way, leg) = self.reader().check_advance(option, true)?;
        if !matches!(leg, Leg::Action(_)) {
            self.take_denial();
        }
        self.writer.close_all_offers();
        self.writer.ensure_preparing(false);
        let (is_entering, is_first) =
            (self.state().progress.journey.leg.is_none(), self.state().progress.journey.is_unbegun());
        if is_entering {
            let rolled = match leg {
                Leg::Fight(all) if all.len() > 1 => self.writer.roll_below(Purpose::Rewards, all.len()),
                _ => 0,
            };
            self.writer.enter_stop(way.map(|_| option), rolled as u32);
        }

        // An action is checked and paid for first, so that what the last stop's end takes away cannot refuse it.
        if let Leg::Action(action) = leg {
            let newest = self.state().head.last_attachment;
            self.use_action(*action, &Terms::default())?;
            self.leave_stop(is_entering && !is_first, newest)?;
        } else {
            self.leave_stop(is_entering && !is_first, u32::MAX)?;
        }
        let Leg::Fight(encounters) = leg else {
            self.writer.finish_leg();
            return Ok(());
        };
        self.writer.fight_on_course();
        self.start_encounter(encounters[self.state().progress.journey.rolled as usize])
    }

    /// Ends the node that the player has come from, sparing attachments after `newest`.
    fn leave_stop(&mut self, has_left: bool, newest: u32) -> ExecResult {
        if !has_left {
            return Ok(());
        }
        self.pass_zone_boundary(EngineBoundary::NodeEnded.id(), None, &[])?;
        self.tick_modifiers(Tick::Node, newest)?;
        self.finish_order()
    }
}
