//! Gathers changes to definitions, and works out what they do to the files.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::document::Document;
use super::{Edit, Found, PackageEditor};
use crate::json::Node;
use crate::package::{Kind, join};
use crate::problem::clip;

/// The changes to one file.
struct Draft {
    document: Arc<Document>,
    /// By position. `None` removes the member.
    replaced: BTreeMap<usize, Option<Node>>,
    /// By the position of the member that they follow.
    added: BTreeMap<usize, Vec<Node>>,
}

pub(super) struct Plan<'e> {
    editor: &'e PackageEditor,
    drafts: BTreeMap<String, Draft>,
}

impl<'e> Plan<'e> {
    pub(super) fn new(editor: &'e PackageEditor) -> Self {
        Self { editor, drafts: BTreeMap::new() }
    }

    fn draft(&mut self, document: &Arc<Document>) -> &mut Draft {
        let blank = || Draft { document: document.clone(), replaced: BTreeMap::new(), added: BTreeMap::new() };
        self.drafts.entry(document.path.clone()).or_insert_with(blank)
    }

    pub(super) fn replace(&mut self, found: &Found, definition: Option<Node>) {
        self.draft(found.document).replaced.insert(found.position, definition);
    }

    pub(super) fn add_after(&mut self, found: &Found, definition: Node) {
        self.draft(found.document).added.entry(found.position).or_default().push(definition);
    }

    pub(super) fn add_to(&mut self, document: &Arc<Document>, definition: Node) {
        self.draft(document).added.entry(usize::MAX).or_default().push(definition);
    }

    /// Adds to the kind's only file, or else to the one that is named after it.
    pub(super) fn add(&mut self, kind: Kind, definition: Node) -> Result<(), String> {
        let own: Vec<_> = self.editor.documents_of(kind.name).filter(|document| document.is_own).collect();
        // The id may be taken in a file that cannot be read.
        own.iter().try_for_each(|document| document.parsed().map(drop))?;
        let stem = join(&self.editor.dir, kind.name);
        let is_usual = |path: &str| path.rsplit_once('.').is_some_and(|(start, _)| start == stem);
        let document = own.iter().find(|document| own.len() == 1 || is_usual(&document.path));
        let document =
            document.map_or_else(|| Arc::new(Document::blank(kind, stem.clone() + ".json")), |&found| found.clone());
        self.add_to(&document, definition);
        Ok(())
    }

    /// Each changed file, as it was and as it would be.
    pub(super) fn rewritten(self) -> Result<Vec<[Arc<Document>; 2]>, String> {
        self.drafts.into_values().map(|draft| Ok([draft.document.clone(), Arc::new(draft.rewritten()?)])).collect()
    }

    pub(super) fn finish(self) -> Result<Edit, String> {
        let (editor, mut edit) = (self.editor, Edit::default());
        let rewritten = self.rewritten()?;
        for [old, new] in &rewritten {
            edit.add(
                &old.path,
                old.bytes.as_deref().ok().filter(|_| !old.is_new),
                new.bytes.as_deref().unwrap_or_default(),
            );
        }
        *editor.planned.lock() = rewritten.into_iter().map(|[_, new]| new).collect();
        Ok(edit)
    }
}

impl Draft {
    fn rewritten(&self) -> Result<Document, String> {
        let Self { document, replaced, added } = self;
        let (top, mut old, mut new) = (&document.parsed()?.top, Vec::new(), Vec::new());
        for (position, member) in top.members().iter().enumerate() {
            // Changes are made to respelled definitions. Respelling the old one too keeps its keys as they are written.
            old.push(if replaced.contains_key(&position) { document.respelled(member) } else { member.clone() });
            new.extend(replaced.get(&position).map_or(Some(member), Option::as_ref).cloned());
            new.extend(added.get(&position).into_iter().flatten().cloned());
        }
        new.extend(added.get(&usize::MAX).into_iter().flatten().cloned());
        let rewritten = document.rewritten(&top.with_children(old), &top.with_children(new))?;

        // Reading it back applies the limits of a file, and shows whether a sheet can hold the values.
        let parsed = rewritten.parsed().map_err(|why| format!("the result could not be read: {why}"))?;
        for wanted in replaced.values().flatten().chain(added.values().flatten()) {
            let written = parsed.position(wanted.key()).map(|position| &parsed.top.members()[position]);
            if !written.is_some_and(|written| document.respelled(written).same_value(&document.respelled(wanted))) {
                return Err(format!("`{}` cannot be written to {} as it is", clip(wanted.key()), document.path));
            }
        }
        Ok(rewritten)
    }
}
