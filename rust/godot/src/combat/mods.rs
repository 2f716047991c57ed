//! The pictures and translations of mods. Views name them without their content, so each content with mods is noted
//! here for as long as it lives.

use cardwright_core::package::{Files, Picture, join};
use cardwright_core::{Content, Mod, WeakContent};
use godot::classes::{ClassDb, Engine};
use godot::global::Error;
use godot::prelude::*;
use parking_lot::Mutex;

use super::content::CombatContent;
use super::fault::{Fault, READING};
use crate::convert::describe_problems;
use crate::files::GodotFiles;

/// The newest last.
static WITH_MODS: Mutex<Vec<WeakContent>> = Mutex::new(Vec::new());

pub(super) fn note(content: &Content) {
    if content.mods().iter().any(|own| own.is_loaded) {
        WITH_MODS.lock().push(content.downgrade());
    }
}

/// The newest first.
fn living() -> Vec<Content> {
    let (mut all, mut living) = (WITH_MODS.lock(), Vec::new());
    all.retain(|content| content.upgrade().map(|content| living.push(content)).is_some());
    living.reverse();
    living
}

/// What the last mod that has the text makes of it, in the locale that is set now or else in its language.
pub(super) fn translate(text: &str) -> Option<String> {
    let living = living();
    let mut mods = living
        .iter()
        .flat_map(|content| content.mods().iter().rev())
        .filter(|own| !own.translations.is_empty())
        .peekable();
    mods.peek()?;
    let locale = Engine::singleton().get_singleton("TranslationServer")?.call("get_locale", &[]).to_string();
    let locales = [&*locale, locale.split('_').next()?];
    let found = mods.find_map(|own| locales.iter().find_map(|locale| own.translations.get(*locale)?.get(text)));
    found.filter(|found| !found.is_empty()).cloned()
}

fn describe(own: &Mod) -> VarDictionary {
    let info = own.info.clone().unwrap_or_default();
    let [name, description] = [info.display_name.as_ref().or(Some(&info.package_id)), info.description.as_ref()]
        .map(|text| super::text::translate(text.map_or("", String::as_str)));
    vdict! {
        "path" => own.path.as_str(), "id" => info.package_id, "version" => info.version, "name" => name,
        "description" => description, "is_loaded" => own.is_loaded, "errors" => &describe_problems(&own.errors),
    }
}

#[godot_api(secondary)]
impl CombatContent {
    /// The paths of the folders and zips in `folder`, sorted by name, for `open()`. It is empty if there is no such folder.
    #[func]
    fn find_mods(#[opt(default = "user://mods")] folder: GString
    ) -> PackedStringArray {
        let folder = folder.to_string();
        let mut entries = GodotFiles.list(&folder).unwrap_or_default();
        entries.retain(|entry| {
            !entry.name.starts_with(['.', '_']) && (entry.is_dir || entry.name.to_lowercase().ends_with(".zip"))
        });
        entries.sort();
        entries.iter().map(|entry| GString::from(&join(&folder, &entry.name))).collect()
    }

    /// The mods that it was opened with. Each has its `path`, `id`, `version`, `name`, `description`, `is_loaded`, and the
    /// `errors` for which it is left out.
    #[func]
    fn get_mods(&self) -> Array<VarDictionary> {
        self.read(|content| Ok(content.mods().iter().map(describe).collect()))
    }

    /// The `Image` at a `mod://` path, as a view's `art` gives it. Null if no open content has that mod, or the file is
    /// no picture within the limits.
    #[func]
    fn load_mod_image(path: GString) -> Option<Gd<Resource>> {
        READING.attempt(|| {
            let refusal = |why: &str| Fault::argument(format!("`{path}` cannot be shown: {why}"));
            let found = living().iter().find_map(|content| content.mod_picture(&GodotFiles, &path.to_string()));
            let Picture { format, bytes, .. } =
                found.ok_or_else(|| refusal("that mod is not loaded"))?.map_err(|why| refusal(&why))?;
            // The small set of bindings that we build with has no `Image`.
            let mut image: Gd<Resource> = ClassDb::singleton().instantiate("Image").to();
            let outcome = image.call(&format!("load_{format}_from_buffer"), vslice![PackedByteArray::from(bytes)]);
            if outcome.try_to().ok() == Some(Error::OK) { Ok(Some(image)) } else { Err(refusal("it is damaged")) }
        })
    }
}
