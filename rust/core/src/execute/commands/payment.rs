//! Paying with cards.

use smallvec::SmallVec;

use crate::definitions::PaymentOrder;
use crate::error::fail;
use crate::execute::halt::ExecResult;
use crate::execute::zones::FlowCall;
use crate::execute::{ChoiceKind, Executor, Observer};
use crate::query::Refusal;
use crate::rules::*;
use crate::state::ActorId;

impl<'a, O: Observer> Executor<'a, O> {
    #[inline(never)]
    pub(super) fn pay_with_cards(&mut self, actor: ActorId, payment: &'a ZonePayment, resolving: u32) -> ExecResult {
        if self.work.denial.is_some() {
            return Ok(());
        }
        let mut choice = self.new_choice(ChoiceKind::Cards { in_pile_order: false }, actor, Some(&payment.id));
        choice.candidates.extend(self.reader().payable_cards(actor, payment, resolving).map(|card| card.id));
        if choice.candidates.len() < payment.count {
            return Err(self.refuse(Refusal::TooFewCards(payment)));
        }
        let pile = self.state().pile(&self.rules.zones, payment.from, actor);
        // A preview forgets a hidden order as it reaches the question, so the order is noted before.
        let in_pile_order = SmallVec::<[u32; 64]>::from_slice(&choice.candidates);
        self.writer.space.knowledge.reveal_if(!self.state().shows_contents(self.rules, pile));
        if self.state().hides_order(self.rules, pile) {
            choice.candidates.sort_unstable();
        }
        self.choose(choice, payment.count..=payment.count)?;
        let mut paid = SmallVec::<[u32; 16]>::from_slice(&self.work.choice.picked);
        if payment.order == PaymentOrder::SourceOrder {
            paid.sort_by_key(|id| in_pile_order.iter().position(|card| card == id));
        }
        self.start_flow(
            payment.flow,
            &FlowCall { instances: Some(&paid), count: paid.len() as u32, ..FlowCall::new(actor, actor, None) },
        )?;
        let has_arrived = |zone| {
            paid.iter().all(|id| self.state().find_card(self.rules, *id).is_some_and(|spot| spot.pile.zone == zone))
        };
        if let Some(zone) = payment.to.filter(|zone| !has_arrived(*zone)) {
            fail!(
                FlowFailed,
                "the flow of payment `{}` did not put its cards in zone `{}`",
                payment.id,
                self.rules.names.zones[zone]
            );
        }
        Ok(())
    }
}
