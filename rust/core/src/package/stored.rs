//! One definition of a library. It is kept as clean text, and read into its type by whoever needs it.

use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::json::{Cleaned, Origin};
use crate::problem::Problem;
use crate::table::Name;

/// A definition in its type.
#[derive(Clone, Debug)]
pub(crate) struct Definition<T> {
    /// Its key.
    pub(crate) id: String,
    /// `None` if it is unreadable. The problem has been reported, and the id should still resolve.
    pub(crate) value: Option<T>,
    /// False if a faulty part was left out, in which case further problems may only follow from that.
    pub(crate) is_whole: bool,
    /// Whether it was written in a scenario file.
    pub(crate) is_inline: bool,
    /// Where it was written.
    pub(crate) origin: Origin,
}

impl<T> Definition<T> {
    /// A definition that is written inside this one, at `origin`.
    pub(crate) fn part<U>(&self, id: String, origin: Origin, value: U) -> Definition<U> {
        Definition { id, value: Some(value), is_whole: self.is_whole, is_inline: self.is_inline, origin }
    }
}

pub(crate) struct Stored {
    pub(crate) id: Name,
    /// As it was written.
    pub(super) cleaned: Cleaned,
    /// With its short forms written out, if it has any.
    pub(super) expanded: Option<Cleaned>,
    /// The clean text as a tree, which few definitions are ever asked for.
    value: OnceLock<Option<Value>>,
    /// Which package or inline object wrote it last.
    pub(super) layer: usize,
    pub(super) is_inline: bool,
}

impl Stored {
    pub(super) fn new(id: &str, cleaned: Cleaned, layer: usize, is_inline: bool) -> Self {
        Self { id: id.into(), cleaned, expanded: None, value: OnceLock::new(), layer, is_inline }
    }

    fn long_form(&self) -> &Cleaned {
        self.expanded.as_ref().unwrap_or(&self.cleaned)
    }

    /// `T` is the type that its kind was made with.
    pub(crate) fn read<T: DeserializeOwned + Send>(&self, problems: &mut Vec<Problem>) -> Option<T> {
        let long = self.long_form();
        long.deserialize(|text| deserialize(text, long.depth), problems)
    }

    pub(crate) fn definition<T: DeserializeOwned + Send>(&self, problems: &mut Vec<Problem>) -> Definition<T> {
        let (id, value) = ((*self.id).to_owned(), self.read(problems));
        let is_whole = self.is_whole() && value.is_some();
        Definition { id, value, is_whole, is_inline: self.is_inline, origin: self.origin().clone() }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.long_form().is_whole
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.long_form().origin
    }

    /// Whether its text holds `word` anywhere, which is far quicker to tell than reading it.
    pub(crate) fn mentions(&self, word: &str) -> bool {
        self.long_form().text.as_ref().is_some_and(|text| text.contains(word))
    }

    pub(super) fn value(&self) -> Option<&Value> {
        self.value.get_or_init(|| serde_json::from_str(self.cleaned.text.as_ref()?).ok()).as_ref()
    }
}

/// Unoptimised, serde takes over ten kilobytes of stack for each level of an effect, and the caller may have just one
/// megabyte. So the rare deep definition is read on a thread of its own. A browser could not start one
/// meanwhile, but Godot has five megabytes there.
fn deserialize<T: DeserializeOwned + Send>(text: &str, depth: usize) -> serde_json::Result<T> {
    let read = || serde_json::from_str(text);
    if depth <= 32 || cfg!(target_family = "wasm") {
        return read();
    }
    std::thread::scope(|scope| match std::thread::Builder::new().stack_size(16 << 20).spawn_scoped(scope, read) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => read(),
    })
}
