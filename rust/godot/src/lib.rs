//! The Godot extension: it converts values and emits signals, and decides nothing.

mod combat;
mod convert;
mod debugger;
mod files;
#[expect(unsafe_code, reason = "it stands between Godot and gdext")]
mod gdext;
mod help;
#[cfg(feature = "planted-panic")]
mod planted_panic;
mod settings;
mod signals;
mod tags;

#[expect(unsafe_code, reason = "gdext's entry point is an unsafe trait")]
mod entry {
    use godot::init::{ExtensionLibrary, InitStage, gdextension};
    use godot::sys;

    struct Cardwright;

    #[unsafe(no_mangle)]
    unsafe extern "C" fn cardwright_init(
        lookup: sys::GDExtensionInterfaceGetProcAddress,
        library: sys::GDExtensionClassLibraryPtr,
        initialization: *mut sys::GDExtensionInitialization,
    ) -> sys::GDExtensionBool {
        // SAFETY: these are Godot's own arguments, and the lookup gives functions with the same signatures.
        unsafe { cardwright_gdext_init(crate::gdext::lookup_around(lookup), library, initialization) }
    }

    #[gdextension(entry_symbol = cardwright_gdext_init)]
    unsafe impl ExtensionLibrary for Cardwright {
        fn on_stage_init(stage: InitStage) {
            match stage {
                InitStage::Servers => crate::help::allow_in_exported_games(),
                InitStage::Scene => {
                    crate::convert::keep_strings();
                    crate::tags::start();
                    crate::combat::debugger::start_answering();
                }
                InitStage::Editor => crate::tags::declare_project_setting(),
                _ => {}
            }
        }

        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::combat::finish_saves();
                crate::combat::debugger::stop_answering();
                crate::tags::stop();
                crate::convert::forget_strings();
            }
        }
    }
}
