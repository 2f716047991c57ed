//! Choices, by re-execution: a command that lacks an answer stops, and runs again from the start once it has one.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::{Executor, Observer, Run, Stop};
use crate::Name;
use crate::error::{Fault, fail};
use crate::state::ActorId;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Answer {
    Pick(u32),
    Confirm,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ChoiceKind {
    /// The candidates are card ids. Offering them in the pile's order shows where they lie.
    Cards {
        in_pile_order: bool,
    },
    Options,
    Targets,
    Number,
    /// Cards that do not exist yet.
    Definitions,
}

/// A question, with the picks made so far.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub kind: ChoiceKind,
    pub actor: ActorId,
    pub prompt: Option<Name>,
    pub candidates: Vec<u32>,
    /// What each candidate stands for, unless they are card instances.
    pub labels: Vec<Name>,
    pub minimum: usize,
    pub maximum: usize,
    pub picked: Vec<u32>,
}

impl Choice {
    pub(super) fn new(
        kind: ChoiceKind,
        actor: ActorId,
        prompt: Option<Name>,
        candidates: Vec<u32>,
        size: RangeInclusive<usize>,
    ) -> Self {
        Self {
            kind,
            actor,
            prompt,
            candidates,
            minimum: *size.start(),
            maximum: *size.end(),
            labels: Vec::new(),
            picked: Vec::new(),
        }
    }

    pub(crate) fn offers_card(&self, card: u32) -> bool {
        matches!(self.kind, ChoiceKind::Cards { .. }) && self.candidates.contains(&card)
    }

    pub(super) fn check_all(mut self, answers: &[Answer]) -> Result<(), Fault> {
        for &answer in answers {
            self.check(answer)?;
            self.picked.extend(if let Answer::Pick(pick) = answer { Some(pick) } else { None });
        }
        Ok(())
    }

    fn check(&self, answer: Answer) -> Result<(), Fault> {
        match answer {
            _ if self.answers().any(|allowed| allowed == answer) => Ok(()),
            Answer::Pick(pick) => fail!(InvalidChoice, "{pick} cannot be picked now"),
            Answer::Confirm => fail!(InvalidChoice, "pick at least {} first", self.minimum),
        }
    }

    /// The answers that are allowed next.
    pub(crate) fn answers(&self) -> impl Iterator<Item = Answer> {
        let unpicked =
            self.candidates.iter().filter(|own| self.picked.len() < self.maximum && !self.picked.contains(own));
        unpicked.copied().map(Answer::Pick).chain((self.picked.len() >= self.minimum).then_some(Answer::Confirm))
    }
}

impl Choice {
    /// Each way to finish answering, the fewest picks first, and each set of picks in one order only.
    pub(super) fn whole_answers(&self) -> impl Iterator<Item = Vec<Answer>> {
        let left: Vec<u32> = self.candidates.iter().copied().filter(|own| !self.picked.contains(own)).collect();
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
    /// The picks, in the order made. A single pick needs no confirming, an empty choice is not asked,
    /// and an AI picks at random. Nothing is asked in a fight that is already decided.
    pub(super) fn choose(&mut self, mut choice: Choice) -> Run<Vec<u32>> {
        if self.state[choice.actor].controller == crate::definitions::Controller::Ai {
            let (dice, streams, left) = (&mut self.work.dice, &mut self.state.head.streams, &mut choice.candidates);
            return Ok((0..choice.maximum)
                .map(|_| left.remove(dice.below(streams, crate::random::Purpose::Ai, left.len())))
                .collect());
        }
        if self.is_decided() {
            return Ok(Vec::new());
        }
        while choice.maximum > 0 && !(choice.maximum == 1 && choice.picked.len() == 1) {
            let shows_places = choice.kind == ChoiceKind::Cards { in_pile_order: true };
            if self.work.known_answers == Some(self.answers_used) {
                self.reach_present(if shows_places { &choice.candidates } else { &[] });
            }
            let Some(&answer) = self.work.answers.get(self.answers_used) else {
                self.work.choice = Some(Box::new(choice));
                return Err(Stop::Paused);
            };
            self.answers_used += 1;
            choice.check(answer).map_err(Stop::Refused)?;
            match answer {
                Answer::Pick(pick) => choice.picked.push(pick),
                Answer::Confirm => break,
            }
        }
        Ok(choice.picked)
    }
}
