//! Last passes over the compiled rules, which work out what play would otherwise find again and again.

use cardwright_tags::TagMask;
use foldhash::HashSet;

use crate::definitions::{
    ContentsVisibility, FlowOwnerBinding, InsertionStrategy, Invocation, OrderVisibility, OwnerScope,
};
use crate::rules::*;
use crate::table::{Id, Table};

/// Numbers the influences of attachments in the order that breaks their ties.
pub(super) fn rank_influences(attachments: &mut Table<AttachmentId, AttachmentRule>) {
    let mut all: Vec<_> = attachments.values_mut().flat_map(|rule| &mut rule.influences).collect();
    all.sort_by(|a, b| (&a.id, &a.source.id).cmp(&(&b.id, &b.source.id)));
    for (alike, rank) in all.chunk_by_mut(|a, b| (&a.id, &a.source.id) == (&b.id, &b.source.id)).zip(0..) {
        alike.iter_mut().for_each(|influence| influence.rank = rank);
    }
}

impl Zone {
    fn is_open(&self) -> bool {
        self.scope == OwnerScope::RunOwner
            && matches!(self.visibility.contents, ContentsVisibility::Owner | ContentsVisibility::All)
    }

    /// For an open one.
    fn hides_order(&self) -> bool {
        self.is_ordered && self.visibility.order != OrderVisibility::Visible
    }
}

impl ZoneSystem {
    /// Settles the tag filters that every card passes, or none does, so that keywords which a game never uses are free.
    fn settle_filters(&mut self, cards: &Table<CardRuleId, CardRule>, names: &Symbols) {
        let tag_sets: HashSet<&TagMask> = cards.iter().map(|(_, card)| &card.action.tags).collect();
        let mut changing = TagMask::default();
        for tag in names.card_tags.iter().filter_map(|(_, name)| names.tags.id(name)) {
            // Losing a tag loses its descendants, and with them whatever else they imply.
            let carried = tag_sets.iter().copied().filter(|tags| tags.contains(tag));
            carried.chain([names.tags.closure(tag)]).for_each(|tags| changing.union_with(tags));
        }
        for flow in self.flows.values_mut() {
            // Only a played or paid card is sure to be where an explicit selection looks for it.
            let is_trusted = flow.invocations == [Invocation::CardResolution];
            flow.steps.retain_mut(|step| {
                let (FlowOperation::Move { take, .. } | FlowOperation::Destroy { take, .. }) = &mut step.operation
                else {
                    return true;
                };
                let filter = &mut take.filter;
                if filter.tags.required.intersects(&changing) || filter.tags.excluded.intersects(&changing) {
                    return true;
                }
                let passing = tag_sets.iter().filter(|tags| filter.tags.passes(tags)).count();
                let tests_only_tags = filter.definitions.is_empty()
                    && filter.set.is_none()
                    && filter.condition.is_none()
                    && filter.query.is_none();
                filter.is_selective &= !(tests_only_tags && passing == tag_sets.len());
                let can_fail = !matches!(take.count, Count::Every)
                    || (matches!(take.pick, Pick::Explicit(_)) && !(is_trusted && take.from.is_none()));
                passing > 0 || can_fail || step.condition.is_some()
            });
        }
    }

    pub(super) fn specialise(&mut self, cards: &Table<CardRuleId, CardRule>, names: &Symbols) {
        self.settle_filters(cards, names);
        let plain = |flow: &Flow| flow.steps.iter().map(|step| self.plain_move(&step.operation)).collect::<Vec<_>>();
        let moves: Vec<_> = self.flows.iter().flat_map(|(_, flow)| plain(flow)).collect();
        self.flows
            .values_mut()
            .flat_map(|flow| &mut flow.steps)
            .zip(moves)
            .for_each(|(step, plain)| step.plain = plain);
        let playable = self.playable.iter().map(|zone| &self.zones[*zone]);
        self.open_playable = playable.filter(|zone| zone.is_open()).map(|zone| zone.position).collect();
        for (boundary, flows) in self.boundary_flows.iter().take(64) {
            let is_idle = flows.is_empty() && !self.boundary_expires[boundary];
            let is_for_player = |flow: &FlowId| matches!(self.flows[*flow].eligible, Eligible::Any | Eligible::Player);
            let spares_others = self.owner_binding == FlowOwnerBinding::RunOwner && flows.iter().all(is_for_player);
            self.idle_boundaries[0] |= u64::from(is_idle) << boundary.index();
            self.idle_boundaries[1] |= u64::from(is_idle || spares_others) << boundary.index();
        }
    }

    fn plain_move(&self, operation: &FlowOperation) -> Option<PlainMove> {
        let FlowOperation::Move { take, to, insertion, .. } = operation else { return None };
        let open = |pile: PileRule| {
            Some(&self.zones[pile.zone])
                .filter(|zone| zone.is_open() && matches!(pile.owner, PileOwner::Player | PileOwner::Flow))
        };
        let (from, to) = (take.from.map_or(Some(None), |from| open(from).map(Some))?, open(*to)?);
        let is_plain_take = match (&take.pick, &take.count) {
            (Pick::Top | Pick::Explicit(_), Count::Every) => {
                take.filter.condition.is_none() && take.filter.query.is_none()
            }
            (Pick::Top, Count::Exactly(_)) => !take.filter.is_selective,
            _ => false,
        };
        let insertion = match insertion.strategy {
            InsertionStrategy::AtIndex | InsertionStrategy::RandomPosition => return None,
            _ if !to.is_ordered => InsertionStrategy::CreationOrder,
            other => other,
        };
        let only_moves = |flow: FlowId| {
            let mut operations = self.flows[flow].steps.iter().map(|step| &step.operation);
            // An explicit selection could bring in a card that is being played, and a choice could begin a preview.
            operations.all(|own| {
                own.callees().next().is_none()
                    && matches!(own, FlowOperation::Move { take, .. } if !matches!(take.pick, Pick::Explicit(_) | Pick::Choice { .. }))
            })
        };
        let fallback = match take.shortage {
            Shortage::Fallback { flow, retries: true, takes_available_first: true } => Some(flow),
            _ => None,
        };
        let erases_order =
            matches!(insertion, InsertionStrategy::ShuffleAfterInsert | InsertionStrategy::CreationOrder);
        is_plain_take.then(|| PlainMove {
            from: from.map(|zone| zone.position),
            to: to.position,
            room: to.capacity,
            insertion,
            is_source_hidden: from.is_some_and(Zone::hides_order),
            shows_arrivals: !erases_order && !to.hides_order(),
            fallback: fallback.filter(|flow| to.capacity == usize::MAX && only_moves(*flow)),
        })
    }
}
