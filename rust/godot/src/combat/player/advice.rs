//! Asking a bot what to do.

use godot::prelude::*;

use super::suggestion::CombatSuggestionTask;
use super::{CombatSeat, CombatSession, Player};
use crate::combat::fault::READING;
use crate::combat::options::Options;
use crate::convert::to_dictionary;

for_session_and_seat! {
    /// The command that a bot would give next, for auto-play or a hint; empty if nothing is left to do. It changes
    /// nothing, and uses only what the player can know.
    ///
    /// `options` may have the `bot` (`search`, `greedy` or `random`), the search's `effort` (10) and the bot's own
    /// `seed` (0).
    #[func]
    fn suggest_command(&self, #[opt(default = Options::default())] options: Options) -> VarDictionary {
        READING.attempt(|| {
            Ok(self.think(&options.for_bot()?)?.run_while(|| true).flatten().as_ref().map(to_dictionary).unwrap_or_default())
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
            Ok(Some(CombatSuggestionTask::of(self.think(&options.for_bot()?)?)))
        })
    }
}
