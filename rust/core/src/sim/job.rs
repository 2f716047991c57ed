//! Plays a simulation in the background: on several threads, or a little at a time on the caller's.

use std::any::Any;
use std::io;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use parking_lot::Mutex;

use super::steps::{Steps, finish};
use super::{Bot, Shard, Simulation, Tally};

/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;
/// Enough batches that no thread waits long for the last one.
const BATCHES_PER_THREAD: u64 = 16;
/// About how many fights a whole run has.
const FIGHTS_PER_RUN: u64 = 16;
/// A browser starts a thread only while its main thread is idle, so to join one could be to wait for ever.
const CAN_JOIN: bool = !cfg!(target_family = "wasm");

/// A simulation being played. The results are the same for any number of threads, and for none.
///
/// Dropping it cancels it and waits for its threads, so that none outlives the library that it runs in.
pub struct Job {
    shared: Arc<Shared>,
    workers: Mutex<Vec<JoinHandle<()>>>,
    /// Takes the place of the workers, if there are none.
    steps: Option<Mutex<Steps<()>>>,
}

struct Shared {
    simulation: Simulation,
    numbers: Range<u64>,
    batch_size: u64,
    batches: Mutex<Batches>,
    tally: Mutex<Tally>,
    stop: AtomicBool,
    on_progress: Box<dyn Fn(u64) + Send + Sync>,
    /// What a worker panicked with.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

struct Batches {
    untaken: Range<u64>,
    in_play: u32,
    /// The tally's count, readable without waiting for a merge.
    played: u64,
}

/// Counts a batch as in play until it is dropped, by a panic too.
struct InPlay<'s>(&'s Shared);

impl Job {
    /// Begins to play the fights or runs with these numbers, and returns at once. It fails if the system cannot start
    /// the threads. After each batch, `on_progress` is told how many more have been played.
    ///
    /// With no threads, it goes on only during [`run_while`](Self::run_while) and [`wait`](Self::wait).
    pub fn start(
        simulation: Simulation,
        numbers: Range<u64>,
        threads: u64,
        on_progress: impl Fn(u64) + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let count = numbers.end.saturating_sub(numbers.start);
        let threads = threads.min(count.max(1));
        let shared = Arc::new(Shared {
            batch_size: (count / (threads.max(1) * BATCHES_PER_THREAD)).clamp(1, largest_batch(&simulation)),
            batches: Mutex::new(Batches { untaken: numbers.clone(), in_play: 0, played: 0 }),
            tally: Mutex::new(simulation.fights(0..0)),
            stop: AtomicBool::new(false),
            on_progress: Box::new(on_progress),
            panic: Mutex::default(),
            simulation,
            numbers,
        });
        let steps = (threads == 0).then(|| Mutex::new(Steps::new(shared.clone().play())));
        let mut job = Self { shared, workers: Mutex::default(), steps };
        for _ in 0..threads {
            let builder = thread::Builder::new().name("cardwright-sim".to_owned()).stack_size(STACK_BYTES);
            let shared = job.shared.clone();
            job.workers.get_mut().push(builder.spawn(move || shared.guard(|| finish(shared.clone().play())))?);
        }
        Ok(job)
    }

    /// Plays on the caller's thread for as long as `has_time`, unless it has threads of its own or is being played.
    pub fn run_while(&self, has_time: impl FnMut() -> bool) {
        if let Some(mut steps) = self.steps.as_ref().and_then(Mutex::try_lock) {
            self.shared.guard(|| _ = steps.run_while(has_time));
        }
    }

    /// The share that has been played, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.shared.batches.lock().played as f64 / self.shared.count().max(1) as f64
    }

    /// Whether it has stopped, complete or cancelled.
    pub fn is_done(&self) -> bool {
        let batches = self.shared.batches.lock();
        batches.in_play == 0 && (batches.untaken.is_empty() || self.shared.stop.load(Ordering::Relaxed))
    }

    /// Stops it within moments. What was finished until then stays in the tally.
    pub fn cancel(&self) {
        self.shared.stop.store(true, Ordering::Relaxed);
    }

    /// Blocks until it is done.
    pub fn wait(&self) {
        if let Some(steps) = &self.steps {
            self.shared.guard(|| _ = steps.lock().run_while(|| true));
        } else if CAN_JOIN {
            self.workers.lock().drain(..).for_each(|worker| _ = worker.join());
        } else {
            self.shared.guard(|| finish(self.shared.clone().play()));
            while !self.is_done() {
                thread::yield_now();
            }
        }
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
        if self.steps.is_none() && CAN_JOIN {
            self.wait();
        }
    }
}

impl Shared {
    fn count(&self) -> u64 {
        self.numbers.end.saturating_sub(self.numbers.start)
    }

    /// Plays batches until none is left.
    async fn play(self: Arc<Self>) {
        while let Some((numbers, _in_play)) = self.take_batch() {
            let batch = self.simulation.fights_until(numbers, &self.stop).await;
            (self.on_progress)(batch.count());
            let mut tally = self.tally.lock();
            *tally = std::mem::take(&mut *tally).merged(batch);
            self.batches.lock().played = tally.count();
        }
    }

    fn take_batch(&self) -> Option<(Range<u64>, InPlay<'_>)> {
        let mut batches = self.batches.lock();
        let Range { start, end } = batches.untaken;
        (start < end && !self.stop.load(Ordering::Relaxed)).then(|| {
            batches.untaken.start = start.saturating_add(self.batch_size).min(end);
            batches.in_play += 1;
            (start..batches.untaken.start, InPlay(self))
        })
    }

    /// Keeps a panic for whoever reads the tally, and stops the other workers.
    fn guard(&self, work: impl FnOnce()) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(work)) {
            *self.panic.lock() = Some(panic);
            self.stop.store(true, Ordering::Relaxed);
        }
    }
}

impl Drop for InPlay<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            // Or it could seem done, and well, until `guard` has the panic.
            self.0.panic.lock().get_or_insert_with(|| Box::new("a thread of the simulation panicked"));
        }
        self.0.batches.lock().in_play -= 1;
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
