//! Changing a stat.

use super::{Change, Executor, Observer, Run};
use crate::Magnitude;
use crate::definitions::AttributeOperation;
use crate::error::fail;
use crate::record::EventKind;
use crate::rules::StatId;
use crate::state::ActorId;

impl<O: Observer> Executor<'_, O> {
    pub(super) fn change_stat(
        &mut self,
        (actor, stat): (ActorId, StatId),
        operation: AttributeOperation,
        amount: Magnitude,
        is_for_run: bool,
    ) -> Run<Change> {
        let id = &self.rules.names.stats[stat];
        match (is_for_run, self.state.head.encounter.is_some()) {
            (true, true) => fail!(InEncounter, "`{id}` can be changed for the run only between encounters"),
            (false, false) => fail!(NotInEncounter, "`{id}` can be changed for an encounter only within one"),
            _ => {}
        }
        let entity = self.state.entity_of(self.rules, actor);
        let rule = entity.and_then(|entity| entity.value_rules.iter().find(|(own, _)| *own == stat));
        let (Some(before), Some((_, rule))) = (self.state.stat(actor, stat), rule) else {
            return Err(self.reader().lacks(actor, "`valueRules` for the stat", id).into());
        };
        let wanted = match operation {
            AttributeOperation::Add => before + amount,
            AttributeOperation::Multiply => before * amount,
            AttributeOperation::Set => amount,
        };
        let after = wanted;
        if !(rule.minimum.unwrap_or(Magnitude::MIN)..=rule.maximum.unwrap_or(Magnitude::MAX)).contains(&after) {
            fail!(ConversionFailed, "`{id}` would be {after}, outside its `valueRules`");
        }
        *self.state.stat_slot(actor, stat) = Some(after);
        self.emit(|executor| EventKind::StatChanged { actor: executor.name(actor), stat: id.clone(), before, after });
        self.follow_value(actor, actor);
        Ok(Change { requested: after - before, applied: after - before, ..Change::default() })
    }
}
