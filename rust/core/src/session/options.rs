//! How a run starts, beyond its definition.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::deck::Loadout;
use crate::query::Setup;
use crate::rules::{Reward, Rules};
use crate::{Error, ErrorCode, Store};

/// What the game decides as a run starts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StartOptions {
    /// The deck, instead of the policy's starting selection.
    pub loadout: Option<Loadout>,
    /// The stacks of modifiers that the run holds from the start, as for a difficulty level.
    pub modifiers: BTreeMap<String, u32>,
    /// Cards that no reward pool gives, such as those not yet unlocked.
    pub excluded_cards: Vec<String>,
    /// Likewise, relics.
    pub excluded_relics: Vec<String>,
}

impl StartOptions {
    pub(crate) fn resolve(&self, rules: &Rules) -> Result<Arc<Setup>, Error> {
        let names = &rules.names;
        if self.loadout.is_some() && rules.deck.is_none() {
            return Err(Error::new(ErrorCode::NoDeckPolicy, "a loadout needs a mode with a `deckCompositionPolicyId`"));
        }
        let modifiers = self.modifiers.iter().map(|(id, stacks)| {
            Ok((names.require_attachment(Store::Modifier, id)?, i32::try_from(*stacks).unwrap_or(i32::MAX)))
        });
        let mut modifiers = modifiers.collect::<Result<Vec<_>, Error>>()?;
        modifiers.retain(|(_, stacks)| *stacks > 0);
        let cards = self.excluded_cards.iter().map(|id| names.cards.require("card", id).map(Reward::Card));
        let relics =
            self.excluded_relics.iter().map(|id| names.require_attachment(Store::Relic, id).map(Reward::Relic));
        let mut excluded = cards.chain(relics).collect::<Result<Vec<_>, _>>()?;
        excluded.sort_unstable();
        excluded.dedup();
        Ok(Arc::new(Setup { loadout: self.loadout.clone(), modifiers, excluded }))
    }
}
