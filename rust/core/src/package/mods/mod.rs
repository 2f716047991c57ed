//! Mods: packages from players, which are laid over a game's content and are trusted with nothing.

mod conflicts;
mod package;
mod paths;
mod source;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(super) use self::conflicts::Changes;
pub(crate) use self::package::ModPackage;
pub(crate) use self::paths::MOD_SCHEME;
pub(super) use self::paths::{GamePaths, confine_paths};
pub(crate) use self::source::ModSource;
pub use self::source::Picture;

/// The folder of a mod that holds a `<locale>.json` for each language.
pub(super) const TRANSLATIONS: &str = "translations";

/// By locale, and then by source text.
pub type Translations = BTreeMap<String, BTreeMap<String, String>>;

/// Which mod, as a save names it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ModName {
    /// Its `packageId`.
    pub id: String,
    /// Its version, as written.
    pub version: String,
}

/// What a layer that is a mod is checked with.
#[derive(Clone)]
pub(super) struct ModLayer {
    pub(super) id: std::sync::Arc<str>,
    /// The number of the first layer that is a mod.
    pub(super) first: usize,
    pub(super) game_paths: std::sync::Arc<GamePaths>,
}
