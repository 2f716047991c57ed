//! One target under libFuzzer. `cargo xtask fuzz` builds it with coverage counters, and sets what it reads from the
//! environment: `FUZZ_TARGET`, `FUZZ_SECONDS` of processor time, and the `FUZZ_FOLDER` to work in.

#![no_main]

use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use std::{env, fs, panic};

use cardwright_stress::targets::{self, Target};
use cardwright_stress::{Dice, Mutator};
use cpu_time::ProcessTime;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use parking_lot::Mutex;

struct Campaign {
    target: &'static Target,
    folder: PathBuf,
    mutator: Mutator,
    budget: Duration,
    /// Longer than this for one input counts as a hang. It is processor time, so a busy machine raises no false alarm.
    patience: Duration,
    start: ProcessTime,
}

static CAMPAIGN: LazyLock<Campaign> = LazyLock::new(|| {
    let setting = |name| env::var(name).expect("run this through `cargo xtask fuzz`");
    let (target, folder) = (targets::named(&setting("FUZZ_TARGET")), PathBuf::from(setting("FUZZ_FOLDER")));
    let seeds = (target.seeds)(1);
    for seed in &seeds {
        fs::write(folder.join("corpus").join(&blake3::hash(seed).to_hex()[..16]), seed).unwrap();
    }
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(|place| format!("{}-{}", place.file(), place.line())).unwrap_or_default();
        *LAST_PANIC.lock() = (place.replace(['/', '\\'], "-"), panic.to_string());
    }));
    let [budget, patience] =
        ["FUZZ_SECONDS", "FUZZ_PATIENCE"].map(|name| Duration::from_secs(setting(name).parse().unwrap()));
    Campaign { target, folder, mutator: Mutator::new(&seeds), budget, patience, start: ProcessTime::now() }
});
/// A name for its place, and its message.
static LAST_PANIC: Mutex<(String, String)> = Mutex::new((String::new(), String::new()));
static TRIED: AtomicU64 = AtomicU64::new(0);
static ACCEPTED: AtomicU64 = AtomicU64::new(0);

impl Campaign {
    /// Goes on after a panic, so that one fault does not hide the others.
    fn try_input(&self, input: &[u8]) {
        let start = ProcessTime::now();
        match panic::catch_unwind(|| (self.target.run)(input)) {
            Ok(_) if start.elapsed() > self.patience => {
                self.keep("slow", &format!("it took {:?}", start.elapsed()), input)
            }
            Ok(is_accepted) => _ = ACCEPTED.fetch_add(is_accepted.into(), Relaxed),
            Err(_) => {
                let (place, message) = &*LAST_PANIC.lock();
                self.keep(place, message, input);
            }
        }
        let (tried, spent) = (TRIED.fetch_add(1, Relaxed) + 1, self.start.elapsed());
        if spent >= self.budget {
            let summary = format!("{tried} inputs, {} accepted, {} s", ACCEPTED.load(Relaxed), spent.as_secs());
            // libFuzzer stops when it sees this file.
            fs::write(self.folder.join("summary"), summary).unwrap();
        }
    }

    /// Keeps the shortest input for each place.
    fn keep(&self, place: &str, message: &str, input: &[u8]) {
        let path = self.folder.join("finds").join(place.trim_start_matches('-'));
        if !fs::metadata(&path).is_ok_and(|kept| kept.len() <= input.len() as u64) {
            fs::write(&path, input).and_then(|()| fs::write(path.with_added_extension("txt"), message)).unwrap();
        }
    }
}

fuzz_target!(init: { LazyLock::force(&CAMPAIGN); }, |input: &[u8]| CAMPAIGN.try_input(input));

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    let mut dice = Dice::new(seed.into());
    let mutated = if dice.one_in(8) { None } else { CAMPAIGN.mutator.mutate(&data[..size], &mut dice) };
    match mutated.filter(|mutated| mutated.len() <= room) {
        Some(mutated) => {
            data[..mutated.len()].copy_from_slice(&mutated);
            mutated.len()
        }
        None => fuzzer_mutate(data, size, room),
    }
});
