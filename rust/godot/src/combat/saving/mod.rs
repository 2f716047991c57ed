//! Writing save files off the calling thread, and `CombatSaveTask`, which tells a script how that went.

mod queue;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cardwright_core::{Error, ErrorCode, Session};
use godot::classes::Engine;
use godot::prelude::*;

pub(super) use self::queue::Outcome;
use self::queue::SaveQueue;
use super::frames;
use super::result::CombatResult;
use crate::files::native_path;

/// One queue for all sessions, so that an older save of a file never lands on top of a newer one.
static QUEUE: SaveQueue = SaveQueue::new();

/// Has a copy of a session written to `path`, and returns at once.
pub(super) fn begin(session: &Session, path: PathBuf) -> Outcome {
    let snapshot = session.clone();
    QUEUE.push(path.clone(), move || {
        let saved = snapshot.save_file(path);
        make_lasting();
        Ok(saved?)
    })
}

pub(super) fn save_path(path: &GString) -> Result<PathBuf, Error> {
    native_path(path)
        .ok_or_else(|| Error::new(ErrorCode::FileError, format!("`{path}` is neither under `user://` nor absolute")))
}

/// A browser's `user://` is memory, which Godot copies to lasting storage only after its own writes. There a file is
/// written on the caller's thread, so this may call Godot.
pub(super) fn make_lasting() {
    if cfg!(target_family = "wasm")
        && let Some(mut bridge) = Engine::singleton().get_singleton("JavaScriptBridge")
    {
        bridge.call("force_fs_sync", &[]);
    }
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
        CombatResult::of::<cardwright_core::Event>(outcome.wait().clone().map(|()| Arc::default()))
    }

    /// For Cardwright's own use: checks in each frame whether to emit `finished`.
    // The writing thread may not call Godot, so the main thread has to look.
    #[func(gd_self)]
    fn _poll(this: Gd<Self>, _task: Variant) {
        let is_done = this.bind().is_done();
        frames::keep_calling(&frames::poller(&this), !is_done);
        if is_done && !this.bind().has_emitted.swap(true, Ordering::Relaxed) {
            let result = Self::wait(this.clone());
            this.upcast::<Object>().emit_signal("finished", vslice![result]);
        }
    }
}

impl CombatSaveTask {
    pub(super) fn watching(outcome: Outcome) -> Gd<Self> {
        let task = Gd::from_init_fn(|base| Self { outcome, has_emitted: AtomicBool::new(false), base });
        frames::poller(&task).call_deferred(&[]);
        task
    }
}
