//! A player for whole runs of any content, who also tries what no sensible player would.

use cardwright_core::{Command, Placement, Session};
use serde_json::json;

use crate::Dice;

/// Mostly a legal command, and now and then one that the session may well refuse.
pub fn decide(session: &Session, dice: &mut Dice) -> Command {
    let mut legal = session.legal_commands();
    if session.run_view().is_over {
        Command::Retry
    } else if dice.one_in(12) {
        stray(session, dice)
    } else if legal.is_empty() || (!session.is_in_encounter() && dice.one_in(4)) {
        between_fights(session, dice)
    } else {
        if legal.len() > 1 && !dice.one_in(5) {
            legal.retain(|command| *command != Command::EndTurn);
        }
        legal.swap_remove(dice.below(legal.len()))
    }
}

fn any_id(session: &Session, kind: &str, dice: &mut Dice) -> String {
    dice.any(&session.content().ids(kind)).copied().unwrap_or_default().to_owned()
}

fn between_fights(session: &Session, dice: &mut Dice) -> Command {
    let (card, upgrade) = (1 + dice.below(8) as u32, any_id(session, "card-upgrades", dice));
    match dice.below(12) {
        0..=2 => Command::use_action(any_id(session, "actions", dice), [""; 0]),
        3 => edit_deck(session, dice).unwrap_or(Command::RaiseBoundary { boundary: "node.ended".into() }),
        4 | 5 => Command::upgrade_card(card, upgrade),
        6 => Command::remove_transformation(card, 1 + dice.below(3) as u32, dice.one_in(2).then_some(upgrade)),
        7 => {
            let place = dice
                .any(&session.compartments())
                .map(|compartment| Placement { card, compartment: compartment.id.to_string() });
            Command::ApplyDeckCompartments { allocations: place.into_iter().collect() }
        }
        _ => Command::start_encounter(any_id(session, "encounters", dice)),
    }
}

fn edit_deck(session: &Session, dice: &mut Dice) -> Option<Command> {
    let mut draft = session.deck().ok()?;
    let groups: Vec<_> = draft.loadout().groups.clone().into_iter().collect();
    let (id, group) = dice.any(&groups)?;
    _ = draft.remove(id, dice.any(&group.cards)?);
    dice.any(&draft.view().reserve).inspect(|card| _ = draft.add(id, &(&*card.id).into()));
    Some(Command::ApplyLoadout { loadout: draft.loadout().clone() })
}

fn stray(session: &Session, dice: &mut Dice) -> Command {
    let (actors, number) = (session.actors(), dice.below(12) as u32);
    let targets: Vec<_> = (0..dice.below(3)).filter_map(|_| Some(dice.any(&actors)?.id.to_string())).collect();
    let (offer, relic) = (session.offers().pop(), any_id(session, "relics", dice));
    if let Some(offer) = offer.filter(|offer| !offer.sales.is_empty()) {
        let sale = &offer.sales[dice.below(offer.sales.len())];
        let (card, relic) = if sale.card > 0 { (Some(sale.card), None) } else { (None, Some(sale.id.to_string())) };
        return Command::Sell { offer: offer.id.to_string(), card, relic };
    }
    match dice.below(13) {
        12 => Command::DiscardRelic { relic },
        0 => Command::CONCEDE,
        1 => Command::Retry,
        2 => Command::Cancel,
        3 => Command::Choose { picks: vec![number, dice.below(12) as u32] },
        4 => Command::Roll { minimum: -3, maximum: number as i32 },
        5 => Command::RollWeighted { weights: vec![0.1, number as f64, 0.7] },
        6 => Command::SetData { key: "note".into(), value: json!([number, 0.1, "é"]) },
        7 => Command::RaiseBoundary { boundary: "node.ended".into() },
        8 => Command::SetPreparation { open: dice.one_in(2) },
        9 => Command::use_action(any_id(session, "actions", dice), targets),
        _ => Command::play(number, targets),
    }
}
