//! Choices, by re-execution: a command that lacks an answer pauses, and runs again from the start once it has one.

use std::ops::RangeInclusive;

use super::halt::ExecResult;
use super::{Executor, Halt, Observer};
use crate::Name;
use crate::error::{Fault, refuse};
use crate::message::{self, Message};
use crate::query::Answer;
use crate::random::Purpose;
use crate::state::ActorId;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum ChoiceKind {
    /// The candidates are card ids. Offering them in the pile's order shows where they lie.
    Cards {
        in_pile_order: bool,
    },
    #[default]
    Options,
    Targets,
    Number,
    /// Cards that do not exist yet.
    Definitions,
}

/// A question, with the picks made so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choice {
    pub kind: ChoiceKind,
    pub actor: ActorId,
    pub prompt: Option<Name>,
    /// The questions that follow it to other seats may be answered along with it.
    pub is_simultaneous: bool,
    pub candidates: Vec<u32>,
    /// What each candidate stands for, unless they are card instances or numbers.
    pub labels: Vec<Name>,
    pub minimum: usize,
    pub maximum: usize,
    pub picked: Vec<u32>,
}

impl Choice {
    pub(crate) fn offers_card(&self, card: u32) -> bool {
        matches!(self.kind, ChoiceKind::Cards { .. }) && self.candidates.contains(&card)
    }

    pub(crate) fn check_all(mut self, answers: &[Answer]) -> Result<(), Fault> {
        for &answer in answers {
            self.check(answer)?;
            self.picked.extend(if let Answer::Pick(pick) = answer { Some(pick) } else { None });
        }
        Ok(())
    }

    fn check(&self, answer: Answer) -> Result<(), Fault> {
        match answer {
            _ if self.answers().any(|allowed| allowed == answer) => Ok(()),
            Answer::Pick(pick) => refuse!(InvalidChoice, Message::new(message::NOT_A_CANDIDATE).value("pick", pick)),
            Answer::Confirm => {
                refuse!(InvalidChoice, Message::new(message::TOO_FEW_PICKS).value("count", self.minimum))
            }
        }
    }

    /// The answers that are allowed next.
    pub(crate) fn answers(&self) -> impl Iterator<Item = Answer> {
        let unpicked =
            self.candidates.iter().filter(|pick| self.picked.len() < self.maximum && !self.picked.contains(pick));
        unpicked.copied().map(Answer::Pick).chain((self.picked.len() >= self.minimum).then_some(Answer::Confirm))
    }

    /// Each way to finish answering, the fewest picks first, and each set of picks in one order only.
    pub(crate) fn whole_answers(&self) -> impl Iterator<Item = Vec<Answer>> {
        let left: Vec<u32> = self.candidates.iter().copied().filter(|pick| !self.picked.contains(pick)).collect();
        let (count, most) = (left.len(), left.len().min(self.maximum - self.picked.len()));
        let next = move |positions: &Vec<usize>| {
            let size = positions.len();
            match (0..size).rfind(|index| positions[*index] + size - index < count) {
                Some(index) => {
                    Some(positions[..index].iter().copied().chain(positions[index] + 1..).take(size).collect())
                }
                None => (size < most).then(|| (0..=size).collect()),
            }
        };
        let first = (0..self.minimum.saturating_sub(self.picked.len()).min(most)).collect();
        std::iter::successors(Some(first), next).map(move |positions| {
            let needs_confirming = self.maximum > 1 || positions.is_empty();
            let picks = positions.into_iter().map(|position| Answer::Pick(left[position]));
            picks.chain(needs_confirming.then_some(Answer::Confirm)).collect()
        })
    }
}

impl<O: Observer> Executor<'_, O> {
    /// The first of two actors that a seat controls; otherwise the first, which then picks at random.
    pub(crate) fn chooser(&self, first: ActorId, second: ActorId) -> ActorId {
        [first, second].into_iter().find(|actor| self.state().seat_of(*actor).is_some()).unwrap_or(first)
    }

    /// A question with no candidate yet, in the memory of the last one.
    pub(crate) fn new_choice(&mut self, kind: ChoiceKind, actor: ActorId, prompt: Option<&Name>) -> Choice {
        let mut choice = Choice { kind, actor, prompt: prompt.cloned(), ..std::mem::take(&mut self.work.choice) };
        choice.candidates.clear();
        choice.labels.clear();
        choice.picked.clear();
        choice
    }

    /// Asks for so many picks, and leaves the answered question in the workspace. A single pick needs no confirming,
    /// an empty choice is not asked, and an AI picks at random. Nothing is asked in a fight that is already decided.
    pub(crate) fn choose(&mut self, choice: Choice, size: RangeInclusive<usize>) -> ExecResult {
        let (seat, maximum) = (self.state().seat_of(choice.actor), *size.end());
        self.work.choice =
            Choice { minimum: *size.start(), maximum, is_simultaneous: self.frame.asks_at_once, ..choice };
        let Some(seat) = seat else {
            let Choice { candidates, picked, .. } = &mut self.work.choice;
            picked
                .extend((0..maximum).map(|_| candidates.remove(self.writer.roll_below(Purpose::Ai, candidates.len()))));
            return Ok(());
        };
        if self.is_decided() {
            return Ok(());
        }
        // The question is seen as its seat sees it. Once another seat has been asked, the command cannot be taken back.
        let viewer = self.state().head.viewer;
        self.writer.space.knowledge.reveal_if(seat != viewer && maximum > 0);
        self.writer.turn_viewer(seat);
        let choice = &mut self.work.choice;
        while maximum > 0 && !(maximum == 1 && choice.picked.len() == 1) {
            if self.work.known_answers == Some(self.answers_used) {
                let shows_places = choice.kind == ChoiceKind::Cards { in_pile_order: true };
                self.work.steps_at_present = self.work.steps_taken;
                self.writer.reach_present(if shows_places { &choice.candidates } else { &[] });
            }
            let Some(&answer) = self.work.answers.get(self.answers_used) else { return Err(Halt::Paused) };
            self.answers_used += 1;
            choice.check(answer).map_err(Halt::Refused)?;
            match answer {
                Answer::Pick(pick) => choice.picked.push(pick),
                Answer::Confirm => break,
            }
        }
        self.writer.turn_viewer(viewer);
        Ok(())
    }
}
