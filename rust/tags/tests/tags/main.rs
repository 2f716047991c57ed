//! One module for each mechanic.

mod counts;
mod queries;
mod registry;
mod support;
