//! How a scenario names a card.

use crate::rules::Rules;
use crate::state::Card;
use crate::{Command, Error, Session};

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
    find_card_among(session, id, |_| true)
}

/// The instances that the ids name for the command's `select`. One that cannot be picked is left for the engine to refuse.
pub(super) fn find_selection(session: &Session, command: &Command, ids: &[String]) -> Result<Vec<u32>, Error> {
    let offered = match command {
        _ if ids.is_empty() => None,
        Command::PlayCard { card, .. } => session.card(*card, None).ok().and_then(|card| card.selection),
        Command::UseAction { action, .. } => session.action(action, None)?.selection,
        _ => None,
    };
    let (candidates, mut selection) = (offered.map(|offered| offered.candidates).unwrap_or_default(), Vec::new());
    for id in ids {
        let unnamed = find_card_among(session, id, |card| candidates.contains(&card) && !selection.contains(&card))?;
        selection.push(unnamed.or(find_card(session, id)?).unwrap_or(0));
    }
    Ok(selection)
}

fn find_card_among(session: &Session, id: &str, is_meant: impl Fn(u32) -> bool) -> Result<Option<u32>, Error> {
    let (rules, state) = (session.engine().rules(), session.engine().visible());
    let (id, upgrades) = card_with_upgrades(rules, id);
    let wanted = rules.names.cards.require("card", id)?;
    let has_upgrades = |card: &Card, ids: &[&str]| {
        rules.card(card).upgrades().map(|upgrade| &*rules.names.upgrades[upgrade]).eq(ids.iter().copied())
    };
    let active = state.fight().map(|fight| fight.active);
    let playable = rules.zones.playable.iter().filter_map(|zone| state.own_pile(&rules.zones, *zone, active?));
    let mut cards = playable.chain(state.all_piles(rules)).flat_map(|pile| state.cards(pile));
    Ok(cards
        .find(|card| {
            card.rule == wanted && is_meant(card.id) && upgrades.as_ref().is_none_or(|ids| has_upgrades(card, ids))
        })
        .map(|card| card.id))
}
