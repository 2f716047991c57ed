//! The one door through which a card instance changes, and the orders that change cards between encounters.

use smallvec::SmallVec;

use super::{Executor, Observer, Reader, Run};
use crate::definitions::{ChangeLifetime, CostOperation};
use crate::error::{Fault, fail};
use crate::record::EventKind;
use crate::rules::*;
use crate::state::{ActorId, Card, CardEdit, CardEditKind, Spot, State, active_upgrades};

impl CardEditKind {
    /// Whether it leaves nothing of an earlier mark that lasts as long.
    fn overrides(self, earlier: Self) -> bool {
        match (self, earlier) {
            (Self::Tag(tag, _), Self::Tag(other, _)) => tag == other,
            (Self::Cost(resource, CostOperation::Set, _), Self::Cost(other, ..)) => resource == other,
            _ => false,
        }
    }
}

impl Reader<'_, '_> {
    fn owned_spot(&self, card: u32) -> Result<Spot, Fault> {
        let is_owned = |spot: &Spot| self.state.card(*spot).is_owned(spot.pile);
        let Some(spot) = self.state.find_card(self.rules, card).filter(is_owned) else {
            fail!(UnknownId, "the player owns no card {card}")
        };
        Ok(spot)
    }

    /// Where the card lies, and what the change to its ledger would make of it.
    pub(crate) fn check_transformation(&self, card: u32, kind: CardEditKind) -> Result<(Spot, VariantId), Fault> {
        let spot = self.owned_spot(card)?;
        let name = &self.rules.card(self.state.card(spot)).action.label.name;
        if let CardEditKind::Remove(id) | CardEditKind::Replace(id, _) = kind
            && active_upgrades(self.state.edits_of(card).iter()).iter().all(|(mark, _)| mark.id != id)
        {
            fail!(InvalidTransformation, "{name} has no transformation {id}");
        }
        match self.state.try_edit(self.rules, self.state.card(spot), kind, ChangeLifetime::Run) {
            Ok(variant) => Ok((spot, variant)),
            Err(reason) => fail!(InvalidTransformation, "{name} cannot be changed so: {reason}"),
        }
    }

    pub(crate) fn check_compartment_window(&self) -> Result<(), Fault> {
        let Some(policy) = &self.rules.mode.compartment_policy else {
            fail!(InvalidAllocation, "the run's mode has no `deckCompartmentPolicyId`")
        };
        self.ensure_between_encounters()?;
        if policy.preparation_only && !self.state.head.is_preparing {
            fail!(EditWindowClosed, "compartments can be changed only in a preparation step");
        }
        Ok(())
    }

    pub(super) fn check_allocations(&self, allocations: &[(u32, CompartmentId)]) -> Result<(), Fault> {
        self.check_compartment_window()?;
        for (index, &(card, id)) in allocations.iter().enumerate() {
            let (compartment, earlier) = (&self.rules.compartments[id], &allocations[..index]);
            if earlier.iter().any(|(own, _)| *own == card) {
                fail!(InvalidAllocation, "card {card} is placed twice");
            } else if earlier.iter().filter(|(_, own)| *own == id).count() >= compartment.capacity {
                fail!(InvalidAllocation, "{} has room for {} cards", compartment.name, compartment.capacity);
            }
            let held = self.state.card(self.owned_spot(card)?);
            let lent = CardEdit { card, id: u32::MAX, kind: CardEditKind::Lend(id), lifetime: ChangeLifetime::Run };
            let others = self.state.edits_of(card).iter().filter(|mark| !matches!(mark.kind, CardEditKind::Lend(_)));
            if let Err(reason) = self.rules.edited(held.rule, others.chain([&lent])) {
                fail!(InvalidAllocation, "{} cannot be placed: {reason}", self.rules.card(held).action.label.name);
            }
        }
        Ok(())
    }
}

impl State {
    /// The compartments of the run's player.
    pub(crate) fn compartments<'r>(
        &self,
        rules: &'r Rules,
    ) -> impl Iterator<Item = (CompartmentId, &'r Compartment)> + use<'r> {
        let profile = self.entity_of(rules, ActorId::RUN_OWNER).and_then(|entity| entity.compartment_profile.as_ref());
        let profile = profile.filter(|_| rules.mode.compartment_policy.is_some());
        rules.compartments.iter().filter(move |(_, own)| Some(&own.profile) == profile)
    }
}

impl<O: Observer> Executor<'_, O> {
    pub(super) fn mark(&mut self, spot: Spot, kind: CardEditKind, lifetime: ChangeLifetime) -> Run {
        self.spend(1)?;
        let card = *self.state.card(spot);
        // What the card entered the encounter with stays, for a retry.
        let oldest = if self.state.head.encounter.is_some() { self.state.head.entry_edit } else { 0 };
        let is_overridden = |own: &CardEdit| own.id > oldest && own.lifetime == lifetime && kind.overrides(own.kind);
        self.state.card_edits.retain(|own| own.card != card.id || !is_overridden(own));
        match self.state.try_edit(self.rules, &card, kind, lifetime) {
            Ok(variant) => self.state.card_mut(spot).variant = variant,
            Err(reason) => {
                fail!(InvalidTransformation, "{} cannot be changed so: {reason}", self.rules.names.cards[card.rule])
            }
        }
        self.state.push_edit(card.id, kind, lifetime);
        // A play uses up only the changes from before it, so those stay apart from the ones that it makes.
        let is_played = self.work.resolving.contains(&card.id);
        self.state
            .merge_costs(card.id, |own| own.id > oldest && !(is_played && own.lifetime == ChangeLifetime::UntilPlayed));
        match kind {
            CardEditKind::Apply(upgrade) | CardEditKind::Replace(_, upgrade) => {
                self.tell_of_change(spot, "upgraded", Some(upgrade))
            }
            CardEditKind::Remove(_) => self.tell_of_change(spot, "downgraded", None),
            CardEditKind::Lend(_) => self.tell_of_change(spot, "placed", None),
            CardEditKind::Tag(..) => self.tell_of_change(spot, "retagged", None),
            CardEditKind::Cost(..) => self.tell_of_change(spot, "recosted", None),
        }
        Ok(())
    }

    fn tell_of_change(&mut self, spot: Spot, change: &'static str, upgrade: Option<UpgradeId>) {
        if O::EVENTS && self.state.shows_contents(self.rules, spot.pile) {
            self.emit(|executor| EventKind::CardChanged {
                card: executor.rules.card_ref(executor.state.card(spot)),
                change,
                upgrade: upgrade.map(|id| executor.rules.names.upgrades[id].clone()),
            });
        }
    }

    /// Takes off the marks that `is_over`, oldest card first.
    #[inline]
    pub(super) fn unmark(&mut self, change: &'static str, is_over: impl Fn(&State, &CardEdit) -> bool) {
        if !self.state.card_edits.is_empty() {
            self.unmark_each(change, &is_over);
        }
    }

    fn unmark_each(&mut self, change: &'static str, is_over: &dyn Fn(&State, &CardEdit) -> bool) {
        let (mut marks, mut cards) = (std::mem::take(&mut self.state.card_edits), SmallVec::<[u32; 32]>::new());
        marks.retain(|mark| {
            let goes = is_over(self.state, mark);
            cards.extend((goes && cards.last() != Some(&mark.card)).then_some(mark.card));
            !goes
        });
        self.state.card_edits = marks;
        for card in cards {
            if let Some(spot) = self.state.find_card(self.rules, card) {
                self.state.rebuild_card(self.rules, spot);
                self.tell_of_change(spot, change, None);
            }
        }
    }

    /// A new card like `original`, with what has been done to it. Its place in a compartment is its own.
    pub(super) fn copy_marks(&mut self, original: &Card, copy: &mut Card) {
        let marks: SmallVec<[CardEdit; 8]> = match self.state.find_card(self.rules, original.id) {
            Some(_) => self.state.edits_of(original.id).into(),
            // Its marks went with it, but its variant tells what they came to.
            None => self.rules.card(original).alterations.iter().map(|own| CardEdit::standing_for(*own)).collect(),
        };
        let upgrades =
            active_upgrades(marks.iter()).into_iter().map(|(mark, id)| (CardEditKind::Apply(id), mark.lifetime));
        let others = marks.iter().filter(|mark| matches!(mark.kind, CardEditKind::Tag(..) | CardEditKind::Cost(..)));
        for (kind, lifetime) in upgrades.chain(others.map(|mark| (mark.kind, mark.lifetime))) {
            if let Ok(variant) = self.state.try_edit(self.rules, copy, kind, lifetime) {
                self.state.push_edit(copy.id, kind, lifetime);
                copy.variant = variant;
            }
        }
    }

    pub(super) fn transform(&mut self, card: u32, kind: CardEditKind) -> Run {
        let (spot, _) = self.reader().check_transformation(card, kind)?;
        self.mark(spot, kind, ChangeLifetime::Run)
    }

    pub(super) fn allocate(&mut self, allocations: &[(u32, CompartmentId)]) -> Run {
        self.unmark(
            "unplaced",
            |_, mark| matches!(mark.kind, CardEditKind::Lend(id) if !allocations.contains(&(mark.card, id))),
        );
        for &(card, id) in allocations {
            if self.state.edits_of(card).iter().all(|mark| mark.kind != CardEditKind::Lend(id)) {
                self.steps = 0;
                self.mark(self.reader().owned_spot(card)?, CardEditKind::Lend(id), ChangeLifetime::Run)?;
            }
        }
        Ok(())
    }
}
