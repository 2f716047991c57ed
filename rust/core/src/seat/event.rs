//! An event as a seat is told it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Event;
use crate::record::{Account, Translate, translate_name};

/// An [`Event`] in its JSON form, which is the same whether or not it has crossed a network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeatEvent(pub Value);

impl SeatEvent {
    pub(super) fn of(event: &Event) -> Self {
        Self(serde_json::to_value(event).unwrap_or_default())
    }

    /// `state_reset`, for a seat that has missed some events.
    pub(crate) fn reset() -> Self {
        Self::of(&Event { kind: crate::EventKind::StateReset, cause: Default::default() })
    }

    /// Rewrites its texts in the player's language.
    pub fn localize(&mut self, translate: Translate) {
        let Value::Object(fields) = &mut self.0 else { return };
        for (key, field) in fields {
            match field {
                Value::Array(items) => items.iter_mut().for_each(|item| rename(item, translate)),
                _ if key == "account" => {
                    if let Ok(mut account) = Account::deserialize(&*field) {
                        account.localize(translate);
                        *field = serde_json::to_value(account).unwrap_or_default();
                    }
                }
                _ => rename(field, translate),
            }
        }
    }
}

/// Translates the name of a card or an actor.
fn rename(named: &mut Value, translate: Translate) {
    let suffix = named.get("name_suffix").and_then(Value::as_str).unwrap_or_default().to_owned();
    if let Some(Value::String(name)) = named.get_mut("name") {
        *name = translate_name(name, &suffix, translate).to_string();
    }
}
