//! Picking one of the legal orders without spelling out the others.

use smallvec::SmallVec;

use crate::execute::{Engine, Order, Play, Reader, Terms};
use crate::rules::{Moment, TargetChoice};
use crate::state::ActorId;

const MAX_PLAYS: usize = 64;
const MAX_SEATS: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
struct PlainPlay {
    card: u32,
    is_aimed: bool,
    target: ActorId,
}

/// The buffers for [`Engine::pick_order`].
#[derive(Debug)]
pub(crate) struct Picker {
    plays: [PlainPlay; MAX_PLAYS],
    orders: Vec<Order>,
}

impl Default for Picker {
    fn default() -> Self {
        Self { plays: [PlainPlay::default(); MAX_PLAYS], orders: Vec::new() }
    }
}

impl Engine {
    /// One of the [legal orders](Self::legal_orders). Given their number, `choose` gives an index.
    #[inline]
    pub(crate) fn pick_order(&self, picker: &mut Picker, choose: impl FnOnce(usize) -> usize) -> Option<Order> {
        let (Picker { plays, orders }, reader) = (picker, Reader::new(self.rules(), self.committed()));
        let Some(count) = self.pending().is_none().then(|| reader.list_plain_plays(plays)).flatten() else {
            self.legal_orders(orders);
            return (!orders.is_empty()).then(|| orders.swap_remove(choose(orders.len())));
        };
        let index = choose(count + 1);
        let order = plays[..count].get(index).map_or(Order::EndTurn, |&PlainPlay { card, is_aimed, target }| {
            let targets = SmallVec::from_buf_and_len([target; 4], is_aimed.into());
            Order::Play(Play { card, terms: Terms { option: 0, targets } })
        });
        if cfg!(debug_assertions) {
            self.legal_orders(orders);
            assert_eq!((orders.len(), orders.get(index)), (count + 1, Some(&order)));
        }
        Some(order)
    }
}

impl Reader<'_, '_> {
    /// Returns how many there are, unless the actor could do anything else but end its turn.
    #[inline(always)]
    fn list_plain_plays(&self, plays: &mut [PlainPlay; MAX_PLAYS]) -> Option<usize> {
        let (state, actor) = (self.state, self.state.fight()?.active);
        let &[zone] = &self.rules.zones.playable[..] else { return None };
        let pile = self.rules.zones.own_pile(zone, actor).filter(|pile| !state.hides_order(self.rules, *pile))?;
        if !state.timers.is_empty() || state.head.moments.contains(Moment::Price) || self.may_have_abilities(actor) {
            return None;
        }
        // Candidates are written first and counted after, since a branch on each would often be mispredicted.
        let (mut enemies, mut enemy_count, mut count) = ([actor; MAX_SEATS], 0, 0);
        for &seat in &state.lineup {
            *enemies.get_mut(enemy_count)? = seat;
            enemy_count += usize::from(self.can_target(actor, &TargetChoice::ONE_ENEMY, seat));
        }
        let enemies = enemies.get(..enemy_count).filter(|enemies| !enemies.is_empty())?;
        for card in state.cards(pile) {
            let terms = self.rules.card(card).action.plain_terms.as_ref().filter(|terms| terms.has_usual_aim)?;
            let is_aimed = terms.target.is_some();
            for (play, &target) in plays.get_mut(count..count + enemy_count)?.iter_mut().zip(enemies) {
                *play = PlainPlay { card: card.id, is_aimed, target };
            }
            let ways = std::hint::select_unpredictable(is_aimed, enemy_count, 1);
            count += std::hint::select_unpredictable(self.plain_price(actor, terms).is_some(), ways, 0);
        }
        Some(count)
    }
}
