//! `TagRegistry`: a game's tags, rules and tracks, and the maker of everything that uses them.

use std::sync::Arc;

use cardwright_tags::{TagHolder, TagLibrary, TagView};
use godot::prelude::*;

use super::library::{Origin, SharedLibrary, sorted};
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
        Self::over(SharedLibrary::declared(Origin::File(path.to_string())))
    }

    /// Reads the text of a tag file, as `open()` would.
    #[func]
    fn from_text(text: GString) -> Gd<TagRegistry> {
        Self::over(SharedLibrary::declared(Origin::Text(text.to_string())))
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
        let holder = TagHolder::new(&self.library.read());
        TagSet::over(Arc::clone(&self.library), Tags::Own(Box::new(holder)))
    }

    /// A read-only set that `TagSet.receive()` keeps in step with a remote one. It knows what the packets carry.
    #[func]
    fn create_replica(&self) -> Gd<TagSet> {
        TagSet::over(Arc::clone(&self.library), Tags::Replica(Box::default(), None))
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
        or_report(self.library.ask_about([&tag], |registry, tags| registry.description(tags[0]).into()))
    }

    /// Everything that a holder of `tag` has: itself, its ancestors, its types and what those include.
    #[func]
    fn get_implied(&self, tag: StringName) -> PackedStringArray {
        or_report(self.library.ask_about([&tag], |registry, tags| {
            sorted(registry.closure(tags[0]).iter().map(|implied| registry.name(implied)))
        }))
    }

    /// Whether `tag` is `kind` or a kind of it, by dots, `inherits` or `members`. What it `includes` does not count.
    #[func]
    fn is_a(&self, tag: StringName, kind: StringName) -> bool {
        or_report(self.library.ask_about([&tag, &kind], |registry, tags| registry.is_a(tags[0], tags[1])))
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
        Self::over(Arc::new(SharedLibrary::new(TagLibrary::new(registry, rules), Origin::Content)))
    }

    /// A set that scripts can read and listen to, but only [`TagSet::update_view`] can change.
    pub(crate) fn create_view(&self, view: TagView) -> Gd<TagSet> {
        TagSet::over(Arc::clone(&self.library), Tags::View(view))
    }

    /// Reads the tags themselves.
    #[cfg(not(target_family = "wasm"))]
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
        TagRegistry::over(Self::data(&this).library())
    }
}
