//! The rules between fights.

mod course;
mod deck;
mod deck_draft;
mod game_data;
mod offers;
mod run;
mod run_start;
mod stuck;
