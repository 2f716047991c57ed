//! `TagRules`: the rules' questions, for a game that keeps its own actions and effects.

use std::sync::Arc;

use cardwright_tags::{TagCounts, TagMask};
use godot::prelude::*;

use super::library::{SharedLibrary, sorted};
use super::result::{Fault, TagResult, or_report, required};
use super::set::{TagSet, Tags};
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

    /// Whether `actor` may start an action that carries `tags`, against `target` unless that is null. A read-only
    /// actor has no running cooldown or combo.
    #[func]
    fn check_action(
        &self,
        tags: PackedStringArray,
        actor: Option<Gd<TagSet>>,
        target: Option<Gd<TagSet>>,
    ) -> Gd<TagResult> {
        TagResult::reporting(required("actor", actor).and_then(|actor| {
            let timers = TagSet::data(&actor).inspect(|holder, _| holder.timers().clone()).unwrap_or_default();
            let (action, actor) = (self.carrier(&tags)?, self.tags_of(actor)?);
            let target = target.map(|target| self.tags_of(target)).transpose()?;
            let library = self.library.read();
            let aimed = || target.map_or(Ok(()), |target| library.rules().check_target(&action, &actor, &target));
            let answer = library.rules().check_action(&action, &actor, &timers).and_then(|()| aimed());
            Ok(TagResult::of_rules(&library, answer.map(|()| None)))
        }))
    }

    /// Whether an effect that carries `tags` would land on `defender`, from `attacker` unless that is null.
    #[func]
    fn check_effect(
        &self,
        tags: PackedStringArray,
        attacker: Option<Gd<TagSet>>,
        defender: Option<Gd<TagSet>>,
    ) -> Gd<TagResult> {
        TagResult::reporting(required("defender", defender).and_then(|defender| {
            let (effect, defender) = (self.carrier(&tags)?, self.tags_of(defender)?);
            let attacker = attacker.map_or(Ok(Tags::View(TagCounts::default())), |attacker| self.tags_of(attacker))?;
            let library = self.library.read();
            Ok(TagResult::of_rules(
                &library,
                library.rules().check_effect(&effect, &attacker, &defender).map(|()| None),
            ))
        }))
    }
}

impl TagRules {
    pub(super) fn over(library: Arc<SharedLibrary>) -> Gd<Self> {
        Gd::from_object(Self { library })
    }

    fn carrier(&self, names: &PackedStringArray) -> Result<TagMask, Fault> {
        let tags = names.as_slice().iter().map(|name| self.library.require(&name.to_string()));
        let tags = tags.collect::<Result<Vec<_>, _>>()?;
        Ok(self.library.read().registry().carrier_mask(tags))
    }

    fn tags_of(&self, set: Gd<TagSet>) -> Result<Tags, Fault> {
        TagSet::data(&set).copy_for(&self.library)
    }
}
