//! `TagStream`: packets that tell one group of observers about one set.

use std::sync::Arc;

use cardwright_tags::TagDetail;
use godot::prelude::*;
use parking_lot::Mutex;

use super::result::or_report;
use super::set::{SetData, TagSet};
use super::table::Listed;

/// The sending end for one group of observers of one set, from `TagSet.create_stream()`.
///
/// Give its packets to `TagSet.receive()` of a replica, reliably and in order. The `TagSync` node does all that over
/// Godot's multiplayer; use this class with a network of your own.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub(super) struct TagStream {
    set: Arc<SetData>,
    stream: Mutex<cardwright_tags::TagStream>,
}

#[godot_api]
impl TagStream {
    /// What has changed since the stream was made or this was last called, for every observer; empty if nothing has.
    #[func]
    fn take_delta_packet(&self) -> PackedByteArray {
        let (mut stream, state) = (self.stream.lock(), self.set.state.lock());
        stream.update(&state.library.read(), state.tags.view(), state.tags.holder().ok()).unwrap_or_default().into()
    }

    /// Everything as of the last delta, for one observer who enters view or has lost track. The next delta follows it.
    #[func]
    fn make_snapshot_packet(&self) -> PackedByteArray {
        let library = self.set.library();
        self.stream.lock().snapshot(&library.read()).into()
    }
}

#[godot_api(secondary)]
impl TagSet {
    /// A stream of this set's tags and of what `check_action()` needs, with all its `counts` and `values` if asked. It
    /// is null, with an error, for a set with no tag file.
    #[func(gd_self)]
    fn create_stream(
        this: Gd<Self>,
        #[opt(default = false)] counts: bool,
        #[opt(default = false)] values: bool,
    ) -> Option<Gd<TagStream>> {
        let set = Self::data(&this);
        or_report(set.library().check_declared().map(|()| {
            let stream =
                TagStream { set, stream: cardwright_tags::TagStream::new(TagDetail { counts, values }).into() };
            stream.take_delta_packet();
            Some(Gd::from_object(stream))
        }))
    }
}
