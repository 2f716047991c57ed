//! Changing a stat.

use crate::Magnitude;
use crate::definitions::AttributeOperation;
use crate::error::fail;
use crate::execute::halt::ExecResult;
use crate::execute::{Executor, Observer};
use crate::query::Change;
use crate::rules::*;
use crate::state::ActorId;

impl<O: Observer> Executor<'_, O> {
    #[inline(never)]
    pub(crate) fn change_stat(
        &mut self,
        (actor, stat): (ActorId, StatId),
        operation: AttributeOperation,
        amount: Magnitude,
        is_for_run: bool,
    ) -> ExecResult<Change> {
        let id = &self.rules.names.stats[stat];
        match (is_for_run, self.state().head.encounter.is_some()) {
            (true, true) => fail!(InEncounter, "`{id}` can be changed for the run only between encounters"),
            (false, false) => fail!(NotInEncounter, "`{id}` can be changed for an encounter only within one"),
            _ => {}
        }
        let entity = self.state().entity_of(self.rules, actor);
        let rule = entity.and_then(|entity| entity.value_rules.iter().find(|(ruled, _)| *ruled == stat));
        let (Some(before), Some((_, rule))) = (self.state().stat(actor, stat), rule) else {
            return Err(self.state().lacks(self.rules, actor, "`valueRules` for the stat", id).into());
        };
        let after = match operation {
            AttributeOperation::Add => before + amount,
            AttributeOperation::Multiply => before * amount,
            AttributeOperation::Set => amount,
        };

        if !(rule.minimum.unwrap_or(Magnitude::MIN)..=rule.maximum.unwrap_or(Magnitude::MAX)).contains(&after) {
            fail!(ConversionFailed, "`{id}` would be {after}, outside its `valueRules`");
        }
        self.writer.set_stat(actor, stat, after);
        Ok(Change { requested: after - before, applied: after - before, ..Change::default() })
    }
}
