//! Worlds that agree with all that the player knows, and are invented in the rest. Bots act in nothing else.

use std::sync::Arc;

use crate::engine::{Engine, Reached};
use crate::execute::{Choice, ChoiceKind, Silent, shuffle_by_rank};
use crate::query::{Answer, Order, Play};
use crate::random::{Source, SplitMix, Streams};
use crate::rules::Rules;
use crate::state::{ActorId, Card, Deal, Division, State, group_of};
use crate::table::Id;

/// A command that asks more than this is given up.
pub(super) const MAX_ANSWERS: usize = 64;

#[derive(Debug)]
pub(super) struct World {
    pub engine: Engine,
    /// What the playout's own decisions follow from.
    pub luck: u64,
    /// Whose good the bot has in mind.
    pub seat: crate::state::SeatId,
    pub orders: Vec<Order>,
    /// What playouts leave alone, by its `subject`, since it has been seen to do harm.
    pub shunned: Vec<u64>,
    /// What is being decided on. Only `enter` reads it, and lets nothing hidden through.
    real: Engine,
    scratch: State,
}

/// The current and the greatest amount of what `DAMAGE` takes away.
pub(crate) fn health(rules: &Rules, state: &State, actor: ActorId) -> (f64, f64) {
    let resource = rules.mode.target_resource.filter(|_| !state.actors.is_empty());
    resource.and_then(|id| state.pool(actor, id)).map_or((0.0, 0.0), |pool| (pool.current.get(), pool.maximum.get()))
}

/// Which turn of the fight it is, if there is a fight.
pub(super) fn turn_of(state: &State) -> Option<u32> {
    state.fight().map(|fight| fight.activations)
}

impl World {
    pub(super) fn new(rules: &Arc<Rules>) -> Self {
        let (engine, real) = (Engine::for_playouts(rules.clone()), Engine::resume(rules.clone(), State::default()));
        Self {
            engine,
            luck: 0,
            seat: Default::default(),
            orders: Vec::new(),
            shunned: Vec::new(),
            real,
            scratch: State::default(),
        }
    }

    pub(super) fn watch(&mut self, real: &Engine) {
        self.seat = real.visible().head.viewer;
        match real.pending() {
            Some(_) => self.real = real.clone(),
            None => self.real.reset(real.committed()),
        }
    }

    pub(super) fn rules(&self) -> &Rules {
        self.engine.rules()
    }

    pub(super) fn state(&self) -> &State {
        self.engine.visible()
    }

    /// Begins world number `seed`, and gives the orders that are still to be given in it. A question that is pending
    /// in reality takes the leading answers; none if they fail.
    pub(super) fn enter<'p>(&mut self, seed: u64, plan: &'p [Order]) -> Option<&'p [Order]> {
        self.luck = SplitMix::nth(seed, 0);
        let given = plan.iter().map_while(|order| if let Order::Answer(answer) = order { Some(*answer) } else { None });
        let is_asked = self.real.pending().is_some();
        let used = if is_asked { given.clone().count() } else { 0 };
        match is_asked {
            true => self.answer(given.collect(), seed)?,
            false => self.scratch.clone_from(self.real.committed()),
        }
        forget(self.engine.rules(), &mut self.scratch, seed, is_asked);
        self.engine.reset(&self.scratch);
        Some(&plan[used..])
    }

    /// The engine repeats what has really happened, and invents what follows the question.
    fn answer(&mut self, mut answers: Vec<Answer>, seed: u64) -> Option<()> {
        while answers.len() < MAX_ANSWERS {
            let source = Source::Sample(Streams::new(SplitMix::nth(seed, 1)));
            let order = Order::Answers(answers.clone());
            let known = self.real.known_cards(&order);
            self.real.suppose_deal(Deal { number: SplitMix::nth(seed, 4), division: Division::Random, known });
            match self.real.suppose::<Silent>(&order, source).0.ok()? {
                (Reached::End, state) => {
                    self.scratch.clone_from(state);
                    return Some(());
                }
                (Reached::Choice(choice), _) => answers.push(any_answer(choice, self.luck)?),
            }
        }
        None
    }

    /// Goes to another state of this world.
    pub(super) fn alter(&mut self, change: impl FnOnce(&Rules, &mut State)) {
        self.scratch.clone_from(self.engine.committed());
        change(self.engine.rules(), &mut self.scratch);
        self.engine.reset(&self.scratch);
    }

    /// Whether it went through. A plan made in another world may aim at a summon that has not come in this one.
    pub(super) fn submit(&mut self, order: &Order) -> bool {
        if let Order::Play(Play { terms, .. }) | Order::Use(_, terms) = order
            && terms
                .targets
                .iter()
                .chain(&terms.user)
                .any(|target| target.index() >= self.engine.committed().actors.len())
        {
            return false;
        }
        self.engine.submit::<Silent>(order).is_ok()
    }

    /// The legal orders, less those that only repeat an earlier one with another copy of a card.
    pub(super) fn distinct_orders(&self) -> Vec<Order> {
        let mut orders = Vec::new();
        self.engine.legal_orders(&mut orders);
        distinct(&self.engine, &orders)
    }

    /// As [`distinct_orders`](Self::distinct_orders), for the real ones.
    pub(super) fn distinct_among(&self, legal: &[Order]) -> Vec<Order> {
        distinct(&self.real, legal)
    }

    pub(super) fn is_asked(&self) -> bool {
        self.real.pending().is_some()
    }
}

/// A number for the kind of card, the ability or the answer that an order names. Variants are numbered as threads come
/// to need them, so it may be compared for equality only.
pub(super) fn subject(engine: &Engine, order: &Order) -> Option<u64> {
    let state = engine.visible();
    let kind = |card| {
        let (variant, instance) =
            state.find_card(engine.rules(), card).map(|spot| state.kind_of(state.card(spot))).unwrap_or_default();
        u64::from(instance) << 32 | variant.index() as u64
    };
    let names_cards = engine.pending().is_some_and(|pending| matches!(pending.choice.kind, ChoiceKind::Cards { .. }));
    let (tag, number) = match order {
        Order::Play(play) => (1, kind(play.card)),
        Order::Use(action, _) => (2, action.index() as u64),
        // A copy in the deck and one in the reserve are not alike.
        Order::Answer(Answer::Pick(card)) if names_cards => {
            (3 + u64::from(group_of(&state.deck.members, *card).is_some()), kind(*card))
        }
        Order::Answer(Answer::Pick(pick)) => (5, u64::from(*pick)),
        _ => return None,
    };
    Some(SplitMix::nth(tag, number))
}

/// Likewise, a number that is the same for orders that differ only in which copy of a card they name.
pub(super) fn likeness(engine: &Engine, order: &Order) -> Option<u64> {
    let subject = subject(engine, order)?;
    let (Order::Play(Play { terms, .. }) | Order::Use(_, terms)) = order else { return Some(subject) };
    let parts = terms
        .targets
        .iter()
        .map(|target| target.index() as u32)
        .chain([terms.option])
        .chain(terms.user.map(|user| user.index() as u32))
        .chain(terms.cards.iter().copied());
    Some(parts.fold(subject, |sum, part| SplitMix::nth(sum, part.into())))
}

fn distinct(engine: &Engine, orders: &[Order]) -> Vec<Order> {
    let mut seen = Vec::new();
    let is_new = |order: &&Order| {
        let kind = likeness(engine, order);
        let is_new = kind.is_none() || !seen.contains(&kind);
        seen.push(kind);
        is_new
    };
    orders.iter().filter(is_new).cloned().collect()
}

/// Confirms once something is picked, and otherwise picks at random.
pub(super) fn any_answer(choice: &Choice, luck: u64) -> Option<Answer> {
    choice.answers().max_by_key(|answer| match answer {
        Answer::Pick(pick) => SplitMix::nth(luck, (*pick).into()) / 2 + 1,
        Answer::Confirm if choice.picked.is_empty() => 0,
        Answer::Confirm => u64::MAX,
    })
}

/// Replaces all future rolls, all hidden order, and the division of cards among piles whose contents are hidden.
/// After a supposed answer, the engine has left undecided what is unknown; the rest the player has seen, or it is invented.
fn forget(rules: &Rules, state: &mut State, seed: u64, only_undecided: bool) {
    state.head.streams = Streams::new(SplitMix::nth(seed, 2));
    let shuffle = |cards: &mut [Card]| shuffle_by_rank(cards, SplitMix::nth(seed, 3));
    for pile in state.all_piles(rules) {
        if state.cards(pile).is_empty() || !state.shows_contents(rules, pile) {
            continue;
        } else if only_undecided {
            state.redeal(pile, |card| card.is_undecided, shuffle);
        } else if state.hides_order(rules, pile) {
            shuffle(&mut state.piles[pile.index]);
        }
    }
    state.invent_secrets(rules, SplitMix::nth(seed, 5), shuffle);
}
