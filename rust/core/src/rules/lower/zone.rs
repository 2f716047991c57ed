//! What can be known of flow steps before play.

use cardwright_tags::TagMask;
use foldhash::HashSet;

use crate::definitions::{
    ContentsVisibility, FlowOwnerBinding, InsertionStrategy, Invocation, OrderVisibility, OwnerScope,
};
use crate::rules::*;
use crate::table::Table;

/// What lowering has found of a flow step.
#[derive(Clone, Debug, Default)]
pub(crate) struct LoweredStep {
    /// While one of these tags is on no card, the step has nothing to do.
    pub needed_tags: Option<[u64; 4]>,
    /// Its filter tests only tags, so the tags of the cards in play may show that it turns none away.
    pub is_decided_by_tags: bool,
    pub route: Option<Route>,
}

/// The way of a `Move` between the piles of one hero, which are known before play.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Route {
    /// Each zone, with the position of its pile among the hero's.
    pub from: Option<(ZoneId, usize)>,
    pub to: (ZoneId, usize),
    pub capacity: usize,
    pub steps: MoveSteps,
}

bitflags::bitflags! {
    /// The optional steps of a move.
    #[derive(Clone, Copy, Debug)]
    pub(crate) struct MoveSteps: u8 {
        /// Note what the player learns of a secret pile, and tell the deck of a card that changes owner.
        const OTHER_PILES = 1 << 0;
        /// Note what the player learns of a hidden order.
        const HIDDEN_ORDER = 1 << 1;
        /// Put the cards elsewhere than at the bottom.
        const ARRANGE = 1 << 2;
    }
}

impl MoveSteps {
    /// Whether any of these is needed.
    #[inline(always)]
    pub(crate) fn needs(self, steps: Self) -> bool {
        self.intersects(steps) || !are_passes_on()
    }
}

impl Route {
    fn of(step: &FlowStep, zones: &Table<ZoneId, Zone>) -> Option<Self> {
        let FlowOperation::Move { take, to, insertion, .. } = &step.operation else { return None };
        let is_known = |pile: &PileRule| {
            let zone = &zones[pile.zone];
            zone.is_open
                && zone.scope == OwnerScope::RunOwner
                && matches!(pile.owner, PileOwner::Player | PileOwner::Flow)
        };
        let hides_order = |zone: &Zone| zone.is_ordered && zone.visibility.order != OrderVisibility::Visible;
        let mut steps = MoveSteps::empty();
        steps.set(MoveSteps::HIDDEN_ORDER, take.from.is_some_and(|from| hides_order(&zones[from.zone])));
        steps.set(MoveSteps::ARRANGE, insertion.strategy != InsertionStrategy::Bottom || !zones[to.zone].is_ordered);
        let located = |pile: PileRule| (pile.zone, zones[pile.zone].position);
        let route = Self { from: take.from.map(located), to: located(*to), capacity: zones[to.zone].capacity, steps };
        // A rule that is changed makes the step leave its route anyway.
        let keeps_none = take.keep.as_ref().is_none_or(|keep| matches!(keep.most, Whole::Fixed(0) | Whole::Rule(_, 0)));
        (step.condition.is_none() && keeps_none && take.from.iter().chain([to]).all(is_known)).then_some(route)
    }
}

impl CardFilter {
    fn tests_only_tags(&self) -> bool {
        self.definitions.is_empty() && self.set.is_none() && self.condition.is_none() && self.query.is_none()
    }
}

impl Take {
    /// Whether finding no card can be a fault. Only a played or paid card is sure to be where an explicit selection
    /// looks for it.
    fn can_fail(&self, flow_invocations: &[Invocation]) -> bool {
        let is_trusted = flow_invocations == [Invocation::CardResolution] && self.from.is_none();
        !matches!(self.count, Count::Every) || (matches!(self.pick, Pick::Explicit(_)) && !is_trusted)
    }
}

impl ZoneSystem {
    pub(super) fn lower(&mut self, cards: &Table<CardRuleId, CardRule>, names: &Symbols) {
        for zone in self.zones.values_mut() {
            zone.is_open = match zone.visibility.contents {
                ContentsVisibility::All => true,
                ContentsVisibility::Owner => zone.scope != OwnerScope::Actor,
                ContentsVisibility::None | ContentsVisibility::ToolCapability => false,
            };
        }
        self.drop_needless_filters(cards, names);
        self.lower_steps();
        let work_at = |(boundary, flows): (BoundaryId, &Vec<FlowId>)| {
            let in_owners_turn = !flows.is_empty() || self.boundary_expires[boundary];
            let in_others_turn = match self.owner_binding {
                FlowOwnerBinding::RunOwner => flows.iter().any(|flow| self.flows[*flow].eligible.asks_for_others()),
                _ => in_owners_turn,
            };
            [in_owners_turn, in_others_turn]
        };
        self.boundary_has_work = self.boundary_flows.iter().map(work_at).collect();
    }

    /// Settles the tag filters that every card of the content passes, or none does. A player who knows the content
    /// knows that too, so such a filter does not count as reading a secret pile.
    fn drop_needless_filters(&mut self, cards: &Table<CardRuleId, CardRule>, names: &Symbols) {
        let tag_sets: HashSet<&TagMask> = cards.iter().map(|(_, card)| &card.action.tags).collect();
        let mut changing = TagMask::default();
        for tag in names.card_tags.iter().filter_map(|(_, name)| names.tags.id(name)) {
            // Losing a tag loses its descendants, and with them whatever else they imply.
            let carried = tag_sets.iter().copied().filter(|tags| tags.contains(tag));
            carried.chain([names.tags.closure(tag)]).for_each(|tags| changing.union_with(tags));
        }
        for flow in self.flows.values_mut() {
            flow.steps.retain_mut(|step| {
                let shuffles = step.operation.shuffled().is_some();
                let Some(take) = step.operation.take_mut() else { return true };
                let filter = &mut take.filter;
                if filter.tags.required.intersects(&changing) || filter.tags.excluded.intersects(&changing) {
                    return true;
                }
                let passing = tag_sets.iter().filter(|tags| filter.tags.passes(tags)).count();
                filter.is_selective &= !(filter.tests_only_tags() && passing == tag_sets.len());
                passing > 0 || take.can_fail(&flow.invocations) || step.condition.is_some() || shuffles
            });
        }
    }

    /// Finds the filters that the tags of the cards in play can settle, so that a keyword which no card of the deck
    /// has costs nothing. They must read no secret pile, or skipping them would tell of its cards.
    fn lower_steps(&mut self) {
        let zones = &self.zones;
        let is_always_there = |pile: &PileRule| matches!(pile.owner, PileOwner::Player | PileOwner::Flow);
        for flow in self.flows.values_mut() {
            for step in &mut flow.steps {
                let route = Route::of(step, zones);
                let has_piles = step.operation.piles().iter().flatten().all(is_always_there);
                // A shuffle is an event even if no card takes part.
                let shuffles = step.operation.shuffled().is_some();
                let Some(take) = step.operation.take_mut() else { continue };
                let is_open = match take.from {
                    Some(from) => zones[from.zone].is_open,
                    None => zones.iter().all(|(_, zone)| zone.is_open),
                };
                let is_optional = has_piles && step.condition.is_none() && !take.can_fail(&flow.invocations);
                let is_skippable =
                    is_open && !shuffles && is_optional && matches!(take.pick, Pick::Top | Pick::Explicit(_));
                let required = &take.filter.tags.required;
                step.lowered = LoweredStep {
                    needed_tags: required.to_inline().filter(|_| is_skippable && !required.is_empty()),
                    is_decided_by_tags: is_open && take.filter.tests_only_tags(),
                    route,
                };
            }
        }
    }
}
