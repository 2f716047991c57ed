//! Wording that the commands share.

use std::fmt;

use cardwright_core::Problem;

pub(crate) fn write_problems(out: &mut fmt::Formatter<'_>, problems: &[Problem]) -> fmt::Result {
    problems.iter().try_for_each(|problem| writeln!(out, "{}\n", problem.render()))
}

/// "1 error", "2 errors".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
