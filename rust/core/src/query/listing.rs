//! Lists of orders.

use super::{CardIds, Order, Play, Terms};
use crate::rules::*;
use crate::state::ActorId;

/// What is played or used.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Means {
    Card(u32),
    /// With the unit that uses it, unless the active actor does.
    Ability(ActionId, Option<ActorId>),
}

impl Means {
    #[inline(always)]
    fn order(self, option: u32, targets: &[ActorId], cards: &[u32]) -> Order {
        let mut terms = Terms::new(option, targets);
        if !cards.is_empty() {
            terms.cards = CardIds::from_slice(cards);
        }
        match self {
            Self::Card(card) => Order::Play(Play { card, terms }),
            Self::Ability(action, user) => Order::Use(action, Terms { user, ..terms }),
        }
    }
}

/// Where legal orders are listed.
pub(crate) trait Listing {
    fn add(&mut self, order: Order);

    /// Adds a play or a use, given the parts of its [`Terms`].
    #[inline(always)]
    fn add_terms(&mut self, means: Means, option: u32, targets: &[ActorId], cards: &[u32]) {
        self.add(means.order(option, targets, cards));
    }

    #[inline(always)]
    fn add_end_of_turn(&mut self) {
        self.add(Order::EndTurn);
    }
}

impl Listing for Vec<Order> {
    #[inline(always)]
    fn add(&mut self, order: Order) {
        self.push(order);
    }
}

/// A list that keeps the orders of a fight in a few bytes, for a caller that will spell out few of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct PackedOrders {
    entries: Vec<Packed>,
    targets: Vec<ActorId>,
    cards: Vec<u32>,
    others: Vec<Order>,
}

#[derive(Clone, Copy, Debug)]
enum Packed {
    /// With no more than one target, and no selection.
    Play {
        card: u32,
        option: u16,
        target_count: u8,
        target: ActorId,
    },
    /// By a unit, on one target, at the usual cost.
    Use {
        action: ActionId,
        user: ActorId,
        target: ActorId,
    },
    /// Its targets and its cards lie between these positions in the lists of those.
    Terms {
        means: Means,
        option: u32,
        targets: [u32; 2],
        cards: [u32; 2],
    },
    EndTurn,
    /// An index into the others.
    Other(u32),
}

impl PackedOrders {
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.targets.clear();
        self.cards.clear();
        self.others.clear();
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Order {
        match self.entries[index] {
            Packed::Play { card, option, target_count, target } => {
                let targets = smallvec::SmallVec::from_buf_and_len([target; 4], target_count.into());
                Order::Play(Play {
                    card,
                    terms: Terms { option: option.into(), targets, cards: CardIds::new(), user: None },
                })
            }
            Packed::Terms { means, option, targets, cards } => {
                let range = |[start, end]: [u32; 2]| start as usize..end as usize;
                means.order(option, &self.targets[range(targets)], &self.cards[range(cards)])
            }
            Packed::Use { action, user, target } => Means::Ability(action, Some(user)).order(0, &[target], &[]),
            Packed::EndTurn => Order::EndTurn,
            Packed::Other(index) => self.others[index as usize].clone(),
        }
    }

    #[inline(always)]
    pub(crate) fn add_copy(&mut self, order: &Order) {
        match order {
            Order::Play(Play { card, terms }) => {
                self.add_terms(Means::Card(*card), terms.option, &terms.targets, &terms.cards);
            }
            Order::Use(action, terms) => {
                self.add_terms(Means::Ability(*action, terms.user), terms.option, &terms.targets, &terms.cards);
            }
            Order::EndTurn => self.add_end_of_turn(),
            _ => self.add(order.clone()),
        }
    }

    #[inline(never)]
    fn add_long_terms(&mut self, means: Means, option: u32, targets: &[ActorId], cards: &[u32]) {
        fn append<T: Copy>(list: &mut Vec<T>, items: &[T]) -> [u32; 2] {
            let start = list.len();
            items.iter().for_each(|item| list.push(*item));
            [start as u32, list.len() as u32]
        }
        let (targets, cards) = (append(&mut self.targets, targets), append(&mut self.cards, cards));
        self.entries.push(Packed::Terms { means, option, targets, cards });
    }
}

impl Listing for PackedOrders {
    fn add(&mut self, order: Order) {
        self.entries.push(Packed::Other(self.others.len() as u32));
        self.others.push(order);
    }

    #[inline(always)]
    fn add_terms(&mut self, means: Means, option: u32, targets: &[ActorId], cards: &[u32]) {
        match (means, u16::try_from(option), targets, cards) {
            (Means::Card(card), Ok(option), [] | [_], []) => {
                let (target_count, target) = (targets.len() as u8, targets.first().copied().unwrap_or_default());
                self.entries.push(Packed::Play { card, option, target_count, target });
            }
            (Means::Ability(action, Some(user)), Ok(0), &[target], []) => {
                self.entries.push(Packed::Use { action, user, target })
            }
            _ => self.add_long_terms(means, option, targets, cards),
        }
    }

    #[inline(always)]
    fn add_end_of_turn(&mut self) {
        self.entries.push(Packed::EndTurn);
    }
}
