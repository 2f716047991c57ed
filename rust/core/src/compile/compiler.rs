//! The compiler's working state, and the checks and look-ups that every kind needs.
//!
//! A function that returns `None` has reported why. Callers compile all parts before they use `?`, so that one
//! fault never hides another.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::sync::Arc;

use cardwright_tags::{TagId, TagMask};

use super::place::Place;
use crate::Problem;
use crate::calculation::PipelineId;
use crate::definitions::*;
use crate::package::Definition;
use crate::problem::{add_bounded, clip, is_full, skeleton};
use crate::rules::*;
use crate::table::{Id, Name, Names, Table};

/// What the mode decides for the definitions compiled under it.
#[derive(Clone, Debug, Default)]
pub(super) struct ModeContext {
    pub enabled_pipelines: Vec<PipelineId>,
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
    pub actor_resources: Vec<ResourceId>,
    /// The groups of the mode's deck policy.
    pub deck_groups: Option<Vec<String>>,
    /// Whether some flow reads one of its sets.
    pub reads_deck: bool,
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
    pub flow_invocations: Table<FlowId, Vec<Invocation>>,
    pub outlines: Arc<Table<AttachmentId, super::recipe::Outline>>,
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

impl Compiler {
    pub(super) fn report(&mut self, at: &Place, code: &'static str, message: impl Display) {
        add_bounded(&mut self.problems, || at.problem(code, message.to_string()));
    }

    pub(super) fn warn(&mut self, at: &Place, code: &'static str, message: impl Display) {
        add_bounded(&mut self.problems, || at.problem(code, message.to_string()).into_warning());
    }

    /// Reports a combination that makes no sense, unless `holds`.
    pub(super) fn ensure(&mut self, holds: bool, at: &Place, message: impl Display) -> Option<()> {
        if !holds {
            self.report(at, "invalid_definition", message);
        }
        holds.then_some(())
    }

    /// Reports an absent field that this definition needs.
    pub(super) fn require<T>(&mut self, value: Option<T>, at: &Place, message: impl Display) -> Option<T> {
        if value.is_none() && !at.is_partial {
            self.report(at, "missing_field", message);
        }
        value
    }

    /// Reports each field that is present although `user` would ignore it.
    pub(super) fn refuse_unused(&mut self, at: &Place, user: impl Display, fields: &[(&str, bool)]) {
        for (field, _) in fields.iter().filter(|(_, is_unused)| *is_unused) {
            self.report(&at.field(field), "unused_field", format_args!("`{field}` means nothing to {user}"));
        }
    }

    /// Reports each item of `list` whose `field` repeats an earlier one's.
    pub(super) fn ensure_distinct<K: Ord + Display>(
        &mut self,
        at: &Place,
        (list, field): (&str, &str),
        keys: impl IntoIterator<Item = Option<K>>,
    ) -> Option<()> {
        let (mut seen, problems) = (std::collections::BTreeSet::new(), self.problems.len());
        for (index, key) in keys.into_iter().enumerate() {
            if let Some(key) = key.and_then(|key| seen.replace(key)) {
                let message = format_args!("two entries of `{list}` have the {field} `{key}`");
                self.report(&at.item(list, index).field(field), "duplicate_id", message);
            }
        }
        (self.problems.len() == problems).then_some(())
    }

    pub(super) fn unknown<T>(&mut self, at: &Place, noun: &str, name: &str, nearest: Option<String>) -> Option<T> {
        if !self.is_library_partial {
            let problem = || at.problem("unknown_reference", format!("there is no {noun} `{}`", clip(name)));
            add_bounded(&mut self.problems, || problem().suggesting(nearest.as_deref()));
        }
        None
    }

    pub(super) fn find<I: Id>(
        &mut self,
        at: &Place,
        noun: &str,
        table: impl Fn(&Symbols) -> &Names<I>,
        name: &str,
    ) -> Option<I> {
        let names = table(&self.names);
        match names.id(name) {
            None if self.is_library_partial || is_full(&self.problems) => None,
            None => {
                let nearest = names.nearest(name).map(str::to_owned);
                self.unknown(at, noun, name, nearest)
            }
            found => found,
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
        let mut compiled = Some(Vec::new());
        for (index, item) in items.into_iter().enumerate() {
            match (compile(self, &at.item(list, index), item), &mut compiled) {
                (Some(item), Some(compiled)) => compiled.push(item),
                _ => compiled = None,
            }
        }
        compiled
    }

    /// Compiles an optional field: the outer `None` is failure, the inner one absence.
    pub(super) fn optional<D, T>(
        &mut self,
        at: &Place,
        field: &str,
        value: Option<D>,
        compile: impl FnOnce(&mut Self, &Place, D) -> Option<T>,
    ) -> Option<Option<T>> {
        value.map_or(Some(None), |value| compile(self, &at.field(field), value).map(Some))
    }

    pub(super) fn resource(&mut self, at: &Place, name: &str) -> Option<ResourceId> {
        self.find(at, "resource", |names| &names.resources, name)
    }

    pub(super) fn card_id(&mut self, at: &Place, name: &str) -> Option<CardRuleId> {
        self.find(at, "card", |names| &names.cards, name)
    }

    pub(super) fn action_id(&mut self, at: &Place, name: &str) -> Option<ActionId> {
        self.find(at, "action", |names| &names.actions, name)
    }

    pub(super) fn entity_id(&mut self, at: &Place, name: &str) -> Option<EntityId> {
        self.find(at, "entity", |names| &names.entities, name)
    }

    pub(super) fn actor_name(&mut self, at: &Place, name: &str) -> Option<ActorName> {
        if self.mode.is_provisional {
            return Some(self.names.actors.intern(name));
        }
        self.find(at, "actor", |names| &names.actors, name)
    }

    pub(super) fn zone_id(&mut self, at: &Place, name: &str) -> Option<ZoneId> {
        (!self.mode.is_broken).then(|| self.find(at, "zone", |names| &names.zones, name))?
    }

    pub(super) fn attachment_id(&mut self, at: &Place, store: Store, name: &str) -> Option<AttachmentId> {
        let within_store = self.find(at, store.noun(), |names| &names.attachments[store as usize], name)?;
        Some(self.names.attachment_id(store, within_store))
    }

    pub(super) fn flow_id(&mut self, at: &Place, name: &str) -> Option<FlowId> {
        (!self.mode.is_broken).then(|| self.find(at, "zone flow", |names| &names.flows, name))?
    }

    pub(super) fn invocable_flow(&mut self, at: &Place, name: &str, invocation: Invocation) -> Option<FlowId> {
        let flow = self.flow_id(at, name)?;
        let allowed = self.flow_invocations[flow].contains(&invocation);
        self.ensure(allowed, at, format_args!("flow `{name}` does not list `{invocation:?}` in `allowedInvocations`"))?;
        Some(flow)
    }

    /// The resource that `field` names, or else the mode's default.
    pub(super) fn resource_or(
        &mut self,
        at: &Place,
        (field, name): (&str, &Option<String>),
        default: Option<ResourceId>,
    ) -> Option<ResourceId> {
        match name {
            Some(name) => self.resource(&at.field(field), name),
            None if self.mode.is_broken => default,
            None => {
                self.require(default, at, format_args!("`{field}` is needed, since the mode has no default for it"))
            }
        }
    }

    /// Tags need no declaration: using one registers it.
    pub(super) fn register_tag(&mut self, name: &str) -> Result<TagId, cardwright_tags::TagError> {
        self.names.tags.id(name).map_or_else(|| Arc::make_mut(&mut self.names.tags).register(name), Ok)
    }

    /// Tags need no declaration, so `ATTACK` would quietly become a tag that no rule about `attack` sees.
    fn warn_of_lookalike_tag(&mut self, at: &Place, name: &str) {
        let folded = skeleton(name);
        let usual = self.names.tags.id(&folded).map(|_| &folded);
        if let Some(twin) = usual.or(self.odd_tags.get(&folded)).filter(|twin| *twin != name) {
            let cause = if twin.to_lowercase() == name.to_lowercase() { ": letter case counts" } else { "" };
            let problem = || at.problem("lookalike_tag", format!("`{name}` is another tag than `{twin}`{cause}"));
            add_bounded(&mut self.problems, || problem().suggesting(Some(twin)).into_warning());
        } else if folded != name {
            self.odd_tags.insert(folded, name.to_owned());
        }
    }

    pub(super) fn tag_ids(&mut self, at: &Place, list: &str, names: &[String]) -> Vec<TagId> {
        let mut ids = Vec::new();
        for (index, name) in names.iter().enumerate() {
            if self.names.tags.id(name).is_none() {
                self.warn_of_lookalike_tag(&at.item(list, index), name);
            }
            match self.register_tag(name) {
                Ok(id) => ids.push(id),
                Err(error) => self.report(&at.item(list, index), error.code.as_str(), error.message),
            }
        }
        ids
    }

    /// Everything that a carrier of these tags answers to.
    pub(super) fn carried_tags(&mut self, at: &Place, list: &str, names: &[String]) -> TagMask {
        let mut mask = TagMask::default();
        for id in self.tag_ids(at, list, names) {
            mask.union_with(self.names.tags.closure(id));
        }
        mask
    }

    /// Adds a tag that the engine gives. An id that cannot be part of a tag's name gives none.
    pub(super) fn imply_tag(&mut self, mask: &mut TagMask, name: &str) {
        if let Ok(id) = self.register_tag(name) {
            mask.union_with(self.names.tags.closure(id));
        }
    }

    pub(super) fn asked_tags(&mut self, at: &Place, list: &str, names: &[String]) -> TagMask {
        let mut mask = TagMask::default();
        self.tag_ids(at, list, names).into_iter().for_each(|id| mask.insert(id));
        mask
    }

    pub(super) fn tag_filter(&mut self, at: &Place, required: &[String], excluded: &[String]) -> TagFilter {
        TagFilter {
            required: self.asked_tags(at, "requiredTags", required),
            excluded: self.asked_tags(at, "excludedTags", excluded),
        }
    }
}
