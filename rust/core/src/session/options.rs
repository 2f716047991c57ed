//! How a run starts, beyond its definition.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::deck::Loadout;
use crate::query::Setup;
use crate::rules::{Reward, Rules, RunId};
use crate::{Error, ErrorCode, Store};

/// What the game decides as a run starts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StartOptions {
    /// The deck, instead of the policy's starting selection.
    pub loadout: Option<Loadout>,
    /// How many of the run's `difficulties` apply.
    pub difficulty: u32,
    /// The stacks of other modifiers that the run holds from the start.
    pub modifiers: BTreeMap<String, u32>,
    /// Cards that no reward pool gives, such as those not yet unlocked.
    pub excluded_cards: Vec<String>,
    /// Likewise, relics.
    pub excluded_relics: Vec<String>,
    /// In a run with several heroes: the deck that each of these has in place of its starting cards. The mode's policy
    /// says which decks are legal.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub decks: BTreeMap<String, Loadout>,
}

impl StartOptions {
    pub(crate) fn excluding<'a>(rules: &Rules, rewards: impl Iterator<Item = &'a Reward>) -> Self {
        let mut options = Self::default();
        for reward in rewards {
            let is_card = matches!(reward, Reward::Card(_));
            let list = if is_card { &mut options.excluded_cards } else { &mut options.excluded_relics };
            list.push(rules.reward_label(*reward).id.to_string());
        }
        options
    }

    pub(crate) fn resolve(&self, rules: &Rules, run: RunId) -> Result<Arc<Setup>, Error> {
        let decks = self.resolve_decks(rules, run)?;
        let (names, run) = (&rules.names, &rules.runs[run]);
        if self.loadout.is_some() && rules.deck.is_none() {
            return Err(Error::new(ErrorCode::NoDeckPolicy, "a loadout needs a mode with a `deckCompositionPolicyId`"));
        }
        let levels = run.difficulties.get(..self.difficulty as usize).ok_or_else(|| {
            let message =
                format!("the run's difficulty is from 0 to {}, not {}", run.difficulties.len(), self.difficulty);
            Error::new(ErrorCode::InvalidCommand, message)
        })?;
        let levels = levels.iter().map(|level| Ok((*level, rules.attachments[*level].default_stacks)));
        let modifiers = self.modifiers.iter().map(|(id, stacks)| {
            Ok((names.require_attachment(Store::Modifier, id)?, i32::try_from(*stacks).unwrap_or(i32::MAX)))
        });
        let mut modifiers = levels.chain(modifiers).collect::<Result<Vec<_>, Error>>()?;
        modifiers.retain(|(_, stacks)| *stacks > 0);
        let cards = self.excluded_cards.iter().map(|id| names.cards.require("card", id).map(Reward::Card));
        let relics =
            self.excluded_relics.iter().map(|id| names.require_attachment(Store::Relic, id).map(Reward::Relic));
        let mut excluded = cards.chain(relics).collect::<Result<Vec<_>, _>>()?;
        excluded.sort_unstable();
        excluded.dedup();
        Ok(Arc::new(Setup { loadout: self.loadout.clone(), modifiers, excluded, decks }))
    }

    /// The `loadout` is the first hero's.
    fn resolve_decks(&self, rules: &Rules, run: RunId) -> Result<Vec<(usize, Vec<crate::rules::CardRuleId>)>, Error> {
        let rule = &rules.runs[run];
        if rule.heroes.len() == 1 || rule.shares_deck {
            let refusal = || Error::new(ErrorCode::InvalidDeck, "only heroes with a deck each can be given decks");
            let is_given = !self.decks.is_empty() || (rule.shares_deck && self.loadout.is_some());
            return if is_given { Err(refusal()) } else { Ok(Vec::new()) };
        }
        let ids = || rule.heroes.iter().map(|hero| &*rules.names.actors[hero.participant.name]);
        let named = self.decks.iter().map(|(id, deck)| {
            let unknown = || Error::unknown("hero", id, crate::problem::nearest(id, ids()));
            Ok((ids().position(|hero| hero == id).ok_or_else(unknown)?, deck))
        });
        let decks = named.chain(self.loadout.iter().map(|deck| Ok::<_, Error>((0, deck))));
        decks.map(|deck| deck.and_then(|(hero, deck)| Ok((hero, crate::deck::constructed(rules, deck)?)))).collect()
    }
}
