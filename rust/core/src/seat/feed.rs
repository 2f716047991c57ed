//! The session's end of a seat: what it tells the seat, and how it takes the seat's commands.

use super::{Seat, SeatEvent, Update};
use crate::execute::ChoiceKind;
use crate::record::{CardMove, CardRef};
use crate::state::{Aliases, SeatId};
use crate::{Command, Error, Event, EventKind, Record, Session, message};

/// Tells one seat of a session. It must be given the record of every command, in order.
#[derive(Clone, Debug)]
pub struct Feed {
    seat: SeatId,
    aliases: Aliases,
}

impl Feed {
    /// For the seat with this id or, without one, for a spectator.
    pub fn new(session: &Session, seat: Option<&str>) -> Result<Self, Error> {
        let seat = seat.map_or(Ok(SeatId::SPECTATOR), |seat| session.viewer().find_seat(seat))?;
        Ok(Self::of(seat))
    }

    pub(crate) fn of(seat: SeatId) -> Self {
        Self { seat, aliases: Aliases::default() }
    }

    /// What the seat knows now that the session has done this. For its first update, the record is empty.
    pub fn update(&mut self, session: &Session, record: &Record) -> Update {
        let (rules, real) = (session.engine().rules(), session.engine().visible());
        let events = record.0.told(self.seat).map(|(mut event, stays_in_sight)| {
            self.rename_cards(&mut event, stays_in_sight);
            if let EventKind::EncounterEnded { outcome, .. } = &mut event.kind {
                *outcome = real.outcome_for(self.seat, *outcome);
            }
            SeatEvent::of(&event)
        });
        let (events, questions) = (events.collect(), session.open_questions());
        let awaited = session.awaited(&questions);
        let mut choice = questions.into_iter().find(|(seat, _)| *seat == self.seat).map(|(_, choice)| choice);
        let of_cards = choice.as_mut().filter(|choice| matches!(choice.kind, ChoiceKind::Cards { .. }));
        let mut shown = of_cards.as_ref().map(|choice| choice.candidates.clone()).unwrap_or_default();
        let is_in_order =
            of_cards.as_ref().is_some_and(|choice| choice.kind == ChoiceKind::Cards { in_pile_order: true });
        let is_sorted_by_age =
            !is_in_order && shown.is_sorted() && shown.iter().any(|card| real.is_out_of_sight(rules, self.seat, *card));
        if is_sorted_by_age {
            // The ages of cards that were secret are a secret too.
            shown.sort_by_key(|card| real.find_card(rules, *card).map(|spot| real.card(spot).rule));
        }
        let mut state = real.redacted(rules, self.seat, &mut self.aliases, &shown);
        if let Some(choice) = of_cards {
            choice.candidates = shown;
            choice.candidates.iter_mut().chain(&mut choice.picked).for_each(|card| *card = self.aliases.of(*card));
        }
        let is_paused = session.engine().pending().is_some();
        if let Some(hero) =
            real.could_lead(self.seat).filter(|hero| real.fight().is_none() && !is_paused && *hero != real.leader())
        {
            // Its next command will take the lead, so prices and rewards are shown for its own hero.
            state.head.leader = hero;
            state.follow_turn();
            state.summarise(rules);
        }
        let is_asked_alone = choice.is_some() && awaited.len() == 1 && !session.holds_answers();
        let can_cancel = is_asked_alone && session.engine().can_cancel();
        Update { events, rules: rules.clone(), state, choice, can_cancel, is_paused, awaited }
    }

    fn rename_cards(&mut self, event: &mut Event, stays_in_sight: bool) {
        let aliases = &mut self.aliases;
        let rename = |card: &mut CardRef| card.instance = aliases.of(card.instance);
        match &mut event.kind {
            EventKind::CardPlayed { card, selection, .. } => card.iter_mut().chain(selection).for_each(rename),
            EventKind::ActionTaken { selection, .. } => selection.iter_mut().for_each(rename),
            EventKind::EventRaised { card, .. } => card.iter_mut().for_each(rename),
            EventKind::CardChanged { card, .. } => [card].into_iter().for_each(rename),
            EventKind::ZoneReordered { cards, .. } => {
                cards.iter_mut().flatten().for_each(|card| *card = aliases.of(*card))
            }
            EventKind::CardCreated(CardMove { card: Some(card), .. })
            | EventKind::CardMoved(CardMove { card: Some(card), .. })
            | EventKind::CardDestroyed(CardMove { card: Some(card), .. }) => {
                let alias = aliases.of(card.instance);
                let real = std::mem::replace(&mut card.instance, alias);
                if !stays_in_sight {
                    aliases.forget(real);
                }
            }
            _ => {}
        }
    }

    /// Carries out a command of the seat, in which cards have the seat's numbers. Every feed of the session must then be
    /// given the record.
    pub fn submit(&mut self, session: &mut Session, command: &Command) -> Result<Record, Error> {
        let seat = self.seat(session);
        seat.check(command)?;
        let picks_cards =
            seat.view.question().is_some_and(|(choice, _)| matches!(choice.kind, ChoiceKind::Cards { .. }));
        let (mut real, rename) = (command.clone(), |card: &mut u32| *card = self.aliases.real(*card));
        match &mut real {
            Command::PlayCard { card, cards, .. } => cards.iter_mut().chain([card]).for_each(rename),
            Command::UseAction { cards, .. } | Command::RunFlow { cards: Some(cards), .. } => {
                cards.iter_mut().for_each(rename)
            }
            Command::Sell { card, .. } => card.iter_mut().for_each(rename),
            Command::Pick { pick } if picks_cards => rename(pick),
            Command::Choose { picks } if picks_cards => picks.iter_mut().for_each(rename),
            _ => {}
        }
        // The real failure may tell of what the seat cannot know, so it gets the one that it could have foreseen.
        session.submit_for(self.seat, &real).map_err(|error| {
            seat.preview(command).error.unwrap_or_else(|| Error::refusal(error.code, message::RULE_FAILED))
        })
    }

    /// The seat as it now is.
    pub fn seat(&mut self, session: &Session) -> Seat {
        Seat::new(session.content(), self.update(session, &Record::default()))
    }
}
