//! A bot's advice in a live session.

use super::bot::{Player, Recent};
use super::{Bot, check_effort};
use crate::execute::{Order, RunOrder};
use crate::random::SplitMix;
use crate::{Command, Error, Session};

impl Session {
    /// What `bot` would do next, from what the player can know; none if nothing is left to do. It changes nothing.
    ///
    /// `effort` is as in [`Settings`](super::Settings). `seed` is the bot's own: the same one gives the same advice
    /// in the same situation.
    pub fn suggest(&self, bot: Bot, effort: u32, seed: u64) -> Result<Option<Command>, Error> {
        let (engine, mut legal) = (self.engine(), Vec::new());
        let mut player = Player::new(bot, check_effort(effort)?, engine);
        if engine.is_at_dead_end() {
            return Ok(Some(Command::Cancel));
        }
        let moves_on = |command: &&Command| {
            matches!(command, Command::EndTurn | Command::Advance { .. } | Command::StartEncounter { .. })
        };
        let latest = self.journal().iter().rev().map(|entry| &entry.command).take_while(|own| !moves_on(own));
        player.begin(SplitMix::nth(seed, self.journal().len() as u64));
        player.recent = latest.fold(Recent::default(), |recent, command| Recent {
            commands: recent.commands + 1,
            has_edited_deck: recent.has_edited_deck || matches!(command, Command::ApplyLoadout { .. }),
        });
        engine.legal_orders(&mut legal);
        let Some(order) = player.decide(engine, &legal) else { return Ok(None) };
        if let Order::Run(order) = &order
            && let RunOrder::SetDeck(deck) = &**order
        {
            return Ok(Some(Command::ApplyLoadout { loadout: self.deck()?.loadout_of(deck) }));
        }
        Ok(Command::listed(&order, engine))
    }
}
