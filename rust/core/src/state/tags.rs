//! An actor's tags. They are counted from what grants them, so they cannot drift from it.

use cardwright_tags::{TagCounts, TagId, TagMemories, TagRuleId, TagSource, TagSubject, TagValues};

use super::{ActorId, State};
use crate::Magnitude;
use crate::rules::*;
use crate::table::Id;

/// Why an actor has a tag.
#[derive(Clone, Copy)]
pub(crate) enum Grantor<'r> {
    Entity(EntityId),
    /// An attachment or a channelled action.
    Definition(&'r Label),
    Threshold(TagRuleId),
}

impl State {
    #[inline]
    pub(crate) fn tags_of(&self, actor: ActorId) -> &TagCounts {
        &self.tags[actor.index()]
    }

    /// The actor as tag rules see it, if it had `counts`: its resources and stats are its values.
    #[inline]
    pub(crate) fn tag_subject<'a>(&'a self, rules: &'a Rules, actor: ActorId, counts: &'a TagCounts) -> impl TagSource {
        TagSubject { counts, values: move |tag| self.tag_value(rules, actor, tag) }
    }

    /// The actor as tag rules see it.
    #[inline]
    pub(crate) fn as_tag_subject<'a>(&'a self, rules: &'a Rules, actor: ActorId) -> impl TagSource {
        self.tag_subject(rules, actor, self.tags_of(actor))
    }

    /// Each of the actor's values that a tag rule compares.
    pub(crate) fn tag_values(&self, rules: &Rules, actor: ActorId) -> TagValues {
        let mut values = TagValues::default();
        rules.names.tag_values.iter().for_each(|(tag, _)| values.set(*tag, self.tag_value(rules, actor, *tag)));
        values
    }

    /// A resource or stat that the actor lacks is 0, like a value that was never set.
    fn tag_value(&self, rules: &Rules, actor: ActorId, tag: TagId) -> Magnitude {
        let value =
            rules.names.tag_values.iter().find(|(valued, _)| *valued == tag).and_then(|(_, value)| match *value {
                ActorValue::Resource(resource, field) => Some(self.pool(actor, resource)?.get(field)),
                ActorValue::ResourcePercent(resource) => Some(self.pool(actor, resource)?.percent()),
                ActorValue::Stat(stat) => self.stat(actor, stat),
                _ => None,
            });
        value.unwrap_or_default()
    }

    /// The actions that the actor channels, oldest first.
    pub(crate) fn channelled<'r>(&self, rules: &'r Rules, actor: ActorId) -> impl Iterator<Item = &'r Action> {
        self.channels.iter().filter(move |channel| channel.actor == actor).map(|channel| rules.action(channel.action))
    }

    /// Counts the tags that the actor has while it channels `channelled`, and tells `granted` of each grant.
    pub(crate) fn count_tags<'r>(
        &self,
        rules: &'r Rules,
        actor: ActorId,
        channelled: impl IntoIterator<Item = &'r Action>,
        counts: &mut TagCounts,
        mut granted: impl FnMut(Grantor<'r>, TagId),
    ) -> TagMemories {
        counts.clear();
        let mut grant = |grantor, tags: &[TagId], times: u32| {
            for &tag in tags {
                // A count that would pass 2^32 stays where it is.
                let _ = counts.add_many(&rules.names.tags, tag, times);
                granted(grantor, tag);
            }
        };
        if let Some(entity) = self[actor].entity {
            grant(Grantor::Entity(entity), &rules.entities[entity].tags, 1);
        }
        for attachment in self.borne_by(actor) {
            let rule = &rules.attachments[attachment.rule];
            grant(
                Grantor::Definition(&rule.label),
                &rule.granted_tags,
                if rule.grants_per_stack { attachment.stacks.unsigned_abs() } else { 1 },
            );
        }
        for action in channelled {
            action
                .channel
                .iter()
                .for_each(|channel| grant(Grantor::Definition(&action.label), &channel.granted_tags, 1));
        }
        let Some(timers) = self.timers.get(actor.index()) else { return TagMemories::default() };
        let values = |tag| self.tag_value(rules, actor, tag);
        let granted = |rule, tag| granted(Grantor::Threshold(rule), tag);
        rules.tag_rules.apply_thresholds(&rules.names.tags, counts, values, timers, granted)
    }

    /// Brings the actor's tags up to date without telling anyone, and leaves the earlier ones in `spare`.
    pub(crate) fn swap_in_tags(&mut self, rules: &Rules, actor: ActorId, spare: &mut TagCounts) {
        let memories = self.count_tags(rules, actor, self.channelled(rules, actor), spare, |_, _| {});
        std::mem::swap(spare, &mut self.tags[actor.index()]);
        self.note_tags(rules, actor);
        if let Some(timers) = self.timers.get_mut(actor.index()) {
            timers.remember(memories);
        }
    }

    /// Brings the actor's tags up to date without telling anyone.
    pub(crate) fn recount_tags(&mut self, rules: &Rules, actor: ActorId) {
        if rules.has_bonuses {
            // Tag rules may compare stats.
            rules.names.stats.iter().for_each(|(stat, _)| self.recount_bonus(rules, actor, stat));
        }
        let mut counts = std::mem::take(&mut self.tags[actor.index()]);
        self.swap_in_tags(rules, actor, &mut counts);
    }

    /// Tells `granted` of each grant of a tag to the actor.
    pub(crate) fn list_grants<'r>(&self, rules: &'r Rules, actor: ActorId, granted: impl FnMut(Grantor<'r>, TagId)) {
        self.count_tags(rules, actor, self.channelled(rules, actor), &mut TagCounts::default(), granted);
    }

    /// The first thing that gives the actor `tag`, itself or through another.
    pub(crate) fn grantor<'r>(&self, rules: &'r Rules, actor: ActorId, tag: TagId) -> Option<Label> {
        let mut first = None::<Grantor<'r>>;
        self.list_grants(rules, actor, |grantor, granted| {
            first = first.or(rules.names.tags.closure(granted).contains(tag).then_some(grantor));
        });
        first.map(|grantor| match grantor {
            Grantor::Definition(label) => label.clone(),
            Grantor::Entity(id) => Label {
                kind: SourceKind::Entity,
                id: rules.names.entities[id].clone(),
                name: rules.entities[id].name.clone(),
            },
            Grantor::Threshold(rule) => Label::of_tag_rule(rules, rule),
        })
    }
}

impl Label {
    fn of_tag_rule(rules: &Rules, rule: TagRuleId) -> Self {
        let id = crate::Name::from(rules.tag_rules.name(rule));
        Self { kind: SourceKind::TagRule, name: id.clone(), id }
    }
}
