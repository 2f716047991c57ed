//! One module for each mechanic.

mod allocation;
mod counts;
mod grants;
mod interactions;
mod model;
mod queries;
mod registry;
mod rules;
mod saves;
mod support;
mod sync;
mod tracks;
