//! Drawing from a reward pool, with nobody asked.

use crate::execute::halt::ExecResult;
use crate::execute::zones::{FlowCall, FlowInput};
use crate::execute::{Executor, Observer};
use crate::query::{Change, Context};
use crate::rules::*;

impl<O: Observer> Executor<'_, O> {
    /// With a flow, it draws only cards, which that flow creates. Without one, the player gains what it draws.
    #[inline(never)]
    pub(super) fn draw_from_pool(
        &mut self,
        effect: &Effect,
        (pool, flow): (PoolId, Option<FlowId>),
        context: &Context,
        count: Option<i32>,
    ) -> ExecResult<Change> {
        let count = count.unwrap_or(1).unsigned_abs() as usize;
        let drawn = match flow {
            Some(_) => self.draw_discoveries(pool, count, true)?,
            None => self.draw_rewards(pool, count, (&[], false))?,
        };
        self.handling_cards(effect, |executor| {
            for entry in drawn {
                let last_card = executor.state().head.last_card;
                executor.spend(1)?;
                match (entry.reward, flow) {
                    (Reward::Card(card), Some(flow)) => {
                        let call = &FlowCall { input: FlowInput::Copies(card), ..FlowCall::of_effect(context) };
                        executor.start_flow(flow, call)?;
                    }
                    (reward, _) => executor.nested_action(|inner| inner.give(reward, &[]))?,
                }
                if let Reward::Card(_) = entry.reward {
                    executor.writer.note_discovery(Some(pool), last_card);
                }
            }
            executor.finish_discovery();
            Ok(None)
        })
    }
}
