//! Changing a stat.

use crate::Magnitude;
use crate::definitions::{AttributeOperation, ValueRule};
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
        let Some(before) = self.value_rule(actor, stat).and(self.state().base_stat(actor, stat)) else {
            return Err(self.state().lacks(self.rules, actor, "`valueRules` for the stat", id).into());
        };
        let after = operation.apply(before, amount);
        self.check_stat_bounds(actor, stat, after)?;
        self.writer.set_stat(actor, stat, after);
        Ok(Change { requested: after - before, applied: after - before, ..Change::default() })
    }

    fn value_rule(&self, actor: ActorId, stat: StatId) -> Option<ValueRule> {
        let rules = &self.state().entity_of(self.rules, actor)?.value_rules;
        rules.iter().find(|(ruled, _)| *ruled == stat).map(|(_, rule)| *rule)
    }

    pub(super) fn check_stat_bounds(&self, actor: ActorId, stat: StatId, value: Magnitude) -> ExecResult {
        let Some(ValueRule { minimum, maximum }) = self.value_rule(actor, stat) else { return Ok(()) };
        if !(minimum.unwrap_or(Magnitude::MIN)..=maximum.unwrap_or(Magnitude::MAX)).contains(&value) {
            fail!(ConversionFailed, "`{}` would be {value}, outside its `valueRules`", self.rules.names.stats[stat]);
        }
        Ok(())
    }
}
