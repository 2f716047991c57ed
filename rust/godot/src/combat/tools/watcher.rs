//! `CombatWatcher`: keeps a package compiled while its files are edited.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use cardwright_core::Problem;
use godot::prelude::*;
use parking_lot::Mutex;

use super::build::Build;
use super::disk::Disk;
use super::index::CombatIndex;
use crate::combat::content::CombatContent;
use crate::combat::fault::READING;
use crate::combat::worker;
use crate::convert::describe_problems;
use crate::settings;

const CHECK_INTERVAL: Duration = Duration::from_millis(250);

/// Compiles a package on a thread of its own, and again whenever a file of it or of a dependency changes.
///
/// Call `poll()` now and then to take up the news. It reads the disk, so in an exported game it cannot see `res://`.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
struct CombatWatcher {
    path: String,
    state: Mutex<State>,
    /// Takes replaced builds, since freeing a large one takes a frame. Dropping it ends the thread.
    retired: Option<Sender<Build>>,
    thread: Option<JoinHandle<()>>,
}

struct State {
    news: Receiver<Build>,
    latest: Option<Build>,
    last_good: Option<Build>,
}

#[godot_api]
impl CombatWatcher {
    /// Begins to watch the package in a folder. It returns null only if no thread can be started.
    ///
    /// It compiles as if the files in `left_out` did not exist, which tells what an export without them would load.
    #[func]
    fn watch(
        path: GString,
        #[opt(default = &PackedStringArray::new())] left_out: PackedStringArray,
    ) -> Option<Gd<CombatWatcher>> {
        READING.attempt(|| {
            let left_out = left_out.as_slice().iter().map(String::from).collect();
            let (path, disk) = (path.to_string(), Disk::new(settings::globalize, left_out));
            let ((announce, news), (retired, retirees)) = (mpsc::channel(), mpsc::channel());
            let watched = path.clone();
            let thread =
                worker::spawn("cardwright-watch", move || keep_compiled(&disk, &watched, &announce, &retirees))?;
            let state = Mutex::new(State { news, latest: None, last_good: None });
            Ok(Some(Gd::from_object(Self { path, state, retired: Some(retired), thread: Some(thread) })))
        })
    }

    /// Takes up any compilation that has finished, and says whether there was one. It never waits.
    #[func]
    fn poll(&self) -> bool {
        let mut state = self.state.lock();
        let news: Vec<_> = state.news.try_iter().collect();
        let is_new = !news.is_empty();
        news.into_iter().for_each(|build| self.take_up(&mut state, build));
        is_new
    }

    /// Waits until the first compilation has finished, and takes it up.
    #[func]
    fn wait(&self) {
        let mut state = self.state.lock();
        if state.latest.is_none()
            && let Ok(build) = state.news.recv()
        {
            self.take_up(&mut state, build);
        }
    }

    /// Whether any compilation has been taken up.
    #[func]
    fn is_ready(&self) -> bool {
        self.state.lock().latest.is_some()
    }

    /// Whether the files had no error when they were last compiled.
    #[func]
    fn is_valid(&self) -> bool {
        self.state.lock().latest.as_ref().is_some_and(Build::is_valid)
    }

    /// How many problems the files had when they were last compiled; with `only_errors`, not counting warnings.
    #[func]
    fn get_problem_count(&self, #[opt(default = false)] only_errors: bool) -> i64 {
        self.with_problems(|problems| {
            problems.iter().filter(|problem| problem.is_error() || !only_errors).count() as i64
        })
    }

    /// One of those problems, as in `CombatContent.get_problems()`; empty if there is none at that position.
    #[func]
    fn get_problem(&self, position: i64) -> VarDictionary {
        let problem = self.with_problems(|problems| problems.get(usize::try_from(position).ok()?).cloned());
        describe_problems(problem.as_slice()).get(0).unwrap_or_default()
    }

    /// The files that the last compilation read, those of dependencies included.
    #[func]
    fn get_files(&self) -> PackedStringArray {
        self.state.lock().latest.iter().flat_map(|build| build.inputs.files()).map(GString::from).collect()
    }

    /// The last content that had no error; null if there has been none.
    #[func]
    fn get_content(&self) -> Option<Gd<CombatContent>> {
        let (content, _) = self.state.lock().last_good.as_ref()?.compiled.clone().ok()?;
        Some(CombatContent::over(content, &self.path))
    }

    /// The index of `get_content()`, or null.
    #[func]
    fn get_index(&self) -> Option<Gd<CombatIndex>> {
        let (_, index) = self.state.lock().last_good.as_ref()?.compiled.clone().ok()?;
        Some(CombatIndex::over(index))
    }
}

impl CombatWatcher {
    fn take_up(&self, state: &mut State, build: Build) {
        let last_good = if build.is_valid() { state.last_good.replace(build.clone()) } else { None };
        for build in last_good.into_iter().chain(state.latest.replace(build)) {
            _ = self.retired.as_ref().map(|retired| retired.send(build));
        }
    }

    fn with_problems<T>(&self, read: impl FnOnce(&[Problem]) -> T) -> T {
        match self.state.lock().latest.as_ref().map(|build| &build.compiled) {
            None => read(&[]),
            Some(Ok((content, _))) => read(content.problems()),
            Some(Err(fault)) => read(&[fault.clone().in_file(&self.path)]),
        }
    }
}

/// Waits for the thread, whose code Godot may unload next.
impl Drop for CombatWatcher {
    fn drop(&mut self) {
        self.retired = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn keep_compiled(disk: &Disk, path: &str, announce: &Sender<Build>, retirees: &Receiver<Build>) {
    loop {
        let build = Build::of(disk, path);
        let inputs = build.inputs.clone();
        _ = announce.send(build);
        // Held for an interval, by when scripts have let go too, so that the freeing happens here.
        let mut held = Vec::new();
        loop {
            match retirees.recv_timeout(CHECK_INTERVAL) {
                Ok(build) => held.push(build),
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) if inputs.have_changed(disk) => break,
                Err(RecvTimeoutError::Timeout) => held.clear(),
            }
        }
    }
}
