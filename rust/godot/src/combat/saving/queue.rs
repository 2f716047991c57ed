//! The thread that writes saves, one at a time and in the order in which they were asked for.
//!
//! It is a plain Rust thread that never touches Godot, so it works with or without the `threads` feature.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;

use parking_lot::Mutex;

use crate::combat::fault::{Fault, guard};
use crate::combat::worker;

/// How a save went. It is set once the file is written or has failed.
pub(in crate::combat) type Outcome = Arc<OnceLock<Result<(), Fault>>>;

pub(super) struct SaveQueue {
    requests: Mutex<Requests>,
    /// Started by the first save.
    writer: Mutex<Option<Writer>>,
}

struct Requests {
    waiting: VecDeque<Request>,
    /// That of the newest request. Once it is set, so are all the others.
    newest: Option<Outcome>,
}

struct Request {
    path: PathBuf,
    write: Box<dyn FnOnce() -> Result<(), Fault> + Send>,
    outcome: Outcome,
}

struct Writer {
    /// Gets one message for each waiting request. Dropping it ends the thread.
    wake: Sender<()>,
    thread: JoinHandle<()>,
}

impl SaveQueue {
    pub(super) const fn new() -> Self {
        Self { requests: Mutex::new(Requests { waiting: VecDeque::new(), newest: None }), writer: Mutex::new(None) }
    }

    /// Has `write` run after the earlier requests. It replaces one for the same path that has not begun, and shares
    /// that one's outcome, so the queue stays short however slow the disk is.
    pub(super) fn push(
        &'static self,
        path: PathBuf,
        write: impl FnOnce() -> Result<(), Fault> + Send + 'static,
    ) -> Outcome {
        let (mut writer, mut requests) = (self.writer.lock(), self.requests.lock());
        let position = requests.waiting.iter().position(|request| request.path == path);
        let replaced = position.and_then(|position| requests.waiting.remove(position));
        let outcome = replaced.as_ref().map(|request| request.outcome.clone()).unwrap_or_default();
        requests.waiting.push_back(Request { path, write: Box::new(write), outcome: outcome.clone() });
        requests.newest = Some(outcome.clone());
        drop(requests);
        if replaced.is_none() {
            *writer = writer.take().or_else(|| self.start_writer());
            match &*writer {
                Some(writer) => _ = writer.wake.send(()),
                // Where no thread can be started, a late frame is better than a lost save.
                None => self.write_next(),
            }
        }
        outcome
    }

    /// Blocks until all that has been asked for is written.
    pub(super) fn flush(&self) {
        let newest = self.requests.lock().newest.clone();
        newest.iter().for_each(|outcome| _ = outcome.wait());
    }

    /// Writes what is waiting, and ends the thread.
    pub(super) fn stop(&self) {
        let mut writer = self.writer.lock();
        if let Some(Writer { wake, thread }) = writer.take() {
            drop(wake);
            _ = thread.join();
        }
    }

    fn start_writer(&'static self) -> Option<Writer> {
        let (wake, wakings) = channel();
        let thread = worker::spawn("cardwright-save", move || wakings.iter().for_each(|()| self.write_next())).ok()?;
        Some(Writer { wake, thread })
    }

    fn write_next(&self) {
        let Some(Request { write, outcome, .. }) = self.requests.lock().waiting.pop_front() else { return };
        _ = outcome.set(guard(write));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn while_a_write_is_held_up_callers_go_on_and_only_the_newest_save_of_each_path_waits() {
        static QUEUE: SaveQueue = SaveQueue::new();
        let ((log, written), (release, gate)) = (channel(), channel());
        let slow_log = log.clone();
        let slow = QUEUE.push("a".into(), move || {
            slow_log.send("a0").unwrap();
            gate.recv().unwrap()
        });
        assert_eq!(written.recv(), Ok("a0"));
        let later = [("a", "a1"), ("b", "b1"), ("a", "a2")].map(|(path, name)| {
            let log = log.clone();
            QUEUE.push(path.into(), move || log.send(name).map_err(|_| unreachable!()))
        });
        assert!(later.iter().chain([&slow]).all(|outcome| outcome.get().is_none()));

        release.send(Err(Fault::new("file_error", String::new()))).unwrap();
        QUEUE.stop();
        assert_eq!(written.try_iter().collect::<Vec<_>>(), ["b1", "a2"]);
        assert!(matches!(slow.get(), Some(Err(_))));
        assert!(later.iter().all(|outcome| matches!(outcome.get(), Some(Ok(())))));
    }
}
