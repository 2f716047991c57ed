//! Asking a bot what to do.

use cardwright_core::sim::{Bot, Settings};
use godot::prelude::*;

use super::CombatSession;
use crate::combat::fault::READING;
use crate::combat::options::{Keys, Options};
use crate::convert::to_dictionary;

#[godot_api(secondary)]
impl CombatSession {
    /// The command that a bot would give next, for auto-play or a hint; empty if nothing is left to do. It changes
    /// nothing, and uses only what the player can know.
    ///
    /// `options` may have the `bot` (`search`, `greedy` or `random`), the search's `effort` (10) and the bot's own
    /// `seed` (0).
    #[func]
    fn suggest_command(&self, #[opt(default = Options::default())] options: Options) -> VarDictionary {
        READING.attempt(|| {
            let mut settings = Settings::default();
            settings.bot = Bot::Search;
            Keys::of(&options.to_godot(), &["bot", "effort", "seed"])?.bot(&mut settings)?;
            Ok(self
                .snapshot()
                .suggest(settings.bot, settings.effort, settings.seed)?
                .as_ref()
                .map(to_dictionary)
                .unwrap_or_default())
        })
    }
}
