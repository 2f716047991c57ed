//! Orders, which are commands with their ids resolved.

use std::sync::Arc;

use serde::Serialize;
use smallvec::SmallVec;

use crate::deck::Loadout;
use crate::rules::*;
use crate::state::{ActorId, CardEditKind, Composition};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) enum Order {
    StartEncounter(EncounterId),
    Play(Play),
    Use(ActionId, Terms),
    EndTurn,
    Run(Box<RunOrder>),
    Answer(Answer),
    /// Several answers as one transaction.
    Answers(Vec<Answer>),
    Cancel,
    /// Takes one of the course's openings.
    Advance(u32),
    /// Starts the run. It is no command, but it can ask questions as one does.
    Start(Arc<Setup>),
}

impl Order {
    /// False for the orders with which a game only keeps its own data or rolls its own dice.
    pub(crate) fn can_move_play_on(&self) -> bool {
        let is_games_own = |order: &RunOrder| {
            matches!(order, RunOrder::SetData(..) | RunOrder::RollRange { .. } | RunOrder::RollWeighted(_))
        };
        !matches!(self, Self::Run(order) if is_games_own(order))
    }

    /// What it says to a pending choice, if it is meant for one.
    #[inline]
    pub(crate) fn answers(&self) -> Option<&[Answer]> {
        match self {
            Self::Answer(answer) => Some(std::slice::from_ref(answer)),
            Self::Answers(answers) => Some(answers),
            Self::Cancel => Some(&[]),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Play {
    pub card: u32,
    pub terms: Terms,
}

pub(crate) type CardIds = SmallVec<[u32; 6]>;

/// How a card or an action is paid for and aimed.
#[derive(Debug, Default, PartialEq, Serialize)]
pub(crate) struct Terms {
    /// An index into its cost options.
    pub option: u32,
    pub targets: SmallVec<[ActorId; 4]>,
    /// For its `select`, in the order picked.
    #[serde(skip_serializing_if = "CardIds::is_empty")]
    pub cards: CardIds,
    /// The unit that uses an action in its hero's turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<ActorId>,
}

impl Terms {
    /// The usual sizes are spelt out, which spares a call to copy them.
    #[inline(always)]
    pub(crate) fn new(option: u32, targets: &[ActorId]) -> Self {
        let targets = match *targets {
            [] => SmallVec::new(),
            [only] => SmallVec::from_buf_and_len([only; 4], 1),
            _ => targets.into(),
        };
        Self { option, targets, cards: CardIds::new(), user: None }
    }
}

impl Clone for Terms {
    #[inline]
    fn clone(&self) -> Self {
        let mut terms = Self { user: self.user, ..Self::new(self.option, &self.targets) };
        if !self.cards.is_empty() {
            terms.cards = CardIds::from_slice(&self.cards);
        }
        terms
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Answer {
    Pick(u32),
    Confirm,
}

/// An order that concerns the run: its deck, its offers, retrying, or the game's own data and rolls.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) enum RunOrder {
    /// Already checked against the policy.
    SetDeck(Composition),
    SetPreparation(bool),
    /// A change to the ledger of a card instance.
    Transform(u32, CardEditKind),
    Allocate(Vec<(u32, CompartmentId)>),
    Retry,
    /// All the heroes of the seat give up, or else those of the seat that must act.
    Concede(#[serde(skip_serializing_if = "Option::is_none")] Option<crate::state::SeatId>),
    Claim(OfferName, u32),
    Dismiss(OfferName),
    Flow {
        flow: FlowId,
        count: Option<u32>,
        card: Option<CardRuleId>,
        instances: Option<Vec<u32>>,
    },
    Boundary(BoundaryId),
    /// JSON text, or none to remove the key.
    SetData(String, Option<String>),
    RollRange {
        minimum: i64,
        count: u32,
    },
    /// All positive, each with the value that it stands for.
    RollWeighted(Vec<(f64, u32)>),
    /// Gives the player a card as a reward would. Only a simulation orders it.
    Gain(CardRuleId),
    Sell(OfferName, super::Ware),
    /// One stack of a relic.
    Discard(AttachmentId),

    SetLeader(ActorId),
}

/// How a run starts, beyond its definition.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Setup {
    pub loadout: Option<Loadout>,
    pub modifiers: Vec<(AttachmentId, i32)>,
    /// Sorted.
    pub excluded: Vec<Reward>,
    /// The decks that heroes have in place of their starting cards, by their positions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub decks: Vec<(usize, Vec<CardRuleId>)>,
}
