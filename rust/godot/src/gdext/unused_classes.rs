//! Lets the library load in a Godot that was built without some features, as one with `disable_3d` is.
//!
//! As it starts, gdext 0.5.5 looks up every method of the classes that it has bindings for, and panics at the first that
//! is missing. So the methods of classes that we never call get a placeholder. They do in every Godot, so that every test
//! runs as such a game does.

use std::ffi::CStr;
use std::mem::transmute;
use std::ptr::NonNull;

use godot::builtin::StringName;
use godot::sys::{self, GDExtensionConstStringNamePtr as Name, GDExtensionMethodBindPtr as Method};

use super::{Function, godots_function};

type GetMethod = Option<sys::GDExtensionInterfaceClassdbGetMethodBind>;

pub(super) const GET_METHOD: &CStr = c"classdb_get_method_bind";

/// To call a method of one of these would crash, so take it off the list first.
const UNUSED: [&str; 13] = [
    "ArrayMesh",
    "CanvasItem",
    "HTTPRequest",
    "Input",
    "InputEvent",
    "InputEventAction",
    "Mesh",
    "Node2D",
    "Node3D",
    "PrimitiveMesh",
    "RenderingServer",
    "Viewport",
    "Window",
];

/// Takes the place of Godot's [`GET_METHOD`].
pub(super) fn stand_in() -> Function {
    // SAFETY: gdext casts it back to the signature that goes with that name.
    unsafe { transmute::<GetMethod, Function>(Some(get_method)) }
}

unsafe extern "C" fn get_method(class: Name, method: Name, hash: sys::GDExtensionInt) -> Method {
    // SAFETY: `class` points to the engine's `StringName`, which gdext's wraps transparently, and the signature goes
    // with the name.
    unsafe {
        if UNUSED.contains(&(*class.cast::<StringName>()).to_string().as_str()) {
            return NonNull::dangling().as_ptr();
        }
        let get_method = transmute::<Function, GetMethod>(godots_function(GET_METHOD));
        get_method.map_or(std::ptr::null(), |get_method| get_method(class, method, hash))
    }
}
