//! Plays a simulation on several threads, in the background.

use std::any::Any;
use std::io;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::{self, JoinHandle};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::{Bot, Shard, Simulation, Tally};

/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;
/// Enough batches that no thread waits long for the last one.
const BATCHES_PER_THREAD: u64 = 16;
/// About how many fights a whole run has.
const FIGHTS_PER_RUN: u64 = 16;

/// A simulation being played on threads of its own. The results are the same for any number of threads.
///
/// Dropping it cancels it and waits for its threads, so that none outlives the library that it runs in.
pub struct Job {
    shared: Arc<Shared>,
    workers: Mutex<Vec<JoinHandle<()>>>,
}

struct Shared {
    simulation: Simulation,
    numbers: Range<u64>,
    tally: Mutex<Tally>,
    /// The tally's count, readable without its lock.
    played: AtomicU64,
    stop: AtomicBool,
    is_done: AtomicBool,
    /// What a worker panicked with.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl Job {
    /// Begins to play the fights or runs with these numbers, and returns at once. It fails if the system cannot start
    /// the threads. After each batch, a worker tells `on_progress` how many more have been played.
    pub fn start(
        simulation: Simulation,
        numbers: Range<u64>,
        threads: u64,
        on_progress: impl Fn(u64) + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let tally = Mutex::new(simulation.fights(0..0));
        let (played, stop, is_done, panic) = Default::default();
        let shared = Arc::new(Shared { simulation, numbers, tally, played, stop, is_done, panic });
        let mut job = Self { shared: shared.clone(), workers: Mutex::default() };
        let threads = threads.min(shared.count()).max(1);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads as usize).spawn_handler(|worker| {
            let builder = thread::Builder::new().name("cardwright-sim".to_owned()).stack_size(STACK_BYTES);
            builder.spawn(|| worker.run()).map(|handle| job.workers.get_mut().push(handle))
        });
        // The pool is dropped at once, so its threads end as soon as this one task has.
        pool.build().map_err(io::Error::other)?.spawn(move || {
            *shared.panic.lock() = catch_unwind(AssertUnwindSafe(|| shared.play(threads, &on_progress))).err();
            shared.is_done.store(true, Ordering::Release);
        });
        Ok(job)
    }

    /// The share that has been played, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.shared.played.load(Ordering::Relaxed) as f64 / self.shared.count().max(1) as f64
    }

    /// Whether it has stopped, complete or cancelled.
    pub fn is_done(&self) -> bool {
        self.shared.is_done.load(Ordering::Acquire)
    }

    /// Stops it within moments. What was finished until then stays in the tally.
    pub fn cancel(&self) {
        self.shared.stop.store(true, Ordering::Relaxed);
    }

    /// Blocks until it is done.
    pub fn wait(&self) {
        self.workers.lock().drain(..).for_each(|worker| _ = worker.join());
    }

    /// What has been played so far, and whether that is all.
    ///
    /// # Panics
    /// If a worker has panicked.
    pub fn tally(&self) -> (Tally, bool) {
        if let Some(panic) = &mut *self.shared.panic.lock() {
            // Only one caller can have the original.
            resume_unwind(std::mem::replace(panic, Box::new("a thread of the simulation panicked")));
        }
        let tally = self.shared.tally.lock().clone();
        let is_complete = tally.count() == self.shared.count();
        (tally, is_complete)
    }

    /// The results, once all are in. Until then the numbers played have gaps, which a shard cannot describe.
    ///
    /// # Panics
    /// If a worker has panicked.
    pub fn shard(&self) -> Option<Shard> {
        let (tally, is_complete) = self.tally();
        is_complete.then(|| self.shared.simulation.shard(self.shared.numbers.start, tally))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
        self.wait();
    }
}

impl Shared {
    fn count(&self) -> u64 {
        self.numbers.end.saturating_sub(self.numbers.start)
    }

    fn play(&self, threads: u64, on_progress: &(impl Fn(u64) + Sync)) {
        let size = (self.count() / (threads * BATCHES_PER_THREAD)).clamp(1, largest_batch(&self.simulation));
        let firsts = self.numbers.clone().step_by(size as usize).take_while(|_| !self.stop.load(Ordering::Relaxed));
        firsts.par_bridge().panic_fuse().for_each(|first| {
            let numbers = first..first.saturating_add(size).min(self.numbers.end);
            let batch = self.simulation.fights_until(numbers, &self.stop);
            on_progress(batch.count());
            let mut tally = self.tally.lock();
            *tally = std::mem::take(&mut *tally).merged(batch);
            self.played.store(tally.count(), Ordering::Relaxed);
        });
    }
}

/// Enough fights or runs to hide the cost of warming up an engine, and few enough that progress is seen to move.
fn largest_batch(simulation: &Simulation) -> u64 {
    let fights = match simulation.settings.bot {
        Bot::Random => 2048,
        Bot::Greedy => 128,
        Bot::Search => 1,
    };
    let fights_each = if simulation.encounter.is_some() { 1 } else { FIGHTS_PER_RUN };
    let size = (fights / fights_each / (1 + simulation.additions.len() as u64)).max(1);
    simulation.rival.as_deref().map_or(size, |rival| size.min(largest_batch(rival)))
}
