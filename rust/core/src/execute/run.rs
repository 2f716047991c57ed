//! Orders that concern the run: its deck, its offers, retrying, and the game's own data and rolls.

use serde::Serialize;

use super::flow_call::{FlowCall, Input};
use super::{Executor, Observer, Origin, Reader, Run};
use crate::deck::{check_composition, policy_of};
use crate::definitions::EditWindow;
use crate::error::{Fault, fail};
use crate::random::Purpose;
use crate::record::EventKind;
use crate::rules::*;
use crate::state::*;

/// For all of the game's data, keys included. Escaped twice over in a save, it still leaves room for the content.
const MAX_DATA_BYTES: usize = 16 << 20;
const MAX_DATA_KEYS: usize = 16_384;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) enum RunOrder {
    /// Already checked against the policy.
    SetDeck(Composition),
    SetPreparation(bool),
    /// A change to the ledger of a card instance.
    Transform(u32, CardEditKind),
    Allocate(Vec<(u32, CompartmentId)>),
    Retry,
    Concede,
    Claim(OfferName, u32),
    Dismiss(OfferName),
    Flow {
        flow: FlowId,
        count: Option<u32>,
        card: Option<CardRuleId>,
        instances: Option<Vec<u32>>,
    },
    Boundary(BoundaryId),
    /// JSON text, or none to remove the key.
    SetData(String, Option<String>),
    RollRange {
        minimum: i64,
        count: u32,
    },
    /// All positive, each with the value that it stands for.
    RollWeighted(Vec<(f64, u32)>),
}

impl Reader<'_, '_> {
    pub(super) fn ensure_between_encounters(&self) -> Result<(), Fault> {
        self.check_between_encounters().map_err(|refusal| self.refused(refusal))
    }

    pub(super) fn check_start(&self) -> Result<(), Fault> {
        self.ensure_between_encounters()?;
        check_composition(self.rules, self.state)
    }

    pub(crate) fn check_edit_window(&self) -> Result<(), Fault> {
        let policy = policy_of(self.rules)?;
        self.ensure_between_encounters()?;
        if !policy.windows.contains(&EditWindow::OutsideCombat) && !self.state.head.is_preparing {
            fail!(EditWindowClosed, "the deck can be changed only in a preparation step");
        }
        Ok(())
    }

    /// A write that adds nothing is always allowed, since an older save may hold more.
    fn check_data(&self, key: &str, value: &str) -> Result<(), Fault> {
        let data = &self.state.progress.data;
        let others = data.iter().filter(|(own, _)| *own != key).map(|(own, text)| own.len() + text.len());
        match data.get(key) {
            Some(earlier) if earlier.len() >= value.len() => Ok(()),
            None if data.len() >= MAX_DATA_KEYS => {
                fail!(LimitExceeded, "a run keeps at most {MAX_DATA_KEYS} keys of data")
            }
            _ if others.sum::<usize>() + key.len() + value.len() > MAX_DATA_BYTES => {
                fail!(
                    LimitExceeded,
                    "a run keeps at most {} MiB of data, and `{key}` would pass that",
                    MAX_DATA_BYTES >> 20
                )
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_run_order(&self, order: &RunOrder) -> Result<(), Fault> {
        match order {
            RunOrder::SetDeck(_) => self.check_edit_window(),
            RunOrder::SetPreparation(_) => self.ensure_between_encounters(),
            &RunOrder::Transform(card, kind) => {
                self.ensure_between_encounters().and_then(|()| self.check_transformation(card, kind).map(drop))
            }
            RunOrder::Allocate(allocations) => self.check_allocations(allocations),
            RunOrder::Concede => self.active_actor().map(drop).map_err(|refusal| self.refused(refusal)),
            RunOrder::Retry if self.state.head.encounter.is_none_or(|own| own.outcome == Some(Outcome::Victory)) => {
                fail!(NotInEncounter, "only an encounter that is in progress, or was just lost, can be retried")
            }
            RunOrder::Claim(offer, item) => self.check_claim(*offer, *item).map(drop),
            RunOrder::SetData(key, Some(value)) => self.check_data(key, value),
            RunOrder::Dismiss(offer) => self.open_offer(*offer).map(drop),
            RunOrder::Flow { .. } | RunOrder::Boundary(_) if self.state.fight().is_none() => {
                self.ensure_between_encounters()
            }
            _ => Ok(()),
        }
    }
}

impl<O: Observer> Executor<'_, O> {
    /// Clears away a finished encounter, before the run goes on.
    pub(super) fn leave_field(&mut self) {
        if self.state.has_finished_fight() {
            self.state.clear_field(self.rules);
            self.emit(|_| EventKind::FieldCleared);
        }
    }

    pub(super) fn carry_out(&mut self, order: &RunOrder) -> Run {
        if !matches!(
            order,
            RunOrder::Retry | RunOrder::SetData(..) | RunOrder::RollRange { .. } | RunOrder::RollWeighted(_)
        ) {
            self.leave_field();
        }
        self.reader().check_run_order(order)?;
        let actor = self.state.fight().map_or(ActorId::RUN_OWNER, |fight| fight.active);
        match order {
            RunOrder::SetDeck(composition) => {
                self.state.deck.clone_from(composition);
                self.emit(|_| EventKind::DeckChanged);
            }
            &RunOrder::SetPreparation(open) => {
                self.state.head.is_preparing = open;
                self.emit(|_| EventKind::PreparationChanged { open });
            }
            &RunOrder::Transform(card, kind) => self.transform(card, kind)?,
            RunOrder::Allocate(allocations) => self.allocate(allocations)?,
            RunOrder::Retry => return self.retry(),
            RunOrder::Concede => {
                self.fell_player();
                self.state.head.encounter.iter_mut().for_each(|encounter| encounter.outcome = Some(Outcome::Defeat));
            }
            RunOrder::Claim(offer, item) => self.claim(*offer, *item)?,
            RunOrder::Dismiss(offer) => self.close_offer(*offer),
            RunOrder::Flow { flow, .. } if self.work.denial.is_some() => {
                self.deny(actor, &self.rules.zones.flows[*flow].label, &Price::new())?;
            }
            RunOrder::Flow { flow, count, card, instances } => {
                let count = count.or(instances.as_ref().map(|own| own.len() as u32)).unwrap_or(1);
                let call = FlowCall {
                    count,
                    input: card.map_or(Input::None, Input::Copies),
                    instances: instances.as_deref(),
                    ..FlowCall::new(actor, actor, None)
                };
                self.origin = Origin { label: Some(&self.rules.zones.flows[*flow].label), actor: Some(actor) };
                self.run_flow(*flow, &call)?;
            }
            RunOrder::Boundary(boundary) => {
                self.pass_zone_boundary(*boundary, None, &[])?;
                if *boundary == EngineBoundary::NodeEnded.id() {
                    self.tick_modifiers(Tick::Node, u32::MAX)?;
                }
            }
            RunOrder::SetData(key, value) => {
                let data = &mut self.state.progress_mut().data;
                match value {
                    Some(value) => data.insert(key.clone(), value.as_str().into()),
                    None => data.remove(key),
                };
                self.emit(|_| EventKind::DataChanged { key: key.as_str().into() });
            }
            &RunOrder::RollRange { minimum, count } => {
                let value =
                    minimum + self.work.dice.below(&mut self.state.head.streams, Purpose::Game, count as usize) as i64;
                self.emit(|_| EventKind::Rolled { value });
            }
            RunOrder::RollWeighted(weighted) => {
                let weights: Vec<f64> = weighted.iter().map(|(weight, _)| *weight).collect();
                let value =
                    weighted[self.work.dice.weighted(&mut self.state.head.streams, Purpose::Game, &weights)].1.into();
                self.emit(|_| EventKind::Rolled { value });
            }
        }
        self.finish_order()
    }

    /// The player gets back all that it entered with. No rule runs, since nothing that it did would stand.
    fn retry(&mut self) -> Run {
        if let Some(fight) = self.state.head.encounter.as_mut().filter(|own| own.outcome.is_none()) {
            fight.outcome = Some(Outcome::Abandoned);
            self.leave_encounter();
        }
        // An encounter begins with no offer open, so these are the attempt's.
        self.close_all_offers();
        self.state.return_to_entry();
        self.state.prune_unseen(self.rules);
        self.state.clear_field(self.rules);
        self.emit(|_| EventKind::FieldCleared);
        self.emit(|_| EventKind::StateReset);
        Ok(())
    }
}
