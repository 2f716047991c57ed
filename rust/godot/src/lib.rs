//! The Godot extension: it converts values and emits signals, and decides nothing.

mod combat;
mod convert;
mod files;
mod help;
#[cfg(feature = "planted-panic")]
mod planted_panic;
mod settings;
mod signals;
mod tags;

#[expect(unsafe_code, reason = "gdext's entry point is an unsafe trait")]
mod entry {
    use godot::init::{ExtensionLibrary, InitStage, gdextension};

    struct Cardwright;

    #[gdextension(entry_symbol = cardwright_init)]
    unsafe impl ExtensionLibrary for Cardwright {
        fn on_stage_init(stage: InitStage) {
            match stage {
                InitStage::Servers => crate::help::allow_in_exported_games(),
                InitStage::Scene => crate::tags::register_direct_methods(),
                InitStage::Editor => crate::tags::declare_project_setting(),
                _ => {}
            }
        }

        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::convert::forget_strings();
            }
        }
    }
}
