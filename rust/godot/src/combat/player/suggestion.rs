//! `CombatSuggestionTask`: a bot that thinks over several frames.

use std::sync::atomic::{AtomicBool, Ordering};

use cardwright_core::Command;
use cardwright_core::sim::Steps;
use godot::prelude::*;
use parking_lot::Mutex;

use crate::combat::fault::{Fault, READING, guard};
use crate::combat::frames;
use crate::convert::to_dictionary;

/// A bot that thinks for a few milliseconds in each frame. `suggest_command_async()` makes one.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub(in crate::combat) struct CombatSuggestionTask {
    thought: Mutex<Thought>,
    has_emitted: AtomicBool,
    base: Base<RefCounted>,
}

enum Thought {
    Going(Steps<Option<Command>>),
    Over(Result<Option<Command>, Fault>),
}

#[godot_api]
impl CombatSuggestionTask {
    /// The bot has decided, on the run as it was when asked. It is emitted once, on the main thread, and never before
    /// `suggest_command_async()` has returned there, so it can be awaited.
    #[signal]
    fn finished(command: VarDictionary);

    /// Whether the bot has decided, or was cancelled.
    #[func]
    fn is_done(&self) -> bool {
        frames::slice().into_iter().for_each(|has_time| self.think(has_time));
        matches!(*self.thought.lock(), Thought::Over(_))
    }

    /// Stops the bot, unless it has decided. The command is then empty.
    #[func]
    fn cancel(&self) {
        if let thought @ Thought::Going(_) = &mut *self.thought.lock() {
            *thought = Thought::Over(Ok(None));
        }
    }

    /// Blocks until the bot has decided, and gives the command.
    #[func]
    fn wait(&self) -> VarDictionary {
        self.think(|| true);
        READING.attempt(|| match &*self.thought.lock() {
            Thought::Over(outcome) => Ok(outcome.clone()?.as_ref().map(to_dictionary).unwrap_or_default()),
            Thought::Going(_) => unreachable!("it had all the time that it needed"),
        })
    }

    /// For Cardwright's own use: thinks on in each frame, and then emits `finished`.
    #[func(gd_self)]
    fn _poll(this: Gd<Self>, _task: Variant) {
        let is_done = this.bind().is_done();
        frames::keep_calling(&frames::poller(&this), !is_done);
        if is_done && !this.bind().has_emitted.swap(true, Ordering::Relaxed) {
            let command = this.bind().wait();
            this.upcast::<Object>().emit_signal("finished", vslice![command]);
        }
    }
}

impl CombatSuggestionTask {
    pub(in crate::combat) fn of(steps: Steps<Option<Command>>) -> Gd<Self> {
        let thought = Mutex::new(Thought::Going(steps));
        let task = Gd::from_init_fn(|base| Self { thought, has_emitted: AtomicBool::new(false), base });
        frames::poller(&task).call_deferred(&[]);
        task
    }

    fn think(&self, has_time: impl FnMut() -> bool) {
        let mut thought = self.thought.lock();
        if let Thought::Going(steps) = &mut *thought
            && let Some(outcome) = guard(|| Ok(steps.run_while(has_time))).transpose()
        {
            *thought = Thought::Over(outcome);
        }
    }
}
