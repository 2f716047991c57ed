//! Reads tag files and queries with the same reader, and the same located problems, as card content.

use cardwright_core::Problem;
use cardwright_core::json::{self, Step};
use cardwright_tags::{TagError, TagLibrary};
use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::prelude::*;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

pub(super) fn open(path: &str) -> Result<TagLibrary, Vec<Problem>> {
    let Some(mut file) = FileAccess::open(path, ModeFlags::READ) else {
        let message = format!("the tag file cannot be opened ({})", FileAccess::get_open_error().as_str());
        return Err(vec![Problem::in_file(path, "unreadable_file", message)]);
    };
    // One byte too many is enough for the reader to refuse a huge file.
    let length = file.get_length().min(json::MAX_FILE_BYTES as u64 + 1);
    compile(path, file.get_buffer(length as i64).as_slice(), TagLibrary::compile)
}

pub(super) fn compile<W: DeserializeOwned + JsonSchema + 'static, C>(
    name: &str,
    bytes: &[u8],
    compile: impl FnOnce(W) -> Result<C, Vec<TagError>>,
) -> Result<C, Vec<Problem>> {
    let json::Read { value, origin, problems } = json::read::<W>(name, bytes);
    let (Some(written), Some(origin), false) = (value, origin, problems.iter().any(Problem::is_error)) else {
        return Err(problems);
    };
    let locate = |error: TagError| {
        // A number is a key only where the value has keys.
        let place = error.path.iter().fold(origin.clone(), |place, step| match step.parse() {
            Ok(index) if place.keys().next().is_none() => place.child(Step::Index(index)),
            _ => place.child(Step::Field(step)),
        });
        place.problem(&[], error.code.as_str(), error.message)
    };
    compile(written).map_err(|errors| errors.into_iter().map(locate).collect())
}

pub(super) fn to_dictionaries(problems: &[Problem]) -> Array<VarDictionary> {
    let convert = |problem: &Problem| {
        vdict! {
            "code" => problem.code,
            "message" => problem.message.as_str(),
            "file" => problem.file.as_str(),
            "line" => problem.line,
            "column" => problem.column,
            "path" => problem.path.as_str(),
            "text" => problem.to_string().as_str(),
        }
    };
    problems.iter().map(convert).collect()
}
