//! The rules between fights.

mod course;
mod deck;
mod deck_draft;
mod game_data;
mod maps;
mod offers;
mod profile;
mod run;
mod run_start;
mod shops;
mod stories;
mod stuck;
pub(crate) mod voyage;
