//! The compiler's working state, and the checks that every kind needs.
//!
//! A function that returns `None` has reported why. Callers compile all parts before they use `?`, so that one
//! fault never hides another.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Display;
use std::sync::Arc;

use cardwright_tags::{TagId, TagMask};
use foldhash::HashMap;

use super::place::Place;
use crate::Problem;
use crate::calculation::{PipelineId, StageSet};
use crate::definitions::*;
use crate::package::Definition;
use crate::problem::{add_bounded, warn_bounded};
use crate::rules::*;
use crate::table::{Name, Names, Table};

/// What the mode decides for the definitions compiled under it.
#[derive(Clone, Debug, Default)]
pub(super) struct ModeContext {
    pub enabled_pipelines: Vec<PipelineId>,
    /// No run fixes the mode, so any pipeline may yet be enabled.
    pub is_provisional: bool,
    /// The mode is missing or faulty, and that has been reported.
    pub is_broken: bool,
    pub influences: Vec<Arc<Influence>>,
    /// Those without influences of a card, which most effects share with many others.
    pub calculations: HashMap<(PipelineId, StageSet, TagMask), Calculation>,
    pub constraints: Vec<Constraint>,
    pub cost_resource: Option<ResourceId>,
    /// The resources that statuses can add to the cost of some cards.
    pub changed_costs: Vec<(ResourceId, TagFilter)>,
    pub target_resource: Option<ResourceId>,
    pub disposition: Option<FlowId>,
    pub actor_resources: Vec<ResourceId>,
    /// The groups of the mode's deck policy.
    pub deck_groups: Option<Vec<String>>,
    /// Whether some flow reads one of its sets.
    pub reads_deck: bool,
    pub helpful_tags: TagMask,
    pub harmful_tags: TagMask,
    /// A zone system is being checked by itself, under no mode.
    pub is_detached: bool,
}

#[derive(Clone, Default)]
pub(super) struct Compiler {
    pub names: Symbols,
    pub problems: Vec<Problem>,
    /// A file was unreadable, so an id that seems undefined may well exist.
    pub is_library_partial: bool,
    pub mode: ModeContext,
    /// None for one that is unreadable.
    pub named_formulas: BTreeMap<String, Option<String>>,
    pub pipelines: Table<PipelineId, Option<Arc<PipelineRule>>>,
    pub resource_names: Table<ResourceId, Name>,
    pub resource_tags: Table<ResourceId, Vec<String>>,
    /// Those that stop some pool from being reset as a turn starts.
    pub pool_keeping_tags: TagMask,
    pub flow_invocations: Table<FlowId, Vec<Invocation>>,
    pub outlines: Arc<Table<AttachmentId, super::status::outline::Outline>>,
    pub recipes: Arc<[Definition<RecipeDefinition>]>,
    pub bundles: Arc<[Definition<BundleDefinition>]>,
    pub upgrades: Arc<[Definition<UpgradeDefinition>]>,
    pub compartments: Vec<CompartmentDefinition>,
    pub compartment_profiles: Names<CompartmentId>,
    pub card_queries: Arc<[Definition<CardQueryDefinition>]>,
    pub actor_queries: Arc<[Definition<ActorQueryDefinition>]>,
    /// Those of every card trigger so far.
    pub card_moments: Moments,
    /// How many stats entities declare; bindings may name further ones.
    pub declared_stats: usize,
    /// Names that pipelines and influences read, which some effect must declare.
    pub wanted_rolls: Vec<(RollUse, Problem)>,
    pub declared_rolls: HashSet<RollUse>,
    /// The tags so far that are not spelt as their skeleton, by that.
    pub odd_tags: BTreeMap<String, String>,
    /// What the engine's own tags come to, so that their names are spelt out only once.
    pub implied_tags: HashMap<super::effect::implied::Implied, TagMask>,
    /// Each tag as written so far, with one copy of its name.
    pub written_tags: HashMap<Name, TagId>,
    /// Of all formulas so far, with named ones written out.
    pub formula_parts: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum RollUse {
    Input(RollName),
    Capture(CaptureName),
    Checkpoint(crate::calculation::StageId),
}

pub(super) fn shared(data: &FreeForm) -> Metadata {
    data.clone().map(Arc::new)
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

impl Compiler {
    #[cold]
    pub(super) fn report(&mut self, at: &Place, code: &'static str, message: impl Display) {
        add_bounded(&mut self.problems, || at.problem(code, message.to_string()));
    }

    pub(super) fn warn(&mut self, at: &Place, code: &'static str, message: impl Display) {
        warn_bounded(&mut self.problems, || at.problem(code, message.to_string()));
    }

    /// Reports a combination that makes no sense.
    pub(super) fn refuse<T>(&mut self, at: &Place, message: impl Display) -> Option<T> {
        self.report(at, "invalid_definition", message);
        None
    }

    #[inline]
    pub(super) fn ensure(&mut self, holds: bool, at: &Place, message: impl Display) -> Option<()> {
        if holds { Some(()) } else { self.refuse(at, message) }
    }

    /// Reports an absent field that this definition needs.
    pub(super) fn require<T>(&mut self, value: Option<T>, at: &Place, message: impl Display) -> Option<T> {
        if value.is_none() && !at.is_partial {
            self.report(at, "missing_field", message);
        }
        value
    }

    /// Reports each field that is present although `user` would ignore it.
    #[inline(always)]
    pub(super) fn refuse_unused(&mut self, at: &Place, user: impl Display, fields: &[(&str, bool)]) {
        for &(field, is_unused) in fields {
            if is_unused {
                self.report_unused(at, &user, field);
            }
        }
    }

    #[cold]
    fn report_unused(&mut self, at: &Place, user: &dyn Display, field: &str) {
        self.report(&at.field(field), "unused_field", format_args!("`{field}` means nothing to {user}"));
    }

    /// Reports each item of `list` whose `field` repeats an earlier one's.
    #[inline]
    pub(super) fn ensure_distinct<K: Ord + Display>(
        &mut self,
        at: &Place,
        (list, field): (&str, &str),
        keys: impl IntoIterator<Item = Option<K>>,
    ) -> Option<()> {
        let keys = keys.into_iter();
        if keys.size_hint().1.is_some_and(|most| most < 2) {
            return Some(());
        }
        let (mut seen, problems) = (BTreeSet::new(), self.problems.len());
        for (index, key) in keys.enumerate() {
            if let Some(key) = key.and_then(|key| seen.replace(key)) {
                let message = format_args!("two entries of `{list}` have the {field} `{key}`");
                self.report(&at.item(list, index).field(field), "duplicate_id", message);
            }
        }
        (self.problems.len() == problems).then_some(())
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
