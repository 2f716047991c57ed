//! What a set holds, apart from Godot's object.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use cardwright_tags::{TagEvent, TagHolder, TagId, TagLibrary, TagMask, TagReplica, TagSender, TagTimers, TagView};
use godot::prelude::*;
use parking_lot::Mutex;

use crate::signals::SignalQueue;
use crate::tags::library::SharedLibrary;
use crate::tags::names::NameCache;
use crate::tags::published::PublishedMask;
use crate::tags::result::Fault;

pub(in crate::tags) struct SetData {
    pub(in crate::tags) state: Mutex<SetState>,
    pub(in crate::tags) published: PublishedMask,
    /// That of the library, for a query that takes no lock.
    identity: AtomicU64,
    pub(super) signals: SignalQueue<TagEvent>,
    /// Whether a script has asked for the signal of one tag.
    pub(super) has_own_signals: AtomicBool,
    /// For the debugger: the set's object, and how many sets had been made by then.
    pub(in crate::tags) id: Option<InstanceId>,
    pub(in crate::tags) number: u64,
}

pub(in crate::tags) struct SetState {
    /// It changes only as a stored set is loaded, or given another tag file.
    pub(in crate::tags) library: Arc<SharedLibrary>,
    pub(in crate::tags) tags: Tags,
    names: NameCache,
    pub(super) sender: TagSender,
    /// A stored state that the library refused. It is stored again, so that a mistake in a tag file loses nothing.
    pub(super) unread: Option<String>,
}

pub(in crate::tags) enum Tags {
    Own(Box<TagHolder>),
    /// What Rust code keeps and scripts only read.
    View(TagView),
    /// What packets keep, and what the set held before it became a replica.
    Replica(Box<TagReplica>, Option<Box<TagHolder>>),
}

impl SetState {
    fn new(library: Arc<SharedLibrary>, tags: Tags) -> Self {
        Self { library, tags, names: NameCache::default(), sender: TagSender::default(), unread: None }
    }
}

impl SetData {
    pub(super) fn new(library: Arc<SharedLibrary>, tags: Tags, id: Option<InstanceId>) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(1);
        let published = PublishedMask::default();
        published.write(tags.view().counts.mask());
        Self {
            identity: library.identity().into(),
            state: Mutex::new(SetState::new(library, tags)),
            published,
            signals: SignalQueue::default(),
            has_own_signals: false.into(),
            id,
            number: MADE.fetch_add(1, Ordering::Relaxed),
        }
    }

    pub(in crate::tags) fn library(&self) -> Arc<SharedLibrary> {
        Arc::clone(&self.state.lock().library)
    }

    #[inline]
    pub(in crate::tags) fn identity(&self) -> u64 {
        self.identity.load(Ordering::Relaxed)
    }

    /// Makes it a new set of another library. Signals that wait are dropped, since their numbers belong to the old one.
    pub(super) fn start_over(&self, library: Arc<SharedLibrary>) {
        let mut state = self.state.lock();
        let tags = Tags::Own(Box::new(TagHolder::new(&library.read())));
        self.identity.store(library.identity(), Ordering::Relaxed);
        self.published.write(tags.view().counts.mask());
        self.signals.clear();
        *state = SetState::new(library, tags);
    }

    /// Asks about one tag; a name that is allowed to be absent gets the default answer.
    #[inline]
    pub(super) fn ask<R: Default>(
        &self,
        name: &StringName,
        ask: impl FnOnce(&TagView, TagId) -> R,
    ) -> Result<R, Fault> {
        let state = &mut *self.state.lock();
        Ok(state.names.find(&state.library, name)?.map(|tag| ask(state.tags.view(), tag)).unwrap_or_default())
    }

    #[inline]
    pub(in crate::tags) fn has(&self, name: &StringName) -> Result<bool, Fault> {
        self.ask(name, |view, tag| view.counts.has(tag))
    }

    pub(super) fn find(&self, name: &StringName) -> Result<Option<TagId>, Fault> {
        self.ask(name, |_, tag| Some(tag))
    }

    pub(super) fn require(&self, name: &StringName) -> Result<TagId, Fault> {
        let state = &mut *self.state.lock();
        state.names.require(&state.library, name)
    }

    pub(in crate::tags) fn inspect<R>(&self, read: impl FnOnce(&TagHolder, &TagLibrary) -> R) -> Result<R, Fault> {
        let state = self.state.lock();
        Ok(read(state.tags.holder()?, &state.library.read()))
    }

    /// Runs exactly one changing call on the holder, unless it fails first, and queues that call's events.
    pub(super) fn change<R>(
        &self,
        change: impl FnOnce(&mut TagHolder, &TagLibrary) -> Result<R, Fault>,
    ) -> Result<R, Fault> {
        let state = &mut *self.state.lock();
        let Tags::Own(holder) = &mut state.tags else { return Err(read_only()) };
        let outcome = change(holder, &state.library.read())?;
        self.announce(holder.view(), holder.events().iter().copied());
        Ok(outcome)
    }

    /// Says whether signals now wait; nothing for a view, in which no time passes. It queues none unless `is_heard`.
    #[inline]
    pub(in crate::tags) fn advance(
        &self,
        ticks: u32,
        is_heard: impl FnOnce(&[TagEvent]) -> bool,
    ) -> Result<Option<bool>, Fault> {
        let state = &mut *self.state.lock();
        Ok(match &mut state.tags {
            Tags::Own(holder) => {
                holder.advance(&state.library.read(), ticks)?;
                if holder.events().is_empty() {
                    return Ok(Some(false));
                }
                self.published.write(holder.counts().mask());
                let waits = self.has_own_signals.load(Ordering::Relaxed) || is_heard(holder.events());
                if waits {
                    self.signals.extend(holder.events().iter().copied());
                }
                Some(waits)
            }
            Tags::Replica(replica, _) => {
                replica.advance(ticks);
                Some(false)
            }
            Tags::View(_) => None,
        })
    }

    pub(super) fn show(&self, view: TagView) {
        if let Tags::View(shown) = &mut self.state.lock().tags {
            self.announce(&view, TagEvent::between(shown, &view));
            *shown = view;
        }
    }

    /// Follows every change, while the state is still locked.
    pub(super) fn announce(&self, view: &TagView, events: impl Iterator<Item = TagEvent>) {
        self.published.write(view.counts.mask());
        self.signals.extend(events);
    }

    /// A copy for use with another set's library, so that no call ever locks two sets.
    pub(in crate::tags) fn copy_for(&self, library: &SharedLibrary) -> Result<TagView, Fault> {
        library.check_same_tags(self.identity())?;
        Ok(self.state.lock().tags.view().clone())
    }

    pub(in crate::tags) fn timers(&self) -> TagTimers {
        self.state.lock().tags.timers().cloned().unwrap_or_default()
    }

    /// The tags that each running action carries.
    pub(in crate::tags) fn running_actions(&self) -> Vec<TagMask> {
        let state = self.state.lock();
        let carried = |track| state.library.read().track(track).carried().clone();
        match &state.tags {
            Tags::Own(holder) => holder.running_actions().map(carried).collect(),
            Tags::Replica(replica, _) => replica.running_actions().iter().copied().map(carried).collect(),
            Tags::View(_) => Vec::new(),
        }
    }
}

pub(super) fn read_only() -> Fault {
    Fault::new("read_only", "this set only shows tags that are kept elsewhere")
}

impl Tags {
    #[inline]
    pub(in crate::tags) fn view(&self) -> &TagView {
        match self {
            Self::Own(holder) => holder.view(),
            Self::View(view) => view,
            Self::Replica(replica, _) => replica.view(),
        }
    }

    pub(in crate::tags) fn holder(&self) -> Result<&TagHolder, Fault> {
        if let Self::Own(holder) = self { Ok(holder) } else { Err(read_only()) }
    }

    pub(in crate::tags) fn timers(&self) -> Option<&TagTimers> {
        match self {
            Self::Own(holder) => Some(holder.timers()),
            Self::Replica(replica, _) => Some(replica.timers()),
            Self::View(_) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use cardwright_tags::TagChange;

    use super::*;
    use crate::tags::library::Origin;

    #[test]
    fn a_view_of_content_follows_its_owner_and_lets_scripts_ask_for_unused_names() {
        let (mut library, mut shown) = (TagLibrary::default(), TagView::default());
        let tag = library.registry_mut().register("stun").unwrap();
        shown.counts.add_many(library.registry(), tag, 2).unwrap();
        let library = Arc::new(SharedLibrary::new(library, Origin::Content));
        let view = SetData::new(Arc::clone(&library), Tags::View(TagView::default()), None);
        (0..2).for_each(|_| view.show(shown.clone()));
        let mut events = Vec::new();
        view.signals.drain(|event| events.push(event));
        assert_eq!(events, [TagEvent::Changed(TagChange { tag, before: 0, after: 2 })]);
        assert_eq!(view.published.read().as_ref(), Some(shown.counts.mask()));
        assert!(matches!(library.find("unused"), Ok(None)) && library.require("unused").is_err());
    }
}
