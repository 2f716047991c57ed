//! Godot's pseudolocalization knows only placeholders such as `%s`, and would garble our `{amount}`.

use godot::classes::Engine;
use godot::prelude::*;

const STAND_IN: &str = "%s";

/// The translation of `template`, garbled except for its placeholders. Nothing if pseudolocalization is off.
pub(super) fn around_placeholders(template: &str) -> Option<String> {
    // The small set of bindings that we build with has neither class.
    let mut server = Engine::singleton().get_singleton("TranslationServer")?;
    if !server.call("is_pseudolocalization_enabled", &[]).booleanize() {
        return None;
    }
    let mut domain = server.call("get_or_add_domain", vslice![""]).try_to::<Gd<RefCounted>>().ok()?;
    // Godot has no other way to the plain translation. Unlike the server's switch, the domain's notifies nobody.
    domain.call("set_pseudolocalization_enabled", vslice![false]);
    let plain = Engine::singleton().tr(template).to_string();
    domain.call("set_pseudolocalization_enabled", vslice![true]);

    let mut garble = |text: &str| domain.call("pseudolocalize", vslice![text]).to_string();
    let (words, placeholders) = split(&plain);
    let mut garbled: Vec<_> = garble(&words.join(STAND_IN)).split(STAND_IN).map(str::to_owned).collect();
    // A project can have Godot garble its own placeholders too.
    if garbled.len() != words.len() {
        garbled = words.into_iter().map(garble).collect();
    }
    Some(garbled.iter().zip(placeholders.into_iter().chain([""])).flat_map(|(word, key)| [word, key]).collect())
}

/// The text around the placeholders, and those with their braces. The first list is longer by one.
fn split(template: &str) -> (Vec<&str>, Vec<&str>) {
    let (mut words, mut placeholders, mut done) = (Vec::new(), Vec::new(), 0);
    for (end, _) in template.match_indices('}') {
        if let Some(start) = template[done..end].rfind('{').map(|start| done + start) {
            words.push(&template[done..start]);
            placeholders.push(&template[start..=end]);
            done = end + 1;
        }
    }
    words.push(&template[done..]);
    (words, placeholders)
}
