//! What a zone flow is run with.

use crate::execute::writer::MoveCause;
use crate::query::Context;
use crate::rules::*;
use crate::state::{ActorId, Card, Pile};

/// The cards that `$input` stands for.
#[derive(Clone, Copy, Default)]
pub(crate) enum FlowInput<'c> {
    #[default]
    None,
    Copies(CardRuleId),
    List(&'c [CardRuleId]),
    /// So many of each.
    CopiesOf(&'c [Card], u32),
}

/// What a flow's caller tells it.
#[derive(Clone, Copy, Default)]
pub(crate) struct FlowCall<'c> {
    pub owner: ActorId,

    pub source: ActorId,
    pub target: Option<ActorId>,
    pub iteration: Option<ActorId>,
    /// At a turn's boundary, whose turn it is.
    pub active: Option<ActorId>,
    pub count: u32,
    pub input: FlowInput<'c>,
    pub instances: Option<&'c [u32]>,
    /// Where the caller last saw those instances, which spares a search.
    pub likely_pile: Option<Pile>,
    /// The cards that its steps take or create are what an effect handled. Those of a fallback or an overflow are not.
    pub is_output: bool,
    /// It puts away a card that has been played, and this was the newest attachment as that play began.
    pub disposes_after: Option<u32>,
}

impl FlowCall<'_> {
    #[inline]
    pub(crate) fn new(owner: ActorId, source: ActorId, target: Option<ActorId>) -> Self {
        Self { owner, source, target, count: 1, ..Self::default() }
    }

    /// The hero whose piles it moves: its owner's, or for an enemy its target's.
    #[inline(always)]
    pub(super) fn hero(&self, state: &crate::state::State) -> ActorId {
        if state.head.party.decks == 1 {
            return state.acting_hero();
        }
        let has_hero = |actor: &ActorId| state.is_hero(state.master_of(*actor));
        state.hero_of(
            self.iteration.into_iter().chain([self.owner]).chain(self.target).find(has_hero).unwrap_or(self.owner),
        )
    }

    #[inline(always)]
    pub(crate) fn of_effect(context: &Context) -> Self {
        Self { is_output: true, ..Self::new(context.pile_owner(), context.source, context.target) }
    }
}

/// One step of a flow that is running.
#[derive(Clone, Copy)]
pub(super) struct StepCall<'a, 'c> {
    pub rule: &'a FlowStep,
    pub call: &'c FlowCall<'c>,
}

impl<'a> StepCall<'a, '_> {
    /// `phase` is what events put after the step's id.
    #[inline(always)]
    pub(super) fn cause(self, phase: &'static str) -> MoveCause<'a> {
        MoveCause { source: self.call.source, step: Some((self.rule, phase)), by_effect: self.call.is_output }
    }

    /// What the step's formulas read. Another actor's flow that moves a hero's cards reads that hero as their owner.
    #[inline]
    pub(super) fn context(self, rules: &Rules, state: &crate::state::State) -> Context<'static> {
        let FlowCall { owner, source, target, iteration, active, count, .. } = *self.call;
        let is_foreign = !state.is_hero(owner) && active.is_none() && rules.zones.is_on_players_piles(self.rule);
        let owner = iteration.unwrap_or(if is_foreign { self.call.hero(state) } else { owner });
        Context { source, owner, target, requested_count: count, ..Context::default() }
    }
}
