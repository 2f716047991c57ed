//! A simulation on plain Rust threads, which never touch Godot. So it works with or without the `threads` feature.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use cardwright_core::sim::{Shard, Simulation, Tally};
use parking_lot::Mutex;

use crate::combat::fault::{Fault, guard};
use crate::combat::worker;

/// A batch grows until it takes about this long, so that progress moves in every frame.
const BATCH_TIME: Duration = Duration::from_millis(8);

struct Shared {
    simulation: Simulation,
    unclaimed: Mutex<Range<u64>>,
    tally: Mutex<Result<Tally, Fault>>,
    played: AtomicU64,
    stop: AtomicBool,
}

pub(super) struct Job {
    shared: Arc<Shared>,
    first: u64,
    count: u64,
    workers: Mutex<Vec<JoinHandle<()>>>,
}

impl Job {
    pub(super) fn start(simulation: Simulation, numbers: Range<u64>, threads: u64) -> Result<Self, Fault> {
        let (count, tally) = (numbers.end - numbers.start, Mutex::new(Ok(simulation.fights(0..0))));
        let (first, (played, stop)) = (numbers.start, Default::default());
        let shared = Arc::new(Shared { simulation, unclaimed: Mutex::new(numbers), tally, played, stop });
        let job = Self { shared, first, count, workers: Mutex::default() };
        for _ in 0..threads.min(count) {
            let shared = job.shared.clone();
            job.workers.lock().push(worker::spawn("cardwright-sim", move || shared.work())?);
        }
        Ok(job)
    }

    pub(super) fn progress(&self) -> f64 {
        self.shared.played.load(Ordering::Relaxed) as f64 / self.count as f64
    }

    /// Each worker holds the shared state until it ends.
    pub(super) fn is_done(&self) -> bool {
        Arc::strong_count(&self.shared) == 1
    }

    pub(super) fn cancel(&self) {
        self.shared.stop.store(true, Ordering::Relaxed);
    }

    pub(super) fn wait(&self) {
        self.workers.lock().drain(..).for_each(|worker| _ = worker.join());
    }

    /// What has been played so far, and whether that is all.
    pub(super) fn tally(&self) -> Result<(Tally, bool), Fault> {
        let tally = self.shared.tally.lock().clone()?;
        let is_complete = tally.count() == self.count;
        Ok((tally, is_complete))
    }

    /// Only once it is complete: until then, the numbers that were played have gaps.
    pub(super) fn shard(&self) -> Result<Shard, Fault> {
        match self.tally()? {
            (tally, true) => Ok(self.shared.simulation.shard(self.first, tally)),
            _ => Err(Fault::argument("the simulation is not complete".to_owned())),
        }
    }
}

/// No worker may outlive the library that it runs in.
impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
        self.wait();
    }
}

impl Shared {
    fn claim(&self, size: u64) -> Option<Range<u64>> {
        let mut left = self.unclaimed.lock();
        let batch = left.start..left.start.saturating_add(size).min(left.end);
        left.start = batch.end;
        (!batch.is_empty() && !self.stop.load(Ordering::Relaxed)).then_some(batch)
    }

    fn work(&self) {
        let mut size = 1;
        while let Some(batch) = self.claim(size) {
            let start = Instant::now();
            let played = guard(|| Ok(self.simulation.fights_until(batch, &self.stop)));
            let mut tally = self.tally.lock();
            *tally = std::mem::replace(&mut *tally, Ok(Tally::default())).and_then(|own| Ok(own.merged(played?)));
            match &*tally {
                Ok(tally) => self.played.store(tally.count(), Ordering::Relaxed),
                Err(_) => self.stop.store(true, Ordering::Relaxed),
            }
            size = if start.elapsed() < BATCH_TIME { size * 2 } else { size.div_ceil(2) };
        }
    }
}
