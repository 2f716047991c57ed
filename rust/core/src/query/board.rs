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
        let mut victims = Actors::new();
        if let Some(sacrifice) = &play.sacrifice {
            victims = self.victims(actor, sacrifice)?;
            if victims.len() < sacrifice.count {
                return Err(Refusal::Unavailable(action, message::TOO_FEW_UNITS));
            }
        }
        let Some((_, row)) = play.unit else { return Ok(()) };
        let is_in_row = |unit: &ActorId| self.state[*unit].cell.is_some_and(|cell| cell.row == row);
        let has_room =
            self.state.units_in(self.state[actor].side, row).count() < board.rows[usize::from(row)].size.into();
        if has_room || victims.iter().any(is_in_row) {
            Ok(())
        } else {
            Err(Refusal::Unavailable(action, message::ROW_FULL))
        }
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
