//! Collections of cards and actors: their aggregates, their members' places, and the selections that commands name.

mod aggregate;
mod place;
mod scope;
mod selection;
mod subsets;

pub(crate) use scope::CollectionScope;
pub(crate) use selection::{Attempt, Cards, Selectable};
