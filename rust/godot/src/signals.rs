//! Delivers signals in order, and safely when a handler calls back or drops the emitter.
//!
//! A method that emits takes `Gd<Self>` (`#[func(gd_self)]`), which keeps the object alive. It changes its state and
//! [queues](SignalQueue::extend) the signals under its own lock, so that their order is the order of the changes.
//! Then it lets go of every lock, and [drains](SignalQueue::drain).

use std::collections::VecDeque;

use godot::prelude::*;
use parking_lot::Mutex;

use crate::convert::cached_name;

/// Signals that wait to be emitted.
pub(crate) struct SignalQueue<S> {
    state: Mutex<State<S>>,
}

struct State<S> {
    waiting: VecDeque<S>,
    is_draining: bool,
}

impl<S> Default for SignalQueue<S> {
    fn default() -> Self {
        Self { state: Mutex::new(State { waiting: VecDeque::new(), is_draining: false }) }
    }
}

impl<S> SignalQueue<S> {
    pub(crate) fn extend(&self, signals: impl IntoIterator<Item = S>) {
        self.state.lock().waiting.extend(signals);
    }

    pub(crate) fn clear(&self) {
        self.state.lock().waiting.clear();
    }

    /// Emits until nothing waits. If a drain is already under way, further up the stack or on another thread, it
    /// returns at once and that drain emits these signals too. So every listener sees one and the same order.
    pub(crate) fn drain(&self, mut emit: impl FnMut(S)) {
        if std::mem::replace(&mut self.state.lock().is_draining, true) {
            return;
        }
        let _reopen = ReopenOnPanic(self);
        while let Some(signal) = self.next() {
            emit(signal);
        }
    }

    /// Ends the drain in the same lock that finds the queue empty, so that no signal slips in between.
    fn next(&self) -> Option<S> {
        let mut state = self.state.lock();
        let signal = state.waiting.pop_front();
        state.is_draining = signal.is_some();
        signal
    }
}

/// Ends the drain if emitting panics. Without it, the object would never emit again.
struct ReopenOnPanic<'a, S>(&'a SignalQueue<S>);

impl<S> Drop for ReopenOnPanic<'_, S> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.state.lock().is_draining = false;
        }
    }
}

/// Emits each as `event_emitted`. `events` is lazy, so no dictionary is made unless something listens.
pub(crate) fn emit_events<T: Inherits<Object>>(emitter: &Gd<T>, events: impl Iterator<Item = Variant>) {
    let (signal, mut object) = (cached_name("event_emitted"), emitter.clone().upcast::<Object>());
    let object = &mut *object;
    if object.has_connections(&signal) {
        events.for_each(|event| _ = object.emit_signal(&signal, &[event]));
    }
}
