//! Input past each limit is refused, with its cause, in bounded memory. `--nocapture` shows what each refusal took.

mod content;
mod saves;
mod simulation;
mod tags;

use std::time::Instant;

/// The most that one refusal may hold at once, beyond its input.
const PEAK_BYTES: u64 = 256 << 20;
/// Bounds its work, as a timed test cannot.
const ALLOCATIONS: u64 = 5_000_000;

/// Checks that `work` gives a refusal which says `cause`.
#[track_caller]
fn assert_refused(what: &str, cause: &str, work: impl FnOnce() -> String) {
    // A runaway ends this process, and not the machine.
    #[cfg(target_os = "linux")]
    rlimit::Resource::DATA.set(2 << 30, 2 << 30).unwrap();
    let (mut refusal, start) = (String::new(), Instant::now());
    let used = allocation_counter::measure(|| refusal = work());
    println!("{what}: {:.0?}, {} MiB, {} allocations", start.elapsed(), used.bytes_max >> 20, used.count_total);
    assert!(refusal.contains(cause), "{what}: `{cause}` is not in: {refusal:.600}");
    assert!(used.bytes_max < PEAK_BYTES && used.count_total < ALLOCATIONS, "{what}: {used:?}");
}

/// `count` copies of `item`, with `#` for the position, and commas between.
fn many(count: usize, item: &str) -> String {
    (0..count).map(|index| item.replace('#', &index.to_string())).collect::<Vec<_>>().join(",")
}

fn lines<T: ToString>(problems: impl IntoIterator<Item = T>) -> String {
    problems.into_iter().map(|problem| problem.to_string() + "\n").collect()
}
