//! An update by string ids, as packets hold it. Reading it back checks it as a save is checked.

use serde::{Deserialize, Serialize};

use super::{SeatEvent, Update};
use crate::execute::{Choice, ChoiceKind};
use crate::session::StoredState;
use crate::state::SeatId;
use crate::view::Viewer;
use crate::{Content, Error, ErrorCode, Name};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct StoredUpdate {
    seat: u8,
    events: Vec<SeatEvent>,
    /// Not the game's state, but what the seat knows of it.
    known: StoredState,
    choice: Option<StoredChoice>,
    can_cancel: bool,
    is_paused: bool,
    awaited: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredChoice {
    kind: ChoiceKind,
    actor: Name,
    prompt: Option<Name>,
    candidates: Vec<u32>,
    labels: Vec<Name>,
    minimum: usize,
    maximum: usize,
    picked: Vec<u32>,
}

impl StoredUpdate {
    pub(crate) fn of(update: Update) -> Self {
        let Update { events, rules, state, choice, can_cancel, is_paused, awaited } = update;
        let choice =
            choice.map(|Choice { kind, actor, prompt, candidates, labels, minimum, maximum, picked, .. }| {
                let actor = state.name_of(&rules, actor).clone();
                StoredChoice { kind, actor, prompt, candidates, labels, minimum, maximum, picked }
            });
        let (known, awaited) = (StoredState::of(&rules, &state), awaited.iter().map(|seat| seat.0).collect());
        Self { seat: state.head.viewer.0, events, known, choice, can_cancel, is_paused, awaited }
    }

    pub(crate) fn restore(self, content: &Content) -> Result<Update, Error> {
        let Self { seat, events, known, choice, can_cancel, is_paused, awaited } = self;
        let (rules, _) = content.run(&known.run)?;
        let mut state = known.restore(&rules)?;
        (state.head.viewer, state.head.is_viewer_fixed) = (SeatId(seat.min(SeatId::SPECTATOR.0)), true);
        let choice =
            choice.map(|StoredChoice { kind, actor, prompt, candidates, labels, minimum, maximum, picked }| {
                if minimum.max(picked.len()) > maximum || maximum > candidates.len() {
                    return Err(Error::new(ErrorCode::InvalidPacket, "its question cannot be answered"));
                }
                let actor = Viewer { rules: &rules, state: &state }.find_actor(&actor)?;
                Ok(Choice { kind, actor, prompt, candidates, labels, minimum, maximum, picked, is_simultaneous: false })
            });
        let (choice, awaited) = (choice.transpose()?, awaited.into_iter().map(SeatId).collect());
        Ok(Update { events, rules: rules.clone(), state, choice, can_cancel, is_paused, awaited })
    }
}
