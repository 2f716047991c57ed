//! Reaches an object's data by its address, which costs a fraction of `Gd::bind`.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use parking_lot::{RwLock, RwLockReadGuard};
use rustc_hash::{FxBuildHasher, FxHashMap};

type Rows = FxHashMap<usize, Arc<dyn Any + Send + Sync>>;

/// One table for every class, so that a call on two objects takes one lock.
static TABLE: RwLock<Rows> = RwLock::new(Rows::with_hasher(FxBuildHasher));

/// An object's data. It takes the object off the table when the object goes, before its address can be reused.
pub(super) struct Row<T> {
    pub(super) data: Arc<T>,
    listed_as: OnceLock<usize>,
}

impl<T> Row<T> {
    pub(super) fn new(data: T) -> Self {
        Self { data: Arc::new(data), listed_as: OnceLock::new() }
    }
}

impl<T> Drop for Row<T> {
    fn drop(&mut self) {
        if let Some(address) = self.listed_as.get() {
            TABLE.write().remove(address);
        }
    }
}

pub(super) trait Listed: GodotClass + Bounds<Declarer = bounds::DeclUser> {
    type Data: Any + Send + Sync;

    fn row(&self) -> &Row<Self::Data>;

    /// The data, for as long as the caller likes. This lists the object, which did not know its address while being made.
    fn data(this: &Gd<Self>) -> Arc<Self::Data> {
        let address = this.obj_sys().addr();
        if let Some(data) = TABLE.read().get(&address).and_then(|data| Arc::clone(data).downcast().ok()) {
            return data;
        }
        let object = this.bind();
        let Row { data, listed_as } = object.row();
        TABLE.write().insert(*listed_as.get_or_init(|| address), data.clone());
        Arc::clone(data)
    }

    /// The data, for a `read` that is short and reaches neither a script nor the table.
    #[inline]
    fn peek<R>(this: &Gd<Self>, read: impl FnOnce(&Self::Data) -> R) -> R {
        if let Some(data) = Table::read().find::<Self>(this.obj_sys().addr()) {
            return read(data);
        }
        read(&Self::data(this))
    }
}

/// The table, locked for reading.
pub(super) struct Table(RwLockReadGuard<'static, Rows>);

impl Table {
    #[inline]
    pub(super) fn read() -> Self {
        Self(TABLE.read())
    }

    /// The data of the object at `address`, if it is listed and is a `T`.
    #[inline]
    pub(super) fn find<T: Listed>(&self, address: usize) -> Option<&T::Data> {
        self.0.get(&address)?.downcast_ref()
    }
}
