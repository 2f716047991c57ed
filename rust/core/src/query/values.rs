//! Reads the values of cards and statuses, and the locals of an action.

use super::{Context, Reader};
use crate::Magnitude;
use crate::error::{Fault, fail};
use crate::rules::*;
use crate::state::{Card, State, ValueKey};

impl State {
    /// A card's value, unless that is a formula.
    pub(crate) fn value_of_card(&self, rules: &Rules, card: &Card, name: ValueName) -> Option<Magnitude> {
        let value = rules.card(card).action.values.get(name);
        value.number.map(|_| self.changed_value(value, ValueKey::Card(card.id, name)))
    }

    pub(crate) fn value_of_attachment(&self, rule: &AttachmentRule, instance: u32, name: ValueName) -> Magnitude {
        self.changed_value(rule.values.get(name), ValueKey::Attachment(instance, name))
    }

    /// A run that has moved to new content may hold changes to a value that is now fixed.
    fn changed_value(&self, value: NamedValue, key: ValueKey) -> Magnitude {
        let base = value.number.unwrap_or_default();
        if value.is_fixed { base } else { self.value_changes.applied_to(key, base) }
    }
}

impl Reader<'_, '_> {
    /// A reader for the costs and conditions of this card instance, which may read its values.
    #[inline(always)]
    pub(crate) fn about_card(&self, card: u32) -> Self {
        Self { checked_card: card, ..*self }
    }

    pub(crate) fn value_of_card(&self, card: &Card, name: ValueName) -> Result<Magnitude, Fault> {
        self.note_card_read(card);
        let Some(value) = self.state.value_of_card(self.rules, card, name) else {
            let (card, name) = (&self.rules.names.cards[card.rule], &self.rules.names.values[name]);
            fail!(
                MissingValue,
                "the value `{name}` of `{card}` is a formula, which only that card can read, as `values.{name}`"
            )
        };
        Ok(value)
    }

    /// Where the state keeps the changes to a definition's own value, for the instance that is running.
    pub(crate) fn own_key(&self, value: OwnValue, context: &Context) -> ValueKey {
        match value.is_of_card {
            true => ValueKey::Card(context.this_card.map_or(self.checked_card, |card| card.id), value.name),
            false => ValueKey::Attachment(context.instance, value.name),
        }
    }

    /// It is 0 until an effect of the running action has set it.
    pub(crate) fn local(&self, id: OutputId, context: &Context) -> Magnitude {
        let mut outputs = self.memory.outputs[context.first_output as usize..].iter();
        outputs.find(|kept| kept.id == id).map_or(Magnitude::ZERO, |kept| kept.last.applied)
    }
}
