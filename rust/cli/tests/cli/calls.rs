use crate::support::*;

#[test]
fn a_wrong_call_exits_with_2_and_names_the_cause() {
    let sim = "sim content/duel --encounter duel";
    for (line, cause) in [
        ("chek content/duel".to_owned(), "check"),
        ("check".to_owned(), "<DIR>"),
        ("test".to_owned(), "<FILE_OR_DIR>"),
        (format!("{sim} --seed 1"), "--fights"),
        (format!("{sim} --seed 1 --fights 0"), "--fights"),
        (format!("{sim} --seed -1 --fights 1"), "--seed"),
        (format!("{sim} --seed 1 --fights 1 --threads 0"), "--threads"),
        (format!("{sim} --seed 1 --fights 1 --bot clever"), "random"),
    ] {
        let (status, output) = text(repository(), &line);
        assert_eq!(status, 2, "{line}");
        assert_says(&output, &[cause]);
        let (status, output) = json(repository(), &line);
        assert_eq!((status, &output["error"]["code"]), (2, &"wrong_call".into()), "{line}");
    }
}

#[test]
fn help_and_version_succeed() {
    assert_eq!(text(".", "--version"), (0, format!("cardwright {}\n", env!("CARGO_PKG_VERSION"))));
    let (status, output) = text(".", "--help");
    assert_eq!(status, 0);
    assert_says(&output, &["check", "test", "sim", "schema"]);
}

#[test]
fn a_missing_path_is_named() {
    for line in ["check nowhere", "test nowhere", "sim nowhere --encounter duel --fights 1 --seed 1"] {
        let (status, output) = text(folder(&[]), line);
        assert_eq!(status, 1, "{line}");
        assert_says(&output, &["error", "nowhere"]);
    }
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    for (line, expected) in [("check content/duel", 0), ("check content/duel --json", 0), ("check nowhere", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = command(repository(), line).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(expected), Vec::new()), "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failure() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = command(repository(), "check content/duel").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_says(&String::from_utf8_lossy(&output.stderr), &["cannot be written"]);
}

#[cfg(unix)]
#[test]
fn an_argument_that_is_not_utf8_is_a_wrong_call() {
    use std::os::unix::ffi::OsStrExt;
    let output = command(".", "check").arg(std::ffi::OsStr::from_bytes(b"caf\xe9")).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_says(&String::from_utf8_lossy(&output.stderr), &["UTF-8"]);
}
