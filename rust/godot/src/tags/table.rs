//! Reaches an object's data without a bind where that is slow.
//!
//! With the `threads` feature a bind costs several times a look-up by instance id, so objects are listed in a table.
//! Without it a bind is the cheaper way, and the table stays empty.

use std::sync::{Arc, OnceLock};

use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use parking_lot::RwLock;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(super) struct Table<T>(RwLock<FxHashMap<InstanceId, Arc<T>>>);

impl<T> Table<T> {
    pub(super) const fn new() -> Self {
        Self(RwLock::new(FxHashMap::with_hasher(FxBuildHasher)))
    }
}

/// An object's data. It takes the object off the table when the object goes.
pub(super) struct Row<T: 'static> {
    pub(super) data: Arc<T>,
    listed: OnceLock<(&'static Table<T>, InstanceId)>,
}

impl<T> Row<T> {
    pub(super) fn new(data: T) -> Self {
        Self { data: Arc::new(data), listed: OnceLock::new() }
    }
}

impl<T> Drop for Row<T> {
    fn drop(&mut self) {
        if let Some((table, id)) = self.listed.get() {
            table.0.write().remove(id);
        }
    }
}

pub(super) trait Listed: GodotClass + Bounds<Declarer = bounds::DeclUser> {
    type Data: 'static;

    fn table() -> &'static Table<Self::Data>;

    fn row(&self) -> &Row<Self::Data>;

    /// The data, for as long as the caller likes.
    fn data(this: &Gd<Self>) -> Arc<Self::Data> {
        Self::peek(this, Arc::clone)
    }

    /// The data, for a `read` that is short and reaches neither a script nor this table.
    #[inline]
    fn peek<R>(this: &Gd<Self>, read: impl FnOnce(&Arc<Self::Data>) -> R) -> R {
        if cfg!(not(feature = "threads")) {
            return read(&this.bind().row().data);
        }
        let id = this.instance_id_unchecked();
        if let Some(data) = Self::table().0.read().get(&id) {
            return read(data);
        }
        // Listed on first use, since an object does not know its id while it is being made.
        let object = this.bind();
        object.row().listed.get_or_init(|| (Self::table(), id));
        Self::table().0.write().insert(id, Arc::clone(&object.row().data));
        read(&object.row().data)
    }
}
