//! The course of an encounter: its rounds and turns, what happens at their boundaries, and how it ends.

mod ai;
mod arrival;
mod boundary;
mod defeat;
mod ending;
mod regeneration;
mod rounds;

pub(crate) use defeat::{Fall, Falls};
