//! Each test downloads from a server of its own, on this machine.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use super::*;
use crate::archive::Entry;

const ZIP: &str = "Godot_v4.6.3-stable_linux.x86_64.zip";
const PROGRAM: &str = "Godot_v4.6.3-stable_linux.x86_64";

#[derive(Clone)]
struct Release {
    zip: Vec<u8>,
    checksums: String,
    /// The server promises the whole zip, and hangs up this many bytes early.
    withheld: usize,
}

impl Release {
    /// Its Godot only prints `version`. Its checksum comes from another program than the one under test.
    fn of(version: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let bytes = format!("#!/bin/sh\necho {version}\n").into_bytes();
        archive::write(&folder.path().join(ZIP), &[Entry { name: PROGRAM.to_owned(), bytes, is_program: true }], 1)
            .unwrap();
        let mut sum = Command::new("sh");
        sum.args(["-c", "sha512sum \"$0\" || shasum -a 512 \"$0\"", ZIP]).current_dir(&folder);
        let checksums = format!("{}  {ZIP}.other\n{}", "0".repeat(128), process::read(&mut sum).unwrap());
        Self { zip: fs::read(folder.path().join(ZIP)).unwrap(), checksums, withheld: 0 }
    }

    fn serve(self) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}/", listener.local_addr().unwrap());
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let (status, body, withheld) = match request[0].split([' ', '/']).collect::<Vec<_>>()[..] {
                    ["GET", "", "4.6.3-stable", "SHA512-SUMS.txt", ..] => (200, self.checksums.as_bytes(), 0),
                    ["GET", "", "4.6.3-stable", ZIP, ..] if !self.zip.is_empty() => (200, &self.zip[..], self.withheld),
                    _ => (404, &[][..], 0),
                };
                let head = format!("HTTP/1.1 {status} -\r\nContent-Length: {}\r\n\r\n", body.len());
                _ = stream.write_all(&[head.as_bytes(), &body[..body.len() - withheld]].concat());
            }
        });
        address
    }
}

#[test]
fn a_good_download_is_installed_once() {
    let cache = tempfile::tempdir().unwrap();
    let (folder, good) = (cache.path().join("godot"), Release::of("4.6.3.stable"));
    let godot = install(&good.clone().serve(), Platform::Linux, &folder).unwrap();
    assert_eq!(process::read(&mut Command::new(&godot)).unwrap(), "4.6.3.stable\n");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "the program and the marker");

    let without_zip = Release { zip: Vec::new(), ..good };
    assert_eq!(install(&without_zip.serve(), Platform::Linux, &folder).unwrap(), godot);
}

#[test]
fn a_bad_download_says_why_and_leaves_nothing() {
    let cache = tempfile::tempdir().unwrap();
    let (folder, good) = (cache.path().join("godot"), Release::of("4.6.3.stable"));
    for (release, cause) in [
        (Release { zip: Release::of("4.6.3.altered").zip, ..good.clone() }, "but should have"),
        (Release { zip: good.zip[..100].to_vec(), ..good.clone() }, "but should have"),
        (Release { withheld: 40, ..good.clone() }, "curl: (18)"),
        (Release { zip: Vec::new(), ..good.clone() }, "404"),
        (Release { checksums: "<html>Sign in</html>".to_owned(), ..good.clone() }, "does not list"),
        (Release::of("3.6.stable"), "is Godot 3.6"),
    ] {
        let error = format!("{:#}", install(&release.serve(), Platform::Linux, &folder).unwrap_err());
        assert!(error.contains(cause), "{error}");
        assert!(!folder.exists(), "{cause}");
    }
    install(&good.serve(), Platform::Linux, &folder).unwrap();
}
