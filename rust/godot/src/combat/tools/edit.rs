//! `CombatEdit`: one step of undo in a package's files.

use std::sync::Arc;

use cardwright_core::edit::{Direction, Edit};
use godot::prelude::*;

use super::files::{OpenPackage, guarded};

/// A change to a package's files that `CombatFiles` has planned. Nothing is written until `apply()`.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub(super) struct CombatEdit {
    package: Arc<OpenPackage>,
    edit: Result<Edit, String>,
}

#[godot_api]
impl CombatEdit {
    /// Why the change cannot be made; empty if it can.
    #[func]
    fn get_error(&self) -> GString {
        self.edit.as_ref().err().map(GString::from).unwrap_or_default()
    }

    /// Whether it would change no file.
    #[func]
    fn is_empty(&self) -> bool {
        self.get_files().is_empty()
    }

    /// The files that it changes, makes or removes.
    #[func]
    fn get_files(&self) -> PackedStringArray {
        self.edit.iter().flat_map(Edit::files).map(GString::from).collect()
    }

    /// Writes all its files or none, and gives the reason if it is none. It is refused if anything else has changed one
    /// of them since it was planned.
    #[func]
    fn apply(&self) -> GString {
        self.write(Direction::Forward)
    }

    /// Takes it back, on the same terms. It can then be applied again.
    #[func]
    fn revert(&self) -> GString {
        self.write(Direction::Back)
    }
}

impl CombatEdit {
    pub(super) fn over(package: Arc<OpenPackage>, edit: Result<Edit, String>) -> Gd<Self> {
        Gd::from_object(Self { package, edit })
    }

    fn write(&self, direction: Direction) -> GString {
        let written = guarded(|| self.package.write(self.edit.as_ref().map_err(String::clone)?, direction));
        written.err().as_ref().map(GString::from).unwrap_or_default()
    }
}
