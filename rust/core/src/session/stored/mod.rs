//! The state by string ids, as saves hold it. Reading it back checks everything that the executor relies on.

mod card_edits;
mod carry;
mod format_1;
mod history;
mod journey;
mod lots;
mod parts;
mod piles;
mod run;
mod values;
mod whole;

use crate::state::is_default;
use std::collections::BTreeMap;

pub(super) use carry::Carrier;
pub(super) use format_1::complete_format_1;
use serde::{Deserialize, Serialize};

use self::card_edits::{StoredCardEdit, StoredChange};
use self::history::StoredTally;
use self::lots::StoredLot;
use self::run::{StoredDeck, StoredProgress};
use self::values::StoredValueChange;
use crate::Magnitude;
use crate::definitions::{Controller, Period};
use crate::random::Streams;
use crate::rules::{Pool, Store};
use crate::state::{GameData, Outcome};
use crate::{Error, ErrorCode, Name};

macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        $item
    )*};
}
use stored;

stored! {
    pub(crate) struct StoredState {
        pub run: Name,
        streams: Streams,
        commands: u64,
        encounters: u32,
        is_preparing: bool,
        last_attachment: u32,
        last_card: u32,
        last_mark: u32,
        entry_mark: u32,
        encounter: Option<StoredEncounter>,
        /// The heroes come first.
        actors: Vec<StoredActor>,
        seats: Vec<Name>,
/// The positions among `actors` that retired ones have left free.
#[serde(default, skip_serializing_if = "Vec::is_empty")]
retired: Vec<u8>,
#[serde(default, skip_serializing_if = "is_default")]
next_unit: u16,
/// By default the first hero.
#[serde(default, skip_serializing_if = "Option::is_none")]
leader: Option<Name>,
#[serde(default, skip_serializing_if = "Option::is_none")]
entry_leader: Option<Name>,
/// A bit for each hero who had fallen before the encounter.
#[serde(default, skip_serializing_if = "is_default")]
entry_fallen: u8,
/// The resources and stats that the heroes after the first entered with.
#[serde(default, skip_serializing_if = "Vec::is_empty")]
entry_heroes: Vec<(BTreeMap<Name, Pool>, BTreeMap<Name, Magnitude>)>,
        attachments: Vec<StoredAttachment>,
        piles: Vec<StoredPile>,
        counters: Vec<(StoredCounter, u32)>,
        channels: Vec<StoredChannel>,
        deck: StoredDeck,
        /// What a retry gives back.
        entry_resources: BTreeMap<Name, Pool>,
        #[serde(default)]
        entry_stats: BTreeMap<Name, Magnitude>,
        entry_attachments: Vec<StoredAttachment>,
        #[serde(default)]
        entry_piles: Vec<StoredPile>,
        /// What has come to or gone from secret piles unseen: instances with their reward pools, and destroyed cards.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        unseen_drawn: Vec<(u32, Option<Name>)>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        unseen_destroyed: Vec<StoredPile>,
        progress: StoredProgress,
        #[serde(default)]
        lots: Vec<StoredLot>,
        #[serde(default)]
        entry_lots: Vec<StoredLot>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        value_changes: Vec<StoredValueChange>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        entry_value_changes: Vec<StoredValueChange>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        history: Vec<StoredTally>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        entry_history: Vec<StoredTally>,
        /// For each actor, where the content has tag rules.
        timers: Vec<cardwright_tags::TagTimers>,
    }

    struct StoredEncounter {
        id: Name,
        began_at: u64,
        round: u32,
        activations: u32,
        player_turns: u32,
        active: Name,
        outcome: Option<Outcome>,
        ending: Option<Name>,
    }

    struct StoredActor {
        id: Name,
        entity: Name,
        side: Name,
        controller: Controller,
        is_alive: bool,
        has_left: bool,
        turns_left: u16,
        #[serde(default, skip_serializing_if = "is_default")]
        is_new: bool,
        resources: BTreeMap<Name, Pool>,
        stats: BTreeMap<Name, Magnitude>,
        /// The action, its move's position in the entity's AI, and its target.
        intent: Option<(Name, Option<u32>, Option<Name>)>,
        next_move: u32,
        last_action: Option<Name>,
        streak: u32,
#[serde(default, skip_serializing_if = "Option::is_none")]
master: Option<Name>,
/// For a unit or a slot: its row, and its slot if the row has those. A slot has no entity.
#[serde(default, skip_serializing_if = "Option::is_none")]
cell: Option<(Name, Option<u8>)>,
#[serde(default, skip_serializing_if = "is_default")]
card: u32,
#[serde(default, skip_serializing_if = "is_default")]
seat: u8,
    }

    enum StoredHolder {
        Actor(Name),
        Side(Name),
        Run,
        Global,
    }

    struct StoredAttachment {
        instance: u32,
        store: Store,
        id: Name,
        holder: StoredHolder,
        source: Option<Name>,
        stacks: i32,
        duration: i32,
        #[serde(default, skip_serializing_if = "is_default")]
        lasting_stacks: i32,
        #[serde(default, skip_serializing_if = "is_default")]
        fresh: crate::state::Fresh,
#[serde(default, skip_serializing_if = "is_default")]
is_lent: bool,
    }

    struct StoredPile {
        zone: Name,
        owner: Option<Name>,
        cards: Vec<StoredCard>,
    }

    #[derive(Default, PartialEq)]
    enum StoredLifetime {
        #[default]
        Run,
        Permanent,
        Until(Name),
    }

    struct StoredCard {
        instance: u32,
        id: Name,
        #[serde(default, skip_serializing_if = "is_default")]
        lifetime: StoredLifetime,
        #[serde(default, skip_serializing_if = "Vec::is_empty", rename = "marks")]
        edits: Vec<StoredCardEdit>,
    }

    enum StoredCounter {
        Fired { attachment: u32, trigger: u32, per: Period },
        CardFired { card: u32, trigger: u32, per: Period },
        Cooldown { actor: Name, action: Name },
        Used { actor: Name, action: Name },
    }

    enum StoredActionRef {
        Card(Name, Vec<StoredChange>),
        Action(Name),
    }

    struct StoredChannel {
        actor: Name,
        deed: StoredActionRef,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        card: Option<u32>,
        turns_left: u32,
        targets: Vec<Name>,
        paid: Vec<(Name, Magnitude)>,
    }
}

impl StoredState {
    pub(super) fn seed(&self) -> u64 {
        self.streams.seed
    }

    pub(super) fn data(&self) -> &GameData {
        &self.progress.data
    }

    pub(super) fn without_data(mut self) -> Self {
        self.progress.data.clear();
        self
    }
}

fn ensure(holds: bool, fault: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::new(ErrorCode::DamagedSave, fault)) }
}
