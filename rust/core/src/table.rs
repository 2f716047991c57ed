//! Typed indices, and the tables that turn content ids into them.

use std::collections::HashMap;
use std::marker::PhantomData;
use std::ops::Index;
use std::sync::Arc;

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

/// Distinct names, numbered in the order of their first appearance.
#[derive(Clone, Debug)]
pub(crate) struct Names<I> {
    names: Vec<Name>,
    ids: HashMap<Name, I>,
}

impl<I> Default for Names<I> {
    fn default() -> Self {
        Self { names: Vec::new(), ids: HashMap::new() }
    }
}

impl<I: Id> Names<I> {
    pub(crate) fn intern(&mut self, name: &str) -> I {
        self.id(name).unwrap_or_else(|| {
            let (id, name) = (I::from_index(self.names.len()), Name::from(name));
            self.names.push(name.clone());
            self.ids.insert(name, id);
            id
        })
    }

    pub(crate) fn id(&self, name: &str) -> Option<I> {
        self.ids.get(name).copied()
    }

    pub(crate) fn len(&self) -> usize {
        self.names.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (I, &Name)> {
        self.names.iter().enumerate().map(|(index, name)| (I::from_index(index), name))
    }

    /// The known name that `name` is probably a misspelling of.
    pub(crate) fn nearest(&self, name: &str) -> Option<&str> {
        crate::problem::nearest(name, self.names.iter().map(|known| &**known))
    }
}

impl<I: Id> Index<I> for Names<I> {
    type Output = Name;

    fn index(&self, id: I) -> &Name {
        &self.names[id.index()]
    }
}

impl<'a, I: Id> FromIterator<&'a str> for Names<I> {
    fn from_iter<T: IntoIterator<Item = &'a str>>(names: T) -> Self {
        let mut interned = Self::default();
        for name in names {
            interned.intern(name);
        }
        interned
    }
}

/// One value for each id of a kind.
#[derive(Clone, Debug)]
pub(crate) struct Table<I, T>(Vec<T>, PhantomData<I>);

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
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

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut()
    }
}

impl<I, T> Table<I, Option<T>> {
    /// The table, if every entry compiled.
    pub(crate) fn complete(self) -> Option<Table<I, T>> {
        self.0.into_iter().collect()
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
