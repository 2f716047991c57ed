//! The cache of compiled card variants, which all sessions and threads share.
//!
//! Reading a variant takes no lock, so none can be removed. Instead the cache has generations. Once one is full, its
//! users move to the next between two commands, and it is freed with the last of them. A state moves by looking its
//! cards up again, since a card's variant follows from its edits.

use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering};

use foldhash::HashMap;
use parking_lot::{Mutex, RwLock};

use super::{Alteration, CardRule, CardRuleId, Effect, Number, Rules, RuntimeCompiler};
use crate::table::Name;

/// The bytes that a generation takes before it is full, beside those for each card of the content.
const BASE_BUDGET: usize = 4 << 20;
/// Room for a few variants of every card, so that ordinary play never fills a generation.
const BUDGET_PER_CARD: usize = 8 << 10;

/// One generation of the cache.
#[derive(Clone)]
pub(crate) struct Variants {
    generation: Arc<Generation>,
    shared: Arc<Shared>,
}

/// What all generations have in common.
struct Shared {
    compiler: Box<dyn RuntimeCompiler>,
    budget: isize,
    newest: Mutex<Arc<Generation>>,
}

/// For each list of alterations that was tried on a card: the variant's index, or why there is none.
type Attempts = HashMap<Arc<[Alteration]>, Result<usize, Name>>;

#[derive(Default)]
struct Generation {
    cards: boxcar::Vec<CardRule>,
    attempts: RwLock<HashMap<CardRuleId, Attempts>>,
    /// An estimate of the bytes that count against the budget. A command may add to a full generation.
    size: AtomicIsize,
}

impl Variants {
    /// `card_count` is how many cards the content defines.
    pub(crate) fn new(compiler: Box<dyn RuntimeCompiler>, card_count: usize) -> Self {
        let (generation, budget) =
            (Arc::<Generation>::default(), (BASE_BUDGET + card_count * BUDGET_PER_CARD) as isize);
        Self { shared: Arc::new(Shared { compiler, budget, newest: generation.clone().into() }), generation }
    }

    pub(crate) fn compiler(&self) -> &dyn RuntimeCompiler {
        &*self.shared.compiler
    }

    pub(super) fn get(&self, index: usize) -> &CardRule {
        &self.generation.cards[index]
    }

    /// The index of a variant. `compile` runs under no lock, so it may look up another.
    pub(super) fn find_or_add(
        &self,
        base: CardRuleId,
        alterations: &[Alteration],
        compile: impl FnOnce() -> Result<CardRule, Name>,
    ) -> Result<usize, Name> {
        let Generation { cards, attempts, size } = &*self.generation;
        if let Some(known) = attempts.read().get(&base).and_then(|attempts| attempts.get(alterations)) {
            return known.clone();
        }
        let (card, alterations) = (compile(), Arc::<[Alteration]>::from(alterations));
        let add = |alterations: &Arc<[Alteration]>| {
            let entry = size_of::<(Arc<[Alteration]>, Result<usize, Name>)>() + size_of_val(&**alterations);
            let bytes = entry + card.as_ref().map_or_else(|reason| reason.len(), card_size);
            size.fetch_add(bytes as isize, Ordering::Relaxed);
            card.map(|card| cards.push(CardRule { alterations: alterations.clone(), ..card }))
        };
        // Another thread may have added it meanwhile.
        attempts.write().entry(base).or_default().entry(alterations).or_insert_with_key(add).clone()
    }

    #[inline]
    fn is_full(&self, generation: &Generation) -> bool {
        generation.size.load(Ordering::Relaxed) > self.shared.budget
    }

    /// Runs `look_up`, and does not count what it adds. A state that needs more than the budget would otherwise fill
    /// each generation just by moving to it.
    pub(crate) fn free_of_charge(&self, look_up: impl FnOnce()) {
        let size = &self.generation.size;
        let before = size.load(Ordering::Relaxed);
        look_up();
        size.fetch_min(before, Ordering::Relaxed);
    }
}

impl std::fmt::Debug for Variants {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} variants", self.generation.cards.count())
    }
}

impl Rules {
    #[inline]
    pub(crate) fn has_full_variants(&self) -> bool {
        self.variants.is_full(&self.variants.generation)
    }

    /// The same rules with the newest generation of variants, if their own is full. Its ids mean nothing in the new one.
    #[inline]
    pub(crate) fn renewed(&self) -> Option<Arc<Self>> {
        self.has_full_variants().then(|| self.with_newest_variants())
    }

    #[cold]
    fn with_newest_variants(&self) -> Arc<Self> {
        let mut rules = self.clone();
        let mut newest = self.variants.shared.newest.lock();
        if self.variants.is_full(&newest) {
            *newest = Arc::default();
        }
        rules.variants.generation = newest.clone();
        Arc::new(rules)
    }
}

fn card_size(card: &CardRule) -> usize {
    let triggered = card.triggers.iter().map(|trigger| size_of_val(trigger) + effects_size(&trigger.trigger.effects));
    size_of::<CardRule>() + effects_size(&card.action.effects) + triggered.sum::<usize>()
}

fn effects_size(effects: &[Effect]) -> usize {
    let parts = |effect: &Effect| {
        effect.numbers.len() * size_of::<Number>() + effects_size(&effect.before) + effects_size(&effect.after)
    };
    size_of_val(effects) + effects.iter().map(parts).sum::<usize>()
}
