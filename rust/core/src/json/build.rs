//! Makes values that nobody wrote. Each is placed at something that was written, so that problems can point there.

use std::sync::Arc;

use super::tree::{Data, Literal, Node};

impl Data {
    pub(crate) fn text(text: impl Into<String>) -> Self {
        Self::String(Some(Arc::new(text.into())))
    }
}

impl Node {
    /// A new value, placed at the key of this member.
    pub(crate) fn make(&self, data: Data) -> Node {
        let key = Literal { span: self.key.span, unescaped: None };
        Node { source: Arc::clone(&self.source), key, span: self.key.span, data }
    }

    /// Whether [`make`](Self::make) placed it at `site`.
    pub(crate) fn is_made_at(&self, site: &Node) -> bool {
        self.span == site.key.span
    }

    pub(crate) fn with_data(&self, data: Data) -> Node {
        Node { source: Arc::clone(&self.source), key: self.key.clone(), span: self.span, data }
    }

    /// The same value under another key, in the same place.
    pub(crate) fn with_key(mut self, key: &str) -> Node {
        self.key.unescaped = Some(Arc::new(key.to_owned()));
        self
    }

    /// As [`with_key`](Self::with_key), sharing the key of `other` where that has been given one.
    pub(crate) fn with_key_of(mut self, other: &Node) -> Node {
        self.key.unescaped = other.key.unescaped.clone().or_else(|| Some(Arc::new(other.key().to_owned())));
        self
    }

    pub(super) fn is_made(&self) -> bool {
        self.span == self.key.span
    }
}
