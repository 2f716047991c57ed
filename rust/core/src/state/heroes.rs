//! The heroes, who last through the run. They are the first actors.
//!
//! | Which hero | Is |
//! | --- | --- |
//! | [`State::leader`] | The one who walks the course, bears the run's modifiers, and whose side an outcome tells of |
//! | [`State::acting_hero`] | The one whose turn it is, or else the leader. It claims, buys and holds a shared deck |
//! | [`State::hero_of`] | The one whose cards and relics an actor's effects mean |

use super::{ActorId, Holder, Outcome, SeatId, State};
use crate::rules::{RunRule, SideId};
use crate::table::Id;

/// What follows from the run's definition, the leader and whose turn it is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Party {
    pub heroes: u8,
    /// How many sets of piles they have: one each, or one for all.
    pub decks: u8,
    pub seats: u8,
    acting: ActorId,
}

impl Party {
    pub(super) fn of(run: Option<&RunRule>) -> Self {
        let (heroes, seats) = run.map_or((1, 1), |run| (run.heroes.len() as u8, run.seats.len() as u8));
        let decks = if run.is_some_and(|run| run.shares_deck) { 1 } else { heroes };
        Self { heroes, decks, seats, acting: ActorId::FIRST_HERO }
    }
}

impl State {
    #[inline]
    pub(crate) fn heroes(&self) -> impl Iterator<Item = ActorId> + Clone + use<> {
        (0..self.head.party.heroes.into()).map(ActorId::from_index)
    }

    #[inline]
    pub(crate) fn is_hero(&self, actor: ActorId) -> bool {
        actor.index() < self.head.party.heroes.into()
    }

    #[inline]
    pub(crate) fn has_several_heroes(&self) -> bool {
        self.head.party.heroes > 1
    }

    #[inline]
    pub(crate) fn leader(&self) -> ActorId {
        self.head.leader
    }

    #[inline]
    pub(crate) fn acting_hero(&self) -> ActorId {
        self.head.party.acting
    }

    /// Whom a unit or a summon belongs to; otherwise the actor itself.
    #[inline]
    pub(crate) fn master_of(&self, actor: ActorId) -> ActorId {
        self[actor].master.unwrap_or(actor)
    }

    #[inline]
    pub(crate) fn hero_of(&self, actor: ActorId) -> ActorId {
        Some(self.master_of(actor)).filter(|master| self.is_hero(*master)).unwrap_or(self.acting_hero())
    }

    /// Who holds a relic that the actor gains.
    pub(crate) fn relic_holder(&self, actor: ActorId) -> Holder {
        if self.has_several_heroes() { Holder::Actor(self.hero_of(actor)) } else { Holder::Run }
    }

    #[inline]
    pub(crate) fn home_side(&self) -> SideId {
        self[self.leader()].side
    }

    /// The first hero of the leader's side who stands.
    pub(crate) fn next_leader(&self) -> Option<ActorId> {
        self.heroes().find(|hero| self.is_alive(*hero) && self[*hero].side == self.home_side())
    }

    /// To be called once the leader has changed, or whose turn it is.
    #[inline]
    pub(crate) fn follow_turn(&mut self) {
        if !self.has_several_heroes() {
            return;
        }
        let active = self.head.encounter.map_or(self.leader(), |fight| fight.active);
        self.head.party.acting = if self.is_hero(active) { active } else { self.leader() };
        self.turn_viewer(self.seat_of(active).unwrap_or(self[self.leader()].seat));
    }

    /// The side that has won the encounter, if one has.
    pub(crate) fn winner(&self) -> Option<SideId> {
        let others = self.living().filter(|actor| self[*actor].cell.is_none()).map(|actor| self[actor].side);
        let mut others = others.filter(|side| *side != self.home_side());
        match self.head.encounter?.outcome? {
            Outcome::Victory => Some(self.home_side()),
            Outcome::Defeat => others.next().filter(|first| others.all(|side| side == *first)),
            Outcome::Draw | Outcome::Abandoned | Outcome::Escape => None,
        }
    }

    /// An outcome, which tells of the leader's side, as it is for a seat.
    pub(crate) fn outcome_for(&self, seat: SeatId, outcome: Outcome) -> Outcome {
        let side = self.heroes_of(seat).next().map_or(self.home_side(), |hero| self[hero].side);
        match outcome {
            Outcome::Victory | Outcome::Defeat if side != self.home_side() => {
                if self.winner() == Some(side) {
                    Outcome::Victory
                } else {
                    Outcome::Defeat
                }
            }
            _ => outcome,
        }
    }

    /// The encounter's outcome as it is shown: for a seat's own view that of its side, and otherwise the leader's.
    pub(crate) fn shown_outcome(&self) -> Option<Outcome> {
        let outcome = self.head.encounter?.outcome?;
        Some(if self.head.is_viewer_fixed { self.outcome_for(self.head.viewer, outcome) } else { outcome })
    }
}
