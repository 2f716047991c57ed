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
