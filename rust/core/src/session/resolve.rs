//! Converts between commands, which use the content's string ids, and the engine's orders, which use indices.

use super::Command;
use crate::deck::DeckDraft;
use crate::definitions::Invocation;
use crate::engine::Engine;
use crate::message::{self, Message};
use crate::query::{Answer, Order, Play, Reader, RunOrder, Terms, Ware};
use crate::rules::{Action, MAX_CARD_COUNT};
use crate::state::CardEditKind;
use crate::view::Viewer;
use crate::{Error, ErrorCode, Store};

const MAX_DATA_KEY_CHARS: usize = 128;
const MAX_DATA_BYTES: usize = 1 << 20;
/// How deeply a value of game data may nest. It leaves room for the save around it, within the parser's limit.
const MAX_DATA_DEPTH: usize = 64;

fn ensure(holds: bool, fault: impl std::fmt::Display) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::new(ErrorCode::InvalidCommand, fault.to_string())) }
}

fn fits_depth(value: &serde_json::Value, depth: usize) -> bool {
    let mut inner =
        value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|fields| fields.values()));
    depth > 0 && inner.all(|value| fits_depth(value, depth - 1))
}

impl Command {
    pub(super) fn resolve(&self, engine: &Engine) -> Result<Order, Error> {
        let viewer = Viewer { rules: engine.rules(), state: engine.committed() };
        Ok(match self {
            Self::StartEncounter { encounter } => {
                Order::StartEncounter(viewer.rules.names.encounters.require("encounter", encounter)?)
            }
            Self::PlayCard { card, targets, cards, cost_option } => Order::Play(Play {
                card: *card,
                terms: viewer.terms(viewer.card_action(*card), cost_option, (targets, cards))?,
            }),
            Self::UseAction { action, actor, targets, cards, cost_option } => {
                let action = viewer.rules.names.actions.require("action", action)?;
                let terms = viewer.terms(Some(&viewer.rules.actions[action]), cost_option, (targets, cards))?;
                let user = actor.as_ref().map(|actor| viewer.find_actor(actor)).transpose()?;
                Order::Use(action, Terms { user: user.filter(|user| *user != viewer.state.sender()), ..terms })
            }
            Self::Advance { option } => Order::Advance(*option),
            Self::EndTurn => Order::EndTurn,
            Self::Pick { pick } => Order::Answer(Answer::Pick(*pick)),
            Self::Confirm => Order::Answer(Answer::Confirm),
            Self::Choose { picks } => {
                let choice = engine.pending().map(|pending| &pending.choice);
                if let Some(choice) = choice.filter(|choice| choice.picked.len() + picks.len() > choice.maximum) {
                    return Err(Error::refusal(
                        ErrorCode::InvalidChoice,
                        Message::new(message::TOO_MANY_PICKS).value("count", choice.maximum),
                    ));
                }
                let is_complete = picks.len() == 1 && choice.is_some_and(|choice| choice.maximum == 1);
                Order::Answers(
                    picks.iter().copied().map(Answer::Pick).chain((!is_complete).then_some(Answer::Confirm)).collect(),
                )
            }
            Self::Cancel => Order::Cancel,
            other => Order::Run(Box::new(viewer.run_order(other, engine)?)),
        })
    }

    /// None for an order that is never among the legal ones, nor given by a bot.
    pub(crate) fn listed(order: &Order, engine: &Engine) -> Option<Self> {
        let viewer @ Viewer { rules, .. } = Viewer { rules: engine.rules(), state: engine.committed() };
        Some(match order {
            Order::Play(Play { card, terms }) => {
                let (cost_option, targets) = viewer.spell_terms(viewer.card_action(*card), terms);
                Self::PlayCard { card: *card, targets, cards: terms.cards.to_vec(), cost_option }
            }
            Order::Use(action, terms) => {
                let (cost_option, targets) = viewer.spell_terms(Some(&rules.actions[*action]), terms);
                Self::UseAction {
                    action: rules.names.actions[*action].to_string(),
                    actor: terms.user.map(|user| viewer.name(user).to_string()),
                    targets,
                    cards: terms.cards.to_vec(),
                    cost_option,
                }
            }
            Order::Advance(option) => Self::Advance { option: *option },
            Order::EndTurn => Self::EndTurn,
            Order::Answer(Answer::Pick(pick)) => Self::Pick { pick: *pick },
            Order::Answer(Answer::Confirm) => Self::Confirm,
            Order::Cancel => Self::Cancel,
            Order::Run(order) => match **order {
                RunOrder::Claim(offer, item) => Self::Claim { offer: rules.names.offers[offer].to_string(), item },
                RunOrder::Dismiss(offer) => Self::Dismiss { offer: rules.names.offers[offer].to_string() },
                RunOrder::Concede(None) => Self::CONCEDE,
                RunOrder::SetPreparation(open) => Self::SetPreparation { open },
                RunOrder::SetDeck(ref deck) => Self::ApplyLoadout {
                    loadout: DeckDraft::of_state(engine.rules(), viewer.state).ok()?.loadout_of(deck),
                },
                _ => return None,
            },
            Order::StartEncounter(_) | Order::Answers(_) | Order::Start(_) => return None,
        })
    }
}

impl<'a> Viewer<'a> {
    /// None for a card that cannot be played from where it lies, so that no error tells what a secret card is.
    fn card_action(&self, card: u32) -> Option<&'a Action> {
        let reader = Reader::new(self.rules, self.state);
        let spot = reader.active_actor().and_then(|actor| reader.playable_spot(actor, card)).ok()?;
        Some(&self.rules.card(self.state.card(spot)).action)
    }

    /// Without an `action`, the play is refused later, with the usual reason.
    fn terms(
        &self,
        action: Option<&Action>,
        option: &Option<String>,
        (targets, cards): (&[String], &[u32]),
    ) -> Result<Terms, Error> {
        let option = action.zip(option.as_deref()).map_or(Ok(0), |(action, id)| {
            let ids = || action.cost_options.iter().map(|option| option.id.as_deref());
            ids()
                .position(|candidate| candidate == Some(id))
                .ok_or_else(|| Error::unknown("cost option", id, crate::problem::nearest(id, ids().flatten())))
        })?;
        Ok(Terms {
            option: option as u32,
            user: None,
            cards: cards.into(),
            targets: targets.iter().map(|target| self.find_actor(target)).collect::<Result<_, _>>()?,
        })
    }

    fn spell_terms(&self, action: Option<&Action>, terms: &Terms) -> (Option<String>, Vec<String>) {
        let option = action.and_then(|action| action.cost_options.get(terms.option as usize)?.id.as_deref());
        (
            option.map(str::to_owned),
            terms.targets.iter().map(|target| self.state.name_of(self.rules, *target).to_string()).collect(),
        )
    }

    fn run_order(&self, command: &Command, engine: &Engine) -> Result<RunOrder, Error> {
        let names = &self.rules.names;
        Ok(match command {
            Command::Concede { seat } => RunOrder::Concede(seat.as_ref().map(|seat| self.find_seat(seat)).transpose()?),
            Command::SetLeader { hero } => RunOrder::SetLeader(self.find_actor(hero)?),
            Command::Retry => RunOrder::Retry,
            Command::SetPreparation { open } => RunOrder::SetPreparation(*open),
            Command::TransformCard { card, upgrade, transformation } => {
                let upgrade = upgrade.as_ref().map(|id| names.upgrades.require("upgrade", id)).transpose()?;
                let kind = match (upgrade, *transformation) {
                    (Some(upgrade), None) => CardEditKind::Apply(upgrade),
                    (Some(upgrade), Some(old)) => CardEditKind::Replace(old, upgrade),
                    (None, Some(old)) => CardEditKind::Remove(old),
                    (None, None) => {
                        return Err(Error::new(
                            ErrorCode::InvalidCommand,
                            "give an `upgrade`, a `transformation` or both",
                        ));
                    }
                };
                RunOrder::Transform(*card, kind)
            }
            Command::ApplyDeckCompartments { allocations } => {
                Reader::new(self.rules, self.state).check_compartment_window()?;
                ensure(
                    allocations.len() <= MAX_CARD_COUNT as usize,
                    format_args!("at most {MAX_CARD_COUNT} cards are placed"),
                )?;
                let placed = allocations
                    .iter()
                    .map(|placement| Ok((placement.card, self.find_compartment(&placement.compartment)?)));
                RunOrder::Allocate(placed.collect::<Result<_, Error>>()?)
            }
            Command::Claim { offer, item } => RunOrder::Claim(names.offers.require("offer", offer)?, *item),
            Command::Dismiss { offer } => RunOrder::Dismiss(names.offers.require("offer", offer)?),
            Command::Sell { offer, card, relic } => {
                let ware = match (card, relic) {
                    (Some(card), None) => Ware::Card(*card),
                    (None, Some(relic)) => Ware::Relic(names.require_attachment(Store::Relic, relic)?),
                    _ => {
                        return Err(Error::new(ErrorCode::InvalidCommand, "a sale takes either a `card` or a `relic`"));
                    }
                };
                RunOrder::Sell(names.offers.require("offer", offer)?, ware)
            }
            Command::DiscardRelic { relic } => RunOrder::Discard(names.require_attachment(Store::Relic, relic)?),
            Command::RunFlow { flow: id, count, card_id, cards, as_tool } => {
                let flow = names.flows.require("zone flow", id)?;
                let rule = &self.rules.zones.flows[flow];
                let is_allowed =
                    if *as_tool { rule.invocations.contains(&Invocation::Tool) } else { rule.is_player_invokable };
                ensure(
                    is_allowed,
                    format_args!(
                        "flow `{id}` {}",
                        if *as_tool { "does not allow `Tool`" } else { "is not `playerInvokable`" }
                    ),
                )?;
                let most = count
                    .unwrap_or(0)
                    .max(cards.as_ref().map_or(0, |cards| cards.len().try_into().unwrap_or(u32::MAX)));
                ensure(most <= MAX_CARD_COUNT as u32, format_args!("a flow takes at most {MAX_CARD_COUNT} cards"))?;
                let card = card_id.as_ref().map(|card| names.cards.require("card", card)).transpose()?;
                RunOrder::Flow { flow, count: *count, card, instances: cards.clone() }
            }
            Command::RaiseBoundary { boundary: name } => {
                let boundary = names.boundaries.require("boundary", name)?;
                ensure(boundary.is_raised_by_game(), format_args!("only the engine raises `{name}`"))?;
                RunOrder::Boundary(boundary)
            }
            Command::SetData { key, value } => {
                ensure(
                    (1..=MAX_DATA_KEY_CHARS).contains(&key.chars().count()),
                    format_args!("a key is 1 to {MAX_DATA_KEY_CHARS} characters"),
                )?;
                ensure(fits_depth(value, MAX_DATA_DEPTH), format_args!("a value nests at most {MAX_DATA_DEPTH} deep"))?;
                let text = value.to_string();
                ensure(
                    text.len() <= MAX_DATA_BYTES,
                    format_args!("a value is at most {MAX_DATA_BYTES} bytes of JSON"),
                )?;
                RunOrder::SetData(key.clone(), (!value.is_null()).then_some(text))
            }
            &Command::Roll { minimum, maximum } => {
                let count = u32::try_from(i64::from(maximum) - i64::from(minimum) + 1).unwrap_or(0);
                ensure(count > 0, "a roll's range holds from 1 to 2^32 - 1 numbers")?;
                RunOrder::RollRange { minimum: minimum.into(), count }
            }
            Command::RollWeighted { weights } => {
                let weighted: Vec<_> = weights.iter().copied().zip(0..).filter(|(weight, _)| *weight > 0.0).collect();
                let is_sound =
                    !weighted.is_empty() && weights.iter().all(|weight| weight.is_finite() && *weight >= 0.0);
                ensure(is_sound, "weights are finite and not negative, and one is above zero")?;
                RunOrder::RollWeighted(weighted)
            }
            deck_edit => {
                Reader::new(self.rules, self.state).check_edit_window()?;
                RunOrder::SetDeck(self.edited(DeckDraft::of_state(engine.rules(), self.state)?, deck_edit)?.commit()?)
            }
        })
    }

    fn edited(&self, mut draft: DeckDraft, command: &Command) -> Result<DeckDraft, Error> {
        match command {
            Command::ApplyLoadout { loadout } => return Ok(draft.with_loadout(loadout.clone())),
            Command::EditDeck { actor: Some(actor), .. } if self.find_actor(actor)? != self.state.leader() => {
                ensure(false, "only the run's player has a deck")?;
            }
            Command::EditDeck {
                group, replaced_card: Some(out), replacement_card: Some(into), module: None, ..
            } => {
                let owned = |card: u32| {
                    draft
                        .owned_card(card)
                        .ok_or_else(|| Error::new(ErrorCode::InvalidDeck, format!("card {card} is not owned")))
                };
                let (out, into) = (owned(*out)?, owned(*into)?);
                draft.swap(group, &out, &into)?;
            }
            Command::EditDeck { group, replaced_card: None, replacement_card: None, module: Some(module), .. } => {
                draft.choose_module(group, module)?
            }
            _ => ensure(false, "a deck edit gives either both cards of a swap, or a module")?,
        }
        Ok(draft)
    }
}
