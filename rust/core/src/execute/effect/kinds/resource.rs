//! Damage, healing, and every other change of a resource.

use crate::Magnitude;
use crate::error::fail;
use crate::execute::effect::numbers::{Settling, absorbed};
use crate::execute::halt::ExecResult;
use crate::execute::turn::{Fall, Falls};
use crate::execute::writer::PoolEdit;
use crate::execute::{Executor, Observer};
use crate::query::Change;
use crate::record::ChangeReason;
use crate::state::{ActorId, Life};

impl<'a, O: Observer> Executor<'a, O> {
    /// Spends what the calculation's bindings contributed, such as block, and then makes the edit.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn apply_to_resource(
        &mut self,
        edit: PoolEdit,
        parties: [ActorId; 2],
        settlements: &mut [Settling],
        falls: Falls,
    ) -> ExecResult<Change> {
        let absorbed =
            if settlements.is_empty() { Magnitude::ZERO } else { self.settle(settlements, parties[0], falls)? };
        Ok(Change { absorbed, ..self.change_resource(parties, edit, ChangeReason::Effect, falls)? })
    }

    /// By priority descending, then binding id. Returns what they have absorbed.
    #[inline(never)]
    fn settle(&mut self, settlements: &mut [Settling], source: ActorId, falls: Falls) -> ExecResult<Magnitude> {
        if let Some(Settling { binding, edit, .. }) = settlements.iter().find(|due| due.edit.amount < 0.0) {
            fail!(CalculationFailed, "binding `{}` would settle a negative amount, {}", binding.id, edit.amount);
        }
        settlements.sort_unstable_by_key(|due| due.binding.order());
        for due in &*settlements {
            self.change_resource_aside([source, due.actor], due.edit, ChangeReason::Settlement, falls)?;
        }
        Ok(absorbed(settlements))
    }

    /// As [`Self::change_resource`], in code that the less frequent callers share.
    #[inline(never)]
    pub(crate) fn change_resource_aside(
        &mut self,
        parties: [ActorId; 2],
        edit: PoolEdit,
        reason: ChangeReason,
        falls: Falls,
    ) -> ExecResult {
        self.change_resource(parties, edit, reason, falls).map(drop)
    }

    /// Edits the pool of the second party, which may defeat it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn change_resource(
        &mut self,
        [source, actor]: [ActorId; 2],
        edit: PoolEdit,
        reason: ChangeReason,
        falls: Falls,
    ) -> ExecResult<Change> {
        let edited = self.writer.edit_pool(actor, edit, reason)?;
        let mut change = Change { requested: edited.requested, applied: edited.applied, ..Change::default() };
        if edited.is_fatal && self.state()[actor].life == Life::Alive {
            change.defeats = self.begin_fall(Fall { actor, resource: edit.resource, source, change }, falls)?.into();
        }
        self.writer.announce_pool_change([source, actor], edit.resource, edited.has_changed, change);
        Ok(change)
    }
}
