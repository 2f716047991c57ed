//! Refusals and faults, as values for scripts.

use cardwright_tags::{TagError, TagLibrary, TagPlayed, TagRefusal, TagRefusalReason};
use godot::prelude::*;

use crate::convert::cached_name;

/// A call that cannot be carried out.
pub(super) struct Fault {
    pub(super) code: &'static str,
    pub(super) message: String,
}

impl Fault {
    #[cold]
    pub(super) fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub(super) fn argument(message: impl Into<String>) -> Self {
        Self::new("invalid_argument", message)
    }

    #[cold]
    pub(super) fn push(&self) {
        godot_error!("{}: {}", self.code, self.message);
    }
}

impl From<TagError> for Fault {
    fn from(error: TagError) -> Self {
        Self::new(error.code.as_str(), error.to_string())
    }
}

/// The value, or else the default with the fault pushed as an error.
#[inline]
pub(super) fn or_report<T: Default>(result: Result<T, Fault>) -> T {
    result.inspect_err(Fault::push).unwrap_or_default()
}

pub(super) fn required<T>(argument: &str, value: Option<T>) -> Result<T, Fault> {
    value.ok_or_else(|| Fault::argument(format!("`{argument}` is null")))
}

pub(super) fn whole(argument: &str, value: i64, least: u32) -> Result<u32, Fault> {
    let out_of_range = || Fault::argument(format!("`{argument}` must be from {least} to {}, not {value}", u32::MAX));
    u32::try_from(value).ok().filter(|value| *value >= least).ok_or_else(out_of_range)
}

/// Whether something was allowed or done and, if not, why.
#[derive(GodotClass, Default)]
#[class(no_init, tool, base = RefCounted)]
pub(super) struct TagResult {
    /// Whether it was allowed or done. If not, nothing changed.
    #[var(no_set)]
    ok: bool,
    /// Why not, for programs: `actor_tags`, `target_tags`, `cooldown`, `combo`, `running` or `outranked` from a rule;
    /// `missing`, `forbidden`, `missing_any`, `count` or `value` from a query; or the code of an error.
    #[var(no_set)]
    code: StringName,
    /// Why not, for people.
    #[var(no_set)]
    message: GString,
    /// The rule that refused, if one did.
    #[var(no_set)]
    rule: StringName,
    /// The tag at fault, if there is one. `TagSet.get_origins()` tells where it came from.
    #[var(no_set)]
    tag: StringName,
    /// The track that began, for `TagSet.stop()` and the set's signals; otherwise 0.
    #[var(no_set)]
    handle: i64,
    /// The track that plays, or would. For an effect it can be a lesser grade, or a held effect that was renewed.
    #[var(no_set)]
    track: StringName,
}

#[godot_api]
impl TagResult {}

impl TagResult {
    pub(super) fn success() -> Self {
        Self { ok: true, ..Self::default() }
    }

    pub(super) fn failure(code: &str, message: &str, tag: &str) -> Self {
        Self { code: code.into(), message: message.into(), tag: tag.into(), ..Self::default() }
    }

    pub(super) fn of_rules(library: &TagLibrary, answer: Result<Option<TagPlayed>, TagRefusal>) -> Self {
        let refusal = match answer {
            Ok(None) => return Self::success(),
            Ok(Some(TagPlayed { handle, track })) => {
                return Self {
                    handle: handle.0 as i64,
                    track: cached_name(library.track(track).name()),
                    ..Self::success()
                };
            }
            Err(refusal) => refusal,
        };
        let code = match refusal.reason {
            TagRefusalReason::Actor(_) => "actor_tags",
            TagRefusalReason::Target(_) => "target_tags",
            TagRefusalReason::Cooldown { .. } => "cooldown",
            TagRefusalReason::Combo { .. } => "combo",
            TagRefusalReason::Running => "running",
            TagRefusalReason::Outranked => "outranked",
            _ => "refused",
        };
        let (rules, registry) = (library.rules(), library.registry());
        let tag = refusal.tag().map_or("", |tag| registry.name(tag));
        Self { rule: rules.name(refusal.rule).into(), ..Self::failure(code, &refusal.describe(rules, registry), tag) }
    }

    /// For input from outside the program, where a fault is the script's to handle.
    pub(super) fn quietly(result: Result<Self, Fault>) -> Gd<Self> {
        Gd::from_object(result.unwrap_or_else(|fault| Self::failure(fault.code, &fault.message, "")))
    }

    /// For a script's own arguments, where a fault is a mistake that must not pass for a refusal.
    pub(super) fn reporting(result: Result<Self, Fault>) -> Gd<Self> {
        Self::quietly(result.inspect_err(Fault::push))
    }
}
