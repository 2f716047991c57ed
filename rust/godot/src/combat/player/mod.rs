//! The methods that `CombatSession` and `CombatSeat` have in common.

/// Gives both classes these methods, since one class of an extension cannot inherit from another.
macro_rules! for_session_and_seat {
    ($($method:tt)*) => {
        #[godot_api(secondary)]
        impl CombatSession { $($method)* }

        #[godot_api(secondary)]
        impl CombatSeat { $($method)* }
    };
}

mod advice;
mod commands;
mod course;
mod queries;
mod suggestion;

use cardwright_core::sim::{Settings, Steps};
use cardwright_core::view::Preview;
use cardwright_core::{Command, Error, Name, Session};
use godot::obj::{Bounds, bounds};
use godot::prelude::*;

use super::fault::{Fault, READING};
use super::result::CombatResult;
use super::seat::CombatSeat;
use super::session::CombatSession;

/// What those methods need of each class. Slow work is done on a copy, so that it stalls no other thread's readings.
pub(super) trait Player: GodotClass + Bounds<Declarer = bounds::DeclUser> {
    /// Runs a quick reading under the lock. It must translate nothing, since a translation can run a script.
    fn look<V>(&self, take: impl FnOnce(&Session) -> V) -> V;

    /// Gives a command, and emits its events.
    fn run(this: &Gd<Self>, command: impl FnOnce() -> Result<Command, Fault>) -> Gd<CombatResult>;

    fn refusal(&self, command: &Command) -> Result<(), Error>;

    fn foresee(&self, command: &Command) -> Preview;

    fn commands(&self) -> Vec<Command>;

    fn awaited(&self) -> Vec<Name>;

    fn think(&self, bot: &Settings) -> Result<Steps<Option<Command>>, Error>;

    fn read<T: Default>(&self, read: impl FnOnce(&Session) -> Result<T, Fault>) -> T {
        READING.attempt(|| self.look(read))
    }

    fn with_session<V>(this: &Gd<Self>, take: impl FnOnce(&Session) -> V) -> V {
        this.bind().look(take)
    }

    /// Takes a value under the lock, and presents it after letting go.
    fn show<V, T: Default>(
        this: &Gd<Self>,
        take: impl FnOnce(&Session) -> Result<V, Fault>,
        present: impl FnOnce(V) -> T,
    ) -> T {
        READING.attempt(|| Self::with_session(this, take).map(present))
    }
}
