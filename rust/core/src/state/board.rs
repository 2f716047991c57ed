//! Units and slots, and what statuses add to an actor's numbers.
//!
//! A unit is an actor with a cell. A slot is one too, so that it can be targeted and bear statuses, but it has no entity
//! and is not in the line-up, so nothing that hits everyone hits it.

use super::{ActorId, Actors, Holder, State};
use crate::Magnitude;
use crate::definitions::Controller;
use crate::rules::{Cell, EntityNumber, Row, Rules, SideId};
use crate::table::Id;

impl State {
    #[inline]
    pub(crate) fn is_slot(&self, actor: ActorId) -> bool {
        self[actor].cell.is_some() && self[actor].entity.is_none()
    }

    #[inline]
    pub(crate) fn is_unit(&self, actor: ActorId) -> bool {
        self[actor].cell.is_some() && self[actor].entity.is_some()
    }

    /// Side by side, row by row, and from the left.
    pub(crate) fn slots(&self) -> impl Iterator<Item = ActorId> {
        self.actor_ids().filter(|actor| self.is_slot(*actor))
    }

    /// Whether both are on one side, and either in one row or off the board.
    #[inline]
    pub(crate) fn are_in_line(&self, a: ActorId, b: ActorId) -> bool {
        let row = |actor: ActorId| self[actor].cell.map(|cell| cell.row);
        !self.are_enemies(a, b) && row(a) == row(b)
    }

    /// The living units of a row, from the left.
    #[inline]
    pub(crate) fn units_in(&self, side: SideId, row: u8) -> impl Iterator<Item = ActorId> {
        self.lineup.iter().copied().filter(move |id| {
            let actor = &self[*id];
            actor.side == side && actor.cell.is_some_and(|cell| cell.row == row) && actor.is_alive()
        })
    }

    /// The unit that stands in a slot.
    pub(crate) fn occupant(&self, side: SideId, cell: Cell) -> Option<ActorId> {
        self.units_in(side, cell.row).find(|unit| self[*unit].cell == Some(cell))
    }

    /// Where a unit would go in a row: to the free slot that is nearest to `wanted`, if the row has slots. None if it is
    /// full.
    pub(crate) fn free_cell(&self, side: SideId, (row, rule): (u8, &Row), wanted: usize) -> Option<Cell> {
        if !rule.has_slots {
            return (self.units_in(side, row).count() < rule.size.into()).then_some(Cell { row, slot: None });
        }
        let cells = (0..rule.size).map(|slot| (usize::from(slot).abs_diff(wanted), Cell { row, slot: Some(slot) }));
        cells.filter(|(_, cell)| self.occupant(side, *cell).is_none()).min().map(|(_, cell)| cell)
    }

    /// The unit that a card has become.
    pub(crate) fn unit_of(&self, card: u32) -> Option<ActorId> {
        self.lineup
            .iter()
            .copied()
            .filter(|actor| card != 0 && self[*actor].card == card)
            .max_by_key(|unit| self.is_alive(*unit))
    }

    /// Whether the unit or slot acts in this actor's turn.
    #[inline]
    pub(crate) fn follows(&self, unit: ActorId, master: ActorId) -> bool {
        let unit = &self[unit];
        unit.master == Some(master) && unit.controller == Controller::Hero && unit.is_alive()
    }

    /// Those that do, from the left.
    #[inline]
    pub(crate) fn followers(&self, rules: &Rules, master: ActorId) -> Actors {
        let mut followers = Actors::new();
        if let Some(board) = &rules.mode.board {
            self.lineup.iter().filter(|unit| self.follows(**unit, master)).for_each(|unit| followers.push(*unit));
            if board.rows.iter().any(|row| row.has_slots) {
                followers.extend(self.slots().filter(|slot| self.follows(*slot, master)));
            }
        }
        followers
    }

    /// Adds up what the actor's statuses give to a stat.
    pub(crate) fn recount_bonus(&mut self, rules: &Rules, actor: ActorId, stat: crate::rules::StatId) {
        let mut sum = Magnitude::ZERO;
        for held in self.attachments.iter().filter(|held| held.holder == Holder::Actor(actor)) {
            for (_, amount) in
                rules.attachments[held.rule].bonuses.iter().filter(|(number, _)| *number == EntityNumber::Stat(stat))
            {
                sum += *amount * held.stacks.into();
            }
        }
        let index = actor.index() * self.head.stats_per_actor + stat.index();
        if sum != 0.0 && index >= self.stat_bonuses.len() {
            self.stat_bonuses.resize(self.stats.len(), Magnitude::ZERO);
        }
        self.stat_bonuses.get_mut(index).into_iter().for_each(|bonus| *bonus = sum);
    }

    /// As the heroes' statuses go with a fight. A resource that does not last has just been put back as it was on entry,
    /// so it has only the bonuses of that time.
    pub(super) fn drop_pool_bonuses(&mut self, rules: &Rules) {
        let held = self.attachments.iter().map(|held| (held, true));
        for (held, is_present) in held.chain(self.entry.attachments.iter().map(|held| (held, false))) {
            let Holder::Actor(actor) = held.holder else { continue };
            let Some(hero) = rules.runs[self.head.run].heroes.get(actor.index()) else { continue };
            for &(number, amount) in &rules.attachments[held.rule].bonuses {
                if let EntityNumber::Resource(id) = number
                    && hero.lasting[id] == is_present
                    && let Some(pool) = &mut self.pools[actor.index() * self.head.resources_per_actor + id.index()]
                {
                    pool.maximum = (pool.maximum - amount * held.stacks.into()).max(pool.minimum);
                    pool.current = if pool.is_open { pool.current } else { pool.current.min(pool.maximum) };
                }
            }
        }
    }
}
