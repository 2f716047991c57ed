//! `TagGroup`: one query over many sets, without crossing into Godot for each.

use std::sync::Arc;

use godot::prelude::*;
use parking_lot::RwLock;

use super::query::TagQuery;
use super::result::{Fault, or_report, required};
use super::set::{SetData, TagSet};
use super::table::Listed;

/// A list of sets to ask a `TagQuery` of in one call. It keeps its sets alive, as an array would.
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
