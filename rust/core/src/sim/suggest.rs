//! A bot's advice in a live session.

use super::bot::{Player, Recent};
use super::steps::finish;
use super::{Bot, Steps, check_effort};
use crate::random::SplitMix;
use crate::{Command, Error, Session};

impl Session {
    /// What `bot` would do next, from what the player can know; none if nothing is left to do. It changes nothing,
    /// and never advises a command that fails.
    ///
    /// `effort` is as in [`Settings`](super::Settings). `seed` is the bot's own: the same one gives the same advice
    /// in the same situation.
    pub fn suggest(&self, bot: Bot, effort: u32, seed: u64) -> Result<Option<Command>, Error> {
        Ok(finish(self.think(bot, check_effort(effort)?, seed)))
    }

    /// As [`suggest`](Self::suggest), with the same answer, for a caller that cannot wait and has no thread to spare.
    pub fn suggest_in_steps(self, bot: Bot, effort: u32, seed: u64) -> Result<Steps<Option<Command>>, Error> {
        let effort = check_effort(effort)?;
        Ok(Steps::new(async move { self.think(bot, effort, seed).await }))
    }

    async fn think(&self, bot: Bot, effort: u32, seed: u64) -> Option<Command> {
        let (engine, mut legal) = (self.engine(), Vec::new());
        let mut player = Player::new(bot, effort, engine);
        let moves_on = |command: &&Command| {
            matches!(command, Command::EndTurn | Command::Advance { .. } | Command::StartEncounter { .. })
        };
        let latest = self.commands().rev().take_while(|command| !moves_on(command));
        player.begin(SplitMix::nth(seed, self.commands().len() as u64));
        player.recent = latest.fold(Recent::default(), |recent, command| Recent {
            commands: recent.commands + 1,
            has_edited_deck: recent.has_edited_deck || matches!(command, Command::ApplyLoadout { .. }),
        });
        engine.legal_orders(&mut legal);
        player.decide_surely(engine, &legal).await.and_then(|order| Command::listed(&order, engine))
    }
}
