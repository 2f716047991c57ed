//! Reads JSON as people save it into plain structs, reporting every problem with its place.
//!
//! Bytes are decoded, parsed into a tree that remembers its positions, and checked against the shape of the wanted
//! type. That check yields clean text in one canonical spelling, which serde then deserialises.

mod build;
mod clean;
mod edit;
mod lower;
mod origin;
mod parse;
mod patch;
mod rewrite;
mod scalar;
mod shape;
mod sheet;
mod short_forms;
mod source;
mod syntax;
#[cfg(test)]
pub(crate) mod tests;
mod tree;

pub use clean::MAX_ENTRIES;
pub(crate) use clean::{Cleaned, Stage, clean};
pub(crate) use edit::rewrite_text;
pub use origin::{Origin, Step};
pub(crate) use parse::{Limits, parse};
pub use parse::{MAX_DEPTH, MAX_FILE_BYTES, MAX_VALUES};
pub(crate) use patch::{is_list_change, merge_patch};
pub(crate) use rewrite::{Filled, Rewriter, Written, rewrite};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
pub(crate) use shape::Shapes;
pub(crate) use sheet::{RowType, Sheet, is_sheet};
pub(crate) use short_forms::{SHORT_FORMS, Slot};
pub(crate) use source::{decode_lossily, decode_or_explain};
pub(crate) use tree::{Data, Node};

use crate::problem::{Problem, Report};

/// What came of reading a file.
#[derive(Debug)]
pub struct Read<T> {
    /// The value, less any faulty optional field or list element; `None` if it is unreadable.
    pub value: Option<T>,
    /// The top of the document; `None` if the file is not JSON.
    pub origin: Option<Origin>,
    /// Everything that is wrong. The value is whole only if this is empty.
    pub problems: Vec<Problem>,
}

/// Reads a whole file as a `T`. `file` is the name that problems give. A `$schema` key at the top is allowed.
pub fn read<T: DeserializeOwned + JsonSchema + 'static>(file: &str, bytes: &[u8]) -> Read<T> {
    match parse(file, bytes, &mut Limits::file()) {
        Ok(origin) => {
            let mut report = Report::default();
            let (value, origin) = read_parsed(&origin, &mut report);
            report.problems.sort_by_key(|problem| (problem.line == 0, problem.line, problem.column));
            Read { value, origin: Some(origin), problems: report.problems }
        }
        Err(problem) => Read { value: None, origin: None, problems: vec![*problem] },
    }
}

pub(crate) fn read_parsed<T>(document: &Origin, report: &mut Report) -> (Option<T>, Origin)
where
    T: DeserializeOwned + JsonSchema + 'static,
{
    let cleaned =
        clean(&Shapes::of::<T>(), document.clone().without(|member| member.key() == "$schema"), Stage::Plain, report);
    (cleaned.deserialize(|text| serde_json::from_str(text), &mut report.problems), cleaned.origin)
}
