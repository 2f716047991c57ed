//! One module for each mechanic.

mod actions;
mod allocation;
mod counts;
mod effects;
mod grants;
mod holder_model;
mod interactions;
mod model;
mod queries;
mod registry;
mod rules;
mod saves;
mod streams;
mod support;
mod sync;
mod tracks;
mod unit;
mod values;
