//! Names, numbers, and what each tag implies.

mod definition;
mod resolve;

use std::borrow::Cow;
use std::collections::HashMap;

pub use definition::TagDefinition;

use crate::error::unknown_name;
use crate::{TagError, TagErrorCode, TagId, TagMask};

const MAX_NAME_BYTES: usize = 255;
static NO_TAGS: TagMask = TagMask::new();

/// Turns a name into a tag while compiling, by looking it up or by registering it.
pub(crate) type Resolver<'a> = dyn FnMut(&str) -> Result<TagId, TagError> + 'a;

pub(crate) fn resolve_list(field: &str, names: &[String], resolve: &mut Resolver) -> Result<Vec<TagId>, TagError> {
    names.iter().enumerate().map(|(i, name)| resolve(name).map_err(|error| error.in_item(field, i))).collect()
}

#[derive(Clone, Debug)]
struct Tag {
    name: String,
    description: String,
    /// What this tag is a kind of, one step up. Tags that it merely includes are not here.
    parents: Vec<TagId>,
    closure: TagMask,
}

/// Every tag of a game. It only grows, and a new tag never changes the number or the meaning of an earlier one.
#[derive(Clone, Debug, Default)]
pub struct TagRegistry {
    tags: Vec<Tag>,
    ids: HashMap<String, TagId>,
    redirects: HashMap<String, TagId>,
    fingerprint: u64,
}

impl TagRegistry {
    /// The most tags that a registry holds.
    pub const MAX_TAGS: usize = 16_384;

    /// Resolves declared tags and types, and reports every fault. The order of `definitions` does not matter.
    pub fn new(definitions: impl IntoIterator<Item = (String, TagDefinition)>) -> Result<Self, Vec<TagError>> {
        resolve::resolve(definitions.into_iter().collect())
    }

    /// The tag called `name`, which is added with its dotted ancestors if it is new.
    pub fn register(&mut self, name: &str) -> Result<TagId, TagError> {
        if let Some(tag) = self.id(name) {
            return Ok(tag);
        }
        check_name(name)?;
        let name = self.current_name(name);
        check_name(&name)?;
        if self.len() + lineage(&name).filter(|name| !self.ids.contains_key(*name)).count() > Self::MAX_TAGS {
            let message = format!("no room for `{name}`: a registry holds at most {} tags", Self::MAX_TAGS);
            return Err(TagError::new(TagErrorCode::TooManyTags, message));
        }
        let mut parent = None;
        for name in lineage(&name) {
            parent = Some(self.ids.get(name).copied().unwrap_or_else(|| self.push(name, parent)));
        }
        self.require(&name)
    }

    /// The tag called `name`, now or before a rename.
    pub fn id(&self, name: &str) -> Option<TagId> {
        self.ids.get(name).or_else(|| self.ids.get(&*self.current_name(name))).copied()
    }

    /// Like [`id`](Self::id), with an error for text that could not be a name.
    pub fn find(&self, name: &str) -> Result<Option<TagId>, TagError> {
        self.id(name).map_or_else(|| check_name(name).map(|()| None), |tag| Ok(Some(tag)))
    }

    /// Like [`id`](Self::id), with an error that suggests the nearest name.
    pub fn require(&self, name: &str) -> Result<TagId, TagError> {
        if let Some(tag) = self.id(name) {
            return Ok(tag);
        }
        check_name(name)?;
        Err(TagError::new(TagErrorCode::UnknownTag, unknown_name("tag", name, self.names())))
    }

    /// The tag whose [index](TagId::index) is `index`.
    pub fn id_at(&self, index: usize) -> Option<TagId> {
        (index < self.len()).then_some(TagId(index as u16))
    }

    /// The current name of `tag`; empty for a number that this registry has not given out.
    pub fn name(&self, tag: TagId) -> &str {
        self.tags.get(tag.index()).map_or("", |tag| &tag.name)
    }

    /// What the designer wrote about `tag`.
    pub fn description(&self, tag: TagId) -> &str {
        self.tags.get(tag.index()).map_or("", |tag| &tag.description)
    }

    /// Every current name, by ascending number.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.tags.iter().map(|tag| tag.name.as_str())
    }

    /// How many tags there are.
    pub fn len(&self) -> usize {
        self.tags.len()
    }

    /// Whether there is no tag.
    pub fn is_empty(&self) -> bool {
        self.tags.is_empty()
    }

    /// Everything that a carrier of `tag` answers to: itself, its ancestors, its types and what those include.
    #[inline]
    pub fn closure(&self, tag: TagId) -> &TagMask {
        self.tags.get(tag.index()).map_or(&NO_TAGS, |tag| &tag.closure)
    }

    /// The mask of something that carries `tags`: the union of their closures.
    pub fn carrier_mask(&self, tags: impl IntoIterator<Item = TagId>) -> TagMask {
        let mut mask = TagMask::new();
        tags.into_iter().for_each(|tag| mask.union_with(self.closure(tag)));
        mask
    }

    /// Whether `tag` is `class` or a kind of it, by dots, `inherits` or `members`. What it `includes` does not count.
    pub fn is_a(&self, tag: TagId, class: TagId) -> bool {
        let (mut seen, mut open) = (TagMask::new(), vec![tag]);
        while let Some(tag) = open.pop() {
            if !seen.contains(tag) {
                seen.insert(tag);
                open.extend(self.tags.get(tag.index()).into_iter().flat_map(|tag| &tag.parents));
            }
        }
        seen.contains(class)
    }

    /// A hash of names, numbers and closures. Registries that agree on it read a bitmap alike.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    pub(crate) fn known_closure(&self, tag: TagId) -> Result<&TagMask, TagError> {
        self.tags.get(tag.index()).map(|tag| &tag.closure).ok_or_else(|| {
            TagError::new(TagErrorCode::UnknownTag, format!("tag number {} is from another registry", tag.0))
        })
    }

    /// Renaming a tag renames its descendants too; the longest old prefix wins.
    fn current_name<'a>(&self, name: &'a str) -> Cow<'a, str> {
        lineage(name)
            .rev()
            .find_map(|old| Some(format!("{}{}", self.name(*self.redirects.get(old)?), &name[old.len()..])))
            .map_or(Cow::Borrowed(name), Cow::Owned)
    }

    fn push(&mut self, name: &str, parent: Option<TagId>) -> TagId {
        let tag = TagId(self.len() as u16);
        let mut closure = self.carrier_mask(parent);
        closure.insert(tag);
        let entry = Tag { name: name.into(), description: String::new(), parents: Vec::from_iter(parent), closure };
        self.fingerprint = entry.extend_fingerprint(self.fingerprint);
        self.tags.push(entry);
        self.ids.insert(name.to_owned(), tag);
        tag
    }
}

impl Tag {
    fn extend_fingerprint(&self, earlier: u64) -> u64 {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&earlier.to_le_bytes()).update(self.name.as_bytes()).update(&[0]);
        for implied in self.closure.iter() {
            hasher.update(&implied.0.to_le_bytes());
        }
        let mut bytes = [0; 8];
        hasher.finalize_xof().fill(&mut bytes);
        u64::from_le_bytes(bytes)
    }
}

/// `a`, `a.b`, `a.b.c`.
fn lineage(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.match_indices('.').map(|(dot, _)| &name[..dot]).chain([name])
}

pub(crate) fn check_name(name: &str) -> Result<(), TagError> {
    let is_reserved = |c: &char| c.is_whitespace() || c.is_control() || "\"'`\\*,()[]{}!&|<>=".contains(*c);
    let message = if name.is_empty() {
        "a tag name cannot be empty".to_owned()
    } else if name.len() > MAX_NAME_BYTES {
        format!("a tag name has at most {MAX_NAME_BYTES} bytes, and this one has {}", name.len())
    } else if name.split('.').any(str::is_empty) {
        format!("the tag name `{name}` needs text on both sides of each dot")
    } else if let Some(reserved) = name.chars().find(is_reserved) {
        format!("the tag name `{}` cannot contain {reserved:?}", name.escape_debug())
    } else {
        return Ok(());
    };
    Err(TagError::new(TagErrorCode::InvalidName, message))
}
