//! How cards come, go and change piles, and who is told of it.

use super::Writer;
use crate::Magnitude;
use crate::compile::MAX_CARDS;
use crate::definitions::{Insertion, InsertionStrategy, On};
use crate::error::{Fault, fail};
use crate::execute::Observer;
use crate::execute::observe::EventAudience;
use crate::query::Occurrence;
use crate::record::{CardMove, EventKind};
use crate::rules::*;
use crate::state::{ActorId, Audience, Card, Pile, Span};

/// Where cards go.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub pile: Pile,
    pub insertion: Insertion,
}

impl From<Pile> for Arrival {
    fn from(pile: Pile) -> Self {
        Self { pile, insertion: Insertion::default() }
    }
}

/// Why cards move.
#[derive(Clone, Copy)]
pub(crate) struct MoveCause<'c> {
    pub source: ActorId,
    /// The flow step, and the suffix of its phase around a fallback.
    pub step: Option<(&'c FlowStep, &'static str)>,
    /// The cards are those that an effect handles.
    pub by_effect: bool,
}

impl MoveCause<'_> {
    /// The engine's own doing, such as the end of a card's lifetime.
    pub(crate) const ENGINE: Self = Self { source: ActorId::FIRST_HERO, step: None, by_effect: false };
}

/// What a new card is made after.
#[derive(Clone, Copy)]
pub(crate) enum Model {
    Definition(CardRuleId),
    Instance(Card),
}

impl From<CardRuleId> for Model {
    fn from(card: CardRuleId) -> Self {
        Self::Definition(card)
    }
}

impl<O: Observer> Writer<'_, O> {
    /// Takes the cards out of their piles, and puts them into another or destroys them. `is_wholesale` says that their
    /// order played no part in picking them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn move_cards(
        &mut self,
        spans: &[Span],
        to: Option<Arrival>,
        cause: MoveCause,
        (is_wholesale, steps): (bool, MoveSteps),
    ) -> Result<(), Fault> {
        let target = to.map(|to| to.pile);
        if steps.needs(MoveSteps::OTHER_PILES)
            && spans.iter().any(|span| !self.state.shows_contents(self.rules, span.pile))
        {
            self.note_secret_move(spans, target, cause);
        }
        let is_unseen = is_wholesale && steps.needs(MoveSteps::HIDDEN_ORDER) && self.carry_unseen(spans, to);
        let is_watched = O::EVENTS || target.is_none_or(|target| self.is_move_watched(spans, target, steps));
        if is_watched {
            self.list_moving(spans, is_unseen);
        }
        let count = self.state.shift_cards(spans, target);
        if let Some(pile) = target.filter(|_| !is_unseen && self.space.dice.is_hypothetical()) {
            self.state.piles[pile.index].iter_mut().rev().take(count).for_each(|card| card.is_undecided = false);
        }
        match steps.needs(MoveSteps::ARRANGE) || is_watched {
            true => self.finish_move(to, count, is_watched.then_some(cause)),
            false => Ok(()),
        }
    }

    /// Whether a trigger or the deck needs to know of each card that goes this way.
    #[inline(always)]
    fn is_move_watched(&self, spans: &[Span], to: Pile, steps: MoveSteps) -> bool {
        let listening = self.state.head.in_play.hooks | self.state.head.in_play.cards.about_itself;
        let is_heard = |span: &Span| listening.meets(Hooks::raised_by_move(Some(span.pile.zone), Some(to.zone)));
        let changes_owner = |span: &Span| [span.pile.owner, to.owner] != [Some(self.state.acting_hero()); 2];
        (listening.meets(Hooks::ANY_MOVE) && spans.iter().any(is_heard))
            || (steps.needs(MoveSteps::OTHER_PILES) && self.rules.deck.is_some() && spans.iter().any(changes_owner))
    }

    #[inline(never)]
    fn list_moving(&mut self, spans: &[Span], is_unseen: bool) {
        let moving = &mut *self.space.moving;
        moving.clear();
        for span in spans {
            moving.extend(self.state.cards_in(span).iter().map(|card| (*card, Some(span.pile))));
        }
        if is_unseen {
            // The order of the events must not give away the order in which the cards lay.
            moving.sort_unstable_by_key(|(card, _)| card.id);
        }
    }

    /// Makes a card after each model, and tells `created` of it. The pile has room for them.
    pub(crate) fn create_cards(
        &mut self,
        models: impl ExactSizeIterator<Item = Model>,
        (to, lifetime): (&Arrival, CardLifetime),
        cause: &MoveCause,
        mut created: impl FnMut(Card),
    ) -> Result<(), Fault> {
        let (count, existing) = (models.len(), self.state.piles.iter().map(Vec::len).sum::<usize>());
        if count > MAX_CARDS.saturating_sub(existing) || self.state.head.last_card.checked_add(count as u32).is_none() {
            fail!(LimitExceeded, "there are at most {MAX_CARDS} cards at a time");
        }
        self.space.moving.clear();
        for model in models {
            let (Model::Definition(rule) | Model::Instance(Card { rule, .. })) = model;
            let mut card = self.state.new_card(rule, lifetime);
            if let Model::Instance(original) = &model {
                self.copy_edits(original, &mut card);
            }
            self.state.piles[to.pile.index].push(card);
            self.state.note_card(self.rules, &card);
            self.space.moving.push((card, None));
            created(card);
        }
        if cause.by_effect {
            self.note_unseen_creation(to.pile, count);
        }
        let cause = MoveCause { source: to.pile.owner.unwrap_or(self.state.leader()), ..*cause };
        if count > 0 { self.finish_move(Some(*to), count, Some(cause)) } else { Ok(()) }
    }

    /// Puts the `count` cards that have been appended to a pile in their places. With a cause, it also tells of each.
    #[inline(never)]
    fn finish_move(&mut self, to: Option<Arrival>, count: usize, cause: Option<MoveCause>) -> Result<(), Fault> {
        if let Some(to) = to {
            self.place_arrivals(&to, count)?;
        }
        if let Some(cause) = cause {
            self.announce_moves(to.map(|to| to.pile), &cause);
        }
        match to.map(|to| (to.pile, to.insertion.strategy)) {
            Some((pile, InsertionStrategy::ShuffleAfterInsert)) => self.shuffle(pile),
            Some((pile, InsertionStrategy::CreationOrder)) => self.tell_of_order(pile, false),
            _ => {}
        }
        Ok(())
    }

    #[inline(never)]
    fn announce_moves(&mut self, to: Option<Pile>, cause: &MoveCause) {
        let moving = std::mem::take(&mut *self.space.moving);
        if to.is_none() {
            self.state.card_edits.retain(|edit| moving.iter().all(|(card, _)| card.id != edit.card));
        }
        for (card, from) in &moving {
            if O::EVENTS {
                self.tell_of_move(card, *from, to, cause);
            }
            let subject = to.or(*from).and_then(|pile| pile.owner).unwrap_or(cause.source);
            let (from_zone, to_zone, rule) =
                (from.map(|pile| pile.zone), to.map(|pile| pile.zone), self.rules.card(card));
            if self.is_awaited_of_card(Hooks::raised_by_move(from_zone, to_zone), subject, rule) {
                let (by_effect, amount, card) = (cause.by_effect, Magnitude::ONE, Some(*card));
                let between = Occurrence::between(cause.source, subject);
                let occurrence = Occurrence { from_zone, to_zone, by_effect, amount, card, ..between };
                self.raise(On::CardMoved, subject, &occurrence, &rule.action.tags);
            }
            let event = if matches!(card.lifetime, CardLifetime::Until(_)) { On::CardCreated } else { On::CardGained };
            if from.is_none() && self.is_awaited_of_card(Hooks::raised_by(event, None), subject, rule) {
                let between = Occurrence::between(cause.source, subject);
                let occurrence = Occurrence { amount: Magnitude::ONE, card: Some(*card), ..between };
                self.raise(event, subject, &occurrence, &rule.action.tags);
            }
        }
        if self.rules.deck.is_some() {
            moving.iter().for_each(|(card, from)| self.reconcile_deck(card, *from, to));
        }
        *self.space.moving = moving;
    }

    fn tell_of_move(&mut self, card: &Card, from: Option<Pile>, to: Option<Pile>, cause: &MoveCause) {
        let (rules, state) = (self.rules, &*self.state);
        let seeing = |pile: Option<Pile>| pile.map_or(Audience::NOBODY, |pile| state.contents_audience(rules, pile));
        let order = to.map_or(Audience::NOBODY, |pile| state.order_audience(rules, pile)).and(seeing(to));
        self.emit_to(
            EventAudience { card: seeing(from).or(seeing(to)), order, kept: seeing(to), ..EventAudience::EVERYONE },
            |writer| {
                let zone = |pile: Option<Pile>| pile.map(|pile| rules.names.zones[pile.zone].clone());
                let owner = |pile: Option<Pile>| pile?.owner.map(|owner| writer.name(owner));
                // The search for its position is spared where nobody may know it.
                let spot =
                    to.filter(|_| order != Audience::NOBODY).and_then(|pile| writer.state.find_in(pile, card.id));
                let moved = CardMove {
                    card: Some(rules.card_ref(card)),
                    from: zone(from),
                    from_owner: owner(from),
                    to: zone(to),
                    to_owner: owner(to),
                    index: spot.map(|spot| spot.position as u32),
                    step: cause.step.map(|(step, phase)| match phase {
                        "" => step.id.clone(),
                        _ => format!("{}{phase}", step.id).into(),
                    }),
                };
                match (from, to) {
                    (None, _) => EventKind::CardCreated(moved),
                    (_, None) => EventKind::CardDestroyed(moved),
                    _ => EventKind::CardMoved(moved),
                }
            },
        );
    }
}
