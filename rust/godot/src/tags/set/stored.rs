//! `TagSet`: saving as text, and being stored as a resource.

use std::sync::Arc;

use cardwright_tags::{TagErrorCode, TagHolder, TagSave, TagView};
use godot::classes::Engine;
use godot::prelude::*;
use serde_json::json;

use super::{SetData, TagSet};
use crate::tags::library::{Origin, SharedLibrary};
use crate::tags::result::{Fault, TagResult, or_report};
use crate::tags::table::Listed;

const MAX_SAVE_CHARS: usize = 16 << 20;

#[godot_api(secondary)]
impl TagSet {
    /// Additions, grants, values, tracks, cooldowns and combos as JSON, by name: it survives adding and reordering tags.
    #[func(gd_self)]
    fn save_text(this: Gd<Self>) -> GString {
        or_report(Self::data(&this).inspect(TagHolder::save).and_then(|save| write(&save))).as_str().into()
    }

    /// Replaces everything with what `save_text()` gave, and signals the tags and values that this changes.
    #[func(gd_self)]
    fn restore(this: Gd<Self>, text: GString) -> Gd<TagResult> {
        let set = Self::data(&this);
        let restored = read(&text).and_then(|save| set.restore(&save));
        set.emit_queued(&this);
        TagResult::quietly(restored.map(|()| TagResult::success()))
    }
}

impl TagSet {
    /// Follows a property's setter. It moves the set to the registry `origin`, if there is one, and loads `saved`.
    pub(super) fn load(&self, origin: Option<Origin>, saved: String) {
        let (set, mut object) = (&self.row.data, self.to_gd());
        // In the editor, the tag file may have changed since the set was made.
        let origin = origin.or_else(|| Engine::singleton().is_editor_hint().then(|| set.library().origin.clone()));
        let library = origin.map(|origin| match origin {
            Origin::Project(_) => SharedLibrary::project_default(),
            origin => SharedLibrary::declared(origin),
        });
        let is_read_only = set.state.lock().tags.holder().is_err();
        if is_read_only {
            return super::state::read_only().push();
        }
        if let Some(library) = library.filter(|library| !Arc::ptr_eq(library, &set.library())) {
            set.start_over(library);
        }
        let save = if saved.is_empty() { Ok(TagSave::default()) } else { read(&saved.as_str().into()) };
        if let Err(fault) = save.and_then(|save| set.restore(&save)) {
            _ = set.restore(&TagSave::default());
            set.state.lock().unread = Some(saved);
            let cause = set.library().problems.first().map_or(fault.message, ToString::to_string);
            Fault::new(fault.code, format!("a stored set stays empty until this is mended: {cause}")).push();
        }
        Self::data(&object).emit_queued(&object);
        object.emit_changed();
    }
}

impl SetData {
    /// What a resource file keeps of the set: nothing if it is as new.
    pub(super) fn stored(&self) -> String {
        let state = self.state.lock();
        let library = state.library.read();
        let save = state
            .tags
            .holder()
            .map_or_else(|_| TagSave::of_view(&library, state.tags.view()), |holder| holder.save(&library));
        match save == TagHolder::new(&library).save(&library) {
            true => state.unread.clone().unwrap_or_default(),
            false => write(&save).unwrap_or_default(),
        }
    }

    /// The text of a tag file that declares what the set holds, where its registry comes from no file.
    pub(super) fn declarations(&self) -> String {
        let state = self.state.lock();
        match &state.library.origin {
            Origin::Text(text) => text.clone(),
            Origin::Content => declare(state.library.read().registry(), state.tags.view()),
            _ => String::new(),
        }
    }

    fn restore(&self, save: &TagSave) -> Result<(), Fault> {
        // This registers the names where they are undeclared. Where it fails, restoring fails with the place.
        let library = self.library();
        _ = save.tag_names().try_for_each(|name| library.require(name).map(drop));
        self.change(|holder, library| Ok(holder.restore(library, save)?))?;
        self.state.lock().unread = None;
        Ok(())
    }
}

/// Every tag is declared, so that the copy can be asked what the original could, but only those in `view` need their types.
fn declare(registry: &cardwright_tags::TagRegistry, view: &TagView) -> String {
    let mut tags = serde_json::Map::from_iter(registry.names().map(|name| (name.to_owned(), json!({}))));
    for tag in view.counts.mask().iter() {
        let implied =
            registry.closure(tag).iter().filter(|implied| *implied != tag).map(|implied| registry.name(implied));
        tags[registry.name(tag)] = json!({ "includes": Vec::from_iter(implied) });
    }
    json!({ "formatVersion": 1, "tags": tags }).to_string()
}

fn write(save: &TagSave) -> Result<String, Fault> {
    serde_json::to_string(save).map_err(invalid_save)
}

fn read(text: &GString) -> Result<TagSave, Fault> {
    if text.len() > MAX_SAVE_CHARS {
        return Err(invalid_save(format_args!("a tag save has at most {MAX_SAVE_CHARS} characters")));
    }
    serde_json::from_str(text.to_string().trim_start_matches('\u{feff}')).map_err(invalid_save)
}

fn invalid_save(error: impl std::fmt::Display) -> Fault {
    Fault::new(TagErrorCode::InvalidSave.as_str(), error.to_string())
}
