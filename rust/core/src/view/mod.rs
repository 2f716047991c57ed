//! What a scene may know: plain data that respects each zone's visibility.
//!
//! Texts are in the content's language. A view's `localize`, where it has one, passes them through a translation.

mod action;
mod actor;
mod card;
mod choice;
mod course;
mod description;
mod keyword;
mod layout;
mod offer;
mod outline;
mod phrase;
mod preview;
mod run;
mod selection;
mod status;
mod upgrade;
mod values;
mod zone;

pub use action::{ActionView, CostView};
pub use actor::{ActorView, IntentView, ResourceView};
pub use card::{CardLabel, CardView};
pub use choice::ChoiceView;
pub use course::{ActView, CourseOptionView, CourseView, StopView, StoryView};
pub use description::{Description, NumberView};
pub use keyword::KeywordView;
pub use layout::{FlowView, LayoutView, ResourceRole, RowView, ZoneRole};
pub use offer::{OfferItemView, OfferView, SaleView};
pub use outline::{EncounterOutline, EntityView};
pub use phrase::{Phrase, Span};
pub(crate) use preview::preview;
#[cfg(test)]
pub(crate) use preview::preview_without_merging;
pub use preview::{ActorOutlook, DeckChange, MAX_PREVIEW_PATHS, Preview, Spread};
pub use run::{DeckComposition, EncounterView, RunView};
pub use selection::SelectionView;
pub use status::StatusView;
pub use upgrade::{CompartmentView, UpgradeOption, UpgradeView};
pub use values::ValuesView;
pub use zone::ZoneView;

use crate::rules::Rules;
use crate::state::{ActorId, State};
use crate::{Error, Name};

/// Free-form data from the content, untouched.
pub type FreeForm = Option<std::sync::Arc<serde_json::Value>>;

#[derive(Clone, Copy)]
pub(crate) struct Viewer<'a> {
    pub rules: &'a Rules,
    pub state: &'a State,
}

impl Viewer<'_> {
    pub(crate) fn name(&self, actor: ActorId) -> Name {
        self.state.name_of(self.rules, actor).clone()
    }

    pub(crate) fn find_compartment(&self, id: &str) -> Result<crate::rules::CompartmentId, Error> {
        let all = || self.state.compartments(self.rules);
        let unknown = || {
            Error::unknown(
                "compartment",
                id,
                crate::problem::nearest(id, all().map(|(_, compartment)| &*compartment.id)),
            )
        };
        all().find(|(_, compartment)| *compartment.id == *id).map(|(id, _)| id).ok_or_else(unknown)
    }

    pub(crate) fn seat_name(&self, seat: crate::state::SeatId) -> Name {
        self.rules.runs[self.state.head.run].seats.get(usize::from(seat.0)).cloned().unwrap_or_default()
    }

    /// Looks up a seat's id that a caller gave.
    pub(crate) fn find_seat(&self, id: &str) -> Result<crate::state::SeatId, Error> {
        let seats = &self.rules.runs[self.state.head.run].seats;
        let unknown = || Error::unknown("seat", id, crate::problem::nearest(id, seats.iter().map(|seat| &**seat)));
        seats.iter().position(|seat| **seat == *id).map(|seat| crate::state::SeatId(seat as u8)).ok_or_else(unknown)
    }

    /// Looks up an actor id that a caller gave.
    pub(crate) fn find_actor(&self, id: &str) -> Result<ActorId, Error> {
        self.rules.names.actors.id(id).and_then(|name| self.state.actor_named(name)).ok_or_else(|| {
            let present = self.state.actor_ids().map(|actor| &**self.state.name_of(self.rules, actor));
            Error::unknown("actor", id, crate::problem::nearest(id, present))
        })
    }
}
