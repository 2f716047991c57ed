//! Finds what went wrong in a run of Godot, which exits with 0 after script errors, panics and leaks.

use crate::process::Run;

/// Debian's release template prints this for each child that leaves a container, in a project without the addon too.
pub(crate) const TEMPLATE_FAULT: &str = "Attempt to disconnect a nonexistent connection from '";

pub(crate) fn problems(run: &Run) -> Vec<String> {
    let mut problems = errors(&run.output);
    problems.extend(ending_problem(run));
    problems
}

/// The errors, panics and leaks in a log, each with the place that Godot prints under it.
pub(crate) fn errors(log: &str) -> Vec<String> {
    let mut errors = Vec::new();
    let mut lines = log.lines().map(str::trim).peekable();
    while let Some(line) = lines.next() {
        let is_leak = line.contains("WARNING:") && line.contains("leaked");
        if line.contains("ERROR:") || is_leak || is_panic(line) {
            let place = lines.next_if(|next| next.contains("at: "));
            errors.push(place.map_or(line.to_owned(), |place| format!("{line} {place}")));
        }
    }
    errors
}

/// Recognises gdext's report of a panic, and the standard library's.
pub(crate) fn is_panic(line: &str) -> bool {
    line.contains("[panic ") || line.contains(" panicked at ")
}

pub(crate) fn ending_problem(run: &Run) -> Option<String> {
    match run.status {
        None => Some("Godot hung, and was stopped".to_owned()),
        Some(status) => (!status.success()).then(|| format!("Godot ended with {status}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_panics_and_leaks_are_found_but_not_warnings() {
        let log = "The hero wins\nWARNING: no sound\n   at: init (audio.cpp:1)\n\
                   SCRIPT ERROR: Bad index\n   at: go (res://a.gd:3)\n\
                   thread 'worker' panicked at lib.rs:1:1:\nWARNING: 1 RID of type \"Canvas\" was leaked.\n";
        let expected = [
            "SCRIPT ERROR: Bad index at: go (res://a.gd:3)",
            "thread 'worker' panicked at lib.rs:1:1:",
            "WARNING: 1 RID of type \"Canvas\" was leaked.",
        ];
        assert_eq!(errors(log), expected);
    }
}
