//! `ProjectSettings`, which the small set of bindings that we build with lacks.

use godot::classes::Engine;
use godot::prelude::*;

pub(crate) fn call(method: &str, arguments: &[Variant]) -> Variant {
    let settings = Engine::singleton().get_singleton("ProjectSettings");
    settings.map_or_else(|| "".to_variant(), |mut settings| settings.call(method, arguments))
}

/// The operating system's path for a `res://` or `user://` path.
pub(crate) fn globalize(path: &str) -> String {
    call("globalize_path", vslice![path]).to_string()
}
