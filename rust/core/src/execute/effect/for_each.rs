//! Runs an effect once for each card or actor of a collection.

use super::Proc;
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::{CollectionScope, Context};
use crate::rules::*;
use crate::state::ActorId;

impl<'a, O: Observer> Executor<'a, O> {
    /// The members are found as the loop starts, and each is read as it is when its turn comes.
    #[inline(never)]
    pub(super) fn run_loop(
        &mut self,
        (effect, rule): (&'a Effect, &'a ForEach),
        context: &Context,
        selected: &[ActorId],
        parent: Option<&Proc<'a, '_>>,
    ) -> ExecResult {
        let first = selected.first().copied();
        let (around, mut index) = (&Context { target: first, selected: first, ..*context }, 0);
        let mut run = |executor: &mut Self, member: Context, selected: &[ActorId]| {
            if executor.has_performer_fallen(around) {
                return Ok(());
            }
            let scope = &CollectionScope::of_loop(around, index);
            index += 1;
            executor.spend(1)?;
            executor.nested(|executor| executor.run_any_sequence(effect, &mut member.in_scope(scope), selected, parent))
        };
        match &rule.collection {
            Collection::Cards(query) => {
                self.with_cards((query, around.owner), around, &|_, _, _| true, |own, found| {
                    found.iter().try_for_each(|(known, _)| {
                        let (card, _) = own.reader().card_as_it_is_now(known);
                        own.reader().note_card_read(&card);
                        run(own, Context { card: Some(&card), ..*around }, selected)
                    })
                })
            }
            Collection::Actors(query) => {
                for actor in self.query_actors(query, around)? {
                    if self.state().is_alive(actor) {
                        let targets = if rule.sets_target { &[actor] } else { selected };
                        run(self, Context { candidate: Some(actor), ..*around }, targets)?;
                    }
                }
                Ok(())
            }
        }
    }
}
