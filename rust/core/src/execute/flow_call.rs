//! What a zone flow is run with.

use super::Scene;
use crate::rules::CardRuleId;
use crate::state::{ActorId, Card};

/// The cards that `$input` stands for.
#[derive(Clone, Copy, Default)]
pub(super) enum Input<'c> {
    #[default]
    None,
    Copies(CardRuleId),
    List(&'c [CardRuleId]),
    /// So many of each.
    CopiesOf(&'c [Card], u32),
}

/// What a flow's caller tells it.
#[derive(Clone, Copy, Default)]
pub(super) struct FlowCall<'c> {
    pub owner: ActorId,
    /// Who `owner` is in the formulas of the present step, where that is not the flow's owner.
    pub pile_owner: Option<ActorId>,
    pub source: ActorId,
    pub target: Option<ActorId>,
    pub iteration: Option<ActorId>,
    /// At a turn's boundary, whose turn it is.
    pub active: Option<ActorId>,
    pub count: u32,
    pub input: Input<'c>,
    pub instances: Option<&'c [u32]>,
    /// Only within a `Destroy` step: its cards pay out.
    pub grants_rewards: bool,
    /// The cards that its steps take or create are what an effect handled. Those of a fallback or an overflow are not.
    pub is_output: bool,
}

impl FlowCall<'_> {
    #[inline]
    pub(super) fn new(owner: ActorId, source: ActorId, target: Option<ActorId>) -> Self {
        Self { owner, source, target, count: 1, ..Self::default() }
    }

    pub(super) fn scene(&self) -> Scene<'static> {
        let owner = self.iteration.or(self.pile_owner).unwrap_or(self.owner);
        Scene { source: self.source, owner, target: self.target, requested_count: self.count, ..Scene::default() }
    }
}
