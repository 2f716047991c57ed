//! `TagSet`: the numbers on tags.

use cardwright_tags::Magnitude;
use godot::prelude::*;

use super::TagSet;
use super::grants::change_tag;
use crate::tags::result::or_report;
use crate::tags::table::Listed;

#[godot_api(secondary)]
impl TagSet {
    /// The number on this very tag, with what running tracks add. It is 0, or the tag file's `default`, until it is set.
    #[func(gd_self)]
    fn get_value(this: Gd<Self>, tag: StringName) -> f64 {
        or_report(Self::peek(&this, |set| set.ask(&tag, |view, tag| view.values.get(tag).get())))
    }

    /// The number on `tag` without what running tracks add: the one that `set_value()` sets.
    #[func(gd_self)]
    fn get_base_value(this: Gd<Self>, tag: StringName) -> f64 {
        let set = Self::data(&this);
        let read = |tag: Option<_>| set.inspect(|holder, library| tag.map(|tag| holder.base_value(library, tag).get()));
        or_report(set.find(&tag).and_then(read)).unwrap_or_default()
    }

    /// Every number that is not 0, by tag.
    #[func(gd_self)]
    fn get_values(this: Gd<Self>) -> VarDictionary {
        let (set, mut values) = (Self::data(&this), VarDictionary::new());
        let state = set.state.lock();
        let library = state.library.read();
        state.tags.view().values.iter().for_each(|(tag, value)| values.set(library.registry().name(tag), value.get()));
        values
    }

    /// Sets the base value of `tag`, as far as its `min` and `max` allow. This does not make the tag present.
    #[func(gd_self)]
    fn set_value(this: Gd<Self>, tag: StringName, value: f64) -> bool {
        change_tag(&this, &tag, |holder, library, tag| {
            holder.set_value(library, tag, Magnitude::new(value))?;
            Ok(true)
        })
    }

    /// Adds to the base value of `tag`, as far as its `min` and `max` allow. Decimals add up as they do on paper.
    #[func(gd_self)]
    fn add_value(this: Gd<Self>, tag: StringName, amount: f64) -> bool {
        change_tag(&this, &tag, |holder, library, tag| {
            holder.add_value(library, tag, Magnitude::new(amount))?;
            Ok(true)
        })
    }
}
