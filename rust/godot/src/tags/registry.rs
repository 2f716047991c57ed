//! `TagRegistry`: a game's tags, rules and tracks, and the maker of everything that uses them.

use std::sync::Arc;

use cardwright_tags::{TagCounts, TagLibrary, TagReceiver};
use godot::prelude::*;

use super::file;
use super::library::{SharedLibrary, UnknownNames, sorted};
use super::query::TagQuery;
use super::result::or_report;
use super::rules::TagRules;
use super::set::{TagSet, Tags};
use super::table::Listed;
use super::track::TagTrack;
use crate::convert::describe_problems;

/// The tags, rules and tracks of a tag file or of card content.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub(crate) struct TagRegistry {
    pub(super) library: Arc<SharedLibrary>,
}

#[godot_api]
impl TagRegistry {
    /// The registry of `TagSet.new()`: the tag file named in the project setting `cardwright/tags/file` or, without
    /// one, a registry where names register on first use.
    #[func]
    fn get_default() -> Gd<TagRegistry> {
        Self::over(SharedLibrary::project_default())
    }

    /// Reads a tag file. If it has faults, the registry has no tags and `get_problems()` lists them.
    #[func]
    fn open(path: GString) -> Gd<TagRegistry> {
        Self::over(SharedLibrary::declared(file::open(&path.to_string())))
    }

    /// Reads the text of a tag file, as `open()` would.
    #[func]
    fn from_text(text: GString) -> Gd<TagRegistry> {
        Self::over(SharedLibrary::declared(file::compile("text", text.to_string().as_bytes(), TagLibrary::compile)))
    }

    /// Whether the file had no fault.
    #[func]
    fn is_valid(&self) -> bool {
        self.library.problems.is_empty()
    }

    /// The file's faults, as in `CombatContent.get_problems()`.
    #[func]
    fn get_problems(&self) -> Array<VarDictionary> {
        describe_problems(&self.library.problems)
    }

    /// A new, empty set.
    #[func]
    fn create_set(&self) -> Gd<TagSet> {
        TagSet::over(Arc::clone(&self.library), Tags::Own(Box::default()))
    }

    /// A read-only set that `TagSet.receive()` keeps in step with a remote one. Packets carry no counts, so each
    /// present tag counts once, and as exact.
    #[func]
    fn create_replica(&self) -> Gd<TagSet> {
        TagSet::over(Arc::clone(&self.library), Tags::Replica(TagReceiver::default()))
    }

    /// Like `TagQuery.create()`, for the sets of this registry.
    #[func]
    fn create_query(&self, definition: Variant) -> Gd<TagQuery> {
        TagQuery::compile(Arc::clone(&self.library), &definition)
    }

    /// The name of every tag, sorted.
    #[func]
    fn get_tags(&self) -> PackedStringArray {
        sorted(self.library.read().registry().names())
    }

    /// Whether `tag` is a tag's name, now or before a rename. It never registers one.
    #[func]
    fn has_tag(&self, tag: StringName) -> bool {
        self.library.read().registry().id(&tag.to_string()).is_some()
    }

    /// What the designer wrote about `tag`.
    #[func]
    fn get_description(&self, tag: StringName) -> GString {
        let tag = self.library.require(&tag.to_string());
        or_report(tag.map(|tag| self.library.read().registry().description(tag).into()))
    }

    /// Everything that a holder of `tag` has: itself, its ancestors, its types and what those include.
    #[func]
    fn get_implied(&self, tag: StringName) -> PackedStringArray {
        let closure = |tag| self.library.read().registry().closure(tag).clone();
        self.library.names_of(or_report(self.library.require(&tag.to_string()).map(closure)).iter())
    }

    /// Whether `tag` is `kind` or a kind of it, by dots, `inherits` or `members`. What it `includes` does not count.
    #[func]
    fn is_a(&self, tag: StringName, kind: StringName) -> bool {
        let [tag, kind] = [tag, kind].map(|name| self.library.require(&name.to_string()));
        or_report(tag.and_then(|tag| Ok(self.library.read().registry().is_a(tag, kind?))))
    }

    /// Text that is equal for registries that can sync with each other. It is empty where names register on first use.
    #[func]
    fn get_fingerprint(&self) -> GString {
        self.library.fingerprint().map(|hash| format!("{hash:016x}")).unwrap_or_default().as_str().into()
    }

    /// The name of every track, sorted.
    #[func]
    fn get_tracks(&self) -> PackedStringArray {
        sorted(self.library.read().tracks().iter().map(|track| track.name()))
    }

    /// The timeline of an action or effect; null, with an error, if there is none of this name.
    #[func]
    fn get_track(&self, track: StringName) -> Option<Gd<TagTrack>> {
        or_report(TagTrack::find(&self.library, &track).map(Some))
    }

    /// The rules, to ask about actions and effects that have no track.
    #[func]
    fn get_rules(&self) -> Gd<TagRules> {
        TagRules::over(Arc::clone(&self.library))
    }
}

impl TagRegistry {
    /// The registry of card content. A script may ask its sets about a name that the content never uses.
    pub(crate) fn of_content(
        registry: Arc<cardwright_tags::TagRegistry>,
        rules: Arc<cardwright_tags::TagRules>,
    ) -> Gd<Self> {
        Self::over(Arc::new(SharedLibrary::new(TagLibrary::new(registry, rules), UnknownNames::AreAbsent)))
    }

    /// A set that scripts can read and listen to, but only [`TagSet::update_view`] can change.
    pub(crate) fn create_view(&self, counts: &TagCounts) -> Gd<TagSet> {
        TagSet::over(Arc::clone(&self.library), Tags::View(counts.clone()))
    }

    /// Reads the tags themselves.
    pub(crate) fn read<T>(&self, read: impl FnOnce(&cardwright_tags::TagRegistry) -> T) -> T {
        read(self.library.read().registry())
    }

    fn over(library: Arc<SharedLibrary>) -> Gd<Self> {
        Gd::from_object(Self { library })
    }
}

#[godot_api(secondary)]
impl TagSet {
    /// The registry that gives this set's names their meaning.
    #[func(gd_self)]
    fn get_registry(this: Gd<Self>) -> Gd<TagRegistry> {
        TagRegistry::over(Arc::clone(&Self::data(&this).library))
    }
}
