//! The Godot extension: it converts values and emits signals, and decides nothing.

#[cfg(feature = "planted-panic")]
mod planted_panic;

#[expect(unsafe_code, reason = "gdext's entry point is an unsafe trait")]
mod entry {
    use godot::init::{ExtensionLibrary, gdextension};

    struct Cardwright;

    #[gdextension(entry_symbol = cardwright_init)]
    unsafe impl ExtensionLibrary for Cardwright {}
}
