//! The `cardwright` binary, as people and scripts call it.

mod calls;
mod check;
mod matchups;
mod replay;
mod scenarios;
mod schema;
mod sheet;
mod sim;
mod sim_reports;
mod support;
mod text;
