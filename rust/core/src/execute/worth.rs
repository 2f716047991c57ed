//! Whether something that is paid for between fights can have any effect.

use std::sync::Arc;

use super::flow_call::{FlowCall, Input};
use super::perform::Performance;
use super::{Executor, Observer, Reader, Run, Silent, Workspace};
use crate::random::Source;
use crate::rules::*;
use crate::state::{ActorId, Holder, Price};

impl Reader<'_, '_> {
    /// Whether getting the reward at this price would change nothing but the price. It is tried on a copy of the
    /// state, and anything left to chance, to an answer or to a hidden card counts as an effect.
    pub(super) fn is_futile(&self, reward: Reward, price: &Price) -> bool {
        if let Reward::Action(action) = reward {
            // What does nothing in the rules is the game's own to carry out.
            let effects = flatten(&self.rules.actions[action].effects);
            if effects.is_empty() || effects.iter().any(|effect| matches!(effect.mutation, Mutation::Cue)) {
                return false;
            }
        }
        let (mut after, mut work) = (self.state.onward(self.rules).into_owned(), Workspace::default());
        work.dice.source = Source::Script(Vec::new());
        let mut executor = Executor::<Silent>::new(self.rules, &mut after, &mut work);
        if executor.pay(ActorId::PLAYER, price).is_err() {
            return false;
        }
        let mut before = executor.state.clone();
        let is_settled =
            executor.give(reward, price).is_ok() && !work.dice.has_revealed && !work.memory.secrecy.has_read();
        // The game's data can be large, and is not worth hashing.
        let [was, is] = [&mut before, &mut after].map(|state| std::mem::take(&mut state.progress));
        is_settled && Arc::ptr_eq(&was, &is) && before.hash(self.rules, &()) == after.hash(self.rules, &())
    }
}

impl<O: Observer> Executor<'_, O> {
    /// Gives the player a reward that it has `paid` for.
    pub(super) fn give(&mut self, reward: Reward, paid: &Price) -> Run {
        let (rules, player) = (self.rules, ActorId::PLAYER);
        match (reward, rules.zones.grant_flow) {
            (Reward::Card(card), Some(flow)) => {
                self.run_flow(flow, &FlowCall { input: Input::Copies(card), ..FlowCall::new(player, player, None) })
            }
            (Reward::Card(card), None) => {
                let pile = rules.zones.pile(rules.zones.starting_zone.unwrap_or_default(), player);
                self.create_cards([card.into()].into_iter(), (pile, Default::default()), CardLifetime::Run, false)
            }
            (Reward::Relic(relic), _) => self.attach(relic, Holder::Run, player, None, None).map(drop),
            (Reward::Action(action), _) => self.perform(
                &rules.actions[action],
                &Performance { is_free: true, ..Performance::new(player, paid, &[player]) },
            ),
        }
    }
}
