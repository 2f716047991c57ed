//! `TagSet`: turning events into signals, and the signals of single tags.

use std::cell::OnceCell;
use std::sync::atomic::Ordering;

use cardwright_tags::{TagChange, TagEvent, TagId, TagValueChange};
use godot::prelude::*;

use super::{SetData, TagSet};
use crate::convert::cached_name;
use crate::tags::library::SharedLibrary;
use crate::tags::result::or_report;
use crate::tags::table::Listed;

#[derive(Clone, Copy)]
enum Kind {
    Gained,
    Lost,
    Count,
    Value,
    Phase,
    Pulse,
    Suspension,
    Ended,
}

/// In the order of [`Kind`].
const NAMES: [&str; 8] = [
    "tag_gained",
    "tag_lost",
    "count_changed",
    "value_changed",
    "phase_started",
    "track_pulsed",
    "track_suspended",
    "track_ended",
];

/// The names of the signals, each made when it is first needed.
#[derive(Default)]
pub(in crate::tags) struct SignalNames([OnceCell<StringName>; NAMES.len()]);

impl SignalNames {
    /// Whether anything is connected to a signal that one of `events` would emit. It runs no script.
    pub(in crate::tags) fn is_any_heard(&self, set: &Gd<TagSet>, events: &[TagEvent]) -> bool {
        let bit = |kind: Kind| 1_u8 << kind as u8;
        let kinds = events.iter().fold(0, |kinds, event| {
            kinds
                | match event {
                    TagEvent::Changed(TagChange { before: 0, .. }) => bit(Kind::Count) | bit(Kind::Gained),
                    TagEvent::Changed(TagChange { after: 0, .. }) => bit(Kind::Count) | bit(Kind::Lost),
                    TagEvent::Changed(_) => bit(Kind::Count),
                    TagEvent::Value(_) => bit(Kind::Value),
                    TagEvent::Phase { .. } => bit(Kind::Phase),
                    TagEvent::Pulse { .. } => bit(Kind::Pulse),
                    TagEvent::Suspension { .. } => bit(Kind::Suspension),
                    _ => bit(Kind::Ended),
                }
        });
        let object: &Object = set.upcast_ref();
        (0..NAMES.len()).any(|kind| kinds >> kind & 1 != 0 && object.has_connections(self.get(kind)))
    }

    fn get(&self, kind: usize) -> &StringName {
        self.0[kind].get_or_init(|| cached_name(NAMES[kind]))
    }
}

/// What the signal of a single tag is about. It begins the signal's name.
const PRESENCE: &str = "presence";
const COUNT: &str = "count";
const VALUE: &str = "value";

#[godot_api(secondary)]
impl TagSet {
    /// A signal for this one tag, to connect or await. Its argument is `true` when the tag becomes present, and `false`
    /// when it goes.
    #[func(gd_self)]
    fn get_tag_signal(this: Gd<Self>, tag: StringName) -> Signal {
        own_signal(this, PRESENCE, &tag)
    }

    /// A signal for the count of this one tag. Its arguments are `before` and `after`.
    #[func(gd_self)]
    fn get_count_signal(this: Gd<Self>, tag: StringName) -> Signal {
        own_signal(this, COUNT, &tag)
    }

    /// A signal for the value of this one tag. Its arguments are `before` and `after`.
    #[func(gd_self)]
    fn get_value_signal(this: Gd<Self>, tag: StringName) -> Signal {
        own_signal(this, VALUE, &tag)
    }
}

/// It goes by the tag's name, so that a script can wait for a tag that has yet to be registered.
fn own_signal(this: Gd<TagSet>, subject: &str, tag: &StringName) -> Signal {
    let (set, mut object) = (TagSet::data(&this), this.upcast::<Object>());
    let signal = set.find(tag).map(|found| {
        let current = found.map_or_else(|| tag.to_string(), |tag| set.library().read().registry().name(tag).to_owned());
        let name = format!("{subject} of {current}");
        if !object.has_user_signal(name.as_str()) {
            object.add_user_signal(name.as_str());
        }
        set.has_own_signals.store(true, Ordering::Relaxed);
        Some(Signal::from_object_signal(&object, name.as_str()))
    });
    or_report(signal).unwrap_or_else(Signal::invalid)
}

impl SetData {
    /// Emits the signals that wait. The caller must hold no lock.
    pub(in crate::tags) fn emit_queued(&self, object: &Gd<TagSet>) {
        let (library, names) = (OnceCell::new(), SignalNames::default());
        let mut emitter = Emitter { set: self, object, names, is_heard: Default::default() };
        self.signals.drain(|event| emitter.emit(library.get_or_init(|| self.library()), event));
    }
}

/// Skips the signals that nobody listens to, whose arguments would cost more than the change did.
struct Emitter<'a> {
    set: &'a SetData,
    object: &'a Gd<TagSet>,
    names: SignalNames,
    /// For each [`Kind`]. It is forgotten whenever a handler runs, since that may connect another.
    is_heard: [Option<bool>; NAMES.len()],
}

impl Emitter<'_> {
    /// Arguments are made before a signal is emitted, which releases the library before a handler runs.
    fn emit(&mut self, library: &SharedLibrary, event: TagEvent) {
        let tag_name = |tag| cached_name(library.read().registry().name(tag)).to_variant();
        let of_track = |handle: cardwright_tags::TagHandle, track| {
            [(handle.0 as i64).to_variant(), cached_name(library.read().track(track).name()).to_variant()]
        };
        let with = |[handle, track]: [Variant; 2], more: Variant| [handle, track, more];
        match event {
            TagEvent::Changed(TagChange { tag, before, after }) => {
                if before == 0 || after == 0 {
                    self.send(if before == 0 { Kind::Gained } else { Kind::Lost }, || [tag_name(tag)]);
                    self.send_own(library, PRESENCE, tag, || [(before == 0).to_variant()]);
                }
                self.send(Kind::Count, || [tag_name(tag), before.to_variant(), after.to_variant()]);
                self.send_own(library, COUNT, tag, || [before.to_variant(), after.to_variant()]);
            }
            TagEvent::Value(TagValueChange { tag, before, after }) => {
                self.send(Kind::Value, || [tag_name(tag), before.get().to_variant(), after.get().to_variant()]);
                self.send_own(library, VALUE, tag, || [before.get().to_variant(), after.get().to_variant()]);
            }
            TagEvent::Phase { handle, track, tick } => self.send(Kind::Phase, || {
                let phase = cached_name(library.read().track(track).phase_at(tick).unwrap_or_default());
                with(of_track(handle, track), phase.to_variant())
            }),
            TagEvent::Pulse { handle, track } => self.send(Kind::Pulse, || of_track(handle, track)),
            TagEvent::Suspension { handle, track, is_suspended } => {
                self.send(Kind::Suspension, || with(of_track(handle, track), is_suspended.to_variant()));
            }
            TagEvent::Ended { handle, track, ending } => {
                self.send(Kind::Ended, || with(of_track(handle, track), cached_name(ending.as_str()).to_variant()));
            }
            _ => {}
        }
    }

    fn send<const N: usize>(&mut self, kind: Kind, arguments: impl FnOnce() -> [Variant; N]) {
        let name = self.names.get(kind as usize);
        if *self.is_heard[kind as usize].get_or_insert_with(|| self.object.has_connections(name)) {
            self.run_handlers(&name.clone(), &arguments());
        }
    }

    fn send_own<const N: usize>(
        &mut self,
        library: &SharedLibrary,
        subject: &str,
        tag: TagId,
        arguments: impl FnOnce() -> [Variant; N],
    ) {
        if self.set.has_own_signals.load(Ordering::Relaxed) {
            let name = cached_name(&format!("{subject} of {}", library.read().registry().name(tag)));
            if self.object.has_user_signal(&name) {
                self.run_handlers(&name, &arguments());
            }
        }
    }

    fn run_handlers(&mut self, signal: &StringName, arguments: &[Variant]) {
        self.object.clone().upcast_mut::<Object>().emit_signal(signal, arguments);
        self.is_heard = Default::default();
    }
}
