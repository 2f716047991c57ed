//! A match as text, for a host that stops and starts again.

use serde::{Deserialize, Serialize};

use super::host::{Match, MatchOptions};
use super::lobby::Place;
use crate::storage::Format;
use crate::{Content, Error, ErrorCode, Session, message};

const MATCH: Format = Format { noun: "match", version: 1, check_payload: |_| Ok(()) };

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Payload {
    options: MatchOptions,
    places: Vec<Place>,
    /// The session's own save.
    session: String,
}

impl Match {
    /// The match with its content, its clocks and who may take each seat back. It holds every secret, so it is for the
    /// host alone. A match that has not begun has nothing to save.
    pub fn save_text(&self) -> Result<String, Error> {
        let session =
            self.session.as_ref().ok_or_else(|| Error::refusal(ErrorCode::SeatUnavailable, message::NOT_STARTED))?;
        let payload =
            Payload { options: self.options.clone(), places: self.places.clone(), session: session.save_text() };
        Ok(MATCH.seal(&serde_json::to_string(&payload).unwrap_or_default()))
    }

    /// Goes on from a save, with every player away. If `loaded` is the save's revision, it is shared.
    pub fn restore(text: &str, loaded: Option<&Content>) -> Result<Self, Error> {
        let (_, text) = MATCH.open(text)?;
        let Payload { options, places, session } = serde_json::from_str(&text).map_err(|error| MATCH.damaged(error))?;
        let session = Session::restore_sharing(&session, loaded)?;
        let restored = Self::new(session.content(), &session.run_view().id, 0, options);
        let mut restored = restored.map_err(|error| MATCH.damaged(error))?;
        if !places.iter().map(|place| &place.seat).eq(restored.places.iter().map(|place| &place.seat)) {
            return Err(MATCH.damaged("its seats are not those of its run"));
        }
        restored.session = Some(session);
        restored.follow_session();
        restored.places = places;
        Ok(restored)
    }
}
