//! What an impact did, as its children, later effects and reactions read it.

use crate::Magnitude;
use crate::rules::*;

/// Changes are signed, and leave settlements out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Change {
    pub requested: Magnitude,
    pub applied: Magnitude,
    /// What resources such as block took of the amount. It is never negative.
    pub absorbed: Magnitude,
    pub stack_delta: Magnitude,
    pub defeats: Magnitude,
    pub applications: Magnitude,
    /// How many cards it handled, and where the memory lists them.
    pub cards: Magnitude,
    pub first_card: u32,
    /// What a choice picked, or whom a summon brought.
    pub choice: Option<u32>,
}

impl Change {
    #[inline]
    pub(crate) fn of_stacks(gained: i64) -> Self {
        Self { stack_delta: gained.into(), ..Self::default() }
    }

    pub(crate) fn get(&self, field: ChangeField) -> Magnitude {
        match field {
            ChangeField::Requested => self.requested,
            ChangeField::Applied => self.applied,
            ChangeField::Absorbed => self.absorbed,
            ChangeField::Limited => self.requested - self.applied,
            ChangeField::Defeats => self.defeats,
            ChangeField::StackDelta => self.stack_delta,
            ChangeField::Applications => self.applications,
            ChangeField::Choice => Magnitude::from(self.choice.unwrap_or(0)),
            ChangeField::Cards => self.cards,
        }
    }

    pub(crate) fn handled(&self) -> std::ops::Range<usize> {
        self.first_card as usize..self.first_card as usize + self.cards.get() as usize
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            requested: self.requested + other.requested,
            applied: self.applied + other.applied,
            absorbed: self.absorbed + other.absorbed,
            stack_delta: self.stack_delta + other.stack_delta,
            defeats: self.defeats + other.defeats,
            applications: self.applications + other.applications,
            cards: self.cards + other.cards,
            ..other
        }
    }
}
