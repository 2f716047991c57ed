//! Picks the form of a `{0:plural:card|cards}` by Godot's plural rules.

use std::cell::RefCell;

use cardwright_core::record::Plural;
use foldhash::HashMap;
use godot::classes::{ClassDb, Engine};
use godot::prelude::*;

/// No language has more forms.
const MAX_FORMS: usize = 6;
const MAX_CACHED_COUNTS: usize = 1024;

thread_local! {
    /// A locale, and the index of its form for each count that has been asked for.
    static FORMS: RefCell<(String, HashMap<u32, Option<usize>>)> = RefCell::default();
}

/// The content's own two forms are a plural message. Other forms are in the locale's order, and its rule picks one.
pub(super) fn pick(plural: Plural) -> String {
    let count = i32::try_from(plural.count).unwrap_or(i32::MAX);
    match plural.forms {
        [one, other] if !plural.is_translated && !one.is_empty() => {
            Engine::singleton().tr_n(*one, *other, count).to_string()
        }
        _ => form_index(plural.count).map_or(plural.in_english(), |index| plural.form(index)).to_owned(),
    }
}

fn form_index(count: u32) -> Option<usize> {
    // The small set of bindings that we build with has neither `TranslationServer` nor `Translation`.
    let locale = Engine::singleton().get_singleton("TranslationServer")?.call("get_locale", &[]).to_string();
    FORMS.with_borrow_mut(|(cached, indices)| {
        if *cached != locale || indices.len() == MAX_CACHED_COUNTS {
            (*cached, *indices) = (locale, HashMap::default());
        }
        *indices.entry(count).or_insert_with(|| ask_godot(cached, count))
    })
}

/// Godot tells the index only by translating, so this translates a message whose forms are their own indices.
fn ask_godot(locale: &str, count: u32) -> Option<usize> {
    let mut probe = ClassDb::singleton().instantiate("Translation").try_to::<Gd<RefCounted>>().ok()?;
    // Before 4.6, only a loaded PO file has plural rules.
    if !probe.has_method("get_plural_rules_override") {
        return None;
    }
    let indices: PackedStringArray = (0..MAX_FORMS).map(|index| GString::from(&index.to_string())).collect();
    probe.call("set_locale", vslice![locale]);
    probe.call("add_plural_message", vslice!["form", indices]);
    probe
        .call("get_plural_message", vslice!["form", "forms", count.min(i32::MAX.unsigned_abs())])
        .to_string()
        .parse()
        .ok()
}
