//! Keeps a typed `Dictionary` in the wrong place from aborting Godot.
//!
//! gdext 0.5.5 words an argument that it cannot convert with `Debug`, which overflows the stack on a typed
//! `Dictionary`. That happens before any of our code runs. So each method is registered with a check in front, which
//! hands gdext a plain dictionary to refuse instead. Typed calls need none, since Godot has checked their arguments.

use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::sync::OnceLock;

use godot::prelude::*;
use godot::sys::{self, GDExtensionConstVariantPtr as Argument};

type Function = sys::GDExtensionInterfaceFunctionPtr;
type Register = Option<sys::GDExtensionInterfaceClassdbRegisterExtensionClassMethod>;

const REGISTER: &CStr = c"classdb_register_extension_class_method";

static GODOTS_LOOKUP: OnceLock<sys::GDExtensionInterfaceGetProcAddress> = OnceLock::new();

struct Method {
    call: sys::GDExtensionClassMethodCall,
    data: *mut c_void,
    /// For each parameter.
    takes_dictionary: Vec<bool>,
}

/// What gdext should look Godot's functions up with, in place of `lookup`.
pub(crate) fn checking(lookup: sys::GDExtensionInterfaceGetProcAddress) -> sys::GDExtensionInterfaceGetProcAddress {
    GODOTS_LOOKUP.get_or_init(|| lookup).and(Some(look_up))
}

unsafe fn godots_function(name: &CStr) -> Function {
    // SAFETY: Godot's lookup takes any name.
    unsafe { (*GODOTS_LOOKUP.get()?)?(name.as_ptr()) }
}

unsafe extern "C" fn look_up(name: *const c_char) -> Function {
    // SAFETY: gdext passes a C string, and casts the answer back to the signature that goes with that name.
    unsafe {
        let name = CStr::from_ptr(name);
        if name == REGISTER { transmute::<Register, Function>(Some(register)) } else { godots_function(name) }
    }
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
