//! `CombatFiles`: a package as it is written, for editors.

use std::sync::Arc;

use cardwright_core::Content;
use cardwright_core::edit::{Direction, Edit, PackageEditor, Summary, WrittenValue, is_content_sheet};
use cardwright_core::json::Step;
use godot::builtin::AnyArray;
use godot::prelude::*;
use parking_lot::Mutex;
use serde_json::Value;

use super::disk::Disk;
use super::edit::CombatEdit;
use crate::combat::content::CombatContent;
use crate::combat::fault::{Fault, READING, guard};
use crate::convert::{to_dictionary, to_json};
use crate::settings;

/// How many of a sheet's problems an error lists.
const MAX_LISTED: usize = 10;

/// What a `CombatFiles` shares with its edits.
pub(super) struct OpenPackage {
    disk: Disk,
    state: Mutex<State>,
}

struct State {
    editor: PackageEditor,
    content: Option<Content>,
    /// Writing an edit came upon changes from outside, which the next `refresh()` must tell of.
    has_news: bool,
}

impl OpenPackage {
    pub(super) fn write(&self, edit: &Edit, direction: Direction) -> Result<(), String> {
        let mut state = self.state.lock();
        let written = edit.write(direction, |file| self.disk.native(file));
        let is_ours = |changed: &String| written.is_ok() && edit.files().any(|file| file == changed);
        state.has_news |= !state.editor.refresh(&self.disk).iter().all(is_ours);
        written
    }
}

pub(super) fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    guard(|| Ok(work())).unwrap_or_else(|fault| Err(fault.message))
}

/// The definitions of a package as they are written, and changes to them that keep comments, order and layout.
///
/// It works while the content has errors. A method that changes something only plans a `CombatEdit`. A path is an array
/// of the keys and indices that lead to a value, such as `["effects", 0, "damage"]`; an empty one is the whole definition.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
struct CombatFiles {
    package: Arc<OpenPackage>,
}

#[godot_api]
impl CombatFiles {
    /// Reads the package in a folder from disk. If there is none it returns null, and `CombatContent.get_read_error()`
    /// says why.
    #[func]
    fn open(path: GString) -> Option<Gd<CombatFiles>> {
        READING.attempt(|| {
            let disk = Disk::new(settings::globalize, Default::default());
            let editor =
                PackageEditor::open(&disk, &path.to_string()).map_err(|why| Fault::new("missing_package", why))?;
            let state = Mutex::new(State { editor, content: None, has_news: false });
            Ok(Some(Gd::from_object(Self { package: Arc::new(OpenPackage { disk, state }) })))
        })
    }

    /// The kinds of definition, as their files are named.
    #[func]
    fn get_kinds() -> PackedStringArray {
        Content::kinds().map(GString::from).collect()
    }

    /// Whether a file is a sheet of definitions: a package reads it, or all its columns are fields of one kind.
    #[func]
    fn is_sheet(path: GString) -> bool {
        READING.attempt(|| Ok(is_content_sheet(&Disk::new(settings::globalize, Default::default()), &path.to_string())))
    }

    /// Whether this build of the extension may be called from other threads, as for the import of a large sheet.
    #[func]
    fn allows_threads() -> bool {
        cfg!(feature = "threads")
    }

    /// Reads the files again, and says whether anything but its own edits has changed them.
    #[func]
    fn refresh(&self) -> bool {
        READING.attempt(|| {
            let mut state = self.package.state.lock();
            let changed = state.editor.refresh(&self.package.disk);
            Ok(std::mem::take(&mut state.has_news) || !changed.is_empty())
        })
    }

    /// Gives it the package as it last compiled, against which formulas are checked.
    #[func]
    fn use_content(&self, content: Option<Gd<CombatContent>>) {
        self.package.state.lock().content = CombatContent::given(content).ok().map(|(content, _)| content);
    }

    /// The ids of a kind, sorted, with those of dependencies. Each of the `words` must be in a definition's id or text.
    #[func]
    fn get_ids(&self, kind: String, #[opt(default = "")] words: GString) -> PackedStringArray {
        self.look(|editor| Ok(editor.list(&kind, &words.to_string()).iter().map(|one| GString::from(one.id)).collect()))
    }

    /// How many definitions of a kind there are.
    #[func]
    fn get_count(&self, kind: String) -> i64 {
        self.look(|editor| Ok(editor.list(&kind, "").len() as i64))
    }

    /// As `get_ids()`, in packed arrays of one length: `ids`, `names`, `arts`, `files` and `is_own`.
    #[func]
    fn list(&self, kind: String, #[opt(default = "")] words: GString) -> VarDictionary {
        self.look(|editor| {
            let all = editor.list(&kind, &words.to_string());
            let texts = |text: for<'a> fn(&Summary<'a>) -> &'a str| {
                PackedStringArray::from_iter(all.iter().map(|one| text(one).into()))
            };
            Ok(vdict! {
                "ids" => &texts(|one| one.id),
                "names" => &texts(|one| one.name),
                "arts" => &texts(|one| one.art),
                "files" => &texts(|one| one.file),
                "is_own" => &PackedByteArray::from_iter(all.iter().map(|one| u8::from(one.is_own))),
            })
        })
    }

    /// A definition's `value` as it is written, with its `id`, `name`, `art`, `file`, `line`, `is_own` and
    /// `is_in_sheet`. It is empty if there is no such definition.
    #[func]
    fn read(&self, kind: String, id: String) -> VarDictionary {
        self.look(|editor| Ok(editor.read(&kind, &id).as_ref().map(to_dictionary).unwrap_or_default()))
    }

    /// The JSON Schema of one definition. `x-holds` says what a text is: an id of the kind that it names, a `formula`,
    /// `art` or `text`. `x-order` lists an object's fields, of which the first `x-common` are required or common.
    #[func]
    fn get_schema(&self, kind: String) -> VarDictionary {
        self.look(|editor| Ok(to_dictionary(&editor.schema(&kind)?)))
    }

    /// Why `id` cannot be given to a new definition; empty if it can.
    #[func]
    fn check_id(&self, kind: String, id: String) -> String {
        guarded(|| self.package.state.lock().editor.check_id(&kind, &id)).err().unwrap_or_default()
    }

    /// Each place that refers to a definition: its `file`, `line`, `column` and `path`, and the `kind` and `id` of the
    /// definition that it lies in. Those two are empty in a test.
    #[func]
    fn get_uses(&self, kind: String, id: String) -> Array<VarDictionary> {
        self.look(|editor| Ok(editor.uses(&kind, &id).iter().map(to_dictionary).collect()))
    }

    /// What would be wrong with a formula at `path`; empty if nothing, or before `use_content()`.
    #[func]
    fn check_formula(&self, kind: String, id: String, path: AnyArray, text: String) -> String {
        let check = || {
            let (path, state) = (to_json(&path.to_variant())?, self.package.state.lock());
            let Some(content) = &state.content else { return Ok(()) };
            state.editor.check_formula(content, &kind, &id, &steps(&path)?, &text)
        };
        guarded(check).err().unwrap_or_default()
    }

    /// The `words` that complete the name before the caret. Each replaces the text from `start` to the caret.
    #[func]
    fn complete_formula(&self, kind: String, id: String, path: AnyArray, text: String, caret: i64) -> VarDictionary {
        READING.attempt(|| {
            let typed: String = text.chars().take(usize::try_from(caret).unwrap_or_default()).collect();
            let (path, state) = (to_json(&path.to_variant()).map_err(Fault::argument)?, self.package.state.lock());
            let path = steps(&path).map_err(Fault::argument)?;
            let found = state.editor.complete_formula(state.content.as_ref(), &kind, &id, &path, &typed);
            let words: PackedStringArray = found.words.iter().map(GString::from).collect();
            Ok(vdict! { "start" => typed[..found.start].chars().count() as i64, "words" => &words })
        })
    }

    /// Sets the value at `path`, making any lists and objects on the way.
    #[func]
    fn set_value(&self, kind: String, id: String, path: AnyArray, value: Variant) -> Gd<CombatEdit> {
        self.plan_at(&path, |editor, path| editor.set_value(&kind, &id, path, &written(&value)?))
    }

    /// Adds an element to a list. `path` ends in the index that it gets.
    #[func]
    fn insert_value(&self, kind: String, id: String, path: AnyArray, value: Variant) -> Gd<CombatEdit> {
        self.plan_at(&path, |editor, path| editor.insert_value(&kind, &id, path, &written(&value)?))
    }

    /// Moves the element at `path` within its list, with its comments.
    #[func]
    fn move_value(&self, kind: String, id: String, path: AnyArray, to_index: i64) -> Gd<CombatEdit> {
        self.plan_at(&path, |editor, path| {
            editor.move_value(&kind, &id, path, to_index.try_into().unwrap_or(usize::MAX))
        })
    }

    /// Removes the value at `path`, if there is one.
    #[func]
    fn remove_value(&self, kind: String, id: String, path: AnyArray) -> Gd<CombatEdit> {
        self.plan_at(&path, |editor, path| editor.remove_value(&kind, &id, path))
    }

    /// Gives the member at `path` another key, in the same place.
    #[func]
    fn rename_key(&self, kind: String, id: String, path: AnyArray, new_key: String) -> Gd<CombatEdit> {
        self.plan_at(&path, |editor, path| editor.rename_key(&kind, &id, path, &new_key))
    }

    /// Adds a definition to the kind's file, which is made if there is none.
    #[func]
    fn create(&self, kind: String, id: String, value: Variant) -> Gd<CombatEdit> {
        self.plan(|editor| editor.create(&kind, &id, &written(&value)?))
    }

    /// Adds a copy of a definition, which may be a dependency's.
    #[func]
    fn duplicate(&self, kind: String, id: String, new_id: String) -> Gd<CombatEdit> {
        self.plan(|editor| editor.duplicate(&kind, &id, &new_id))
    }

    /// Copies a dependency's definition into this package, where it replaces the original and can be changed.
    #[func(rename = override)]
    fn take_over(&self, kind: String, id: String) -> Gd<CombatEdit> {
        self.plan(|editor| editor.take_over(&kind, &id))
    }

    /// Deletes a definition, and the redirects that lead to it.
    #[func]
    fn delete(&self, kind: String, id: String) -> Gd<CombatEdit> {
        self.plan(|editor| editor.delete(&kind, &id))
    }

    /// Gives a definition another id wherever the package and its tests use it, and leaves a redirect for saves.
    #[func]
    fn rename(&self, kind: String, id: String, new_id: String) -> Gd<CombatEdit> {
        self.plan(|editor| editor.rename(&kind, &id, &new_id))
    }

    /// Writes the package's own definitions of a kind to a `.csv` or `.tsv` file.
    #[func]
    fn export_sheet(&self, kind: String, sheet_path: String) -> Gd<CombatEdit> {
        self.plan(|editor| editor.export_sheet(&self.package.disk, &kind, &sheet_path))
    }

    /// Writes a sheet's cells into the definitions. Fields without a column and definitions without a row stay.
    #[func]
    fn import_sheet(&self, kind: String, sheet_path: String) -> Gd<CombatEdit> {
        self.plan(|editor| {
            editor.import_sheet(&self.package.disk, &kind, &sheet_path).map_err(|problems| {
                let more = problems.len().checked_sub(MAX_LISTED + 1).map(|more| format!("And {} more.", more + 1));
                Vec::from_iter(problems.iter().take(MAX_LISTED).map(ToString::to_string).chain(more)).join("\n")
            })
        })
    }
}

impl CombatFiles {
    fn look<T: Default>(&self, look: impl FnOnce(&PackageEditor) -> Result<T, String>) -> T {
        READING.attempt(|| look(&self.package.state.lock().editor).map_err(Fault::argument))
    }

    fn plan(&self, plan: impl FnOnce(&PackageEditor) -> Result<Edit, String>) -> Gd<CombatEdit> {
        CombatEdit::over(self.package.clone(), guarded(|| plan(&self.package.state.lock().editor)))
    }

    fn plan_at(
        &self,
        path: &AnyArray,
        plan: impl FnOnce(&PackageEditor, &[Step]) -> Result<Edit, String>,
    ) -> Gd<CombatEdit> {
        self.plan(|editor| plan(editor, &steps(&to_json(&path.to_variant())?)?))
    }
}

fn steps(path: &Value) -> Result<Vec<Step<'_>>, String> {
    let steps = path.as_array().into_iter().flatten().map(|step| {
        let index = || Some(Step::Index(step.as_u64()?.try_into().ok()?));
        step.as_str().map(Step::Field).or_else(index).ok_or_else(|| format!("a path has keys and indices, not {step}"))
    });
    steps.collect()
}

fn written(value: &Variant) -> Result<WrittenValue, String> {
    let json = to_json(value).map_err(|why| format!("the value cannot be written, since {why}"))?;
    WrittenValue::parse(&in_order(value, &json))
}

/// The text of `json`, which was made from `value` and has lost the order of its dictionaries.
fn in_order(value: &Variant, json: &Value) -> String {
    if let Ok(fields) = value.try_to::<AnyDictionary>() {
        let members = fields.iter_shared().map(|(key, value)| {
            let key = key.stringify().to_string();
            format!("{}:{}", Value::from(&*key), in_order(&value, &json[&key]))
        });
        format!("{{{}}}", Vec::from_iter(members).join(","))
    } else if let Ok(elements) = value.try_to::<AnyArray>() {
        let elements = elements.iter_shared().enumerate().map(|(index, element)| in_order(&element, &json[index]));
        format!("[{}]", Vec::from_iter(elements).join(","))
    } else {
        json.to_string()
    }
}
