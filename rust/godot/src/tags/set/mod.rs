//! `TagSet`: making one, asking it, and its signals.

mod grants;
mod state;
mod sync;
mod tracks;

use std::sync::Arc;

use cardwright_tags::{TagChange, TagCounts, TagEvent, TagHolder, TagLibrary, TagSource};
use godot::prelude::*;

pub(super) use self::state::{SetData, Tags};
use super::library::SharedLibrary;
use super::result::{Fault, or_report};
use super::table::{Listed, Row};

/// The counted, hierarchical tags of one unit.
///
/// `TagSet.new()` uses the tag file named in the project setting `cardwright/tags/file`. Without one, names register
/// on first use. A call with a bad argument pushes an error, changes nothing and returns `false`, 0 or an empty value.
///
/// A handler of any signal may call the set again. Its signals then come after those that are already waiting.
#[derive(GodotClass)]
#[class(tool, base = RefCounted)]
pub(crate) struct TagSet {
    row: Row<SetData>,
    base: Base<RefCounted>,
}

#[godot_api]
impl IRefCounted for TagSet {
    fn init(base: Base<RefCounted>) -> Self {
        Self { row: Row::new(SetData::new(SharedLibrary::project_default(), Tags::Own(Box::default()))), base }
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

    /// A phase of a running track began.
    #[signal]
    fn phase_started(handle: i64, track: StringName, phase: StringName);

    /// A track ended. `reason` is `finished`, `stopped`, `interrupted`, `cleansed` or `replaced`.
    #[signal]
    fn track_ended(handle: i64, track: StringName, reason: StringName);

    /// Whether `tag` itself was added or granted.
    #[func(gd_self)]
    fn has_exact(this: Gd<Self>, tag: StringName) -> bool {
        or_report(Self::peek(&this, |set| set.ask(&tag, Tags::exact_count))) > 0
    }

    /// How many additions and grants make `tag` present, those of descendants and types included.
    #[func(gd_self)]
    fn count(this: Gd<Self>, tag: StringName) -> i64 {
        or_report(Self::peek(&this, |set| set.ask(&tag, Tags::count))).into()
    }

    /// Every tag that is present, sorted. With `exact`, only those that were added or granted themselves.
    #[func(gd_self)]
    fn get_tags(this: Gd<Self>, #[opt(default = false)] exact: bool) -> PackedStringArray {
        let set = Self::data(&this);
        let tags = &set.state.lock().tags;
        set.library.names_of(tags.mask().iter().filter(|tag| !exact || tags.exact_count(*tag) > 0))
    }

    /// Whether this set only shows tags that are kept elsewhere, as an actor's tags and a replica do.
    #[func(gd_self)]
    fn is_read_only(this: Gd<Self>) -> bool {
        !matches!(Self::data(&this).state.lock().tags, Tags::Own(_))
    }

    /// A read-only copy of the tags as they are now, such as an attacker's when a projectile leaves.
    #[func(gd_self)]
    fn get_read_only_copy(this: Gd<Self>) -> Gd<TagSet> {
        let set = Self::data(&this);
        let tags = set.state.lock().tags.read_only_copy();
        Self::over(Arc::clone(&set.library), tags)
    }
}

impl TagSet {
    /// Makes a view show `counts`, and queues its signals for [`emit_queued`](Self::emit_queued). It runs no script,
    /// so the owner may hold its own lock, and may update every view before any listener looks. Other sets ignore it.
    pub(crate) fn update_view(this: &Gd<Self>, counts: &TagCounts) {
        Self::data(this).show(counts);
    }

    /// Emits the signals that wait. The caller must hold no lock and no bind.
    pub(crate) fn emit_queued(this: &Gd<Self>) {
        let set = Self::data(this);
        set.signals.drain(|event| emit(this, &set.library, event));
    }

    /// Scripts reach this through [`direct`](super::direct).
    pub(super) fn has(this: Gd<Self>, tag: StringName) -> bool {
        or_report(Self::peek(&this, |set| set.has(&tag)))
    }

    pub(super) fn over(library: Arc<SharedLibrary>, tags: Tags) -> Gd<Self> {
        Gd::from_init_fn(|base| Self { row: Row::new(SetData::new(library, tags)), base })
    }

    /// The one door through which scripts change a set.
    fn change<R>(
        this: &Gd<Self>,
        change: impl FnOnce(&mut TagHolder, &TagLibrary) -> Result<R, Fault>,
    ) -> Result<R, Fault> {
        let outcome = Self::data(this).change(change);
        Self::emit_queued(this);
        outcome
    }
}

impl Listed for TagSet {
    type Data = SetData;

    fn row(&self) -> &Row<SetData> {
        &self.row
    }
}

/// Each name is copied out in a statement of its own, which releases the library before a handler runs.
fn emit(set: &Gd<TagSet>, library: &SharedLibrary, event: TagEvent) {
    let track_name = |track| StringName::from(library.read().track(track).name());
    match event {
        TagEvent::Changed(TagChange { tag, before, after }) => {
            let tag = StringName::from(library.read().registry().name(tag));
            if before == 0 {
                set.signals().tag_gained().emit(&tag);
            } else if after == 0 {
                set.signals().tag_lost().emit(&tag);
            }
            set.signals().count_changed().emit(&tag, i64::from(before), i64::from(after));
        }
        TagEvent::Phase { handle, track, tick } => {
            let phase = StringName::from(library.read().track(track).phase_at(tick).unwrap_or_default());
            set.signals().phase_started().emit(handle.0 as i64, &track_name(track), &phase);
        }
        TagEvent::Ended { handle, track, ending } => {
            set.signals().track_ended().emit(handle.0 as i64, &track_name(track), &StringName::from(ending.as_str()));
        }
        _ => {}
    }
}
