//! What the formulas in a place can read.

use std::ops::BitOr;

use crate::rules::*;
use crate::table::Names;

/// It bounds the recursion of compiling and evaluating queries, and stops one that uses itself.
pub(super) const MAX_QUERY_DEPTH: u8 = 4;

/// The groups of variables that a place can see, beyond the general ones.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Visible(u32);

impl Visible {
    pub(crate) const GENERAL: Self = Self(0);
    pub(crate) const TARGET: Self = Self(1);
    pub(crate) const INDICES: Self = Self(1 << 1);
    pub(crate) const HOLDER: Self = Self(1 << 2);
    pub(crate) const PARENT: Self = Self(1 << 3);
    pub(crate) const PARENT_RESOURCE: Self = Self(1 << 4);
    pub(crate) const RESULTS: Self = Self(1 << 5);
    /// Pipelines and influences serve many effects, so they may name any effect's rolls and captures.
    pub(crate) const ANY_ROLL: Self = Self(1 << 6);
    pub(crate) const BUCKET: Self = Self(1 << 7);
    pub(crate) const PAID: Self = Self(1 << 8);
    pub(crate) const EVENT: Self = Self(1 << 9);
    pub(crate) const FLOW: Self = Self(1 << 10);
    pub(crate) const CARD: Self = Self(1 << 11);
    pub(crate) const ACTOR_IDS: Self = Self(1 << 12);
    pub(crate) const PRICE: Self = Self(1 << 13);
    pub(crate) const CANDIDATE: Self = Self(1 << 14);
    /// Inside a query.
    pub(crate) const IN_QUERY: Self = Self(1 << 15);
    /// Inside a cost, where reading a card's cost is forbidden.
    pub(crate) const IN_COST: Self = Self(1 << 16);
    /// The effect goes to its owner by default, but `target` in its formulas still means the chosen target.
    pub(crate) const SELECTED: Self = Self(1 << 17);
    /// In an unlock's condition.
    pub(crate) const PROFILE: Self = Self(1 << 18);
    /// Inside a `forEach`.
    pub(crate) const EACH: Self = Self(1 << 28);
    pub(crate) const SELECTION: Self = Self(1 << 29);
    /// What `outer` can read.
    const OUTER_CARD: Self = Self(1 << 30);
    const OUTER_CANDIDATE: Self = Self(1 << 31);
    /// A named formula on its own: what it may see is checked wherever it is used.
    pub(crate) const DEFERRED: Self = Self(!(Self::ACTOR_IDS.0 | Self::IN_QUERY.0 | Self::IN_COST.0));

    pub(crate) fn has(self, group: Self) -> bool {
        self.0 & group.0 == group.0
    }

    pub(crate) fn without(self, groups: Self) -> Self {
        Self(self.0 & !groups.0)
    }

    /// Sets or clears `group`.
    fn with(self, group: Self, is_seen: bool) -> Self {
        if is_seen { self | group } else { self.without(group) }
    }

    /// What is seen inside a query or a loop whose members are read as `member`.
    pub(crate) fn within(self, member: Self) -> Self {
        self.with(Self::OUTER_CARD, self.has(Self::CARD)).with(Self::OUTER_CANDIDATE, self.has(Self::CANDIDATE))
            | member
    }

    /// What is seen after `outer`, if that leads anywhere.
    pub(super) fn outside(self) -> Option<Self> {
        let (card, candidate) = (self.has(Self::OUTER_CARD), self.has(Self::OUTER_CANDIDATE));
        let seen = self.with(Self::CARD, card).with(Self::CANDIDATE, candidate);
        (card || candidate).then(|| seen.without(Self::OUTER_CARD | Self::OUTER_CANDIDATE))
    }
}

impl BitOr for Visible {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// All that decides which names a formula can use.
#[derive(Clone, Copy, Default)]
pub(crate) struct Environment<'a> {
    pub visible: Visible,
    pub rolls: &'a [RollRule],
    pub captures: &'a [CaptureName],
    /// The outputs of earlier effects. `None` while a component is checked apart from any card, when any name passes.
    pub outputs: Option<&'a Names<OutputId>>,
    /// The namespace of the bundle that the effect came from. Output names are looked up there first.
    pub namespace: Option<&'a str>,
    /// How many queries are around.
    pub depth: u8,
}

impl Environment<'_> {
    /// None where no further query fits.
    pub(super) fn deeper(self) -> Option<Self> {
        (self.depth < MAX_QUERY_DEPTH).then_some(Self { depth: self.depth + 1, ..self })
    }

    /// What a query's own formulas see.
    pub(super) fn within_query(self, member: Visible) -> Self {
        Self { visible: self.visible.within(member) | Visible::IN_QUERY, depth: self.depth + 1, ..self }
    }

    pub(crate) fn output(&self, id: &str) -> Option<OutputId> {
        let Some(outputs) = self.outputs else { return Some(OutputId::default()) };
        self.namespace.and_then(|namespace| outputs.id(&format!("{namespace}__{id}"))).or_else(|| outputs.id(id))
    }
}

impl From<Visible> for Environment<'_> {
    fn from(visible: Visible) -> Self {
        Self { visible, ..Self::default() }
    }
}
