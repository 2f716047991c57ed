//! A class that panics on request, to prove that the test runner notices. No shipped build has it.

use godot::prelude::*;

#[derive(GodotClass)]
#[class(init, base = RefCounted)]
struct CombatPlantedPanic;

#[godot_api]
impl CombatPlantedPanic {
    #[func]
    fn trigger() {
        panic!("planted in the extension");
    }
}
