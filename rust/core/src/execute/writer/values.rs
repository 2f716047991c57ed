//! Changing the values of cards, statuses and actors, and letting those changes expire.

use smallvec::SmallVec;

use super::Writer;
use crate::definitions::ChangeLifetime;
use crate::error::{Fault, fail};
use crate::execute::Observer;
use crate::magnitude::PAST_THE_LIMIT;
use crate::record::EventKind;
use crate::state::{State, ValueChange, ValueKey};

/// The changes of one value that cannot be merged, as when two lifetimes take turns to multiply it.
const MAX_CHANGES_OF_VALUE: usize = 256;
pub(crate) const MAX_VALUE_CHANGES: usize = 65_536;

impl<O: Observer> Writer<'_, O> {
    /// `is_played` says that the value is of a card that is being played.
    pub(crate) fn change_value(&mut self, change: ValueChange, is_played: bool) -> Result<(), Fault> {
        // A play uses up only the changes from before it, so those stay apart from the ones that it makes.
        let may_merge = !(is_played && change.lifetime == ChangeLifetime::UntilPlayed);
        self.state.head.last_edit = self.state.head.last_edit.saturating_add(1);
        self.telling_of_value(change.key, |state| {
            state.value_changes.push(ValueChange { id: state.head.last_edit, ..change }, may_merge)
        });
        let (all, of_value) = (&self.state.value_changes.0, self.state.value_changes.of(change.key));
        if of_value.len() > MAX_CHANGES_OF_VALUE || all.len() > MAX_VALUE_CHANGES {
            fail!(
                LimitExceeded,
                "a value keeps at most {MAX_CHANGES_OF_VALUE} changes, and all of them {MAX_VALUE_CHANGES}"
            );
        } else if !of_value.iter().all(|kept| kept.scale.is_finite() && kept.offset.is_finite()) {
            fail!(CalculationFailed, "the changes to a value add up to a number that is {PAST_THE_LIMIT}");
        }
        Ok(())
    }

    /// Undoes each change that `is_over`.
    #[inline]
    pub(crate) fn expire_values(&mut self, is_over: impl Fn(&State, &ValueChange) -> bool) {
        if !self.state.value_changes.is_empty() {
            self.expire_each_value(&is_over);
        }
    }

    #[inline(never)]
    fn expire_each_value(&mut self, is_over: &dyn Fn(&State, &ValueChange) -> bool) {
        let mut index = 0;
        while let Some(&change) = self.state.value_changes.0.get(index) {
            match is_over(self.state, &change) {
                true => self.telling_of_value(change.key, |state| _ = state.value_changes.0.remove(index)),
                false => index += 1,
            }
        }
    }

    /// Gives a new card the changes of the one that it copies.
    pub(super) fn copy_values(&mut self, original: u32, copy: u32) {
        for change in SmallVec::<[ValueChange; 8]>::from_slice(self.state.value_changes.of_card(original)) {
            if let ValueKey::Card(_, name) = change.key {
                self.state.value_changes.push(ValueChange { key: ValueKey::Card(copy, name), ..change }, true);
            }
        }
    }

    /// Runs `write`, which changes the value at `key`, and emits the event of whatever has that value.
    fn telling_of_value(&mut self, key: ValueKey, write: impl FnOnce(&mut State)) {
        if let ValueKey::Stat(actor, stat) = key {
            return self.telling_of_stat(actor, stat, write);
        }
        write(self.state);
        match key {
            ValueKey::Card(card, _) if O::EVENTS => {
                if let Some(spot) = self.state.find_card(self.rules, card) {
                    self.tell_of_change(spot, "revalued", None);
                }
            }
            ValueKey::Attachment(instance, _) if O::EVENTS => {
                if let Some(held) = self.state.attachment_index(instance).map(|index| self.state.attachments[index]) {
                    self.emit(|writer| EventKind::StatusChanged(writer.status_change(&held, &held)));
                }
            }
            _ => {}
        }
    }
}
