//! What a set does to its object while that is still being made.
//!
//! gdext's way to reach the object then, `to_init_gd`, works on the main thread only and keeps the object alive for a
//! frame. So these two calls go straight to the engine.

use godot::prelude::*;
use godot::sys;

/// Godot's hash of the signature `void (bool)`.
const SETTER_HASH: i64 = 2_586_408_642;

/// Makes the resource local to its scene, so that the instances of a unit's scene do not share one set. Gives its id.
pub(super) fn prepare(base: &Base<Resource>) -> Option<InstanceId> {
    let (class, method) = (StringName::from("Resource"), StringName::from("set_local_to_scene"));
    let arguments: [sys::GDExtensionConstTypePtr; 1] = [std::ptr::from_ref(&true).cast()];
    // SAFETY: `base` is a live `Resource`, and the method takes one `bool` and returns nothing.
    unsafe {
        let setter = sys::interface_fn!(classdb_get_method_bind)(class.string_sys(), method.string_sys(), SETTER_HASH);
        if !setter.is_null() {
            sys::interface_fn!(object_method_bind_ptrcall)(
                setter,
                base.obj_sys(),
                arguments.as_ptr(),
                std::ptr::null_mut(),
            );
        }
        InstanceId::try_from_i64(sys::interface_fn!(object_get_instance_id)(base.obj_sys()) as i64)
    }
}
