//! What is wrong with a file, where, and what was probably meant.

mod suggest;

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
pub(crate) use cardwright_tags::likeness::{disguise, nearest, skeleton};
use serde::Serialize;
pub(crate) use suggest::{guess, some_of, suggest};

/// Whether a problem stops the content from being used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Severity {
    /// The content is refused.
    Error,
    /// The content works, but probably not as its author meant.
    Warning,
}

/// One fault in a file. Programs match `code`; people read `message`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    /// Whether the content is refused.
    pub severity: Severity,
    /// A stable snake_case name for this kind of fault.
    pub code: &'static str,
    /// The cause, for a designer.
    pub message: String,
    /// The file or folder at fault.
    pub file: String,
    /// The line, from 1; 0 when a whole file or folder is at fault.
    pub line: u32,
    /// The column in characters, from 1; 0 when `line` is.
    pub column: u32,
    /// The way to the value, such as `$.smash.effects[1].statusId`.
    pub path: String,
    /// The name that was probably meant.
    pub suggestion: Option<String>,
    #[serde(skip)]
    pub(crate) excerpt: Option<Box<Excerpt>>,
}

/// The part of a source line around a fault.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Excerpt {
    pub(crate) text: String,
    pub(crate) marked: Range<usize>,
}

impl Problem {
    /// An error about a whole file or folder.
    pub fn in_file(file: &str, code: &'static str, message: String) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message,
            file: file.to_owned(),
            line: 0,
            column: 0,
            path: "$".to_owned(),
            suggestion: None,
            excerpt: None,
        }
    }

    /// Adds the name that was probably meant.
    #[must_use]
    pub fn suggesting(mut self, name: Option<&str>) -> Self {
        if let Some(meant) = name {
            let note = self.message.split('`').skip(1).step_by(2).find_map(|written| disguise(written, meant));
            self.message.extend(note);
        }
        Self { suggestion: name.map(str::to_owned), ..self }
    }

    /// Lowers the severity to a warning.
    #[must_use]
    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// Whether this problem makes the content unusable.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Several lines of plain text in a compiler's style, with the source line and a marker under the fault.
    pub fn render(&self) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(self.message.as_str()).id(self.code));
        let starts_line =
            |excerpt: &Excerpt| excerpt.text[..excerpt.marked.start].chars().count() + 1 == self.column as usize;
        match self.excerpt.as_deref() {
            Some(excerpt) if starts_line(excerpt) => {
                let marker = AnnotationKind::Primary.span(excerpt.marked.clone()).label(self.path.as_str());
                let line = Snippet::source(excerpt.text.as_str()).line_start(self.line as usize);
                group = group.element(line.path(self.file.as_str()).annotation(marker));
            }
            // A snippet counts columns itself, so a piece from far along a line is quoted instead.
            excerpt => {
                group = group.element(annotate_snippets::Origin::path(self.place()));
                let quote =
                    excerpt.map(|excerpt| format!("at {}: {}", self.path, &excerpt.text[excerpt.marked.start..]));
                group = group.elements(quote.map(|quote| Level::NOTE.message(quote)));
            }
        }
        if let Some(name) = &self.suggestion {
            group = group.element(Level::HELP.message(format!("did you mean `{name}`?")));
        }
        Renderer::plain().render(&[group])
    }

    pub(crate) fn place(&self) -> String {
        match self.line {
            0 => self.file.clone(),
            line => format!("{}:{line}:{}", self.file, self.column),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.is_error() { "error" } else { "warning" };
        let mut line = format!("{}: {severity}[{}]: {}", self.place(), self.code, self.message);
        if self.path != "$" {
            line += &format!(" (at {})", self.path);
        }
        if let Some(name) = &self.suggestion {
            line += &format!("; did you mean `{name}`?");
        }
        f.write_str(&line.replace(char::is_control, " "))
    }
}

impl std::error::Error for Problem {}

/// The most problems kept from one load, so that a hopeless file can exhaust neither memory nor patience.
const MAX_PROBLEMS: usize = 1000;

/// A bounded list of problems.
#[derive(Debug, Default)]
pub(crate) struct Report {
    pub(crate) problems: Vec<Problem>,
}

impl Report {
    pub(crate) fn add(&mut self, make: impl FnOnce() -> Problem) {
        add_bounded(&mut self.problems, make);
    }

    pub(crate) fn warn(&mut self, make: impl FnOnce() -> Problem) {
        warn_bounded(&mut self.problems, make);
    }

    /// Whether it takes no more. It then ends with an error.
    pub(crate) fn is_full(&self) -> bool {
        is_full(&self.problems)
    }
}

pub(crate) fn is_full(problems: &[Problem]) -> bool {
    problems.len() > MAX_PROBLEMS
}

/// Takes a closure so that a full list costs nothing more.
pub(crate) fn add_bounded(problems: &mut Vec<Problem>, make: impl FnOnce() -> Problem) {
    if problems.len() < MAX_PROBLEMS {
        problems.push(make());
    } else if problems.len() == MAX_PROBLEMS {
        let message = format!("only the first {MAX_PROBLEMS} problems are listed");
        problems.push(Problem::in_file(&make().file, "too_many_problems", message));
    }
}

/// Warnings stop at half of the list, since a full one refuses the content.
pub(crate) fn warn_bounded(problems: &mut Vec<Problem>, make: impl FnOnce() -> Problem) {
    if problems.len() < MAX_PROBLEMS / 2 {
        problems.push(make().into_warning());
    } else if problems.len() == MAX_PROBLEMS / 2 {
        let message = format!("only the first {} warnings are listed", MAX_PROBLEMS / 2);
        problems.push(Problem::in_file(&make().file, "too_many_problems", message).into_warning());
    }
}

/// Shortens text from a file to a length fit for a message.
pub(crate) fn clip(text: &str) -> String {
    match text.char_indices().nth(128) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
