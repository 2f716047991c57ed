//! Lets the editor's debugger put questions to a running game.

use godot::classes::Engine;
use godot::prelude::*;

fn debugger() -> Option<Gd<Object>> {
    let engine = Engine::singleton();
    let mut debugger = engine.has_singleton("EngineDebugger").then(|| engine.get_singleton("EngineDebugger"))??;
    debugger.call("is_active", &[]).booleanize().then_some(debugger)
}

/// Answers each message under `capture`, which carries a text and a number, with `<capture>:view`. It tells whether a
/// debugger is attached; without one it does nothing.
pub(crate) fn start_answering(capture: &'static str, look: impl Fn(&str, i64) -> VarDictionary + 'static) -> bool {
    let Some(mut debugger) = debugger() else { return false };
    let answer = Callable::from_fn("answer", move |arguments| {
        let asked = arguments.get(1).and_then(|data| data.try_to::<VarArray>().ok()).unwrap_or_default();
        let text = asked.get(0).map(|text| text.to_string()).unwrap_or_default();
        let view = look(&text, asked.get(1).and_then(|number| number.try_to().ok()).unwrap_or_default());
        if let Some(mut debugger) = self::debugger() {
            debugger.call("send_message", vslice![format!("{capture}:view"), varray![&view]]);
        }
        true
    });
    debugger.call("register_message_capture", vslice![capture, answer]);
    true
}

pub(crate) fn stop_answering(capture: &str) {
    if let Some(mut debugger) = debugger()
        && debugger.call("has_capture", vslice![capture]).booleanize()
    {
        debugger.call("unregister_message_capture", vslice![capture]);
    }
}
