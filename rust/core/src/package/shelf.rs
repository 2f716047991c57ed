//! The definitions of one kind, found by id and listed in order of id.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::kind::Kind;
use super::mods::Changes;
use super::stored::Stored;
use crate::table::Name;

pub(super) struct Shelf {
    pub(super) kind: Kind,
    /// The definitions in the order added. That is often nearly the order of their ids, so one sort costs less than a
    /// tree.
    added: Vec<Arc<Stored>>,
    positions: HashMap<Name, usize>,
    sorted: OnceLock<Vec<Arc<Stored>>>,
    pub(super) changes: Changes,
}

impl Shelf {
    pub(super) fn new(kind: Kind) -> Self {
        Self {
            kind,
            added: Vec::new(),
            positions: HashMap::default(),
            sorted: OnceLock::new(),
            changes: Changes::default(),
        }
    }

    pub(super) fn reserve(&mut self, more: usize) {
        self.added.reserve(more);
        self.positions.reserve(more);
    }

    /// Replaces any definition with the same id.
    pub(super) fn put(&mut self, stored: Stored) {
        self.sorted.take();
        let position = *self.positions.entry(stored.id.clone()).or_insert(self.added.len());
        match self.added.get_mut(position) {
            Some(replaced) => *replaced = Arc::new(stored),
            None => self.added.push(Arc::new(stored)),
        }
    }

    /// The definitions that have short forms, in order of id.
    pub(super) fn with_short_forms(&mut self) -> Vec<&mut Stored> {
        let short = self.added.iter_mut().filter(|stored| stored.cleaned.has_short_forms);
        // Only the sorted list shares them, while the library is being loaded.
        self.sorted.take();
        let mut short: Vec<_> = short.filter_map(Arc::get_mut).collect();
        short.sort_by(|a, b| a.id.cmp(&b.id));
        short
    }

    pub(super) fn get(&self, id: &str) -> Option<&Stored> {
        Some(&self.added[*self.positions.get(id)?])
    }

    pub(super) fn has_room_for(&self, id: &str) -> bool {
        self.added.len() < self.kind.most || self.get(id).is_some()
    }

    pub(super) fn ids_as_added(&self) -> impl Iterator<Item = &str> {
        self.added.iter().map(|stored| &*stored.id)
    }

    pub(super) fn sorted(&self) -> &[Arc<Stored>] {
        self.sorted.get_or_init(|| {
            let mut sorted = self.added.clone();
            sorted.sort_by(|a, b| a.id.cmp(&b.id));
            sorted
        })
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.added.iter().filter_map(|stored| stored.cleaned.text.as_deref())
    }

    /// Sorted ids with their clean text.
    pub(super) fn readable(&self) -> impl Iterator<Item = (&str, &str)> {
        self.sorted().iter().filter_map(|stored| Some((&*stored.id, stored.cleaned.text.as_deref()?)))
    }
}
