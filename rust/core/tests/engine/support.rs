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

/// One megabyte: the smallest main thread among the platforms that Godot runs on.
pub(crate) fn on_a_small_stack<T: Send + 'static>(test: impl FnOnce() -> T + Send + 'static) -> T {
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap()
}
