//! What an impact did, as its children, later effects and reactions read it.

use crate::rules::ChangeField;

/// Changes are signed, and leave settlements out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Change {
    pub requested: f32,
    pub applied: f32,
    pub stack_delta: f32,
    pub defeats: f32,
    pub applications: f32,
    /// How many cards it handled, and where the memory lists them.
    pub cards: f32,
    pub first_card: u32,
    /// What a choice picked, or whom a summon brought.
    pub choice: Option<u32>,
}

impl Change {
    pub(super) fn get(&self, field: ChangeField) -> f32 {
        match field {
            ChangeField::Requested => self.requested,
            ChangeField::Applied => self.applied,
            ChangeField::Limited => self.requested - self.applied,
            ChangeField::Defeats => self.defeats,
            ChangeField::StackDelta => self.stack_delta,
            ChangeField::Applications => self.applications,
            ChangeField::Choice => self.choice.unwrap_or(0) as f32,
            ChangeField::Cards => self.cards,
        }
    }

    pub(super) fn handled(&self) -> std::ops::Range<usize> {
        self.first_card as usize..self.first_card as usize + self.cards as usize
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            requested: self.requested + other.requested,
            applied: self.applied + other.applied,
            stack_delta: self.stack_delta + other.stack_delta,
            defeats: self.defeats + other.defeats,
            applications: self.applications + other.applications,
            cards: self.cards + other.cards,
            ..other
        }
    }
}
