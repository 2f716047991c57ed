//! Tags: those that are declared, those that content merely uses, and those that the engine gives.

use std::sync::Arc;

use cardwright_tags::{TagDefinition, TagError, TagId, TagMask, TagRegistry, TagRuleDefinition, TagRules};

use super::compiler::Compiler;
use super::effect::implied::Implied;
use super::place::Place;
use crate::definitions::*;
use crate::json::Step;
use crate::package::Definition;
use crate::problem::skeleton;
use crate::rules::*;
use crate::table::Name;

impl Compiler<'_> {
    /// The id of a tag. Tags need no declaration, so a new one is registered.
    pub(super) fn register_tag(&mut self, name: &str) -> Result<TagId, TagError> {
        self.names.tags.id(name).map_or_else(|| Arc::make_mut(&mut self.names.tags).register(name), Ok)
    }

    /// Warns of a new tag that looks like a known one: no rule about `attack` would see `ATTACK`.
    fn warn_of_lookalike_tag(&mut self, at: &Place, name: &str) {
        let folded = skeleton(name);
        let usual = self.names.tags.id(&folded).map(|_| &folded);
        if let Some(twin) = usual.or(self.cache.unfolded_tags.get(&folded)).filter(|twin| *twin != name) {
            let cause = if twin.to_lowercase() == name.to_lowercase() { ": letter case counts" } else { "" };
            let problem = || at.problem("lookalike_tag", format!("`{name}` is another tag than `{twin}`{cause}"));
            self.diagnostics.add_warning(|| problem().suggesting(Some(twin)));
        } else if folded != name {
            self.remember(|cache| _ = cache.unfolded_tags.insert(folded, name.to_owned()));
        }
    }

    pub(super) fn written_tag(&mut self, at: &Place, name: &str) -> Option<TagId> {
        if let Some(&id) = self.cache.written_tags.get(name) {
            return Some(id);
        }
        if self.names.tags.id(name).is_none() {
            self.warn_of_lookalike_tag(at, name);
        }
        let id = self
            .register_tag(name)
            .map_err(|error| self.diagnostics.report(at, error.code.as_str(), error.message))
            .ok()?;
        self.remember(|cache| _ = cache.written_tags.insert(name.into(), id));
        Some(id)
    }

    pub(super) fn tag_ids(&mut self, at: &Place, list: &str, names: &[String]) -> Vec<TagId> {
        names.iter().enumerate().filter_map(|(index, name)| self.written_tag(&at.item(list, index), name)).collect()
    }

    /// These tags with all that they imply, as a card or an effect carries them.
    #[inline]
    pub(super) fn carried_tags(&mut self, at: &Place, list: &str, names: &[String]) -> TagMask {
        let mut mask = TagMask::default();
        for (index, name) in names.iter().enumerate() {
            if let Some(id) = self.written_tag(&at.item(list, index), name) {
                mask.union_with(self.names.tags.closure(id));
            }
        }
        mask
    }

    /// Adds a tag that the engine gives. An id that cannot be part of a tag's name gives none.
    pub(super) fn imply_tag(&mut self, mask: &mut TagMask, name: &str) {
        if let Ok(id) = self.register_tag(name) {
            mask.union_with(self.names.tags.closure(id));
        }
    }

    #[inline]
    pub(super) fn asked_tags(&mut self, at: &Place, list: &str, names: &[String]) -> TagMask {
        let mut mask = TagMask::default();
        for (index, name) in names.iter().enumerate() {
            if let Some(id) = self.written_tag(&at.item(list, index), name) {
                mask.insert(id);
            }
        }
        mask
    }

    pub(super) fn tag_filter(&mut self, at: &Place, required: &[String], excluded: &[String]) -> TagFilter {
        TagFilter {
            required: self.asked_tags(at, "requiredTags", required),
            excluded: self.asked_tags(at, "excludedTags", excluded),
        }
    }

    pub(super) fn declare_tags(&mut self, tags: &[Definition<TagDefinition>]) {
        match TagRegistry::new(tags.iter().map(|tag| (tag.id.clone(), tag.value.clone().unwrap_or_default()))) {
            Ok(registry) => self.names.tags = Arc::new(registry),
            Err(errors) => errors.into_iter().for_each(|error| self.report_tag_error(tags, error)),
        }
    }

    pub(super) fn tag_rules(&mut self, rules: &[Definition<TagRuleDefinition>]) -> Option<Arc<TagRules>> {
        let readable =
            rules.iter().filter(|rule| rule.is_whole).filter_map(|rule| Some((rule.id.clone(), rule.value.clone()?)));
        let mut registry = std::mem::take(&mut self.names.tags);
        let check_value = |name: &str| self.actor_value_named(name).map(drop);
        let compiled = TagRules::compile_for_engine(readable, Arc::make_mut(&mut registry), check_value);
        self.names.tags = registry;
        let compiled =
            compiled.map_err(|errors| errors.into_iter().for_each(|error| self.report_tag_error(rules, error))).ok()?;
        let meaning = |tag| Some((tag, self.actor_value_named(self.names.tags.name(tag)).ok()?));
        self.names.tag_values = compiled.compared_values().iter().filter_map(meaning).collect();
        Some(Arc::new(compiled))
    }

    /// What a tag rule means by the value `name`: a resource, a field of one, or a stat.
    fn actor_value_named(&self, name: &str) -> Result<ActorValue, String> {
        let (resources, stats) = (&self.names.resources, &self.names.stats);
        let of_resource = |(id, field): (&str, &str)| {
            let resource = resources.id(id)?;
            Some(match field {
                "current" => ActorValue::Resource(resource, ResourceField::Current),
                "minimum" => ActorValue::Resource(resource, ResourceField::Minimum),
                "maximum" => ActorValue::Resource(resource, ResourceField::Maximum),
                "percent" => ActorValue::ResourcePercent(resource),
                _ => return None,
            })
        };
        let resource = of_resource((name, "current")).or_else(|| name.rsplit_once('.').and_then(of_resource));
        resource.or(stats.id(name).map(ActorValue::Stat)).ok_or_else(|| {
            let nearest = crate::problem::nearest(name, resources.texts().chain(stats.texts()));
            let hint = nearest.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
            format!("`{name}` is no stat, no resource, and no resource's `minimum`, `maximum` or `percent`{hint}")
        })
    }

    fn report_tag_error<T>(&mut self, definitions: &[Definition<T>], error: TagError) {
        let culprit = definitions
            .iter()
            .find(|definition| Some(&definition.id) == error.definition.as_ref())
            .or(definitions.first());
        let path: Vec<_> = error.path.iter().map(|step| step.parse().map_or(Step::Field(step), Step::Index)).collect();
        if let Some(definition) = culprit {
            self.diagnostics.add(|| definition.origin.problem(&path, error.code.as_str(), error.message.clone()));
        }
    }

    pub(super) fn imply(&mut self, mask: &mut TagMask, implied: Implied) {
        if let Some(known) = self.cache.implied_tags.get(&implied) {
            return mask.union_with(known);
        }
        let mut tags = TagMask::default();
        implied.names(self).iter().for_each(|name| self.imply_tag(&mut tags, name));
        mask.union_with(&tags);
        self.remember(|cache| _ = cache.implied_tags.insert(implied, tags));
    }

    /// The tags that the effect's calculations and events carry.
    pub(super) fn effect_tags(
        &mut self,
        at: &Place,
        effect: &EffectDefinition,
        mutation: Option<&Mutation>,
        action: &TagMask,
    ) -> TagMask {
        let mut tags = self.carried_tags(at, "tags", &effect.tags);
        tags.union_with(action);
        self.imply(&mut tags, Implied::Type(effect.effect_type()));
        if let Some(&Mutation::Resource { resource, field, operation }) = mutation {
            let operation = Some(operation).filter(|_| !self.adds_a_loss(effect));
            self.imply(&mut tags, Implied::Change(resource, field, operation));
        }
        tags
    }

    /// Whether any of `tags` is, or descends from, a `wanted` one.
    pub(super) fn has_any_tag(&self, tags: &[String], wanted: &TagMask) -> bool {
        // A tag that nothing has used yet has only the ancestors that its name gives it.
        let registry = &self.names.tags;
        let known = |name: &String| {
            std::iter::successors(Some(name.as_str()), |name| Some(name.rsplit_once('.')?.0))
                .find_map(|name| registry.id(name))
        };
        tags.iter().filter_map(known).any(|tag| registry.closure(tag).intersects(wanted))
    }

    /// The tags as they were written, for views.
    pub(super) fn tag_names(&self, names: &[String]) -> Vec<Name> {
        let shared = |name: &str| Some(self.cache.written_tags.get_key_value(name)?.0.clone());
        names.iter().map(|name| shared(name).unwrap_or_else(|| name.as_str().into())).collect()
    }
}
