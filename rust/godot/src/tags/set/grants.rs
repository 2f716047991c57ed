//! `TagSet`: adding and granting tags, and where they come from.

use std::num::NonZeroU32;

use cardwright_tags::{TagHolder, TagId, TagLibrary, TagOrigin};
use godot::prelude::*;

use super::TagSet;
use crate::tags::result::{Fault, or_report, whole};
use crate::tags::table::Listed;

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
        or_report(Self::data(&this).find(&tag).and_then(|tag| {
            let amount = whole("amount", amount, 0)?;
            take_back(&this, tag, amount == 0, |holder, library, tag| holder.remove(library, tag, amount).is_ok())
        }))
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
        let revoke =
            |holder: &mut TagHolder, library: &TagLibrary, tag| holder.revoke(library, tag, &source.to_string());
        or_report(Self::data(&this).find(&tag).and_then(|tag| take_back(&this, tag, false, revoke)))
    }

    /// Takes back every grant and stops every track of `source`, and says how many there were.
    #[func(gd_self)]
    fn remove_source(this: Gd<Self>, source: StringName) -> i64 {
        or_report(Self::change(&this, |holder, library| Ok(holder.remove_source(library, &source.to_string()) as i64)))
    }

    /// Removes every tag, stops every track, ends every cooldown and combo, and resets every value.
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
        let list = |tag: Option<TagId>| {
            set.inspect(|holder, library| {
                tag.into_iter()
                    .flat_map(|tag| holder.origins(library, tag))
                    .map(|origin| describe(library, origin))
                    .collect()
            })
        };
        or_report(set.find(&tag).and_then(list))
    }
}

pub(super) fn change_tag(
    this: &Gd<TagSet>,
    name: &StringName,
    change: impl FnOnce(&mut TagHolder, &TagLibrary, TagId) -> Result<bool, Fault>,
) -> bool {
    let tag = TagSet::data(this).require(name);
    or_report(tag.and_then(|tag| TagSet::change(this, |holder, library| change(holder, library, tag))))
}

/// A name that has not been registered is held by nobody, so there is nothing to change.
fn take_back(
    this: &Gd<TagSet>,
    tag: Option<TagId>,
    if_unknown: bool,
    take: impl FnOnce(&mut TagHolder, &TagLibrary, TagId) -> bool,
) -> Result<bool, Fault> {
    match tag {
        Some(tag) => TagSet::change(this, |holder, library| Ok(take(holder, library, tag))),
        None => TagSet::data(this).inspect(|_, _| if_unknown),
    }
}

pub(in crate::tags) fn describe(library: &TagLibrary, origin: TagOrigin) -> VarDictionary {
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
