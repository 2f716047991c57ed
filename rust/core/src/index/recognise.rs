//! Tells our `package.json` from those of npm, Unity and other tools, even while it is broken.

use crate::Content;
use crate::json::{self, Data, Limits, Node};
use crate::package::{Files, MANIFEST, join};

/// Fields of other tools' `package.json` files. Ours has none of them.
const FOREIGN_FIELDS: [&str; 8] =
    ["name", "private", "main", "type", "scripts", "devDependencies", "workspaces", "packageManager"];

/// Whether the folder has a `package.json` that is meant for Cardwright.
pub fn is_package(files: &dyn Files, dir: &str) -> bool {
    let Ok(bytes) = files.read(&join(dir, MANIFEST)) else { return false };
    let document = json::parse(MANIFEST, &bytes, &mut Limits::file()).ok();
    let (is_ours, is_foreign) = match document.as_ref().and_then(|document| document.node()) {
        Some(manifest) => judge_fields(manifest),
        None => judge_text(&bytes),
    };
    is_ours || (!is_foreign && has_content(files, dir))
}

fn judge_fields(manifest: &Node) -> (bool, bool) {
    let dependencies = manifest.field("dependencies").map(|field| &field.data);
    let needs_standard =
        matches!(dependencies, Some(Data::Array(items)) if items.iter().any(|item| item.as_str() == Some("standard")));
    let has_versions_by_name = matches!(dependencies, Some(Data::Object(_)));
    (
        needs_standard || manifest.field("packageId").is_some(),
        has_versions_by_name || FOREIGN_FIELDS.iter().any(|field| manifest.field(field).is_some()),
    )
}

/// As `judge_fields`, for a file that cannot be parsed or even decoded: it searches the bytes for the fields' names.
fn judge_text(bytes: &[u8]) -> (bool, bool) {
    let text: String = bytes.iter().filter(|byte| byte.is_ascii_graphic()).map(|byte| char::from(*byte)).collect();
    let has = |field: &str| text.to_lowercase().contains(&format!("\"{}\"", field.to_lowercase()));
    (has("packageId"), FOREIGN_FIELDS.into_iter().any(has))
}

fn has_content(files: &dyn Files, dir: &str) -> bool {
    let entries = files.list(dir).unwrap_or_default();
    let mut stems = entries.iter().filter_map(|entry| {
        entry.name.strip_suffix(".json").or(entry
            .name
            .rsplit_once('.')
            .map(|(stem, _)| stem)
            .filter(|_| json::is_sheet(&entry.name)))
    });
    stems.any(|stem| Content::kinds().any(|kind| kind == stem))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::package::MemoryFiles;

    /// Whether the manifest is taken for ours: alone in its folder, and beside a file that is named like content.
    fn verdicts(manifest: &str) -> [bool; 2] {
        ["a/notes.txt", "a/tags.json"]
            .map(|other| is_package(&MemoryFiles::new([("a/package.json", manifest), (other, "{}")]), "a"))
    }

    #[test]
    fn a_manifest_is_ours_by_its_fields_and_in_doubt_by_its_neighbours() {
        for ours in
            [r#"{"PackageID": "a", "name": "A"}"#, r#"{"packageId": "a",, }"#, r#"{"dependencies": ["standard"]}"#]
        {
            assert_eq!(verdicts(ours), [true, true], "{ours}");
        }
        for foreign in [
            r#"{"name": "site", "config": {"packageId": 1}}"#,
            r#"{"dependencies": {"standard": "^17"}}"#,
            r#"{"private": true}"#,
            r#"{"name": "site" "version": "1.0.0"}"#,
        ] {
            assert_eq!(verdicts(foreign), [false, false], "{foreign}");
        }
        for doubtful in ["", r#"{"pakageId": "a", "version": "1.0.0"}"#] {
            assert_eq!(verdicts(doubtful), [false, true], "{doubtful}");
        }
    }
}
