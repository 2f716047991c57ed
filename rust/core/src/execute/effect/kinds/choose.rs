//! Effects that ask a question.

use crate::Name;
use crate::definitions::cards_shown;
use crate::execute::halt::ExecResult;
use crate::execute::zones::{FlowCall, FlowInput};
use crate::execute::{Choice, ChoiceKind, Executor, Observer};
use crate::query::{Change, Context};
use crate::random::Purpose;
use crate::rules::*;
use crate::state::ActorId;
use crate::table::Id;

/// Each number is listed, so the greatest is at most this far above the least.
const MAX_NUMBER_RANGE: u32 = 1000;

impl<'a, O: Observer> Executor<'a, O> {
    /// The change holds no choice if there was nothing to pick, or the player declined.
    #[inline(never)]
    pub(super) fn ask(
        &mut self,
        effect: &Effect,
        rule: &'a ChoiceRule,
        context: &Context,
        card_count: Option<i32>,
    ) -> ExecResult<Change> {
        self.frame.asks_at_once = effect.is_simultaneous;
        let choice = self.list_candidates(rule, context, card_count)?;
        let (chooser, most) = (choice.actor, choice.candidates.len().min(1));
        if rule.is_random && most > 0 {
            self.work.choice = choice;
            let Choice { candidates, picked, .. } = &mut self.work.choice;
            picked.push(candidates[self.writer.roll_below(Purpose::Chance, candidates.len())]);
        } else {
            self.choose(choice, if rule.is_optional { 0..=most } else { most..=most })?;
        }
        self.frame.asks_at_once = false;
        let picked = self.work.choice.picked.first().copied();
        self.handling_cards(effect, |executor| {
            if let (ChoiceSubject::Card { flow, pool }, Some(index)) = (&rule.subject, picked) {
                let last_card = executor.state().head.last_card;
                let card = executor.rules.names.cards.id(&executor.work.choice.labels[index as usize]);
                let input = card.map_or(FlowInput::None, FlowInput::Copies);
                executor.start_flow(*flow, &FlowCall { input, ..FlowCall::of_effect(context) })?;
                let is_unseen = rule.is_random || executor.state().seat_of(chooser).is_none();
                executor.writer.note_discovery(is_unseen.then_some(*pool), last_card);
                executor.finish_discovery();
            }
            Ok(picked)
        })
    }

    /// A question that states no target is for its owner's seat, whoever its card is aimed at.
    fn asked_of(&self, context: &Context) -> ActorId {
        let (state, target) = (self.state(), context.target.unwrap_or(context.owner));
        let is_own = context.has_own_piles
            && state.seat_of(context.owner).is_some_and(|seat| Some(seat) != state.seat_of(target));
        if is_own { context.owner } else { self.chooser(target, context.owner) }
    }

    fn list_candidates(
        &mut self,
        rule: &'a ChoiceRule,
        context: &Context,
        card_count: Option<i32>,
    ) -> ExecResult<Choice> {
        let chooser = self.asked_of(context);
        let mut choice = self.new_choice(ChoiceKind::default(), chooser, rule.prompt.as_ref());
        let reader = self.reader();
        let mut offer = |candidate: u32, label: Option<Name>| {
            choice.candidates.push(candidate);
            choice.labels.extend(label);
        };
        let kind = match &rule.subject {
            ChoiceSubject::Option(options) => {
                for (index, (label, condition)) in (0..).zip(options) {
                    if reader.holds(condition, context)? {
                        offer(index, Some(label.clone()));
                    }
                }
                ChoiceKind::Options
            }
            ChoiceSubject::Target(allowed) => {
                let targets = self.state().living().filter(|target| reader.can_target(context.owner, allowed, *target));
                targets.for_each(|target| offer(target.index() as u32, Some(self.writer.name(target))));
                ChoiceKind::Targets
            }
            ChoiceSubject::Number { minimum, maximum } => {
                let minimum = reader.whole(minimum, context)?;
                let maximum = reader.whole(maximum, context)?.min(minimum.saturating_add(MAX_NUMBER_RANGE));
                (minimum.min(maximum)..=maximum).for_each(|number| offer(number, None));
                ChoiceKind::Number
            }
            ChoiceSubject::Card { pool, .. } => {
                let count = card_count.unwrap_or(cards_shown(rule.is_random)).unsigned_abs();
                let count = reader.rule_count((RuleKey::Choices(*pool), chooser), count, None)? as usize;
                let is_by_chance = rule.is_random || self.state().seat_of(chooser).is_none();
                for (index, entry) in (0..).zip(self.draw_discoveries(*pool, count, is_by_chance)?) {
                    offer(index, Some(self.rules.reward_label(entry.reward).id.clone()));
                }
                ChoiceKind::Definitions
            }
        };
        Ok(Choice { kind, ..choice })
    }
}
