//! What a `DeckLoadout` holds, and the core's draft that it stands for.

use cardwright_core::Content;
use cardwright_core::deck::{DeckDraft, Loadout};
use godot::prelude::*;

use crate::combat::fault::Fault;
use crate::files::GodotFiles;

const FORMAT_VERSION: i64 = Loadout::FORMAT_VERSION as i64;

/// Ties a `DeckLoadout` from a session to the cards that were owned then. It is of no use to scripts.
// `duplicate()` copies only stored properties. As a plain object, this one is passed on whole, yet comes back empty
// from a file. It never changes, so copies can share it.
#[derive(GodotClass)]
#[class(init, tool, base = RefCounted)]
pub(super) struct DeckOwnership {
    pub(super) draft: Option<DeckDraft>,
}

/// The text is kept as it was given, so that what cannot be read is not lost.
#[derive(Clone, Default)]
pub(in crate::combat) struct Fields {
    /// 0 while it is blank, since Godot does not save a property that has its default value.
    pub(super) format_version: i64,
    pub(super) content_path: String,
    pub(super) run_id: String,
    pub(super) selection: String,
    /// A session's cards, with the instance behind each entry.
    pub(super) session_draft: Option<DeckDraft>,
    /// Opened at the first need, so that loading the resource reads no other file.
    pub(super) content: Option<Content>,
}

impl Fields {
    /// Gives a blank loadout this release's version.
    pub(super) fn stamp(&mut self) {
        self.format_version = self.format_version.max(FORMAT_VERSION);
    }

    /// Forgets the content and the session, which another path or run no longer stands for.
    pub(super) fn untie(&mut self) {
        (self.content, self.session_draft) = (None, None);
    }

    pub(super) fn check_version(&self) -> Result<(), Fault> {
        if self.format_version <= FORMAT_VERSION {
            return Ok(());
        }
        let version = self.format_version;
        let message =
            format!("the loadout has format version {version}, and this release reads up to {FORMAT_VERSION}");
        Err(Fault::new("newer_loadout", message))
    }

    /// The loadout by card ids alone.
    pub(in crate::combat) fn written(&self) -> Result<Loadout, Fault> {
        self.check_version()?;
        Loadout::from_text(&self.selection).map_err(|message| Fault::new("damaged_loadout", message))
    }

    /// The loadout with a session's instances, unless the text has been replaced since.
    pub(in crate::combat) fn with_instances(&self) -> Result<Loadout, Fault> {
        let written = self.written()?;
        let named = self.session_draft.as_ref().map(DeckDraft::loadout);
        Ok(named.filter(|named| named.to_text() == self.selection).cloned().unwrap_or(written))
    }

    /// The session's deck as it was last edited, or else the run's starting one.
    fn base_draft(&mut self) -> Result<DeckDraft, Fault> {
        if let Some(draft) = &self.session_draft {
            return Ok(draft.clone());
        } else if self.content_path.is_empty() {
            return Err(Fault::new("invalid_content", "the loadout has no `content_path`".to_owned()));
        }
        Ok(self.content.get_or_insert_with(|| Content::open(&GodotFiles, &self.content_path)).deck(&self.run_id)?)
    }

    pub(super) fn draft(&mut self) -> Result<DeckDraft, Fault> {
        let loadout = self.with_instances()?;
        Ok(self.base_draft()?.with_loadout(loadout))
    }

    pub(super) fn select_starting_cards(&mut self) -> Result<(), Fault> {
        let draft = self.base_draft()?;
        self.store(draft);
        Ok(())
    }

    pub(super) fn store(&mut self, draft: DeckDraft) {
        self.stamp();
        self.selection = draft.loadout().to_text();
        if let Some(own) = &mut self.session_draft {
            *own = draft;
        }
    }
}
