//! Whether the board allows a card, and who may be commanded.

use super::{Checked, Context, Reader, Refusal};
use crate::error::Fault;
use crate::message;
use crate::rules::{Action, Sacrifice};
use crate::state::{ActorId, Actors};

impl<'r> Reader<'r, '_> {
    /// A card needs units to sacrifice, and then room for its own.
    #[inline]
    pub(super) fn check_board(&self, actor: ActorId, action: &'r Action) -> Checked<'r> {
        let (Some(play), Some(board)) = (&action.board, &self.rules.mode.board) else { return Ok(()) };
        let row = play.unit.map(|(_, row)| row);
        let frees_a_place = match &play.sacrifice {
            Some(sacrifice) => self.check_sacrifice(actor, (action, sacrifice), row)?,
            None => false,
        };
        // The line-up also holds the actor.
        let is_full = |(row, size): (u8, usize)| {
            self.state.lineup.len() > size && self.state.units_in(self.state[actor].side, row).count() >= size
        };
        match !frees_a_place && row.map(|row| (row, board.rows[usize::from(row)].size.into())).is_some_and(is_full) {
            true => Err(Refusal::Unavailable(action, message::ROW_FULL)),
            false => Ok(()),
        }
    }

    /// Gives whether a victim stands in `row`.
    #[inline(never)]
    fn check_sacrifice(
        &self,
        actor: ActorId,
        (action, sacrifice): (&'r Action, &Sacrifice),
        row: Option<u8>,
    ) -> Checked<'r, bool> {
        let victims = self.victims(actor, sacrifice)?;
        if victims.len() < sacrifice.count {
            return Err(Refusal::Unavailable(action, message::TOO_FEW_UNITS));
        }
        Ok(victims.iter().any(|unit| self.state[*unit].cell.map(|cell| cell.row) == row))
    }

    /// The units that the actor could sacrifice.
    pub(crate) fn victims(&self, actor: ActorId, sacrifice: &Sacrifice) -> Result<Actors, Fault> {
        let mut units = match &sacrifice.targets {
            Some(query) => self.qualifying_actors(query, actor, &Context::of(actor))?,
            None => self.state.living().collect(),
        };
        units.retain(|unit| self.state.is_unit(*unit) && self.state[*unit].master == Some(self.state.master_of(actor)));
        Ok(units)
    }

    /// Whether commands can be given for the actor now, in its own turn or in its hero's.
    #[inline]
    pub(crate) fn is_commanded(&self, actor: ActorId) -> bool {
        self.state.fight().is_some_and(|fight| actor == fight.active || self.state.follows(actor, fight.active))
    }
}
