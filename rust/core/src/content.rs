//! Compiled content, with its problems.

use crate::package::Embedded;
use std::sync::Arc;

use cardwright_tags::TagRegistry;
use serde_json::Value;

use crate::definitions::{kind, kinds};
use crate::glossary::describe_fields;
use crate::package::{Files, Library, Loader};
use crate::rules::{Alteration, Rules, RunId};
use crate::view::{CardView, Description, EncounterOutline, EntityView, ResourceView, StatusView, Viewer};
use crate::{Error, ErrorCode, Mod, Name, Problem, Store};

macro_rules! embedded {
    ($id:literal: $($file:literal),* $(,)?) => {
        ($id, &[$(($file, include_str!(concat!("../../../content/", $id, "/", $file)))),*])
    };
}

const STANDARD: Embedded = embedded![
    "standard":
    "package.json",
    "calculation-pipelines.json",
    "card-zone-systems.json",
    "deck-composition-policies.json",
    "keywords.json",
    "events.json",
    "histories.json",
    "modes.json",
    "named-effects.json",
    "resources.json",
    "rules.json",
    "status-effects.json",
];

const BOARD: Embedded = embedded![
    "board":
    "package.json",
    "actions.json",
    "actor-queries.json",
    "card-zone-systems.json",
    "cards.json",
    "deck-composition-policies.json",
    "entities.json",
    "keywords.json",
    "modes.json",
    "named-effects.json",
    "resources.json",
    "rules.json",
    "status-effects.json",
];

/// A package and its dependencies, compiled. It never changes, and cloning it is cheap.
#[derive(Clone)]
pub struct Content(Arc<Compiled>);

/// Finds a [`Content`] again while anything else holds it.
#[derive(Clone)]
pub struct WeakContent(std::sync::Weak<Compiled>);

impl WeakContent {
    /// None once the content is gone.
    pub fn upgrade(&self) -> Option<Content> {
        self.0.upgrade().map(Content)
    }
}

struct Compiled {
    library: Library,
    /// One for each mode in use; none if there is an error.
    rules: Vec<(Name, Arc<Rules>)>,
    problems: Vec<Problem>,
    mods: Vec<Mod>,
}

impl Content {
    /// Loads the package in `dir`. Whatever is wrong with it is listed in [`problems`](Self::problems).
    pub fn open(files: &dyn Files, dir: &str) -> Self {
        Self::compile(Self::loader().add_folder(files, dir).finish()).tried()
    }

    /// With the problems that only starting its runs and wording its texts can show. The content of a save is past that.
    pub(crate) fn tried(mut self) -> Self {
        let mut found = crate::session::try_runs(&self);
        if let Ok(rules) = self.any_rules() {
            found.extend(crate::text::check::missing_descriptions(rules, self.library()));
        }
        if let Some(Compiled { rules, problems, .. }) = Arc::get_mut(&mut self.0).filter(|_| !found.is_empty()) {
            if found.iter().any(Problem::is_error) {
                rules.clear();
            }
            problems.append(&mut found);
            problems.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
        }
        self
    }

    pub(crate) fn with_mods(mut self, all: Vec<Mod>, mut warnings: Vec<Problem>) -> Self {
        if let Some(Compiled { problems, mods, .. }) = Arc::get_mut(&mut self.0) {
            problems.append(&mut warnings);
            *mods = all;
        }
        self
    }

    /// The mods that it was opened with, in the order given, also those that are left out.
    pub fn mods(&self) -> &[Mod] {
        &self.0.mods
    }

    /// A handle that does not keep it in memory.
    pub fn downgrade(&self) -> WeakContent {
        WeakContent(Arc::downgrade(&self.0))
    }

    pub(crate) fn loader() -> Loader {
        Loader::new(kinds(), &[STANDARD, BOARD])
    }

    pub(crate) fn compile(library: Library) -> Self {
        let (rules, problems) = crate::compile::compile(&library);
        let rules = rules.into_iter().map(|(mode, rules)| (mode, Arc::new(rules))).collect();
        Self(Arc::new(Compiled { library, rules, problems, mods: Vec::new() }))
    }

    /// Whether it has no error. It may have warnings.
    pub fn is_valid(&self) -> bool {
        !self.problems().iter().any(Problem::is_error)
    }

    /// Every error and warning, by file and line.
    pub fn problems(&self) -> &[Problem] {
        &self.0.problems
    }

    /// The hash of what the content means, in hexadecimal. How it is laid out in files does not count.
    pub fn revision(&self) -> String {
        blake3::Hash::from_bytes(self.0.library.revision()).to_string()
    }

    /// The packages that it was loaded from, each after its dependencies. Content from a save has none.
    pub fn packages(&self) -> &[crate::package::PackageInfo] {
        self.0.library.packages()
    }

    /// The kinds of definition, as their files are named.
    pub fn kinds() -> impl Iterator<Item = &'static str> {
        kinds().iter().map(|kind| kind.name)
    }

    /// The kind of this name.
    ///
    /// # Errors
    /// If there is none. The message suggests the kind that was probably meant.
    pub fn kind(name: &str) -> Result<&'static str, crate::Error> {
        Self::kinds().find(|kind| *kind == name).ok_or_else(|| {
            let names: Vec<_> = Self::kinds().collect();
            let hint = match crate::problem::suggest(name, names.iter().copied()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("there are {}", crate::problem::some_of(names)),
            };
            crate::Error::new(
                crate::ErrorCode::UnknownId,
                format!("there is no kind `{}`; {hint}", crate::problem::clip(name)),
            )
        })
    }

    /// The JSON Schema of a file of that kind, with the named effects of `standard`.
    pub fn schema(kind: &str) -> Option<Value> {
        Self::loader().add_standard().finish().schema(kind).map(describe_fields)
    }

    /// The JSON Schema of a file of that kind, with the named effects of this content.
    pub fn schema_of(&self, kind: &str) -> Option<Value> {
        self.0.library.schema(kind).map(describe_fields)
    }

    /// The ids of one kind, sorted.
    pub fn ids(&self, kind: &str) -> Vec<&str> {
        self.0.library.ids(kind).collect()
    }

    /// A definition as it was written, after any patches and with its fields in their usual spelling.
    pub fn definition(&self, kind: &str, id: &str) -> Option<&Value> {
        self.0.library.value(kind, id)
    }

    /// What a definition is called now, after the content's redirects. An id that has none stays as it is.
    pub fn current_id<'a>(&'a self, kind: &str, id: &'a str) -> &'a str {
        let Some((_, rules)) = self.0.rules.first() else { return id };
        rules.redirects.follow(kind, id, |id| self.definition(kind, id).is_some())
    }

    /// A card with its base numbers, as a reward screen or a compendium shows it.
    pub fn describe_card(&self, id: &str) -> Result<CardView, Error> {
        self.describe_upgraded_card(id, &[])
    }

    /// As [`describe_card`](Self::describe_card), with these upgrades in this order.
    pub fn describe_upgraded_card(&self, id: &str, upgrades: &[&str]) -> Result<CardView, Error> {
        let rules = &renewed(self.any_rules()?);
        let upgrades = upgrades.iter().map(|id| rules.names.upgrades.require("upgrade", id).map(Alteration::Upgrade));
        let (card, upgrades) = (rules.names.cards.require("card", id)?, upgrades.collect::<Result<Vec<_>, _>>()?);
        let variant =
            rules.alter(card, &upgrades).map_err(|reason| Error::new(ErrorCode::InvalidTransformation, &*reason))?;
        Ok(Viewer::blank_card(rules, card, variant))
    }

    /// The ids of the upgrades that list the card, or list none. Whether it can take one can depend on its others.
    pub fn upgrade_ids(&self, card: &str) -> Result<Vec<Name>, Error> {
        let rules = self.any_rules()?;
        let card = rules.names.cards.require("card", card)?;
        Ok(rules
            .upgrades
            .iter()
            .filter(|(_, upgrade)| upgrade.is_for(card))
            .map(|(_, upgrade)| upgrade.label.id.clone())
            .collect())
    }

    /// A status, modifier or relic with its default stacks and duration.
    pub fn describe_status(&self, store: Store, id: &str) -> Result<StatusView, Error> {
        let rules = self.any_rules()?;
        Ok(StatusView::of_rule(rules, rules.names.require_attachment(store, id)?))
    }

    /// The keys for a translation: the content's own texts, the phrases of its generated text, and the engine's
    /// accounts and refusals.
    pub fn translatable_texts(&self) -> Result<std::collections::BTreeSet<String>, Error> {
        self.any_rules()?;
        Ok(crate::text::keys::of_content(self, self.0.rules.iter().map(|(_, rules)| &**rules)))
    }

    /// An action's text with its base numbers, as the player's own ability.
    pub fn describe_action(&self, id: &str) -> Result<Description, Error> {
        let rules = self.any_rules()?;
        Ok(Viewer::blank_action(rules, rules.names.actions.require("action", id)?))
    }

    /// An entity's name and picture.
    pub fn describe_entity(&self, id: &str) -> Result<EntityView, Error> {
        let rules = self.any_rules()?;
        Ok(EntityView::of(rules, rules.names.entities.require("entity", id)?))
    }

    /// An encounter's name, picture and enemies.
    pub fn describe_encounter(&self, id: &str) -> Result<EncounterOutline, Error> {
        let rules = self.any_rules()?;
        Ok(EncounterOutline::of(rules, rules.names.encounters.require("encounter", id)?))
    }

    /// A resource's names and free-form data.
    pub fn describe_resource(&self, id: &str) -> Result<ResourceView, Error> {
        let rules = self.any_rules()?;
        Ok(ResourceView::of(&rules.resources[rules.names.resources.require("resource", id)?]))
    }

    /// A draft over the run's starting cards, with the policy's starting selection: for editing a deck before play.
    pub fn deck(&self, run: &str) -> Result<crate::deck::DeckDraft, Error> {
        let (ref rules, run) = self.run(run)?;
        crate::deck::DeckDraft::of_run(rules, run)
    }

    /// Every tag that the content declares or uses.
    pub fn tags(&self) -> Result<Arc<TagRegistry>, Error> {
        Ok(self.any_rules()?.names.tags.clone())
    }

    /// The content's tag rules, which belong with [`tags`](Self::tags).
    pub fn tag_rules(&self) -> Result<Arc<cardwright_tags::TagRules>, Error> {
        Ok(self.any_rules()?.tag_rules.clone())
    }

    pub(crate) fn library(&self) -> &Library {
        &self.0.library
    }

    pub(crate) fn canonical_text(&self) -> String {
        self.0.library.canonical_text()
    }

    pub(crate) fn any_rules(&self) -> Result<&Arc<Rules>, Error> {
        self.0.rules.first().map(|(_, rules)| rules).ok_or_else(|| {
            let mut errors = self.problems().iter().filter(|problem| problem.is_error());
            let message = match (errors.next(), errors.count()) {
                (None, _) => {
                    "the content has no mode to be played under; depend on `standard`, or define one".to_owned()
                }
                (Some(only), 0) => format!("the content has an error: {only}"),
                (Some(first), more) => format!("the content has {} errors, the first being: {first}", more + 1),
            };
            Error::new(ErrorCode::InvalidContent, message)
        })
    }

    /// The run, and the rules under its mode. A deck may know a run by an earlier id.
    pub(crate) fn run(&self, id: &str) -> Result<(Arc<Rules>, RunId), Error> {
        let any = self.any_rules()?;
        let run = any.names.runs.require("run", self.current_id(kind::RUNS, id))?;
        let of_mode = self.0.rules.iter().find(|(mode, _)| *mode == any.runs[run].mode);
        Ok((renewed(of_mode.map_or(any, |(_, rules)| rules)), run))
    }
}

/// The content keeps its first generation of card variants, so whatever may add to them starts from this.
fn renewed(rules: &Arc<Rules>) -> Arc<Rules> {
    rules.renewed().unwrap_or_else(|| rules.clone())
}

impl std::fmt::Debug for Content {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Content")
            .field("revision", &self.revision())
            .field("problems", &self.problems())
            .finish()
    }
}
