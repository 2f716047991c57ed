//! The `cardwright` binary, as people and scripts call it.

mod calls;
mod check;
mod replay;
mod scenarios;
mod schema;
mod sim;
mod support;
