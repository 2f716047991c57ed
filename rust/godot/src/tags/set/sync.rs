//! `TagSet`: packets for observers.

use cardwright_tags::{TagChange, TagEvent, TagFlip, TagMask, TagRegistry, TagSender, TagSource};
use godot::prelude::*;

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
        state.sender.is_dirty(state.tags.mask())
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

    /// Applies a packet to a set from `TagRegistry.create_replica()`, and signals the tags that it changes. An empty
    /// packet changes nothing. After the code `out_of_sync`, ask the sender for a snapshot.
    #[func(gd_self)]
    fn receive(this: Gd<Self>, packet: PackedByteArray) -> Gd<TagResult> {
        let received = receive(&Self::data(&this), packet.as_slice());
        Self::emit_queued(&this);
        TagResult::quietly(received.map(|()| TagResult::success()))
    }
}

fn send(
    set: &SetData,
    write: impl FnOnce(&mut TagSender, &TagRegistry, &TagMask) -> Option<Vec<u8>>,
) -> Result<PackedByteArray, Fault> {
    check_declared(set)?;
    let state = &mut *set.state.lock();
    Ok(write(&mut state.sender, set.library.read().registry(), state.tags.mask()).unwrap_or_default().into())
}

fn receive(set: &SetData, packet: &[u8]) -> Result<(), Fault> {
    check_declared(set)?;
    let Tags::Replica(receiver) = &mut set.state.lock().tags else {
        return Err(Fault::new("not_a_replica", "only a set from `TagRegistry.create_replica()` receives packets"));
    };
    if !packet.is_empty() {
        let flips = receiver.receive(set.library.read().registry(), packet)?;
        let change = |TagFlip { tag, gained }| TagChange { tag, before: u32::from(!gained), after: u32::from(gained) };
        set.announce(receiver.mask(), flips.into_iter().map(change).map(TagEvent::Changed));
    }
    Ok(())
}

fn check_declared(set: &SetData) -> Result<(), Fault> {
    let message = "sync needs a tag file: tags that register on first use get other numbers on each machine";
    set.library.fingerprint().map(drop).ok_or_else(|| Fault::new("undeclared_registry", message))
}
