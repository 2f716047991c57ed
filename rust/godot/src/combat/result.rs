//! `CombatResult`: how a command went.

use std::sync::Arc;

use cardwright_core::Event;
use godot::prelude::*;
use parking_lot::Mutex;

use super::fault::{Fault, READING, guard};
use super::text::Localized;

/// Whether a command was carried out or would be allowed and, if not, why.
// It has `init` for the benchmark that compares events with the cheapest objects.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub(super) struct CombatResult {
    /// If false, nothing changed.
    #[var(no_set)]
    ok: bool,
    /// Why not, for programs, such as `cannot_afford`.
    #[var(no_set)]
    code: StringName,
    /// Why not, for people.
    #[var(no_set)]
    message: GString,
    /// The definition at fault, if one is, such as `cards.smash.effects[1]`.
    #[var(no_set)]
    place: GString,
    /// For `action_blocked`: the `rule`, `tag`, `actor`, `source` and `source_name` in the way. Otherwise empty.
    #[var(no_set)]
    blocker: VarDictionary,
    /// What happened, in order: the same events that `event_emitted` carries.
    #[var(get, no_set)]
    events: PhantomVar<Array<VarDictionary>>,
    happened: Option<Box<dyn Fn() -> Array<VarDictionary> + Send + Sync>>,
    /// Made at the first reading, which most results never get.
    converted: Mutex<Option<Array<VarDictionary>>>,
}

#[godot_api]
impl CombatResult {
    #[func]
    fn get_events(&self) -> Array<VarDictionary> {
        if let Some(events) = &*self.converted.lock() {
            return events.clone();
        }
        let events = READING.attempt(|| Ok(self.happened.as_ref().map(|convert| convert()).unwrap_or_default()));
        self.converted.lock().get_or_insert(events).clone()
    }
}

impl CombatResult {
    /// For work that has no events.
    pub(super) fn of_work(work: impl FnOnce() -> Result<(), Fault>) -> Gd<Self> {
        Self::of::<Event>(guard(work).map(|()| Arc::default()))
    }

    pub(super) fn of<E: Localized>(outcome: Result<Arc<[E]>, Fault>) -> Gd<Self> {
        let fault = outcome.as_ref().err();
        Gd::from_object(Self {
            ok: fault.is_none(),
            code: fault.map(|fault| fault.code.into()).unwrap_or_default(),
            message: fault.map(|fault| fault.translated().as_str().into()).unwrap_or_default(),
            place: fault.and_then(|fault| fault.place.as_deref()).map(GString::from).unwrap_or_default(),
            blocker: fault
                .and_then(|fault| fault.blocker.clone())
                .map(|blocker| blocker.into_dictionary())
                .unwrap_or_default(),
            events: PhantomVar::default(),
            happened: outcome
                .ok()
                .map(|events| Box::new(move || events.iter().cloned().map(E::into_dictionary).collect()) as _),
            converted: Mutex::default(),
        })
    }
}
