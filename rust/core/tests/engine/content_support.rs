use cardwright_core::package::MemoryFiles;
use cardwright_core::{Content, scenario};
use serde_json::Value;

pub(crate) const MANIFEST: &str = r#"{ "packageId": "game", "version": "1.0.0", "dependencies": ["standard"] }"#;

/// The package `game`, on top of `standard` unless it brings its own manifest.
fn package(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<(String, Vec<u8>)> {
    let files = files.iter().map(|(name, bytes)| (format!("game/{name}"), bytes.as_ref().to_vec()));
    [("game/package.json".to_owned(), MANIFEST.into())].into_iter().chain(files).collect()
}

pub(crate) fn open(files: &[(&str, impl AsRef<[u8]>)]) -> Content {
    Content::open(&MemoryFiles::new(package(files)), "game")
}

#[track_caller]
pub(crate) fn open_clean(files: &[(&str, impl AsRef<[u8]>)]) -> Content {
    let content = open(files);
    assert_eq!(content.problems(), []);
    content
}

/// Plays a scenario on the package, and requires it to pass without a warning.
#[track_caller]
pub(crate) fn assert_plays(files: &[(&str, &str)], mut scenario: Value) {
    scenario["packages"] = ["game"].into();
    let files = package(files).into_iter().chain([("scenario.json".to_owned(), scenario.to_string().into())]);
    let reports = scenario::run(&MemoryFiles::new(files), "scenario.json");
    let problems: Vec<_> = reports.iter().flat_map(|report| &report.problems).map(ToString::to_string).collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}
