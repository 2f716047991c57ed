//! Stands between gdext and Godot's table of functions, to put functions of ours in the place of two.

mod untyped_calls;
mod unused_classes;

use std::ffi::{CStr, c_char};
use std::sync::OnceLock;

use godot::sys;

type Function = sys::GDExtensionInterfaceFunctionPtr;

static GODOTS_LOOKUP: OnceLock<sys::GDExtensionInterfaceGetProcAddress> = OnceLock::new();

/// What gdext should look Godot's functions up with, in place of `lookup`.
pub(crate) fn lookup_around(
    lookup: sys::GDExtensionInterfaceGetProcAddress,
) -> sys::GDExtensionInterfaceGetProcAddress {
    GODOTS_LOOKUP.get_or_init(|| lookup).and(Some(look_up))
}

fn godots_function(name: &CStr) -> Function {
    // SAFETY: Godot's lookup takes any name.
    unsafe { (*GODOTS_LOOKUP.get()?)?(name.as_ptr()) }
}

unsafe extern "C" fn look_up(name: *const c_char) -> Function {
    // SAFETY: gdext passes a C string.
    match unsafe { CStr::from_ptr(name) } {
        name if name == untyped_calls::REGISTER => untyped_calls::stand_in(),
        name if name == unused_classes::GET_METHOD => unused_classes::stand_in(),
        name => godots_function(name),
    }
}
