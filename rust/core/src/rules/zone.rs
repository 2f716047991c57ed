//! A compiled zone system.

use super::{ActorName, BoundaryId, CardRuleId, FlowId, Formula, Label, Metadata, TagFilter, ZoneId};
use crate::definitions::{
    FlowOwnerBinding, Insertion, InsertionStrategy, Invocation, OwnerScope, Participants, Visibility,
};
use crate::table::{Name, Table};

/// The steps that one flow may run, those of the flows that it calls included.
pub(crate) const MAX_FLOW_STEPS: u32 = 1000;

#[derive(Clone, Debug, Default)]
pub(crate) struct ZoneSystem {
    pub owner_binding: FlowOwnerBinding,
    pub skips_first_activation: bool,
    pub zones: Table<ZoneId, Zone>,
    pub flows: Table<FlowId, Flow>,
    /// The flows of each boundary, in running order.
    pub boundary_flows: Table<BoundaryId, Vec<FlowId>>,
    /// Whether some step creates cards that expire at each boundary.
    pub boundary_expires: Table<BoundaryId, bool>,
    /// What events name as the cause of that.
    pub lifetime_label: Label,
    /// None when a `run.started` flow creates the starting cards.
    pub starting_zone: Option<ZoneId>,
    pub grant_flow: Option<FlowId>,
    /// The zones with one pile, in the order of their piles.
    pub shared: Vec<ZoneId>,
    /// The zones with a pile for each actor, likewise.
    pub personal: Vec<ZoneId>,
    pub playable: Vec<ZoneId>,
    pub after_fight: Table<ZoneId, AfterFight>,
    /// Set by lowering: whether a card expires or a flow runs at each boundary, in the run owner's turn and in others'.
    pub boundary_has_work: Table<BoundaryId, [bool; 2]>,
}

#[derive(Clone, Debug)]
pub(crate) struct Zone {
    pub display_name: Option<Name>,
    pub holds: Option<cardwright_tags::TagId>,
    pub arrivals: Vec<super::Arrival>,
    pub scope: OwnerScope,
    /// Its position in `shared` or `personal`.
    pub position: usize,
    pub is_ordered: bool,
    pub triggers_in_order: bool,
    pub allows_card_play: bool,
    pub capacity: usize,
    pub visibility: Visibility,
    /// Set by lowering: the player may know what each of its piles holds.
    pub is_open: bool,
    pub presentation: Metadata,
}

/// What the flows of `encounter.ended` make of a zone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AfterFight {
    /// They put cards into it, and take none out.
    Home,
    /// They take all of its cards out.
    Collected,
    /// It is `persistent`.
    Kept,
    Other,
}

#[derive(Clone, Debug)]
pub(crate) struct Flow {
    pub label: Label,
    pub description: Option<Name>,
    pub priority: i32,
    pub triggers: Vec<BoundaryId>,
    pub invocations: Vec<Invocation>,
    pub is_player_invokable: bool,
    pub eligible: Eligible,
    pub steps: Vec<FlowStep>,
}

#[derive(Clone, Debug)]
pub(crate) enum Eligible {
    Any,
    Player,
    Others,
    Named(Vec<ActorName>),
}

impl Eligible {
    /// Whether it is meant for the turns of others than the run's owner.
    pub(crate) fn asks_for_others(&self) -> bool {
        matches!(self, Self::Others | Self::Named(_))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct FlowStep {
    pub id: Name,
    pub place: Name,
    pub condition: Option<Formula>,
    pub operation: FlowOperation,
    pub lowered: super::LoweredStep,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum PileOwner {
    Player,
    Flow,
    Active,
    Source,
    Target,
    Iteration,
    Named(ActorName),
}

/// A zone, and whose pile of it is meant if each actor has one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PileRule {
    pub zone: ZoneId,
    pub owner: PileOwner,
}

#[derive(Clone, Debug)]
pub(crate) enum FlowOperation {
    Move {
        take: Take,
        to: PileRule,
        insertion: Insertion,
        overflow: Overflow,
    },
    Destroy {
        take: Take,
        grants_rewards: bool,
    },
    /// Without a card or a count, the caller's decide.
    Create {
        card: Option<CardRuleId>,
        count: Option<Count>,
        to: PileRule,
        insertion: Insertion,
        lifetime: CardLifetime,
        overflow: Overflow,
    },
    Shuffle(PileRule),
    Reorder {
        pile: PileRule,
        pick: Pick,
    },
    Execute(FlowId),
    ForEach {
        flow: FlowId,
        participants: Participants,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub(crate) enum CardLifetime {
    #[default]
    Run,
    /// As `Run`, but marked for the game to carry into later runs.
    Permanent,
    Until(BoundaryId),
}

/// Which cards a step takes, and what it does when there are too few.
#[derive(Clone, Debug)]
pub(crate) struct Take {
    /// None takes explicit cards from wherever they are.
    pub from: Option<PileRule>,
    pub pick: Pick,
    pub filter: CardFilter,
    pub count: Count,
    pub shortage: Shortage,
    pub keep: Option<Keep>,
}

/// How many of a step's cards their owner may hold back.
#[derive(Clone, Debug)]
pub(crate) struct Keep {
    pub most: Whole,
    pub prompt: Option<Name>,
}

#[derive(Clone, Debug)]
pub(crate) enum Pick {
    Top,
    Bottom,
    Random,
    Explicit(Vec<u32>),
    Choice { minimum: Option<u32>, from_top: Option<Whole>, prompt: Option<Name> },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct CardFilter {
    pub definitions: Vec<CardRuleId>,
    pub tags: TagFilter,
    pub set: Option<super::InstanceSet>,
    pub condition: Option<Formula>,
    pub query: Option<std::sync::Arc<super::CardQuery>>,
    /// Whether any of the above can turn a card away.
    pub is_selective: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Count {
    Every,
    Exactly(Whole),
    FillTo(Whole),
}

#[derive(Clone, Debug)]
pub(crate) enum Whole {
    Fixed(u32),
    Computed(Formula),
    /// One of the owner's rules, rounded down, with what that is while nothing changes it.
    Rule(super::RuleName, u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shortage {
    Reject,
    Partial,
    Fallback { flow: FlowId, retries: bool, takes_available_first: bool },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Overflow {
    Reject,
    Partial,
    Redirect(FlowId),
    /// The flow takes the cards that make room. Without one they are destroyed.
    PushOut(Option<FlowId>),
}

impl Overflow {
    /// The flow that takes the cards for which there is no room.
    pub(crate) fn flow(self) -> Option<FlowId> {
        match self {
            Self::Redirect(flow) => Some(flow),
            Self::PushOut(flow) => flow,
            Self::Reject | Self::Partial => None,
        }
    }
}

impl ZoneSystem {
    /// The zone that the flow first moves cards to.
    pub(crate) fn destination(&self, flow: FlowId) -> Option<ZoneId> {
        self.flows[flow]
            .steps
            .iter()
            .find_map(|step| if let FlowOperation::Move { to, .. } = step.operation { Some(to.zone) } else { None })
    }

    /// Whether these zones are all hands, which a card that is being played is not in. Together with others they stand
    /// for the deck, which it is still part of.
    pub(crate) fn are_hands(&self, zones: &[ZoneId]) -> bool {
        zones.iter().all(|zone| self.zones[*zone].allows_card_play)
    }

    /// Whether the step works on a pile of the run's player, and on none that each actor has.
    pub(crate) fn is_on_players_piles(&self, step: &FlowStep) -> bool {
        let piles = step.operation.piles();
        let has = |scope| piles.iter().flatten().any(|pile| self.zones[pile.zone].scope == scope);
        match piles {
            [None, None] => self.personal.is_empty(),
            _ => has(OwnerScope::RunOwner) && !has(OwnerScope::Actor),
        }
    }
}

impl FlowOperation {
    /// The piles that it names.
    pub(crate) fn piles(&self) -> [Option<PileRule>; 2] {
        match self {
            Self::Move { take, to, .. } => [take.from, Some(*to)],
            Self::Destroy { take, .. } => [take.from, None],
            Self::Create { to: pile, .. } | Self::Shuffle(pile) | Self::Reorder { pile, .. } => [Some(*pile), None],
            Self::Execute(_) | Self::ForEach { .. } => [None, None],
        }
    }

    /// The pile that it shuffles, and the zone whose cards it first puts there.
    pub(crate) fn shuffled(&self) -> Option<(PileRule, Option<ZoneId>)> {
        let (to, insertion, from) = match self {
            Self::Shuffle(pile) => return Some((*pile, None)),
            Self::Move { take, to, insertion, .. } => (to, insertion, take.from),
            Self::Create { to, insertion, .. } => (to, insertion, None),
            Self::Destroy { .. } | Self::Reorder { .. } | Self::Execute(_) | Self::ForEach { .. } => return None,
        };
        (insertion.strategy == InsertionStrategy::ShuffleAfterInsert).then_some((*to, from.map(|from| from.zone)))
    }

    pub(crate) fn take_mut(&mut self) -> Option<&mut Take> {
        if let Self::Move { take, .. } | Self::Destroy { take, .. } = self { Some(take) } else { None }
    }

    /// The flows that it may run, each with the field that names it.
    pub(crate) fn callees(&self) -> impl Iterator<Item = (&'static str, FlowId)> {
        let fallback = match self {
            Self::Move { take, .. } | Self::Destroy { take, .. } => match take.shortage {
                Shortage::Fallback { flow, .. } => Some(("fallbackFlowId", flow)),
                _ => None,
            },
            _ => None,
        };
        let other = match self {
            Self::Move { overflow, .. } | Self::Create { overflow, .. } => {
                overflow.flow().map(|flow| ("overflowFlowId", flow))
            }
            Self::Execute(flow) | Self::ForEach { flow, .. } => Some(("nestedFlowId", *flow)),
            _ => None,
        };
        fallback.into_iter().chain(other)
    }
}
