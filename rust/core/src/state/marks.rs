//! What has been done to each card instance. A card's variant follows from its marks.

use serde::Serialize;
use smallvec::SmallVec;

use super::{Card, Spot, State};
use crate::Magnitude;
use crate::Name;
use crate::definitions::{ChangeLifetime, CostOperation};
use crate::rules::*;

/// The entries in the ledger of one card, passing upgrades included.
const MAX_LEDGER: usize = 1024;
/// All its marks. Changes of cost and of tags are merged as they come, so play stays far below this.
pub(crate) const MAX_MARKS: usize = 8192;

/// The first three, where they last the run, are the card's ledger, which only ever grows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum MarkKind {
    Apply(UpgradeId),
    /// Takes back the upgrade of the mark with this id.
    Remove(u32),
    /// Likewise, and puts another in its place.
    Replace(u32, UpgradeId),
    Lend(CompartmentId),
    Tag(CardTag, bool),
    Cost(ResourceId, CostOperation, Magnitude),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Mark {
    pub card: u32,
    /// Ids rise with each new mark of the run.
    pub id: u32,
    pub kind: MarkKind,
    pub lifetime: ChangeLifetime,
}

impl MarkKind {
    fn is_of_ledger(self) -> bool {
        matches!(self, Self::Apply(_) | Self::Remove(_) | Self::Replace(..))
    }
}

impl Mark {
    /// A mark of no card that has this effect.
    pub(crate) fn standing_for(alteration: Alteration) -> Self {
        let kind = match alteration {
            Alteration::Upgrade(upgrade) => MarkKind::Apply(upgrade),
            Alteration::Lend(compartment) => MarkKind::Lend(compartment),
            Alteration::Tag(tag, is_held) => MarkKind::Tag(tag, is_held),
            Alteration::Cost(resource, operation, bits) => {
                MarkKind::Cost(resource, operation, Magnitude::new(f64::from_bits(bits)))
            }
        };
        let lifetime = if let MarkKind::Apply(_) = kind { ChangeLifetime::Run } else { ChangeLifetime::Encounter };
        Self { card: 0, id: 0, kind, lifetime }
    }
}

/// The upgrades in force, in the order in which they apply, each with the mark that brought it.
pub(crate) fn active_upgrades<'m>(marks: impl Iterator<Item = &'m Mark>) -> SmallVec<[(&'m Mark, UpgradeId); 8]> {
    let mut active = SmallVec::<[(&Mark, UpgradeId); 8]>::new();
    for mark in marks {
        let position = |id| active.iter().position(|(own, _)| own.id == id);
        match mark.kind {
            MarkKind::Apply(upgrade) => active.push((mark, upgrade)),
            MarkKind::Remove(id) => active.retain(|(own, _)| own.id != id),
            MarkKind::Replace(id, upgrade) => match position(id) {
                Some(position) => active[position] = (mark, upgrade),
                None => active.push((mark, upgrade)),
            },
            MarkKind::Lend(_) | MarkKind::Tag(..) | MarkKind::Cost(..) => {}
        }
    }
    active
}

impl Rules {
    /// The variant that these marks make of a card. Marks that come to the same thing give the same variant.
    pub(crate) fn marked<'m>(
        &self,
        card: CardRuleId,
        marks: impl Iterator<Item = &'m Mark> + Clone,
    ) -> Result<VariantId, Name> {
        let mut alterations: SmallVec<[Alteration; 16]> =
            active_upgrades(marks.clone()).into_iter().map(|(_, upgrade)| Alteration::Upgrade(upgrade)).collect();
        let mut tags = SmallVec::<[(CardTag, bool); 8]>::new();
        let mut costs = SmallVec::<[(ResourceId, CostOperation, Magnitude); 4]>::new();
        for mark in marks {
            match mark.kind {
                MarkKind::Lend(compartment) => alterations.push(Alteration::Lend(compartment)),
                MarkKind::Tag(tag, is_held) => {
                    tags.retain(|(own, _)| *own != tag);
                    tags.push((tag, is_held));
                }
                MarkKind::Cost(resource, operation, value) => match costs.iter_mut().find(|own| own.0 == resource) {
                    Some((.., sum)) if operation == CostOperation::Add => {
                        *sum = (*sum + value).max(Magnitude::MIN).min(Magnitude::MAX)
                    }
                    Some(cost) => *cost = (resource, operation, value),
                    None => costs.push((resource, operation, value)),
                },
                MarkKind::Apply(_) | MarkKind::Remove(_) | MarkKind::Replace(..) => {}
            }
        }
        alterations.extend(tags.into_iter().map(|(tag, is_held)| Alteration::Tag(tag, is_held)));
        alterations.extend(
            costs.into_iter().map(|(id, operation, value)| Alteration::Cost(id, operation, value.get().to_bits())),
        );
        self.alter(card, &alterations)
    }

    #[inline]
    pub(crate) fn card(&self, card: &Card) -> &CardRule {
        self.variant(card.variant)
    }
}

impl State {
    /// Oldest first.
    pub(crate) fn marks_of(&self, card: u32) -> &[Mark] {
        let from = self.marks.partition_point(|mark| mark.card < card);
        &self.marks[from..self.marks.partition_point(|mark| mark.card <= card)]
    }

    /// The variant that one more mark would give the card, or why it cannot have it.
    pub(crate) fn try_mark(
        &self,
        rules: &Rules,
        card: &Card,
        kind: MarkKind,
        lifetime: ChangeLifetime,
    ) -> Result<VariantId, Name> {
        let (held, mark) = (self.marks_of(card.id), Mark { card: card.id, id: u32::MAX, kind, lifetime });
        if kind.is_of_ledger() && held.iter().filter(|own| own.kind.is_of_ledger()).count() >= MAX_LEDGER {
            return Err(format!("a card takes at most {MAX_LEDGER} changes to its upgrades").into());
        } else if held.len() >= MAX_MARKS || self.head.last_mark == u32::MAX {
            return Err(format!("a card takes at most {MAX_MARKS} changes").into());
        }
        let marks = held.iter().chain([&mark]);
        // What lasts must stand by itself, once the rest has expired.
        if lifetime == ChangeLifetime::Run {
            rules.marked(card.rule, marks.clone().filter(|own| own.lifetime == ChangeLifetime::Run))?;
        }
        rules.marked(card.rule, marks)
    }

    /// Folds each of the card's additions to a cost into an earlier change that lasts as long, if `can_merge` both and
    /// no other sets the cost between them. The card stays as it is.
    pub(crate) fn merge_costs(&mut self, card: u32, can_merge: impl Fn(&Mark) -> bool) {
        let first = self.marks.partition_point(|mark| mark.card < card);
        for index in (first..first + self.marks_of(card).len()).rev() {
            let later = self.marks[index];
            let MarkKind::Cost(resource, CostOperation::Add, added) = later.kind else { continue };
            let stops_search = |own: &&mut Mark| {
                matches!(own.kind, MarkKind::Cost(id, operation, _)
if id == resource && (operation == CostOperation::Set || own.lifetime == later.lifetime))
            };
            let earlier = self.marks[first..index].iter_mut().rev().find(stops_search);
            let earlier = earlier.filter(|own| own.lifetime == later.lifetime && can_merge(own) && can_merge(&later));
            if let Some(Mark { kind: MarkKind::Cost(.., value), .. }) = earlier {
                *value = (*value + added).max(Magnitude::MIN).min(Magnitude::MAX);
                self.marks.remove(index);
            }
        }
    }

    /// The card's variant is still to be set.
    pub(crate) fn push_mark(&mut self, card: u32, kind: MarkKind, lifetime: ChangeLifetime) {
        self.head.last_mark = self.head.last_mark.saturating_add(1);
        let position = self.marks.partition_point(|mark| mark.card <= card);
        self.marks.insert(position, Mark { card, id: self.head.last_mark, kind, lifetime });
    }

    /// Sets the card's variant after some of its marks have gone. Passing changes that rested on those go too.
    pub(crate) fn rebuild_card(&mut self, rules: &Rules, spot: Spot) {
        let card = *self.card(spot);
        let variant = rules.marked(card.rule, self.marks_of(card.id).iter()).or_else(|_| {
            let (held, mut fallen) = (self.marks_of(card.id), SmallVec::<[u32; 8]>::new());
            for passing in held.iter().filter(|mark| mark.lifetime != ChangeLifetime::Run) {
                let is_in = |own: &&Mark| own.id <= passing.id || own.lifetime == ChangeLifetime::Run;
                if rules.marked(card.rule, held.iter().filter(is_in).filter(|own| !fallen.contains(&own.id))).is_err() {
                    fallen.push(passing.id);
                }
            }
            self.marks.retain(|mark| !fallen.contains(&mark.id));
            rules.marked(card.rule, self.marks_of(card.id).iter())
        });
        self.card_mut(spot).variant = variant.unwrap_or(card.rule.into());
    }
}
