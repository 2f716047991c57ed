//! From `StringName` to tag without reading the text, which would cost more than all the rest of a check.

use cardwright_tags::TagId;
use foldhash::HashMap;
use godot::prelude::*;

use super::library::SharedLibrary;
use super::result::Fault;

/// The most names that are cached, so that a script that makes names up cannot grow the cache for ever.
const MAX_NAMES: usize = 8192;

#[derive(Default)]
pub(super) struct NameCache {
    /// Each entry keeps its name alive, so that no other name can get its address.
    by_address: HashMap<usize, (Meaning, StringName)>,
}

#[derive(Clone, Copy)]
enum Meaning {
    Tag(TagId),
    /// The registry lacked it while it had this many tags.
    Absent(usize),
}

impl NameCache {
    /// [`SharedLibrary::find`], remembered.
    #[inline]
    pub(super) fn find(&mut self, library: &SharedLibrary, name: &StringName) -> Result<Option<TagId>, Fault> {
        match self.by_address.get(&address(name)) {
            Some((Meaning::Tag(tag), _)) => Ok(Some(*tag)),
            Some((Meaning::Absent(size), _)) if *size == library.size() => Ok(None),
            _ => self.learn(library, name),
        }
    }

    /// [`SharedLibrary::require`], remembered.
    pub(super) fn require(&mut self, library: &SharedLibrary, name: &StringName) -> Result<TagId, Fault> {
        self.find(library, name)?.map_or_else(|| library.require(&name.to_string()), Ok)
    }

    #[cold]
    fn learn(&mut self, library: &SharedLibrary, name: &StringName) -> Result<Option<TagId>, Fault> {
        let size = library.size();
        let tag = library.find(&name.to_string())?;
        if self.by_address.len() == MAX_NAMES {
            self.by_address.clear();
        }
        self.by_address.insert(address(name), (tag.map_or(Meaning::Absent(size), Meaning::Tag), name.clone()));
        Ok(tag)
    }
}

/// A name's identity: Godot interns names, and a `StringName` is one pointer to its entry. gdext's `Hash` and `Eq`
/// would each call the engine.
#[inline]
#[expect(unsafe_code, reason = "gdext does not expose a StringName's identity")]
fn address(name: &StringName) -> usize {
    const { assert!(size_of::<StringName>() == size_of::<usize>()) };
    // SAFETY: the sizes are equal, the engine has initialised every byte, and the number is only ever compared.
    unsafe { std::mem::transmute_copy(name) }
}
