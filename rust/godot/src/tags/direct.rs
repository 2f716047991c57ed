//! `TagSet.has` and `TagQuery.matches`, the two calls that games make most.
//!
//! For a `#[func]`, gdext copies each argument and counts a reference to each object, which costs several times what
//! the check does. So these two are registered as `#[func(gd_self)]` would do it, with one addition: a typed call first
//! tries to answer from the pointers that it was given. First calls, faults and untyped calls take gdext's usual way.

use std::ffi::c_void;
use std::panic::AssertUnwindSafe;

use godot::meta::conv::InParamTuple;
use godot::prelude::*;
use godot::private::{CallContext, Signature, Storage, as_storage, handle_fallible_ptrcall, handle_fallible_varcall};
#[cfg(not(target_family = "wasm"))]
use godot::private::{DocsItem, DocsShard, InherentImplDocs};
use godot::register::info::MethodFlags;
use godot::register::private::method::ClassMethodInfo;
use godot::sys::{self, GDExtensionClassInstancePtr as Instance, GDExtensionConstTypePtr as Argument};

use super::query::TagQuery;
use super::set::TagSet;
use super::table::{Listed, Table, find_unlocked};

/// A class's method that takes one argument and returns a `bool`.
trait Direct: Listed + Inherits<RefCounted> + Inherits<<Self as GodotClass>::Base> {
    type Arguments: InParamTuple;
    const CALL: CallContext<'static>;
    const METHOD: &str;
    const PARAMETER: &str;

    fn answer(this: Gd<Self>, arguments: Self::Arguments) -> bool;

    /// Nothing leaves the call to [`answer`](Self::answer).
    ///
    /// # Safety
    /// `argument` must be the one argument of a typed call of this method.
    unsafe fn answer_directly(this: &Self::Data, argument: Argument) -> Option<bool>;
}

impl Direct for TagSet {
    type Arguments = (StringName,);
    const CALL: CallContext<'static> = CallContext::func("TagSet", Self::METHOD);
    const METHOD: &str = "has";
    const PARAMETER: &str = "tag";

    fn answer(this: Gd<Self>, (tag,): Self::Arguments) -> bool {
        Self::has(this, tag)
    }

    #[inline]
    unsafe fn answer_directly(this: &Self::Data, argument: Argument) -> Option<bool> {
        // SAFETY: it points to the engine's `StringName`, which gdext's wraps transparently, for the whole call.
        this.has(unsafe { &*argument.cast() }).ok()
    }
}

impl Direct for TagQuery {
    type Arguments = (Option<Gd<TagSet>>,);
    const CALL: CallContext<'static> = CallContext::func("TagQuery", Self::METHOD);
    const METHOD: &str = "matches";
    const PARAMETER: &str = "tags";

    fn answer(this: Gd<Self>, (tags,): Self::Arguments) -> bool {
        Self::matches(this, tags)
    }

    #[inline]
    unsafe fn answer_directly(this: &Self::Data, argument: Argument) -> Option<bool> {
        // SAFETY: it is null or points to an object's address, which is only looked up.
        let tags = unsafe { argument.cast::<usize>().as_ref() }?;
        this.matches(Table::read().find::<TagSet>(*tags)?).ok()
    }
}

/// Gives the editor's help what `#[func]` would take from a doc comment.
macro_rules! document {
    ($class:ty, $method:literal, $parameter:literal: $kind:literal, $text:literal) => {
        #[cfg(not(target_family = "wasm"))]
        sys::shard_add!(godot::private::__GODOT_DOCS_REGISTRY; DocsShard::new::<$class>(DocsItem::InherentImpl(
            InherentImplDocs {
                methods_xml: concat!(
                    "<method name=\"", $method, "\"><return type=\"bool\" />",
                    "<param index=\"0\" name=\"", $parameter, "\" type=\"", $kind, "\" />",
                    "<description>", $text, "</description></method>",
                ),
                ..InherentImplDocs::default()
            }
        )));
    };
}

document!(TagSet, "has", "tag": "StringName", "Whether [param tag] is present: itself, or through a descendant or type.");
document!(TagQuery, "matches", "tags": "TagSet", "Whether [param tags] satisfies the query.");

/// Call it once the classes are registered. Godot drops the methods with their classes.
pub(super) fn register_direct_methods() {
    register::<TagSet>();
    register::<TagQuery>();
}

fn register<T: Direct>() {
    // SAFETY: both functions read `T::Arguments` and write a `bool`.
    let method = unsafe {
        ClassMethodInfo::from_signature::<T, T::Arguments, bool>(
            T::METHOD.into(),
            Some(untyped_call::<T>),
            Some(typed_call::<T>),
            MethodFlags::NORMAL | MethodFlags::CONST,
            &[T::PARAMETER],
            Vec::new(),
        )
    };
    method.register_extension_class_method();
}

fn answer<T: Direct>(instance: Instance, arguments: T::Arguments) -> bool {
    // SAFETY: only the two functions below pass this on, with the live receiver that Godot gave them.
    T::answer(unsafe { as_storage::<T>(instance) }.get_gd(), arguments)
}

unsafe extern "C" fn typed_call<T: Direct>(
    _: *mut c_void,
    instance: Instance,
    arguments: *const Argument,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: Godot passes a live `T`, and the arguments and room for the result that `register` declared. The
    // receiver lives for the whole call, and so does the data of its slot.
    let call = || unsafe {
        let address = as_storage::<T>(instance).base().obj_sys().addr();
        let answered = match find_unlocked::<T>(address) {
            Some(this) => T::answer_directly(&*this, *arguments),
            None => Table::find_shared::<T>(address).and_then(|this| T::answer_directly(&this, *arguments)),
        };
        if let Some(answer) = answered {
            result.cast::<bool>().write(answer);
            return Ok(());
        }
        let kind = sys::PtrcallType::Standard;
        Signature::<T::Arguments, bool>::in_ptrcall(instance, &T::CALL, arguments, result, answer::<T>, kind)
    };
    handle_fallible_ptrcall(&T::CALL, AssertUnwindSafe(call));
}

unsafe extern "C" fn untyped_call<T: Direct>(
    _: *mut c_void,
    instance: Instance,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: Godot passes a live `T`, `count` arguments, and room for the result and for an error.
    unsafe {
        let answer = answer::<T>;
        let call = move || {
            Signature::<T::Arguments, bool>::in_varcall(
                instance,
                &T::CALL,
                arguments,
                count,
                &[],
                result,
                error,
                answer,
            )
        };
        handle_fallible_varcall(&T::CALL, &mut *error, AssertUnwindSafe(call));
    }
}
