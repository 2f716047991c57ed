//! Reaches an object's data by its address, which costs a fraction of `Gd::bind`.

use std::any::Any;
use std::collections::HashMap;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};
use std::sync::{Arc, OnceLock};

use foldhash::fast::FixedState;
use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use parking_lot::{RwLock, RwLockReadGuard};

type Rows = HashMap<usize, Arc<dyn Any + Send + Sync>, FixedState>;

/// One table for every class, so that a call on two objects takes one lock.
static TABLE: RwLock<Rows> = RwLock::new(Rows::with_hasher(FixedState::with_seed(0)));

/// A way past the table's lock, for a caller that holds the object. An object keeps its slot for life, and one that
/// finds its slot taken goes without. Slots are written only under the table's write lock.
static SLOTS: [Slot; 1 << SLOT_BITS] =
    [const { Slot { address: AtomicUsize::new(0), data: AtomicPtr::new(std::ptr::null_mut()) } }; 1 << SLOT_BITS];
const SLOT_BITS: u32 = 14;

struct Slot {
    address: AtomicUsize,
    data: AtomicPtr<()>,
}

#[inline]
fn slot(address: usize) -> &'static Slot {
    &SLOTS[((address as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - SLOT_BITS)) as usize]
}

/// The data of the live `T` at `address`, if it has a slot. It stays valid for as long as that object lives.
#[inline]
pub(super) fn find_unlocked<T: Listed>(address: usize) -> Option<*const T::Data> {
    let slot = slot(address);
    (slot.address.load(Acquire) == address).then(|| slot.data.load(Relaxed).cast_const().cast())
}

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
            let mut table = TABLE.write();
            _ = slot(*address).address.compare_exchange(*address, 0, Release, Relaxed);
            table.remove(address);
        }
    }
}

pub(super) trait Listed: GodotClass + Bounds<Declarer = bounds::DeclUser> {
    type Data: Any + Send + Sync;

    fn row(&self) -> &Row<Self::Data>;

    /// The data, for as long as the caller likes. This lists the object, which did not know its address while being made.
    fn data(this: &Gd<Self>) -> Arc<Self::Data> {
        let address = this.obj_sys().addr();
        if let Some(data) = Table::find_shared::<Self>(address) {
            return data;
        }
        let object = this.bind();
        let Row { data, listed_as } = object.row();
        let (mut table, slot) = (TABLE.write(), slot(address));
        table.insert(*listed_as.get_or_init(|| address), data.clone());
        if slot.address.load(Relaxed) == 0 {
            slot.data.store(Arc::as_ptr(data).cast_mut().cast(), Relaxed);
            slot.address.store(address, Release);
        }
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

    /// Like [`find`](Self::find), for a caller that must not hold the table meanwhile.
    pub(super) fn find_shared<T: Listed>(address: usize) -> Option<Arc<T::Data>> {
        Arc::clone(TABLE.read().get(&address)?).downcast().ok()
    }

    /// The data of every listed `T`.
    pub(super) fn all<T: Listed>(&self) -> Vec<Arc<T::Data>> {
        self.0.values().filter_map(|data| Arc::clone(data).downcast().ok()).collect()
    }

    /// The data of the object at `address`, if it is listed and is a `T`.
    #[inline]
    pub(super) fn find<T: Listed>(&self, address: usize) -> Option<&T::Data> {
        self.0.get(&address)?.downcast_ref()
    }
}
