//! `TagSet`: comparing one with another.

use cardwright_tags::{TagId, TagView};
use godot::prelude::*;

use super::TagSet;
use crate::tags::result::{or_report, required};
use crate::tags::table::Listed;

#[godot_api(secondary)]
impl TagSet {
    /// Whether this set has every tag that `other` holds itself. With `exact`, it must hold each itself too.
    #[func(gd_self)]
    fn has_all(this: Gd<Self>, other: Option<Gd<TagSet>>, #[opt(default = false)] exact: bool) -> bool {
        compare(&this, other, |ours, theirs| held(theirs).all(|tag| has(ours, tag, exact)))
    }

    /// Whether this set has any tag that `other` holds itself. With `exact`, it must hold that one itself too.
    #[func(gd_self)]
    fn has_any(this: Gd<Self>, other: Option<Gd<TagSet>>, #[opt(default = false)] exact: bool) -> bool {
        compare(&this, other, |ours, theirs| held(theirs).any(|tag| has(ours, tag, exact)))
    }

    /// The tags that `other` holds itself and this set lacks, sorted: those that `has_all()` misses.
    #[func(gd_self)]
    fn get_missing(
        this: Gd<Self>,
        other: Option<Gd<TagSet>>,
        #[opt(default = false)] exact: bool,
    ) -> PackedStringArray {
        let missing: Vec<_> =
            compare(&this, other, |ours, theirs| held(theirs).filter(|tag| !has(ours, *tag, exact)).collect());
        Self::data(&this).library().names_of(missing.into_iter())
    }

    /// Whether both sets have the same counts and values, wherever those come from.
    #[func(gd_self)]
    fn is_equal(this: Gd<Self>, other: Option<Gd<TagSet>>) -> bool {
        compare(&this, other, |ours, theirs| ours == theirs)
    }
}

fn compare<R: Default>(
    this: &Gd<TagSet>,
    other: Option<Gd<TagSet>>,
    compare: impl FnOnce(&TagView, &TagView) -> R,
) -> R {
    let set = TagSet::data(this);
    let theirs = required("other", other).and_then(|other| TagSet::data(&other).copy_for(&set.library()));
    or_report(theirs.map(|theirs| compare(set.state.lock().tags.view(), &theirs)))
}

fn held(view: &TagView) -> impl Iterator<Item = TagId> {
    view.counts.mask().iter().filter(|tag| view.counts.has_exact(*tag))
}

fn has(view: &TagView, tag: TagId, exact: bool) -> bool {
    if exact { view.counts.has_exact(tag) } else { view.counts.has(tag) }
}
