//! `TagSet`: making one, asking it, and its signals and properties.

mod comparing;
mod grants;
mod signals;
mod state;
mod stored;
mod sync;
mod tracks;
#[expect(unsafe_code, reason = "it calls the engine on an object that is still being made")]
mod unshared;
mod values;

use std::sync::Arc;

use cardwright_tags::{TagHolder, TagLibrary, TagSource, TagView};
use godot::prelude::*;

pub(super) use self::grants::describe as describe_origin;
pub(super) use self::signals::SignalNames;
pub(super) use self::state::{SetData, Tags};
pub(super) use self::tracks::describe as describe_playback;
use super::library::{Origin, SharedLibrary};
use super::result::{Fault, or_report};
use super::table::{Listed, Row};

/// The counted, hierarchical tags of one unit, with its values and its running tracks.
///
/// `TagSet.new()` uses the tag file named in the project setting `cardwright/tags/file`. Without one, names register
/// when they are first added. A call with a bad argument pushes an error, changes nothing and returns `false`, 0 or an
/// empty value.
///
/// A handler of any signal may call the set again. Its signals then come after those that are already waiting.
///
/// A set is a resource, so it can be exported, duplicated and saved. It is local to its scene by default, which gives
/// each instance of a unit's scene a set of its own.
#[derive(GodotClass)]
#[class(tool, base = Resource)]
pub(crate) struct TagSet {
    /// The tag file that gives the set's names their meaning; empty for the project's.
    #[export(file = "*.json")]
    #[var(get, set)]
    tag_file: PhantomVar<GString>,
    /// The text of the tag file, for a set whose registry was not read from a file.
    #[var(get, set, usage_flags = [STORAGE])]
    tag_text: PhantomVar<GString>,
    /// What `save_text()` gives, or nothing for a set that is as new. This is how a resource file stores the set.
    #[export(multiline)]
    #[var(get, set)]
    saved: PhantomVar<GString>,
    row: Row<SetData>,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for TagSet {
    fn init(base: Base<Resource>) -> Self {
        let library = SharedLibrary::project_default();
        let holder = TagHolder::new(&library.read());
        Self::with(base, library, Tags::Own(Box::new(holder)))
    }
}

#[godot_api]
impl TagSet {
    /// `tag` became present. It is emitted for ancestors and types too.
    #[signal]
    fn tag_gained(tag: StringName);

    /// `tag` is no longer present.
    #[signal]
    fn tag_lost(tag: StringName);

    /// The `count()` of `tag` changed. It follows `tag_gained` or `tag_lost`.
    #[signal]
    fn count_changed(tag: StringName, before: i64, after: i64);

    /// The `get_value()` of `tag` changed.
    #[signal]
    fn value_changed(tag: StringName, before: f64, after: f64);

    /// A `period` of a running track has passed.
    #[signal]
    fn track_pulsed(handle: i64, track: StringName);

    /// A `suspend` rule has suspended an effect or, if `suspended` is `false`, let it go on.
    #[signal]
    fn track_suspended(handle: i64, track: StringName, suspended: bool);

    /// A phase of a running track began.
    #[signal]
    fn phase_started(handle: i64, track: StringName, phase: StringName);

    /// A track ended. `reason` is `finished`, `stopped`, `interrupted`, `cleansed` or `replaced`.
    #[signal]
    fn track_ended(handle: i64, track: StringName, reason: StringName);

    /// Whether `tag` itself was added or granted.
    #[func(gd_self)]
    fn has_exact(this: Gd<Self>, tag: StringName) -> bool {
        or_report(Self::peek(&this, |set| set.ask(&tag, TagView::exact_count))) > 0
    }

    /// How many additions and grants make `tag` present, those of descendants and types included.
    #[func(gd_self)]
    fn count(this: Gd<Self>, tag: StringName) -> i64 {
        or_report(Self::peek(&this, |set| set.ask(&tag, TagView::count))).into()
    }

    /// Every tag that is present, sorted. With `exact`, only those that were added or granted themselves.
    #[func(gd_self)]
    fn get_tags(this: Gd<Self>, #[opt(default = false)] exact: bool) -> PackedStringArray {
        let set = Self::data(&this);
        let state = set.state.lock();
        let tags = state.tags.view();
        state.library.names_of(tags.mask().iter().filter(|tag| !exact || tags.exact_count(*tag) > 0))
    }

    /// Whether this set only shows tags that are kept elsewhere, as an actor's tags and a replica do.
    #[func(gd_self)]
    fn is_read_only(this: Gd<Self>) -> bool {
        !matches!(Self::data(&this).state.lock().tags, Tags::Own(_))
    }

    /// A read-only copy of the tags and values as they are now, such as an attacker's when a projectile leaves.
    #[func(gd_self)]
    fn get_read_only_copy(this: Gd<Self>) -> Gd<TagSet> {
        let set = Self::data(&this);
        let view = set.state.lock().tags.view().clone();
        Self::over(set.library(), Tags::View(view))
    }

    #[func]
    fn get_tag_file(&self) -> GString {
        if let Origin::File(path) = &self.row.data.library().origin { path.into() } else { GString::new() }
    }

    #[func]
    fn set_tag_file(&self, path: GString) {
        if path != self.get_tag_file() {
            let origin = if path.is_empty() { Origin::Undeclared } else { Origin::File(path.to_string()) };
            self.load(Some(origin), self.row.data.stored());
        }
    }

    #[func]
    fn get_tag_text(&self) -> GString {
        self.row.data.declarations().as_str().into()
    }

    #[func]
    fn set_tag_text(&self, text: GString) {
        if text != self.get_tag_text() {
            let origin = if text.is_empty() { Origin::Undeclared } else { Origin::Text(text.to_string()) };
            self.load(Some(origin), self.row.data.stored());
        }
    }

    #[func]
    fn get_saved(&self) -> GString {
        self.row.data.stored().as_str().into()
    }

    #[func]
    fn set_saved(&self, text: GString) {
        self.load(None, text.to_string());
    }
}

impl TagSet {
    /// Makes a view show `view`, and queues its signals for [`emit_queued`](Self::emit_queued). It runs no script,
    /// so the owner may hold its own lock, and may update every view before any listener looks. Other sets ignore it.
    pub(crate) fn update_view(this: &Gd<Self>, view: TagView) {
        Self::data(this).show(view);
    }

    /// Emits the signals that wait. The caller must hold no lock and no bind.
    pub(crate) fn emit_queued(this: &Gd<Self>) {
        Self::data(this).emit_queued(this);
    }

    /// Scripts reach this through [`direct`](super::direct).
    pub(super) fn has(this: Gd<Self>, tag: StringName) -> bool {
        or_report(Self::peek(&this, |set| set.has(&tag)))
    }

    pub(super) fn over(library: Arc<SharedLibrary>, tags: Tags) -> Gd<Self> {
        Gd::from_init_fn(|base| Self::with(base, library, tags))
    }

    fn with(base: Base<Resource>, library: Arc<SharedLibrary>, tags: Tags) -> Self {
        let row = Row::new(SetData::new(library, tags, unshared::prepare(&base)));
        Self {
            tag_file: PhantomVar::default(),
            tag_text: PhantomVar::default(),
            saved: PhantomVar::default(),
            row,
            base,
        }
    }

    /// The one door through which scripts change a set.
    fn change<R>(
        this: &Gd<Self>,
        change: impl FnOnce(&mut TagHolder, &TagLibrary) -> Result<R, Fault>,
    ) -> Result<R, Fault> {
        let set = Self::data(this);
        let outcome = set.change(change);
        set.emit_queued(this);
        outcome
    }
}

impl Listed for TagSet {
    type Data = SetData;

    fn row(&self) -> &Row<SetData> {
        &self.row
    }
}
