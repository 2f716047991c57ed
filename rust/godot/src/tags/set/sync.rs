//! `TagSet`: packets for observers.

use cardwright_tags::{TagEvent, TagHolder, TagMask, TagRegistry, TagSender};
use godot::prelude::*;

use super::state::read_only;
use super::{SetData, TagSet, Tags};
use crate::tags::result::{Fault, TagResult, or_report};
use crate::tags::table::Listed;

#[godot_api(secondary)]
impl TagSet {
    /// Whether `take_full_packet()` or `take_delta_packet()` has anything to send.
    #[func(gd_self)]
    fn is_dirty(this: Gd<Self>) -> bool {
        let set = Self::data(&this);
        let state = set.state.lock();
        state.sender.is_dirty(state.tags.view().counts.mask())
    }

    /// The full bitmap for one observer who enters view or has lost track.
    #[func(gd_self)]
    fn make_snapshot_packet(this: Gd<Self>) -> PackedByteArray {
        or_report(send(&Self::data(&this), |sender, registry, tags| Some(sender.snapshot(registry, tags))))
    }

    /// The full bitmap for every observer; empty if nothing changed since the last packet was taken.
    #[func(gd_self)]
    fn take_full_packet(this: Gd<Self>) -> PackedByteArray {
        or_report(send(&Self::data(&this), TagSender::full_update))
    }

    /// The list of changes for every observer; empty if there are none. Send these reliably and in order.
    #[func(gd_self)]
    fn take_delta_packet(this: Gd<Self>) -> PackedByteArray {
        or_report(send(&Self::data(&this), TagSender::delta_update))
    }

    /// Applies a packet to a replica, and signals the tags and values that it changes. An empty packet changes
    /// nothing. After the code `out_of_sync`, ask the sender for a snapshot.
    #[func(gd_self)]
    fn receive(this: Gd<Self>, packet: PackedByteArray) -> Gd<TagResult> {
        let received = receive(&Self::data(&this), packet.as_slice());
        Self::emit_queued(&this);
        TagResult::quietly(received.map(|()| TagResult::success()))
    }

    /// Makes this set an empty replica, and keeps what it held aside; or, with `false`, gives that back. The object and
    /// its connections stay, so a unit can learn late whether it is on the server.
    #[func(gd_self)]
    fn set_replica(this: Gd<Self>, is_replica: bool) -> bool {
        let changed = change_role(&Self::data(&this), is_replica);
        Self::emit_queued(&this);
        or_report(changed.map(|()| true))
    }

    /// Whether packets keep this set, so that it takes `receive()` and no other change.
    #[func(gd_self)]
    fn is_replica(this: Gd<Self>) -> bool {
        matches!(Self::data(&this).state.lock().tags, Tags::Replica(..))
    }
}

fn send(
    set: &SetData,
    write: impl FnOnce(&mut TagSender, &TagRegistry, &TagMask) -> Option<Vec<u8>>,
) -> Result<PackedByteArray, Fault> {
    let state = &mut *set.state.lock();
    state.library.check_declared()?;
    let tags = state.tags.view().counts.mask();
    Ok(write(&mut state.sender, state.library.read().registry(), tags).unwrap_or_default().into())
}

fn receive(set: &SetData, packet: &[u8]) -> Result<(), Fault> {
    let state = &mut *set.state.lock();
    state.library.check_declared()?;
    let Tags::Replica(replica, _) = &mut state.tags else {
        return Err(Fault::new("not_a_replica", "only a replica receives packets; see `TagRegistry.create_replica()`"));
    };
    if !packet.is_empty() {
        let events = replica.receive(&state.library.read(), packet)?;
        set.announce(replica.view(), events.into_iter());
    }
    Ok(())
}

fn change_role(set: &SetData, is_replica: bool) -> Result<(), Fault> {
    let state = &mut *set.state.lock();
    let earlier = state.tags.view().clone();
    let holder = match &mut state.tags {
        Tags::View(_) => return Err(read_only()),
        Tags::Own(_) if !is_replica => return Ok(()),
        Tags::Own(holder) => Some(std::mem::take(holder)),
        Tags::Replica(_, kept) => kept.take(),
    };
    state.tags = match is_replica {
        true => Tags::Replica(Box::default(), holder),
        false => Tags::Own(holder.unwrap_or_else(|| Box::new(TagHolder::new(&state.library.read())))),
    };
    set.announce(state.tags.view(), TagEvent::between(&earlier, state.tags.view()));
    Ok(())
}
