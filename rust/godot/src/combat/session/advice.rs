//! Asking a bot what to do.

use cardwright_core::sim::{Bot, Settings};
use godot::prelude::*;

use super::CombatSession;
use super::suggestion::CombatSuggestionTask;
use crate::combat::fault::{Fault, READING};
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
            let Settings { bot, effort, seed, .. } = bot_of(&options)?;
            Ok(self.snapshot().suggest(bot, effort, seed)?.as_ref().map(to_dictionary).unwrap_or_default())
        })
    }

    /// As `suggest_command()`, but it returns at once, and the bot thinks for a few milliseconds in each frame. It needs
    /// no thread. Null if the options are wrong.
    #[func]
    fn suggest_command_async(
        &self,
        #[opt(default = Options::default())] options: Options,
    ) -> Option<Gd<CombatSuggestionTask>> {
        READING.attempt(|| {
            let Settings { bot, effort, seed, .. } = bot_of(&options)?;
            Ok(Some(CombatSuggestionTask::of(self.snapshot().suggest_in_steps(bot, effort, seed)?)))
        })
    }
}

fn bot_of(options: &Options) -> Result<Settings, Fault> {
    let mut settings = Settings::default();
    settings.bot = Bot::Search;
    Keys::of(&options.to_godot(), &["bot", "effort", "seed"])?.bot(&mut settings)?;
    Ok(settings)
}
