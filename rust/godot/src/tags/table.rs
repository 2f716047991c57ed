//! Reaches an object's data by its instance id, which costs a fraction of `Gd::bind`.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use parking_lot::RwLock;
use rustc_hash::{FxBuildHasher, FxHashMap};

type Rows = FxHashMap<InstanceId, Arc<dyn Any + Send + Sync>>;

/// One table for every class, so that a call on two objects takes one lock.
static TABLE: RwLock<Rows> = RwLock::new(Rows::with_hasher(FxBuildHasher));

/// An object's data. It takes the object off the table when the object goes.
pub(super) struct Row<T> {
    pub(super) data: Arc<T>,
    listed_as: OnceLock<InstanceId>,
}

impl<T> Row<T> {
    pub(super) fn new(data: T) -> Self {
        Self { data: Arc::new(data), listed_as: OnceLock::new() }
    }
}

impl<T> Drop for Row<T> {
    fn drop(&mut self) {
        if let Some(id) = self.listed_as.get() {
            TABLE.write().remove(id);
        }
    }
}

pub(super) trait Listed: GodotClass + Bounds<Declarer = bounds::DeclUser> {
    type Data: Any + Send + Sync;

    fn row(&self) -> &Row<Self::Data>;

    /// The data, for as long as the caller likes. This lists the object, which did not know its id while being made.
    fn data(this: &Gd<Self>) -> Arc<Self::Data> {
        let id = this.instance_id_unchecked();
        if let Some(data) = TABLE.read().get(&id).and_then(|data| Arc::clone(data).downcast().ok()) {
            return data;
        }
        let object = this.bind();
        let Row { data, listed_as } = object.row();
        TABLE.write().insert(*listed_as.get_or_init(|| id), data.clone());
        Arc::clone(data)
    }

    /// The data, for a `read` that is short and reaches neither a script nor the table.
    #[inline]
    fn peek<R>(this: &Gd<Self>, read: impl FnOnce(&Self::Data) -> R) -> R {
        if let Some(data) = find(&TABLE.read(), this) {
            return read(data);
        }
        read(&Self::data(this))
    }

    /// [`peek`](Self::peek) at two objects.
    #[inline]
    fn peek_with<O: Listed, R>(this: &Gd<Self>, other: &Gd<O>, read: impl FnOnce(&Self::Data, &O::Data) -> R) -> R {
        let rows = TABLE.read();
        if let (Some(ours), Some(theirs)) = (find(&rows, this), find(&rows, other)) {
            return read(ours, theirs);
        }
        drop(rows);
        read(&Self::data(this), &O::data(other))
    }
}

#[inline]
fn find<'a, T: Listed>(rows: &'a Rows, object: &Gd<T>) -> Option<&'a T::Data> {
    rows.get(&object.instance_id_unchecked())?.downcast_ref()
}
