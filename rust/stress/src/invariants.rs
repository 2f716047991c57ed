//! What holds after every command, whatever the content.

use std::collections::BTreeSet;

use cardwright_core::sim::Bot;
use cardwright_core::{Command, ErrorCode, Event, Session};

use crate::{Dice, decide};

/// A game with more events to a command, or more statuses, has run away, as when every summoned actor summons.
const RUNAWAY_EVENTS: usize = 5000;
const RUNAWAY_STATUSES: usize = 1000;
/// Bots play many turns for each command, so they stop on a field this crowded.
const CROWD: usize = 32;
/// A game is given up once a legal command has failed this often. Each try may do a whole command's work before it fails.
const MAX_FAILURES: usize = 3;

/// Whether a session's past can be believed.
#[derive(Clone, Copy, PartialEq)]
pub enum History {
    /// It came about by play, so its journal replays.
    Played,
    /// It came from an altered save.
    Forged,
}

enum Outcome {
    Caused(Vec<Event>),
    Illegal,
    /// It passed its check, and a rule then failed.
    Failed,
    RanAway,
}

/// Has the bot give `length` commands, or fewer if the game runs away or is given up. Checks each, and returns their events.
pub fn play_checked(mut session: Session, history: History, length: u32, dice: &mut Dice) -> Vec<Event> {
    let (mut events, mut failed) = (Vec::new(), Vec::new());
    check_views(&session);
    for _ in 0..length {
        let command = decide(&session, dice);
        match submit_checked(&mut session, &command, dice) {
            Outcome::Caused(caused) => events.extend(caused),
            Outcome::Illegal => {}
            Outcome::Failed if failed.iter().filter(|earlier| **earlier == command).count() + 1 < MAX_FAILURES => {
                failed.push(command)
            }
            Outcome::Failed | Outcome::RanAway => break,
        }
        if history == History::Played {
            check_way_on(&session);
        }
        if dice.one_in(6) {
            check_views(&session);
            session = reloaded(&session, history, true);
        }
    }
    check_views(&session);
    // Some are compiled afresh, so that nothing rests on what this content has cached.
    let session = reloaded(&session, history, history == History::Forged || !dice.one_in(3));
    let (replayed, undone) = (session.verify_journal(), session.clone().undo(true));
    if history == History::Played {
        replayed.expect("the journal replays");
        assert!(undone.as_ref().err().is_none_or(|error| error.code == ErrorCode::NothingToUndo), "{undone:?}");
    }
    events
}

/// Whether it is up to the engine to offer a next command. Between the fights of a run with no course, the game does.
fn goes_on(session: &Session) -> bool {
    let is_on_course = || !session.run_view().is_over && session.course().is_some_and(|course| !course.is_complete);
    session.is_in_encounter() || session.pending_choice().is_some() || is_on_course()
}

/// A run that is not over has a legal command that succeeds.
fn check_way_on(session: &Session) {
    let legal = session.legal_commands();
    let succeeds = |command: &Command| session.clone().submit_silently(command).is_ok();
    assert!((legal.is_empty() && !goes_on(session)) || legal.iter().any(succeeds), "stuck with {legal:?}");
}

/// Follows a bot's advice, which must succeed, for `length` commands or until the game runs away. A lost fight is
/// retried. Returns whether the course was completed.
pub fn play_advised(mut session: Session, bot: Bot, length: u32) -> bool {
    for _ in 0..length {
        check_way_on(&session);
        let command = match session.suggest(bot, 1, 0).unwrap() {
            _ if session.run_view().is_over && session.check(&Command::Retry).is_ok() => Command::Retry,
            _ if !goes_on(&session) => break,
            advice => advice.unwrap_or_else(|| panic!("{bot} has no advice")),
        };
        let events = session.submit(&command).unwrap_or_else(|error| panic!("{bot}'s {command:?} fails: {error}"));
        if has_run_away(&session, &events) || session.actors().len() > CROWD {
            break;
        }
    }
    session.course().is_some_and(|course| course.is_complete)
}

fn has_run_away(session: &Session, events: &[Event]) -> bool {
    let statuses: usize = session.actors().iter().map(|actor| actor.statuses.len()).sum();
    events.len() > RUNAWAY_EVENTS || statuses > RUNAWAY_STATUSES
}

/// A command that runs away is neither previewed, which plays it several times, nor traced, which hashes every step.
fn submit_checked(session: &mut Session, command: &Command, dice: &mut Dice) -> Outcome {
    let (before, mut twin) = (session.state_hash(), session.clone());
    if session.pending_choice().is_some() {
        assert!(twin.submit(&Command::Pick { pick: u32::MAX }).is_err(), "an answer that is not offered goes through");
    }
    let checked = session.check(command);
    if let Err(error) = &checked {
        assert!(!session.legal_commands().contains(command), "{command:?} is listed, but refused: {error}");
    }
    let events = session.submit(command);
    if let Err(error) = &checked {
        assert_eq!(events.as_ref().err(), Some(error), "{command:?} is not refused as its check says");
    }
    let has_run_away = match &events {
        Ok(events) => has_run_away(session, events),
        Err(error) => error.message.starts_with("the command took more than"),
    };
    let preview = (dice.one_in(8) && !has_run_away).then(|| twin.preview(command));
    if dice.one_in(2) || has_run_away {
        assert_eq!(twin.submit_silently(command).err().as_ref(), events.as_ref().err(), "observers disagree");
    } else {
        assert_eq!(twin.submit_traced(command).map(|(events, _)| events), events, "observers disagree");
    }
    assert_eq!(twin.state_hash(), session.state_hash(), "observers reach different states by {command:?}");
    if let Some(preview) = preview.filter(|preview| preview.certain) {
        assert_eq!(preview.error.as_ref(), events.as_ref().err(), "a certain preview of {command:?} is wrong");
    }
    assert!(events.is_ok() || session.state_hash() == before, "{command:?} is refused, but changes the state");
    match events {
        _ if has_run_away => Outcome::RanAway,
        Ok(events) => Outcome::Caused(events),
        Err(_) if checked.is_err() => Outcome::Illegal,
        Err(_) => Outcome::Failed,
    }
}

fn reloaded(session: &Session, history: History, shares_content: bool) -> Session {
    let restored = match Session::restore_sharing(&session.save_text(), shares_content.then(|| session.content())) {
        Ok(restored) => restored,
        // A forged counter can start just inside the bounds that loading sets.
        Err(_) if history == History::Forged => return session.clone(),
        Err(error) => panic!("its own save is refused: {error}"),
    };
    if history == History::Played {
        assert_eq!(restored.state_hash(), session.state_hash(), "a save loses something");
        assert_eq!(restored.legal_commands(), session.legal_commands(), "a save changes what is legal");
        assert_eq!(restored.actors(), session.actors(), "a save changes the actors");
        assert_eq!(
            (restored.course(), restored.offers()),
            (session.course(), session.offers()),
            "a save changes the way"
        );
    }
    restored
}

fn check_views(session: &Session) {
    let actors = session.actors();
    for actor in &actors {
        let numbers = actor.resources.values().map(|pool| pool.current).chain(actor.stats.values().copied());
        assert!(numbers.into_iter().all(cardwright_core::Magnitude::is_finite), "a number is not finite: {actor:?}");
        assert!(
            actor.statuses.iter().all(|status| status.stacks != 0 && status.duration != 0),
            "a spent status: {actor:?}"
        );
    }
    let mut seen = BTreeSet::new();
    for zone in session.inspect_zones() {
        assert!(zone.cards.iter().all(|card| seen.insert(card.instance)), "a card lies in two places: {zone:?}");
        for card in zone.cards.iter().take(2) {
            _ = session.card(card.instance, actors.last().map(|actor| &*actor.id));
        }
        if let Some(card) = zone.cards.first().filter(|card| card.instance % 4 == 0) {
            _ = session.upgrade_options(card.instance);
        }
    }
    _ = (session.offers(), session.encounter(), session.pending_choice(), session.data(), session.course());
    _ = session.deck().map(|deck| deck.view());
}
