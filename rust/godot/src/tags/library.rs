//! A registry as sets and queries share it, and the project's default one.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use cardwright_core::Problem;
use cardwright_tags::{TagError, TagErrorCode, TagId, TagLibrary, TagQuery, TagQueryDefinition};
use godot::prelude::*;
use godot::register::info::PropertyHint;
use parking_lot::{Mutex, RwLock, RwLockReadGuard};

use super::file;
use super::result::Fault;
use crate::settings;

const SETTING: &str = "cardwright/tags/file";

/// What becomes of a name that the registry lacks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum UnknownNames {
    /// A tag file lists every tag.
    AreErrors,
    /// Card content has only the tags that it uses, so a script may ask for another, but cannot add it.
    AreAbsent,
    Register,
}

pub(super) struct SharedLibrary {
    library: RwLock<TagLibrary>,
    unknown_names: UnknownNames,
    /// Nothing for the one registry that grows.
    fingerprint: Option<u64>,
    pub(super) problems: Vec<Problem>,
}

impl SharedLibrary {
    pub(super) fn new(library: TagLibrary, unknown_names: UnknownNames) -> Self {
        let fingerprint = (unknown_names != UnknownNames::Register).then(|| library.registry().fingerprint());
        Self { library: RwLock::new(library), unknown_names, fingerprint, problems: Vec::new() }
    }

    /// A faulty file gives a registry with no tags.
    pub(super) fn declared(read: Result<TagLibrary, Vec<Problem>>) -> Arc<Self> {
        Arc::new(match read {
            Ok(library) => Self::new(library, UnknownNames::AreErrors),
            Err(problems) => Self { problems, ..Self::new(TagLibrary::default(), UnknownNames::AreErrors) },
        })
    }

    /// The tag file named in the project settings, read once, or else the registry where names register on first use.
    pub(super) fn project_default() -> Arc<Self> {
        static UNDECLARED: LazyLock<Arc<SharedLibrary>> =
            LazyLock::new(|| Arc::new(SharedLibrary::new(TagLibrary::default(), UnknownNames::Register)));
        static DECLARED: Mutex<Option<(String, Arc<SharedLibrary>)>> = Mutex::new(None);

        let path = settings::call("get_setting", vslice![SETTING, ""]).to_string();
        if path.is_empty() {
            return Arc::clone(&UNDECLARED);
        }
        if let Some((_, shared)) = DECLARED.lock().as_ref().filter(|(read_from, _)| *read_from == path) {
            return Arc::clone(shared);
        }
        let shared = Self::declared(file::open(&path));
        *DECLARED.lock() = Some((path, Arc::clone(&shared)));
        shared.problems.iter().for_each(|problem| godot_error!("{problem}"));
        shared
    }

    pub(super) fn read(&self) -> RwLockReadGuard<'_, TagLibrary> {
        self.library.read()
    }

    pub(super) fn fingerprint(&self) -> Option<u64> {
        self.fingerprint
    }

    /// The tag called `name`, for a call that needs it to exist.
    pub(super) fn require(&self, name: &str) -> Result<TagId, Fault> {
        Ok(match self.unknown_names {
            UnknownNames::Register => self.library.write().registry_mut().register(name)?,
            _ => self.read().registry().require(name)?,
        })
    }

    /// The tag called `name`, for a call that only asks about it.
    pub(super) fn find(&self, name: &str) -> Result<Option<TagId>, Fault> {
        let may_be_absent = self.unknown_names == UnknownNames::AreAbsent;
        match self.require(name) {
            Err(fault) if may_be_absent && fault.code == TagErrorCode::UnknownTag.as_str() => Ok(None),
            found => found.map(Some),
        }
    }

    pub(super) fn names_of(&self, tags: impl Iterator<Item = TagId>) -> PackedStringArray {
        let library = self.read();
        sorted(tags.map(|tag| library.registry().name(tag)))
    }

    pub(super) fn compile_query(&self, definition: &TagQueryDefinition) -> Result<TagQuery, TagError> {
        match self.unknown_names {
            UnknownNames::Register => TagQuery::compile_registering(definition, self.library.write().registry_mut()),
            _ => TagQuery::compile(definition, self.read().registry()),
        }
    }

    /// Tag numbers mean the same in two registries that were read from the same declarations.
    #[inline]
    pub(super) fn check_same_tags(&self, other: &Self) -> Result<(), Fault> {
        if self.fingerprint == other.fingerprint {
            return Ok(());
        }
        Err(Fault::new(TagErrorCode::RegistryMismatch.as_str(), "these come from registries with different tags"))
    }
}

pub(super) fn sorted<'a>(names: impl Iterator<Item = &'a str>) -> PackedStringArray {
    BTreeSet::from_iter(names).into_iter().map(GString::from).collect()
}

/// Lists the setting in the editor's Project Settings.
pub(crate) fn declare_project_setting() {
    settings::call("set_setting", vslice![SETTING, settings::call("get_setting", vslice![SETTING, ""])]);
    settings::call("set_initial_value", vslice![SETTING, ""]);
    settings::call("set_as_basic", vslice![SETTING, true]);
    let (kind, hint) = (VariantType::STRING.ord(), PropertyHint::FILE.ord());
    let info = vdict! { "name" => SETTING, "type" => kind, "hint" => hint, "hint_string" => "*.json" };
    settings::call("add_property_info", vslice![info]);
}
