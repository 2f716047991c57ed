//! Keeps gdext quiet about the editor's help pages, which it builds from the doc comments.

use godot::classes::Os;
use godot::obj::Singleton;

const SUPPRESSED: &str = "GDRUST_SUPPRESSED_WARNINGS";

/// One library serves the editor and the exported game, so gdext's advice to leave the pages out of the latter would
/// only puzzle players. It reads this variable as the scene level starts.
pub(crate) fn allow_in_exported_games() {
    let os = Os::singleton();
    if !os.has_feature("editor") {
        os.set_environment(SUPPRESSED, &format!("RegisterDocsInExport,{}", os.get_environment(SUPPRESSED)));
    }
}
