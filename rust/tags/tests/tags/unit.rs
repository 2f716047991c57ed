//! One holder with its library, driven by names.

use std::num::NonZeroU32;

use cardwright_tags::{Magnitude, TagCall, TagHolder, TagId, TagLibrary, TagPace, TagPlayed, TagRefusal};
use serde_json::{Value, json};

use crate::support::{parse, story, try_library};

pub(crate) struct Unit {
    pub(crate) library: TagLibrary,
    pub(crate) holder: TagHolder,
}

/// `file` with the `tags` declared.
pub(crate) fn declaring(tags: &str, mut file: Value) -> Value {
    tags.split_whitespace().for_each(|name| file["tags"][name] = json!({}));
    file
}

pub(crate) fn carrying(numbers: Value) -> TagCall {
    TagCall { numbers: parse(numbers), ..TagCall::default() }
}

pub(crate) fn paced(ticks: u32, rate: f64) -> TagCall {
    TagCall { pace: TagPace::new(NonZeroU32::new(ticks), Magnitude::new(rate)).unwrap(), ..TagCall::default() }
}

impl Unit {
    pub(crate) fn new(tags: &str, file: Value) -> Self {
        let library = try_library(declaring(tags, file)).unwrap();
        Self { holder: TagHolder::new(&library), library }
    }

    pub(crate) fn tag(&self, name: &str) -> TagId {
        self.library.registry().require(name).unwrap()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.holder.counts().has(self.tag(name))
    }

    pub(crate) fn value(&self, name: &str) -> f64 {
        self.holder.view().values.get(self.tag(name)).get()
    }

    pub(crate) fn add(&mut self, name: &str) {
        self.holder.add(&self.library, self.tag(name), 1).unwrap();
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.holder.remove(&self.library, self.tag(name), 1).unwrap();
    }

    pub(crate) fn set(&mut self, name: &str, value: f64) {
        self.holder.set_value(&self.library, self.tag(name), Magnitude::new(value)).unwrap();
    }

    /// Gives the story of these ticks.
    pub(crate) fn advance(&mut self, ticks: u32) -> Vec<String> {
        self.holder.advance(&self.library, ticks).unwrap();
        self.story()
    }

    pub(crate) fn story(&self) -> Vec<String> {
        story(&self.library, &self.holder)
    }

    /// The track that plays, or else the refusal.
    pub(crate) fn start(&mut self, track: &str, call: impl Into<TagCall>) -> String {
        let (track, call) = (self.library.track_id(track).unwrap(), call.into());
        let checked = self.holder.check_action(&self.library, track, None, &call);
        let started = self.holder.start_action(&self.library, track, None, call);
        assert_eq!(checked.err(), started.clone().err());
        self.outcome(started)
    }

    /// The track that lands, or else the refusal.
    pub(crate) fn apply(&mut self, track: &str, call: impl Into<TagCall>) -> String {
        let landed = self.holder.apply_effect(&self.library, self.library.track_id(track).unwrap(), None, call);
        self.outcome(landed)
    }

    pub(crate) fn playing(&self) -> Vec<&str> {
        self.holder.playing().iter().map(|playback| self.library.track(playback.track).name()).collect()
    }

    fn outcome(&self, answer: Result<TagPlayed, TagRefusal>) -> String {
        match answer {
            Ok(played) => self.library.track(played.track).name().to_owned(),
            Err(refusal) => refusal.describe(self.library.rules(), self.library.registry()),
        }
    }
}
