//! What a set holds, apart from Godot's object.

use std::sync::Arc;

use cardwright_tags::{TagCounts, TagEvent, TagHolder, TagId, TagLibrary, TagMask, TagReceiver, TagSender, TagSource};
use godot::prelude::*;
use parking_lot::Mutex;

use crate::signals::SignalQueue;
use crate::tags::library::SharedLibrary;
use crate::tags::names::NameCache;
use crate::tags::published::PublishedMask;
use crate::tags::result::Fault;

pub(in crate::tags) struct SetData {
    pub(in crate::tags) library: Arc<SharedLibrary>,
    pub(in crate::tags) state: Mutex<SetState>,
    pub(in crate::tags) published: PublishedMask,
    pub(super) signals: SignalQueue<TagEvent>,
}

pub(in crate::tags) struct SetState {
    pub(in crate::tags) tags: Tags,
    pub(super) names: NameCache,
    pub(super) sender: TagSender,
}

#[derive(Clone)]
pub(in crate::tags) enum Tags {
    Own(Box<TagHolder>),
    /// Counts that Rust code keeps and scripts only read.
    View(TagCounts),
    /// A bitmap that packets keep.
    Replica(TagReceiver),
}

impl SetData {
    pub(super) fn new(library: Arc<SharedLibrary>, tags: Tags) -> Self {
        let published = PublishedMask::default();
        published.write(tags.mask());
        let state = SetState { tags, names: NameCache::default(), sender: TagSender::default() };
        Self { library, state: Mutex::new(state), published, signals: SignalQueue::default() }
    }

    /// Asks about one tag; a name that is allowed to be absent gets the default answer.
    #[inline]
    pub(super) fn ask<R: Default>(&self, name: &StringName, ask: impl FnOnce(&Tags, TagId) -> R) -> Result<R, Fault> {
        let mut state = self.state.lock();
        Ok(state.names.find(&self.library, name)?.map(|tag| ask(&state.tags, tag)).unwrap_or_default())
    }

    #[inline]
    pub(in crate::tags) fn has(&self, name: &StringName) -> Result<bool, Fault> {
        self.ask(name, |tags, tag| tags.mask().contains(tag))
    }

    pub(super) fn require(&self, name: &StringName) -> Result<TagId, Fault> {
        self.state.lock().names.require(&self.library, name)
    }

    pub(in crate::tags) fn inspect<R>(&self, read: impl FnOnce(&TagHolder, &TagLibrary) -> R) -> Result<R, Fault> {
        Ok(read(self.state.lock().tags.holder()?, &self.library.read()))
    }

    /// Runs exactly one changing call on the holder, unless it fails first, and queues that call's events.
    pub(super) fn change<R>(
        &self,
        change: impl FnOnce(&mut TagHolder, &TagLibrary) -> Result<R, Fault>,
    ) -> Result<R, Fault> {
        let mut state = self.state.lock();
        let holder = state.tags.holder()?;
        let outcome = change(holder, &self.library.read())?;
        self.announce(holder.counts().mask(), holder.events().iter().copied());
        Ok(outcome)
    }

    pub(super) fn show(&self, counts: &TagCounts) {
        if let Tags::View(shown) = &mut self.state.lock().tags {
            self.announce(counts.mask(), counts.changes_since(shown).map(TagEvent::Changed));
            shown.clone_from(counts);
        }
    }

    /// Follows every change, while the state is still locked.
    pub(super) fn announce(&self, tags: &TagMask, events: impl Iterator<Item = TagEvent>) {
        self.published.write(tags);
        self.signals.extend(events);
    }

    /// A copy for use with another set's library, so that no call ever locks two sets.
    pub(in crate::tags) fn copy_for(&self, library: &SharedLibrary) -> Result<Tags, Fault> {
        library.check_same_tags(&self.library)?;
        Ok(self.state.lock().tags.read_only_copy())
    }
}

impl Tags {
    pub(super) fn read_only_copy(&self) -> Self {
        match self {
            Self::Own(holder) => Self::View(holder.counts().clone()),
            read_only => read_only.clone(),
        }
    }

    fn holder(&mut self) -> Result<&mut TagHolder, Fault> {
        match self {
            Self::Own(holder) => Ok(holder),
            _ => Err(Fault::new("read_only", "this set only shows tags that are kept elsewhere")),
        }
    }

    fn source(&self) -> &dyn TagSource {
        match self {
            Self::Own(holder) => holder.counts(),
            Self::View(counts) => counts,
            Self::Replica(receiver) => receiver.mask(),
        }
    }
}

impl TagSource for Tags {
    #[inline]
    fn mask(&self) -> &TagMask {
        match self {
            Self::Own(holder) => holder.counts().mask(),
            Self::View(counts) => counts.mask(),
            Self::Replica(receiver) => receiver.mask(),
        }
    }

    fn count(&self, tag: TagId) -> u32 {
        self.source().count(tag)
    }

    fn exact_count(&self, tag: TagId) -> u32 {
        self.source().exact_count(tag)
    }
}

#[cfg(test)]
mod tests {
    use cardwright_tags::TagChange;

    use super::*;
    use crate::tags::library::UnknownNames;

    #[test]
    fn a_view_of_content_follows_its_owner_and_lets_scripts_ask_for_unused_names() {
        let (mut library, mut counts) = (TagLibrary::default(), TagCounts::default());
        let tag = library.registry_mut().register("stun").unwrap();
        counts.add_many(library.registry(), tag, 2).unwrap();
        let library = Arc::new(SharedLibrary::new(library, UnknownNames::AreAbsent));
        let view = SetData::new(Arc::clone(&library), Tags::View(TagCounts::default()));
        (0..2).for_each(|_| view.show(&counts));
        let mut events = Vec::new();
        view.signals.drain(|event| events.push(event));
        assert_eq!(events, [TagEvent::Changed(TagChange { tag, before: 0, after: 2 })]);
        assert_eq!(view.published.read().as_ref(), Some(counts.mask()));
        assert!(matches!(library.find("unused"), Ok(None)) && library.require("unused").is_err());
    }
}
