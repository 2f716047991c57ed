//! `CombatScenario`: runs scenario files and stages fights.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use cardwright_core::Session;
use cardwright_core::scenario::{self, Recording, Report};
use godot::builtin::AnyDictionary;
use godot::prelude::*;
use parking_lot::Mutex;
use serde::Deserialize;

use super::disk::Disk;
use crate::combat::content::CombatContent;
use crate::combat::fault::{Fault, OPENING, guard};
use crate::combat::session::CombatSession;
use crate::combat::worker;
use crate::convert::{describe_problems, to_dictionary, to_json};
use crate::files::GodotFiles;
use crate::settings;

/// Runs scenario files, the rule tests that `cardwright test` runs, and stages fights as they do.
///
/// `start()` and `stage()` work on a thread of their own: poll `is_done()`. Dropping the last reference cancels them.
/// In a browser they do all of their work before they return.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
struct CombatScenario {
    work: Arc<Work>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

/// What the thread shares with its owner.
#[derive(Default)]
struct Work {
    reports: Mutex<Vec<Report>>,
    /// The share of the files that have been run.
    progress: Mutex<f64>,
    staged: Mutex<Option<Result<Session, Fault>>>,
    stop: AtomicBool,
    is_done: AtomicBool,
}

#[godot_api]
impl CombatScenario {
    /// Runs a file, or every scenario below a folder. Each report has `file`, `line`, `name`, `passed`, `stateHash`, and
    /// `problems` like those of `CombatContent.get_problems()`. Finding nothing to run gives a failed report.
    #[func]
    fn run(path: GString) -> Array<VarDictionary> {
        let path = path.to_string();
        let reports = guard(|| Ok(scenario::run_all(&GodotFiles, &path)));
        describe(&reports.unwrap_or_else(|fault| vec![Report::of_failure(&path, fault.in_file(&path))]))
    }

    /// As `run()`, but in the background; `take_reports()` gives the results. It reads the disk, so in an exported game
    /// it cannot see `res://`. It returns null only if no thread can be started.
    #[func]
    fn start(path: GString) -> Option<Gd<CombatScenario>> {
        OPENING.attempt(|| {
            let (path, disk) = (path.to_string(), Disk::new(settings::globalize, Default::default()));
            Self::spawn(move |work| {
                if let Err(fault) = guard(|| Ok(work.run_all(&disk, &path))) {
                    work.reports.lock().push(Report::of_failure(&path, fault.in_file(&path)));
                }
            })
        })
    }

    /// Begins to stage a fight, which `get_session()` then gives, or returns null.
    ///
    /// The recording is that of `CombatIndex.write_scenario()`, of which this needs the `run`, the `seed` as text, and
    /// the `stage`: an `encounter`, and `actors` as pairs of an id and that actor's fields in a scenario file.
    #[func]
    fn stage(content: Option<Gd<CombatContent>>, recording: AnyDictionary) -> Option<Gd<CombatScenario>> {
        OPENING.attempt(|| {
            let ((content, _), recording) = (CombatContent::given(content)?, read_recording(&recording)?);
            Self::spawn(move |work| {
                let staged = guard(|| Ok(recording.begin(&content)?));
                // The text behind the revision is made at the first need, which should not fall on the main thread.
                staged.iter().for_each(|session| _ = session.content().revision());
                *work.staged.lock() = Some(staged);
            })
        })
    }

    /// Why this thread's last `start()`, `stage()` or `get_session()` returned null, as `code: message`; otherwise
    /// empty.
    #[func]
    fn get_open_error() -> GString {
        OPENING.text()
    }

    /// Whether it has stopped, complete or cancelled.
    #[func]
    fn is_done(&self) -> bool {
        self.work.is_done.load(Ordering::Acquire)
    }

    /// The share of the files that have been run, from 0 to 1.
    #[func]
    fn get_progress(&self) -> f64 {
        *self.work.progress.lock()
    }

    /// Stops it after the present scenario.
    #[func]
    fn cancel(&self) {
        self.work.stop.store(true, Ordering::Relaxed);
    }

    /// Blocks until it is done, as a test or a tool may want to.
    #[func]
    fn wait(&self) {
        _ = self.thread.lock().take().map(JoinHandle::join);
    }

    /// The reports that have come in since the last call.
    #[func]
    fn take_reports(&self) -> Array<VarDictionary> {
        let reports = std::mem::take(&mut *self.work.reports.lock());
        describe(&reports)
    }

    /// A new session at the start of the fight that `stage()` has arranged. Null if that failed or is not done.
    #[func]
    fn get_session(&self) -> Option<Gd<CombatSession>> {
        let staged = self.work.staged.lock().clone();
        CombatSession::over(staged.unwrap_or_else(|| Err(Fault::argument("no fight has been staged yet".to_owned()))))
    }
}

impl CombatScenario {
    fn spawn(run: impl FnOnce(&Work) + Send + 'static) -> Result<Option<Gd<Self>>, Fault> {
        let work = Arc::<Work>::default();
        let shared = work.clone();
        let run = move || {
            run(&shared);
            shared.is_done.store(true, Ordering::Release);
        };
        let thread = Some(worker::spawn("cardwright-test", run)?);
        Ok(Some(Gd::from_object(Self { work, thread: Mutex::new(thread) })))
    }
}

/// Waits for the thread, whose code Godot may unload next.
impl Drop for CombatScenario {
    fn drop(&mut self) {
        self.cancel();
        self.wait();
    }
}

impl Work {
    /// It breaks off if it is cancelled.
    fn run_all(&self, disk: &Disk, path: &str) -> ControlFlow<()> {
        let take = |report, _| {
            self.reports.lock().push(report);
            if self.stop.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let files = match scenario::list(disk, path) {
            Ok(files) => files,
            Err(problem) => return take(Report::of_failure(path, *problem), None),
        };
        for (file, finished) in files.iter().zip(1..) {
            scenario::run_each(disk, file, take)?;
            *self.progress.lock() = f64::from(finished) / files.len() as f64;
        }
        ControlFlow::Continue(())
    }
}

fn describe(reports: &[Report]) -> Array<VarDictionary> {
    let describe = |report: &Report| {
        let mut fields = to_dictionary(report);
        fields.set("problems", &describe_problems(&report.problems));
        fields
    };
    reports.iter().map(describe).collect()
}

pub(super) fn read_recording(fields: &AnyDictionary) -> Result<Recording, Fault> {
    to_json(&fields.to_variant())
        .and_then(|fields| Recording::deserialize(fields).map_err(|error| error.to_string()))
        .map_err(|reason| Fault::argument(format!("`recording` is wrong: {reason}")))
}
