//! Writing save files off the calling thread, and `CombatSaveTask`, which tells a script how that went.

mod queue;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cardwright_core::Session;
use godot::classes::Engine;
use godot::prelude::*;

pub(super) use self::queue::Outcome;
use self::queue::SaveQueue;
use super::result::CombatResult;

/// One queue for all sessions, so that an older save of a file never lands on top of a newer one.
static QUEUE: SaveQueue = SaveQueue::new();

/// Has a copy of a session written to `path`, and returns at once.
pub(super) fn begin(session: &Session, path: PathBuf) -> Outcome {
    let snapshot = session.clone();
    QUEUE.push(path.clone(), move || Ok(snapshot.save_file(path)?))
}

/// Blocks until every save that has been asked for is on disk.
pub(super) fn flush() {
    QUEUE.flush();
}

/// Finishes the saves before the library is unloaded, so that quitting loses none.
pub(crate) fn finish_saves() {
    QUEUE.stop();
}

/// A save that is being written in the background. `CombatSession.save_file_async()` makes one.
///
/// The save is written whether or not you keep this, even if the game quits meanwhile.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub(super) struct CombatSaveTask {
    outcome: Outcome,
    has_emitted: AtomicBool,
    base: Base<RefCounted>,
}

#[godot_api]
impl CombatSaveTask {
    /// The save is on disk, or has failed. It is emitted once, on the main thread, and never before
    /// `save_file_async()` has returned there, so it can be awaited.
    #[signal]
    fn finished(result: Gd<CombatResult>);

    /// Whether the save is on disk, or has failed.
    #[func]
    fn is_done(&self) -> bool {
        self.outcome.get().is_some()
    }

    /// Blocks until it is done, and tells how it went.
    #[func(gd_self)]
    fn wait(this: Gd<Self>) -> Gd<CombatResult> {
        let outcome = this.bind().outcome.clone();
        CombatResult::of(outcome.wait().clone().map(|()| Arc::default()))
    }

    /// For Cardwright's own use: checks in each frame whether to emit `finished`.
    // The writing thread may not call Godot, so the main thread has to look. The bound argument keeps the task alive.
    #[func(gd_self)]
    fn _poll(this: Gd<Self>, _task: Variant) {
        let (is_done, poll) = (this.bind().is_done(), Self::poller(&this));
        if let Some(mut tree) = Engine::singleton().get_main_loop().filter(|tree| tree.has_signal("process_frame")) {
            match (is_done, tree.is_connected("process_frame", &poll)) {
                (false, false) => _ = tree.connect("process_frame", &poll),
                (true, true) => tree.disconnect("process_frame", &poll),
                _ => {}
            }
        }
        if is_done && !this.bind().has_emitted.swap(true, Ordering::Relaxed) {
            let result = Self::wait(this.clone());
            this.upcast::<Object>().emit_signal("finished", vslice![result]);
        }
    }
}

impl CombatSaveTask {
    pub(super) fn watching(outcome: Outcome) -> Gd<Self> {
        let task = Gd::from_init_fn(|base| Self { outcome, has_emitted: AtomicBool::new(false), base });
        Self::poller(&task).call_deferred(&[]);
        task
    }

    fn poller(this: &Gd<Self>) -> Callable {
        Callable::from_object_method(this, "_poll").bind(&[this.to_variant()])
    }
}
