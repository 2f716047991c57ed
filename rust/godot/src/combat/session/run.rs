//! What a game does between fights: starting them, flows, and its own data and rolls.

use cardwright_core::Command;
use godot::prelude::*;

use super::CombatSession;
use crate::combat::arguments;
use crate::combat::fault::Fault;
use crate::combat::options::{Keys, Options};
use crate::combat::player::Player;
use crate::combat::result::CombatResult;
use crate::convert::{to_dictionary, to_json};

#[godot_api(secondary)]
impl CombatSession {
    /// Begins a fight.
    #[func(gd_self)]
    fn start_encounter(this: Gd<Self>, encounter: StringName) -> Gd<CombatResult> {
        Self::run(&this, || Ok(Command::start_encounter(encounter.to_string())))
    }

    /// Goes back to before the fight that is in progress or was just lost, to change decks and try again.
    #[func(gd_self)]
    fn retry(this: Gd<Self>) -> Gd<CombatResult> {
        Self::run(&this, || Ok(Command::Retry))
    }

    /// Runs a `playerInvokable` zone flow. `options` may have a `count`, the `card_id` to create, the instances of
    /// explicit `cards`, and `as_tool` for a flow that allows `Tool`.
    #[func(gd_self)]
    fn run_flow(
        this: Gd<Self>,
        flow: StringName,
        #[opt(default = Options::default())] options: Options,
    ) -> Gd<CombatResult> {
        Self::run(&this, || {
            let mut command = Keys::of(&options.to_godot(), &["count", "card_id", "cards", "as_tool"])?.into_fields();
            command.extend_dictionary(&vdict! { "type" => "run_flow", "flow" => &flow }, true);
            arguments::command(&command.to_variant())
        })
    }

    /// Raises `node.ended`, or a boundary that the content has made up.
    #[func(gd_self)]
    fn raise_boundary(this: Gd<Self>, boundary: StringName) -> Gd<CombatResult> {
        Self::run(&this, || Ok(Command::RaiseBoundary { boundary: boundary.to_string() }))
    }

    /// Keeps a value of the game's own in the run, and so in its saves. It takes what JSON can hold; null removes it.
    #[func(gd_self)]
    fn set_data(this: Gd<Self>, key: GString, value: Variant) -> Gd<CombatResult> {
        Self::run(&this, || {
            let value = to_json(&value).map_err(|reason| Fault::argument(format!("`value` is wrong: {reason}")))?;
            Ok(Command::SetData { key: key.to_string(), value })
        })
    }

    /// A copy of everything kept with `set_data()`, by key.
    #[func]
    fn get_data(&self) -> VarDictionary {
        self.read(|session| Ok(to_dictionary(&session.data())))
    }

    /// Rolls a whole number, both ends included, from a stream that only the game uses. The `rolled` event has it.
    #[func(gd_self)]
    fn roll(this: Gd<Self>, minimum: i64, maximum: i64) -> Gd<CombatResult> {
        Self::run(&this, || match (i32::try_from(minimum), i32::try_from(maximum)) {
            (Ok(minimum), Ok(maximum)) => Ok(Command::Roll { minimum, maximum }),
            _ => Err(Fault::argument(format!("a roll's ends must be from {} to {}", i32::MIN, i32::MAX))),
        })
    }

    /// As `roll()`, for a position in `weights`, in proportion to its weight.
    #[func(gd_self)]
    fn roll_weighted(this: Gd<Self>, weights: PackedFloat32Array) -> Gd<CombatResult> {
        Self::run(&this, || {
            Ok(Command::RollWeighted { weights: weights.as_slice().iter().copied().map(f64::from).collect() })
        })
    }
}
