//! What each order does.

mod ability;
mod action;
mod channel;
mod course;
mod offer;
mod payment;
mod play;
mod run;
mod selection;
mod start;
mod worth;

pub(crate) use action::Performance;

use cardwright_tags::TagMask;

use crate::definitions::On;
use crate::error::refuse;
use crate::execute::halt::ExecResult;
use crate::execute::writer::Origin;
use crate::execute::{Executor, Observer};
use crate::message;
use crate::query::{Occurrence, Order};
use crate::record::EventKind;
use crate::rules::*;

impl<O: Observer> Executor<'_, O> {
    #[inline]
    pub(crate) fn run_order(&mut self, order: &Order) -> ExecResult {
        let newest = self.state().head.last_attachment;
        let is_fighting =
            self.state().fight().is_some() || matches!(order, Order::StartEncounter(_) | Order::Advance(_));
        self.frame.is_in_turn = self.state().fight().is_some();
        self.frame.is_turn_open = self.frame.is_in_turn;
        if self.work.known_answers.is_none() {
            self.writer.reach_present(&[]);
        }
        self.writer.retire_fallen(true);
        match order {
            Order::Start(setup) => return self.start_run(setup),
            Order::StartEncounter(encounter) => self.start_encounter(*encounter)?,
            Order::Advance(option) => self.follow_course(*option)?,
            Order::Play(play) => self.play_card(play)?,
            Order::Use(action, terms) => self.use_action(*action, terms)?,
            Order::EndTurn => {
                self.reader().check_end_of_turn().map_err(|refusal| self.refuse(refusal))?;
                self.end_turn()?;
            }
            Order::Run(order) => self.carry_out(order)?,
            Order::Cancel => {
                self.writer.emit(|_| EventKind::StateReset);
                return Ok(());
            }
            Order::Answer(_) | Order::Answers(_) => refuse!(NoChoicePending, message::NO_CHOICE_PENDING),
        }
        if self.state().is_hooked(Hooks::COMMAND) && !matches!(order, Order::Run(_)) {
            self.tick_modifiers(Tick::Command, newest)?;
            self.end_turn_if_over()?;
        }
        if self.state().is_hooked(Hooks::IDLE) && order.can_move_play_on() {
            self.pass_idle()?;
        }
        if is_fighting && self.state().has_finished_fight() {
            self.finish_encounter()?;
        }
        self.writer.count_command();
        Ok(())
    }

    /// Runs the triggers that wait for nothing to be left to resolve. If they end the turn, the next one has its own.
    #[inline(never)]
    fn pass_idle(&mut self) -> ExecResult {
        while let Some(actor) = self.state().fight().map(|fight| fight.active) {
            self.writer.raise(On::Idle, actor, &Occurrence::between(actor, actor), &TagMask::default());
            let reactions = self.take_reactions();
            self.run_each_alone(reactions)?;
            if !self.frame.is_turn_over && self.state().is_alive(actor) {
                break;
            }
            self.end_turn_if_over()?;
        }
        Ok(())
    }

    /// Winds up something that the player ordered.
    #[inline(always)]
    pub(crate) fn finish_order(&mut self) -> ExecResult {
        self.react(0)?;
        self.writer.set_origin(Origin::default());
        self.decide_outcome()?;
        self.end_turn_if_over()
    }
}
