//! `TagSet`: adding, granting, and saving.

use std::num::NonZeroU32;

use cardwright_tags::{TagErrorCode, TagHolder, TagId, TagLibrary, TagOrigin, TagSave};
use godot::prelude::*;

use super::TagSet;
use crate::tags::result::{Fault, TagResult, or_report, whole};
use crate::tags::table::Listed;

const MAX_SAVE_CHARS: usize = 16 << 20;

#[godot_api(secondary)]
impl TagSet {
    /// Adds `tag`, `amount` times. Only `remove()` takes it back.
    #[func(gd_self)]
    fn add(this: Gd<Self>, tag: StringName, #[opt(default = 1)] amount: i64) -> bool {
        change_tag(&this, &tag, |holder, library, tag| {
            holder.add(library, tag, whole("amount", amount, 0)?)?;
            Ok(true)
        })
    }

    /// Takes back `amount` additions of this very tag. If there were fewer, it changes nothing and returns `false`.
    #[func(gd_self)]
    fn remove(this: Gd<Self>, tag: StringName, #[opt(default = 1)] amount: i64) -> bool {
        change_tag(&this, &tag, |holder, library, tag| {
            Ok(holder.remove(library, tag, whole("amount", amount, 0)?).is_ok())
        })
    }

    /// Grants `tag` on behalf of `source`, until it is revoked or cleansed.
    #[func(gd_self)]
    fn grant(this: Gd<Self>, tag: StringName, source: StringName) -> bool {
        change_tag(&this, &tag, |holder, library, tag| {
            holder.grant(library, tag, &source.to_string(), None)?;
            Ok(true)
        })
    }

    /// Grants `tag` for `ticks` of `advance()`, unless it is revoked or cleansed sooner.
    #[func(gd_self)]
    fn grant_for(this: Gd<Self>, tag: StringName, ticks: i64, #[opt(default = "")] source: StringName) -> bool {
        change_tag(&this, &tag, |holder, library, tag| {
            holder.grant(library, tag, &source.to_string(), NonZeroU32::new(whole("ticks", ticks, 1)?))?;
            Ok(true)
        })
    }

    /// Takes back the oldest grant of this very tag by `source`, and says whether there was one.
    #[func(gd_self)]
    fn revoke(this: Gd<Self>, tag: StringName, source: StringName) -> bool {
        change_tag(&this, &tag, |holder, library, tag| Ok(holder.revoke(library, tag, &source.to_string())))
    }

    /// Takes back every grant and stops every track of `source`, and says how many there were.
    #[func(gd_self)]
    fn remove_source(this: Gd<Self>, source: StringName) -> i64 {
        or_report(Self::change(&this, |holder, library| Ok(holder.remove_source(library, &source.to_string()) as i64)))
    }

    /// Removes every tag, stops every track, and ends every cooldown and combo.
    #[func(gd_self)]
    fn clear(this: Gd<Self>) -> bool {
        or_report(Self::change(&this, |holder, library| {
            holder.clear(library);
            Ok(true)
        }))
    }

    /// Why `tag` is present. Each entry has a `kind`: `added`; `grant`, with `source` and `remaining` ticks (-1 if
    /// untimed); `track`, with `track`, `handle` and `source`; or `threshold`, with `rule`.
    #[func(gd_self)]
    fn get_origins(this: Gd<Self>, tag: StringName) -> Array<VarDictionary> {
        let set = Self::data(&this);
        let list = |tag| {
            set.inspect(|holder, library| {
                holder.origins(library, tag).into_iter().map(|origin| describe(library, origin)).collect()
            })
        };
        or_report(set.require(&tag).and_then(list))
    }

    /// Additions, grants, tracks, cooldowns and combos as JSON, by name: it survives adding and reordering tags.
    #[func(gd_self)]
    fn save_text(this: Gd<Self>) -> GString {
        let save = Self::data(&this).inspect(TagHolder::save);
        or_report(save.and_then(|save| serde_json::to_string(&save).map_err(invalid_save))).as_str().into()
    }

    /// Replaces everything with what `save_text()` gave, and signals the tags that this changes.
    #[func(gd_self)]
    fn restore(this: Gd<Self>, text: GString) -> Gd<TagResult> {
        let restore = |save: TagSave| {
            // This registers the names where they are undeclared. Where it fails, restoring fails with the place.
            let library = &Self::data(&this).library;
            _ = save.tag_names().try_for_each(|name| library.require(name).map(drop));
            Self::change(&this, |holder, library| Ok(holder.restore(library, &save)?))?;
            Ok(TagResult::success())
        };
        let save = match text.len() {
            ..=MAX_SAVE_CHARS => {
                serde_json::from_str(text.to_string().trim_start_matches('\u{feff}')).map_err(invalid_save)
            }
            _ => Err(invalid_save(format_args!("a tag save has at most {MAX_SAVE_CHARS} characters"))),
        };
        TagResult::quietly(save.and_then(restore))
    }
}

fn change_tag(
    this: &Gd<TagSet>,
    name: &StringName,
    change: impl FnOnce(&mut TagHolder, &TagLibrary, TagId) -> Result<bool, Fault>,
) -> bool {
    let tag = TagSet::data(this).require(name);
    or_report(tag.and_then(|tag| TagSet::change(this, |holder, library| change(holder, library, tag))))
}

fn invalid_save(error: impl std::fmt::Display) -> Fault {
    Fault::new(TagErrorCode::InvalidSave.as_str(), error.to_string())
}

fn describe(library: &TagLibrary, origin: TagOrigin) -> VarDictionary {
    match origin {
        TagOrigin::Grant { source, remaining } => {
            vdict! { "kind" => "grant", "source" => source, "remaining" => remaining.map_or(-1, i64::from) }
        }
        TagOrigin::Track(playback) => vdict! {
            "kind" => "track",
            "track" => library.track(playback.track).name(),
            "handle" => playback.handle.0 as i64,
            "source" => playback.source.as_str(),
        },
        TagOrigin::Threshold(rule) => vdict! { "kind" => "threshold", "rule" => library.rules().name(rule) },
        _ => vdict! { "kind" => "added" },
    }
}
