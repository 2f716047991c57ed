//! `TagRules`: the rules' questions, for a game that keeps its own actions and effects.

use std::sync::Arc;

use cardwright_tags::{TagCarrier, TagMask, TagView};
use godot::prelude::*;

use super::call::Numbers;
use super::library::{Origin, SharedLibrary, sorted};
use super::result::{Fault, TagResult, or_report, required};
use super::set::TagSet;
use super::table::Listed;

/// The rules of a registry, from `TagRegistry.get_rules()`.
///
/// A `TagSet` follows them by itself when it plays tracks. Use this class for an action or effect that has no track
/// and is only a list of tags, and for read-only sets. Its questions change nothing.
#[derive(GodotClass)]
#[class(no_init, tool, base = RefCounted)]
pub(super) struct TagRules {
    library: Arc<SharedLibrary>,
}

#[godot_api]
impl TagRules {
    /// The id of every rule, sorted.
    #[func]
    fn get_names(&self) -> PackedStringArray {
        sorted(self.library.read().rules().names())
    }

    /// What the designer wrote about `rule`.
    #[func]
    fn get_description(&self, rule: StringName) -> GString {
        let library = self.library.read().clone();
        let rule = library.rule_id(&rule.to_string()).map_err(Fault::from);
        or_report(rule.map(|rule| library.rules().description(rule).into()))
    }

    /// Whether `actor` may start an action that carries `tags`, against `target` unless that is null. `values`
    /// are the numbers that it carries.
    #[func]
    fn check_action(
        &self,
        tags: PackedStringArray,
        actor: Option<Gd<TagSet>>,
        target: Option<Gd<TagSet>>,
        #[opt(default = Numbers::default())] values: Numbers,
    ) -> Gd<TagResult> {
        TagResult::reporting(required("actor", actor).and_then(|actor| {
            let (tags, numbers, actor) = (self.carrier(&tags)?, values.read()?, TagSet::data(&actor));
            let target = target.map(|target| self.tags_of(target)).transpose()?;
            let (view, timers, running) = (actor.copy_for(&self.library)?, actor.timers(), actor.running_actions());
            let (library, action) = (self.library.read(), &TagCarrier::new(&tags, &numbers));
            let (rules, running) = (library.rules(), running.iter().map(|carried| (carried, false)));
            let aimed = || target.map_or(Ok(()), |target| rules.check_target(action, &view, &target));
            let answer = rules.check_action_beside(action, &view, &timers, running).and_then(|()| aimed());
            Ok(TagResult::of_rules(&library, answer.map(|()| None)))
        }))
    }

    /// Whether an effect that carries `tags` would land on `defender`, from `attacker` unless that is null.
    /// `values` are the numbers that it carries.
    #[func]
    fn check_effect(
        &self,
        tags: PackedStringArray,
        attacker: Option<Gd<TagSet>>,
        defender: Option<Gd<TagSet>>,
        #[opt(default = Numbers::default())] values: Numbers,
    ) -> Gd<TagResult> {
        TagResult::reporting(required("defender", defender).and_then(|defender| {
            let (tags, numbers, timers) = (self.carrier(&tags)?, values.read()?, TagSet::data(&defender).timers());
            let attacker = attacker.map_or(Ok(TagView::default()), |attacker| self.tags_of(attacker))?;
            let (defender, library) = (self.tags_of(defender)?, self.library.read());
            let answer = library.rules().check_effect(&TagCarrier::new(&tags, &numbers), &attacker, &defender);
            let answer = answer.and_then(|()| library.rules().check_effect_cooldowns(&tags, &timers));
            Ok(TagResult::of_rules(&library, answer.map(|()| None)))
        }))
    }
}

impl TagRules {
    pub(super) fn over(library: Arc<SharedLibrary>) -> Gd<Self> {
        Gd::from_object(Self { library })
    }

    fn carrier(&self, names: &PackedStringArray) -> Result<TagMask, Fault> {
        let tags = names.as_slice().iter().map(|name| match self.library.origin {
            // There is no rule that could ask for a name that has not been registered.
            Origin::Undeclared => self.library.find(&name.to_string()),
            _ => self.library.require(&name.to_string()).map(Some),
        });
        let tags = tags.filter_map(Result::transpose).collect::<Result<Vec<_>, _>>()?;
        Ok(self.library.read().registry().carrier_mask(tags))
    }

    fn tags_of(&self, set: Gd<TagSet>) -> Result<TagView, Fault> {
        TagSet::data(&set).copy_for(&self.library)
    }
}
