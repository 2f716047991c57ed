//! Where the player can go next on its course.

mod layout;

use super::{Listing, Order, Reader, Terms};
use crate::Magnitude;
use crate::error::{Fault, fail, refuse};
use crate::message::{self, Message};
use crate::rules::*;
use crate::state::Price;

/// Something that `advance` can do next.
#[derive(Clone, Copy)]
pub(crate) struct Opening<'r> {
    pub leg: Leg,
    /// The way that it begins, through a stop or on from a page.
    pub way: Option<&'r Way>,
    /// That way's position in the stop that it enters.
    pub position: Option<u32>,
    /// No edge leads there, so it takes one of the player's free moves.
    pub is_free_move: bool,
}

impl<'r> Opening<'r> {
    /// The one that keeps a run from being stuck.
    pub(crate) const PASS: Self = Self::of(Leg::Pass);

    const fn of(leg: Leg) -> Self {
        Self { leg, way: None, position: None, is_free_move: false }
    }

    pub(crate) fn along(way: &'r Way) -> Self {
        Self { way: Some(way), ..Self::of(way.legs[0]) }
    }
}

impl<'r> Reader<'r, '_> {
    /// What `advance` numbers. The pass, if the engine allows it, comes after these.
    pub(crate) fn openings(&self) -> Vec<Opening<'r>> {
        let journey = &self.state.progress.journey;
        match journey.agenda.last() {
            _ if self.state.fight().is_some() => Vec::new(),
            Some(Leg::Page(page)) => self.rules.courses.pages[*page].options.iter().map(Opening::along).collect(),
            Some(leg) => vec![Opening::of(*leg)],
            None => {
                let (reachable, can_stray) = (self.state.reachable(self.rules), self.free_moves_left() > 0);
                let ways = self.state.ways(self.rules, journey.stop()).zip(0..).map(|((way, _), position)| Opening {
                    position: Some(position),
                    is_free_move: !reachable.has(position as usize),
                    ..Opening::along(way)
                });
                ways.filter(|opening| can_stray || !opening.is_free_move).collect()
            }
        }
    }

    /// A rule that fails gives none, so that it cannot hold up the run.
    pub(crate) fn free_moves_left(&self) -> u32 {
        let given = self.rule_count((RuleKey::FreeMoves, self.state.leader()), 0, None);
        given.unwrap_or(0).saturating_sub(self.state.progress.journey.free_moves)
    }

    pub(crate) fn faces_fight(&self) -> bool {
        self.openings().iter().any(|opening| self.rules.courses.may_fight(opening.leg))
    }

    pub(crate) fn check_leg(&self, leg: Leg) -> Result<(), Fault> {
        self.ensure_between_encounters()?;
        match leg {
            Leg::Action(action) => self
                .check_use(action, &Terms::default(), &mut Price::new())
                .map(drop)
                .map_err(|refusal| self.refused(refusal)),
            _ if self.rules.courses.may_fight(leg) => self.check_start(),
            _ => Ok(()),
        }
    }

    pub(crate) fn check_advance(&self, option: u32, may_pass: bool) -> Result<Opening<'r>, Fault> {
        self.ensure_between_encounters()?;
        let openings = self.openings();
        match openings.get(option as usize) {
            Some(opening) => self.check_leg(opening.leg).map(|()| *opening),
            None if self.state.course(self.rules).is_empty() => fail!(OffCourse, "the run has no `course`"),
            None if self.state.has_finished_course(self.rules) => refuse!(OffCourse, message::COURSE_COMPLETE),
            None if may_pass && option > 0 && option as usize == openings.len() => Ok(Opening::PASS),
            None => refuse!(OffCourse, Message::new(message::NO_SUCH_OPTION).value("option", option)),
        }
    }

    pub(crate) fn legal_advances(&self, orders: &mut impl Listing) {
        let open = self.openings().into_iter().zip(0..).filter(|(opening, _)| self.check_leg(opening.leg).is_ok());
        open.for_each(|(_, option)| orders.add(Order::Advance(option)));
    }

    #[inline(never)]
    pub(super) fn course_value(&self, value: CourseValue) -> Magnitude {
        let (rules, state) = (self.rules, self.state);
        let entered = state.progress.journey.taken.len();
        let last = entered.checked_sub(1).and_then(|stop| state.course(rules).get(stop));
        match value {
            CourseValue::Stop => entered.into(),
            CourseValue::Act => last.map_or(0, |stop| stop.act + 1).into(),
            CourseValue::Floor => last.map_or(0, |stop| stop.floor + 1).into(),
            CourseValue::Difficulty => state.difficulty(rules).into(),
            CourseValue::IsWon => (state.has_finished_course(rules) && state.is_alive(self.state.leader())).into(),
            CourseValue::CanEscape => state.can_escape(rules).into(),
        }
    }
}
