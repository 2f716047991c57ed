//! `CombatIndex`: quick look-ups for tools.

use std::sync::Arc;

use cardwright_core::Content;
use cardwright_core::index::{CardFilter, Index, is_package};
use cardwright_core::package::{Files, manifest_schema};
use cardwright_core::scenario;
use godot::prelude::*;

use crate::combat::content::CombatContent;
use crate::combat::fault::READING;
use crate::convert::to_dictionary;
use crate::files::GodotFiles;
use crate::tags::TagRegistry;

/// What an editor looks up in content: its cards in brief, where definitions are written, and where tags are used.
///
/// `CombatWatcher.get_index()` gives one. It translates nothing. A place has `file`, `line`, `column` and `path`.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub(super) struct CombatIndex {
    index: Arc<Index>,
}

#[godot_api]
impl CombatIndex {
    /// The uses of tags in a tag file. It is empty if the file cannot be read.
    #[func]
    fn of_tag_file(path: GString) -> Option<Gd<CombatIndex>> {
        let path = path.to_string();
        let index = || Index::of_tag_file(&path, &GodotFiles.read(&path).unwrap_or_default());
        READING.attempt(|| Ok(Some(Self::over(Arc::new(index())))))
    }

    /// Whether the folder has a `package.json` that is meant for Cardwright, even a broken one, and not another tool's.
    #[func]
    fn is_package(folder: GString) -> bool {
        READING.attempt(|| Ok(is_package(&GodotFiles, &folder.to_string())))
    }

    /// The text of each JSON Schema, by its name: every kind, and `package`, `scenario` and `tag-file`. They know the
    /// named effects of the package in that folder, or else those of `standard`.
    #[func]
    fn get_schemas(#[opt(default = "")] package_folder: GString) -> VarDictionary {
        let folder = package_folder.to_string();
        let package = (!folder.is_empty()).then(|| Content::open(&GodotFiles, &folder));
        let schema = |kind| package.as_ref().map_or_else(|| Content::schema(kind), |package| package.schema_of(kind));
        let kinds = Content::kinds().filter_map(|kind| Some((kind, schema(kind)?)));
        let tag_file = schemars::schema_for!(cardwright_tags::TagFile).to_value();
        let others = [("package", manifest_schema()), ("scenario", scenario::schema()), ("tag-file", tag_file)];
        let mut texts = VarDictionary::new();
        kinds.chain(others).for_each(|(name, schema)| texts.set(name, format!("{schema:#}\n")));
        texts
    }

    /// The text of a scenario file that plays a recording again and expects what happens now. If that fails, it is
    /// empty, and `CombatContent.get_read_error()` says why.
    ///
    /// The recording has a `name`, the `package` relative to the file, the `run`, its `seed` as text, its start
    /// `options` as plain data or null, and the `commands`. For a fight from `CombatScenario.stage()`, give its
    /// `stage` too, and the content of its session.
    #[func]
    fn write_scenario(content: Option<Gd<CombatContent>>, recording: AnyDictionary) -> GString {
        READING.attempt(|| {
            Ok(super::scenario::read_recording(&recording)?.write(&CombatContent::given(content)?.0)?.as_str().into())
        })
    }

    /// A card's `id`, `name`, `cost`, `text` and `tags`; empty if there is no such card.
    #[func]
    fn get_card(&self, id: GString) -> VarDictionary {
        self.index.card(&id.to_string()).map(to_dictionary).unwrap_or_default()
    }

    /// The ids of the cards that match, by cost and then by name. Each of the `words` must be in a card's id, name,
    /// text or tags. `tag` counts descendants and types, and `cost` is as printed. An empty argument matches all.
    #[func]
    fn find_cards(&self, words: GString, tag: GString, cost: GString) -> PackedStringArray {
        let filter = CardFilter { words: &words.to_string(), tag: &tag.to_string(), cost: &cost.to_string() };
        self.index.find_cards(filter).into_iter().map(|card| GString::from(&*card.id)).collect()
    }

    /// Each printed cost that some card has, from the lowest.
    #[func]
    fn get_card_costs(&self) -> PackedStringArray {
        self.index.card_costs().into_iter().map(GString::from).collect()
    }

    /// Each tag that some card answers to, sorted.
    #[func]
    fn get_card_tags(&self) -> PackedStringArray {
        self.index.card_tags().into_iter().map(GString::from).collect()
    }

    /// The place where a definition begins; empty if there is none.
    #[func]
    fn locate(&self, kind: GString, id: GString) -> VarDictionary {
        self.index.locate(&kind.to_string(), &id.to_string()).as_ref().map(to_dictionary).unwrap_or_default()
    }

    /// What definitions say that may be a file, sorted: each text that begins with `res://` or `uid://`, each
    /// `art`, `iconPath` and `metadata.art`.
    #[func]
    fn get_named_files(&self) -> PackedStringArray {
        self.index.named_files().map(GString::from).collect()
    }

    /// The first place that names one of `get_named_files()`; empty if there is none.
    #[func]
    fn locate_named_file(&self, path: GString) -> VarDictionary {
        self.index.locate_named_file(&path.to_string()).as_ref().map(to_dictionary).unwrap_or_default()
    }

    /// Each place that names a tag of `registry` or a descendant, also by an earlier name.
    #[func]
    fn get_tag_uses(&self, registry: Option<Gd<TagRegistry>>, tag: GString) -> Array<VarDictionary> {
        let uses =
            registry.map(|registry| registry.bind().read(|registry| self.index.tag_uses(registry, &tag.to_string())));
        uses.iter().flatten().map(to_dictionary).collect()
    }
}

impl CombatIndex {
    pub(super) fn over(index: Arc<Index>) -> Gd<Self> {
        Gd::from_object(Self { index })
    }
}
