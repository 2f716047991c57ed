//! `TagGroup`: one query, or one tick, over many sets, without crossing into Godot for each.

use std::sync::Arc;

use godot::prelude::*;
use parking_lot::RwLock;

use super::query::TagQuery;
use super::result::{Fault, or_report, required, whole};
use super::set::{SetData, SignalNames, TagSet};
use super::table::Listed;

/// A list of sets to ask a `TagQuery` of, or to advance, in one call. It keeps its sets alive, as an array would.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub(super) struct TagGroup {
    members: RwLock<Vec<Member>>,
}

struct Member {
    object: Gd<TagSet>,
    data: Arc<SetData>,
}

#[godot_api]
impl TagGroup {
    /// Puts `tags` at the end.
    #[func]
    fn append(&self, tags: Option<Gd<TagSet>>) -> bool {
        let member = required("tags", tags).map(|object| Member { data: TagSet::data(&object), object });
        or_report(member.map(|member| {
            self.members.write().push(member);
            true
        }))
    }

    /// Takes out the first entry for `tags`, and says whether there was one. Later sets move up.
    #[func]
    fn erase(&self, tags: Option<Gd<TagSet>>) -> bool {
        let mut members = self.members.write();
        let position = members.iter().position(|member| Some(&member.object) == tags.as_ref());
        position.map(|position| members.remove(position)).is_some()
    }

    /// Takes out every set.
    #[func]
    fn clear(&self) {
        // Dropped after the lock, since freeing a set can run its script.
        let _members = std::mem::take(&mut *self.members.write());
    }

    /// How many sets there are.
    #[func]
    fn size(&self) -> i64 {
        self.members.read().len() as i64
    }

    /// Like `TagSet.advance()` for each set, and much faster. The signals come once all have advanced, set by set. A
    /// set that is in the group twice advances twice, and a read-only one is passed over.
    #[func(gd_self)]
    fn advance(this: Gd<Self>, #[opt(default = 1)] ticks: i64) -> bool {
        let Some(ticks) = or_report(whole("ticks", ticks, 0).map(Some)) else { return false };
        let (mut changed, mut faults, names) = (Vec::new(), Vec::new(), SignalNames::default());
        for member in this.bind().members.read().iter() {
            match member.data.advance(ticks, |events| names.is_any_heard(&member.object, events)) {
                Ok(Some(true)) => changed.push((member.object.clone(), Arc::clone(&member.data))),
                Ok(_) => {}
                Err(fault) => faults.push(fault),
            }
        }
        changed.iter().for_each(|(object, data)| data.emit_queued(object));
        faults.first().inspect(|fault| fault.push()).is_none()
    }

    /// The positions of the sets that match, in order.
    #[func]
    fn find_all(&self, query: Option<Gd<TagQuery>>) -> PackedInt32Array {
        or_report(self.select(query, |position, _| position as i32)).into()
    }

    /// The sets that match, in order. `find_all()` is faster.
    #[func]
    fn filter(&self, query: Option<Gd<TagQuery>>) -> Array<Gd<TagSet>> {
        or_report(self.select(query, |_, member| member.object.clone())).into_iter().collect()
    }
}

impl TagGroup {
    fn select<T>(&self, query: Option<Gd<TagQuery>>, pick: impl Fn(usize, &Member) -> T) -> Result<Vec<T>, Fault> {
        let (query, members) = (TagQuery::data(&required("query", query)?), self.members.read());
        let mut selected = Vec::with_capacity(members.len());
        for (position, member) in members.iter().enumerate() {
            if query.matches(&member.data)? {
                selected.push(pick(position, member));
            }
        }
        Ok(selected)
    }
}
