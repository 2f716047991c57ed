//! Deck composition. A loadout refers to cards that the player owns, and never creates one.

mod check;
mod code;
mod collection;
mod constructed;
mod draft;
mod plan;
mod rename;
mod text;
mod vacancies;
mod view;

use std::collections::BTreeMap;

pub(crate) use check::check_composition;
pub use collection::Collection;
pub(crate) use constructed::constructed;
pub use draft::DeckDraft;
pub(crate) use plan::{Planner, accepts, lock_selected, lock_starting, locks, owned_in, policy_in, policy_of, repair};
use serde::{Deserialize, Serialize};
pub use view::{DeckCard, DeckView, GroupView, ModuleView};

/// Which cards go in which group. It may hold anything, even what the content no longer has: a [`DeckDraft`] says
/// what is wrong with it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Loadout {
    /// By group id.
    #[serde(default)]
    pub groups: BTreeMap<String, LoadoutGroup>,
}

/// One group of a [`Loadout`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct LoadoutGroup {
    /// The chosen module, in a group that has modules.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub module: Option<String>,
    /// Its cards.
    #[serde(default)]
    pub cards: Vec<LoadoutCard>,
}

/// A reference to an owned card. In JSON, a bare string is its `id`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "WrittenCard")]
#[non_exhaustive]
pub struct LoadoutCard {
    /// Its definition.
    pub id: String,
    /// Which copy; without it, the oldest that is not otherwise used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instance: Option<u32>,
    /// The copy that it stood for when it was saved, perhaps in another run. Without an `instance`, the entry takes
    /// the unused copy that is most like that one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved: Option<SavedCopy>,
}

/// What told a copy from the others when a loadout was saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SavedCopy {
    /// Its number in that run.
    pub instance: u32,
    /// The ids of its upgrades, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub upgrades: Vec<String>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a card id, or an object with `id` and perhaps `instance` or `saved`"
)]
enum WrittenCard {
    Id(String),
    Fields { id: String, instance: Option<u32>, saved: Option<SavedCopy> },
}

impl From<WrittenCard> for LoadoutCard {
    fn from(written: WrittenCard) -> Self {
        match written {
            WrittenCard::Id(id) => Self::new(id, None),
            WrittenCard::Fields { id, instance, saved } => Self { id, instance, saved },
        }
    }
}

impl LoadoutCard {
    /// A particular copy of a card, or any.
    pub fn new(id: impl Into<String>, instance: Option<u32>) -> Self {
        Self { id: id.into(), instance, saved: None }
    }
}

impl From<&str> for LoadoutCard {
    fn from(id: &str) -> Self {
        Self::new(id, None)
    }
}

/// Something that keeps a loadout from being used, or an edit from being made.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DeckProblem {
    /// One of `unknown_group`, `unknown_module`, `unknown_card`, `not_owned`, `not_in_catalog`, `not_in_group`,
    /// `duplicate_card`, `locked_card`, `too_few`, `too_many` and `too_many_copies`.
    pub code: &'static str,
    /// In plain words.
    pub message: String,
    /// The group that it concerns.
    pub group: String,
    /// The card that it concerns, if any.
    pub card: Option<String>,
    /// The message as a key and what fills that.
    #[serde(skip)]
    pub wording: Box<crate::Message>,
}

impl From<DeckProblem> for crate::Error {
    fn from(problem: DeckProblem) -> Self {
        Self::refusal(crate::ErrorCode::InvalidDeck, *problem.wording)
    }
}
