//! What a `DeckLoadout` holds, and the core's draft that it stands for.

use cardwright_core::deck::{Collection, DeckDraft, Loadout};
use cardwright_core::{Content, Session};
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
    pub(super) owner: Owner,
    /// Opened at the first need, so that loading the resource reads no other file.
    pub(super) content: Option<Content>,
}

/// Whose cards a loadout is checked against.
#[derive(Clone, Default)]
pub(super) enum Owner {
    /// The run's starting cards.
    #[default]
    Run,
    /// A session's, with the instance behind each entry.
    Session(DeckDraft),
    /// A session's, as the text of a [`Collection`].
    Saved(String),
    /// A session's, from a file that does not list them.
    Unlisted,
}

impl Fields {
    /// Gives a blank loadout this release's version.
    pub(super) fn stamp(&mut self) {
        self.format_version = self.format_version.max(FORMAT_VERSION);
    }

    /// Forgets the content and the session, which another path or run no longer stands for.
    pub(super) fn untie(&mut self) {
        (self.content, self.owner) = (None, Owner::Run);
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
        Loadout::from_text(&self.selection).map_err(damaged)
    }

    /// The loadout with all that is known of which copy each entry stands for.
    pub(in crate::combat) fn with_copies(&self) -> Result<Loadout, Fault> {
        let written = self.written()?;
        Ok(match &self.owner {
            Owner::Session(draft) if draft.loadout().to_text() == self.selection => draft.loadout().clone(),
            Owner::Session(draft) => draft.collection().mark(written),
            Owner::Saved(text) => Collection::from_text(text).map_err(damaged)?.mark(written),
            Owner::Run | Owner::Unlisted => written,
        })
    }

    pub(super) fn owned_cards(&self) -> String {
        match &self.owner {
            Owner::Session(draft) => draft.collection().to_text(),
            Owner::Saved(text) => text.clone(),
            Owner::Run | Owner::Unlisted => String::new(),
        }
    }

    /// False for one that a script has made without a path, and for the saved loadout of a restored session.
    pub(super) fn has_content(&self) -> bool {
        self.content.is_some() || !self.content_path.is_empty() || matches!(self.owner, Owner::Session(_))
    }

    /// The run's starting deck.
    fn starting_draft(&mut self) -> Result<DeckDraft, Fault> {
        if self.content.is_none() && self.content_path.is_empty() {
            return Err(Fault::new("invalid_content", "the loadout has no `content_path`".to_owned()));
        }
        Ok(self.content.get_or_insert_with(|| Content::open(&GodotFiles, &self.content_path)).deck(&self.run_id)?)
    }

    pub(super) fn draft(&mut self) -> Result<DeckDraft, Fault> {
        let loadout = self.with_copies()?;
        if let Owner::Session(draft) = &self.owner {
            return Ok(draft.clone().with_loadout(loadout));
        }
        let draft = self.starting_draft()?.with_loadout(loadout);
        Ok(match &self.owner {
            Owner::Saved(text) => draft.owning(&Collection::from_text(text).map_err(damaged)?),
            Owner::Unlisted => draft.owning_its_cards(),
            Owner::Run | Owner::Session(_) => draft,
        })
    }

    /// Refuses one that reports a problem, even if the cards that a session owns by now would mend it. It is judged
    /// by that session's content and run, so that no package is compiled for this.
    pub(in crate::combat) fn check_for(mut self, session: &Session) -> Result<(), Fault> {
        if !self.has_content() {
            return Ok(());
        }
        (self.content, self.run_id) = (Some(session.content().clone()), session.run_view().id.to_string());
        Ok(self.draft()?.check()?)
    }

    pub(super) fn select_starting_cards(&mut self) -> Result<(), Fault> {
        let draft = self.starting_draft()?;
        self.owner = Owner::Run;
        self.store(draft);
        Ok(())
    }

    pub(super) fn store(&mut self, draft: DeckDraft) {
        self.stamp();
        self.selection = draft.loadout().to_text();
        match &mut self.owner {
            Owner::Session(kept) => *kept = draft,
            Owner::Saved(text) => {
                *text = draft.collection().keeping(Collection::from_text(text).unwrap_or_default()).to_text()
            }
            Owner::Unlisted => self.owner = Owner::Saved(draft.collection().to_text()),
            Owner::Run => {}
        }
    }
}

fn damaged(message: String) -> Fault {
    Fault::new("damaged_loadout", message)
}
