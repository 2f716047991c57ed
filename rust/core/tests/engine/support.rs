use cardwright_core::Content;
use cardwright_core::package::DiskFiles;

pub(crate) fn repository_path(relative: &str) -> String {
    format!("{}/../../{relative}", env!("CARGO_MANIFEST_DIR"))
}

pub(crate) fn duel() -> Content {
    let content = Content::open(&DiskFiles, &repository_path("content/duel"));
    assert_eq!(content.problems(), []);
    content
}

/// 512 KiB, which is what Godot gives a `Thread` on macOS. An unoptimised build, whose frames are far larger, gets twice that.
pub(crate) fn on_a_small_stack<T: Send + 'static>(test: impl FnOnce() -> T + Send + 'static) -> T {
    let size = if cfg!(debug_assertions) { 1024 << 10 } else { 512 << 10 };
    std::thread::Builder::new().stack_size(size).spawn(test).unwrap().join().unwrap()
}
