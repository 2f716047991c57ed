use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const MANIFEST: (&str, &str) =
    ("package.json", r#"{ "packageId": "game", "version": "1.0.0", "dependencies": ["standard"] }"#);

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub(crate) fn folder(files: &[(&str, &str)]) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    dir
}

pub(crate) fn command(dir: impl AsRef<Path>, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cardwright"));
    command.current_dir(dir).args(line.split_whitespace());
    command
}

/// The exit status, and both streams.
pub(crate) fn text(dir: impl AsRef<Path>, line: &str) -> (i32, String) {
    let output = command(&dir, line).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// Also checks what every command promises under `--json`.
pub(crate) fn json(dir: impl AsRef<Path>, line: &str) -> (i32, Value) {
    let (status, output) = text(dir, &format!("{line} --json"));
    let value: Value = serde_json::from_str(&output).unwrap_or_else(|error| panic!("{error} in {output}"));
    assert_eq!(value["ok"], status == 0, "{value}");
    (status, value)
}

#[track_caller]
pub(crate) fn assert_says(output: &str, parts: &[&str]) {
    for part in parts {
        assert!(output.contains(part), "`{part}` is not in:\n{output}");
    }
}
