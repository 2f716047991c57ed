//! `TagSet`: actions, effects and time.

use cardwright_tags::{TagHandle, TagHolder, TagLibrary, TagPlayback, TagRuleId, TagSource, TagTimers, TagTrackId};
use godot::prelude::*;

use super::{TagSet, Tags};
use crate::tags::result::{Fault, TagResult, or_report, whole};
use crate::tags::table::Listed;

#[godot_api(secondary)]
impl TagSet {
    /// Lets `ticks` pass for tracks, timed grants, cooldowns and combos. A large step emits the same signals as many
    /// small ones, once the whole step is done.
    #[func(gd_self)]
    fn advance(this: Gd<Self>, #[opt(default = 1)] ticks: i64) -> bool {
        or_report(Self::change(&this, |holder, library| {
            holder.advance(library, whole("ticks", ticks, 0)?);
            Ok(true)
        }))
    }

    /// Whether the rules let this set start the action `track`, against `target` unless that is null.
    #[func(gd_self)]
    fn check_action(this: Gd<Self>, track: StringName, target: Option<Gd<TagSet>>) -> Gd<TagResult> {
        with_track(&this, &track, target, |track, target| {
            Self::data(&this).inspect(|holder, library| {
                TagResult::of_rules(library, holder.check_action(library, track, target).map(|()| None))
            })
        })
    }

    /// Starts the action `track` if the rules allow it, after ending the actions that it interrupts.
    #[func(gd_self)]
    fn start_action(
        this: Gd<Self>,
        track: StringName,
        target: Option<Gd<TagSet>>,
        #[opt(default = "")] source: StringName,
    ) -> Gd<TagResult> {
        with_track(&this, &track, target, |track, target| {
            Self::change(&this, |holder, library| {
                let started = holder.start_action(library, track, target, &source.to_string());
                Ok(TagResult::of_rules(library, started.map(Some)))
            })
        })
    }

    /// Whether the effect `track` would land on this set, from `attacker` unless that is null.
    #[func(gd_self)]
    fn check_effect(this: Gd<Self>, track: StringName, attacker: Option<Gd<TagSet>>) -> Gd<TagResult> {
        with_track(&this, &track, attacker, |track, attacker| {
            Self::data(&this).inspect(|holder, library| {
                TagResult::of_rules(library, holder.check_effect(library, track, attacker).map(|()| None))
            })
        })
    }

    /// Lands the effect `track` unless this set is immune, after ending what it interrupts, cleanses or replaces.
    #[func(gd_self)]
    fn apply_effect(
        this: Gd<Self>,
        track: StringName,
        attacker: Option<Gd<TagSet>>,
        #[opt(default = "")] source: StringName,
    ) -> Gd<TagResult> {
        with_track(&this, &track, attacker, |track, attacker| {
            Self::change(&this, |holder, library| {
                let landed = holder.apply_effect(library, track, attacker, &source.to_string());
                Ok(TagResult::of_rules(library, landed.map(Some)))
            })
        })
    }

    /// Ends the running track with this handle, and says whether it was running.
    #[func(gd_self)]
    fn stop(this: Gd<Self>, handle: i64) -> bool {
        or_report(Self::change(&this, |holder, library| Ok(holder.stop(library, TagHandle(handle as u64)))))
    }

    /// The running tracks, oldest first. Each has `handle`, `track`, `source`, `is_action`, `phase`, `elapsed` and
    /// `duration` (-1 if it lasts until stopped).
    #[func(gd_self)]
    fn get_playing(this: Gd<Self>) -> Array<VarDictionary> {
        let list = |holder: &TagHolder, library: &TagLibrary| {
            holder.playing().iter().map(|playback| describe(library, playback)).collect()
        };
        or_report(Self::data(&this).inspect(list))
    }

    /// Ticks until the cooldown of `rule` is over.
    #[func(gd_self)]
    fn get_cooldown(this: Gd<Self>, rule: StringName) -> i64 {
        read_timer(&this, &rule, TagTimers::cooldown)
    }

    /// The step of the combo of `rule` that may come next, counted from 0.
    #[func(gd_self)]
    fn get_combo_step(this: Gd<Self>, rule: StringName) -> i64 {
        read_timer(&this, &rule, TagTimers::combo_step)
    }
}

fn with_track(
    this: &Gd<TagSet>,
    track: &StringName,
    other: Option<Gd<TagSet>>,
    answer: impl FnOnce(TagTrackId, Option<&dyn TagSource>) -> Result<TagResult, Fault>,
) -> Gd<TagResult> {
    let library = &TagSet::data(this).library;
    let other = other.map(|other| TagSet::data(&other).copy_for(library)).transpose();
    TagResult::reporting(other.and_then(|other: Option<Tags>| {
        let track = library.read().track_id(&track.to_string())?;
        answer(track, other.as_ref().map(|tags| tags as _))
    }))
}

fn read_timer(this: &Gd<TagSet>, rule: &StringName, read: fn(&TagTimers, TagRuleId) -> u32) -> i64 {
    let rule = rule.to_string();
    let value = TagSet::data(this).inspect(|holder, library| Ok(read(holder.timers(), library.rule_id(&rule)?)));
    or_report(value.flatten()).into()
}

fn describe(library: &TagLibrary, playback: &TagPlayback) -> VarDictionary {
    let track = library.track(playback.track);
    vdict! {
        "handle" => playback.handle.0 as i64,
        "track" => track.name(),
        "source" => playback.source.as_str(),
        "is_action" => playback.is_action(),
        "phase" => track.phase_at(playback.elapsed).unwrap_or_default(),
        "elapsed" => playback.elapsed,
        "duration" => track.duration().map_or(-1, i64::from),
    }
}
