//! How a scenario names a card.

use crate::rules::Rules;
use crate::state::Card;
use crate::{Error, Session};

/// Splits `strike with strike+, ember` into the card and its upgrades. `strike with` asks for none.
pub(super) fn card_with_upgrades<'t>(rules: &Rules, text: &'t str) -> (&'t str, Option<Vec<&'t str>>) {
    let split = text.split_once(" with ").or_else(|| Some((text.strip_suffix(" with")?, "")));
    match split.filter(|_| rules.names.cards.id(text).is_none()) {
        Some((card, list)) => (card, Some(list.split(',').map(str::trim).filter(|id| !id.is_empty()).collect())),
        None => (text, None),
    }
}

/// The first instance of a card: where the active actor can play it, if there is one there.
pub(super) fn find_card(session: &Session, id: &str) -> Result<Option<u32>, Error> {
    let (rules, state) = (session.engine().rules(), session.engine().visible());
    let (id, upgrades) = card_with_upgrades(rules, id);
    let wanted = rules.names.cards.require("card", id)?;
    let has_upgrades = |card: &Card, ids: &[&str]| {
        rules.card(card).upgrades().map(|upgrade| &*rules.names.upgrades[upgrade]).eq(ids.iter().copied())
    };
    let active = state.fight().map(|fight| fight.active);
    let playable = rules.zones.playable.iter().filter_map(|zone| rules.zones.own_pile(*zone, active?));
    let mut cards = playable.chain(state.all_piles(rules)).flat_map(|pile| state.cards(pile));
    Ok(cards
        .find(|card| card.rule == wanted && upgrades.as_ref().is_none_or(|ids| has_upgrades(card, ids)))
        .map(|card| card.id))
}
