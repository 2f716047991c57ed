//! Answers the editor's debugger about the sessions of a running game.
//!
//! Under a debugger a session is noted in a list when the main thread makes or changes it. Nothing else happens until
//! the editor asks.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use cardwright_core::Session;
use godot::prelude::*;
use parking_lot::Mutex;

use super::state::State;
use crate::combat::fault::guard;
use crate::convert::to_variant;

const CAPTURE: &str = "cardwright_sessions";
/// The most sessions in one answer, the most cards of a zone, and the most commands.
const MAX_ROWS: usize = 100;

thread_local! {
    /// Only the main thread has one, and only under a debugger. A session's state may not be put in a static.
    static SESSIONS: RefCell<Option<Sessions>> = const { RefCell::new(None) };
}

#[derive(Default)]
struct Sessions {
    noted: i64,
    /// Oldest first, each with its number. Some may have been freed.
    listed: Vec<(i64, Weak<Mutex<State>>)>,
}

pub(crate) fn start_answering() {
    let answer = |known: &str, chosen| guard(|| Ok(look(known, chosen))).unwrap_or_default();
    SESSIONS.set(crate::debugger::start_answering(CAPTURE, answer).then(Sessions::default));
}

pub(crate) fn stop_answering() {
    crate::debugger::stop_answering(CAPTURE);
    SESSIONS.set(None);
}

/// Lists a session, unless it is listed already or this is not the main thread.
pub(super) fn note(state: &Arc<Mutex<State>>) {
    SESSIONS.with_borrow_mut(|sessions| {
        let (Some(Sessions { noted, listed }), 0) = (sessions, Arc::weak_count(state)) else { return };
        // Sweeping only a full list, and then leaving as much room again, keeps the cost of a note constant.
        if listed.len() == listed.capacity() {
            listed.retain(|(_, state)| state.strong_count() > 0);
            listed.reserve(listed.len());
        }
        *noted += 1;
        listed.push((*noted, Arc::downgrade(state)));
    });
}

/// The living sessions, and the state hash of the `chosen` one. All about that comes too, unless the hash is `known`.
fn look(known: &str, chosen: i64) -> VarDictionary {
    let upgrade = |(number, state): &(i64, Weak<Mutex<State>>)| Some((*number, state.upgrade()?));
    let living: Vec<_> =
        SESSIONS.with_borrow(|all| all.iter().flat_map(|all| &all.listed).filter_map(upgrade).collect());
    let row = |(number, state): &(i64, Arc<Mutex<State>>)| {
        let run = state.lock().session.run_view();
        vdict! { "id" => *number, "name" => &*run.name, "commands" => run.commands as i64 }
    };
    let rows: Array<VarDictionary> = living.iter().take(MAX_ROWS).map(row).collect();
    let mut answer = vdict! { "sessions" => &rows, "total" => living.len() as i64, "id" => chosen };
    if let Some((_, state)) = living.iter().find(|(number, _)| *number == chosen) {
        let session = state.lock().session.clone();
        let hash = session.state_hash();
        if hash != known {
            answer.set("chosen", &describe(&session));
        }
        answer.set("hash", hash);
    }
    answer
}

fn describe(session: &Session) -> VarDictionary {
    let (mut zones, journal) = (session.inspect_zones(), session.journal());
    zones.iter_mut().for_each(|zone| zone.cards.truncate(MAX_ROWS));
    let commands: Vec<_> = journal.iter().rev().take(MAX_ROWS).map(|entry| &entry.command).collect();
    vdict! {
        "run" => &to_variant(&session.run_view()),
        "encounter" => &to_variant(&session.encounter()),
        "actors" => &to_variant(&session.actors()),
        "zones" => &to_variant(&zones),
        "choice" => &to_variant(&session.pending_choice()),
        "offers" => &to_variant(&session.offers()),
        "commands" => &to_variant(&commands),
    }
}
