//! Which actions and effects the rules can concern at all, so that a host can skip its questions about the others.

use super::{TagRules, written_and_matches};
use crate::{TagId, TagMask, TagQuery};

/// When some rule can have a say about an action or an effect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum TagReach {
    /// No rule names its tags.
    Never,
    /// Only while one of the units involved holds one of the [key tags](TagRules::key_tags).
    WithKeyTag,
    /// Whatever the units hold.
    #[default]
    Always,
}

/// Tags of which some unit must hold one, if all these queries are to match.
fn key_of<'q>(queries: impl IntoIterator<Item = &'q TagQuery>) -> Option<&'q [TagId]> {
    queries.into_iter().find_map(TagQuery::key_tags)
}

fn strongest<'q>(keys: impl Iterator<Item = Option<&'q [TagId]>>) -> TagReach {
    let reach = |key: Option<_>| if key.is_some() { TagReach::WithKeyTag } else { TagReach::Always };
    keys.map(reach).max().unwrap_or(TagReach::Never)
}

impl TagRules {
    fn block_keys(&self) -> impl Iterator<Item = (&TagQuery, Option<&[TagId]>)> {
        self.blocks.iter().map(|gate| (&gate.actions, key_of(gate.target.iter().chain([&gate.actor]))))
    }

    fn immunity_keys(&self) -> impl Iterator<Item = (&TagQuery, Option<&[TagId]>)> {
        self.immunities.iter().map(|immunity| (&immunity.effects, key_of([&immunity.defender, &immunity.attacker])))
    }

    /// The tags without which no rule of the reach [`TagReach::WithKeyTag`] applies.
    pub fn key_tags(&self) -> TagMask {
        let mut tags = TagMask::new();
        let keys = self.block_keys().chain(self.immunity_keys()).filter_map(|(_, key)| key);
        keys.flatten().for_each(|tag| tags.insert(*tag));
        tags
    }

    /// When a rule can refuse an instant action with these tags, or must hear that it has started or finished.
    pub fn reach_over_action(&self, action: &TagMask) -> TagReach {
        let is_named = self.requirements.iter().any(|gate| gate.actions.matches(action))
            || self.interrupts.iter().any(|interrupt| written_and_matches(&interrupt.by_action, action))
            || self.cooldowns.iter().any(|cooldown| written_and_matches(&cooldown.actions, action))
            || self.combos.iter().any(|combo| {
                combo.steps.iter().any(|step| step.matches(action)) || written_and_matches(&combo.broken_by, action)
            });
        let blocks = self.block_keys().filter(|(actions, _)| actions.matches(action));
        if is_named { TagReach::Always } else { strongest(blocks.map(|(_, key)| key)) }
    }

    /// When a rule can stop an effect with these tags, or must hear that it has landed.
    pub fn reach_over_effect(&self, effect: &TagMask) -> TagReach {
        let is_named = self.displaces(effect)
            || self.interrupts.iter().any(|interrupt| written_and_matches(&interrupt.by_effect, effect))
            || self.cooldowns.iter().any(|cooldown| written_and_matches(&cooldown.effects, effect));
        let immunities = self.immunity_keys().filter(|(effects, _)| effects.matches(effect));
        if is_named { TagReach::Always } else { strongest(immunities.map(|(_, key)| key)) }
    }
}
