//! `CombatContent`: a compiled package, and what can be told of it without a session.

use cardwright_core::{Content, Error, ErrorCode, Problem, SharedRun, Store};
use godot::prelude::*;

use super::fault::{Fault, READING, guard};
use super::views::{CombatCard, CombatEncounterOutline, CombatEntity, CombatResource, CombatStatus, View};
use crate::convert::{describe_problems, to_dictionary};
use crate::files::GodotFiles;
use crate::tags::TagRegistry;

/// A package and its dependencies, compiled. It never changes, and any number of sessions can share it.
///
/// A method that has no answer returns null or an empty value, and `get_read_error()` says why.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub(super) struct CombatContent {
    /// The error is a panic in the compiler.
    content: Result<Content, Fault>,
    problems: Vec<Problem>,
    /// Empty for content that came from a save.
    path: String,
}

#[godot_api]
impl CombatContent {
    /// Loads the package in a folder. It never returns null: whatever is wrong is listed by `get_problems()`.
    ///
    /// `mods` are the folders or zips of packages to lay over it, in load order. A broken one is left out.
    #[func]
    fn open(path: GString, #[opt(default = &PackedStringArray::new())] mods: PackedStringArray) -> Gd<CombatContent> {
        let (path, mods): (_, Vec<_>) = (path.to_string(), mods.as_slice().iter().map(String::from).collect());
        let open = || {
            let content = Content::open_with_mods(&GodotFiles, &path, &mods);
            super::mods::note(&content);
            Ok(Self::over(content, &path))
        };
        guard(open).unwrap_or_else(|fault| {
            Gd::from_object(Self { problems: vec![fault.clone().in_file(&path)], content: Err(fault), path })
        })
    }

    /// Why this thread's last reading returned null or nothing, as `code: message`; empty if it had an answer.
    #[func]
    fn get_read_error() -> GString {
        READING.text()
    }

    /// The kinds of definition, as their files are named: `cards`, `status-effects` and so on.
    #[func]
    fn get_kinds() -> PackedStringArray {
        Content::kinds().map(GString::from).collect()
    }

    /// Whether it has no error. It may have warnings.
    #[func]
    fn is_valid(&self) -> bool {
        !self.problems.iter().any(Problem::is_error)
    }

    /// Every error and warning. Each has `severity`, `code`, `message`, `file`, `line`, `column`, `path`,
    /// `suggestion`, and all of these as `text`.
    #[func]
    fn get_problems(&self) -> Array<VarDictionary> {
        describe_problems(&self.problems)
    }

    /// The hash of what the content means, in hexadecimal. How it is laid out in files does not count.
    #[func]
    fn get_revision(&self) -> GString {
        self.read(|content| Ok(content.revision().as_str().into()))
    }

    /// The ids of one kind, sorted.
    #[func]
    fn get_ids(&self, kind: StringName) -> PackedStringArray {
        self.read(|content| Ok(content.ids(known_kind(&kind)?).into_iter().map(GString::from).collect()))
    }

    /// A definition as it was written, after any patches.
    #[func]
    fn get_definition(&self, kind: StringName, id: StringName) -> VarDictionary {
        self.read(|content| {
            let missing = || Error::new(ErrorCode::UnknownId, format!("there is no `{id}` among the {kind}"));
            Ok(to_dictionary(content.definition(known_kind(&kind)?, &id.to_string()).ok_or_else(missing)?))
        })
    }

    /// What a definition is called now, after `redirects.json`. An id that has no redirect stays as it is.
    #[func]
    fn get_current_id(&self, kind: StringName, id: StringName) -> GString {
        self.read(|content| Ok(content.current_id(known_kind(&kind)?, &id.to_string()).into()))
    }

    /// A card with its base numbers, as a reward screen or a compendium shows it.
    #[func]
    fn describe_card(&self, id: StringName) -> Option<Gd<CombatCard>> {
        self.read(|content| Ok(Some(View::of(content.describe_card(&id.to_string())?))))
    }

    /// As `describe_card()`, with these upgrades in this order. Null if the card cannot take them.
    #[func]
    fn describe_upgraded_card(&self, id: StringName, upgrades: PackedStringArray) -> Option<Gd<CombatCard>> {
        let upgrades: Vec<String> = upgrades.as_slice().iter().map(GString::to_string).collect();
        let upgrades: Vec<&str> = upgrades.iter().map(String::as_str).collect();
        self.read(|content| Ok(Some(View::of(content.describe_upgraded_card(&id.to_string(), &upgrades)?))))
    }

    /// The upgrades that list the card, or list none. Whether it can take one can depend on its others.
    #[func]
    fn get_upgrade_ids(&self, card: StringName) -> PackedStringArray {
        self.read(|content| Ok(content.upgrade_ids(&card.to_string())?.iter().map(|id| GString::from(&**id)).collect()))
    }

    /// A status with its default stacks and duration. `store` may also be `modifier` or `relic`.
    #[func]
    fn describe_status(
        &self,
        id: StringName,
        #[opt(default = "status")] store: StringName,
    ) -> Option<Gd<CombatStatus>> {
        self.read(|content| {
            let store: Store = serde_json::from_value(store.to_string().into())
                .map_err(|error| Fault::argument(format!("`store` is wrong: {error}")))?;
            Ok(Some(View::of(content.describe_status(store, &id.to_string())?)))
        })
    }

    /// An entity's name and picture.
    #[func]
    fn describe_entity(&self, id: StringName) -> Option<Gd<CombatEntity>> {
        self.read(|content| Ok(Some(View::of(content.describe_entity(&id.to_string())?))))
    }

    /// An encounter's name, picture and enemies.
    #[func]
    fn describe_encounter(&self, id: StringName) -> Option<Gd<CombatEncounterOutline>> {
        self.read(|content| Ok(Some(View::of(content.describe_encounter(&id.to_string())?))))
    }

    /// A resource's names and free-form data.
    #[func]
    fn describe_resource(&self, id: StringName) -> Option<Gd<CombatResource>> {
        self.read(|content| Ok(Some(View::of(content.describe_resource(&id.to_string())?))))
    }

    /// Reads a code from `CombatSession.get_share_code()`. It gives the `run`, `seed` and `options` for
    /// `CombatSession.start()`, and `is_exact`, which is false if the code is from another revision or other mods.
    #[func]
    fn read_share_code(&self, code: GString) -> VarDictionary {
        self.read(|content| {
            let SharedRun { run, seed, options, is_exact, .. } = content.read_share_code(&code.to_string())?;
            Ok(vdict! { "run" => run, "seed" => seed.to_string(), "options" => &to_dictionary(&options), "is_exact" => is_exact })
        })
    }

    /// Every tag that the content declares or uses. Its queries work on `CombatSession.get_tags()`.
    #[func]
    fn get_tag_registry(&self) -> Option<Gd<TagRegistry>> {
        self.read(|content| Ok(Some(TagRegistry::of_content(content.tags()?, content.tag_rules()?))))
    }

    /// The keys for a translation, sorted: the content's own texts, the phrases of its generated text, and the engine's
    /// accounts and refusals.
    #[func]
    fn get_translatable_texts(&self) -> PackedStringArray {
        self.read(|content| Ok(content.translatable_texts()?.iter().map(GString::from).collect()))
    }
}

impl CombatContent {
    pub(super) fn over(content: Content, path: &str) -> Gd<Self> {
        Gd::from_object(Self { problems: content.problems().to_vec(), content: Ok(content), path: path.to_owned() })
    }

    /// An argument's content and path.
    pub(super) fn given(content: Option<Gd<Self>>) -> Result<(Content, String), Fault> {
        let content = content.ok_or_else(|| Fault::argument("`content` is null".to_owned()))?;
        let bound = content.bind();
        Ok((bound.content.clone()?, bound.path.clone()))
    }

    pub(super) fn read<T: Default>(&self, read: impl FnOnce(&Content) -> Result<T, Fault>) -> T {
        READING.attempt(|| read(self.content.as_ref().map_err(Fault::clone)?))
    }
}

fn known_kind(kind: &StringName) -> Result<&'static str, Error> {
    Content::kind(&kind.to_string())
}
