//! Orders, which are commands with their ids resolved, and where each one goes.

use serde::Serialize;
use smallvec::SmallVec;

use super::{Answer, Executor, Observer, Run, RunOrder};
use crate::error::fail;
use crate::record::EventKind;
use crate::rules::{ActionId, EncounterId, Moment, Tick};
use crate::state::ActorId;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Play {
    pub card: u32,
    pub terms: Terms,
}

/// How a card or an action is paid for and aimed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Terms {
    /// An index into its cost options.
    pub option: u32,
    pub targets: SmallVec<[ActorId; 4]>,
}

/// A command, with its ids resolved.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) enum Order {
    StartEncounter(EncounterId),
    Play(Play),
    Use(ActionId, Terms),
    EndTurn,
    Run(Box<RunOrder>),
    Answer(Answer),
    /// Several answers as one transaction.
    Answers(Vec<Answer>),
    Cancel,
    /// Takes one of the course's openings.
    Advance(u32),
    /// Starts the run. It is no command, but it can ask questions as one does.
    Start(std::sync::Arc<super::Setup>),
}

impl Order {
    /// As `clone`, with the usual orders spelt out.
    #[inline(always)]
    pub(super) fn copied(&self) -> Self {
        match self {
            Self::Play(Play { card, terms }) => {
                Self::Play(Play { card: *card, terms: Terms::new(terms.option, &terms.targets) })
            }
            Self::EndTurn => Self::EndTurn,
            other => other.clone(),
        }
    }

    /// What it says to a pending choice, if it is meant for one.
    #[inline]
    pub(super) fn answers(&self) -> Option<&[Answer]> {
        match self {
            Self::Answer(answer) => Some(std::slice::from_ref(answer)),
            Self::Answers(answers) => Some(answers),
            Self::Cancel => Some(&[]),
            _ => None,
        }
    }
}

impl<O: Observer> Executor<'_, O> {
    #[inline]
    pub(super) fn run_order(&mut self, order: &Order) -> Run {
        let newest = self.state.head.last_attachment;
        let is_fighting = self.state.fight().is_some() || matches!(order, Order::StartEncounter(_) | Order::Advance(_));
        self.is_in_turn = self.state.fight().is_some();
        self.is_turn_open = self.is_in_turn;
        if self.work.known_answers.is_none() {
            self.reach_present(&[]);
        }
        match order {
            Order::Start(setup) => return self.start_run(setup),
            Order::StartEncounter(encounter) => self.start_encounter(*encounter)?,
            Order::Advance(option) => self.follow_course(*option)?,
            Order::Play(play) => self.play_card(play)?,
            Order::Use(action, terms) => self.use_action(*action, terms)?,
            Order::EndTurn => self.end_turn()?,
            Order::Run(order) => self.carry_out(order)?,
            Order::Cancel => {
                self.emit(|_| EventKind::StateReset);
                return Ok(());
            }
            Order::Answer(_) | Order::Answers(_) => fail!(NoChoicePending, "nothing is waiting for an answer"),
        }
        if self.state.head.moments.contains(Moment::Command) && !matches!(order, Order::Run(_)) {
            self.tick_modifiers(Tick::Command, newest)?;
            self.end_turn_if_over()?;
        }
        if is_fighting && self.state.has_finished_fight() {
            self.finish_encounter()?;
        }
        self.state.head.commands = self.state.head.commands.saturating_add(1);
        Ok(())
    }
}
