//! An actor's tags. They are counted from what grants them, so they cannot drift from it.

use cardwright_tags::{TagCounts, TagId, TagRuleId};

use super::{ActorId, State};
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

    /// Counts the actor's tags, and tells `granted` of each grant.
    pub(crate) fn count_tags<'r>(
        &self,
        rules: &'r Rules,
        (actor, with_channels): (ActorId, bool),
        counts: &mut TagCounts,
        mut granted: impl FnMut(Grantor<'r>, TagId),
    ) {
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
        for action in self
            .channels
            .iter()
            .filter(|channel| with_channels && channel.actor == actor)
            .map(|channel| rules.deed(channel.deed))
        {
            action
                .channel
                .iter()
                .for_each(|channel| grant(Grantor::Definition(&action.label), &channel.granted_tags, 1));
        }
        let _ = rules
            .tag_rules
            .apply_thresholds(&rules.names.tags, counts, |rule, tag| granted(Grantor::Threshold(rule), tag));
    }

    /// Brings the actor's tags up to date without telling anyone.
    pub(crate) fn recount_tags(&mut self, rules: &Rules, actor: ActorId) {
        let mut counts = std::mem::take(&mut self.tags[actor.index()]);
        self.count_tags(rules, (actor, true), &mut counts, |_, _| {});
        self.tags[actor.index()] = counts;
    }

    /// The first thing that gives the actor `tag`, itself or through another.
    pub(crate) fn grantor<'r>(&self, rules: &'r Rules, actor: ActorId, tag: TagId) -> Option<Label> {
        let mut first = None::<Grantor<'r>>;
        self.count_tags(rules, (actor, true), &mut TagCounts::default(), |grantor, granted| {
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
