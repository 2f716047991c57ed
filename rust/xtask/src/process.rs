//! Running other programs.

use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::files;

/// An endless loop that prints would otherwise fill the memory before its time is up.
const OUTPUT_LIMIT: usize = 16 << 20;

/// What a program printed, both streams in order, and how it ended.
pub(crate) struct Run {
    pub(crate) output: String,
    /// `None` when it ran out of time, or printed without end, and was killed.
    pub(crate) status: Option<ExitStatus>,
}

impl Run {
    pub(crate) fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }
}

pub(crate) fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(files::repository());
    command
}

/// Runs a program on the user's terminal.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "{} ended with {status}", command.get_program().display());
    Ok(())
}

/// Returns a program's standard output. Unless redirected, its error stream is shown only if it fails.
pub(crate) fn read(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| cannot_start(command))?;
    let complaint = format!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "{} ended with {}", command.get_program().display(), complaint.trim_end());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Runs a `cargo build`, and returns where it put the file called `name`.
pub(crate) fn artifact(cargo: &mut Command, name: &str) -> Result<PathBuf> {
    read(cargo.arg("--message-format=json-render-diagnostics").stderr(Stdio::inherit()))?
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok()?["filenames"].as_array().cloned())
        .flatten()
        .filter_map(|file| file.as_str().map(PathBuf::from))
        .find(|file| file.ends_with(name))
        .with_context(|| format!("cargo reported no {name}"))
}

/// Captures a program's output, and kills it after `timeout`. `on_line` may restart the clock with a new timeout.
pub(crate) fn capture(
    mut command: Command,
    timeout: Duration,
    mut on_line: impl FnMut(&str) -> Option<Duration>,
) -> Result<Run> {
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut child = command.spawn().with_context(|| cannot_start(&command))?;
    // The command holds writing ends of the pipe, which would keep it open.
    drop(command);
    let (sender, lines) = mpsc::sync_channel(1024);
    thread::spawn(move || BufReader::new(reader).split(b'\n').map_while(Result::ok).try_for_each(|l| sender.send(l)));

    let mut output = String::new();
    let mut deadline = Instant::now() + timeout;
    while let Some(left) = deadline.checked_duration_since(Instant::now())
        && let Ok(line) = lines.recv_timeout(left)
    {
        let line = String::from_utf8_lossy(&line);
        let line = line.trim_end_matches('\r');
        if let Some(timeout) = on_line(line) {
            deadline = Instant::now() + timeout;
        }
        output.extend([line, "\n"]);
        if output.len() > OUTPUT_LIMIT {
            deadline = Instant::now();
            break;
        }
    }
    // A program can close its output and still hang.
    while child.try_wait()?.is_none() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(5));
    }
    let status = child.try_wait()?;
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    Ok(Run { output, status })
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}", command.get_program().display())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str, timeout: Duration) -> Run {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        capture(command, timeout, |_| None).unwrap()
    }

    #[test]
    fn both_streams_are_captured_in_order() {
        let run = shell("echo a; echo b >&2; printf c; exit 3", Duration::from_secs(600));
        assert_eq!((run.output.as_str(), run.status.unwrap().code()), ("a\nb\nc\n", Some(3)));
    }

    #[test]
    fn a_program_that_closes_its_output_and_hangs_is_killed() {
        assert_eq!(shell("exec sleep 600 >&- 2>&-", Duration::from_millis(100)).status, None);
    }

    #[test]
    fn a_program_that_prints_without_end_is_killed() {
        let run = shell(&format!("exec yes {}", "y".repeat(1000)), Duration::from_secs(600));
        assert_eq!(run.status, None);
        assert!(run.output.len() <= OUTPUT_LIMIT + 1001);
    }
}
