//! What one seat may do and know.
//!
//! Whoever holds the [`Session`] keeps a [`Feed`] for each seat. After each command it makes an [`Update`], which holds
//! the events and the state as that seat knows them. A [`Seat`] has nothing else, wherever it runs, so its views,
//! refusals, previews and advice cannot rest on a secret.

mod event;
mod feed;
mod wire;

pub use event::SeatEvent;
pub use feed::Feed;
pub(crate) use wire::StoredUpdate;

use crate::engine::{Engine, Pending};
use crate::execute::Choice;
use crate::query::Answer;
use crate::session::Seated;
use crate::sim::{Bot, Steps};
use crate::state::{SeatId, State};
use crate::view::Preview;
use crate::{Command, Content, Error, ErrorCode, Name, Session, message};

/// All that a seat knows after a command.
#[derive(Clone, Debug)]
pub struct Update {
    events: Vec<SeatEvent>,
    rules: std::sync::Arc<crate::rules::Rules>,
    /// Its viewer is the seat.
    state: State,
    /// The question that the seat is asked.
    choice: Option<Choice>,
    can_cancel: bool,
    /// Some seat is being asked.
    is_paused: bool,
    awaited: Vec<SeatId>,
}

impl Update {
    /// Whether the seat is told of anything that happened.
    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }
}

/// The game as one seat knows it.
#[derive(Clone, Debug)]
pub struct Seat {
    view: Session,
    is_paused: bool,
    awaited: Vec<SeatId>,
    /// The seat's own command, played again on what it knew before, if that has led to the same question.
    replay: Option<Box<Session>>,
}

fn not_now(reason: &'static str) -> Error {
    Error::refusal(ErrorCode::NotYourTurn, reason)
}

impl Seat {
    /// The seat as it first sits down.
    pub fn new(content: &Content, update: Update) -> Self {
        let Update { rules, state, choice, can_cancel, is_paused, awaited, .. } = update;
        let bar = match state.head.viewer {
            SeatId::SPECTATOR => Some(not_now(message::SPECTATING)),
            _ if choice.is_some() => Some(Pending::refusal()),
            _ if is_paused => Some(not_now(message::OTHERS_CHOOSING)),
            seat => (!awaited.contains(&seat)).then(|| not_now(message::NOT_YOUR_TURN)),
        };
        let view = Session::seated(content, Engine::resume(rules, state), Seated { bar, choice, can_cancel });
        Self { view, is_paused, awaited, replay: None }
    }

    /// Moves on, and gives the events on the way. `own` is the seat's command that led here, if one did.
    pub fn apply(&mut self, mut update: Update, own: Option<&Command>) -> Vec<SeatEvent> {
        let events = std::mem::take(&mut update.events);
        let replay = update.choice.as_ref().zip(own).and_then(|(choice, command)| {
            let mut replay =
                self.replay.take().or_else(|| (!self.is_paused).then(|| Box::new(self.view.unseated())))?;
            replay.submit_silently(command).ok()?;
            let is_same = |(other, _): (&Choice, bool)| {
                (other.kind, &other.candidates, &other.labels) == (choice.kind, &choice.candidates, &choice.labels)
            };
            (update.can_cancel && replay.question().is_some_and(is_same)).then_some(replay)
        });
        *self = Self { replay, ..Self::new(self.view.content(), update) };
        events
    }

    /// For its views. It has no seed and no secret card, and commands given to it change nothing elsewhere.
    pub fn view(&self) -> &Session {
        &self.view
    }

    fn state(&self) -> &State {
        self.view.engine().committed()
    }

    /// Empty for a spectator.
    pub fn id(&self) -> Name {
        self.view.viewer().seat_name(self.state().head.viewer)
    }

    /// As [`Session::awaited_seats`].
    pub fn awaited_seats(&self) -> Vec<Name> {
        self.awaited.iter().map(|seat| self.view.viewer().seat_name(*seat)).collect()
    }

    /// Whether the game is waiting for this seat.
    pub fn is_awaited(&self) -> bool {
        self.awaited.contains(&self.state().head.viewer)
    }

    /// As [`Session::legal_commands`]; empty unless the seat is awaited. Conceding is always allowed in a fight, and is
    /// listed only as a way out.
    pub fn legal_commands(&self) -> Vec<Command> {
        let answer = |answer| if let Answer::Pick(pick) = answer { Command::Pick { pick } } else { Command::Confirm };
        match self.view.question() {
            Some((choice, _)) => choice.answers().map(answer).collect(),
            None if self.is_awaited() => {
                self.view.legal_commands().into_iter().filter(|command| self.check_right(command).is_ok()).collect()
            }
            None => Vec::new(),
        }
    }

    /// Whether the command is one for this seat to give now, whatever the rules say of it.
    fn check_right(&self, command: &Command) -> Result<(), Error> {
        use Command::*;
        let (seat, viewer) = (self.state().head.viewer, self.view.viewer());
        let is_for_seats = match command {
            _ if seat == SeatId::SPECTATOR => return Err(not_now(message::SPECTATING)),
            Concede { seat: named } if named.as_ref().is_none_or(|named| **named == *self.id()) => return Ok(()),
            Pick { .. } | Confirm | Choose { .. } | Cancel if self.view.question().is_some() => return Ok(()),
            Pick { .. } | Confirm | Choose { .. } | Cancel => true,
            PlayCard { .. } | UseAction { .. } | EndTurn | Advance { .. } => true,
            Claim { .. } | Sell { .. } | DiscardRelic { .. } | Dismiss { .. } => true,
            RunFlow { as_tool, card_id, .. } => !as_tool && card_id.is_none(),
            SetLeader { hero } => viewer.find_actor(hero).is_ok_and(|hero| self.state().seat_of(hero) == Some(seat)),
            _ => false,
        };
        if !is_for_seats {
            return Err(not_now(message::NOT_FOR_A_SEAT));
        }
        self.view.bar().map_or(Ok(()), Err)
    }

    /// Why the command would be refused, as far as the seat can know.
    pub fn check(&self, command: &Command) -> Result<(), Error> {
        self.check_right(command)?;
        match (command, self.view.question()) {
            (Command::Concede { .. }, _) => self.view.check(&Command::Concede { seat: Some(self.id().to_string()) }),
            (Command::Cancel, Some((_, false))) => {
                Err(Error::refusal(ErrorCode::AlreadyRevealed, message::MUST_FINISH))
            }
            (_, Some((choice, _))) => Ok(choice.clone().check_all(&choice.answers_in(command).unwrap_or_default())?),
            (_, None) => self.view.check(command),
        }
    }

    /// What the command would do. Nothing is known of an answer, unless the seat's own command has asked the question
    /// and has revealed nothing.
    pub fn preview(&self, command: &Command) -> Preview {
        match (self.check(command), &self.replay, command) {
            (Err(error), ..) => Preview::refused(error),
            (Ok(()), _, Command::Concede { .. }) => {
                self.view.preview(&Command::Concede { seat: Some(self.id().to_string()) })
            }
            (Ok(()), Some(replay), _) => replay.preview(command),
            (Ok(()), None, _) if self.is_paused => Preview { ok: true, ..Preview::default() },
            (Ok(()), None, _) => self.view.preview(command),
        }
    }

    /// What is done for the seat when its time runs out: the answer with the fewest picks, or else the end of its turn,
    /// or else conceding. None unless it is awaited in a fight or by a question.
    pub fn default_command(&self) -> Option<Command> {
        match self.view.question() {
            Some((choice, _)) => Some(choice.default_answer()),
            None if !self.is_awaited() || self.state().fight().is_none() => None,
            None => Some(if self.check(&Command::EndTurn).is_ok() { Command::EndTurn } else { Command::CONCEDE }),
        }
    }

    /// As [`Session::suggest_in_steps`]. A question whose outcome the seat cannot try gets its
    /// [default](Self::default_command) answer, or from the random bot any.
    pub fn suggest_in_steps(&self, bot: Bot, effort: u32, seed: u64) -> Result<Steps<Option<Command>>, Error> {
        let seed = crate::random::SplitMix::nth(seed, self.state().head.commands);
        let answer = match (&self.replay, self.view.question()) {
            (Some(replay), _) => return replay.clone().suggest_in_steps(bot, effort, seed),
            (None, None) if self.is_awaited() => return self.view.unseated().suggest_in_steps(bot, effort, seed),
            (None, Some((choice, _))) if bot == Bot::Random => {
                let mut legal = self.legal_commands();
                let key = crate::random::SplitMix::nth(seed, choice.picked.len() as u64);
                key.checked_rem(legal.len() as u64).map(|index| legal.swap_remove(index as usize))
            }
            (None, _) => self.default_command(),
        };
        Ok(Steps::new(async { answer }))
    }

    /// The same, all at once.
    pub fn suggest(&self, bot: Bot, effort: u32, seed: u64) -> Result<Option<Command>, Error> {
        Ok(self.suggest_in_steps(bot, effort, seed)?.run_while(|| true).flatten())
    }
}
