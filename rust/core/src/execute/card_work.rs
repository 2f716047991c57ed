//! Effects on the cards that a query finds: upgrading, changing, moving, copying and playing them.

use smallvec::SmallVec;

use super::flow_call::{FlowCall, Input};
use super::memory::Handled;
use super::{Change, Executor, Observer, Reader, Run, Scene};
use crate::Magnitude;
use crate::definitions::{ChangeLifetime, UpgradeCategory};
use crate::rules::*;

use crate::state::{Card, CardEditKind, active_upgrades};

impl Reader<'_, '_> {
    /// `wanted` if it is for the card, or else the `Base` upgrades that list the card.
    fn upgrades_meant(&self, card: CardRuleId, wanted: Option<UpgradeId>) -> impl Iterator<Item = UpgradeId> {
        let upgrades = &self.rules.upgrades;
        let is_own = move |own: &Upgrade| own.category == UpgradeCategory::Base && own.cards.contains(&card);
        let own = upgrades.iter().filter(move |(_, own)| wanted.is_none() && is_own(own)).map(|(id, _)| id);
        wanted.filter(|id| upgrades[*id].is_for(card)).into_iter().chain(own)
    }

    pub(super) fn can_upgrade(&self, card: &CardRule, wanted: Option<UpgradeId>) -> bool {
        let Some(base) = self.rules.names.cards.id(&card.action.label.id) else { return false };
        let (upgrades, others) = card.alterations.split_at(card.upgrades().count());
        self.upgrades_meant(base, wanted)
            .any(|id| self.rules.alter(base, &[upgrades, &[Alteration::Upgrade(id)], others].concat()).is_ok())
    }

    /// The mark that gives the card `wanted`, or else its first `Base` upgrade, if it can take that.
    fn upgrade_mark(
        &self,
        card: &Card,
        (wanted, replaces): (Option<UpgradeId>, bool),
        lifetime: ChangeLifetime,
    ) -> Option<CardEditKind> {
        let (rules, state) = (self.rules, self.state);
        let mut marks = self.upgrades_meant(card.rule, wanted).flat_map(|id| {
            let slot = rules.upgrades[id].slot.as_ref().filter(|_| replaces);
            let shares_slot = |own: UpgradeId| slot.is_some() && rules.upgrades[own].slot.as_ref() == slot;
            let rivals =
                active_upgrades(state.edits_of(card.id).iter()).into_iter().filter(|(_, own)| shares_slot(*own));
            let oldest = rivals.map(|(mark, _)| mark.id).min();
            [CardEditKind::Apply(id)].into_iter().chain(oldest.map(|old| CardEditKind::Replace(old, id)))
        });
        marks.find(|kind| state.try_edit(rules, card, *kind, lifetime).is_ok())
    }
}

impl<'a, O: Observer> Executor<'a, O> {
    /// Runs `body`, and gives the effect's children and later effects the cards that it notes as handled.
    #[inline]
    pub(super) fn handling_cards(
        &mut self,
        effect: &Effect,
        body: impl FnOnce(&mut Self) -> Run<Change>,
    ) -> Run<Change> {
        let first = self.work.memory.cards.len();
        let change = body(self)?;
        let handled = &mut self.work.memory.cards[first..];
        handled.iter_mut().for_each(|own| own.output = effect.output);
        Ok(Change { first_card: first as u32, cards: Magnitude::from(handled.len()), ..change })
    }

    pub(super) fn note_handled(&mut self, card: Card) {
        self.work.memory.cards.push(Handled { card, output: None });
    }

    #[inline(never)]
    pub(super) fn work_on_cards(&mut self, work: &'a CardWork, scene: &Scene, copies: Option<i32>) -> Run {
        let usual = if self.state.head.encounter.is_some() { ChangeLifetime::Encounter } else { ChangeLifetime::Run };
        let (query, lifetime) = (&*work.query, work.lifetime.unwrap_or(usual));
        match work.task {
            CardTask::Flow(flow) => self.run_flow_on(flow, query, copies.unwrap_or(1).unsigned_abs(), scene),
            CardTask::Upgrade { upgrade, replaces } => self.upgrade_cards(query, (upgrade, replaces), lifetime, scene),
            CardTask::Modify { ref tags, ref cost } => self.modify_cards(query, (tags, cost.as_ref()), lifetime, scene),
            CardTask::Play(rule) => self.play_cards(query, rule, scene),
        }
    }

    fn upgrade_cards(
        &mut self,
        query: &CardQuery,
        upgrade: (Option<UpgradeId>, bool),
        lifetime: ChangeLifetime,
        scene: &Scene,
    ) -> Run {
        let mark = |executor: &Self, card: &Card| executor.reader().upgrade_mark(card, upgrade, lifetime);
        let target = scene.target.unwrap_or(scene.owner);
        for &(card, spot) in
            &self.pick_cards(query, target, scene, |own, card, spot| spot.and(mark(own, card)).is_some())?
        {
            if let Some((spot, kind)) = spot.zip(mark(self, &card)) {
                self.mark(spot, kind, lifetime)?;
                self.note_handled(*self.state.card(spot));
            }
        }
        Ok(())
    }

    fn modify_cards(
        &mut self,
        query: &CardQuery,
        (tags, cost): (&[(CardTag, bool)], Option<&Recost>),
        lifetime: ChangeLifetime,
        scene: &Scene,
    ) -> Run {
        let target = scene.target.unwrap_or(scene.owner);
        for &(card, spot) in &self.pick_cards(query, target, scene, |_, _, spot| spot.is_some())? {
            let Some(spot) = spot else { continue };
            if let Some(Recost { resource, operation, value }) = cost {
                let value = self.reader().amount(value, &Scene { card: Some(card.variant), ..*scene })?;
                self.mark(spot, CardEditKind::Cost(*resource, *operation, value), lifetime)?;
            }
            tags.iter().try_for_each(|&(tag, is_held)| self.mark(spot, CardEditKind::Tag(tag, is_held), lifetime))?;
            self.note_handled(*self.state.card(spot));
        }
        Ok(())
    }

    fn play_cards(&mut self, query: &CardQuery, rule: PlayRule, scene: &Scene) -> Run {
        for &(card, spot) in &self.pick_cards(query, scene.owner, scene, |_, _, spot| rule.is_copy || spot.is_some())? {
            self.spend(1)?;
            // An earlier one may have played or moved it.
            let has_left = spot.is_some_and(|spot| self.state.find_in(spot.pile, card.id).is_none());
            let mut is_played = false;
            if rule.is_copy || !has_left {
                self.as_guest(|own| own.play_for_effect(card, rule, scene).map(|played| is_played = played))?;
            }
            if is_played {
                self.note_handled(card);
            }
        }
        Ok(())
    }

    fn run_flow_on(&mut self, flow: FlowId, query: &CardQuery, copies: u32, scene: &Scene) -> Run {
        let owner = scene.pile_owner();
        let found = self.pick_cards(query, owner, scene, |_, _, _| true)?;
        if found.is_empty() {
            return Ok(());
        }
        let cards: SmallVec<[Card; 16]> = found.iter().map(|(card, _)| *card).collect();
        let present: SmallVec<[u32; 16]> =
            found.iter().filter(|(_, spot)| spot.is_some()).map(|(card, _)| card.id).collect();

        self.start_flow(
            flow,
            &FlowCall {
                count: cards.len() as u32,
                input: Input::CopiesOf(&cards, copies),
                instances: Some(&present),
                is_output: true,
                ..FlowCall::new(owner, scene.source, scene.target)
            },
        )
    }
}
