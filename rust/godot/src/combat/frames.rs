//! Work on the main thread that is spread over frames.

use std::time::{Duration, Instant};

use godot::classes::Engine;
use godot::prelude::*;
use parking_lot::Mutex;

/// What all such work together may take of one frame, which lasts 16 ms at 60 Hz.
const SLICE: Duration = Duration::from_millis(5);
/// After this long, a caller that polls in a loop gets another slice, although no frame has passed.
const REST: Duration = Duration::from_millis(10);

/// The frame of the last slice, and when that slice ends.
static LAST_SLICE: Mutex<Option<(u64, Instant)>> = Mutex::new(None);

/// A function that tells whether there is still time to work, or none if this frame's slice is used up.
pub(super) fn slice() -> Option<impl Fn() -> bool> {
    let (frame, now) = (Engine::singleton().get_process_frames(), Instant::now());
    let mut last = LAST_SLICE.lock();
    let (_, end) = last.filter(|(then, end)| *then == frame && now < *end + REST).unwrap_or((frame, now + SLICE));
    *last = Some((frame, end));
    (now < end).then_some(move || Instant::now() < end)
}

/// Begins or ends calling `poll` in each frame. Only the main thread may call this.
pub(super) fn keep_calling(poll: &Callable, is_wanted: bool) {
    if let Some(mut tree) = Engine::singleton().get_main_loop().filter(|tree| tree.has_signal("process_frame")) {
        match (is_wanted, tree.is_connected("process_frame", poll)) {
            (true, false) => _ = tree.connect("process_frame", poll),
            (false, true) => tree.disconnect("process_frame", poll),
            _ => {}
        }
    }
}

/// A task's method `_poll`. Its bound argument keeps the task alive, so that a script can await one that it does not keep.
pub(super) fn poller<T: GodotClass>(task: &Gd<T>) -> Callable {
    Callable::from_object_method(task, "_poll").bind(&[task.to_variant()])
}
