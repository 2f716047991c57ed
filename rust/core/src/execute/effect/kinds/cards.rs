//! Effects on the cards that a query finds: upgrading, changing, moving, copying and playing them.

use crate::Magnitude;
use crate::definitions::ChangeLifetime;
use crate::error::fail;
use crate::execute::halt::ExecResult;
use crate::execute::zones::{FlowCall, FlowInput};
use crate::execute::{Executor, Observer};
use crate::query::{Change, Context, Handled};
use crate::rules::*;
use crate::state::{Card, CardEditKind, Spot};

impl<'a, O: Observer> Executor<'a, O> {
    /// Runs `body`, and gives the effect's children and later effects the cards that it notes as handled. `body` gives
    /// what a choice picked.
    #[inline]
    pub(crate) fn handling_cards(
        &mut self,
        effect: &Effect,
        body: impl FnOnce(&mut Self) -> ExecResult<Option<u32>>,
    ) -> ExecResult<Change> {
        let first = self.work.memory.cards.len();
        let outer = std::mem::replace(&mut self.frame.asks_at_once, effect.is_simultaneous);
        let choice = body(self)?;
        self.frame.asks_at_once = outer;
        let handled = &mut self.work.memory.cards[first..];
        handled.iter_mut().for_each(|entry| entry.output = effect.output);
        Ok(Change { first_card: first as u32, cards: Magnitude::from(handled.len()), choice, ..Change::default() })
    }

    pub(super) fn note_handled(&mut self, card: Card) {
        self.work.memory.cards.push(Handled { card, output: None });
    }

    pub(super) fn lifetime_or_usual(&self, written: Option<ChangeLifetime>) -> ChangeLifetime {
        let usual = if self.state().head.encounter.is_some() { ChangeLifetime::Encounter } else { ChangeLifetime::Run };
        written.unwrap_or(usual)
    }

    pub(crate) fn edit_card(&mut self, spot: Spot, kind: CardEditKind, lifetime: ChangeLifetime) -> ExecResult {
        self.spend(1)?;
        let is_played = self.work.resolving.contains(&self.state().card(spot).id);
        Ok(self.writer.edit_card(spot, (kind, lifetime), is_played)?)
    }

    #[inline(never)]
    pub(super) fn work_on_cards(
        &mut self,
        effect: &Effect,
        work: &'a CardWork,
        context: &Context,
        copies: Option<i32>,
    ) -> ExecResult<Change> {
        let (query, lifetime) = (&*work.query, self.lifetime_or_usual(work.lifetime));
        self.handling_cards(effect, |executor| {
            match work.task {
                CardTask::Flow(flow) => executor.run_flow_on(flow, query, copies.unwrap_or(1).unsigned_abs(), context),
                CardTask::Upgrade { upgrade, replaces } => {
                    executor.upgrade_cards(query, (upgrade, replaces), lifetime, context)
                }
                CardTask::Modify { ref tags, ref cost } => {
                    executor.modify_cards(query, (tags, cost.as_ref()), lifetime, context)
                }
                CardTask::Play(rule) => executor.play_cards(query, rule, context),
            }
            .map(|()| None)
        })
    }

    #[inline(never)]
    fn upgrade_cards(
        &mut self,
        query: &CardQuery,
        upgrade: (Option<UpgradeId>, bool),
        lifetime: ChangeLifetime,
        context: &Context,
    ) -> ExecResult {
        let edit = |executor: &Self, card: &Card| executor.reader().upgrade_edit(card, upgrade, lifetime);
        let usable = |executor: &Self, card: &Card, spot: Option<Spot>| spot.and(edit(executor, card)).is_some();
        self.with_cards((query, context.target.unwrap_or(context.owner)), context, &usable, |executor, found| {
            for (card, spot) in found {
                if let Some((spot, kind)) = spot.zip(edit(executor, card)) {
                    executor.edit_card(spot, kind, lifetime)?;
                    executor.note_handled(*executor.state().card(spot));
                }
            }
            Ok(())
        })
    }

    #[inline(never)]
    fn modify_cards(
        &mut self,
        query: &CardQuery,
        (tags, cost): (&[(CardTag, bool)], Option<&Recost>),
        lifetime: ChangeLifetime,
        context: &Context,
    ) -> ExecResult {
        let target = context.target.unwrap_or(context.owner);
        self.with_cards((query, target), context, &|_, _, spot| spot.is_some(), |executor, found| {
            for &(card, spot) in found {
                let Some(spot) = spot else { continue };
                // Any card takes a literal change of cost alike.
                if !tags.is_empty() || cost.is_some_and(|cost| cost.value.formula.is_some()) {
                    executor.reader().note_card_read(&card);
                }
                if let Some(Recost { resource, operation, value }) = cost {
                    let context = &Context { card: Some(&card), ..*context };
                    executor.draw_for(value.formula.as_ref(), context)?;
                    let value = executor.reader().amount(value, context)?;
                    executor.edit_card(spot, CardEditKind::Cost(*resource, *operation, value), lifetime)?;
                }
                tags.iter().try_for_each(|&(tag, is_held)| {
                    executor.edit_card(spot, CardEditKind::Tag(tag, is_held), lifetime)
                })?;
                executor.note_handled(*executor.state().card(spot));
            }
            Ok(())
        })
    }

    fn play_cards(&mut self, query: &CardQuery, rule: PlayRule, context: &Context) -> ExecResult {
        self.with_cards(
            (query, context.owner),
            context,
            &|_, _, spot| rule.is_copy || spot.is_some(),
            |executor, found| {
                for &(card, spot) in found {
                    executor.spend(1)?;
                    executor.reader().note_card_sought(card.id);
                    // An earlier one may have played or moved it.
                    let has_left = spot.is_some_and(|spot| executor.state().find_in(spot.pile, card.id).is_none());
                    let mut is_played = false;
                    if rule.is_copy || !has_left {
                        executor.nested_action(|inner| {
                            inner.play_for_effect(card, rule, context).map(|played| is_played = played)
                        })?;
                    }
                    if is_played {
                        executor.note_handled(card);
                    }
                }
                Ok(())
            },
        )
    }

    #[inline(never)]
    fn run_flow_on(&mut self, flow: FlowId, query: &CardQuery, copies: u32, context: &Context) -> ExecResult {
        let owner = context.pile_owner();
        self.with_cards((query, owner), context, &|_, _, _| true, |executor, found| {
            if found.is_empty() {
                return Ok(());
            }
            let (mut cards, mut present) = (executor.work.cards.borrow(), executor.work.numbers.borrow());
            cards.extend(found.iter().map(|(card, _)| *card));
            present.extend(found.iter().filter(|(_, spot)| spot.is_some()).map(|(card, _)| card.id));
            let (input, call) = (FlowInput::CopiesOf(&cards, copies), FlowCall::of_effect(context));
            let result = executor
                .start_flow(flow, &FlowCall { count: cards.len() as u32, input, instances: Some(&present), ..call });
            executor.work.cards.give_back(cards);
            executor.work.numbers.give_back(present);
            result
        })
    }

    #[inline(never)]
    pub(super) fn run_effect_flow(
        &mut self,
        effect: &Effect,
        (flow, card, instances): (FlowId, Option<CardRuleId>, Option<&[u32]>),
        context: &Context,
        count: Option<i32>,
    ) -> ExecResult<Change> {
        let count = count.map_or(instances.map_or(1, <[u32]>::len), |count| count as usize);
        if let Some(instances) = instances.filter(|instances| instances.len() != count) {
            fail!(FlowFailed, "the card count is {count}, but {} card ids are given", instances.len());
        }
        let rule = (RuleKey::Count(flow), context.pile_owner());
        let count = match instances {
            Some(_) => count as u32,
            None => self.reader().rule_count(rule, count as u32, Some(&effect.tags))?.min(MAX_CARD_COUNT as u32),
        };
        if count == 0 && instances.is_none() {
            return Ok(Change::default());
        }
        let input = card.map_or(FlowInput::None, FlowInput::Copies);
        let call = &FlowCall { count, input, instances, ..FlowCall::of_effect(context) };
        self.handling_cards(effect, |executor| executor.start_flow(flow, call).map(|()| None))
    }
}
