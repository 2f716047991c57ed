//! The compiler, kept after its work is done for the cards that play transforms.

mod compose;
pub(crate) mod draft;
mod parts;
mod patch;
mod upgrade;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use self::draft::{Draft, Drafted};
use crate::Problem;
use crate::compile::compiler::Compiler;
use crate::compile::formula::sight::Sees;
use crate::compile::place::Place;
use crate::json::Origin;
use crate::package::Stored;
use crate::rules::*;
use crate::table::Id;

impl Compiler {
    /// Reports nothing: what is wrong with the result is the error.
    pub(crate) fn altered_card(&mut self, card: &Stored, alterations: &[Alteration]) -> Drafted<CardRule> {
        let (at, written) = (&Place::of_card(card), card.read(&mut Vec::new()).ok_or("it is unreadable")?);
        let (altered, suffix) = Draft::altered(self, at, &written, alterations)?;
        let (problems, wanted_rolls) = (self.problems.len(), self.wanted_rolls.len());
        let rule = self.card(at, &altered);
        self.wanted_rolls.truncate(wanted_rolls);
        match (self.problems.split_off(problems).into_iter().find(Problem::is_error), rule) {
            (None, Some(rule)) => Ok(CardRule { name_suffix: (!suffix.is_empty()).then(|| suffix.into()), ..rule }),
            (problem, _) => {
                Err(format!("the card would be invalid: {}", problem.map(|own| own.message).unwrap_or_default()))
            }
        }
    }
}

/// Every name that a transformed card can use was declared as its parts were checked, so the copy of the names in
/// here stays the same as that in the rules.
pub(crate) struct KeptCompiler {
    pub compiler: Mutex<Compiler>,
    pub cards: Arc<[Arc<Stored>]>,
    /// Problems need a place, although none is shown.
    pub origin: Origin,
}

impl KeptCompiler {
    /// Its limits start afresh, or what one session compiled could decide what another may.
    fn compiler(&self) -> MutexGuard<'_, Compiler> {
        let mut compiler = self.compiler.lock().unwrap_or_else(PoisonError::into_inner);
        (compiler.formula_parts, compiler.problems) = (0, Vec::new());
        compiler
    }

    /// For text from outside the content, which can name anything.
    fn scratch(&self) -> Compiler {
        self.compiler().clone()
    }
}

impl Forge for KeptCompiler {
    fn card(&self, base: CardRuleId, alterations: &[Alteration]) -> Drafted<CardRule> {
        self.compiler().altered_card(&self.cards[base.index()], alterations)
    }

    fn bound_base(&self, key: &str) -> Option<Arc<BoundBase>> {
        self.scratch().bound_base_of_key(&Place::root("", "", &self.origin), key)
    }

    fn query(&self, text: &str, origin: &Origin) -> Result<Formula, Vec<Problem>> {
        let mut compiler = self.scratch();
        compiler.formula(&Place::root("", "", origin), text, Sees::ACTOR_IDS).ok_or(compiler.problems)
    }
}
