//! Why a command could not do its job at all.

use std::path::Path;
use std::process::ExitCode;
use std::{fmt, io};

use cardwright_core::sim::FileError;
use cardwright_core::{Error, ErrorCode, Problem};
use serde::Serialize;

const WRONG_CALL: &str = "wrong_call";

#[derive(Serialize)]
pub(crate) struct Failure {
    code: &'static str,
    message: String,
    problems: Vec<Problem>,
}

impl Failure {
    pub(crate) fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), problems: Vec::new() }
    }

    pub(crate) fn wrong_call(message: impl Into<String>) -> Self {
        Self::new(WRONG_CALL, message)
    }

    pub(crate) fn invalid_content(dir: &str, problems: &[Problem]) -> Self {
        let message = format!("the content in {dir} cannot be played");
        Self { problems: problems.to_vec(), ..Self::new(ErrorCode::InvalidContent.as_str(), message) }
    }

    pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Self {
        Self::new("unwritable_file", format!("{} cannot be written: {error}", path.display()))
    }

    pub(crate) fn with(self, problems: Vec<Problem>) -> Self {
        Self { problems, ..self }
    }

    /// Says whose failure it is.
    pub(crate) fn within(self, whose: &str) -> Self {
        Self { message: format!("in {whose}: {}", self.message), ..self }
    }

    pub(crate) fn status(&self) -> ExitCode {
        ExitCode::from(if self.code == WRONG_CALL { 2 } else { 1 })
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(error.code.as_str(), error.to_string())
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::new(error.code, error.message)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::words::write_problems(out, &self.problems)?;
        writeln!(out, "error: {}", self.message)
    }
}
