//! Rolls whose outcomes a preview can merge: intents, random cards and rewards.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use crate::Magnitude;
use crate::error::Fault;
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::{Context, Relevance};
use crate::random::{Purpose, Source};
use crate::rules::*;
use crate::state::{ActorId, Card, Spot};

type Drawn<'a> = Result<SmallVec<[&'a PoolEntry; 8]>, Fault>;

/// The card that the entry would create.
fn card_of(entry: &PoolEntry) -> Option<Card> {
    let Reward::Card(rule) = entry.reward else { return None };
    Some(Card::stand_in(rule, rule.into()))
}

impl<'a, O: Observer> Executor<'a, O> {
    #[inline]
    fn merging(&self) -> Option<Arc<Relevance>> {
        self.writer.merging().and_then(|_| self.work.memory.relevance.clone())
    }

    /// Runs `body` with the first outcome of each of its rolls standing for all. Also tells whether there was a roll.
    fn without_forks<T>(&mut self, relevance: &Relevance, body: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let script = std::mem::replace(&mut self.writer.space.dice.source, Source::Script(Vec::new()));
        let surprises = std::mem::take(&mut self.writer.space.dice.surprises);
        let result = body(self);
        let has_rolled = self.writer.space.dice.surprises > 0;
        (self.writer.space.dice.source, self.writer.space.dice.surprises) = (script, surprises);
        relevance.notes().has_merged |= has_rolled;
        (result, has_rolled)
    }

    /// For rolls that nothing reads before the command ends.
    #[inline]
    pub(crate) fn roll_unread<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        match self.merging() {
            Some(relevance) => self.without_forks(&relevance, body).0,
            None => body(self),
        }
    }

    /// Has `decide` pick the actor's next move, whose outcomes are merged until a rule is seen to read it.
    #[inline]
    pub(crate) fn roll_intent(
        &mut self,
        actor: ActorId,
        ai: &Ai,
        decide: impl FnOnce(&mut Self) -> ExecResult,
    ) -> ExecResult {
        let Some(relevance) = self.merging() else { return decide(self) };
        self.reader().note_intent_read(actor);
        let can_fail = ai.moves.iter().any(|candidate| matches!(candidate.aim, Aim::Ranked { .. }));
        let number = relevance.notes().merges.decisions.len();
        let is_read = relevance.notes().distinctions.decisions.contains(&number);
        let (result, is_merged) =
            if can_fail || is_read { (decide(self), false) } else { self.without_forks(&relevance, decide) };
        relevance.notes().merges.decisions.push((actor, is_merged));
        result
    }

    /// Lets the first `count` of these cards stand for any random pick of them. Returns whether they can.
    #[inline]
    pub(crate) fn merge_random_pick(&self, spots: impl Iterator<Item = Option<Spot>>, count: usize) -> bool {
        if self.writer.merging().is_none() || count == 0 {
            return false;
        }
        let is_at_rest = |card: &Card| !self.work.resolving.contains(&card.id);
        let piles = spots.map(|spot| spot.filter(|spot| is_at_rest(self.state().card(*spot))).map(|spot| spot.pile));
        match &piles.collect::<Vec<_>>()[..] {
            // Cards are drawn from it by position, and with its order shown no later roll parts the pick from the top card.
            [Some(pile), ..]
                if self.state().changed_sight(self.rules, RuleKey::ShowsOrder(pile.zone), pile.owner) == Some(true) =>
            {
                false
            }
            // Taking a card moves all that lie behind it, so the whole pile is merged.
            [Some(pile), others @ ..] if !others.is_empty() && others.iter().all(|other| *other == Some(*pile)) => {
                self.writer.merge_orders(self.state().cards(*pile).iter().copied().filter(is_at_rest))
            }
            _ => false,
        }
    }

    /// Draws the cards of a choice among new ones. If `is_by_chance`, nobody is asked which to take.
    #[inline]
    pub(crate) fn draw_discoveries(&mut self, pool: PoolId, count: usize, is_by_chance: bool) -> Drawn<'a> {
        let draw = |executor: &mut Self| executor.draw_rewards(pool, count, (&[], true));
        match self.merging() {
            // Classes go by the entries' own weights.
            Some(_)
                if is_by_chance && self.rules.pool_with_fallbacks(pool).any(|(_, pool)| pool.rarity_odds.is_some()) =>
            {
                draw(self)
            }
            Some(relevance) if is_by_chance => self.draw_by_class(&relevance, pool, count),
            // The command stops at the question.
            Some(_) if self.answers_used >= self.work.answers.len() => self.roll_unread(draw),
            _ => draw(self),
        }
    }

    #[cold]
    fn draw_by_class(&mut self, relevance: &Relevance, first: PoolId, count: usize) -> Drawn<'a> {
        let draw = |executor: &mut Self| executor.draw_rewards(first, count, (&[], true));
        let (mut entries, mut candidates) = (Vec::new(), Vec::new());
        for (_, pool) in self.rules.pool_with_fallbacks(first) {
            if count > 1 {
                entries.extend(pool.entries.iter().filter(|entry| card_of(entry).is_some()));
            } else if count == 1 && entries.is_empty() {
                self.list_rewards(pool, (&[], true), &mut candidates)?;
                entries.extend(candidates.iter().map(|index| &pool.entries[*index as usize]));
            }
        }
        // Of several draws only the classes matter, and not their weights.
        let weights = entries.iter().map(|entry| if count > 1 { Ok(1.0) } else { self.weight_of(entry) });
        let weights = weights.collect::<Result<Vec<_>, _>>()?;
        let weighted = entries.iter().zip(weights).filter_map(|(entry, weight)| Some((card_of(entry)?, weight)));
        let classes = relevance.classes(self.rules, self.state(), weighted.clone());
        // Each draw changes the odds of the next by its own weight, so of several draws none or all are merged.
        if classes.firsts.len() >= entries.len() || (count > 1 && classes.firsts.len() > 1) {
            return draw(self);
        }
        relevance.merge_cards(self.rules, weighted.map(|(card, _)| card));
        relevance.notes().merges.created_after.get_or_insert(self.state().head.last_card);
        if count > 1 {
            return self.roll_unread(draw);
        }
        let class = self.writer.roll(|dice, streams| dice.weighted(streams, Purpose::Rewards, &classes.weights));
        Ok(smallvec![entries[classes.firsts[class]]])
    }

    /// The card of [`Self::draw_discoveries`] has been created.
    pub(crate) fn finish_discovery(&self) {
        if let Some(mut notes) = self.reader().merged_cards()
            && let Some(last) = notes.merges.created_after.take()
        {
            notes.merges.cards.extend(last + 1..=self.state().head.last_card);
            notes.merges.cards.sort_unstable();
        }
    }

    /// Draws an offer's items. They are claimed by later commands, so only a price that fails could tell them apart.
    pub(crate) fn draw_offered(
        &mut self,
        (rule, pool): (&OfferRule, PoolId),
        size: usize,
        had: &[Reward],
        context: &Context,
    ) -> Drawn<'a> {
        let draw = |executor: &mut Self| executor.draw_rewards(pool, size, (had, false));
        let mut entries = self.rules.pool_with_fallbacks(pool).flat_map(|(_, pool)| &pool.entries);
        let has_price = |entry: &PoolEntry| {
            self.reader().priced(rule.price.as_ref(), &entry.prices, Magnitude::ONE, context).is_ok()
        };
        if self.writer.merging().is_some() && entries.all(has_price) { self.roll_unread(draw) } else { draw(self) }
    }
}
