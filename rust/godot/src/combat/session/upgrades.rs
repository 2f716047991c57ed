//! Upgrading owned cards, and placing them in compartments.

use cardwright_core::{Command, Placement};
use godot::prelude::*;

use super::CombatSession;
use crate::combat::arguments::{number, optional};
use crate::combat::fault::Fault;
use crate::combat::player::Player;
use crate::combat::result::CombatResult;
use crate::combat::views::{CombatUpgradeOption, DeckCompartment, all};

#[godot_api(secondary)]
impl CombatSession {
    /// Each upgrade that is meant for a card which the player can see, with the card that it would make, or why not.
    #[func(gd_self)]
    fn get_upgrade_options(this: Gd<Self>, instance: i64) -> Array<Gd<CombatUpgradeOption>> {
        Self::show(&this, |session| Ok(session.upgrade_options(number("instance", instance)?)?), all)
    }

    /// Applies an upgrade to an owned card, between encounters.
    #[func(gd_self)]
    fn upgrade_card(this: Gd<Self>, instance: i64, upgrade: StringName) -> Gd<CombatResult> {
        Self::run(&this, || Ok(Command::upgrade_card(number("instance", instance)?, upgrade.to_string())))
    }

    /// Removes one of an owned card's `upgrades` by its `transformation`. A `replacement` upgrade takes its place.
    #[func(gd_self)]
    fn remove_transformation(
        this: Gd<Self>,
        instance: i64,
        transformation: i64,
        #[opt(default = "")] replacement: StringName,
    ) -> Gd<CombatResult> {
        Self::run(&this, || {
            let (card, transformation) = (number("instance", instance)?, number("transformation", transformation)?);
            Ok(Command::remove_transformation(card, transformation, optional(&replacement)))
        })
    }

    /// The player's compartments; none in a mode without a policy for them.
    #[func(gd_self)]
    fn get_compartments(this: Gd<Self>) -> Array<Gd<DeckCompartment>> {
        Self::show(&this, |session| Ok(session.compartments()), all)
    }

    /// Replaces what all compartments hold. `allocations` maps card instances to compartment ids.
    #[func(gd_self)]
    fn apply_deck_compartments(this: Gd<Self>, allocations: AnyDictionary) -> Gd<CombatResult> {
        Self::run(&this, || {
            let placement = |(card, compartment): (Variant, Variant)| {
                let wrong = |_| Fault::argument("`allocations` maps card instances to compartment ids".to_owned());
                let compartment = compartment.try_to_relaxed::<GString>().map_err(wrong)?.to_string();
                Ok(Placement { card: number("allocations", card.try_to().map_err(wrong)?)?, compartment })
            };
            let allocations = allocations.iter_shared().map(placement).collect::<Result<_, Fault>>()?;
            Ok(Command::ApplyDeckCompartments { allocations })
        })
    }
}
