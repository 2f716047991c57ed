//! Whether something that is paid for between fights can have any effect.

use std::sync::Arc;

use super::Performance;
use crate::execute::halt::ExecResult;
use crate::execute::writer::{Application, MoveCause};
use crate::execute::zones::{FlowCall, FlowInput};
use crate::execute::{Executor, Observer, Silent, Workspace};
use crate::query::Reader;
use crate::random::{Paths, Source};
use crate::rules::*;
use crate::state::{ActorId, State};

/// Past this many ways for chance to go, one of the others is taken to have an effect.
const MAX_PATHS: usize = 64;

impl Reader<'_, '_> {
    /// Whether getting the reward at this price would change nothing but the price, however chance goes. A question
    /// or a look at a secret card counts as an effect.
    pub(crate) fn is_futile(&self, reward: Reward, price: &Amounts) -> bool {
        if let Reward::Action(action) = reward {
            // What does nothing in the rules is the game's own to carry out.
            let effects = flatten(&self.rules.actions[action].effects);
            if effects.is_empty() || effects.iter().any(|effect| matches!(effect.mutation, Mutation::Cue)) {
                return false;
            }
        }
        let (mut work, mut paths, mut script) = (Workspace::default(), Paths::default(), Vec::new());
        for _ in 0..MAX_PATHS {
            work.writing.what_if.hypothesis = Some(Source::Script(script));
            let is_unchanged = self.changes_nothing(reward, price, &mut work);
            let (true, Source::Script(mut forks)) = (is_unchanged, std::mem::take(&mut work.writing.dice.source))
            else {
                break;
            };
            forks.truncate(work.writing.dice.surprises);
            let Some(next) = paths.next_script(forks) else {
                // A count that is not being kept might have changed.
                self.rules.histories.wake(self.state.head.in_play.dormant_series);
                return true;
            };
            script = next;
        }
        false
    }

    /// Follows one way that chance can go, on a copy of the state.
    fn changes_nothing(&self, reward: Reward, price: &Amounts, work: &mut Workspace) -> bool {
        let mut after = self.state.onward(self.rules).into_owned();
        let mut executor = Executor::<Silent>::new(self.rules, &mut after, work);
        executor.writer.reach_present(&[]);
        if executor.pay(executor.state().acting_hero(), price).is_err() {
            return false;
        }
        let mut before = executor.state().clone();
        let is_settled = executor.give(reward, price).is_ok() && !work.writing.knowledge.has_read_secret();
        // The game's data can be large, and is not worth hashing.
        let [was, is] = [&mut before, &mut after].map(|state| std::mem::take(&mut state.progress));
        // Most rewards show in one of these, which spares the hashes.
        let counts = |state: &State| (state.head.last_card, state.head.last_attachment, state.card_edits.len());
        is_settled
            && counts(&before) == counts(&after)
            && Arc::ptr_eq(&was, &is)
            && before.hash(self.rules, &()) == after.hash(self.rules, &())
    }
}

impl<O: Observer> Executor<'_, O> {
    pub(crate) fn gain_relic(&mut self, rule: crate::rules::AttachmentId, hero: ActorId) -> ExecResult {
        let holder = self.state().relic_holder(hero);
        self.attach(Application { rule, holder, source: hero, stacks: None, duration: None }).map(drop)
    }

    /// Gives the player a reward that it has `paid` for.
    pub(crate) fn give(&mut self, reward: Reward, paid: &Amounts) -> ExecResult {
        let (rules, player) = (self.rules, self.state().acting_hero());
        match (reward, rules.zones.grant_flow) {
            (Reward::Card(card), Some(flow)) => {
                self.run_flow(flow, &FlowCall { input: FlowInput::Copies(card), ..FlowCall::new(player, player, None) })
            }
            (Reward::Card(card), None) => {
                let pile = self.state().pile(&rules.zones, rules.zones.starting_zone.unwrap_or_default(), player);
                self.create_cards([card.into()].into_iter(), (&pile.into(), CardLifetime::Run), &MoveCause::ENGINE)
            }
            (Reward::Relic(relic), _) => self.gain_relic(relic, player),
            (Reward::Action(action), _) => self.perform(
                &rules.actions[action],
                &Performance { is_free: true, ..Performance::new(player, paid, &[player]) },
            ),
        }
    }
}
