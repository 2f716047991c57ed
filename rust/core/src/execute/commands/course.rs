//! Following a run's course, one leg at a time.

use smallvec::SmallVec;

use crate::error::Fault;
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::{Context, Terms};
use crate::random::Purpose;
use crate::rules::*;

impl<'a, O: Observer> Executor<'a, O> {
    pub(crate) fn follow_course(&mut self, option: u32) -> ExecResult {
        self.writer.leave_field();
        let opening = self.reader().check_advance(option, true)?;
        self.writer.close_all_offers();
        self.writer.ensure_preparing(false);
        let journey = &self.state().progress.journey;
        let has_left = journey.agenda.is_empty() && !journey.taken.is_empty();
        self.writer.take_opening(&opening);
        let leg = self.roll_tables()?;

        // An action is checked and paid for first, so that what the last stop's end takes away cannot refuse it.
        if let Leg::Action(action) = leg {
            let newest = self.state().head.last_attachment;
            self.use_action(action, &Terms::default())?;
            self.leave_stop(has_left, newest)?;
        } else {
            self.take_denial();
            self.leave_stop(has_left, u32::MAX)?;
        }
        match leg {
            Leg::Fight(encounter) => {
                self.writer.fight_on_course();
                self.start_encounter(encounter)
            }
            Leg::Page(_) => Ok(()),
            Leg::Action(_) | Leg::Table(_) | Leg::Pass => {
                self.writer.finish_leg();
                self.roll_outcome()
            }
        }
    }

    /// An option of a story turns out one way or another in the command that takes it.
    fn roll_outcome(&mut self) -> ExecResult {
        if matches!(self.state().progress.journey.agenda.last(), Some(Leg::Table(_))) {
            if let (Leg::Action(action), true) =
                (self.roll_tables()?, self.state().is_alive(self.state().acting_hero()))
            {
                self.use_action(action, &Terms::default())?;
            }
            self.writer.finish_leg();
        }
        Ok(())
    }

    /// Rolls until the next leg is no table, and gives that leg.
    fn roll_tables(&mut self) -> Result<Leg, Fault> {
        loop {
            match self.state().progress.journey.agenda.last().copied().unwrap_or(Leg::Pass) {
                Leg::Table(table) => {
                    let legs = self.draw_entry(table)?.map_or(&[Leg::Pass][..], |entry| &entry.legs);
                    self.writer.take_draw(table, legs);
                }
                leg => return Ok(leg),
            }
        }
    }

    /// None if no entry can be drawn.
    fn draw_entry(&mut self, id: TableId) -> Result<Option<&'a TableEntry>, Fault> {
        let (table, reader, context) =
            (&self.rules.courses.tables[id], self.reader(), &Context::of(self.state().acting_hero()));
        let drawn = &self.state().progress.journey.drawn;
        let own = || drawn.iter().rev().filter(|(table, _)| *table == id).map(|(_, leg)| *leg);
        // How much too soon it would come again.
        let haste = |leg: Leg| match leg {
            Leg::Fight(_) => {
                own().position(|own| own == leg).map_or(0, |ago| table.no_repeat_within.saturating_sub(ago))
            }
            Leg::Page(_) => drawn.iter().filter(|(_, other)| *other == leg).count(),
            Leg::Table(_) | Leg::Action(_) | Leg::Pass => 0,
        };
        let mut open = SmallVec::<[(&TableEntry, f64, usize); 16]>::new();
        let opening = if own().count() < table.opening_draws { &table.opening_entries[..] } else { &[] };
        for entries in [opening, &table.entries] {
            reader.count_work(|| entries.len());
            for entry in entries {
                let is_refused = matches!(entry.legs[0], Leg::Action(_)) && reader.check_leg(entry.legs[0]).is_err();
                if !is_refused && reader.holds(&entry.condition, context)? {
                    open.push((entry, reader.weight(&entry.weight, context)?, haste(entry.legs[0])));
                }
            }
            open.retain(|(_, weight, _)| *weight > 0.0);
            if !open.is_empty() {
                break;
            }
        }
        let Some(least) = open.iter().map(|(.., haste)| *haste).min() else { return Ok(None) };
        open.retain(|(.., haste)| *haste == least);
        let weights: SmallVec<[f64; 16]> = open.iter().map(|(_, weight, _)| *weight).collect();
        Ok(Some(open[self.writer.roll(|dice, streams| dice.weighted(streams, Purpose::Rewards, &weights))].0))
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
