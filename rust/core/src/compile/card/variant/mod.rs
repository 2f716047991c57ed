//! Card variants: a card's definition with upgrades, a compartment and changed tags applied, compiled as any card is.

mod compose;
pub(crate) mod draft;
mod parts;
mod patch;
mod upgrade;

use self::draft::{Draft, DraftResult};
use crate::compile::compiler::Compiler;
use crate::compile::diagnostics::Diagnostics;
use crate::compile::place::Place;
use crate::package::Stored;
use crate::rules::*;

impl Compiler<'_> {
    /// Compiles a variant, or says why the card cannot be altered so. It adds nothing to the diagnostics.
    pub(crate) fn altered_card(&mut self, card: &Stored, alterations: &[Alteration]) -> DraftResult<CardRule> {
        let (at, written) = (&Place::of_card(card), card.read(&mut Vec::new()).ok_or("it is unreadable")?);
        let (altered, suffix) = Draft::altered(self, at, &written, alterations)?;
        let outer = std::mem::replace(&mut self.diagnostics, Diagnostics::new(self.catalog.is_partial));
        let rule = self.card(at, &altered);
        match (std::mem::replace(&mut self.diagnostics, outer).take_error_since(0), rule) {
            (None, Some(rule)) => Ok(CardRule { name_suffix: (!suffix.is_empty()).then(|| suffix.into()), ..rule }),
            (error, _) => {
                Err(format!("the card would be invalid: {}", error.map(|error| error.message).unwrap_or_default()))
            }
        }
    }
}
