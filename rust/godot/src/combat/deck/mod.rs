//! `DeckLoadout`: making one, and its stored properties.

mod cache;
mod cards;
mod fields;
mod tools;

use std::sync::Arc;

use cardwright_core::deck::{DeckDraft, Loadout};
use godot::prelude::*;
use parking_lot::Mutex;

use self::cache::CachedFields;
use self::fields::{DeckOwnership, Fields, Owner};
use super::fault::{Fault, READING};
use super::result::CombatResult;

/// Which of the player's cards go in which group of the deck. It refers to owned cards, and never creates one.
///
/// By itself it is checked against the run's starting cards; from `CombatSession.get_loadout()`, against the cards
/// owned then, also once it is saved and loaded. A refused edit changes nothing, and any other emits `changed`. Entries that the content no longer has
/// are kept, and listed by `get_problems()`. Sessions only ever read a loadout.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub(super) struct DeckLoadout {
    /// The version of the stored format. A later one than this release knows is reported as a problem.
    #[var(get, set, usage_flags = [STORAGE])]
    format_version: PhantomVar<i64>,
    /// The package's folder.
    #[export(dir)]
    #[var(get, set)]
    content_path: PhantomVar<GString>,
    /// The run whose deck policy and starting cards apply.
    #[export]
    #[var(get, set)]
    run_id: PhantomVar<StringName>,
    /// `[group]` or `[group: module]` begins a group, and each other line is one copy of a card.
    #[export(multiline)]
    #[var(get, set)]
    selection: PhantomVar<GString>,
    /// Empty unless it came from a session: each copy that was owned, with its upgrades. Clear it to have the loadout
    /// checked against the run's starting cards.
    #[var(get, set, usage_flags = [STORAGE])]
    owned_cards: PhantomVar<GString>,
    /// Null unless it came from a session. It is there for `duplicate()`.
    #[var(get, set, usage_flags = [STORAGE])]
    ownership: PhantomVar<Option<Gd<DeckOwnership>>>,
    state: Mutex<CachedFields>,
    base: Base<Resource>,
}

#[godot_api]
impl DeckLoadout {
    /// A run's starting loadout, or null.
    #[func]
    fn create(content_path: GString, run_id: StringName) -> Option<Gd<DeckLoadout>> {
        READING.attempt(|| {
            let mut fields =
                Fields { content_path: content_path.into(), run_id: run_id.to_string(), ..Fields::default() };
            fields.select_starting_cards()?;
            Ok(Some(Self::over(fields)))
        })
    }

    /// Why this thread's last reading returned null or nothing, as `code: message`; empty if it had an answer.
    #[func]
    fn get_read_error() -> GString {
        READING.text()
    }

    /// The deck as one word that players can paste. It names cards by id, so it outlives changes to the content.
    #[func]
    fn get_code(&self) -> GString {
        READING.attempt(|| Ok(self.fields().written()?.to_code().as_str().into()))
    }

    /// Replaces the selection with that of a pasted code. `get_problems()` then says whether the deck is legal.
    #[func(gd_self)]
    fn set_code(this: Gd<Self>, code: GString) -> Gd<CombatResult> {
        Self::change(&this, |fields| {
            fields.check_version()?;
            let selection = Loadout::from_code(&code.to_string())?.to_text();
            fields.stamp();
            Ok(std::mem::replace(&mut fields.selection, selection) != fields.selection)
        })
    }

    /// Reads the content again, after its files have been edited. A session's loadout keeps the session's content.
    #[func(gd_self)]
    fn reload_content(this: Gd<Self>) {
        this.bind().state.lock().content = None;
        Self::announce(&this);
    }

    #[func]
    fn get_format_version(&self) -> i64 {
        self.state.lock().format_version
    }

    #[func]
    fn set_format_version(&self, version: i64) {
        self.state.lock().format_version = version;
    }

    #[func]
    fn get_content_path(&self) -> GString {
        self.state.lock().content_path.as_str().into()
    }

    #[func]
    fn set_content_path(&self, path: GString) {
        self.assign(path.into(), |fields| &mut fields.content_path, Fields::untie);
    }

    #[func]
    fn get_run_id(&self) -> StringName {
        self.state.lock().run_id.as_str().into()
    }

    #[func]
    fn set_run_id(&self, id: StringName) {
        self.assign(id.to_string(), |fields| &mut fields.run_id, Fields::untie);
    }

    #[func]
    fn get_selection(&self) -> GString {
        self.state.lock().selection.as_str().into()
    }

    #[func]
    fn set_selection(&self, text: GString) {
        self.assign(text.into(), |fields| &mut fields.selection, |_| {});
    }

    #[func]
    fn get_owned_cards(&self) -> GString {
        self.state.lock().owned_cards().as_str().into()
    }

    #[func]
    fn set_owned_cards(&self, text: GString) {
        let mut fields = self.state.lock();
        if text.is_empty() && matches!(fields.owner, Owner::Run) {
            return;
        }
        fields.owner = if text.is_empty() { Owner::Run } else { Owner::Saved(text.into()) };
        drop(fields);
        self.announce_later();
    }

    #[func]
    fn get_ownership(&self) -> Option<Gd<DeckOwnership>> {
        let draft = match &self.state.lock().owner {
            Owner::Session(draft) => Some(draft.clone()),
            Owner::Unlisted => None,
            Owner::Run | Owner::Saved(_) => return None,
        };
        Some(Gd::from_object(DeckOwnership { draft }))
    }

    #[func]
    fn set_ownership(&self, ownership: Option<Gd<DeckOwnership>>) {
        let owner = &mut self.state.lock().owner;
        match ownership.map(|ownership| ownership.bind().draft.clone()) {
            Some(Some(draft)) => *owner = Owner::Session(draft),
            // It comes back empty from a file, after any `owned_cards`.
            _ if matches!(owner, Owner::Saved(_)) => {}
            Some(None) => *owner = Owner::Unlisted,
            None => *owner = Owner::Run,
        }
    }
}

impl DeckLoadout {
    pub(super) fn of_session(content_path: &str, run_id: &str, draft: DeckDraft) -> Gd<Self> {
        let (content_path, run_id) = (content_path.to_owned(), run_id.to_owned());
        let mut fields = Fields { content_path, run_id, owner: Owner::Session(draft.clone()), ..Fields::default() };
        fields.store(draft);
        Self::over(fields)
    }

    pub(super) fn fields(&self) -> Fields {
        self.state.lock().clone()
    }

    fn draft(&self) -> Result<Arc<DeckDraft>, Fault> {
        self.state.lock().shared_draft()
    }

    /// Emits `changed` if `change` says that it changed anything. `this` keeps it alive if a handler drops it.
    fn change(this: &Gd<Self>, change: impl FnOnce(&mut Fields) -> Result<bool, Fault>) -> Gd<CombatResult> {
        CombatResult::of_work(|| {
            let is_changed = change(&mut this.bind().state.lock())?;
            if is_changed {
                Self::announce(this);
            }
            Ok(())
        })
    }

    fn over(fields: Fields) -> Gd<Self> {
        let loadout = Self::new_gd();
        **loadout.bind().state.lock() = fields;
        loadout
    }

    fn assign(&self, value: String, field: fn(&mut Fields) -> &mut String, if_new: fn(&mut Fields)) {
        let mut fields = self.state.lock();
        if *field(&mut fields) == value {
            return;
        }
        *field(&mut fields) = value;
        fields.stamp();
        if_new(&mut fields);
        drop(fields);
        self.announce_later();
    }

    /// Emits `changed` in a deferred call. Setters need this: gdext keeps their object bound, and a handler that
    /// dropped it meanwhile would abort Godot.
    fn announce_later(&self) {
        let mut object = self.to_gd().upcast::<Object>();
        if object.has_connections("changed") {
            object.call_deferred("emit_changed", &[]);
        }
    }

    /// Emits `changed`. The caller must hold no lock and no bind, since a handler may call back.
    fn announce(this: &Gd<Self>) {
        this.clone().upcast::<Resource>().emit_changed();
    }
}
