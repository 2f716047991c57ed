//! A registry as sets and queries share it, and the project's default one.

use std::collections::{BTreeSet, VecDeque};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use cardwright_core::Problem;
use cardwright_tags::{TagErrorCode, TagId, TagLibrary, TagRegistry};
use godot::classes::Engine;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use parking_lot::{Mutex, RwLock, RwLockReadGuard};

use super::file;
use super::result::Fault;
use crate::settings;

const SETTING: &str = "cardwright/tags/file";

/// How many compiled files are kept, so that each set that a scene brings does not compile its own.
const MAX_KEPT: usize = 8;

/// Where a registry comes from, which also decides what becomes of a name that it lacks.
#[derive(Clone, PartialEq)]
pub(super) enum Origin {
    /// No file. A name registers when it is first added, and is absent until then.
    Undeclared,
    /// The tag file at this path, which the project settings name. Like any tag file, it lists every tag.
    Project(String),
    File(String),
    Text(String),
    /// Card content has only the tags that it uses, so a script may ask for another, but cannot add it.
    Content,
}

pub(super) struct SharedLibrary {
    library: Library,
    pub(super) origin: Origin,
    /// Nothing for the one registry that grows.
    fingerprint: Option<u64>,
    /// How many tags there are, to be read without the lock.
    size: AtomicUsize,
    pub(super) problems: Vec<Problem>,
}

/// Only the registry that grows needs a lock, which would be a good part of the cost of a tick.
enum Library {
    Fixed(TagLibrary),
    Growing(RwLock<TagLibrary>),
}

pub(super) enum LibraryGuard<'a> {
    Fixed(&'a TagLibrary),
    Growing(RwLockReadGuard<'a, TagLibrary>),
}

impl std::ops::Deref for LibraryGuard<'_> {
    type Target = TagLibrary;

    #[inline]
    fn deref(&self) -> &TagLibrary {
        match self {
            Self::Fixed(library) => library,
            Self::Growing(library) => library,
        }
    }
}

impl SharedLibrary {
    pub(super) fn new(library: TagLibrary, origin: Origin) -> Self {
        let fingerprint = (origin != Origin::Undeclared).then(|| library.registry().fingerprint());
        let size = library.registry().len().into();
        let library = if fingerprint.is_some() { Library::Fixed(library) } else { Library::Growing(library.into()) };
        Self { library, origin, fingerprint, size, problems: Vec::new() }
    }

    /// The registry of a tag file as it now is. A faulty file gives one with no tags, and no file the project's.
    pub(super) fn declared(origin: Origin) -> Arc<Self> {
        type Kept = (Vec<u8>, Arc<SharedLibrary>);
        static KEPT: Mutex<VecDeque<Kept>> = Mutex::new(VecDeque::new());

        let faulty = |origin, problems| Self { problems, ..Self::new(TagLibrary::default(), origin) };
        let (name, bytes) = match &origin {
            Origin::Project(path) | Origin::File(path) => (path.as_str(), file::read(path)),
            Origin::Text(text) => ("text", Ok(text.clone().into_bytes())),
            Origin::Undeclared | Origin::Content => return Self::project_default(),
        };
        let bytes = match bytes {
            Ok(bytes) => bytes,
            Err(problems) => return Arc::new(faulty(origin, problems)),
        };
        if let Some((_, shared)) = KEPT.lock().iter().find(|(kept, shared)| shared.origin == origin && *kept == bytes) {
            return Arc::clone(shared);
        }
        let shared = Arc::new(match file::compile(name, &bytes, TagLibrary::compile) {
            Ok(library) => Self::new(library, origin),
            Err(problems) => faulty(origin, problems),
        });
        let mut kept = KEPT.lock();
        kept.truncate(MAX_KEPT - 1);
        kept.push_front((bytes, Arc::clone(&shared)));
        shared
    }

    /// The tag file named in the project settings, or else the registry where names register on first use. A game
    /// reads the file once, and the editor each time.
    pub(super) fn project_default() -> Arc<Self> {
        static UNDECLARED: LazyLock<Arc<SharedLibrary>> =
            LazyLock::new(|| Arc::new(SharedLibrary::new(TagLibrary::default(), Origin::Undeclared)));
        static DECLARED: Mutex<Option<Arc<SharedLibrary>>> = Mutex::new(None);

        let is_set = settings::call("has_setting", vslice![SETTING]).try_to().unwrap_or(false);
        if !is_set {
            // A project may have overrides alone, and Godot warns when it is asked for a setting that it lacks.
            settings::call("set_setting", vslice![SETTING, ""]);
        }
        let path = settings::call("get_setting_with_override", vslice![SETTING]).to_string();
        if path.is_empty() {
            return Arc::clone(&UNDECLARED);
        }
        let (origin, earlier) = (Origin::Project(path), DECLARED.lock().clone());
        let earlier = earlier.filter(|earlier| earlier.origin == origin);
        if let Some(earlier) = earlier.as_ref().filter(|_| !Engine::singleton().is_editor_hint()) {
            return Arc::clone(earlier);
        }
        let shared = Self::declared(origin);
        *DECLARED.lock() = Some(Arc::clone(&shared));
        if earlier.is_none() {
            shared.problems.iter().for_each(|problem| godot_error!("{problem}"));
        }
        shared
    }

    #[inline]
    pub(super) fn size(&self) -> usize {
        self.size.load(Ordering::Acquire)
    }

    #[inline]
    pub(super) fn read(&self) -> LibraryGuard<'_> {
        match &self.library {
            Library::Fixed(library) => LibraryGuard::Fixed(library),
            Library::Growing(library) => LibraryGuard::Growing(library.read()),
        }
    }

    pub(super) fn fingerprint(&self) -> Option<u64> {
        self.fingerprint
    }

    /// The tag called `name`, for a call that needs it to exist.
    pub(super) fn require(&self, name: &str) -> Result<TagId, Fault> {
        let Library::Growing(library) = &self.library else { return Ok(self.read().registry().require(name)?) };
        let mut library = library.write();
        let tag = library.registry_mut().register(name)?;
        self.size.store(library.registry().len(), Ordering::Release);
        Ok(tag)
    }

    /// The tag called `name`, for a call that only asks about it. It registers nothing.
    pub(super) fn find(&self, name: &str) -> Result<Option<TagId>, Fault> {
        let library = self.read();
        match self.origin {
            Origin::Undeclared | Origin::Content => Ok(library.registry().find(name)?),
            _ => Ok(Some(library.registry().require(name)?)),
        }
    }

    /// Asks about tags that must exist. Where names register on first use they have no types, so a registry of just
    /// these names gives the same answer, and the real one stays as it is.
    pub(super) fn ask_about<R, const N: usize>(
        &self,
        names: [&StringName; N],
        ask: impl FnOnce(&TagRegistry, &[TagId]) -> R,
    ) -> Result<R, Fault> {
        let (names, mut scratch, library) = (names.map(StringName::to_string), TagRegistry::default(), self.read());
        let is_undeclared = self.origin == Origin::Undeclared;
        let tag = |name: &String| if is_undeclared { scratch.register(name) } else { library.registry().require(name) };
        let tags = names.iter().map(tag).collect::<Result<Vec<_>, _>>()?;
        Ok(ask(if is_undeclared { &scratch } else { library.registry() }, &tags))
    }

    pub(super) fn names_of(&self, tags: impl Iterator<Item = TagId>) -> PackedStringArray {
        let library = self.read();
        sorted(tags.map(|tag| library.registry().name(tag)))
    }

    /// Equal for registries in which tag numbers mean the same.
    pub(super) fn identity(&self) -> u64 {
        self.fingerprint.unwrap_or(u64::MAX)
    }

    /// Takes the [identity](Self::identity) of another registry.
    #[inline]
    pub(super) fn check_same_tags(&self, other: u64) -> Result<(), Fault> {
        if self.identity() == other {
            return Ok(());
        }
        Err(Fault::new(TagErrorCode::RegistryMismatch.as_str(), "these come from registries with different tags"))
    }

    pub(super) fn check_declared(&self) -> Result<(), Fault> {
        let message = "sync needs a tag file: tags that register on first use get other numbers on each machine";
        self.fingerprint.map(drop).ok_or_else(|| Fault::new("undeclared_registry", message))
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
