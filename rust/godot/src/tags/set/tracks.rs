//! `TagSet`: actions, effects and time.

use cardwright_tags::{
    TagCall, TagHandle, TagHolder, TagLibrary, TagPlayback, TagPlayed, TagRuleId, TagSource, TagTimers, TagTrackId,
};
use godot::prelude::*;

use super::state::read_only;
use super::{TagSet, Tags};
use crate::tags::call::{Numbers, call, describe_numbers};
use crate::tags::result::{Fault, TagResult, or_report, whole};
use crate::tags::table::Listed;
use cardwright_tags::TagRules;

#[godot_api(secondary)]
impl TagSet {
    /// Lets `ticks` pass for tracks, timed grants, values, cooldowns and combos. A large step emits the same signals as
    /// many small ones, once the whole step is done. On a replica it only counts the cooldowns down between packets.
    #[func(gd_self)]
    fn advance(this: Gd<Self>, #[opt(default = 1)] ticks: i64) -> bool {
        let set = Self::data(&this);
        let advanced = whole("ticks", ticks, 0).and_then(|ticks| set.advance(ticks, |_| true)?.ok_or_else(read_only));
        if matches!(advanced, Ok(true)) {
            set.emit_queued(&this);
        }
        or_report(advanced.map(|_| true))
    }

    /// Whether the rules let this set, or the one that it is a replica of, start the action `track`, against `target`
    /// unless that is null. The other arguments are those of `start_action()`.
    #[func(gd_self)]
    fn check_action(
        this: Gd<Self>,
        track: StringName,
        target: Option<Gd<TagSet>>,
        #[opt(default = "")] source: StringName,
        #[opt(default = Numbers::default())] values: Numbers,
        #[opt(default = 0)] ticks: i64,
        #[opt(default = 1.0)] rate: f64,
    ) -> Gd<TagResult> {
        with_track(&this, &track, target, call(&source, &values, ticks, rate), |track, target, call| {
            let set = Self::data(&this);
            let state = set.state.lock();
            let library = &state.library.read();
            let answer = match &state.tags {
                Tags::Replica(replica, _) => replica.check_action(library, track, target, &call),
                tags => tags.holder()?.check_action(library, track, target, &call),
            };
            Ok(TagResult::of_rules(library, answer.map(|()| would_play(track))))
        })
    }

    /// Starts the action `track` if the rules allow it, after ending the actions that it interrupts. `values` are numbers
    /// that it carries, by name. `ticks` is its length, or 0 for the track's own, and `rate` its speed, from 0.01 to 100.
    #[func(gd_self)]
    fn start_action(
        this: Gd<Self>,
        track: StringName,
        target: Option<Gd<TagSet>>,
        #[opt(default = "")] source: StringName,
        #[opt(default = Numbers::default())] values: Numbers,
        #[opt(default = 0)] ticks: i64,
        #[opt(default = 1.0)] rate: f64,
    ) -> Gd<TagResult> {
        with_track(&this, &track, target, call(&source, &values, ticks, rate), |track, target, call| {
            Self::change(&this, |holder, library| {
                Ok(TagResult::of_rules(library, holder.start_action(library, track, target, call).map(Some)))
            })
        })
    }

    /// Whether the effect `track` would land on this set, from `attacker` unless that is null, and as which grade. The
    /// other arguments are those of `apply_effect()`.
    #[func(gd_self)]
    fn check_effect(
        this: Gd<Self>,
        track: StringName,
        attacker: Option<Gd<TagSet>>,
        #[opt(default = "")] source: StringName,
        #[opt(default = Numbers::default())] values: Numbers,
        #[opt(default = 0)] ticks: i64,
        #[opt(default = 1.0)] rate: f64,
    ) -> Gd<TagResult> {
        with_track(&this, &track, attacker, call(&source, &values, ticks, rate), |track, attacker, call| {
            Self::data(&this).inspect(|holder, library| {
                TagResult::of_rules(library, holder.check_effect(library, track, attacker, &call).map(would_play))
            })
        })
    }

    /// Lands the effect `track`, or a lesser grade of it, if the rules allow it, after ending what it interrupts,
    /// cleanses or replaces. `values`, `ticks` and `rate` are as in `start_action()`.
    #[func(gd_self)]
    fn apply_effect(
        this: Gd<Self>,
        track: StringName,
        attacker: Option<Gd<TagSet>>,
        #[opt(default = "")] source: StringName,
        #[opt(default = Numbers::default())] values: Numbers,
        #[opt(default = 0)] ticks: i64,
        #[opt(default = 1.0)] rate: f64,
    ) -> Gd<TagResult> {
        with_track(&this, &track, attacker, call(&source, &values, ticks, rate), |track, attacker, call| {
            Self::change(&this, |holder, library| {
                Ok(TagResult::of_rules(library, holder.apply_effect(library, track, attacker, call).map(Some)))
            })
        })
    }

    /// Ends the running track with this handle, and says whether it was running.
    #[func(gd_self)]
    fn stop(this: Gd<Self>, handle: i64) -> bool {
        or_report(Self::change(&this, |holder, library| Ok(holder.stop(library, TagHandle(handle as u64)))))
    }

    /// The running tracks, oldest first. Each has `handle`, `track`, `source`, `is_action`, `phase`, `elapsed`,
    /// `duration` (-1 if it lasts until stopped), `suspended`, and the `values` that it carries.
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
        read_timer(&this, &rule, |_, timers, rule| timers.cooldown(rule))
    }

    /// Makes the cooldown of `rule` end in `ticks`, whether or not it is running. With 0, that resets it.
    #[func(gd_self)]
    fn set_cooldown(this: Gd<Self>, rule: StringName, ticks: i64) -> bool {
        change_cooldown(&this, &rule, ticks, |_, ticks| ticks)
    }

    /// Takes `ticks` off the cooldown of `rule`, or all that is left of it.
    #[func(gd_self)]
    fn shorten_cooldown(this: Gd<Self>, rule: StringName, ticks: i64) -> bool {
        change_cooldown(&this, &rule, ticks, u32::saturating_sub)
    }

    /// The step of the combo of `rule` that comes next, counted from 0. While a step runs, that is the one after it.
    #[func(gd_self)]
    fn get_combo_step(this: Gd<Self>, rule: StringName) -> i64 {
        read_timer(&this, &rule, TagRules::next_combo_step)
    }
}

fn would_play(track: TagTrackId) -> Option<TagPlayed> {
    Some(TagPlayed { handle: TagHandle(0), track })
}

fn with_track(
    this: &Gd<TagSet>,
    track: &StringName,
    other: Option<Gd<TagSet>>,
    call: Result<TagCall, Fault>,
    answer: impl FnOnce(TagTrackId, Option<&dyn TagSource>, TagCall) -> Result<TagResult, Fault>,
) -> Gd<TagResult> {
    let library = TagSet::data(this).library();
    let other = other.map(|other| TagSet::data(&other).copy_for(&library)).transpose();
    TagResult::reporting(other.and_then(|other| {
        let track = library.read().track_id(&track.to_string())?;
        answer(track, other.as_ref().map(|view| view as _), call?)
    }))
}

fn read_timer(this: &Gd<TagSet>, rule: &StringName, read: fn(&TagRules, &TagTimers, TagRuleId) -> u32) -> i64 {
    let set = TagSet::data(this);
    let read = || {
        let state = set.state.lock();
        let library = state.library.read();
        let rule = library.rule_id(&rule.to_string())?;
        Ok(read(library.rules(), state.tags.timers().ok_or_else(read_only)?, rule))
    };
    or_report(read()).into()
}

/// `change` takes the ticks that are left, and the argument.
fn change_cooldown(this: &Gd<TagSet>, rule: &StringName, ticks: i64, change: fn(u32, u32) -> u32) -> bool {
    or_report(TagSet::change(this, |holder, library| {
        let rule = library.rule_id(&rule.to_string())?;
        holder.set_cooldown(library, rule, change(holder.timers().cooldown(rule), whole("ticks", ticks, 0)?))?;
        Ok(true)
    }))
}

pub(in crate::tags) fn describe(library: &TagLibrary, playback: &TagPlayback) -> VarDictionary {
    let track = library.track(playback.track);
    vdict! {
        "handle" => playback.handle.0 as i64,
        "track" => track.name(),
        "source" => playback.source.as_str(),
        "is_action" => playback.is_action(),
        "phase" => playback.phase(library).unwrap_or_default(),
        "elapsed" => playback.elapsed,
        "duration" => playback.duration(library).map_or(-1, i64::from),
        "suspended" => playback.is_suspended,
        "values" => &describe_numbers(track.numbers().iter().chain(&playback.numbers)),
    }
}
