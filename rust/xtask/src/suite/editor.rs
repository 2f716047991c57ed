//! The stage that tests the editor plugin, in the headless editor.

use anyhow::Result;

use super::tally::Tally;
use super::{gdscript, runner};
use crate::files;
use crate::godot::{self, Flavour, Project};

/// Each file gets an empty project with a copy of the addon, as a user's would be, and may write to it.
pub(super) fn test(filter: &str, tally: &mut Tally) -> Result<()> {
    let tests = files::list(&Project::source_folder().join(runner::EDITOR_TESTS))?;
    for file in tests.iter().filter(|file| file.starts_with("test_") && file.ends_with(".gd")) {
        let folder = tempfile::tempdir()?;
        let project = Project::with_addon(folder.path(), godot::FOR_TESTS, Flavour::default())?;
        gdscript::test_file(&project, &format!("{}{file}", runner::EDITOR_TESTS), filter, tally)?;
    }
    Ok(())
}
