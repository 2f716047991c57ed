//! Commands that a seat gives, and the questions that several seats answer at once.
//!
//! The engine asks one question at a time. Those that follow a simultaneous one are found by answering it on a copy.
//! Their answers are held until all are in, and are then given in order.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Command, Session};
use crate::engine::Engine;
use crate::execute::{Choice, ChoiceKind, Events, Log, Silent};
use crate::query::{Answer, Order};
use crate::state::{SeatId, State};
use crate::{Content, Error, EventKind};

/// A concession waits for no more questions than this to be answered for their seats.
const MAX_DEFAULT_ANSWERS: usize = 256;

/// All that a command did, before any seat is told of it.
#[derive(Clone, Debug, Default)]
pub struct Record(pub(crate) Log);

impl Record {
    /// That of an undo or a migration, which tells every seat to rebuild its scene.
    pub fn reset() -> Self {
        Self(Log::of(EventKind::StateReset))
    }
}

/// A seat's answer so far.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Held {
    seat: u8,
    picks: Vec<u32>,
    is_done: bool,
}

/// What a seat's copy of a session shows beside its state.
#[derive(Debug)]
pub(crate) struct Seated {
    /// Why it can neither play a card nor use an action.
    pub bar: Option<Error>,
    pub choice: Option<Choice>,
    pub can_cancel: bool,
}

impl Choice {
    /// The answer with the fewest picks.
    pub(crate) fn default_answer(&self) -> Command {
        let unpicked = self.candidates.iter().filter(|pick| !self.picked.contains(pick));
        Command::Choose { picks: unpicked.take(self.minimum.saturating_sub(self.picked.len())).copied().collect() }
    }

    /// What the command says to it, if it is an answer.
    pub(crate) fn answers_in(&self, command: &Command) -> Option<Vec<Answer>> {
        Some(match command {
            Command::Pick { pick } => vec![Answer::Pick(*pick)],
            Command::Confirm => vec![Answer::Confirm],
            Command::Choose { picks } => picks.iter().copied().map(Answer::Pick).chain([Answer::Confirm]).collect(),
            _ => return None,
        })
    }
}

impl Session {
    /// A session over a seat's copy of the state.
    pub(crate) fn seated(content: &Content, engine: Engine, seated: Seated) -> Self {
        Self { seated: Some(Arc::new(seated)), ..Self::around(content, engine) }
    }

    /// The same session as one that can be played on, for a seat to try its own commands in.
    pub(crate) fn unseated(&self) -> Self {
        Self { seated: None, ..self.clone() }
    }

    pub(crate) fn bar(&self) -> Option<Error> {
        self.seated.as_ref()?.bar.clone()
    }

    /// Whether some seat has begun to answer, and its answer waits for those of others.
    pub(crate) fn holds_answers(&self) -> bool {
        !self.held.is_empty()
    }

    /// With those of a save's answers that fit its questions.
    pub(super) fn holding(mut self, mut held: Vec<Held>) -> Self {
        let questions = self.questions();
        held.retain(|Held { seat, picks, is_done }| {
            let answers: Vec<_> =
                picks.iter().copied().map(Answer::Pick).chain(is_done.then_some(Answer::Confirm)).collect();
            questions.iter().any(|(asked, choice)| asked.0 == *seat && choice.clone().check_all(&answers).is_ok())
        });
        self.held = held;
        self
    }

    /// The pending question, and then those that are asked along with it, each with its seat.
    fn questions(&self) -> Vec<(SeatId, Choice)> {
        let (rules, present) = (self.engine.rules(), self.engine.visible());
        let of = |engine: &Engine| {
            let choice = &engine.pending()?.choice;
            Some((engine.visible().seat_of(choice.actor)?, choice.clone()))
        };
        // The copy has looked ahead, so a question that shows anything new must wait for its turn.
        let shows_nothing = |(seat, choice): &(SeatId, Choice)| {
            let is_seen = |card: &u32| {
                present.find_card(rules, *card).is_some_and(|spot| {
                    present
                        .contents_audience(rules, spot.pile)
                        .and(present.order_audience(rules, spot.pile))
                        .includes(*seat)
                })
            };
            match choice.kind {
                ChoiceKind::Cards { .. } => choice.candidates.iter().all(is_seen),
                ChoiceKind::Targets => choice.candidates.iter().all(|actor| (*actor as usize) < present.actors.len()),
                ChoiceKind::Options | ChoiceKind::Number => true,
                ChoiceKind::Definitions => false,
            }
        };
        let (mut questions, mut ahead) = (Vec::from_iter(of(&self.engine)), None);
        while let Some(answer) =
            questions.last().filter(|(_, last)| last.is_simultaneous).and_then(|(_, last)| last.whole_answers().next())
        {
            let ahead = ahead.get_or_insert_with(|| self.engine.clone());
            let next = ahead.submit::<Silent>(&Order::Answers(answer)).ok().and_then(|()| of(ahead));
            let is_new = |(seat, choice): &(SeatId, Choice)| {
                choice.is_simultaneous && questions.iter().all(|(asked, _)| asked != seat)
            };
            let Some(next) = next.filter(is_new).filter(shows_nothing) else { break };
            questions.push(next);
        }
        questions
    }

    /// The questions that have yet to be answered, with the picks that are held for them.
    pub(crate) fn open_questions(&self) -> Vec<(SeatId, Choice)> {
        let mut questions = self.questions();
        questions.retain_mut(|(seat, choice)| {
            let held = self.held.iter().find(|held| held.seat == seat.0);
            choice.picked.extend(held.iter().flat_map(|held| &held.picks));
            held.is_none_or(|held| !held.is_done)
        });
        questions
    }

    /// The ids of the seats that the game is waiting for: those that are asked, or the one whose turn it is, or between
    /// fights all that can go on.
    pub fn awaited_seats(&self) -> Vec<crate::Name> {
        self.awaited(&self.open_questions()).into_iter().map(|seat| self.viewer().seat_name(seat)).collect()
    }

    pub(crate) fn awaited(&self, questions: &[(SeatId, Choice)]) -> Vec<SeatId> {
        let state = self.engine.visible();
        match state.fight() {
            _ if self.engine.pending().is_some() => questions.iter().map(|(seat, _)| *seat).collect(),
            Some(fight) => Vec::from_iter(state.seat_of(fight.active)),
            None if state.head.encounter.is_some()
                && state.heroes().any(|hero| state.are_enemies(hero, state.leader())) =>
            {
                Vec::new()
            }
            None => (0..state.head.party.seats).map(SeatId).filter(|seat| state.could_lead(*seat).is_some()).collect(),
        }
    }

    /// Carries out a command that the seat is known to have the right to give.
    pub(crate) fn submit_for(&mut self, seat: SeatId, command: &Command) -> Result<Record, Error> {
        let (state, questions) = (self.engine.visible(), self.questions());
        match command {
            Command::Concede { .. } => self.all_or_none(|session, log| {
                for _ in 0..MAX_DEFAULT_ANSWERS {
                    let Some(pending) = session.engine.pending() else { break };
                    let answer =
                        if session.engine.can_cancel() { Command::Cancel } else { pending.choice.default_answer() };
                    log.append(session.run::<Events>(&answer)?);
                }
                if session.is_in_encounter() {
                    let seat = Some(session.viewer().seat_name(seat).to_string());
                    log.append(session.run::<Events>(&Command::Concede { seat })?);
                }
                Ok(())
            }),
            _ if questions.len() > 1 => Ok(self.hold(seat, command, &questions)),
            _ if state.fight().is_none() && questions.is_empty() && state[state.leader()].seat != seat => {
                let hero = self.viewer().name(state.could_lead(seat).unwrap_or_default()).to_string();
                self.all_or_none(|session, log| {
                    log.append(session.run::<Events>(&Command::SetLeader { hero })?);
                    session.run::<Events>(command).map(|more| log.append(more))
                })
            }
            _ => self.submit_recorded(command),
        }
    }

    fn all_or_none(&mut self, run: impl FnOnce(&mut Self, &mut Log) -> Result<(), Error>) -> Result<Record, Error> {
        let (mut session, mut log) = (self.clone(), Log::default());
        run(&mut session, &mut log)?;
        *self = session;
        Ok(Record(log))
    }

    fn hold(&mut self, seat: SeatId, command: &Command, questions: &[(SeatId, Choice)]) -> Record {
        let mut log = Log::default();
        let Some((_, choice)) = questions.iter().find(|(asked, _)| *asked == seat) else { return Record(log) };
        let index = self.held.iter().position(|held| held.seat == seat.0).unwrap_or_else(|| {
            self.held.push(Held { seat: seat.0, picks: Vec::new(), is_done: false });
            self.held.len() - 1
        });
        for answer in choice.answers_in(command).into_iter().flatten() {
            self.held[index].picks.extend(if let Answer::Pick(pick) = answer { Some(pick) } else { None });
            self.held[index].is_done |= answer == Answer::Confirm || choice.maximum == 1;
        }
        let answer_of = |seat: SeatId| {
            self.held.iter().find(|held| held.seat == seat.0 && held.is_done).map(|held| held.picks.clone())
        };
        let Some(answers) = questions.iter().map(|(seat, _)| answer_of(*seat)).collect::<Option<Vec<_>>>() else {
            return Record(log);
        };
        self.held.clear();
        for ((_, asked), picks) in questions.iter().zip(answers) {
            // An earlier answer may have changed the question, which is then asked again.
            let is_same = |choice: &Choice| (choice.actor, &choice.candidates) == (asked.actor, &asked.candidates);
            let is_due = self.engine.pending().is_some_and(|pending| is_same(&pending.choice));
            let Some(Ok(more)) = is_due.then(|| self.run::<Events>(&Command::Choose { picks })) else { break };
            log.append(more);
        }
        Record(log)
    }
}

impl State {
    /// The hero through whom the seat acts between fights, if it has one standing on the leader's side.
    pub(crate) fn could_lead(&self, seat: SeatId) -> Option<crate::state::ActorId> {
        let heroes = [self.leader()].into_iter().chain(self.heroes());
        heroes
            .filter(|hero| self.is_alive(*hero) && self[*hero].side == self.home_side())
            .find(|hero| self[*hero].seat == seat)
    }
}
