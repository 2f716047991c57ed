//! Changing a run's deck.

use cardwright_core::Command;
use godot::prelude::*;

use super::CombatSession;
use crate::combat::arguments::number;
use crate::combat::deck::DeckLoadout;
use crate::combat::fault::{Fault, READING};
use crate::combat::player::Player;
use crate::combat::result::CombatResult;

#[godot_api(secondary)]
impl CombatSession {
    /// A copy of the deck, over the cards owned now. Editing it changes nothing until `apply_loadout()`. Null if the
    /// run has no deck policy.
    #[func]
    fn get_loadout(&self) -> Option<Gd<DeckLoadout>> {
        READING.attempt(|| {
            let state = self.state.lock();
            Ok(Some(DeckLoadout::of_session(&state.content_path, &state.session.run_view().id, state.session.deck()?)))
        })
    }

    /// Replaces the whole deck. The loadout must have no problem, and is left as it is.
    #[func(gd_self)]
    fn apply_loadout(this: Gd<Self>, loadout: Option<Gd<DeckLoadout>>) -> Gd<CombatResult> {
        Self::run(&this, || {
            let loadout = loadout.ok_or_else(|| Fault::argument("`loadout` is null".to_owned()))?.bind().fields();
            let command = Command::ApplyLoadout { loadout: loadout.with_copies()? };
            Self::with_session(&this, |session| {
                session.check(&command)?;
                loadout.check_for(session)
            })?;
            Ok(command)
        })
    }

    /// Whether the deck can be changed now and, if not, why.
    #[func(gd_self)]
    fn check_deck_window(this: Gd<Self>) -> Gd<CombatResult> {
        CombatResult::of_work(|| Ok(Self::with_session(&this, |session| session.check_deck_window())?))
    }

    /// Swaps the instance `replaced`, in a group, for `replacement` from the reserve.
    #[func(gd_self)]
    fn swap_card(this: Gd<Self>, group: StringName, replaced: i64, replacement: i64) -> Gd<CombatResult> {
        Self::run(&this, || {
            Ok(Command::swap_card(
                group.to_string(),
                number("replaced", replaced)?,
                number("replacement", replacement)?,
            ))
        })
    }

    /// Chooses a group's module, and fills the group with its starting cards.
    #[func(gd_self)]
    fn choose_module(this: Gd<Self>, group: StringName, module: StringName) -> Gd<CombatResult> {
        Self::run(&this, || Ok(Command::choose_module(group.to_string(), module.to_string())))
    }

    /// Opens or closes a preparation step. Starting an encounter closes it.
    #[func(gd_self)]
    fn set_preparation(this: Gd<Self>, open: bool) -> Gd<CombatResult> {
        Self::run(&this, || Ok(Command::SetPreparation { open }))
    }
}
