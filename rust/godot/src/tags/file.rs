//! Reads tag files and queries with the same reader, and the same located problems, as card content.

use cardwright_core::Problem;
use cardwright_core::json::{self, Step};
use cardwright_core::package::Files;
use cardwright_tags::TagError;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::files::GodotFiles;

pub(super) fn read(path: &str) -> Result<Vec<u8>, Vec<Problem>> {
    let unreadable =
        |cause| vec![Problem::in_file(path, "unreadable_file", format!("this tag file is unreadable: {cause}"))];
    GodotFiles.read(path).map_err(unreadable)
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
