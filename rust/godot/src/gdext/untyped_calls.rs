//! Keeps a typed `Dictionary` in the wrong place from aborting Godot.
//!
//! gdext 0.5.5 words an argument that it cannot convert with `Debug`, which overflows the stack on a typed
//! `Dictionary`. That happens before any of our code runs. So each method is registered with a check in front, which
//! hands gdext a plain dictionary to refuse instead. Typed calls need none, since Godot has checked their arguments.

use std::ffi::{CStr, c_void};
use std::mem::transmute;

use godot::prelude::*;
use godot::sys::{self, GDExtensionConstVariantPtr as Argument};

use super::{Function, godots_function};

type Register = Option<sys::GDExtensionInterfaceClassdbRegisterExtensionClassMethod>;

pub(super) const REGISTER: &CStr = c"classdb_register_extension_class_method";

struct Method {
    call: sys::GDExtensionClassMethodCall,
    data: *mut c_void,
    /// For each parameter.
    takes_dictionary: Vec<bool>,
}

/// Takes the place of Godot's [`REGISTER`].
pub(super) fn stand_in() -> Function {
    // SAFETY: gdext casts it back to the signature that goes with that name.
    unsafe { transmute::<Register, Function>(Some(register)) }
}

unsafe extern "C" fn register(
    library: sys::GDExtensionClassLibraryPtr,
    class: sys::GDExtensionConstStringNamePtr,
    info: *const sys::GDExtensionClassMethodInfo,
) {
    // SAFETY: `info` is valid for this call, with `argument_count` parameters. Godot copies what it needs of it.
    unsafe {
        let mut info = info.read();
        let takes_dictionary = (0..info.argument_count as usize).map(|position| {
            let kind = (*info.arguments_info.add(position)).type_;
            kind == sys::GDEXTENSION_VARIANT_TYPE_NIL || kind == sys::GDEXTENSION_VARIANT_TYPE_DICTIONARY
        });
        let method =
            Method { call: info.call_func, data: info.method_userdata, takes_dictionary: takes_dictionary.collect() };
        // It lives as long as the library, which is never reloaded.
        info.method_userdata = Box::into_raw(Box::new(method)).cast();
        info.call_func = Some(call);
        if let Some(register) = transmute::<Function, Register>(godots_function(REGISTER)) {
            register(library, class, &info);
        }
    }
}

unsafe extern "C" fn call(
    method: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const Argument,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: Godot passes what `register` gave it, and `count` variants, which gdext's type wraps transparently.
    unsafe {
        let Method { call: Some(call), data, takes_dictionary } = &*method.cast::<Method>() else { return };
        let given = if count > 0 { std::slice::from_raw_parts(arguments, count as usize) } else { &[] };
        let misplaced = given.iter().zip(takes_dictionary).position(|(argument, takes_dictionary)| {
            !takes_dictionary && (*argument.cast::<Variant>()).get_type() == VariantType::DICTIONARY
        });
        let Some(position) = misplaced else { return call(*data, instance, arguments, count, result, error) };
        // gdext stops at the first argument that it refuses.
        let (plain, mut replaced) = (VarDictionary::new().to_variant(), given.to_vec());
        replaced[position] = std::ptr::from_ref(&plain).cast();
        call(*data, instance, replaced.as_ptr(), count, result, error);
    }
}
