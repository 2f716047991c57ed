//! What the rules keep of the compiler once content has loaded, for card variants and formulas that arrive later.

use std::borrow::Cow;
use std::sync::Arc;

use super::catalog::Catalog;
use super::compiler::{Cache, Compiler, ModeContext};
use super::formula::environment::Visible;
use super::place::Place;
use crate::Problem;
use crate::definitions::kind;
use crate::json::Origin;
use crate::rules::*;
use crate::table::Id;

/// It never changes, so all threads share it with no lock, and what one session compiles cannot affect another.
///
/// Every name that a variant can use was declared as its parts were checked, so the ids in it are those of the rules.
pub(super) struct FrozenCompiler {
    catalog: Arc<Catalog>,
    mode: ModeContext,
    cache: Cache,
    names: Symbols,
    /// Stands in for the source of a text from a save. Problems need one, although these are never shown.
    origin: Origin,
}

impl FrozenCompiler {
    pub(super) fn new(catalog: Arc<Catalog>, compiler: &mut Compiler, origin: Origin) -> Self {
        let (mode, cache) = (compiler.mode.clone().into_owned(), std::mem::take(&mut compiler.cache).into_owned());
        Self { catalog, mode, cache, names: compiler.names.clone(), origin }
    }

    fn compiler(&self) -> Compiler<'_> {
        Compiler::new(&self.catalog, Cow::Borrowed(&self.mode), Cow::Borrowed(&self.cache), self.names.clone())
    }
}

impl RuntimeCompiler for FrozenCompiler {
    fn card(&self, base: CardRuleId, alterations: &[Alteration]) -> Result<CardRule, String> {
        self.compiler().altered_card(&self.catalog.cards[base.index()], alterations)
    }

    fn bound_base(&self, key: &str) -> Option<Arc<BoundBase>> {
        self.compiler().bound_base_of_key(&Place::root("", "", &self.origin), key)
    }

    fn query(&self, text: &str, origin: &Origin) -> Result<Formula, Vec<Problem>> {
        let mut compiler = self.compiler();
        compiler.formula(&Place::root("", "", origin), text, Visible::ACTOR_IDS).ok_or(compiler.diagnostics.problems)
    }

    fn try_formula(&self, FormulaTrial { kind, definition, text, is_collection }: FormulaTrial) -> Vec<Problem> {
        // With a cache of its own, it may count histories that no rule reads yet.
        let mut compiler = Compiler { cache: Cow::default(), ..self.compiler() };
        let (at, unread) = (&Place::root(kind, &definition.id, definition.origin()), &mut Vec::new());
        let store = [(kind::STATUSES, Store::Status), (kind::MODIFIERS, Store::Modifier), (kind::RELICS, Store::Relic)]
            .into_iter()
            .find(|&(name, store)| name == kind && self.names.attachments[store as usize].id(at.id()).is_some());
        let compiled = match (kind, store) {
            (kind::CARDS, _) => definition.read(unread).map(|card| compiler.card(at, &card).is_some()),
            (kind::ACTIONS, _) => definition.read(unread).map(|action| compiler.action(at, &action).is_some()),
            (_, Some((_, store))) => {
                definition.read(unread).map(|held| compiler.attachment(at, store, &held).is_some())
            }
            _ => None,
        };
        if compiled.is_some() {
            return compiler.diagnostics.problems;
        }
        // In other kinds its names are checked, but not whether its place can read them.
        match is_collection {
            true => _ = compiler.collection(at, "collection", text, Visible::DEFERRED.into()),
            false if text.trim().eq_ignore_ascii_case(X_COST) => {}
            false => _ = compiler.formula(at, text, Visible::DEFERRED),
        }
        compiler.diagnostics.problems.into_iter().map(|problem| Problem { line: 0, ..problem }).collect()
    }
}
