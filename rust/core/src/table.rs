//! Typed indices, and the tables that turn content ids into them.

use std::marker::PhantomData;
use std::ops::Index;
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;

/// An id or a text from the content; cheap to copy into events and views.
pub type Name = Arc<str>;

pub(crate) trait Id: Copy {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! typed_ids {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        pub(crate) struct $name(u32);

        impl $crate::table::Id for $name {
            fn from_index(index: usize) -> Self {
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}
pub(crate) use typed_ids;

/// Distinct names, numbered in the order of their first appearance. Copies share them until one gains a name.
#[derive(Clone, Debug)]
pub(crate) struct Names<I>(Arc<Interned>, PhantomData<I>);

#[derive(Clone, Debug, Default)]
struct Interned {
    names: Vec<Name>,
    indices: HashMap<Name, u32>,
}

impl Interned {
    fn intern(&mut self, name: Name) -> usize {
        *self.indices.entry(name).or_insert_with_key(|name| {
            self.names.push(name.clone());
            self.names.len() as u32 - 1
        }) as usize
    }
}

impl<I> Default for Names<I> {
    fn default() -> Self {
        static EMPTY: LazyLock<Arc<Interned>> = LazyLock::new(Arc::default);
        Self(EMPTY.clone(), PhantomData)
    }
}

impl<I: Id> Names<I> {
    pub(crate) fn intern(&mut self, name: &str) -> I {
        self.id(name).unwrap_or_else(|| I::from_index(Arc::make_mut(&mut self.0).intern(name.into())))
    }

    pub(crate) fn id(&self, name: &str) -> Option<I> {
        self.0.indices.get(name).map(|&index| I::from_index(index as usize))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.names.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (I, &Name)> {
        self.0.names.iter().enumerate().map(|(index, name)| (I::from_index(index), name))
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.names.iter().map(|name| &**name)
    }

    /// The known name that `name` is probably a misspelling of.
    pub(crate) fn nearest(&self, name: &str) -> Option<&str> {
        crate::problem::nearest(name, self.texts())
    }
}

impl<I: Id> Index<I> for Names<I> {
    type Output = Name;

    fn index(&self, id: I) -> &Name {
        &self.0.names[id.index()]
    }
}

impl<N: Into<Name>, I: Id> FromIterator<N> for Names<I> {
    fn from_iter<T: IntoIterator<Item = N>>(names: T) -> Self {
        let mut names = names.into_iter().peekable();
        if names.peek().is_none() {
            return Self::default();
        }
        let mut interned = Interned::default();
        interned.indices.reserve(names.size_hint().0);
        names.for_each(|name| _ = interned.intern(name.into()));
        Self(Arc::new(interned), PhantomData)
    }
}

/// One value for each id of a kind. Copies share the values until one changes them.
#[derive(Debug)]
pub(crate) struct Table<I, T>(Arc<[T]>, PhantomData<I>);

impl<I, T> Clone for Table<I, T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self(Arc::default(), PhantomData)
    }
}

impl<I: Id, T> Table<I, T> {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.0.iter().enumerate().map(|(index, item)| (I::from_index(index), item))
    }

    #[inline]
    pub(crate) fn get(&self, id: I) -> Option<&T> {
        self.0.get(id.index())
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut T>
    where
        T: Clone,
    {
        Arc::make_mut(&mut self.0).iter_mut()
    }
}

impl<I, T: Clone> Table<I, Option<T>> {
    /// The table, if every entry compiled.
    pub(crate) fn complete(mut self) -> Option<Table<I, T>> {
        let entries = Arc::make_mut(&mut self.0);
        let take = |entry: &mut Option<T>| entry.take().expect("none is missing");
        // An iterator of known length fills the table directly, where collecting into an `Option` would copy it again.
        entries.iter().all(Option::is_some).then(|| entries.iter_mut().map(take).collect())
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I, T> FromIterator<T> for Table<I, T> {
    fn from_iter<A: IntoIterator<Item = T>>(items: A) -> Self {
        Self(items.into_iter().collect(), PhantomData)
    }
}
