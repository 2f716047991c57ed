//! The state of one compilation: of all content under one mode, or later of a single card variant or formula.
//!
//! A function that returns `None` has reported why. Callers compile all parts before they use `?`, so that one
//! fault never hides another.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use cardwright_tags::{TagId, TagMask};
use foldhash::HashMap;

use super::catalog::Catalog;
use super::diagnostics::Diagnostics;
use super::effect::implied::Implied;
use super::place::Place;
use crate::calculation::{PipelineId, StageSet};
use crate::definitions::*;
use crate::rules::*;
use crate::table::{Name, Table};

/// While content loads, the compiler owns `mode` and `cache` and fills them in. Afterwards it borrows them from a
/// [`FrozenCompiler`](super::frozen::FrozenCompiler).
#[derive(Clone)]
pub(super) struct Compiler<'c> {
    pub catalog: &'c Catalog,
    pub mode: Cow<'c, ModeContext>,
    pub cache: Cow<'c, Cache>,
    /// Copies share each table until they add a name to it.
    pub names: Symbols,
    pub diagnostics: Diagnostics,
    /// Whether one of the card triggers compiled so far is on `CardMoved` or `BeforeMove`.
    pub cards_hear_moves: bool,
    /// Which of content's own events the trigger that is being compiled answers.
    pub answered: Option<EventId>,
    /// Absent outside the definitions that can have values.
    pub own_values: Option<super::values::OwnValues>,
    /// One for each of the names of series.
    pub wanted_series: Vec<super::game::history::WantedSeries>,
    /// The offers so far: how the first with each id is written, and its rule if that is needed later.
    pub offers: BTreeMap<OfferName, (String, Option<OfferRule>)>,
    /// The pools that shops draw from.
    pub shop_pools: Vec<PoolId>,
    /// The size of all formulas compiled so far, with named ones written out.
    pub formula_parts: usize,
}

/// What the mode decides for the definitions compiled under it.
#[derive(Clone, Debug, Default)]
pub(super) struct ModeContext {
    /// Every pipeline, enabled or not. `None` is one that failed to compile.
    pub pipelines: Table<PipelineId, Option<Arc<PipelineRule>>>,
    pub enabled_pipelines: Vec<PipelineId>,
    pub flow_invocations: Table<FlowId, Vec<Invocation>>,
    /// The zones that no rule change may hide, since legal commands or the order of triggers would give them away.
    pub exposed_zones: Vec<ZoneId>,
    /// The tags that stop some pool from being reset as a turn starts.
    pub pool_keeping_tags: TagMask,
    /// No run fixes the mode, so any pipeline may yet be enabled.
    pub is_provisional: bool,
    /// The mode is missing or faulty, and that has been reported.
    pub is_broken: bool,
    pub influences: Vec<Arc<Influence>>,
    pub constraints: Vec<Constraint>,
    pub cost_resource: Option<ResourceId>,
    /// The resources that statuses can add to the cost of some cards.
    pub changed_costs: Vec<(ResourceId, TagFilter)>,
    pub target_resource: Option<ResourceId>,
    pub disposition: Option<FlowId>,
    pub board: Option<crate::rules::Board>,
    pub actor_resources: Vec<ResourceId>,
    /// The groups of the mode's deck policy.
    pub deck_groups: Option<Vec<String>>,
    /// Whether some flow reads one of the deck's instance sets.
    pub reads_deck: bool,
    pub helpful_tags: TagMask,
    pub harmful_tags: TagMask,
    /// A zone system is being checked by itself, under no mode.
    pub is_detached: bool,
}

/// Results that many definitions need, so that each is worked out and stored once.
#[derive(Clone, Default)]
pub(super) struct Cache {
    /// The calculations that no influence of a card takes part in.
    pub calculations: HashMap<(PipelineId, StageSet, TagMask), Calculation>,
    pub implied_tags: HashMap<Implied, TagMask>,
    /// The tags that content has written. Views share these copies of their names.
    pub written_tags: HashMap<Name, TagId>,
    /// The tags whose spelling differs from its folded form, by that form: for the warning about lookalikes.
    pub unfolded_tags: BTreeMap<String, String>,
}

pub(super) fn shared(data: &FreeForm) -> Metadata {
    data.clone().map(Arc::new)
}

/// A definition's picture: its `art`, or else its `metadata.art`.
pub(super) fn art(written: &Option<String>, metadata: &FreeForm) -> Option<Name> {
    written.as_deref().or_else(|| metadata.as_ref()?.get("art")?.as_str()).map(Name::from)
}

pub(super) fn name(text: &Option<String>) -> Option<Name> {
    text.as_deref().map(Name::from)
}

pub(super) fn label(kind: SourceKind, id: &str, display_name: &Option<String>) -> Label {
    let id = Name::from(id);
    Label { kind, name: name(display_name).unwrap_or_else(|| id.clone()), id }
}

pub(super) fn is_identifier(text: &str) -> bool {
    (1..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

impl<'c> Compiler<'c> {
    pub(super) fn new(catalog: &'c Catalog, mode: Cow<'c, ModeContext>, cache: Cow<'c, Cache>, names: Symbols) -> Self {
        let diagnostics = Diagnostics::new(catalog.is_partial);
        Self {
            catalog,
            mode,
            cache,
            names,
            diagnostics,
            cards_hear_moves: false,
            answered: None,
            own_values: None,
            wanted_series: Vec::new(),
            offers: BTreeMap::new(),
            shop_pools: Vec::new(),
            formula_parts: 0,
        }
    }

    /// Adds to the cache, unless it is frozen.
    pub(super) fn remember(&mut self, add: impl FnOnce(&mut Cache)) {
        if let Cow::Owned(cache) = &mut self.cache {
            add(cache);
        }
    }

    /// Compiles every item of a list, and gives them all if none failed.
    pub(super) fn each<D, T>(
        &mut self,
        at: &Place,
        list: &str,
        items: impl IntoIterator<Item = D>,
        mut compile: impl FnMut(&mut Self, &Place, D) -> Option<T>,
    ) -> Option<Vec<T>> {
        let items = items.into_iter();
        let mut compiled = Some(Vec::with_capacity(items.size_hint().0));
        for (index, item) in items.enumerate() {
            match (compile(self, &at.item(list, index), item), &mut compiled) {
                (Some(item), Some(compiled)) => compiled.push(item),
                _ => compiled = None,
            }
        }
        compiled
    }

    /// Compiles an optional field: the outer `None` is failure, the inner one absence.
    #[inline]
    pub(super) fn optional<D, T>(
        &mut self,
        at: &Place,
        field: &str,
        value: Option<D>,
        compile: impl FnOnce(&mut Self, &Place, D) -> Option<T>,
    ) -> Option<Option<T>> {
        value.map_or(Some(None), |value| compile(self, &at.field(field), value).map(Some))
    }
}
