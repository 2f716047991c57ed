//! Orders that concern the run: its deck, its offers, retrying, and the game's own data and rolls.

use crate::deck::{check_composition, policy_of};
use crate::definitions::{ChangeLifetime, EditWindow};
use crate::error::{Fault, fail, refuse};
use crate::execute::halt::ExecResult;
use crate::execute::writer::Origin;
use crate::execute::zones::{FlowCall, FlowInput};
use crate::execute::{Executor, Observer};
use crate::message;
use crate::query::{Reader, RunOrder};
use crate::random::Purpose;
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{CardEditKind, Outcome};

/// For all of the game's data, keys included. Escaped twice over in a save, it still leaves room for the content.
const MAX_DATA_BYTES: usize = 16 << 20;
const MAX_DATA_KEYS: usize = 16_384;

impl Reader<'_, '_> {
    pub(crate) fn ensure_between_encounters(&self) -> Result<(), Fault> {
        self.check_between_encounters().map_err(|refusal| self.refused(refusal))
    }

    pub(crate) fn check_start(&self) -> Result<(), Fault> {
        self.ensure_between_encounters()?;
        if self.state.has_several_heroes() { Ok(()) } else { check_composition(self.rules, self.state) }
    }

    pub(crate) fn check_edit_window(&self) -> Result<(), Fault> {
        let policy = policy_of(self.rules)?;
        self.ensure_between_encounters()?;
        if self.state.has_several_heroes() {
            refuse!(EditWindowClosed, message::DECK_LOCKED);
        }
        if !policy.windows.contains(&EditWindow::OutsideCombat) && !self.state.head.is_preparing {
            refuse!(EditWindowClosed, message::DECK_LOCKED);
        }
        Ok(())
    }

    /// A write that adds nothing is always allowed, since an older save may hold more.
    fn check_data(&self, key: &str, value: &str) -> Result<(), Fault> {
        let data = &self.state.progress.data;
        let others = data.iter().filter(|(other, _)| *other != key).map(|(other, text)| other.len() + text.len());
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

    pub(crate) fn check_run_order(&self, order: &RunOrder) -> Result<(), Fault> {
        match order {
            RunOrder::SetDeck(_) => self.check_edit_window(),
            RunOrder::SetPreparation(_) => self.ensure_between_encounters(),
            &RunOrder::Transform(card, kind) => {
                self.ensure_between_encounters().and_then(|()| self.check_transformation(card, kind).map(drop))
            }
            RunOrder::Allocate(allocations) => self.check_allocations(allocations),
            RunOrder::Concede(Some(seat))
                if self.state.fight().is_some()
                    && !self.state.heroes_of(*seat).any(|hero| self.state.is_alive(hero)) =>
            {
                refuse!(RunOver, message::RUN_OVER)
            }
            RunOrder::Concede(_) => self.active_actor().map(drop).map_err(|refusal| self.refused(refusal)),
            &RunOrder::SetLeader(hero) => {
                self.ensure_between_encounters()?;
                if !(self.state.is_hero(hero)
                    && self.state.is_alive(hero)
                    && self.state[hero].side == self.state.home_side())
                {
                    fail!(InvalidTarget, "`{}` is no hero who could lead", self.state.name_of(self.rules, hero));
                }
                Ok(())
            }
            RunOrder::Retry
                if self.state.head.encounter.is_none_or(|fight| fight.outcome.is_some_and(Outcome::goes_on)) =>
            {
                refuse!(NotInEncounter, message::NO_RETRY)
            }
            RunOrder::Claim(offer, item) => self.check_claim(*offer, *item).map(drop),
            RunOrder::Sell(offer, ware) => self.check_sale(*offer, *ware).map(drop),
            RunOrder::Discard(relic) => self.check_discard(*relic).map(drop),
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
    pub(crate) fn carry_out(&mut self, order: &RunOrder) -> ExecResult {
        if !matches!(
            order,
            RunOrder::Retry | RunOrder::SetData(..) | RunOrder::RollRange { .. } | RunOrder::RollWeighted(_)
        ) {
            self.writer.leave_field();
        }
        self.reader().check_run_order(order)?;
        let actor = self.state().sender();
        match order {
            RunOrder::SetDeck(composition) => self.writer.set_deck(composition),
            &RunOrder::SetPreparation(open) => self.writer.set_preparing(open),

            &RunOrder::Transform(card, kind) => self.transform(card, kind)?,
            RunOrder::Allocate(allocations) => self.allocate(allocations)?,
            RunOrder::Retry => {
                self.retry();
                return Ok(());
            }
            RunOrder::Concede(seat) => self.concede(seat.unwrap_or(self.state()[actor].seat)),
            &RunOrder::SetLeader(hero) => self.writer.set_leader(hero),

            RunOrder::Claim(offer, item) => self.claim(*offer, *item)?,
            RunOrder::Sell(offer, ware) => self.sell(*offer, *ware)?,
            RunOrder::Discard(relic) => self.discard_relic(*relic)?,
            &RunOrder::Gain(card) => {
                self.writer.set_origin(Origin::new(self.rules.reward_label(Reward::Card(card)), actor));
                self.give(Reward::Card(card), &[])?;
            }
            RunOrder::Dismiss(offer) => self.writer.close_offer(*offer),
            RunOrder::Flow { flow, .. } if self.work.denial.is_some() => {
                self.deny(actor, &self.rules.zones.flows[*flow].label, &[])?;
            }
            RunOrder::Flow { flow, count, card, instances } => {
                let count = count.or(instances.as_ref().map(|cards| cards.len() as u32)).unwrap_or(1);
                let call = FlowCall {
                    count,
                    input: card.map_or(FlowInput::None, FlowInput::Copies),
                    instances: instances.as_deref(),
                    ..FlowCall::new(actor, actor, None)
                };
                self.writer.set_origin(Origin::new(&self.rules.zones.flows[*flow].label, actor));
                self.run_flow(*flow, &call)?;
            }
            RunOrder::Boundary(boundary) => {
                self.pass_zone_boundary(*boundary, None, &[])?;
                if *boundary == EngineBoundary::NodeEnded.id() {
                    self.tick_modifiers(Tick::Node, u32::MAX)?;
                }
            }
            RunOrder::SetData(key, value) => self.writer.set_data(key, value.as_deref()),

            &RunOrder::RollRange { minimum, count } => {
                let value = minimum
                    + self.roll_unread(|executor| executor.writer.roll_below(Purpose::Game, count as usize)) as i64;
                self.writer.emit(|_| EventKind::Rolled { value });
            }
            RunOrder::RollWeighted(weighted) => {
                let weights: Vec<f64> = weighted.iter().map(|(weight, _)| *weight).collect();
                let picked = self.roll_unread(|executor| {
                    executor.writer.roll(|dice, streams| dice.weighted(streams, Purpose::Game, &weights))
                });
                let value = weighted[picked].1.into();
                self.writer.emit(|_| EventKind::Rolled { value });
            }
        }
        self.finish_order()
    }

    fn transform(&mut self, card: u32, kind: CardEditKind) -> ExecResult {
        let (spot, _) = self.reader().check_transformation(card, kind)?;
        self.edit_card(spot, kind, ChangeLifetime::Run)
    }

    fn allocate(&mut self, allocations: &[(u32, CompartmentId)]) -> ExecResult {
        self.writer.undo_edits(
            "unplaced",
            |_, edit| matches!(edit.kind, CardEditKind::Lend(id) if !allocations.contains(&(edit.card, id))),
        );
        for &(card, id) in allocations {
            if self.state().edits_of(card).iter().all(|edit| edit.kind != CardEditKind::Lend(id)) {
                self.frame.steps = 0;
                self.edit_card(self.reader().owned_spot(card)?, CardEditKind::Lend(id), ChangeLifetime::Run)?;
            }
        }
        Ok(())
    }

    /// The player gets back all that it entered with. No rule runs, since nothing that it did would stand.
    fn retry(&mut self) {
        if self.state().fight().is_some() {
            self.writer.set_outcome(Outcome::Abandoned, None);
            self.writer.end_encounter();
        }
        // An encounter begins with no offer open, so these are the attempt's.
        self.writer.close_all_offers();
        self.writer.return_to_entry();
    }
}
